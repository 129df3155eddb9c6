package gemini

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tacit/tacit/internal/agent"
	"github.com/tacit/tacit/internal/agent/hookfile"
	"github.com/tacit/tacit/internal/jsonfile"
)

// Check implements [agent.Installer].
func (in Installer) Check(context.Context) []agent.Finding {
	var registration, obstacles []agent.Finding
	registered, asksForTrust := false, os.Getenv("GEMINI_CLI_TRUST_WORKSPACE") != "true"
	for _, scope := range in.scopes() {
		file, err := jsonfile.Read(in.settingsFile(scope))
		if err != nil {
			continue // Registrations says why
		}
		if entries := hookfile.Tacits(file); len(entries) > 0 {
			registered, registration = true, append(registration, checkRegistration(file, scope, entries)...)
		}
		obstacles = append(obstacles, checkSwitches(file)...)
		if scope == agent.ScopeUser && asksForTrust {
			hookfile.Decode(file, &asksForTrust, "security", "folderTrust", "enabled")
		}
	}
	if !registered {
		return nil
	}
	if asksForTrust && in.distrusted() {
		obstacles = append(obstacles, agent.Finding{
			Message: fmt.Sprintf("%s does not trust %s, so it runs no hooks there", title, in.ProjectDir),
			Remedy:  "To use Tacit there, type /permissions in " + title + " and trust the folder.",
		})
	}
	return append(registration, obstacles...)
}

func checkRegistration(file *jsonfile.File, scope agent.Scope, entries []hookfile.Entry) (findings []agent.Finding) {
	mendable := func(fault bool, format string, args ...any) {
		findings = append(findings, agent.Finding{Fault: fault, Message: fmt.Sprintf(format, args...), Reregister: scope})
	}
	missing, doubled := hookfile.Compare(entries, Subscriptions())
	if len(missing) > 0 {
		mendable(true, "the hook is missing for %s in %s", strings.Join(missing, ", "), file.Path)
	}
	if len(doubled) > 0 {
		mendable(true, "the hook is doubled for %s in %s", strings.Join(doubled, ", "), file.Path)
	}
	if slices.ContainsFunc(entries, func(e hookfile.Entry) bool { return !agent.IsQuiet(e.Command) }) {
		mendable(true, "a hook in %s would block your prompts if Tacit went missing", file.Path)
	}
	if file.Get("mcpServers", serverName) == nil {
		mendable(false, "the MCP server is not registered in %s", file.Path)
	}
	return findings
}

// checkSwitches finds the settings that keep Tacit's hooks from running.
func checkSwitches(file *jsonfile.File) (findings []agent.Finding) {
	enabled, disabled := true, []string{}
	hookfile.Decode(file, &enabled, "hooksConfig", "enabled")
	hookfile.Decode(file, &disabled, "hooksConfig", "disabled")
	if !enabled {
		findings = append(findings, agent.Finding{
			Fault: true, Message: "hooksConfig.enabled is false in " + file.Path, Remedy: "Remove it: " + title + " runs no hook while it is there.",
		})
	}
	if slices.Contains(disabled, serverName) {
		findings = append(findings, agent.Finding{
			Fault: true, Message: "Tacit's hooks are listed in hooksConfig.disabled in " + file.Path, Remedy: "Type `/hooks enable tacit` in " + title + ".",
		})
	}
	return findings
}

func trustFile(configDir string) string {
	return cmp.Or(os.Getenv("GEMINI_CLI_TRUSTED_FOLDERS_PATH"), filepath.Join(configDir, "trustedFolders.json"))
}

// distrusted reports whether the user has refused to trust the project. Of the rules that cover it, the longest counts.
func (in Installer) distrusted() bool {
	file, err := jsonfile.Read(trustFile(in.ConfigDir))
	if err != nil {
		return false
	}
	var longest, verdict string
	for _, rule := range file.Keys() {
		var level string
		hookfile.Decode(file, &level, rule)
		covered := rule
		if level == "TRUST_PARENT" {
			covered = filepath.Dir(rule)
		}
		if agent.IsBelow(covered, in.ProjectDir) && len(rule) > len(longest) {
			longest, verdict = rule, level
		}
	}
	return verdict == "DO_NOT_TRUST"
}
