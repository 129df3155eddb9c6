package privacy

import (
	"encoding/json"
	"reflect"
	"slices"
	"strings"

	"github.com/tacit/tacit/internal/memory"
)

// Clean holds a value whose every text has been scrubbed. Only a [Scrubber]
// can fill one, so a function that takes it cannot be handed raw text.
// The value shares no slice with the one it was made from.
type Clean[T any] struct{ value T }

// Value returns the scrubbed value.
func (c Clean[T]) Value() T { return c.value }

// Text scrubs one text.
func (s *Scrubber) Text(raw string) Clean[string] { return Clean[string]{s.Scrub(raw).Text} }

// Mask scrubs a text that belongs to no session, such as a name or an error.
func Mask(raw string) string { return new(Scrubber).Scrub(raw).Text }

// Memory scrubs a memory, including the strings in its metadata.
func (s *Scrubber) Memory(m memory.Memory) Clean[memory.Memory] { return clean(s, m) }

// Occurrence scrubs an occurrence and its detail.
func (s *Scrubber) Occurrence(o memory.Occurrence) Clean[memory.Occurrence] { return clean(s, o) }

// Turn scrubs a turn and its summary.
func (s *Scrubber) Turn(t memory.Turn) Clean[memory.Turn] { return clean(s, t) }

// Exchange scrubs the text of a turn.
func (s *Scrubber) Exchange(e memory.Exchange) Clean[memory.Exchange] { return clean(s, e) }

// Fix scrubs a learned fix.
func (s *Scrubber) Fix(f memory.Fix) Clean[memory.Fix] { return clean(s, f) }

// clean finds the texts of value by reflection, so that a field added to the
// vocabulary is scrubbed without anybody remembering to.
func clean[T any](s *Scrubber, value T) Clean[T] {
	var parts textParts
	parts.collect(reflect.ValueOf(&value).Elem())
	p := s.newPass()
	for _, text := range slices.Concat(parts.texts, parts.labels) {
		p.learn(*text)
	}
	for _, document := range parts.documents {
		p.learnJSON(*document)
	}
	for _, text := range parts.texts {
		*text = p.scrub(*text).Text
	}
	for _, document := range parts.documents {
		*document = p.scrubJSON(*document)
	}
	for _, text := range parts.texts {
		*text = p.maskRepeats(*text)
	}
	p.label = true
	for _, label := range parts.labels {
		*label = p.scrub(*label).Text
	}
	return Clean[T]{value}
}

// textParts point at the free text of a value.
type textParts struct {
	texts     []*string
	labels    []*string
	documents []*json.RawMessage
}

// collect gives v slices of its own, and notes where its free text is.
// A string type with a name is an enumeration, and no free text.
func (t *textParts) collect(v reflect.Value) {
	switch part := v.Addr().Interface().(type) {
	case *string:
		t.texts = append(t.texts, part)
		return
	case *json.RawMessage:
		t.documents = append(t.documents, part)
		return
	}
	if v.Kind() == reflect.Slice && !v.IsNil() {
		v.Set(reflect.AppendSlice(reflect.MakeSlice(v.Type(), 0, v.Len()), v))
		for i := range v.Len() {
			t.collect(v.Index(i))
		}
	}
	if v.Kind() == reflect.Struct {
		for i := range v.NumField() {
			field, name := v.Field(i), v.Type().Field(i).Name
			switch {
			case !field.CanSet() || isIdentifier(name):
			case isLabel(name):
				t.labels = append(t.labels, field.Addr().Interface().(*string))
			default:
				t.collect(field)
			}
		}
	}
}

// isIdentifier reports whether a field refers to a row, which masking would break.
func isIdentifier(field string) bool {
	return strings.HasSuffix(field, "ID") || field == "Project" || field == "SupersededBy"
}

// isLabel reports whether a field is written by a program and looked up by value, as a session's id or a hash is.
func isLabel(field string) bool { return listed("SourceKind SourceRef Signature Tool Dropped", field) }
