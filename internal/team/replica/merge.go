package replica

import (
	"cmp"
	"encoding/json"
	"fmt"

	"github.com/tacit/tacit/internal/memory"
)

// A Version is all that copies of a memory agree on, in the parts that change independently. It holds no text.
type Version struct {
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

// VersionOf returns a memory's version. Its project, author, origin, time of change and paths on this machine are no part of it.
func VersionOf(m memory.Memory) Version {
	return Version{
		Text: textDigest(m), Standing: Standing{m.Status, m.SupersededBy}, Vouched: m.Vouched, Pinned: m.Pinned,
		Importance: m.Importance, Reinforced: m.Reinforced, Helpful: m.Helpful, Unhelpful: m.Unhelpful,
	}
}

func textDigest(m memory.Memory) string {
	metadata, _ := json.Marshal(m.Metadata) // in one spelling, whatever its spacing on the way
	return memory.DeriveID(m.Content, m.Title, m.Gist, m.Reason, string(m.Type), string(m.Trigger), m.Branch, m.Signature,
		m.SourceKind, m.SourceRef, m.TurnID, string(metadata), fmt.Sprintf("%q %q %d", m.Tags, SharedFiles(m.Files), m.CreatedAt.UnixMicro()))
}

// Merge combines two copies of a memory. base is a version that both descend from, or nil if none is known.
//
// A part that only one side has changed since the base takes that change, whatever the clocks say. Where
// both have changed it, the later change wins, except that a person's words beat capture's, and counts take
// the larger. Equal times are settled by comparing the versions, so the result is the same with a and b swapped.
func Merge(base *Version, a, b memory.Memory) memory.Memory {
	va, vb := VersionOf(a), VersionOf(b)
	if cmp.Or(a.UpdatedAt.Compare(b.UpdatedAt), cmp.Compare(fmt.Sprint(va), fmt.Sprint(vb))) > 0 {
		a, b, va, vb = b, a, vb, va
	}
	// From here on b is the later.
	known, was := base != nil, Version{}
	if known {
		was = *base
	}
	surer := vb
	if va.Vouched && !vb.Vouched {
		surer = va
	}
	merged := b
	if pick(known, was.Text, va.Text, vb.Text, surer.Text) != vb.Text {
		merged = a
	}
	standing := pick(known, was.Standing, va.Standing, vb.Standing, reviewed(va.Standing, vb.Standing))
	merged.Status, merged.SupersededBy = standing.Status, standing.SupersededBy
	merged.Vouched = pick(known, was.Vouched, va.Vouched, vb.Vouched, surer.Vouched)
	merged.Pinned = pick(known, was.Pinned, va.Pinned, vb.Pinned, surer.Pinned)
	merged.Importance = pick(known, was.Importance, va.Importance, vb.Importance, surer.Importance)
	merged.Reinforced = pick(known, was.Reinforced, va.Reinforced, vb.Reinforced, max(va.Reinforced, vb.Reinforced))
	merged.Helpful = pick(known, was.Helpful, va.Helpful, vb.Helpful, max(va.Helpful, vb.Helpful))
	merged.Unhelpful = pick(known, was.Unhelpful, va.Unhelpful, vb.Unhelpful, max(va.Unhelpful, vb.Unhelpful))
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
