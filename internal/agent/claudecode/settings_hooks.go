package claudecode

import (
	"encoding/json"
	"slices"
	"strings"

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
		{Event: "StopFailure"},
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

// The shell line that a project shares, which cannot name one person's binary. It looks where the plugin does:
// otherwise the plugin could yield to a hook that finds nothing.
const (
	viaProject = "exec tacit hook --via project"
	findTacit  = `PATH="$PATH:${TACIT_HOME:-$HOME/.local}/bin:${GOBIN:-$HOME/go/bin}"; command -v tacit >/dev/null || exit 0; `
)

// hookProgram returns the hook to register. In a project's settings it does nothing for those who lack Tacit.
func hookProgram(scope Scope, binary string) Program {
	if scope == ScopeProject {
		return Program{Type: "command", Command: findTacit + viaProject, Timeout: hookTimeout}
	}
	return Program{Type: "command", Command: binary, Args: []string{"hook"}, Timeout: hookTimeout}
}

// runsTacit reports whether p does nothing but run one of Tacit's commands, and with which binary.
func (p Program) runsTacit(command string) (binary string, ok bool) {
	switch {
	case len(p.Args) > 0:
		binary, ok = p.Command, p.Args[0] == command
	case strings.HasSuffix(p.Command, viaProject):
		return "tacit", true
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

func ourHooks(file *jsonfile.File) []hookEntry {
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
