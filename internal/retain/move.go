package retain

import (
	"context"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/store"
)

// Moved is what came of moving a memory between a project and the personal ones.
type Moved struct {
	Memory memory.Memory // as it is in its new place
	// Copied says that a remote holds the memory, so it has a new id in its new place. A project keeps its own for the team.
	Copied bool
	// Superseded are the repeats of it that are no longer needed.
	Superseded []memory.Memory
}

// Move puts a memory into another project, and its mover thereby vouches for it.
// It supersedes the repeats that are named, and any with the same text there, unless a remote holds them.
func (s Service) Move(ctx context.Context, id string, into memory.Project, repeatIDs ...string) (moved Moved, err error) {
	_, err = s.withMemory(ctx, id, func(tx *store.Tx, old memory.Memory) (memory.Memory, error) {
		moved = Moved{Memory: old}
		if old.ProjectID == into.ID {
			return old, nil
		}
		if err := tx.LockProject(ctx, into.ID); err != nil {
			return old, err
		}
		if err := releaseElsewhere(ctx, tx, old); err != nil {
			return old, err
		}
		moved, err = s.putInto(ctx, tx, old, into)
		if err != nil || !old.Live() {
			return old, err
		}
		moved.Superseded, err = supersedeRepeats(ctx, tx, moved.Memory, repeatIDs)
		return old, err
	})
	return moved, err
}

func (s Service) putInto(ctx context.Context, tx *store.Tx, old memory.Memory, into memory.Project) (Moved, error) {
	shared, err := tx.IsShared(ctx, old)
	if err != nil {
		return Moved{}, err
	}
	revision := s.revision(store.ActionMove)
	m := old
	m.ProjectID, m.Project, m.Vouched, m.UpdatedAt = into.ID, into.Name, true, after(old.UpdatedAt, revision.At)
	if m.Status == memory.StatusDraft {
		m.Status = memory.StatusActive
	}
	if shared { // an id that a remote knows cannot change its project
		m.ID, m.Origin = memory.NewID(), memory.OriginLive
	}
	if shared && old.Scope == memory.ScopePersonal && old.Live() {
		retired := old
		retired.Status = memory.StatusRetired
		if _, err := changeState(ctx, tx, old, retired, s.revision(store.ActionRetire)); err != nil {
			return Moved{}, err
		}
	}
	old.ID = m.ID
	if err := NoteState(ctx, tx, old, revision); err != nil {
		return Moved{}, err
	}
	return Moved{Memory: m.Classified(), Copied: shared}, tx.PutMemory(ctx, scrubbed(m))
}

func supersedeRepeats(ctx context.Context, tx *store.Tx, m memory.Memory, ids []string) (superseded []memory.Memory, err error) {
	same, err := tx.MemoriesByHash(ctx, projectScope(m), memory.ContentHash(m.Content))
	if err != nil {
		return nil, err
	}
	for _, other := range same {
		ids = append(ids, other.ID)
	}
	for _, id := range distinct(ids) {
		repeat, err := lockedMemory(ctx, tx, id)
		if err != nil {
			return nil, err
		}
		shared, err := tx.IsShared(ctx, repeat)
		if err != nil {
			return nil, err
		}
		if id == m.ID || shared || !repeat.Live() {
			continue
		}
		repeat, err = supersede(ctx, tx, repeat, m, Update)
		if err != nil {
			return nil, err
		}
		superseded = append(superseded, repeat)
	}
	return superseded, nil
}

// releaseElsewhere gives other projects their own rules back, when the personal one that stood for them leaves.
func releaseElsewhere(ctx context.Context, tx *store.Tx, m memory.Memory) error {
	if m.Scope != memory.ScopePersonal {
		return nil
	}
	return releaseWhere(ctx, tx, m, func(other memory.Memory) bool {
		return other.ProjectID != m.ProjectID && SameRule(m, other)
	})
}
