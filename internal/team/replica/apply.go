package replica

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/privacy"
	"github.com/tacit/tacit/internal/retain"
	"github.com/tacit/tacit/internal/store"
)

// ErrTaken refuses an id that belongs to another project.
const ErrTaken = memory.InvalidError("the id is in use outside this project")

// A Receiver stores changes that have passed [Admit] in one project, inside the caller's transaction.
type Receiver struct {
	Tx        *store.Tx
	ProjectID int64
	Actor     string // who they come from, for the history
	Now       time.Time
}

// Last returns what last became of an id here, or [ErrTaken].
func (r Receiver) Last(ctx context.Context, id string) (store.Change, error) {
	last, err := r.Tx.ChangeOf(ctx, id)
	if err == nil && last.Kind != "" && last.ProjectID != r.ProjectID {
		return last, ErrTaken
	}
	return last, err
}

// Erase erases a memory for good, also one that has not arrived yet.
func (r Receiver) Erase(ctx context.Context, id string) error {
	return retain.Erase(ctx, r.Tx, store.Tombstone{ID: id, ProjectID: r.ProjectID, At: r.Now})
}

// Store merges a memory with the one of its id, if there is one, and returns what
// is now stored. The id must not have been erased.
func (r Receiver) Store(ctx context.Context, in memory.Memory, base *Version) (memory.Memory, error) {
	if in.SupersededBy != "" {
		if _, err := r.Last(ctx, in.SupersededBy); err != nil {
			return in, err
		}
	}
	in.ProjectID, in.Origin, in.Files = r.ProjectID, memory.OriginSync, SharedFiles(in.Files)
	old, err := r.Tx.Memory(ctx, in.ID)
	if errors.Is(err, store.ErrNotFound) {
		return in, r.put(ctx, in)
	}
	if err != nil {
		return in, err
	}
	m := Merge(base, old, in)
	m.Origin, m.Author = old.Origin, in.Author
	if old.Origin != memory.OriginSync {
		m.Author = old.Author
	}
	if VersionOf(m) == VersionOf(old) && m.Author == old.Author {
		return old, nil
	}
	for _, file := range old.Files {
		if onThisMachine(file) && !slices.Contains(m.Files, file) {
			m.Files = append(m.Files, file)
		}
	}
	if !m.UpdatedAt.After(old.UpdatedAt) {
		m.UpdatedAt = old.UpdatedAt.Add(time.Microsecond)
	}
	if err := r.record(ctx, old, m); err != nil {
		return m, err
	}
	return m, r.put(ctx, m)
}

func (r Receiver) put(ctx context.Context, m memory.Memory) error {
	_, err := retain.Put(ctx, r.Tx, new(privacy.Scrubber).Memory(m))
	return err
}

// record enters a change in the memory's history.
func (r Receiver) record(ctx context.Context, old, m memory.Memory) error {
	if textDigest(m) != textDigest(old) {
		if err := retain.NoteRewording(ctx, r.Tx, old, m, r.Actor, r.Now); err != nil {
			return err
		}
	}
	action := actionBetween(old, m)
	if action == "" {
		return nil
	}
	return retain.NoteState(ctx, r.Tx, old, store.Revision{At: r.Now, Action: action, Actor: r.Actor, Step: memory.NewID()})
}

func actionBetween(old, m memory.Memory) store.Action {
	switch {
	case m.Status == old.Status && m.Pinned == old.Pinned:
		return ""
	case m.Status == old.Status && m.Pinned:
		return store.ActionPin
	case m.Status == old.Status:
		return store.ActionUnpin
	case m.Status == memory.StatusSuperseded:
		return store.ActionSupersede
	case m.Status == memory.StatusRejected:
		return store.ActionReject
	case m.Status == memory.StatusRetired:
		return store.ActionRetire
	case m.Status == memory.StatusDraft:
		return store.ActionUndo
	case old.Status == memory.StatusDraft:
		return store.ActionApprove
	}
	return store.ActionRestore
}
