package codex

import (
	"cmp"
	"net/url"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/tacit/tacit/internal/agent"
	"github.com/tacit/tacit/internal/agent/jsonl"
	"github.com/tacit/tacit/internal/memory"
)

// shellTool is what hooks call the shell, whichever tool the model used.
const shellTool = "Bash"

// An item is one finished step of a turn, in the current format.
type item struct {
	Type   string `json:"type"`
	ID     string `json:"id"`
	Status string `json:"status"`

	Content content `json:"content"` // of a message
	Phase   string  `json:"phase"`
	Text    string  `json:"text"` // of a plan

	Command  jsonl.Loose[[]string] `json:"command"`
	Cwd      string                `json:"cwd"`
	Source   jsonl.Loose[string]   `json:"source"`
	Output   string                `json:"aggregated_output"`
	ExitCode *int                  `json:"exit_code"`

	Changes jsonl.Loose[map[string]fileChange] `json:"changes"`
	Stderr  string                             `json:"stderr"`

	SubagentID string `json:"agent_thread_id"`
	Kind       string `json:"kind"`
}

func called(base agent.Observation, call memory.ToolCall) agent.Observation {
	base.Kind, base.Call = agent.Called, call
	return base
}

// calls tells of a command or a patch, and of nothing for any other item.
func (it *item) calls(base agent.Observation) []agent.Observation {
	ending := memory.Succeeded
	switch it.Status {
	case "failed":
		ending = memory.Failed
	case "declined":
		ending = memory.Refused
	}
	switch it.Type {
	case "CommandExecution":
		base.Dir = cmp.Or(pathOf(it.Cwd), base.Dir)
		call := memory.ToolCall{ID: it.ID, Tool: shellTool, Kind: memory.ToolShell, Command: commandLine(it.Command.Value), Output: it.Output, Ending: ending}
		if it.ExitCode != nil && ending != memory.Refused {
			call = exited(call, *it.ExitCode)
		}
		return []agent.Observation{called(base, call)}
	case "FileChange":
		var changes []memory.ToolCall
		for path, applied := range it.Changes.Value {
			changes = append(changes, applied.of(path))
		}
		return patched(base, it.ID, changes, ending, it.Stderr)
	}
	return nil
}

// exited gives a command its ending.
func exited(call memory.ToolCall, code int) memory.ToolCall {
	switch {
	case code == 0:
		call.Ending = memory.Succeeded
	case code < 0: // it was killed, and has no status
		call.Ending = memory.Interrupted
	default:
		call.Ending, call.Output = memory.Failed, agent.FailedOutput(strconv.Itoa(code), call.Output)
	}
	return call
}

// commandLine returns the line that a shell was given, or else one that would run the same arguments.
func commandLine(argv []string) string {
	if n := len(argv); n >= 3 && isShell(argv[0]) && (argv[n-2] == "-lc" || argv[n-2] == "-c" || strings.EqualFold(argv[n-2], "-Command")) {
		return argv[n-1]
	}
	words := make([]string, len(argv))
	for i, word := range argv {
		words[i] = word
		if word == "" || strings.ContainsAny(word, " \t\n\"'`$&|;<>()*?#\\") {
			words[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(words, " ")
}

func isShell(program string) bool {
	program = strings.TrimSuffix(strings.ToLower(program), ".exe")
	return strings.HasSuffix(program, "sh") || strings.HasSuffix(program, "powershell")
}

// pathOf takes a path or a file URL.
func pathOf(location string) string {
	u, err := url.Parse(location)
	if err != nil || u.Scheme != "file" {
		return location
	}
	if strings.Index(u.Path, ":") == len("/C") {
		u.Path = u.Path[1:]
	}
	return filepath.FromSlash(u.Path)
}

// An mcpCall is a finished call of an MCP tool.
type mcpCall struct {
	ID     string `json:"id"`
	Server string `json:"server"`
	Tool   string `json:"tool"`
	Result struct {
		Content content `json:"content"`
		IsError bool    `json:"isError"`
	} `json:"result"`
	Error struct {
		Message string `json:"message"`
	} `json:"error"`
}

// failure tells of the call only if it failed.
func (m mcpCall) failure(base agent.Observation) []agent.Observation {
	if !m.Result.IsError && m.Error.Message == "" || m.Server == serverName {
		return nil
	}
	call := memory.ToolCall{
		ID: m.ID, Tool: "mcp__" + m.Server + "__" + m.Tool, Kind: memory.ToolOther, Output: cmp.Or(m.Error.Message, m.Result.Content.text()), Ending: memory.Failed,
	}
	if isRefusal(m.Error.Message) {
		call.Ending = memory.Refused
	}
	return []agent.Observation{called(base, call)}
}

// isRefusal recognises the client's word that the user or a policy said no.
func isRefusal(message string) bool {
	first, _, _ := strings.Cut(message, "\n")
	for _, words := range [...]string{"rejected by user", "user rejected", "user cancelled", "requires approval", "blocked by", "Rejected("} {
		if strings.Contains(first, words) {
			return true
		}
	}
	return false
}

// launched tells that the turn has started a subagent.
func launched(base agent.Observation, callID, subagentID string) agent.Observation {
	base.Launched = subagentID
	return called(base, memory.ToolCall{ID: callID, Tool: "spawn_agent", Kind: memory.ToolReadOnly})
}
