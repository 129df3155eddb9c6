package codex

import (
	"bytes"
	"context"
	"os"
	"os/exec"
	"runtime"
	"slices"

	"github.com/tacit/tacit/internal/agent"
	"github.com/tacit/tacit/internal/agent/hookfile"
	"github.com/tacit/tacit/internal/jsonfile"
)

// An Installer registers Tacit in Codex's settings, as a session that starts in ProjectDir sees them.
type Installer struct {
	Home       string // see [Home]
	ProjectDir string
}

var _ agent.Installer = (*Installer)(nil)

// Name implements [agent.Installer].
func (*Installer) Name() string { return name }

// Title implements [agent.Installer].
func (*Installer) Title() string { return title }

// SessionEnv implements [agent.Installer]. Codex's settings give its hooks no variables.
func (*Installer) SessionEnv() map[string]string { return nil }

// Detect implements [agent.Installer]. The folder alone is enough, since an editor's client is not on the PATH.
func (in *Installer) Detect() bool {
	_, folderErr := os.Stat(in.Home)
	_, programErr := exec.LookPath("codex")
	return folderErr == nil || programErr == nil
}

// Subscriptions lists what Tacit registers for. Any change to an entry makes every user trust it again.
func Subscriptions() []hookfile.Subscription {
	return []hookfile.Subscription{
		{Event: "SessionStart"},
		{Event: "UserPromptSubmit"},
		{Event: "PreToolUse", Matcher: patchTool},
		{Event: "PostToolUse", Matcher: shellTool + "|" + patchTool + "|" + questionTool},
		{Event: "Stop"},
		{Event: "SubagentStart"},
		{Event: "SubagentStop"},
		{Event: "SessionEnd"},
	}
}

// The timeouts, in seconds, are only a backstop. Codex warns in every session of a longer one for its end.
const hookTimeout, endTimeout = 5, 3

// hookLine is quiet, because the exit status of a crash would make Codex reject the prompt.
func hookLine(scope agent.Scope, binary agent.Binary) string {
	switch {
	case scope == agent.ScopeProject:
		return agent.Quiet(agent.SharedHookLine("--agent", name, viaProject))
	case runtime.GOOS == "windows":
		return agent.Quiet(agent.SharedHookLine("--agent", name))
	}
	return agent.Quiet(binary.HookLine("--agent", name))
}

// Register implements [agent.Installer].
func (in *Installer) Register(_ context.Context, scope agent.Scope, binary agent.Binary) (agent.Plan, error) {
	files, err := in.open(scope)
	if err != nil {
		return agent.Plan{}, err
	}
	others := othersHooks(files.hooks)
	err = hookfile.Register(files.hooks, Subscriptions(), func(s hookfile.Subscription) hookfile.Program {
		hook := hookfile.Program{Type: "command", Command: hookLine(scope, binary), Timeout: hookTimeout}
		if s.Event == "SessionEnd" {
			hook.Timeout = endTimeout
		}
		return hook
	})
	if err != nil {
		return agent.Plan{}, err
	}
	server, advice := binary.Path, movedAdvice(files.hooks, others)
	if scope == agent.ScopeProject {
		server = "tacit" // Codex expands no variable there
		advice = append(advice, "Commit both files in .codex to share this set-up. Codex reads them in a folder that you trust, and needs `tacit` on the PATH for the MCP server.")
	}
	files.registerServer(server)
	if trust := in.trust(files); len(trust.missing)+len(trust.changed) > 0 {
		advice = append(advice, trustRemedy)
	}
	return agent.Plan{Edits: files.edits(), Advice: advice}, nil
}

// serverVariables are passed on by name, since Codex gives a server no other variable that says where the store is.
const serverVariables = `env_vars = ["TACIT_HOME", "TACIT_DISABLE", "TACIT_PROJECT", "XDG_CONFIG_HOME", "XDG_DATA_HOME"]`

// registerServer does nothing if the file has no room for another table. [Installer.Check] then says what to add by hand.
func (f scopeFiles) registerServer(binary string) {
	if _, named := f.config.Servers[serverName]; !named {
		f.toml.appendTable("[mcp_servers."+serverName+"]", "command = "+quote(binary), `args = ["mcp"]`, serverVariables)
	} else if current, isTacit := f.server(); isTacit && current != binary {
		f.toml.setString(binary, "mcp_servers", serverName, "command")
	}
}

// Unregister implements [agent.Installer]. The user's approvals stay, as Codex wrote them.
func (in *Installer) Unregister(scope agent.Scope) (agent.Plan, error) {
	if !slices.Contains(in.scopes(), scope) {
		return agent.Plan{}, nil
	}
	files, err := in.open(scope)
	if err != nil {
		return agent.Plan{}, err
	}
	others := othersHooks(files.hooks)
	hookfile.Remove(files.hooks, hookfile.Tacits(files.hooks))
	if _, isTacit := files.server(); isTacit {
		files.toml.remove("mcp_servers", serverName)
	}
	return agent.Plan{Edits: files.edits(), Advice: movedAdvice(files.hooks, others)}, nil
}

func (f scopeFiles) edits() []agent.Edit {
	edits := []agent.Edit{
		{Path: f.hooks.Path, What: "hooks", Before: f.hooks.Original, After: f.hooks.Bytes()},
		{Path: f.toml.path, What: "MCP server", Before: f.toml.original, After: f.toml.bytes()},
	}
	for i, edit := range edits {
		// A file that held nothing but Tacit goes, unless the user has made it a link.
		left := string(bytes.Join(bytes.Fields(edit.After), nil))
		info, err := os.Lstat(edit.Path)
		if (left == "" || left == "{}") && !bytes.Equal(edit.Before, edit.After) && err == nil && info.Mode().IsRegular() {
			edits[i].After = nil
		}
	}
	return edits
}

// othersHooks lists the approval keys of the hooks that are not Tacit's.
func othersHooks(file *jsonfile.File) []string {
	var keys []string
	for _, entry := range hookfile.Entries(file) {
		if _, isTacit := entry.RunsTacit("hook"); !isTacit {
			keys = append(keys, approvalKey(file.Path, entry))
		}
	}
	return keys
}

// movedAdvice warns if an edit has moved other hooks, since Codex ties an approval to a position.
func movedAdvice(file *jsonfile.File, before []string) []string {
	if slices.Equal(before, othersHooks(file)) {
		return nil
	}
	return []string{"Your other hooks in " + file.Path + " have moved up. Start `codex` and trust them again; they do not run until then."}
}
