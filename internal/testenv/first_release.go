package testenv

import (
	"errors"
	"os"
	"path/filepath"

	"github.com/tacit/tacit/internal/jsonfile"
)

// InstallAsFirstRelease installs this build in the scope "user" or "project", but with the hooks that the first release registered.
func (h *Home) InstallAsFirstRelease(repo, scope string) {
	h.t.Helper()
	type object = map[string]any
	file := filepath.Join(h.ClaudeDir, "settings.json")
	hook := object{"type": "command", "command": filepath.Join(h.TacitDir, "bin", Executable("tacit")), "args": []string{"hook"}, "timeout": 5}
	if scope == "project" {
		file = filepath.Join(repo, ".claude", "settings.json")
		hook["command"] = `PATH="$PATH:${TACIT_HOME:-$HOME/.local}/bin:${GOBIN:-$HOME/go/bin}"; command -v tacit >/dev/null || exit 0; exec tacit hook --via project`
		delete(hook, "args")
	}
	const edits = "Edit|Write|MultiEdit|NotebookEdit"
	const acting = "Bash|PowerShell|" + edits + "|Agent|Task|AskUserQuestion|ExitPlanMode"

	original, err := os.ReadFile(file)
	if err != nil {
		original = []byte("{}")
	}
	h.Tacit(repo, "install", "--scope", scope)
	settings, err := jsonfile.Read(h.WriteFile(file, string(original)))
	if err != nil {
		h.t.Fatal(err)
	}
	for event, matcher := range map[string]string{
		"SessionStart": "", "UserPromptSubmit": "", "Stop": "", "StopFailure": "", "SubagentStop": "", "PreCompact": "", "SessionEnd": "",
		"PreToolUse": edits, "PostToolUse": acting, "PostToolUseFailure": "^(" + acting + "|mcp__.*)$",
	} {
		group := object{"hooks": []object{hook}}
		if matcher != "" {
			group["matcher"] = matcher
		}
		err = errors.Join(err, settings.Append(group, "hooks", event))
	}
	if err := errors.Join(err, settings.Save(0o600)); err != nil {
		h.t.Fatal(err)
	}
}
