package codex

import (
	"cmp"
	"slices"

	"github.com/tacit/tacit/internal/agent"
	"github.com/tacit/tacit/internal/agent/jsonl"
	"github.com/tacit/tacit/internal/memory"
)

type rawPayload struct {
	Event          string `json:"hook_event_name"`
	SessionID      string `json:"session_id"`
	TurnID         string `json:"turn_id"`
	TranscriptPath string `json:"transcript_path"` // none with --ephemeral
	Cwd            string `json:"cwd"`             // for a command, its own
	AgentID        string `json:"agent_id"`
	AgentPath      string `json:"agent_transcript_path"`

	Source         jsonl.Loose[string] `json:"source"`
	Prompt         jsonl.Loose[string] `json:"prompt"`
	LastMessage    jsonl.Loose[string] `json:"last_assistant_message"`
	StopHookActive jsonl.Loose[bool]   `json:"stop_hook_active"`

	ToolName     string         `json:"tool_name"`
	ToolUseID    string         `json:"tool_use_id"`
	ToolInput    jsonl.Deferred `json:"tool_input"`
	ToolResponse jsonl.Deferred `json:"tool_response"`

	document []byte
}

// ReadPayload implements [agent.Hooks].
func (a Agent) ReadPayload(document []byte, run agent.HookRun) (agent.Payload, error) {
	raw := rawPayload{document: document}
	if jsonl.Decode(document, &raw) != nil || raw.Event == "" || raw.SessionID == "" {
		return agent.Payload{}, agent.ErrPayloadInvalid
	}
	h, _ := readHeader(raw.TranscriptPath)
	kind, _ := h.origin()
	p := agent.Payload{Event: raw.Event, Dir: raw.Cwd, SubagentID: raw.AgentID, Transcript: agent.Transcript{
		Path: raw.TranscriptPath, SessionID: raw.SessionID, Dir: cmp.Or(h.Cwd, raw.Cwd),
		Subagent: kind == subagent || raw.AgentID != "" && raw.Event != "SubagentStop",
	}}
	if kind == housekeeping || slices.Contains(run.Args, viaProject) && a.userHookRuns(raw.Event) {
		return p, nil
	}
	o := agent.Observation{At: run.At, TurnAlias: raw.TurnID, SubagentID: raw.AgentID, Dir: p.Dir}
	switch {
	case raw.AgentID != "":
		o.TurnAlias = findTurnStart(cmp.Or(raw.AgentPath, raw.TranscriptPath), raw.TurnID).RootTurnID
	case raw.Event == "SessionStart" || raw.Event == "UserPromptSubmit":
		p.Attendance = cmp.Or(findTurnStart(raw.TranscriptPath, raw.TurnID).attendance(), h.attendance())
	}
	raw.interpret(&p, o)
	return p, nil
}

// findTurnStart finds the start of a turn near a transcript's end, or with no id that of the latest.
func findTurnStart(path, turnID string) turnStart {
	return payloadOf[turnStart](jsonl.Last(path, `"type":"task_started"`, turnID))
}

func (raw *rawPayload) interpret(p *agent.Payload, o agent.Observation) {
	switch raw.Event {
	case "SessionStart":
		p.Moment, o.Kind = agent.AtStart, kindOfStart(raw.Source.Value)
		p.Emptied = o.Kind == agent.Compacted || raw.Source.Value == "clear"
	case "UserPromptSubmit":
		if !p.Transcript.Subagent { // nobody typed a subagent's task
			p.Moment, p.Observations = agent.AtPrompt, heard(o, raw.Prompt.Value)
		}
	case "PreToolUse":
		if raw.ToolName == patchTool {
			for _, file := range parsePatch(raw.command(), p.Dir) {
				p.Moment, p.EditedPaths = agent.BeforeEdit, append(p.EditedPaths, file.Path)
			}
		}
	case "PostToolUse":
		p.Moment, p.Observations = agent.AfterCall, raw.calls(o)
	case "Stop":
		p.Moment, o.Kind, o.Text, o.Continued = agent.AtStop, agent.Stopped, raw.LastMessage.Value, raw.StopHookActive.Value
	case "SubagentStart":
		p.Moment = agent.AtSubagentStart
	case "SubagentStop":
		o.Kind, o.Text = agent.Reported, raw.LastMessage.Value
	case "PreCompact", "Interrupt":
		o.Kind = agent.Paused
	case "SessionEnd":
		p.Moment, o.Kind = agent.AtEnd, agent.Ended
	}
	if o.Kind != 0 {
		p.Observations = []agent.Observation{o}
	}
}

func kindOfStart(source string) agent.Kind {
	switch source {
	case "startup", "clear", "fork": // what a fork's transcript copies is never told of
		return agent.Began
	case "compact":
		return agent.Compacted
	}
	return agent.Resumed
}

func (raw *rawPayload) command() string {
	return jsonl.Shaped[struct {
		Command string `json:"command"`
	}](raw.ToolInput.In(raw.document)).Command
}

func (raw *rawPayload) response() string {
	return jsonl.Shaped[string](raw.ToolResponse.In(raw.document))
}

// calls takes a command's exit status and whole output from the transcript, where they are before the hook runs.
func (raw *rawPayload) calls(o agent.Observation) []agent.Observation {
	id := cmp.Or(raw.ToolUseID, memory.UnnamedCall+memory.NewID())
	switch raw.ToolName {
	case questionTool:
		return answered(o, raw.ToolInput.In(raw.document), raw.response())
	case patchTool:
		return patched(o, id, parsePatch(raw.command(), o.Dir), memory.Succeeded, "") // no hook runs for one that fails
	case shellTool:
		it := payloadOf[struct {
			Item item `json:"item"`
		}](jsonl.Last(raw.TranscriptPath, `"`+id+`"`, `"CommandExecution"`)).Item
		if it.ID == id {
			return it.calls(o)
		}
		// Its outcome stays unknown, as that of a command that still runs, until a transcript tells it.
		running := request{id: id, command: raw.command(), output: raw.response()}
		return []agent.Observation{called(o, running.call())}
	}
	return nil
}

// WriteAnswer implements [agent.Hooks]. Codex shows "Hook failed" for anything that an event does not take.
func (Agent) WriteAnswer(p agent.Payload, answer agent.Answer) []byte {
	switch p.Moment {
	case agent.AtStart, agent.AtPrompt, agent.BeforeEdit, agent.AfterCall, agent.AtSubagentStart:
		return jsonl.HookOutput(p.Event, answer)
	case agent.AtStop:
		return jsonl.HookOutput(p.Event, agent.Answer{Notice: answer.Notice})
	default:
		return nil
	}
}
