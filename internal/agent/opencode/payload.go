package opencode

import (
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/tacit/tacit/internal/agent"
	"github.com/tacit/tacit/internal/agent/jsonl"
	"github.com/tacit/tacit/internal/memory"
)

// A rawPayload is what plugin.js sends. A committed plugin may be older or newer than the binary, so fields may only be added.
type rawPayload struct {
	Event      string   `json:"hook_event_name"`
	SessionID  string   `json:"session_id"` // of the root, also for a subagent
	SubagentID string   `json:"subagent_id"`
	TurnID     string   `json:"turn_id"`
	Cwd        string   `json:"cwd"`
	Argv       []string `json:"argv"`
	Time       int64    `json:"time"`

	Created bool   `json:"created"`
	Parts   []part `json:"parts"`
	Call    part   `json:"call"`
	Reply   string `json:"reply"`
}

// ReadPayload implements [agent.Hooks].
func (a Agent) ReadPayload(document []byte, run agent.HookRun) (agent.Payload, error) {
	var raw rawPayload
	if jsonl.Decode(document, &raw) != nil || raw.Event == "" || !isSessionID(raw.SessionID) {
		return agent.Payload{}, agent.ErrPayloadInvalid
	}
	p := agent.Payload{
		Event: raw.Event, Dir: raw.Cwd, SubagentID: raw.SubagentID, Attendance: raw.attendance(),
		Transcript: agent.Transcript{Path: filepath.Join(a.databaseFile(), raw.SessionID), SessionID: raw.SessionID, Dir: raw.Cwd},
	}
	o := agent.Observation{At: run.At, Dir: raw.Cwd, TurnAlias: raw.TurnID, SubagentID: raw.SubagentID}
	switch raw.Event {
	case "start":
		p.Moment, o.Kind = agent.AtStart, agent.Resumed
		if raw.Created {
			o.Kind = agent.Began
		}
	case "compacted":
		p.Moment, p.Emptied, o.Kind = agent.AtStart, true, agent.Compacted
	case "prompt":
		if raw.SubagentID != "" {
			p.Moment = agent.AtSubagentStart
		} else if p.Observations = heard(o, raw.Parts); len(p.Observations) > 0 {
			p.Moment = agent.AtPrompt
		}
	case "tool":
		raw.call(&p, o, document)
	case "stop":
		p.Moment, o.Kind, o.Text = agent.AtStop, agent.Stopped, strings.TrimSpace(raw.Reply)
	case "end":
		p.Moment, o.Kind = agent.AtEnd, agent.Ended
	}
	if o.Kind != 0 {
		p.Observations = []agent.Observation{o}
	}
	return p, nil
}

// call leaves the call unnamed, because some providers give every call the same id. The transcript names it by its part.
func (raw rawPayload) call(p *agent.Payload, o agent.Observation, document []byte) {
	raw.Call.ID, raw.Call.document = memory.UnnamedCall+memory.DeriveID(raw.Call.CallID, strconv.FormatInt(raw.Time, 10)), document
	p.Moment, p.Observations = agent.AfterCall, raw.Call.observeCall(o)
	for _, o := range p.Observations { // a plugin can say nothing before a call, so what is known of a file comes after its edit
		if o.Call.Path != "" {
			p.EditedPaths = append(p.EditedPaths, o.Call.Path)
		}
	}
}

// attendance is unknown for the server, which serves both scripts and other people's windows.
func (raw rawPayload) attendance() agent.Attendance {
	switch {
	case slices.Contains(raw.Argv, "run"), slices.Contains(raw.Argv, "github"):
		return agent.Unattended
	case len(raw.Argv) > 0 && strings.HasSuffix(raw.Argv[0], "worker.js"): // the terminal runs its server in a worker thread
		return agent.Attended
	}
	return ""
}

// WriteAnswer implements [agent.Hooks].
func (Agent) WriteAnswer(_ agent.Payload, answer agent.Answer) []byte {
	if answer == (agent.Answer{}) {
		return nil
	}
	encoded, _ := json.Marshal(struct { // strings cannot fail to encode
		Context string `json:"context,omitzero"`
		Notice  string `json:"notice,omitzero"`
	}{answer.Context, answer.Notice}, jsonl.Lenient())
	return append(encoded, '\n')
}
