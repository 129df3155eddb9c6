package retain

import (
	"context"
	"encoding/json"
	"reflect"
	"strings"

	"github.com/tacit/tacit/internal/extract"
	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/store"
)

// A Change names the fields to edit; a nil one stays as it is.
// New content gets a new title and gist, unless those are given too.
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
		m, err := change(old).applyTo(old)
		if err != nil || reflect.DeepEqual(m, old) {
			return old, err
		}
		revision := s.revision(store.ActionEdit)
		revision.MemoryID = id
		if err := tx.AddRevision(ctx, revision, scrubbed(old)); err != nil {
			return old, err
		}
		m.Vouched, m.UpdatedAt = true, after(old.UpdatedAt, revision.At)
		return m, tx.PutMemory(ctx, scrubbed(m))
	})
}

func (c Change) applyTo(old memory.Memory) (memory.Memory, error) {
	m := old
	assign(&m.Content, c.Content)
	if m.Content != old.Content {
		m.Title, m.Gist = "", ""
	}
	assign(&m.Title, c.Title)
	assign(&m.Gist, c.Gist)
	assign(&m.Type, c.Type)
	assign(&m.Tags, c.Tags)
	assign(&m.Files, c.Files)
	assign(&m.Importance, c.Importance)
	assign(&m.Metadata, c.Metadata)
	if err := checkSize(m); err != nil {
		return m, err
	}
	if m = scrubbed(m).Value(); strings.TrimSpace(m.Content) == "" {
		return m, ErrEmpty
	}
	d := extract.Describe(m.Content)
	if m.Title = strings.Join(strings.Fields(m.Title), " "); m.Title == "" {
		m.Title = d.Title
	}
	if m.Gist = strings.TrimSpace(m.Gist); m.Gist == "" {
		m.Gist = d.Gist
	}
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
// Whoever restores it vouches for it, so capture does not retire it a second time.
func (s Service) Restore(ctx context.Context, id string) (memory.Memory, error) {
	return s.setState(ctx, id, store.ActionRestore, func(m *memory.Memory) {
		if !m.Live() {
			m.Status, m.SupersededBy, m.Vouched = memory.StatusActive, "", true
		}
	})
}

// Pin sets whether a memory comes first in the brief. Pinning vouches for it.
func (s Service) Pin(ctx context.Context, id string, pinned bool) (memory.Memory, error) {
	action := store.ActionUnpin
	if pinned {
		action = store.ActionPin
	}
	return s.setState(ctx, id, action, func(m *memory.Memory) { m.Pinned, m.Vouched = pinned, m.Vouched || pinned })
}

func (s Service) setState(ctx context.Context, id string, action store.Action, change func(*memory.Memory)) (memory.Memory, error) {
	return s.withMemory(ctx, id, func(tx *store.Tx, old memory.Memory) (memory.Memory, error) {
		m := old
		if change(&m); m.Status == old.Status && m.Pinned == old.Pinned {
			return old, nil
		}
		return changeState(ctx, tx, old, m, s.revision(action))
	})
}
