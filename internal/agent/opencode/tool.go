package opencode

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/tacit/tacit/internal/agent"
	"github.com/tacit/tacit/internal/agent/jsonl"
	"github.com/tacit/tacit/internal/memory"
)

func kindOfTool(tool string) memory.ToolKind {
	switch tool {
	case "edit", "multiedit", "apply_patch", "patch":
		return memory.ToolEdit
	case "write":
		return memory.ToolWrite
	case "bash":
		return memory.ToolShell
	case "plan_enter", "plan_exit":
		return memory.ToolReadOnly
	}
	if strings.Contains(tool, "_") && !strings.HasPrefix(tool, "tacit_") { // an MCP server's is SERVER_TOOL
		return memory.ToolOther
	}
	return memory.ToolReadOnly
}

type replacement struct {
	Old string `json:"oldString"`
	New string `json:"newString"`
}

type toolInput struct {
	replacement
	Command   string        `json:"command"`
	Workdir   string        `json:"workdir"`
	FilePath  string        `json:"filePath"`
	Content   string        `json:"content"`
	Edits     []replacement `json:"edits"`
	Patch     string        `json:"patchText"`
	Questions []struct {
		Question string `json:"question"`
	} `json:"questions"`
}

type toolMetadata struct {
	Exit     jsontext.Value `json:"exit"`   // null if the command was killed; the oldest clients have none
	Output   *string        `json:"output"` // without what the client and plugins add for the model
	Answers  [][]string     `json:"answers"`
	Subagent string         `json:"sessionId"`
}

func (p part) input() toolInput { return jsonl.Shaped[toolInput](p.State.Input.In(p.document)) }
func (p part) output() string   { return jsonl.Shaped[string](p.State.Output.In(p.document)) }
func (p part) metadata() toolMetadata {
	return jsonl.Shaped[toolMetadata](p.State.Metadata.In(p.document))
}

// observeCall returns what is to be observed of a tool's part, each a copy of base. One that has not ended gives nothing.
func (p part) observeCall(base agent.Observation) []agent.Observation {
	called := base
	called.Kind, called.Call = agent.Called, memory.ToolCall{ID: p.ID, Tool: p.Tool, Kind: kindOfTool(p.Tool)}
	switch {
	case p.State.Status == "error":
		var feedback string
		called.Call.Ending, called.Call.Output, feedback = failure(called.Call.Kind, p.State.Error)
		// The feedback comes first, since it may mark something private.
		return append(answered(base, feedback), p.withInput(called)...)
	case p.State.Status != "completed":
		return nil
	case p.Tool == "question":
		return answered(base, p.answers()...)
	case p.Tool == "task":
		called.Launched = p.metadata().Subagent
		return append([]agent.Observation{called}, reported(base, called.Launched, p.output())...)
	case called.Call.Kind == memory.ToolShell:
		called.Call.Ending, called.Call.Output = p.commandOutcome()
	case called.Call.Kind == memory.ToolOther:
		return nil
	}
	return p.withInput(called)
}

// withInput completes a call from its arguments. A patch is a call for each of its files.
func (p part) withInput(called agent.Observation) []agent.Observation {
	call := called.Call
	switch call.Kind {
	case memory.ToolReadOnly:
		return nil
	case memory.ToolOther:
		return []agent.Observation{called}
	default:
	}
	in := p.input()
	calls := agent.PatchedFiles(call, in.Patch)
	if len(calls) == 0 {
		call.Command, call.Path = in.Command, in.FilePath
		for _, edit := range append(in.Edits, replacement{in.Old, cmp.Or(in.New, in.Content)}) {
			call.OldChars += utf8.RuneCountInString(edit.Old)
			call.NewChars += utf8.RuneCountInString(edit.New)
		}
		calls = []memory.ToolCall{call}
	}
	called.Dir = cmp.Or(agent.Resolve(called.Dir, in.Workdir), called.Dir)
	observed := slices.Repeat([]agent.Observation{called}, len(calls))
	for i, call := range calls {
		call.Path = agent.Resolve(called.Dir, call.Path)
		observed[i].Call = call
	}
	return observed
}

// commandOutcome reads a command's status, since the client calls every command that ran completed.
func (p part) commandOutcome() (memory.Ending, string) {
	metadata := p.metadata()
	var output string
	if metadata.Output != nil {
		output = *metadata.Output
	} else {
		output, _, _ = strings.Cut(p.output(), memory.WrapperOpen)
	}
	output = strings.TrimSpace(strings.TrimPrefix(output, "(no output)"))
	switch exit := string(metadata.Exit); {
	case exit == "" || exit == "0":
		return memory.Succeeded, output
	case exit != "null":
		return memory.Failed, agent.FailedOutput(exit, output)
	}
	told := p.output()
	if strings.Contains(told, "User aborted the command") || strings.Contains(told, "(Command was aborted)") {
		return memory.Interrupted, ""
	}
	output = agent.WithoutElements(output, "shell_metadata")
	return memory.Failed, strings.TrimSpace(output + "\n" + agent.Between(told, "<shell_metadata>", "</shell_metadata>"))
}

// failure tells a tool's own failure from the client's and the user's objections,
// and takes what the user typed with a refusal out of the message.
func failure(kind memory.ToolKind, text string) (ending memory.Ending, message, feedback string) {
	message = strings.TrimPrefix(text, "Error: ")
	opening, _, _ := strings.Cut(message[:min(len(message), 400)], "\n")
	switch {
	case strings.HasPrefix(opening, "Tool execution aborted"):
		return memory.Interrupted, message, ""
	case agent.HasAnyPrefix(opening, "The user rejected permission", "The user dismissed"):
		message, feedback, _ = strings.Cut(message, " with the following feedback: ")
		return memory.Refused, message, feedback
	case strings.HasPrefix(opening, "The user has specified a rule"):
		message, _, _ = strings.Cut(message, " Here are some")
		return memory.Refused, message, ""
	case strings.Contains(opening, "tool was called with invalid arguments"),
		(kind == memory.ToolEdit || kind == memory.ToolWrite) && !agent.HasAnyPrefix(opening, "EACCES", "EPERM", "EROFS", "ENOSPC", "PermissionDenied"):
		return memory.Invalid, message, ""
	}
	return memory.Failed, message, ""
}

// answers returns each question with what the user chose.
func (p part) answers() []string {
	given := p.metadata().Answers
	var statements []string
	for i, q := range p.input().Questions {
		if i < len(given) && len(given[i]) > 0 {
			statements = append(statements, q.Question+" → "+strings.TrimSuffix(strings.Join(given[i], ", "), " (Recommended)"))
		}
	}
	return statements
}

func answered(base agent.Observation, texts ...string) (observed []agent.Observation) {
	for _, text := range texts {
		base.Kind, base.Text = agent.Answered, strings.TrimSpace(text)
		if base.Text != "" {
			observed = append(observed, base)
		}
	}
	return observed
}

// reported returns a subagent's report, given what its parent was told. Older clients tell the bare report, and then its session.
func reported(base agent.Observation, subagentID, told string) []agent.Observation {
	opening, _, _ := strings.Cut(told, "\n")
	if strings.HasPrefix(opening, "<task ") && !strings.Contains(opening, `state="completed"`) {
		return nil
	}
	if strings.Contains(told, "<task_result>") {
		told = agent.Between(told, "<task_result>", "</task_result>")
	}
	base.Kind, base.TurnKey, base.Launched = agent.Reported, "", ""
	base.SubagentID, base.Text = subagentID, strings.TrimSpace(agent.WithoutElements(told, "task_metadata"))
	return []agent.Observation{base}
}
