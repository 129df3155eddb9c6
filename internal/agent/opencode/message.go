package opencode

import (
	"strings"
	"time"

	"github.com/tacit/tacit/internal/agent"
	"github.com/tacit/tacit/internal/agent/jsonl"
)

// The types in this file have the same JSON in the database, in the older files and in an export.

type session struct {
	ID        string `json:"id"`
	ParentID  string `json:"parentID"` // of a subagent's
	Directory string `json:"directory"`
	Time      struct {
		Created instant `json:"created"`
	} `json:"time"`
	Permission jsonl.Loose[[]permission] `json:"permission"`
}

type permission struct {
	Permission string `json:"permission"`
	Action     string `json:"action"`
}

// isSessionID also vouches that the id is safe in a path.
func isSessionID(id string) bool {
	return strings.HasPrefix(id, "ses") && !strings.ContainsAny(id, `./\`)
}

// attendance recognises a session of `opencode run`, which forbids questions since nobody could answer them.
func (s session) attendance() agent.Attendance {
	for _, rule := range s.Permission.Value {
		if rule == (permission{"question", "deny"}) {
			return agent.Unattended
		}
	}
	return ""
}

// An instant is in milliseconds since 1970.
type instant float64

func (i instant) time() time.Time { return time.UnixMilli(int64(i)) }

type message struct {
	ID       string `json:"id"`
	Role     string `json:"role"`
	ParentID string `json:"parentID"` // the user's message that it answers
	Finish   string `json:"finish"`
	Time     struct {
		Created   instant `json:"created"`
		Completed instant `json:"completed"`
	} `json:"time"`
	Error *struct {
		Name string `json:"name"`
	} `json:"error"`
	Summary jsonl.Loose[bool] `json:"summary"` // the assistant's is a compaction's summary
	Path    struct {
		Cwd string `json:"cwd"`
	} `json:"path"`
}

type part struct {
	ID        string `json:"id"`
	Type      string `json:"type"`
	Text      string `json:"text"`
	Synthetic bool   `json:"synthetic"` // the client or a plugin wrote it
	Ignored   bool   `json:"ignored"`   // the model does not get it

	Tool   string `json:"tool"`
	CallID string `json:"callID"`
	State  struct {
		Status   string         `json:"status"`
		Error    string         `json:"error"`
		Input    jsonl.Deferred `json:"input"`
		Output   jsonl.Deferred `json:"output"`
		Metadata jsonl.Deferred `json:"metadata"`
		Time     struct {
			End instant `json:"end"`
		} `json:"time"`
	} `json:"state"`

	document []byte // that it was decoded from
}

// A position is a message's place in its session. Ids alone do not sort, since their clock wraps round.
type position struct {
	Created instant `json:"created,omitzero"`
	ID      string  `json:"id,omitzero"`
}

func (m message) position() position { return position{m.Time.Created, m.ID} }

// textOf joins the texts that a person or the model wrote.
func textOf(parts []part) string {
	var texts []string
	for _, p := range parts {
		if p.Type == "text" && !p.Synthetic && !p.Ignored {
			texts = append(texts, strings.TrimSpace(p.Text))
		}
	}
	return strings.TrimSpace(strings.Join(texts, "\n\n"))
}

// heard returns what is to be observed of a user's message: nothing, if it only makes the model go on.
func heard(base agent.Observation, parts []part) []agent.Observation {
	base.Text = unquoted(textOf(parts))
	if base.Text != "" {
		base.Kind = agent.Prompted
		return []agent.Observation{base}
	}
	for _, p := range parts {
		switch {
		case p.Type == "subtask", p.Type == "file": // a command that runs as a subagent, or a picture with no words
			base.Kind = agent.Relayed
			return []agent.Observation{base}
		case strings.HasPrefix(p.Text, `<task id="`): // a subagent has ended in the background
			base.Kind = agent.Notified
			base.Launched, _, _ = strings.Cut(strings.TrimPrefix(p.Text, `<task id="`), `"`)
			return append([]agent.Observation{base}, reported(base, base.Launched, p.Text)...)
		}
	}
	return nil
}

// unquoted takes off the quotes that `opencode run` puts round an argument with spaces. Piped input follows on a new line.
func unquoted(prompt string) string {
	inner, quoted := strings.CutPrefix(prompt, `"`)
	end := strings.IndexByte(strings.ReplaceAll(inner, `\"`, "  "), '"')
	if !quoted || end < 0 || end+1 < len(inner) && inner[end+1] != '\n' {
		return prompt
	}
	return strings.ReplaceAll(inner[:end], `\"`, `"`) + inner[end+1:]
}
