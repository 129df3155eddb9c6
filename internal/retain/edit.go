package retain

import (
	"cmp"
	"context"
	"encoding/json"
	"reflect"
	"slices"
	"strings"

	"github.com/tacit/tacit/internal/extract"
	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/internal/text"
)

// A Change names the fields to edit; a nil one stays as it is.
// An empty title or gist is made from the content, as is one that new content has put out of date.
type Change struct {
	Content    *string
	Title      *string
	Gist       *string
	Type       *memory.Type
	Tags       *[]string
	Files      *[]string
	Importance *float64
	Metadata   *json.RawMessage
}

// Edit corrects a memory, which its editor thereby vouches for. The version before stays in the history.
func (s Service) Edit(ctx context.Context, id string, change Change) (memory.Memory, error) {
	return s.Amend(ctx, id, func(memory.Memory) Change { return change })
}

// Amend is [Service.Edit] for a change that builds on the memory, which nobody else can change meanwhile.
func (s Service) Amend(ctx context.Context, id string, change func(memory.Memory) Change) (memory.Memory, error) {
	return s.withMemory(ctx, id, func(tx *store.Tx, old memory.Memory) (memory.Memory, error) {
		history, err := tx.Revisions(ctx, id)
		if err != nil {
			return old, err
		}
		m, err := change(old).applyTo(old, history)
		if err != nil || reflect.DeepEqual(m, old) {
			return old, err
		}
		revision := s.revision(store.ActionEdit)
		revision.MemoryID = id
		if err := tx.AddRevision(ctx, revision, scrubbed(old)); err != nil {
			return old, err
		}
		m.Vouched, m.UpdatedAt = true, after(old.UpdatedAt, revision.At)
		if m.Content != old.Content || m.Gist != old.Gist {
			m.WrittenBy = memory.ByUser
		}
		return m.Classified(), tx.PutMemory(ctx, scrubbed(m))
	})
}

// Successor returns the memory that an agent's change puts in the place of old, and whether it differs. It is not scrubbed yet.
func (c Change) Successor(old memory.Memory) (m memory.Memory, changed bool, err error) {
	if old.IsPersons() || old.Unsupported() || !old.Live() {
		return m, false, ErrPersonsOnly
	}
	m = memory.Memory{
		Content: old.Content, Type: old.Type, Tags: old.Tags, Files: old.Files, Importance: old.Importance, Metadata: old.Metadata,
		Status: old.Status, Signature: old.Signature, Reason: "an agent corrected an earlier memory", Replaces: []memory.Replacement{{ID: old.ID}},
	}
	if c.Content == nil || *c.Content == old.Content {
		m.Title, m.Gist, m.Cues, m.Form = old.Title, old.Gist, old.Cues, old.Form
	}
	c.assignTo(&m)
	return m, !slices.Equal(editableFields(m), editableFields(old)), nil
}

// Masked reports whether a secret or private text was taken out of the change, given the memory as it was then stored.
func (c Change) Masked(stored memory.Memory) bool {
	given := stored
	c.assignTo(&given)
	givenFields := editableFields(given)
	for i, field := range editableFields(stored) {
		made := givenFields[i].Value == "" // from the content
		if !made && masksIn(field.Value) > masksIn(givenFields[i].Value) {
			return true
		}
	}
	return false
}

func (c Change) assignTo(m *memory.Memory) {
	assign(&m.Content, c.Content)
	assign(&m.Title, c.Title)
	assign(&m.Gist, c.Gist)
	assign(&m.Type, c.Type)
	assign(&m.Tags, c.Tags)
	assign(&m.Files, c.Files)
	assign(&m.Importance, c.Importance)
	assign(&m.Metadata, c.Metadata)
}

func (c Change) applyTo(old memory.Memory, history []store.Revision) (memory.Memory, error) {
	m := old
	if c.Content != nil && *c.Content != old.Content && len(*c.Content) <= memory.MaxContentBytes {
		m.Title, m.Gist = stillTrue(old, history, *c.Content)
		m.Cues = nil // they reword the old text, and nobody can see them to correct them
	}
	c.assignTo(&m)
	if err := checkSize(m); err != nil {
		return m, err
	}
	m = scrubbed(m).Value()
	if strings.TrimSpace(m.Content) == "" {
		return m, ErrEmpty
	}
	d := extract.Describe(m.Content)
	m.Title = cmp.Or(strings.Join(strings.Fields(m.Title), " "), d.Title)
	m.Gist = strings.TrimSpace(m.Gist)
	if m.Gist == "" && old.Gist == old.Content && text.Length(m.Content) <= memory.MaxNoteChars {
		m.Gist = strings.TrimSpace(m.Content) // a note's gist is its whole text
	}
	m.Gist = cmp.Or(m.Gist, d.Gist)
	m.Tags, m.Files = distinct(m.Tags), distinct(m.Files)
	return checkFields(m)
}

func assign[T any](field, value *T) {
	if value != nil {
		*field = *value
	}
}

// Retire takes a memory out of use and keeps it, so that [Service.Restore] can bring it back.
func (s Service) Retire(ctx context.Context, id string) (memory.Memory, error) {
	return s.setState(ctx, id, store.ActionRetire, func(m *memory.Memory) {
		if m.Live() {
			m.Status = memory.StatusRetired
		}
	})
}

// Restore makes a superseded, rejected or retired memory active again.
// A person who restores it vouches for it, so capture does not retire it a second time.
func (s Service) Restore(ctx context.Context, id string) (memory.Memory, error) {
	return s.setState(ctx, id, store.ActionRestore, func(m *memory.Memory) {
		if !m.Live() {
			m.Status, m.SupersededBy, m.Vouched = memory.StatusActive, "", m.Vouched || !s.ByAgent
		}
	})
}

// Pin sets whether a memory comes first in the brief. Pinning approves a draft, and a person thereby vouches for it.
func (s Service) Pin(ctx context.Context, id string, pinned bool) (memory.Memory, error) {
	if !pinned {
		return s.setState(ctx, id, store.ActionUnpin, func(m *memory.Memory) { m.Pinned = false })
	}
	return s.setState(ctx, id, store.ActionPin, func(m *memory.Memory) {
		m.Pinned, m.Vouched = true, m.Vouched || !s.ByAgent
		if m.Status == memory.StatusDraft {
			m.Status = memory.StatusActive
		}
	})
}

func (s Service) setState(ctx context.Context, id string, action store.Action, change func(*memory.Memory)) (memory.Memory, error) {
	return s.withMemory(ctx, id, func(tx *store.Tx, old memory.Memory) (memory.Memory, error) {
		m := old
		change(&m)
		if m.Status == old.Status && m.Pinned == old.Pinned {
			return old, nil
		}
		if err := s.checkActivation(old, m); err != nil {
			return old, err
		}
		step := s.revision(action)
		if m.Status == memory.StatusActive && !s.ByAgent { // pinning approves a draft
			if _, err := carryOutProposal(ctx, tx, old, step); err != nil {
				return old, err
			}
		}
		return changeState(ctx, tx, old, m, step)
	})
}
