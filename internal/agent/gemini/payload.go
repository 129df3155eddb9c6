package gemini

import (
	"slices"
	"strings"

	"github.com/tacit/tacit/internal/agent"
	"github.com/tacit/tacit/internal/agent/jsonl"
	"github.com/tacit/tacit/internal/memory"
)

type rawPayload struct {
	Event          string `json:"hook_event_name"`
	SessionID      string `json:"session_id"`
	TranscriptPath string `json:"transcript_path"`
	Cwd            string `json:"cwd"`
	Timestamp      string `json:"timestamp"`

	Source         jsonl.Loose[string] `json:"source"`
	Prompt         jsonl.Loose[string] `json:"prompt"`
	Response       jsonl.Loose[string] `json:"prompt_response"`
	StopHookActive jsonl.Loose[bool]   `json:"stop_hook_active"`

	ToolName     string         `json:"tool_name"`
	ToolInput    jsonl.Deferred `json:"tool_input"`
	ToolResponse struct {
		Content jsonl.Deferred `json:"llmContent"`
		Display jsonl.Deferred `json:"returnDisplay"`
		Error   *struct {
			Message string `json:"message"`
		} `json:"error"`
	} `json:"tool_response"`

	document []byte
}

// ReadPayload implements [agent.Hooks].
func (a Agent) ReadPayload(document []byte, run agent.HookRun) (agent.Payload, error) {
	raw := rawPayload{document: document}
	if jsonl.Decode(document, &raw) != nil || raw.Event == "" || raw.SessionID == "" {
		return agent.Payload{}, agent.ErrPayloadInvalid
	}
	p := agent.Payload{
		Event: raw.Event, Dir: raw.Cwd,
		Transcript: agent.Transcript{Path: raw.TranscriptPath, SessionID: raw.SessionID, Dir: raw.Cwd},
	}
	if shadowed(a.ConfigDir, run.Args, raw.Event) {
		return p, nil
	}
	o := agent.Observation{At: run.At, Dir: raw.Cwd}
	switch raw.Event {
	case "SessionStart":
		raw.start(&p, o)
	case "BeforeAgent":
		raw.prompt(&p, o)
	case "AfterTool":
		raw.call(&p, o)
	case "AfterAgent":
		o.Kind, o.Text, o.Continued = agent.Stopped, raw.finalMessage(), raw.StopHookActive.Value
		p.Moment, p.Attendance, p.Observations = agent.AtStop, hookAttendance(raw.SessionID), []agent.Observation{o}
	case "SessionEnd":
		o.Kind = agent.Ended
		p.Moment, p.Observations = agent.AtEnd, []agent.Observation{o}
	}
	return p, nil
}

// start leaves the brief to the prompt unless a terminal is known to be there. Without
// one the client puts the brief in front of the prompt, and then drops both on resuming.
func (raw rawPayload) start(p *agent.Payload, o agent.Observation) {
	o.Kind = agent.Began
	if raw.Source.Value == "resume" {
		o.Kind = agent.Resumed
	}
	p.Moment, p.Attendance, p.Observations = agent.AtStart, hookAttendance(raw.SessionID), []agent.Observation{o}
	if p.Attendance != agent.Attended {
		p.Brief = agent.BriefLater
	}
}

func (raw rawPayload) prompt(p *agent.Payload, o agent.Observation) {
	o.Kind, o.Text = agent.Prompted, asTyped(raw.Prompt.Value)
	if o.Text == "" {
		return
	}
	p.Moment, p.Attendance, p.Observations = agent.AtPrompt, hookAttendance(raw.SessionID), []agent.Observation{o}
	p.Brief = agent.BriefIfEmptied // no hook follows a compression
	if p.Attendance == agent.Unattended || p.Attendance == "" && len(raw.latest()) == 0 {
		p.Brief = agent.BriefNow
	}
}

func (raw rawPayload) call(p *agent.Payload, o agent.Observation) {
	response := raw.ToolResponse
	ended := endedCall{
		id:   memory.UnnamedCall + memory.DeriveID(raw.Timestamp, raw.ToolName, string(raw.ToolInput.In(raw.document))),
		tool: raw.ToolName, input: raw.ToolInput.In(raw.document), display: response.Display.In(raw.document),
		failed: response.Error != nil, transcript: raw.TranscriptPath,
		shown: func() string {
			if response.Error != nil {
				return response.Error.Message
			}
			return jsonl.Shaped[content](response.Content.In(raw.document)).text
		},
	}
	p.Observations = ended.observe(o)
	if ended.failed || len(p.Observations) == 0 { // the client passes no context on with an error
		return
	}
	p.Moment = agent.AfterCall
	if path := p.Observations[0].Call.Path; path != "" { // nor before a call, so what is known of a file comes after its edit
		p.EditedPaths = []string{path}
	}
}

// finalMessage returns the turn's last message. The payload has all of its messages as one text.
func (raw rawPayload) finalMessage() string {
	whole := strings.TrimSpace(raw.Response.Value)
	if whole == "[no response text]" {
		return ""
	}
	if !strings.Contains(whole, "\n") {
		return whole
	}
	for _, o := range slices.Backward(raw.latest()) {
		if o.Kind == agent.Said && strings.HasSuffix(whole, o.Text) {
			return o.Text
		}
	}
	return whole
}

// latest returns what the last lines of the transcript tell: nothing, if it cannot be read.
func (raw rawPayload) latest() []agent.Observation {
	const markup = 16 << 10 // beside its text, a message's line has the model's thoughts
	if isDocument(raw.TranscriptPath) {
		observed, _ := Agent{}.Tail(raw.TranscriptPath)
		return observed
	}
	observed, _ := jsonl.TailOf(raw.TranscriptPath, int64(markup+2*len(raw.Response.Value)), newConversation(raw.TranscriptPath, raw.Cwd))
	return observed
}

// WriteAnswer implements [agent.Hooks].
func (Agent) WriteAnswer(p agent.Payload, answer agent.Answer) []byte {
	return jsonl.HookOutput(p.Event, answer)
}
