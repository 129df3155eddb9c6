package claudecode

import (
	"cmp"
	"os"

	"github.com/tacit/tacit/internal/agent"
	"github.com/tacit/tacit/internal/agent/jsonl"
	"github.com/tacit/tacit/internal/memory"
)

type rawPayload struct {
	Event          string `json:"hook_event_name"`
	SessionID      string `json:"session_id"`
	TranscriptPath string `json:"transcript_path"`
	Cwd            string `json:"cwd"`
	PromptID       string `json:"prompt_id"`
	AgentID        string `json:"agent_id"`
	AgentType      string `json:"agent_type"`

	Source         jsonl.Loose[string] `json:"source"`
	Prompt         jsonl.Loose[string] `json:"prompt"`
	LastMessage    jsonl.Loose[string] `json:"last_assistant_message"`
	StopHookActive jsonl.Loose[bool]   `json:"stop_hook_active"`

	ToolName     string            `json:"tool_name"`
	ToolUseID    string            `json:"tool_use_id"`
	ToolInput    jsonl.Deferred    `json:"tool_input"`
	ToolResponse jsonl.Deferred    `json:"tool_response"`
	Error        jsonl.Deferred    `json:"error"`
	IsInterrupt  jsonl.Loose[bool] `json:"is_interrupt"`
}

// ReadPayload implements [agent.Hooks].
func (a Agent) ReadPayload(document []byte, run agent.HookRun) (agent.Payload, error) {
	var raw rawPayload
	if jsonl.Decode(document, &raw) != nil || raw.Event == "" || raw.SessionID == "" {
		return agent.Payload{}, agent.ErrPayloadInvalid
	}
	launchDir := os.Getenv("CLAUDE_PROJECT_DIR")
	p := agent.Payload{
		Event: raw.Event, Dir: cmp.Or(raw.Cwd, launchDir), SubagentID: raw.AgentID, Attendance: hookAttendance(),
		Transcript: agent.Transcript{Path: raw.TranscriptPath, SessionID: raw.SessionID, Dir: cmp.Or(launchDir, raw.Cwd)},
	}
	settings := Settings{ConfigDir: a.ConfigDir, ProjectDir: launchDir}
	arguments, isCommand := commandArguments(raw.Prompt.Value)
	switch {
	case settings.Shadowed(run.Args, raw.Event):
	case raw.Event == "UserPromptSubmit" && isCommand:
		p.Moment, p.Argument = agent.AtCommand, arguments
	case raw.Event == "PreToolUse" && isForgetTool(raw.ToolName) && !settings.hasOtherServer():
		p.Moment, p.Argument = agent.BeforeForget, jsonl.Shaped[forgetInput](raw.ToolInput.In(document)).ID
	default:
		raw.interpret(&p, document, agent.Observation{At: run.At, TurnAlias: raw.PromptID, SubagentID: raw.AgentID, Dir: p.Dir})
	}
	return p, nil
}

func (raw rawPayload) interpret(p *agent.Payload, document []byte, o agent.Observation) {
	switch raw.Event {
	case "SessionStart":
		p.Moment, o.Kind = agent.AtStart, kindOfStart(raw.Source.Value)
		p.Emptied = o.Kind == agent.Compacted || raw.Source.Value == "clear"
	case "UserPromptSubmit":
		p.Moment, p.Observations = agent.AtPrompt, heard(o, raw.Prompt.Value, true)
	case "PreToolUse":
		if path := newRequest("", raw.ToolName, raw.ToolInput.In(document)).call.Path; path != "" {
			p.Moment, p.EditedPaths = agent.BeforeEdit, []string{path}
		}
	case "PostToolUse", "PostToolUseFailure":
		end := result{failed: raw.Event != "PostToolUse", interrupted: raw.IsInterrupt.Value, response: raw.ToolResponse.In(document)}
		shown := end.response
		if end.failed {
			shown = raw.Error.In(document)
		}
		end.message = func() string { return jsonl.Shaped[content](shown).text() }
		id := raw.ToolUseID
		if id == "" { // older clients send none
			id = memory.UnnamedCall + memory.NewID()
		}
		p.Moment, p.Observations = agent.AfterCall, newRequest(id, raw.ToolName, raw.ToolInput.In(document)).finish(o, end)
	case "Stop":
		p.Moment, o.Kind, o.Text, o.Continued = agent.AtStop, agent.Stopped, raw.LastMessage.Value, raw.StopHookActive.Value
	case "StopFailure": // its last message is the API's error
		o.Kind = agent.Stopped
	case "SubagentStart":
		p.Moment = agent.AtSubagentStart
	case "SubagentStop":
		if raw.AgentType != "" { // compaction fires it too, with no type
			o.Kind, o.Text = agent.Reported, raw.LastMessage.Value
		}
	case "PreCompact":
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
	case "startup", "clear":
		return agent.Began
	case "fork":
		return agent.Forked
	case "compact":
		return agent.Compacted
	}
	return agent.Resumed
}

// WriteAnswer implements [agent.Hooks].
func (Agent) WriteAnswer(p agent.Payload, answer agent.Answer) []byte {
	switch {
	case answer.Reply == "":
		return jsonl.HookOutput(p.Event, answer)
	case p.Moment == agent.BeforeForget:
		return forgetOutput(p.Event, forgetInput{ID: p.Argument, Text: answer.Reply})
	}
	return commandOutput(p.Event, answer.Reply)
}
