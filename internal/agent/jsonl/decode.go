package jsonl

import (
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Lenient accepts what JavaScript writes: a string cut inside a surrogate pair, a name used twice.
func Lenient() json.Options {
	return json.JoinOptions(jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
}

// Decode decodes one document with [Lenient].
func Decode[T any](document []byte, into *T) error { return json.Unmarshal(document, into, Lenient()) }

// Shaped decodes a value whose shape depends on the tool and on the client's version. What does not fit is left zero.
func Shaped[T any](value []byte) T {
	var into T
	if len(value) > 0 {
		_ = Decode(value, &into)
	}
	return into
}

// A Deferred is a value that is decoded only if it turns out to matter. Tool
// inputs and results hold whole files, and most are never looked at.
type Deferred struct{ start, end int64 }

// UnmarshalJSONFrom notes where the value is.
func (d *Deferred) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	value, err := decoder.ReadValue()
	d.end = decoder.InputOffset()
	d.start = d.end - int64(len(value))
	return err
}

// In returns the value's bytes, given the document that it was decoded from.
func (d Deferred) In(document []byte) []byte { return document[d.start:d.end] }

// Offset returns where the value starts in its document.
func (d Deferred) Offset() int64 { return d.start }

// Loose is a field that is left zero when it has some other type.
type Loose[T any] struct{ Value T }

// UnmarshalJSONFrom takes any value.
func (l *Loose[T]) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	value, err := decoder.ReadValue()
	if err == nil {
		l.Value = Shaped[T](value)
	}
	return err
}
