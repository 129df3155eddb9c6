package codex

import (
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/tacit/tacit/internal/agent/jsonl"
)

// A line is one line of a transcript. Its payload is decoded further only for the types that matter.
type line struct {
	Timestamp  string `json:"timestamp"`
	Ordinal    *int64 `json:"ordinal"` // only in the current format
	Type       string `json:"type"`
	RecordType string `json:"record_type"` // only in the earliest
	Payload    struct {
		Type   string         `json:"type"`
		TurnID string         `json:"turn_id"`
		Item   jsonl.Deferred `json:"item"`
	} `json:"payload"`

	text []byte
}

func payloadOf[T any](text []byte) T {
	return jsonl.Shaped[struct {
		Payload T `json:"payload"`
	}](text).Payload
}

// isIgnored lists the types of line that Codex is known to write, and that tell nothing new.
func isIgnored(lineType string) bool {
	switch lineType {
	case "compacted", "world_state", "token_usage_record", "retained_context", "inter_agent_communication", "inter_agent_communication_metadata":
		return true
	}
	return false
}

// A content is a string, or a list of parts of which some are text.
type content []string

func (c *content) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	value, err := decoder.ReadValue()
	if value.Kind() == '"' {
		*c = content{jsonl.Shaped[string](value)}
		return err
	}
	type part struct {
		Text string `json:"text"`
	}
	for _, p := range jsonl.Shaped[[]part](value) {
		if p.Text != "" {
			*c = append(*c, p.Text)
		}
	}
	return err
}

func (c content) text() string { return strings.Join(c, "\n") }
