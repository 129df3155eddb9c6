package claudecode

import (
	"context"
	"fmt"
	"os"

	"github.com/tacit/tacit/internal/agent"
	"github.com/tacit/tacit/internal/agent/hookfile"
)

// serverName is what Claude Code calls Tacit's MCP server, so its tools are mcp__tacit__*.
const serverName = "tacit"

// An Installer registers Tacit in Claude Code's settings.
type Installer struct {
	Settings
	asked versionCache
}

var _ agent.Installer = (*Installer)(nil)

// Name implements [agent.Installer].
func (*Installer) Name() string { return "claude" }

// Title implements [agent.Installer].
func (*Installer) Title() string { return "Claude Code" }

// Detect implements [agent.Installer]. The folder alone is enough, since an editor's client is not on the PATH.
func (in *Installer) Detect() bool {
	_, err := os.Stat(in.ConfigDir)
	return err == nil || in.findClient() != ""
}

// Register implements [agent.Installer].
func (in *Installer) Register(ctx context.Context, scope agent.Scope, binary agent.Binary) (agent.Plan, error) {
	client := in.clientVersion(ctx)
	if needed := versionNeeded(scope); client.before(needed) {
		return agent.Plan{}, fmt.Errorf("the %s scope needs Claude Code %s or later, and yours is %s; `claude update` upgrades it", scope, needed, client)
	}
	files, err := in.open(scope)
	if err != nil {
		return agent.Plan{}, err
	}
	hook := hookProgram(scope, binary, client)
	if err := hookfile.Register(files.hooks, client.subscriptions(), func(hookfile.Subscription) hookfile.Program { return hook }); err != nil {
		return agent.Plan{}, err
	}
	server := binary.Path
	if scope == agent.ScopeProject {
		server = binary.Portable
	}
	if err := files.registerServer(server); err != nil {
		return agent.Plan{}, err
	}
	command, err := in.commandEdit(scope, true)
	return agent.Plan{Edits: append(files.edits(), command), Advice: in.advice(scope, client)}, err
}

func (in *Installer) advice(scope agent.Scope, client clientVersion) []string {
	const safeForm = "The hooks are safe for Claude Code " + string(safeFrom) + " and later; an older client may ignore their whole settings file, deny rules included."
	var advice []string
	switch {
	case scope == agent.ScopeProject:
		advice = append(advice, "Commit these files to share this set-up. The hooks do nothing for those who have not installed Tacit.", safeForm)
	case !client.known():
		advice = append(advice, "No `claude` on your PATH told its version. "+safeForm)
	case len(client.subscriptions()) < len(Subscriptions()):
		advice = append(advice, fmt.Sprintf("Claude Code %s has no hook for a failed command, so known fixes are not offered. Upgrade to %s or later, and install again.", client, safeFrom))
	}
	if scope == agent.ScopeLocal {
		advice = append(advice, "The settings file and the command are yours alone: keep them out of git.")
	}
	if scope != agent.ScopeUser {
		advice = append(advice, fmt.Sprintf("The hooks run when Claude Code is started in %s itself, not in a folder below it.", in.ProjectDir))
	}
	return advice
}

// Unregister implements [agent.Installer].
func (in *Installer) Unregister(scope agent.Scope) (agent.Plan, error) {
	if in.sharesUserFile(scope) {
		return agent.Plan{}, nil
	}
	files, err := in.open(scope)
	if err != nil {
		return agent.Plan{}, err
	}
	hookfile.Remove(files.hooks, hookfile.Tacits(files.hooks))
	if _, isTacit := files.serverProgram(); isTacit {
		files.servers.Delete(files.serverKeys...)
		if scope != agent.ScopeProject { // .mcp.json is not valid without its list
			files.servers.Prune(files.serverKeys...)
		}
	}
	disallowReading(files.hooks)
	plan := agent.Plan{Edits: files.edits()}
	if !in.sharesCommand(scope) {
		command, err := in.commandEdit(scope, false)
		if err != nil {
			return agent.Plan{}, err
		}
		plan.Edits = append(plan.Edits, command)
	}
	if files.hasPlugin() {
		plan.Advice = []string{"The plugin is still enabled; remove it with `claude plugin uninstall tacit`."}
	}
	return plan, nil
}

func (f scopeFiles) edits() []agent.Edit {
	return []agent.Edit{
		{Path: f.hooks.Path, What: "hooks", Before: f.hooks.Original, After: f.hooks.Bytes()},
		{Path: f.servers.Path, What: "MCP server", Before: f.servers.Original, After: f.servers.Bytes()},
	}
}

// registerServer leaves alone another server of the same name, such as a team's over HTTP.
func (f scopeFiles) registerServer(binary string) error {
	if f.servers.Get(f.serverKeys...) == nil {
		return f.servers.Set(hookfile.Program{Type: "stdio", Command: binary, Args: []string{"mcp"}}, f.serverKeys...)
	}
	if _, isTacit := f.serverProgram(); !isTacit {
		return nil
	}
	return f.servers.Set(binary, append(f.serverKeys, "command")...)
}

func (f scopeFiles) serverProgram() (binary string, isTacit bool) {
	var server hookfile.Program
	if !hookfile.Decode(f.servers, &server, f.serverKeys...) {
		return "", false
	}
	return server.RunsTacit("mcp")
}
