package claudecode

import (
	"encoding/json"
	"runtime"
	"slices"
	"strings"

	"github.com/tacit/tacit/internal/agent"
	"github.com/tacit/tacit/internal/jsonfile"
)

// hookTimeout, in seconds, is only a backstop: the hook gives up sooner by itself.
const hookTimeout = 5

// A Subscription is an event that Tacit's hook is run for.
type Subscription struct {
	Event   string
	Matcher string // the tools; empty for all
}

// Subscriptions lists what Tacit registers for. The matchers spare read-only tools the cost of a process.
//
// Every client from [safeFrom] on knows all of these. Add none that is newer, even for a client that knows it:
// the same file may be read by an editor's older client, on another machine, or after a downgrade.
// That rules out StopFailure, so a turn that ends in an API error is closed by the next prompt or the session's end.
func Subscriptions() []Subscription {
	const (
		edits  = "Edit|Write|MultiEdit|NotebookEdit"
		acting = "Bash|PowerShell|" + edits + "|Agent|Task|AskUserQuestion|ExitPlanMode"
	)
	return []Subscription{
		{Event: "SessionStart"},
		{Event: "UserPromptSubmit"},
		{Event: "PreToolUse", Matcher: edits},
		{Event: "PostToolUse", Matcher: acting},
		{Event: "PostToolUseFailure", Matcher: "^(" + acting + "|mcp__.*)$"},
		{Event: "Stop"},
		{Event: "SubagentStart"},
		{Event: "SubagentStop"},
		{Event: "PreCompact"},
		{Event: "SessionEnd"},
	}
}

// A Program is how Claude Code starts a hook or an MCP server. A hook without Args is a line of shell.
type Program struct {
	Type    string   `json:"type"`
	Command string   `json:"command"`
	Args    []string `json:"args,omitempty"`
	Timeout float64  `json:"timeout,omitempty"`
}

type hookGroup struct {
	Matcher string    `json:"matcher,omitempty"`
	Hooks   []Program `json:"hooks"`
}

// hookProgram returns the hook to register in a scope. Its --via flag lets it yield to an earlier scope's hook.
func hookProgram(scope agent.Scope, binary agent.Binary, client clientVersion) Program {
	var flags []string
	if scope != agent.ScopeUser {
		flags = []string{"--via", string(scope)}
	}
	hook := Program{Type: "command", Command: agent.SharedHookLine(flags...), Timeout: hookTimeout}
	switch {
	case scope == agent.ScopeProject:
	case runtime.GOOS != "windows":
		hook.Command = binary.HookLine(flags...)
	case client.known() && !client.before(argsFrom): // on Windows, starting a shell costs many times what the hook does
		hook.Command, hook.Args = binary.Path, append([]string{"hook"}, flags...)
	}
	return hook
}

// isOldProjectLine recognises what the first release put in a project's settings, which PowerShell cannot parse.
func (p Program) isOldProjectLine() bool {
	return strings.HasPrefix(p.Command, "PATH=") && strings.HasSuffix(p.Command, "exec tacit hook --via project")
}

// runsTacit reports whether p does nothing but run one of Tacit's commands, and with which binary.
func (p Program) runsTacit(command string) (binary string, ok bool) {
	if binary, ok := agent.HookLineProgram(p.Command); ok {
		return binary, true
	}
	switch {
	case len(p.Args) > 0:
		binary, ok = p.Command, p.Args[0] == command
	case p.isOldProjectLine():
		return agent.FindShared(), true
	default: // written by hand
		binary, ok = strings.CutSuffix(strings.TrimSpace(p.Command), " "+command)
		binary, ok = strings.Trim(binary, `"'`), ok && !strings.ContainsAny(binary, ";&|")
	}
	name := strings.ToLower(binary[strings.LastIndexAny(binary, `/\`)+1:])
	return binary, ok && (name == "tacit" || name == "tacit.exe")
}

func (p Program) sameCommand(other Program) bool {
	return p.Command == other.Command && slices.Equal(p.Args, other.Args)
}

// A hookEntry is one hook in a settings file.
type hookEntry struct {
	Program
	Subscription
	keys []string // hooks, event, group, "hooks", index
}

// hookEntries lists a file's hooks in order. What has another shape is passed over, as Claude Code does.
func hookEntries(file *jsonfile.File) []hookEntry {
	var entries []hookEntry
	for _, event := range file.Keys("hooks") {
		for _, group := range file.Keys("hooks", event) {
			subscription := Subscription{Event: event}
			decodeSetting(file, &subscription.Matcher, "hooks", event, group, "matcher")
			for _, i := range file.Keys("hooks", event, group, "hooks") {
				entry := hookEntry{Subscription: subscription, keys: []string{"hooks", event, group, "hooks", i}}
				if decodeSetting(file, &entry.Program, entry.keys...) {
					entries = append(entries, entry)
				}
			}
		}
	}
	return entries
}

func tacitHooks(file *jsonfile.File) []hookEntry {
	return slices.DeleteFunc(hookEntries(file), func(entry hookEntry) bool {
		_, ours := entry.runsTacit("hook")
		return !ours
	})
}

// decodeSetting reports whether there is a value under keys that fits target.
func decodeSetting(file *jsonfile.File, target any, keys ...string) bool {
	value := file.Get(keys...)
	return value != nil && json.Unmarshal(jsonfile.Standard(value), target) == nil
}
