package claudecode

import (
	"os/exec"
	"slices"
	"strings"

	"github.com/tacit/tacit/internal/jsonfile"
)

// A Registration is what one scope's files say about Tacit.
type Registration struct {
	Scope Scope
	File  string // the file with the hooks

	Binaries []string // what the hooks run, without repeats; none if Tacit is not registered here
	Missing  []string // events that lack the hook, or have it for other tools
	Doubled  []string // events that have it more than once

	HasServer bool   // some MCP server has Tacit's name
	Server    string // the binary that it runs, if it is Tacit's own

	Plugin        bool     // Tacit's plugin is enabled
	Ignored       bool     // the file has comments or trailing commas, for which Claude Code passes over all of it
	HooksDisabled bool     // disableAllHooks
	Upstream      []string // the systems that Tacit replaces whose hooks are still here
}

// Inspect reads a scope's registration.
func (s Settings) Inspect(scope Scope) (Registration, error) {
	r := Registration{Scope: scope, File: s.HooksFile(scope)}
	if s.SharesUserFile(scope) {
		return r, nil
	}
	hooks, servers, keys, err := s.open(scope)
	if err != nil {
		return r, err
	}
	ours := ourHooks(hooks)
	for _, entry := range ours {
		binary, _ := entry.runsTacit("hook")
		r.Binaries = appendNew(r.Binaries, binary)
	}
	for _, want := range Subscriptions() {
		found := slices.DeleteFunc(slices.Clone(ours), func(entry hookEntry) bool { return entry.Event != want.Event })
		switch {
		case len(found) > 1:
			r.Doubled = append(r.Doubled, want.Event)
		case len(found) == 0 || found[0].Matcher != want.Matcher && found[0].Matcher != "":
			r.Missing = append(r.Missing, want.Event)
		}
	}
	r.HasServer = servers.Get(keys...) != nil
	if binary, ok := ourServer(servers, keys); ok {
		r.Server = binary
	}
	r.Ignored = !hooks.Get().IsStandard()
	decodeSetting(hooks, &r.HooksDisabled, "disableAllHooks")
	for _, entry := range hookEntries(hooks) {
		r.noteUpstream(entry.Command + " " + strings.Join(entry.Args, " "))
	}
	for _, plugin := range hooks.Keys("enabledPlugins") {
		if enabled := false; decodeSetting(hooks, &enabled, "enabledPlugins", plugin) && enabled {
			r.Plugin = r.Plugin || strings.HasPrefix(plugin, "tacit@")
			r.noteUpstream(plugin)
		}
	}
	return r, nil
}

// Registered reports whether any scope has a hook of Tacit's, or its plugin.
func (s Settings) Registered() bool {
	return slices.ContainsFunc(Scopes(), func(scope Scope) bool {
		r, _ := s.Inspect(scope)
		return len(r.Binaries) > 0 || r.Plugin
	})
}

// noteUpstream recognises the upstream systems by their scripts' and plugins' names.
func (r *Registration) noteUpstream(command string) {
	switch command = strings.ToLower(command); {
	case strings.Contains(command, "surchin"):
		r.Upstream = appendNew(r.Upstream, "Surchin")
	case strings.Contains(command, "auto-capture-hook."):
		r.Upstream = appendNew(r.Upstream, "MCP Memory Service")
	case strings.Contains(command, "capture-mode.py"):
		r.Upstream = appendNew(r.Upstream, "Zekra")
	}
}

func appendNew(list []string, item string) []string {
	if slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}

// Shadowed reports whether a hook that was started with args should do nothing, because Claude Code also starts
// another for the same event. The plugin's hook ("--via plugin") yields to every scope, and a project's to the user's own.
func (s Settings) Shadowed(args []string, event string) bool {
	if len(args) < 2 || args[0] != "--via" {
		return false
	}
	for _, scope := range Scopes() {
		if string(scope) == args[1] {
			break
		}
		file, err := jsonfile.Read(s.HooksFile(scope))
		if err != nil || !file.Get().IsStandard() {
			continue
		}
		for _, entry := range ourHooks(file) {
			if binary, _ := entry.runsTacit("hook"); entry.Event == event {
				if _, err := exec.LookPath(binary); err == nil {
					return true
				}
			}
		}
	}
	return false
}
