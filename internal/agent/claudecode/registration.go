package claudecode

import (
	"cmp"
	"os/exec"
	"slices"
	"strings"

	"github.com/tacit/tacit/internal/agent"
	"github.com/tacit/tacit/internal/agent/hookfile"
	"github.com/tacit/tacit/internal/jsonfile"
)

// Registrations implements [agent.Installer].
func (s Settings) Registrations() ([]agent.Registration, error) {
	var registrations, plugin []agent.Registration
	var firstErr error
	for _, scope := range s.ownScopes() {
		files, err := s.open(scope)
		if err != nil {
			firstErr = cmp.Or(firstErr, err)
			continue
		}
		if files.hasPlugin() {
			plugin = []agent.Registration{{Scope: scope, Where: "the plugin"}}
		}
		var programs []string
		for _, entry := range hookfile.Tacits(files.hooks) {
			binary, _ := entry.RunsTacit("hook")
			programs = append(programs, binary)
		}
		if programs == nil {
			continue
		}
		if binary, isTacit := files.serverProgram(); isTacit && scope != agent.ScopeProject { // a project's has variables in it
			programs = append(programs, binary)
		}
		slices.Sort(programs)
		registrations = append(registrations, agent.Registration{Scope: scope, Where: files.hooks.Path, Programs: slices.Compact(programs)})
	}
	return append(registrations, plugin...), firstErr
}

func (f scopeFiles) enabledPlugins() []string {
	return slices.DeleteFunc(f.hooks.Keys("enabledPlugins"), func(plugin string) bool {
		var enabled bool
		hookfile.Decode(f.hooks, &enabled, "enabledPlugins", plugin)
		return !enabled
	})
}

func (f scopeFiles) hasPlugin() bool {
	return slices.ContainsFunc(f.enabledPlugins(), func(plugin string) bool { return strings.HasPrefix(plugin, "tacit@") })
}

// Shadowed reports whether a hook that was started with args should do nothing, because Claude Code also starts another
// for the same event. A scope's hook ("--via project") yields to the earlier scopes, and the plugin's ("--via plugin") to all.
func (s Settings) Shadowed(args []string, event string) bool {
	if len(args) < 2 || args[0] != "--via" {
		return false
	}
	for _, scope := range agent.Scopes() {
		if string(scope) == args[1] {
			break
		}
		file, err := jsonfile.Read(s.hooksFile(scope))
		if err != nil || !file.Get().IsStandard() {
			continue
		}
		for _, entry := range hookfile.Entries(file) {
			if entry.Event == event && startsTacit(entry) {
				return true
			}
		}
	}
	return false
}

// startsTacit reports whether the entry is Tacit's hook, and finds a binary to run.
func startsTacit(e hookfile.Entry) bool {
	binary, isTacit := e.RunsTacit("hook")
	if !isTacit {
		return false
	}
	_, err := exec.LookPath(binary)
	return err == nil
}
