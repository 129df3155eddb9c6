package claudecode

import (
	"bytes"
	"cmp"
	"io"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/tacit/tacit/internal/memory"
)

// A Moment is a point in a session at which a hook may answer with context or a message.
type Moment int

// The moments; the zero value is any other event.
const (
	AtStart Moment = iota + 1
	AtPrompt
	BeforeEdit
	AfterCall
	AtStop
	AtEnd
)

// A Payload is what one run of a hook is told.
type Payload struct {
	Event        string
	Moment       Moment
	Journal      memory.Journal
	Dir          string
	AgentID      string
	EditedPath   string // before an edit
	Emptied      bool   // at a start: the context was compacted or cleared
	Observations []memory.Observation
}

type rawPayload struct {
	Event          string `json:"hook_event_name"`
	SessionID      string `json:"session_id"`
	TranscriptPath string `json:"transcript_path"`
	Cwd            string `json:"cwd"`
	PromptID       string `json:"prompt_id"`
	AgentID        string `json:"agent_id"`
	AgentType      string `json:"agent_type"`

	Source         loose[string] `json:"source"`
	Prompt         loose[string] `json:"prompt"`
	LastMessage    loose[string] `json:"last_assistant_message"`
	StopHookActive loose[bool]   `json:"stop_hook_active"`

	ToolName     string      `json:"tool_name"`
	ToolUseID    string      `json:"tool_use_id"`
	ToolInput    deferred    `json:"tool_input"`
	ToolResponse deferred    `json:"tool_response"`
	Error        deferred    `json:"error"`
	IsInterrupt  loose[bool] `json:"is_interrupt"`
}

// A PayloadError says why a payload was refused. It never quotes the payload.
type PayloadError string

func (e PayloadError) Error() string { return string(e) }

// The reasons for refusing a payload.
const (
	ErrPayloadTooLarge PayloadError = "the hook's payload is over the limit of 64 MiB"
	ErrPayloadInvalid  PayloadError = "the hook's payload is not one JSON object with an event and a session id"
)

// ordinaryPayloadBytes is how much is decoded as it arrives, so that an input that is never closed does no harm.
const ordinaryPayloadBytes = 1 << 20

func readDocument(input io.Reader) ([]byte, error) {
	var head bytes.Buffer
	document, err := jsontext.NewDecoder(io.TeeReader(io.LimitReader(input, ordinaryPayloadBytes), &head), lenient()).ReadValue()
	if err == nil || head.Len() < ordinaryPayloadBytes {
		return document, nil // an invalid one is empty
	}
	// Pages that are never touched cost nothing, whereas a buffer that grows leaves as much again behind.
	whole := make([]byte, memory.MaxLineBytes+1)
	n, err := io.ReadFull(io.MultiReader(&head, input), whole)
	if err == nil {
		return nil, ErrPayloadTooLarge
	}
	return whole[:n], nil
}

// ReadPayload reads one payload. launchDir is where the session was launched, if the environment says.
func ReadPayload(input io.Reader, launchDir string, now time.Time) (Payload, error) {
	document, err := readDocument(input)
	if err != nil {
		return Payload{}, err
	}
	var raw rawPayload
	if decode(document, &raw) != nil || raw.Event == "" || raw.SessionID == "" {
		return Payload{}, ErrPayloadInvalid
	}
	p := Payload{
		Event: raw.Event, Dir: cmp.Or(raw.Cwd, launchDir), AgentID: raw.AgentID,
		Journal: memory.Journal{Path: raw.TranscriptPath, SessionID: raw.SessionID, Dir: cmp.Or(launchDir, raw.Cwd)},
	}
	p.interpret(raw, document, memory.Observation{At: now, TurnAlias: raw.PromptID, AgentID: raw.AgentID, Dir: p.Dir})
	return p, nil
}

func (p *Payload) interpret(raw rawPayload, document []byte, o memory.Observation) {
	switch raw.Event {
	case "SessionStart":
		p.Moment, o.Kind = AtStart, kindOfStart(raw.Source.value)
		p.Emptied = o.Kind == memory.Compacted || raw.Source.value == "clear"
	case "UserPromptSubmit":
		p.Moment, p.Observations = AtPrompt, heard(o, raw.Prompt.value)
	case "PreToolUse":
		if p.EditedPath = newRequest("", raw.ToolName, raw.ToolInput.in(document)).call.Path; p.EditedPath != "" {
			p.Moment = BeforeEdit
		}
	case "PostToolUse", "PostToolUseFailure":
		end := result{failed: raw.Event != "PostToolUse", interrupted: raw.IsInterrupt.value, response: raw.ToolResponse.in(document)}
		shown := end.response
		if end.failed {
			shown = raw.Error.in(document)
		}
		end.message = func() string { return shaped[content](shown).text() }
		id := raw.ToolUseID
		if id == "" { // older clients send none
			id = memory.UnnamedCall + memory.NewID()
		}
		p.Moment, p.Observations = AfterCall, newRequest(id, raw.ToolName, raw.ToolInput.in(document)).finish(o, end)
	case "Stop":
		p.Moment, o.Kind, o.Text, o.Continued = AtStop, memory.Stopped, raw.LastMessage.value, raw.StopHookActive.value
	case "StopFailure": // its last message is the API's error
		o.Kind = memory.Stopped
	case "SubagentStop":
		if raw.AgentType != "" { // compaction fires it too, with no type
			o.Kind, o.Text = memory.Reported, raw.LastMessage.value
		}
	case "PreCompact":
		o.Kind = memory.Paused
	case "SessionEnd":
		p.Moment, o.Kind = AtEnd, memory.Ended
	}
	if o.Kind != 0 {
		p.Observations = []memory.Observation{o}
	}
}

func kindOfStart(source string) memory.ObservationKind {
	switch source {
	case "startup", "clear":
		return memory.Began
	case "fork":
		return memory.Forked
	case "compact":
		return memory.Compacted
	}
	return memory.Resumed
}

type hookContext struct {
	Event   string `json:"hookEventName"`
	Context string `json:"additionalContext"`
}

// Answer writes a hook's output: context for the model and a message for the user. With neither it writes nothing.
func (p Payload) Answer(output io.Writer, context, message string) error {
	if context == "" && message == "" {
		return nil
	}
	answer := struct {
		Specific *hookContext `json:"hookSpecificOutput,omitzero"`
		Message  string       `json:"systemMessage,omitzero"`
	}{Message: message}
	if context != "" {
		answer.Specific = &hookContext{p.Event, context}
	}
	encoded, err := json.Marshal(answer, lenient())
	if err == nil {
		_, err = output.Write(append(encoded, '\n'))
	}
	return err
}
