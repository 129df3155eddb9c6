package replica

import (
	"cmp"
	"encoding/json"
	"fmt"

	"github.com/tacit/tacit/internal/memory"
)

// A Fingerprint is a memory as the peers of protocol 1 compare it, in parts that they merge separately. It holds no text.
// They compute it too, so it must never change.
type Fingerprint struct {
	Text       string   `json:"text" jsonschema:"a digest"`
	Standing   Standing `json:"standing"`
	Vouched    bool     `json:"vouched,omitempty"`
	Pinned     bool     `json:"pinned,omitempty"`
	Importance float64  `json:"importance"`
	Reinforced int      `json:"reinforced,omitempty"`
	Helpful    int      `json:"helpful,omitempty"`
	Unhelpful  int      `json:"unhelpful,omitempty"`
}

// Standing is a status with its cause.
type Standing struct {
	Status       memory.Status `json:"status"`
	SupersededBy string        `json:"superseded_by,omitempty"`
}

// FingerprintOf returns a memory's fingerprint. Its project, author, origin, time of change and paths on this machine are no part of it.
func FingerprintOf(m memory.Memory) Fingerprint {
	metadata, _ := json.Marshal(m.Metadata) // in one spelling, whatever its spacing on the way
	text := memory.DeriveID(m.Content, m.Title, m.Gist, m.Reason, string(m.Type.Released()), string(m.Trigger), m.Branch, m.Signature,
		m.SourceKind, m.SourceRef, m.TurnID, string(metadata), fmt.Sprintf("%q %q %d", m.Tags, SharedFiles(m.Files), m.CreatedAt.UnixMicro()))
	return Fingerprint{
		Text: text, Standing: Standing{m.Status, m.SupersededBy}, Vouched: m.Vouched, Pinned: m.Pinned,
		Importance: m.Importance, Reinforced: m.Reinforced, Helpful: m.Helpful, Unhelpful: m.Unhelpful,
	}
}

// mergeUnversioned combines two copies as protocol 1 does. base is what both descend from, or nil if that is not known.
//
// A part that only one side has changed since the base takes that change, whatever the clocks say. Where
// both have changed it, the later change wins, except that a person's words beat capture's, and counts take
// the larger. Equal times are settled by comparing the fingerprints, so the result is the same with a and b swapped.
func mergeUnversioned(base *Fingerprint, a, b memory.Memory) memory.Memory {
	fa, fb := FingerprintOf(a), FingerprintOf(b)
	if cmp.Or(a.UpdatedAt.Compare(b.UpdatedAt), cmp.Compare(fmt.Sprint(fa), fmt.Sprint(fb))) > 0 {
		a, b, fa, fb = b, a, fb, fa
	}
	// From here on b is the later.
	known, was := base != nil, Fingerprint{}
	if known {
		was = *base
	}
	surer := fb
	if fa.Vouched && !fb.Vouched {
		surer = fa
	}
	merged := b
	if pick(known, was.Text, fa.Text, fb.Text, surer.Text) != fb.Text {
		merged = a
	}
	standing := pick(known, was.Standing, fa.Standing, fb.Standing, reviewed(fa.Standing, fb.Standing))
	merged.Status, merged.SupersededBy = standing.Status, standing.SupersededBy
	merged.Vouched = pick(known, was.Vouched, fa.Vouched, fb.Vouched, surer.Vouched)
	merged.Pinned = pick(known, was.Pinned, fa.Pinned, fb.Pinned, surer.Pinned)
	merged.Importance = pick(known, was.Importance, fa.Importance, fb.Importance, surer.Importance)
	merged.Reinforced = pick(known, was.Reinforced, fa.Reinforced, fb.Reinforced, max(fa.Reinforced, fb.Reinforced))
	merged.Helpful = pick(known, was.Helpful, fa.Helpful, fb.Helpful, max(fa.Helpful, fb.Helpful))
	merged.Unhelpful = pick(known, was.Unhelpful, fa.Unhelpful, fb.Unhelpful, max(fa.Unhelpful, fb.Unhelpful))
	merged.UpdatedAt = b.UpdatedAt
	return merged
}

// pick merges one part; winner is for when both sides have changed it.
func pick[T comparable](known bool, base, a, b, winner T) T {
	switch {
	case known && a == base:
		return b
	case known && b == base:
		return a
	}
	return winner
}

// reviewed prefers the later standing, unless that is of a draft which the other side has reviewed.
func reviewed(earlier, later Standing) Standing {
	if later.Status == memory.StatusDraft {
		return earlier
	}
	return later
}

// noteFields lists the fields that protocol 1 lacks.
func noteFields() []memory.Field {
	return []memory.Field{memory.FieldForm, memory.FieldWriter, memory.FieldSession, memory.FieldCues}
}

// asReleased returns a memory as it arrives after passing through a peer of protocol 1: what that lacks is guessed from the rest.
func asReleased(m memory.Memory) memory.Memory {
	m = m.With(memory.Memory{}, noteFields()...)
	m.Type = m.Type.Released()
	if m.SourceKind == memory.SourceClaudeCode {
		m.Agent = "claude"
	}
	return m.Classified()
}

// releasedValues returns the fields that peers of every protocol have, as they have them.
func releasedValues(m memory.Memory) memory.Values {
	m.Type, m.Files = m.Type.Released(), SharedFiles(m.Files)
	values := m.Values()
	for _, f := range noteFields() {
		delete(values, f)
	}
	return values
}

// completed gives a memory from a peer of protocol 1 what that peer could not keep of old.
func completed(m, old memory.Memory) memory.Memory {
	m = m.With(old, noteFields()...)
	if m.Type == old.Type.Released() {
		m.Type = old.Type
	}
	return m.Classified()
}
