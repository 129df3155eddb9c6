package codex

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/tacit/tacit/internal/agent"
	"github.com/tacit/tacit/internal/agent/hookfile"
	"github.com/tacit/tacit/internal/jsonfile"
)

// Registrations implements [agent.Installer].
func (in *Installer) Registrations() (registrations []agent.Registration, firstErr error) {
	for _, scope := range in.scopes() {
		files, err := in.open(scope)
		if err != nil {
			firstErr = cmp.Or(firstErr, err)
			continue
		}
		var programs []string
		for _, entry := range hookfile.Tacits(files.hooks) {
			binary, _ := entry.RunsTacit("hook")
			programs = append(programs, binary)
		}
		if programs == nil {
			continue
		}
		if binary, isTacit := files.server(); isTacit && scope == agent.ScopeUser {
			programs = append(programs, binary)
		}
		slices.Sort(programs)
		registrations = append(registrations, agent.Registration{Scope: scope, Where: files.hooks.Path, Programs: slices.Compact(programs)})
	}
	return registrations, firstErr
}

// Check implements [agent.Installer].
func (in *Installer) Check(context.Context) []agent.Finding {
	var findings []agent.Finding
	for _, scope := range in.scopes() {
		files, err := in.open(scope)
		if err == nil && len(hookfile.Tacits(files.hooks)) > 0 { // Registrations says why one cannot be read
			findings = slices.Concat(findings, files.gaps(scope), files.serverByHand(scope), files.obstacles(), in.trust(files).findings(files.hooks.Path))
		}
	}
	return findings
}

// gaps finds what registering again mends.
func (f scopeFiles) gaps(scope agent.Scope) []agent.Finding {
	var findings []agent.Finding
	report := func(fault bool, format string, args ...any) {
		findings = append(findings, agent.Finding{Fault: fault, Message: fmt.Sprintf(format, args...), Reregister: scope})
	}
	entries := hookfile.Tacits(f.hooks)
	missing, doubled := hookfile.Compare(entries, Subscriptions())
	if len(missing) > 0 {
		report(true, "the hook is missing for %s in %s", strings.Join(missing, ", "), f.hooks.Path)
	}
	if len(doubled) > 0 {
		report(true, "the hook is doubled for %s in %s", strings.Join(doubled, ", "), f.hooks.Path)
	}
	if slices.ContainsFunc(entries, func(e hookfile.Entry) bool { return !strings.Contains(e.Command, "--agent") }) {
		report(true, "a hook in %s lacks --agent %s, so its sessions are taken for another agent's", f.hooks.Path, name)
	}
	if _, named := f.config.Servers[serverName]; !named && !f.toml.isInline("mcp_servers") {
		report(false, "the MCP server is not registered in %s", f.toml.path)
	}
	return findings
}

// serverByHand finds an MCP server that no install can register.
func (f scopeFiles) serverByHand(scope agent.Scope) []agent.Finding {
	if _, named := f.config.Servers[serverName]; named || !f.toml.isInline("mcp_servers") {
		return nil
	}
	binary := "tacit"
	if scope == agent.ScopeUser {
		binary, _ = hookfile.Tacits(f.hooks)[0].RunsTacit("hook")
	}
	return []agent.Finding{{
		Message: "the MCP server is not registered, because mcp_servers is an inline table in " + f.toml.path,
		Remedy:  fmt.Sprintf(`Add this to that table: %s = { command = %s, args = ["mcp"], %s }`, serverName, quote(binary), serverVariables),
	}}
}

// obstacles finds what else in the settings keeps the hooks from running.
func (f scopeFiles) obstacles() []agent.Finding {
	var findings []agent.Finding
	if reason := whyIgnored(f.hooks); reason != "" {
		findings = append(findings, agent.Finding{
			Fault: true, Message: "Codex ignores all of " + f.hooks.Path + ", because it has " + reason, Remedy: "Take that out; no hook in the file runs until then.",
		})
	}
	if on := cmp.Or(f.config.Features.Hooks, f.config.Features.OldHooks); on != nil && !*on {
		findings = append(findings, agent.Finding{Fault: true, Message: "hooks are turned off under [features] in " + f.toml.path, Remedy: "Remove that line."})
	}
	return findings
}

// whyIgnored names what makes Codex refuse a whole file of hooks, if anything does.
func whyIgnored(file *jsonfile.File) string {
	for _, key := range file.Keys() {
		if key != "hooks" && key != "description" {
			return fmt.Sprintf("the key %q", key)
		}
	}
	switch {
	case !file.Get().IsStandard():
		return "comments or trailing commas"
	case bytes.HasPrefix(file.Original, []byte(byteOrderMark)):
		return "a byte order mark"
	}
	return ""
}

func (r trustReport) findings(path string) []agent.Finding {
	var findings []agent.Finding
	report := func(events []string, fault bool, state, remedy string) {
		which := "Tacit's hooks"
		if len(events) < len(Subscriptions()) {
			which += " for " + strings.Join(events, ", ")
		}
		if len(events) > 0 {
			findings = append(findings, agent.Finding{Fault: fault, Message: which + " in " + path + " " + state, Remedy: remedy})
		}
	}
	report(r.missing, true, "are not trusted", trustRemedy)
	// Only a warning: the digest is Codex's own affair, and a later client may make it another way.
	report(r.changed, false, "have changed since they were trusted", trustRemedy)
	report(r.disabled, true, "are turned off", "Turn them on with /hooks in Codex.")
	return findings
}
