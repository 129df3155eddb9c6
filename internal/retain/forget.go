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
		if s.Local {
			tx.KeepLocal()
		}
		var tombstones []store.Tombstone // first all of them, since a turn takes its notes with it
		for _, id := range distinct(ids) {
			m, err := tx.Memory(ctx, id)
			if err != nil {
				return fmt.Errorf("memory %q: %w", id, err)
			}
			tombstones = append(tombstones, store.Tombstone{ID: id, ProjectID: m.ProjectID, At: s.now()})
		}
		for _, tombstone := range tombstones {
			if err := Erase(ctx, tx, tombstone); err != nil {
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
	if err := eraseWithTurn(ctx, tx, m, tombstone); err != nil {
		return err
	}
	tombstone.ContentHash = memory.ContentHash(m.Content)
	return replaceWithTombstone(ctx, tx, m, tombstone)
}

func replaceWithTombstone(ctx context.Context, tx *store.Tx, m memory.Memory, tombstone store.Tombstone) error {
	tx.PurgeEverywhere()
	if err := tx.DeleteDependents(ctx, m); err != nil {
		return err
	}
	if err := tx.DeleteMemory(ctx, m.ID); err != nil {
		return err
	}
	return tx.PutTombstone(ctx, tombstone)
}

// ForgetSession erases a session's memories, events, fixes and summaries. Nothing more of it is captured.
// It is a long job: its first transaction takes all of the session out of use.
func (s Service) ForgetSession(ctx context.Context, sessionID string) (Erased, error) {
	return s.runJob(ctx, store.JobForgetSession, sessionID, func(tx *store.Tx, job *store.Job) error {
		session, err := tx.SessionRecord(ctx, sessionID)
		if err != nil {
			return fmt.Errorf("session %q: %w", sessionID, err)
		}
		if err := tx.LockProject(ctx, session.ProjectID); err != nil {
			return err
		}
		job.From, job.Sessions = session.ProjectID, 1
		job.Memories, err = tx.RetireSessionMemories(ctx, session.ProjectID, sessionID)
		if err != nil {
			return err
		}
		if err := erasePersonal(ctx, tx, sessionID, job.At); err != nil {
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
}

// erasePersonal erases the rules that a session gave for all projects.
func erasePersonal(ctx context.Context, tx *store.Tx, sessionID string, at time.Time) error {
	personal, err := tx.ProjectNamed(ctx, memory.LocalOrg, memory.PersonalProject)
	if errors.Is(err, store.ErrNotFound) {
		return nil
	}
	if err != nil {
		return err
	}
	rules, err := tx.MemoriesOfSession(ctx, memory.Session{ID: sessionID, ProjectID: personal.ID}, 0)
	for _, m := range rules {
		if err == nil {
			err = Erase(ctx, tx, store.Tombstone{ID: m.ID, ProjectID: m.ProjectID, At: at})
		}
	}
	return err
}

func forgetSessionStep(ctx context.Context, tx *store.Tx, job *store.Job) (more bool, err error) {
	const perStep = 10
	memories, err := tx.MemoriesOfSession(ctx, memory.Session{ID: job.Name, ProjectID: job.From}, perStep)
	if err != nil {
		return false, err
	}
	if len(memories) == 0 {
		return tx.DeleteSomeEvents(ctx, job.Name)
	}
	for _, m := range memories {
		if err := blankRepeats(ctx, tx, m, job.At); err != nil { // other sessions may have repeated it
			return false, err
		}
		tombstone := store.Tombstone{ID: m.ID, ProjectID: m.ProjectID, At: job.At, ContentHash: memory.ContentHash(m.Content)}
		if err := replaceWithTombstone(ctx, tx, m, tombstone); err != nil {
			return false, err
		}
	}
	job.Done += len(memories)
	return true, nil
}

// ForgetProject erases all of a project's memories and sessions. Only what happens afterwards is captured.
// It is a long job: its first transaction hides the project behind an empty one, which has the same name and a new id.
func (s Service) ForgetProject(ctx context.Context, p memory.Project) (Erased, error) {
	return s.runJob(ctx, store.JobForgetProject, p.Name, func(tx *store.Tx, job *store.Job) error {
		// Looked up again, since another process may have replaced it meanwhile.
		p, err := tx.ProjectNamed(ctx, p.OrgID, p.Name)
		if err != nil {
			return err
		}
		if err := sizeJob(ctx, tx, job, p.ID); err != nil {
			return err
		}
		empty, err := tx.ReplaceProject(ctx, p, job.At)
		job.Into = empty.ID
		return err
	})
}

func forgetProjectStep(ctx context.Context, tx *store.Tx, job *store.Job) (more bool, err error) {
	if more, err := tx.MoveSomeRemovals(ctx, job.From, job.Into); err != nil || more {
		return more, err
	}
	erased, err := tx.EraseSomeMemories(ctx, job.From, job.Into, job.At)
	if err != nil || erased > 0 {
		job.Done += erased
		return true, err
	}
	sessionID, err := tx.AnySession(ctx, job.From)
	if errors.Is(err, store.ErrNotFound) {
		return false, tx.DeleteProject(ctx, job.From)
	}
	if err != nil {
		return false, err
	}
	if more, err := tx.DeleteSomeEvents(ctx, sessionID); err != nil || more {
		return more, err
	}
	if err := tx.BlankSession(ctx, sessionID); err != nil {
		return false, err
	}
	job.Done++
	_, err = tx.MoveSession(ctx, sessionID, job.From, job.Into) // without its events, in one step
	return true, err
}
