package codex

import (
	"bytes"
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/tacit/tacit/internal/agent"
	"github.com/tacit/tacit/internal/agent/jsonl"
	"github.com/tacit/tacit/internal/memory"
)

// This file reads the lines that have calls as the model saw them. The current format needs them
// only for questions and rejected patches. In the older formats they are the only record of any call.

const questionTool = "request_user_input"

// A response is a call or its output. In the earliest format it is also a message.
type response struct {
	Type      string              `json:"type"`
	CallID    string              `json:"call_id"`
	Name      string              `json:"name"`
	Arguments jsonl.Loose[string] `json:"arguments"` // JSON
	Input     string              `json:"input"`
	Action    arguments           `json:"action"`
	Output    content             `json:"output"`

	Role    string  `json:"role"`
	Content content `json:"content"`
}

// arguments are those of any of the shell tools.
type arguments struct {
	Command command `json:"command"`
	Cmd     string  `json:"cmd"`
	Input   string  `json:"input"`
	Workdir string  `json:"workdir"`
	Process int     `json:"session_id"` // the one that write_stdin waits on
}

// A command is a line of shell, given as that or as a list of arguments.
type command string

func (c *command) UnmarshalJSON(value []byte) error {
	*c = command(cmp.Or(jsonl.Shaped[string](value), commandLine(jsonl.Shaped[[]string](value))))
	return nil
}

// A request is a call that has not ended yet.
type request struct {
	mark
	id, tool  string
	base      agent.Observation
	questions []byte
	changes   []memory.ToolCall

	command string
	output  string // so far, of a command that outlasts its first wait
	process int    // which that command is
	polled  int    // the process that this call waits on
}

func (c *conversation) readResponse(l *line) {
	if c.copying() || c.Kind == housekeeping {
		return
	}
	current := l.Ordinal != nil
	mentions := func(text string) bool { return bytes.Contains(l.text, []byte(text)) }
	switch l.Payload.Type {
	case "function_call", "custom_tool_call", "local_shell_call":
		c.act()
		if !current || mentions(`"`+questionTool+`"`) {
			c.readCall(payloadOf[response](l.text), current)
		}
	case "function_call_output", "custom_tool_call_output":
		if len(c.requests) > 0 || mentions(patchRejection) {
			c.readOutput(payloadOf[response](l.text))
		}
	}
}

func (c *conversation) readCall(call response, current bool) {
	r := request{mark: c.here, id: call.CallID, tool: call.Name, base: c.base()}
	args := jsonl.Shaped[arguments]([]byte(call.Arguments.Value))
	if call.Type == "local_shell_call" {
		r.tool, args = "shell", call.Action
	}
	if current && r.tool != questionTool {
		return
	}
	switch r.tool {
	case questionTool:
		r.questions = []byte(call.Arguments.Value)
	case patchTool:
		r.changes = parsePatch(cmp.Or(call.Input, args.Input), c.Dir)
	case "shell", "shell_command", "exec_command", "container.exec":
		r.tool, r.command, r.base.Dir = shellTool, cmp.Or(args.Cmd, string(args.Command)), resolve(c.Dir, args.Workdir)
		if strings.HasPrefix(r.command, patchTool) {
			r.tool, r.changes = patchTool, parsePatch(r.command, r.base.Dir)
		}
	case "write_stdin":
		r.polled = args.Process
	case "spawn_agent":
	default:
		return
	}
	c.requests = append(c.requests, r)
}

func (c *conversation) readOutput(output response) {
	i := slices.IndexFunc(c.requests, func(r request) bool { return r.id == output.CallID })
	if rejected := rejectedPatch(c.base(), output.CallID, output.Output); rejected != nil {
		c.observe(rejected...)
		c.requests = slices.DeleteFunc(c.requests, func(r request) bool { return r.id == output.CallID })
		return
	}
	if i < 0 {
		return
	}
	text := output.Output.text()
	if process := c.requests[i].polled; process != 0 {
		c.requests = slices.Delete(c.requests, i, i+1)
		i = slices.IndexFunc(c.requests, func(r request) bool { return r.process == process })
		if i < 0 {
			return
		}
	}
	r := &c.requests[i]
	base := r.base
	base.At, base.Order = c.Now, c.here.offset
	switch r.tool {
	case questionTool:
		c.observe(answered(base, r.questions, text)...)
	case "spawn_agent":
		c.observe(launched(base, r.id, jsonl.Shaped[struct {
			ID string `json:"agent_id"`
		}]([]byte(text)).ID))
	case patchTool:
		end := parseResult(text)
		c.observe(patched(base, r.id, r.changes, end.of(memory.ToolCall{}).Ending, end.output)...)
	case shellTool:
		end := parseResult(text)
		r.output += end.output
		if end.process != 0 {
			r.process = end.process
			return
		}
		c.observe(called(base, end.of(r.call())))
	}
	c.requests = slices.Delete(c.requests, i, i+1)
}

func (r *request) call() memory.ToolCall {
	return memory.ToolCall{ID: r.id, Tool: shellTool, Kind: memory.ToolShell, Command: r.command, Output: r.output, Ending: memory.Backgrounded}
}

// abandonRequests gives up on the calls of a turn that is over. A command that still runs is told of as such.
func (c *conversation) abandonRequests() {
	for i := range c.requests {
		if r := &c.requests[i]; r.process != 0 {
			c.observe(called(r.base, r.call()))
		}
	}
	c.requests = nil
}

// A result is what the model was told of a command or a patch.
type result struct {
	output  string
	code    *int
	process int // if it is still running
}

// parseResult reads JSON with an exit code, or lines of facts that end in "Output:". Anything else is the client's own message.
func parseResult(text string) result {
	wrapped := jsonl.Shaped[struct {
		Output   string `json:"output"`
		Metadata struct {
			Code *int `json:"exit_code"`
		} `json:"metadata"`
	}]([]byte(text))
	if wrapped.Metadata.Code != nil {
		return result{output: wrapped.Output, code: wrapped.Metadata.Code}
	}
	facts, output, found := strings.Cut(text, "\nOutput:\n")
	if !found {
		return result{output: text}
	}
	r := result{output: output}
	for fact := range strings.Lines(facts) {
		i := strings.LastIndexByte(fact, ' ')
		number, err := strconv.Atoi(strings.TrimSpace(fact[i+1:]))
		switch label := fact[:i+1]; {
		case err != nil:
		case label == "Process exited with code " || label == "Exit code: ":
			r.code = &number
		case label == "Process running with session ID ":
			r.process = number
		}
	}
	return r
}

// of gives a call its ending.
func (r result) of(call memory.ToolCall) memory.ToolCall {
	switch {
	case r.code != nil:
		return exited(call, *r.code)
	case strings.Contains(r.output, "aborted"):
		call.Ending = memory.Interrupted
	case isRefusal(r.output):
		call.Ending = memory.Refused
	default:
		call.Ending = memory.Invalid
	}
	return call
}
