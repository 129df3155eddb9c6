package retain

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/store"
)

// Erased counts what forgetting removed.
type Erased struct {
	Memories int `json:"memories"`
	Sessions int `json:"sessions"`
}

// Forget erases memories for good, all of them or none. What they superseded stays superseded.
func (s Service) Forget(ctx context.Context, ids ...string) error {
	return s.Store.Write(ctx, func(tx *store.Tx) error {
		for _, id := range distinct(ids) {
			m, err := tx.Memory(ctx, id)
			if err != nil {
				return fmt.Errorf("memory %q: %w", id, err)
			}
			if err := Erase(ctx, tx, store.Tombstone{ID: id, ProjectID: m.ProjectID, At: s.now()}); err != nil {
				return err
			}
		}
		return nil
	})
}

// Erase removes a memory, its history and every quotation of it, and leaves the tombstone,
// also if the memory has not arrived yet. A memory of another project than the tombstone's is not touched.
func Erase(ctx context.Context, tx *store.Tx, tombstone store.Tombstone) error {
	if err := tx.LockProject(ctx, tombstone.ProjectID); err != nil {
		return err
	}
	m, err := tx.Memory(ctx, tombstone.ID)
	if errors.Is(err, store.ErrNotFound) {
		return tx.PutTombstone(ctx, tombstone)
	}
	if err != nil || m.ProjectID != tombstone.ProjectID {
		return err
	}
	if err := eraseQuotations(ctx, tx, m, tombstone.At); err != nil {
		return err
	}
	tombstone.ContentHash = memory.ContentHash(m.Content)
	return bury(ctx, tx, m, tombstone)
}

func bury(ctx context.Context, tx *store.Tx, m memory.Memory, tombstone store.Tombstone) error {
	tx.PurgeEverywhere()
	if err := tx.DeleteTraces(ctx, m); err != nil {
		return err
	}
	if err := tx.DeleteMemory(ctx, m.ID); err != nil {
		return err
	}
	return tx.PutTombstone(ctx, tombstone)
}

// buryAll erases what the filter selects in any status, for a caller that blanks its sessions whole.
func buryAll(ctx context.Context, tx *store.Tx, filter store.Filter, at time.Time) (int, error) {
	filter.Statuses = memory.Statuses()
	ids, err := tx.MemoryIDs(ctx, filter)
	if err != nil {
		return 0, err
	}
	for _, id := range ids {
		m, err := tx.Memory(ctx, id)
		if err != nil {
			return 0, err
		}
		if filter.SourceRef != "" { // other sessions may have repeated it
			if err := blankRepeats(ctx, tx, m, at); err != nil {
				return 0, err
			}
		}
		tombstone := store.Tombstone{ID: id, ProjectID: m.ProjectID, At: at, ContentHash: memory.ContentHash(m.Content)}
		if err := bury(ctx, tx, m, tombstone); err != nil {
			return 0, err
		}
	}
	return len(ids), nil
}

// ForgetSession erases a session's memories, events, fixes and summaries. Nothing more of it is captured.
func (s Service) ForgetSession(ctx context.Context, sessionID string) (Erased, error) {
	erased := Erased{Sessions: 1}
	err := s.Store.Write(ctx, func(tx *store.Tx) error {
		session, err := tx.SessionRecord(ctx, sessionID)
		if err != nil {
			return fmt.Errorf("session %q: %w", sessionID, err)
		}
		if err := tx.LockProject(ctx, session.ProjectID); err != nil {
			return err
		}
		filter := store.Filter{Scope: store.Scope{ProjectIDs: []int64{session.ProjectID}}, SourceRef: sessionID}
		if erased.Memories, err = buryAll(ctx, tx, filter, s.now()); err != nil {
			return err
		}
		repeats, err := tx.SessionReinforcements(ctx, sessionID)
		if err != nil {
			return err
		}
		if err := takeBack(ctx, tx, repeats); err != nil {
			return err
		}
		return tx.BlankSession(ctx, sessionID)
	})
	return erased, err
}

// ForgetProject erases all of a project's memories and sessions. Only what happens afterwards is captured.
func (s Service) ForgetProject(ctx context.Context, projectID int64) (Erased, error) {
	var erased Erased
	err := s.Store.Write(ctx, func(tx *store.Tx) (err error) {
		if err := tx.LockProject(ctx, projectID); err != nil {
			return err
		}
		now := s.now()
		if erased.Memories, err = buryAll(ctx, tx, store.Filter{Scope: store.Scope{ProjectIDs: []int64{projectID}}}, now); err != nil {
			return err
		}
		erased.Sessions, err = tx.BlankProject(ctx, projectID, now)
		return err
	})
	return erased, err
}
