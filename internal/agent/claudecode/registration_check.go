package claudecode

import (
	"context"
	"fmt"
	"runtime"
	"slices"
	"strings"

	"github.com/tacit/tacit/internal/agent"
	"github.com/tacit/tacit/internal/agent/hookfile"
)

// Check implements [agent.Installer].
func (in *Installer) Check(ctx context.Context) []agent.Finding {
	var findings []agent.Finding
	for _, scope := range in.ownScopes() {
		files, err := in.open(scope)
		if err != nil {
			continue // Registrations says why
		}
		check := scopeCheck{scopeFiles: files, scope: scope, entries: hookfile.Tacits(files.hooks)}
		if len(check.entries) > 0 {
			check.client = in.clientVersion(ctx)
			check.forms()
			check.completeness()
		}
		check.obstacles()
		findings = append(findings, check.findings...)
	}
	return findings
}

// A scopeCheck gathers the findings in one scope's files.
type scopeCheck struct {
	scopeFiles
	scope    agent.Scope
	entries  []hookfile.Entry // Tacit's
	client   clientVersion
	findings []agent.Finding
}

type severity bool

const fault, warning severity = true, false

// report adds a finding that the user has to mend.
func (c *scopeCheck) report(s severity, remedy, format string, args ...any) {
	c.findings = append(c.findings, agent.Finding{Fault: s == fault, Message: fmt.Sprintf(format, args...), Remedy: remedy})
}

// reportMendable adds a finding that registering again mends, unless the client is too old for that.
func (c *scopeCheck) reportMendable(s severity, format string, args ...any) {
	if c.client.before(versionNeeded(c.scope)) {
		c.report(s, fmt.Sprintf("Upgrade Claude Code to %s or later, or run `tacit uninstall --scope %s`.", safeFrom, c.scope), format, args...)
		return
	}
	c.findings = append(c.findings, agent.Finding{Fault: s == fault, Message: fmt.Sprintf(format, args...), Reregister: c.scope})
}

// forms finds the events and kinds of hook that this client, or another that reads the file, does not take.
func (c *scopeCheck) forms() {
	path := c.hooks.Path
	for _, event := range c.hooks.Keys("hooks") {
		const ignored = "Claude Code %s ignores all of %s, deny rules included, because it does not know the event %s"
		from := eventFrom(event)
		isTacits := len(c.entriesFor(event)) > 0
		switch {
		case c.client.before(from) && isTacits:
			c.reportMendable(fault, ignored, c.client, path, event)
		case c.client.before(from):
			c.report(fault, fmt.Sprintf("Take that event out, or upgrade Claude Code to %s or later.", from), ignored, c.client, path, event)
		case safeFrom.before(from) && isTacits:
			c.reportMendable(warning, "a Claude Code before %s would ignore all of %s, deny rules included, because of Tacit's %s hook", from, path, event)
		}
	}
	hasArgs := slices.ContainsFunc(c.entries, func(e hookfile.Entry) bool { return len(e.Args) > 0 })
	switch {
	case hasArgs && c.client.before(argsFrom):
		c.reportMendable(fault, `Claude Code %s drops the "args" of the hooks in %s; they need %s`, c.client, path, argsFrom)
	case hasArgs && runtime.GOOS != "windows":
		c.reportMendable(warning, "the hooks in %s work only in this home, and from Claude Code %s on", path, argsFrom)
	case slices.ContainsFunc(c.entries, hookfile.Entry.IsOldProjectLine):
		c.reportMendable(warning, "the hooks in %s fail where Claude Code runs them in PowerShell", path)
	}
}

func (c *scopeCheck) entriesFor(event string) []hookfile.Entry {
	return slices.DeleteFunc(slices.Clone(c.entries), func(e hookfile.Entry) bool { return e.Event != event })
}

// completeness finds hooks that are missing or doubled, and a missing MCP server.
func (c *scopeCheck) completeness() {
	missing, doubled := hookfile.Compare(c.entries, c.client.subscriptions())
	if len(missing) > 0 {
		s := fault
		if slices.Equal(missing, []string{"SubagentStart"}) { // the first release did not register it, and works without
			s = warning
		}
		c.reportMendable(s, "the hook is missing for %s in %s", strings.Join(missing, ", "), c.hooks.Path)
	}
	if len(doubled) > 0 {
		c.reportMendable(fault, "the hook is doubled for %s in %s", strings.Join(doubled, ", "), c.hooks.Path)
	}
	if c.servers.Get(c.serverKeys...) == nil {
		c.reportMendable(warning, "the MCP server is not registered in the %s scope", c.scope)
	}
}

// obstacles finds what else in the settings gets in Tacit's way.
func (c *scopeCheck) obstacles() {
	path := c.hooks.Path
	if !c.hooks.Get().IsStandard() && (len(c.entries) > 0 || c.hasPlugin()) {
		c.report(fault, "Take them out; no hook in that file runs until then.",
			"Claude Code ignores all of %s, because it has comments or trailing commas", path)
	}
	var disabled bool
	hookfile.Decode(c.hooks, &disabled, "disableAllHooks")
	if disabled {
		c.report(fault, "Remove it: Claude Code runs no hook while it is there.", "disableAllHooks is set in %s", path)
	}
	installed := c.enabledPlugins()
	for _, entry := range hookfile.Entries(c.hooks) {
		installed = append(append(installed, entry.Command), entry.Args...)
	}
	names := strings.ToLower(strings.Join(installed, " "))
	for _, upstream := range []struct{ system, script string }{
		{"Surchin", "surchin"}, {"MCP Memory Service", "auto-capture-hook."}, {"Zekra", "capture-mode.py"},
	} {
		if strings.Contains(names, upstream.script) {
			c.report(warning, "Remove them. Tacit does their work, and they do not keep to its privacy rules.",
				"the upstream %s hooks are still installed in %s", upstream.system, path)
		}
	}
}
