package gemini

import (
	"cmp"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/tacit/tacit/internal/agent"
	"github.com/tacit/tacit/internal/agent/jsonl"
	"github.com/tacit/tacit/internal/memory"
)

func kindOfTool(name string) memory.ToolKind {
	switch name {
	case "replace":
		return memory.ToolEdit
	case "write_file":
		return memory.ToolWrite
	case "run_shell_command":
		return memory.ToolShell
	}
	isMCP := strings.HasPrefix(name, "mcp_") || strings.Contains(name, "__") // the second is the older form
	if isMCP && !strings.HasPrefix(strings.TrimPrefix(name, "mcp_"), serverName+"_") {
		return memory.ToolOther
	}
	return memory.ToolReadOnly
}

type toolInput struct {
	Command   string `json:"command"`
	DirPath   string `json:"dir_path"`
	Directory string `json:"directory"` // the older name
	FilePath  string `json:"file_path"`
	Content   string `json:"content"`
	Old       string `json:"old_string"`
	New       string `json:"new_string"`
	Questions []struct {
		Question string `json:"question"`
	} `json:"questions"`
}

// An endedCall is a tool call and how it ended, as a hook or a transcript has it.
type endedCall struct {
	id, tool          string
	input, display    []byte
	failed, cancelled bool
	shown             func() string // what the model was told, which is often long and unwanted
	transcript        string
}

// observe returns what is to be observed of the call, each a copy of base.
func (e endedCall) observe(base agent.Observation) []agent.Observation {
	kind := kindOfTool(e.tool)
	if kind == memory.ToolReadOnly {
		return e.words(base)
	}
	base.Kind, base.Call = agent.Called, memory.ToolCall{ID: e.id, Tool: e.tool, Kind: kind}
	call := &base.Call
	if kind != memory.ToolOther {
		in := jsonl.Shaped[toolInput](e.input)
		call.Command, call.Path = in.Command, agent.Resolve(base.Dir, in.FilePath)
		call.OldChars, call.NewChars = utf8.RuneCountInString(in.Old), utf8.RuneCountInString(cmp.Or(in.New, in.Content))
		base.Dir = cmp.Or(agent.Resolve(base.Dir, cmp.Or(in.DirPath, in.Directory)), base.Dir)
	}
	switch {
	case e.failed || e.cancelled:
		call.Ending, call.Output = e.failure(kind)
	case kind == memory.ToolShell:
		call.Ending, call.Output = commandOutcome(e.message(), e.display)
	case kind == memory.ToolOther:
		return nil
	}
	return []agent.Observation{base}
}

// message returns the tool's own words, without the client's wrappings and what hooks have added.
func (e endedCall) message() string {
	message := e.shown()
	if start := strings.LastIndex(message, "\n\n<hook_context>"); start >= 0 && strings.HasSuffix(message, "</hook_context>") {
		message = message[:start]
	}
	if strings.HasPrefix(message, "Output too large.") {
		_, message, _ = strings.Cut(message, "\n")
	}
	return strings.TrimSuffix(strings.TrimPrefix(message, "<untrusted_context>\n"), "\n</untrusted_context>")
}

// failure tells a tool's own failure from the client's and the user's objections.
func (e endedCall) failure(kind memory.ToolKind) (memory.Ending, string) {
	message := e.message()
	opening, _, _ := strings.Cut(message[:min(len(message), 400)], "\n")
	switch {
	case e.cancelled && (strings.Contains(opening, "User denied") || strings.Contains(opening, "did not allow")),
		agent.HasAnyPrefix(opening, "Tool execution denied", "Tool execution for ", "Tool execution blocked"):
		return memory.Refused, message
	case e.cancelled:
		return memory.Interrupted, message
	case strings.HasPrefix(opening, "MCP tool '"):
		return memory.Failed, serverMessage(message)
	case agent.HasAnyPrefix(opening, "params", `Tool "`, "Path not in workspace", "Directory '"):
		return memory.Invalid, message
	case (kind == memory.ToolEdit || kind == memory.ToolWrite) && !agent.HasAnyPrefix(opening, "Error ", "Permission denied", "No space left"):
		return memory.Invalid, message
	}
	return memory.Failed, message
}

// serverMessage takes an MCP server's own words out of the client's account, which also quotes the call's arguments.
func serverMessage(account string) string {
	const label = " with response: "
	start := strings.LastIndex(account, label)
	if start < 0 {
		return account
	}
	parts := jsonl.Shaped[[]struct {
		Function struct {
			Response struct {
				Content content `json:"content"`
			} `json:"response"`
		} `json:"functionResponse"`
	}]([]byte(account[start+len(label):]))
	if len(parts) == 0 {
		return account
	}
	return cmp.Or(parts[0].Function.Response.Content.text, account)
}

// words returns what the user or a subagent said through one of the client's own tools.
func (e endedCall) words(base agent.Observation) []agent.Observation {
	if e.failed || e.cancelled {
		return nil
	}
	var texts []string
	switch e.tool {
	case "ask_user":
		base.Kind, texts = agent.Answered, e.answers()
	case "exit_plan_mode":
		message := e.message()
		if strings.HasPrefix(message, "Plan approved.") {
			base.Kind, texts = agent.Planned, []string{e.plan(message, base.Dir)}
		} else {
			base.Kind, texts = agent.Answered, []string{agent.Between(message, "Plan rejected. User feedback:", "The plan is stored at:")}
		}
	case "invoke_agent", "delegate_to_agent", "codebase_investigator", "generalist": // all but the first are older
		base.Kind, texts = agent.Reported, []string{report(e.message())}
	}
	var observed []agent.Observation
	for _, said := range texts {
		base.Text = strings.TrimSpace(said)
		if base.Text != "" {
			observed = append(observed, base)
		}
	}
	return observed
}

// answers returns each question with what the user chose.
func (e endedCall) answers() []string {
	given := jsonl.Shaped[struct {
		Answers map[string]string `json:"answers"`
	}]([]byte(e.message())).Answers
	var statements []string
	for i, q := range jsonl.Shaped[toolInput](e.input).Questions {
		if answer := given[strconv.Itoa(i)]; answer != "" {
			statements = append(statements, q.Question+" → "+answer)
		}
	}
	return statements
}

// plan reads the approved plan from the file that the message names. A transcript may
// be anybody's, so it must be Markdown in the session's own folders.
func (e endedCall) plan(message, dir string) string {
	_, path, _ := strings.Cut(message, "The approved implementation plan is stored at: ")
	path, _, _ = strings.Cut(path, "\n")
	stamp, err := agent.StatFile(path)
	if err != nil || stamp.Size > memory.MaxContentBytes || filepath.Ext(path) != ".md" || !agent.IsBelow(dir, path) && !agent.IsBelow(projectDir(e.transcript), path) {
		return ""
	}
	plan, _ := os.ReadFile(path) // the turn is kept without it
	return string(plan)
}

// report returns the result of a subagent that reached its goal. The built-in ones answer in JSON.
func report(message string) string {
	_, result, _ := strings.Cut(message, "\nTermination Reason: GOAL\nResult:\n")
	fields := jsonl.Shaped[struct {
		Response string `json:"response"`
		Answer   string `json:"answer"`
		Summary  string `json:"SummaryOfFindings"`
	}]([]byte(result))
	return cmp.Or(fields.Response, fields.Answer, fields.Summary, result)
}
