package claudecode

import (
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// lenient accepts what JavaScript writes: a string cut inside a surrogate pair, a name used twice.
func lenient() json.Options {
	return json.JoinOptions(jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
}

func decode[T any](data []byte, into *T) error { return json.Unmarshal(data, into, lenient()) }

// A deferred is a value that is decoded only if it turns out to matter. Tool
// inputs and results hold whole files, and most are never looked at.
type deferred struct{ start, end int64 }

func (d *deferred) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	value, err := decoder.ReadValue()
	d.end = decoder.InputOffset()
	d.start = d.end - int64(len(value))
	return err
}

// in returns the value's bytes, given the document that it was decoded from.
func (d deferred) in(document []byte) []byte { return document[d.start:d.end] }

// shaped decodes a value whose shape depends on the tool and on the client's
// version. What does not fit is left zero.
func shaped[T any](value []byte) T {
	var into T
	if len(value) > 0 {
		_ = decode(value, &into)
	}
	return into
}

// loose is a field that is left zero when it has some other type.
type loose[T any] struct{ value T }

func (l *loose[T]) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	value, err := decoder.ReadValue()
	if err == nil {
		l.value = shaped[T](value)
	}
	return err
}

// A block is one part of a message's content.
type block struct {
	Type string `json:"type"`
	Text string `json:"text"`

	ID    string   `json:"id"`
	Name  string   `json:"name"`
	Input deferred `json:"input"`

	ToolUseID string   `json:"tool_use_id"`
	IsError   bool     `json:"is_error"`
	Content   deferred `json:"content"`
}

// content is a list of blocks, or a string that stands for one text block.
type content []block

func (c *content) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	switch decoder.PeekKind() {
	case '"':
		*c = content{{Type: "text"}}
		return json.UnmarshalDecode(decoder, &(*c)[0].Text)
	case '[':
		return json.UnmarshalDecode(decoder, (*[]block)(c))
	default:
		return decoder.SkipValue()
	}
}

func (c content) texts() []string {
	var texts []string
	for _, b := range c {
		if b.Type == "text" {
			texts = append(texts, b.Text)
		}
	}
	return texts
}

func (c content) text() string { return strings.Join(c.texts(), "\n") }

// element returns the text inside the first <name> element.
func element(text, name string) string {
	_, rest, found := strings.Cut(text, "<"+name+">")
	if !found {
		return ""
	}
	inner, _, _ := strings.Cut(rest, "</"+name+">")
	return strings.TrimSpace(inner)
}

func hasAnyPrefix(text string, prefixes ...string) bool {
	for _, prefix := range prefixes {
		if strings.HasPrefix(text, prefix) {
			return true
		}
	}
	return false
}
