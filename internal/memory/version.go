package memory

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// A Field is a part of a memory that changes independently of the others. Each tag is one: see [TagField].
type Field string

// The fields that every memory has.
const (
	FieldContent    Field = "content"
	FieldTitle      Field = "title"
	FieldGist       Field = "gist"
	FieldType       Field = "type"
	FieldFiles      Field = "files"
	FieldMetadata   Field = "metadata"
	FieldSource     Field = "source" // where it came from, when, and why it was kept
	FieldForm       Field = "form"
	FieldWriter     Field = "written_by"
	FieldSession    Field = "session" // the agent and the kept turn
	FieldCues       Field = "cues"
	FieldStatus     Field = "status"
	FieldPinned     Field = "pinned"
	FieldVouched    Field = "vouched"
	FieldImportance Field = "importance"
	FieldReinforced Field = "reinforced"
	FieldHelpful    Field = "helpful"
	FieldUnhelpful  Field = "unhelpful"
)

const tagFieldPrefix = "tag:"

// TagField is the field that says whether a memory has a tag. It holds a digest, so that no text outlives its removal.
func TagField(tag string) Field { return Field(tagFieldPrefix + DeriveID(tag)[:13]) }

// IsTag reports whether the field is a [TagField].
func (f Field) IsTag() bool {
	return strings.HasPrefix(string(f), tagFieldPrefix) && len(f) == len(tagFieldPrefix)+13
}

// StateFields lists the fields that hold no text.
func StateFields() []Field {
	return []Field{FieldStatus, FieldPinned, FieldVouched, FieldImportance, FieldReinforced, FieldHelpful, FieldUnhelpful}
}

// Values holds each field of a memory in a form that can be compared. A tag that it lacks is missing.
type Values map[Field]string

// Values returns the memory's fields. Its project, author, origin and time of change are none.
func (m Memory) Values() Values {
	metadata, _ := json.Marshal(m.Metadata) // in one spelling, whatever its spacing on the way
	quoted := func(parts ...string) string { return fmt.Sprintf("%q", parts) }
	values := Values{
		FieldContent: m.Content, FieldTitle: m.Title, FieldGist: m.Gist, FieldType: string(m.Type),
		FieldFiles: quoted(m.Files...), FieldMetadata: string(metadata),
		FieldSource: quoted(string(m.Trigger), m.Reason, m.Branch, m.Signature, m.SourceKind, m.SourceRef, m.TurnID,
			strconv.FormatInt(m.CreatedAt.UnixMicro(), 10)),
		FieldForm: fmt.Sprint(m.Form, m.Unnoted), FieldWriter: string(m.WrittenBy),
		FieldSession: quoted(m.Agent, m.KeptTurnID), FieldCues: quoted(m.Cues...),
		FieldStatus: quoted(string(m.Status), m.SupersededBy), FieldPinned: strconv.FormatBool(m.Pinned),
		FieldVouched: strconv.FormatBool(m.Vouched), FieldImportance: fmt.Sprint(m.Importance),
		FieldReinforced: strconv.Itoa(m.Reinforced), FieldHelpful: strconv.Itoa(m.Helpful), FieldUnhelpful: strconv.Itoa(m.Unhelpful),
	}
	for _, tag := range m.Tags {
		values[TagField(tag)] = "set"
	}
	return values
}

// Changed returns the fields in which two sets of values differ.
func (v Values) Changed(other Values) []Field {
	var changed []Field
	for f, value := range v {
		if other[f] != value {
			changed = append(changed, f)
		}
	}
	for f := range other {
		if _, shared := v[f]; !shared {
			changed = append(changed, f)
		}
	}
	return changed
}

// With returns the memory with some fields as another has them. Tags that it gains come last.
func (m Memory) With(from Memory, fields ...Field) Memory {
	tags := map[Field]bool{}
	for _, f := range fields {
		if f.IsTag() {
			tags[f] = true
		}
		m.take(f, from)
	}
	if len(tags) == 0 {
		return m
	}
	pending := map[string]bool{}
	for _, tag := range from.Tags {
		pending[tag] = tags[TagField(tag)]
	}
	kept := []string{}
	for _, tag := range m.Tags {
		if pending[tag] || !tags[TagField(tag)] {
			kept = append(kept, tag)
		}
		delete(pending, tag)
	}
	for _, tag := range from.Tags {
		if pending[tag] {
			kept = append(kept, tag)
		}
	}
	m.Tags = kept
	return m
}

func (m *Memory) take(f Field, from Memory) {
	switch f {
	case FieldContent:
		m.Content, m.Anchors = from.Content, from.Anchors
	case FieldTitle:
		m.Title = from.Title
	case FieldGist:
		m.Gist = from.Gist
	case FieldType:
		m.Type = from.Type
	case FieldFiles:
		m.Files = from.Files
	case FieldMetadata:
		m.Metadata = from.Metadata
	case FieldSource:
		m.Trigger, m.Reason, m.Branch, m.Signature = from.Trigger, from.Reason, from.Branch, from.Signature
		m.SourceKind, m.SourceRef, m.TurnID, m.CreatedAt = from.SourceKind, from.SourceRef, from.TurnID, from.CreatedAt
	case FieldForm:
		m.Form, m.Unnoted = from.Form, from.Unnoted
	case FieldWriter:
		m.WrittenBy = from.WrittenBy
	case FieldSession:
		m.Agent, m.KeptTurnID = from.Agent, from.KeptTurnID
	case FieldCues:
		m.Cues = from.Cues
	case FieldStatus:
		m.Status, m.SupersededBy = from.Status, from.SupersededBy
	case FieldPinned:
		m.Pinned = from.Pinned
	case FieldVouched:
		m.Vouched = from.Vouched
	case FieldImportance:
		m.Importance = from.Importance
	case FieldReinforced:
		m.Reinforced = from.Reinforced
	case FieldHelpful:
		m.Helpful = from.Helpful
	case FieldUnhelpful:
		m.Unhelpful = from.Unhelpful
	}
}

// A Version orders the changes of one field across all copies of a memory. The zero value is the field as it was created.
type Version struct {
	// Number grows with each change, and the higher one wins. A person's change sets it to the time in microseconds.
	// One that Tacit makes by itself adds one, and so loses to whatever a person did meanwhile.
	Number int64  `json:"n"`
	By     string `json:"by,omitempty" jsonschema:"the name of the token that made the change"`
	// MadeAt is when the change was made in this store, in microseconds. It is 0 for one that was received.
	MadeAt int64 `json:"made_at,omitempty" jsonschema:"never sent"`
	// Redacts is set on a change that was made in this store only to take out the words of an erased memory.
	Redacts bool `json:"redacts,omitempty" jsonschema:"never sent"`
}

// BeforeAnyLink is the MadeAt of a change that is meant for this store alone.
const BeforeAnyLink = 1

// Versions holds the version of each field that has ever changed.
type Versions map[Field]Version

// Advanced returns the versions after a change of some fields that has left the memory as m.
// The new versions have all but their number from change.
func (v Versions) Advanced(changed []Field, m Memory, change Version) Versions {
	changed = slices.Clone(changed)
	among := func(fields ...Field) bool {
		return slices.ContainsFunc(changed, func(f Field) bool { return slices.Contains(fields, f) })
	}
	if among(FieldContent) { // or the title of one edit could end up over the text of another
		changed = append(changed, FieldTitle, FieldGist)
	}
	if m.Vouched && among(FieldTitle, FieldGist, FieldPinned) {
		changed = append(changed, FieldVouched)
	}
	edited := m.Vouched && !among(FieldReinforced, FieldHelpful, FieldUnhelpful)
	next := Versions{}
	maps.Copy(next, v)
	for _, f := range changed {
		var least int64
		switch {
		case f == FieldReinforced: // of two counts, the larger wins
			least = int64(m.Reinforced)
		case f == FieldHelpful:
			least = int64(m.Helpful)
		case f == FieldUnhelpful:
			least = int64(m.Unhelpful)
		case edited || f == FieldStatus || f == FieldPinned || f == FieldVouched:
			least = m.UpdatedAt.UnixMicro()
		}
		change.Number = max(v[f].Number+1, least)
		next[f] = change
	}
	return next.Trimmed()
}

// maxTagVersions bounds what a memory remembers of tags that came and went.
const maxTagVersions = 256

// Trimmed drops the oldest versions of tags where there are too many, and returns v.
func (v Versions) Trimmed() Versions {
	tags := slices.DeleteFunc(slices.Collect(maps.Keys(v)), func(f Field) bool { return !f.IsTag() })
	slices.SortFunc(tags, func(a, b Field) int { return cmp.Or(cmp.Compare(v[b].Number, v[a].Number), cmp.Compare(a, b)) })
	for _, f := range tags[min(len(tags), maxTagVersions):] {
		delete(v, f)
	}
	return v
}

// Ahead returns the fields whose version is higher than in other.
func (v Versions) Ahead(other Versions) []Field {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(v)), func(f Field) bool { return v[f].Number <= other[f].Number })
}
