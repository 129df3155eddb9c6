package claudecode

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tacit/tacit/internal/agent"
	"github.com/tacit/tacit/internal/agent/jsonl"
	"github.com/tacit/tacit/internal/memory"
)

func kindOfTool(name string) memory.ToolKind {
	switch name {
	case "Edit", "MultiEdit", "NotebookEdit":
		return memory.ToolEdit
	case "Write":
		return memory.ToolWrite
	case "Bash", "PowerShell":
		return memory.ToolShell
	}
	server, _, _ := strings.Cut(strings.TrimPrefix(name, "mcp__"), "__")
	if strings.HasPrefix(name, "mcp__") && server != "tacit" && !strings.HasSuffix(server, "_tacit") {
		return memory.ToolOther
	}
	return memory.ToolReadOnly
}

type replacement struct {
	Old string `json:"old_string"`
	New string `json:"new_string"`
}

type toolInput struct {
	Command      string        `json:"command"`
	FilePath     string        `json:"file_path"`
	NotebookPath string        `json:"notebook_path"`
	Content      string        `json:"content"`
	Old          string        `json:"old_string"`
	New          string        `json:"new_string"`
	NewSource    string        `json:"new_source"`
	Edits        []replacement `json:"edits"`
	Plan         string        `json:"plan"`
}

// A request is a tool call that has not ended yet. It keeps the sizes of an edit, not its text.
type request struct {
	call memory.ToolCall
	plan string
}

func newRequest(id, tool string, input []byte) request {
	r := request{call: memory.ToolCall{ID: id, Tool: tool, Kind: kindOfTool(tool)}}
	if r.call.Kind == memory.ToolOther || r.call.Kind == memory.ToolReadOnly && tool != "ExitPlanMode" {
		return r
	}
	in := jsonl.Shaped[toolInput](input)
	r.plan, r.call.Command, r.call.Path = in.Plan, in.Command, cmp.Or(in.FilePath, in.NotebookPath)
	for _, edit := range append(in.Edits, replacement{in.Old, cmp.Or(in.New, in.Content, in.NewSource)}) {
		r.call.OldChars += utf8.RuneCountInString(edit.Old)
		r.call.NewChars += utf8.RuneCountInString(edit.New)
	}
	return r
}

// A result is how a call ended, as a hook or a transcript has it.
type result struct {
	failed      bool
	interrupted bool
	message     func() string // what the model was shown
	response    []byte        // the tool's own account
}

type shellResponse struct {
	Stdout           *string `json:"stdout"`
	Stderr           string  `json:"stderr"`
	Interrupted      bool    `json:"interrupted"`
	BackgroundTaskID string  `json:"backgroundTaskId"`
	GitOperation     jsonl.Loose[struct {
		Commit struct {
			SHA string `json:"sha"`
		} `json:"commit"`
	}] `json:"gitOperation"`
}

type agentResponse struct {
	AgentID string  `json:"agentId"`
	Content content `json:"content"`
}

// finish returns what is to be observed of a call that has ended, each a copy of base.
func (r request) finish(base agent.Observation, end result) []agent.Observation {
	called := base
	called.Kind, called.Call = agent.Called, r.call
	words := func(kind agent.Kind, texts ...string) []agent.Observation {
		var observed []agent.Observation
		for _, text := range texts {
			if text != "" {
				base.Kind, base.Text = kind, text
				observed = append(observed, base)
			}
		}
		return observed
	}
	if end.failed {
		var feedback string
		called.Call.Ending, called.Call.Output, feedback = failure(r.call.Kind, end)
		if r.call.Kind == memory.ToolReadOnly {
			return words(agent.Answered, feedback)
		}
		// The feedback comes first, since it may mark something private.
		return append(words(agent.Answered, feedback), called)
	}
	switch {
	case r.call.Tool == "AskUserQuestion":
		return words(agent.Answered, answers(end.response)...)
	case r.call.Tool == "ExitPlanMode":
		return words(agent.Planned, cmp.Or(jsonl.Shaped[toolInput](end.response).Plan, r.plan))
	case isAgentTool(r.call.Tool):
		called.Launched = jsonl.Shaped[agentResponse](end.response).AgentID
	case r.call.Kind == memory.ToolShell:
		finishCommand(&called, end)
	case r.call.Tool == "NotebookEdit":
		called.Call.OldChars = utf8.RuneCountInString(jsonl.Shaped[struct {
			OldSource string `json:"old_source"`
		}](end.response).OldSource)
	case r.call.Kind == memory.ToolReadOnly, r.call.Kind == memory.ToolOther:
		return nil
	}
	return []agent.Observation{called}
}

func isAgentTool(name string) bool { return name == "Agent" || name == "Task" }

func finishCommand(called *agent.Observation, end result) {
	response, call := jsonl.Shaped[shellResponse](end.response), &called.Call
	switch {
	case response.Stdout == nil:
		call.Output = end.message()
		if rest, found := strings.CutPrefix(call.Output, "Command running in background with ID: "); found {
			response.BackgroundTaskID, _, _ = strings.Cut(rest, ".")
		}
	case response.Stderr == "":
		call.Output = *response.Stdout
	default:
		call.Output = *response.Stdout + "\n" + response.Stderr
	}
	call.Commit = response.GitOperation.Value.Commit.SHA
	called.Launched = response.BackgroundTaskID
	if called.Launched != "" {
		call.Ending = memory.Backgrounded
	} else if response.Interrupted {
		call.Ending = memory.Interrupted
	}
}

// failure tells a tool's own failure from the client's and the user's objections,
// and takes what the user typed with a refusal out of the message.
func failure(kind memory.ToolKind, end result) (ending memory.Ending, message, feedback string) {
	// The transcript, and not the hook, has the client's advice after an MCP tool's own error.
	message, _, _ = strings.Cut(end.message(), "\n\nThis tool's input schema was not in your prompt")
	opening, _, _ := strings.Cut(message[:min(len(message), 400)], "\n")
	switch {
	case end.interrupted, strings.HasPrefix(opening, "[Request interrupted"):
		return memory.Interrupted, message, ""
	case agent.HasAnyPrefix(opening, "Exit code ", "Command exited with"):
		return memory.Failed, message, ""
	case strings.HasPrefix(opening, "The user doesn't want to"):
		message, feedback, _ = strings.Cut(message, "the user said:")
		feedback, _, _ = strings.Cut(feedback, "\n\nNote: The user's next message")
		return memory.Refused, message, strings.TrimSpace(feedback)
	case isDenial(opening):
		return memory.Refused, message, ""
	case agent.HasAnyPrefix(opening, "<tool_use_error>", "InputValidationError", `Working directory "`):
		return memory.Invalid, message, ""
	case (kind == memory.ToolEdit || kind == memory.ToolWrite) && !isSystemError(opening):
		return memory.Invalid, message, "" // older clients give their own objections no tag
	}
	return memory.Failed, message, ""
}

func isDenial(line string) bool {
	return agent.HasAnyPrefix(line, "Claude requested permissions", "Permission to ", "Permission for this", "PreToolUse:",
		"This command requires approval", "This Bash command contains multiple operations", "User rejected") ||
		strings.Contains(line, "was blocked. For security") || strings.Contains(line, "operation blocked by hook")
}

// isSystemError recognises an errno as Node prints it: "EACCES: permission denied".
func isSystemError(line string) bool {
	code, _, found := strings.Cut(strings.TrimPrefix(line, "Error: "), ":")
	return found && strings.HasPrefix(code, "E") && code == strings.ToUpper(code)
}

// answers returns each question with what the user chose. An option's label is a few words, so its description goes with it.
func answers(response []byte) []string {
	asked := jsonl.Shaped[struct {
		Answers   map[string]string `json:"answers"`
		Questions []struct {
			Question string `json:"question"`
			Options  []struct {
				Label       string `json:"label"`
				Description string `json:"description"`
			} `json:"options"`
		} `json:"questions"`
	}](response)
	meanings := map[string]string{}
	for _, q := range asked.Questions {
		for _, option := range q.Options {
			if option.Label == asked.Answers[q.Question] && option.Description != "" {
				meanings[q.Question] = " (" + strings.TrimSuffix(option.Description, ".") + ")"
			}
		}
	}
	var statements []string
	for _, question := range slices.Sorted(maps.Keys(asked.Answers)) {
		statements = append(statements, question+" → "+strings.TrimSuffix(asked.Answers[question], " (Recommended)")+meanings[question])
	}
	return statements
}
