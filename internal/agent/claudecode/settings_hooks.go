package claudecode

import (
	"runtime"

	"github.com/tacit/tacit/internal/agent"
	"github.com/tacit/tacit/internal/agent/hookfile"
)

// hookTimeout, in seconds, is only a backstop: the hook gives up sooner by itself.
const hookTimeout = 5

// Subscriptions lists what Tacit registers for. The matchers spare read-only tools the cost of a process.
//
// Every client from [safeFrom] on knows all of these. Add none that is newer, even for a client that knows it:
// the same file may be read by an editor's older client, on another machine, or after a downgrade.
// That rules out StopFailure, so a turn that ends in an API error is closed by the next prompt or the session's end.
func Subscriptions() []hookfile.Subscription {
	const (
		edits  = "Edit|Write|MultiEdit|NotebookEdit"
		acting = "Bash|PowerShell|" + edits + "|Agent|Task|AskUserQuestion|ExitPlanMode"
	)
	return []hookfile.Subscription{
		{Event: "SessionStart"},
		{Event: "UserPromptSubmit"},
		{Event: "PreToolUse", Matcher: edits + "|" + forgetTools},
		{Event: "PostToolUse", Matcher: acting},
		{Event: "PostToolUseFailure", Matcher: "^(" + acting + "|mcp__.*)$"},
		{Event: "Stop"},
		{Event: "SubagentStart"},
		{Event: "SubagentStop"},
		{Event: "PreCompact"},
		{Event: "SessionEnd"},
	}
}

// hookProgram returns the hook to register in a scope. Its --via flag lets it yield to an earlier scope's hook.
func hookProgram(scope agent.Scope, binary agent.Binary, client clientVersion) hookfile.Program {
	var flags []string
	if scope != agent.ScopeUser {
		flags = []string{"--via", string(scope)}
	}
	hook := hookfile.Program{Type: "command", Command: agent.SharedHookLine(flags...), Timeout: hookTimeout}
	switch {
	case scope == agent.ScopeProject:
	case runtime.GOOS != "windows":
		hook.Command = binary.HookLine(flags...)
	case client.known() && !client.before(argsFrom): // on Windows, starting a shell costs many times what the hook does
		hook.Command, hook.Args = binary.Path, append([]string{"hook"}, flags...)
	}
	return hook
}
