package gemini

import (
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/tacit/tacit/internal/agent/jsonl"
)

// A record is one line of a transcript: its header, a message, or a change to what came before.
type record struct {
	header

	ID        string     `json:"id"`
	Type      string     `json:"type"`
	Timestamp string     `json:"timestamp"`
	Content   content    `json:"content"`
	Display   content    `json:"displayContent"` // what the user typed, if the model was sent something else
	Model     string     `json:"model"`
	ToolCalls []toolCall `json:"toolCalls"`

	Set *struct {
		History jsonl.Deferred `json:"messages"`
	} `json:"$set"`
	RewindTo string `json:"$rewindTo"`

	document []byte
}

type header struct {
	SessionID   string `json:"sessionId"`
	ProjectHash string `json:"projectHash"`
	StartTime   string `json:"startTime"`
	Kind        string `json:"kind"`
}

func (h header) isHeader() bool   { return h.SessionID != "" && h.ProjectHash != "" }
func (h header) isSubagent() bool { return h.Kind == "subagent" }

func parseRecord(line []byte) (record, jsonl.LineKind) {
	r := record{document: line}
	if jsonl.Decode(line, &r) != nil {
		return record{}, jsonl.Unreadable
	}
	switch r.Type {
	case "user", "gemini", "info", "warning", "error":
		return r, jsonl.Known
	}
	if r.isHeader() || r.Set != nil || r.RewindTo != "" {
		return r, jsonl.Known
	}
	return r, jsonl.Unknown
}

// history returns the messages that the record puts in the place of all earlier ones, if it does.
func (r *record) history() []byte {
	if r.Set == nil {
		return nil
	}
	return r.Set.History.In(r.document)
}

// isCopy recognises a line that only the repeated history has: the client's opening
// context, or a reply that no model is named for.
func (r *record) isCopy() bool {
	if r.Type == "gemini" {
		return r.Model == "" && r.Content.listed
	}
	return r.Type == "user" && strings.HasPrefix(r.Content.text, "<session_context>")
}

func parseTime(text string) time.Time {
	at, _ := time.Parse(time.RFC3339, text) // zero if it is none
	return at
}

// A content is what the client calls a part list: a string, one part, or a list of either.
type content struct {
	text       string // joined with nothing between, as hooks are given it
	listed     bool
	hasResults bool // of tool calls
}

// UnmarshalJSONFrom takes any value.
func (c *content) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	switch decoder.PeekKind() {
	case '"':
		return json.UnmarshalDecode(decoder, &c.text)
	case '{':
		var part struct {
			Text     string            `json:"text"`
			Thought  jsonl.Loose[bool] `json:"thought"`
			Response *jsonl.Deferred   `json:"functionResponse"`
		}
		err := json.UnmarshalDecode(decoder, &part)
		c.hasResults = part.Response != nil
		if !part.Thought.Value {
			c.text = part.Text
		}
		return err
	case '[':
		var parts []content
		err := json.UnmarshalDecode(decoder, &parts)
		var text strings.Builder
		for _, part := range parts {
			text.WriteString(part.text)
			c.hasResults = c.hasResults || part.hasResults
		}
		c.text, c.listed = text.String(), true
		return err
	}
	return decoder.SkipValue()
}

// A toolCall is a call as a transcript has it.
type toolCall struct {
	ID        string         `json:"id"`
	Name      string         `json:"name"`
	Status    string         `json:"status"`
	Timestamp string         `json:"timestamp"`
	Args      jsonl.Deferred `json:"args"`
	Result    jsonl.Deferred `json:"result"`
	Display   jsonl.Deferred `json:"resultDisplay"`
}

// shown returns what the model was told of the call.
func (t toolCall) shown(document []byte) string {
	type part struct {
		Function struct {
			Response struct {
				Output string `json:"output"`
				Error  string `json:"error"`
			} `json:"response"`
		} `json:"functionResponse"`
	}
	var text strings.Builder
	for _, p := range jsonl.Shaped[[]part](t.Result.In(document)) {
		text.WriteString(p.Function.Response.Output + p.Function.Response.Error)
	}
	return text.String()
}
