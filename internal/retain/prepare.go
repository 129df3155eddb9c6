package retain

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/tacit/tacit/internal/extract"
	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/privacy"
)

// Refusals of a memory's fields.
const (
	ErrEmpty      = memory.InvalidError("the memory has no text to keep")
	ErrEncoding   = memory.InvalidError("the text is not UTF-8: save it as UTF-8, or as UTF-16 with a byte order mark")
	ErrImportance = memory.InvalidError("importance must be between 0 and 1")
)

// Prepare scrubs a memory and fills in what it lacks. It needs only its content and its project's id.
func Prepare(m memory.Memory, now time.Time) (privacy.Clean[memory.Memory], error) {
	m, err := complete(m, now)
	if err != nil {
		return privacy.Clean[memory.Memory]{}, err
	}
	return scrubbed(m.Classified()), nil
}

// complete scrubs before it describes, so that no title ends halfway through a secret.
func complete(m memory.Memory, now time.Time) (memory.Memory, error) {
	if err := cmp.Or(checkSize(m), checkBounds(m)); err != nil {
		return m, err
	}
	if m = scrubbed(m).Value(); strings.TrimSpace(m.Content) == "" {
		return m, ErrEmpty
	}
	d := extract.Describe(m.Content)
	if m.Type == "" && m.Vouched && extract.IsRule(m.Content) {
		d.Type = memory.TypeRule
	}
	if m.ID == "" {
		m.ID = memory.NewID()
	}
	m.Title, m.Gist = cmp.Or(m.Title, d.Title), cmp.Or(m.Gist, d.Gist)
	m.Type, m.Importance = cmp.Or(m.Type, d.Type), cmp.Or(m.Importance, d.Importance)
	m.Trigger, m.Status = cmp.Or(m.Trigger, memory.TriggerManual), cmp.Or(m.Status, memory.StatusActive)
	m.SourceKind, m.Origin = cmp.Or(m.SourceKind, memory.SourceManual), cmp.Or(m.Origin, memory.OriginLive)
	m.Tags, m.Files = distinct(m.Tags), distinct(m.Files)
	if m.CreatedAt.IsZero() {
		m.CreatedAt = now
	}
	if m.UpdatedAt.IsZero() {
		m.UpdatedAt = m.CreatedAt
	}
	return checkFields(m)
}

// checkSize holds the content to the limit, and all the rest together to the same.
func checkSize(m memory.Memory) error {
	rest := len(m.Title) + len(m.Gist) + len(m.Reason) + len(m.Metadata) + len(strings.Join(slices.Concat(m.Tags, m.Files, m.Anchors, m.Cues), ","))
	if max(len(m.Content), rest) > memory.MaxContentBytes {
		return memory.ErrTooLarge
	}
	return nil
}

// MaxLabelBytes bounds a short field, such as one that a database indexes.
const MaxLabelBytes = 1000

// checkBounds refuses what one store could take, but not export, sync or check within a hook's time.
func checkBounds(m memory.Memory) error {
	const lastYear, mostCounted, mostAnchors = 9000, 1 << 30, 64
	created, updated := m.CreatedAt.UTC().Year(), m.UpdatedAt.UTC().Year()
	switch {
	case max(len(m.SourceRef), len(m.SourceKind), len(m.TurnID), len(m.Signature), len(m.Branch), len(m.Author), len(m.Agent), len(m.KeptTurnID)) > MaxLabelBytes:
		return memory.InvalidError("the source, its kind, the turn, error signature, branch and author may have 1000 bytes each")
	case min(created, updated) < 1 || max(created, updated) > lastYear:
		return memory.InvalidError("a time must be between the years 1 and 9000")
	case min(m.Reinforced, m.Helpful, m.Unhelpful) < 0 || max(m.Reinforced, m.Helpful, m.Unhelpful) > mostCounted:
		return memory.InvalidError("a count of repeats or ratings must be between 0 and 2^30")
	case len(m.Anchors) > mostAnchors:
		return memory.InvalidError("a memory may have 64 anchors")
	}
	return nil
}

// checkFields refuses values outside the vocabulary, and spells those inside it the one way.
func checkFields(m memory.Memory) (_ memory.Memory, err error) {
	if !(m.Importance >= 0 && m.Importance <= 1) {
		return m, ErrImportance
	}
	if len(m.Metadata) > 0 && !json.Valid(m.Metadata) {
		return m, memory.InvalidError("the metadata is not JSON")
	}
	if m.Type, err = memory.ParseType(string(m.Type)); err != nil {
		return m, err
	}
	if m.Trigger, err = memory.ParseTrigger(string(m.Trigger)); err != nil {
		return m, err
	}
	if m.Form != "" {
		if m.Form, err = memory.ParseForm(string(m.Form)); err != nil {
			return m, err
		}
	}
	if m.WrittenBy != "" {
		if m.WrittenBy, err = memory.ParseWriter(string(m.WrittenBy)); err != nil {
			return m, err
		}
	}
	m.Status, err = memory.ParseStatus(string(m.Status))
	return m, err
}

// distinct returns the labels without blanks and repeats, and never nil.
func distinct(labels []string) []string {
	kept, seen := []string{}, map[string]bool{"": true}
	for _, label := range labels {
		if label = strings.TrimSpace(label); !seen[label] {
			kept, seen[label] = append(kept, label), true
		}
	}
	return kept
}
