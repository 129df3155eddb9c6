package retain

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/privacy"
	"github.com/tacit/tacit/internal/store"
)

const maxProjectName = 200

const errPersonal = memory.InvalidError(memory.PersonalProject + " holds the personal memories, and is neither renamed nor merged; `tacit edit ID --scope` moves one")

// ProjectName returns a name as projects are stored under it.
func ProjectName(name string) (string, error) {
	if strings.TrimSpace(name) == store.EveryProject || new(privacy.Scrubber).Scrub(name).Rule != "" {
		return "", memory.InvalidError(`a project cannot be named "*", or anything that looks like a credential`)
	}
	name = strings.ToLower(strings.TrimSpace(name))
	if name == "" || utf8.RuneCountInString(name) > maxProjectName || strings.ContainsFunc(name, unicode.IsControl) {
		return "", memory.InvalidError(fmt.Sprintf("a project's name is one line of 1 to %d characters", maxProjectName))
	}
	return name, nil
}

// RenameProject gives a project another name. Its repository still finds it.
func (s Service) RenameProject(ctx context.Context, p memory.Project, name string) (memory.Project, error) {
	name, err := ProjectName(name)
	if err != nil {
		return p, err
	}
	if p.Name == memory.PersonalProject || name == memory.PersonalProject {
		return p, errPersonal
	}
	err = s.Store.Write(ctx, func(tx *store.Tx) error { return tx.RenameProject(ctx, p.ID, name) })
	if errors.Is(err, store.ErrConflict) {
		return p, memory.InvalidError(fmt.Sprintf("a project named %q exists: choose another name, or merge the two", name))
	}
	p.Name = name
	return p, err
}

// MergeProjects moves all that one project has, its repositories included, into another.
// Its grants do not move: they would open the other's memories to their holders. It is a long job.
func (s Service) MergeProjects(ctx context.Context, from, into memory.Project) error {
	if from.ID == into.ID || from.OrgID != into.OrgID {
		return memory.InvalidError("merging takes two different projects of one organisation")
	}
	if from.Name == memory.PersonalProject || into.Name == memory.PersonalProject {
		return errPersonal
	}
	unfinished, err := s.Store.Job(ctx)
	if err != nil {
		return err
	}
	if unfinished.Kind == store.JobMerge && unfinished.From == from.ID && unfinished.Into == into.ID {
		return s.FinishJob(ctx, time.Time{})
	}
	_, err = s.runJob(ctx, store.JobMerge, from.Name, func(tx *store.Tx, job *store.Job) error {
		// Looked up again, since the job before this one may have removed either.
		from, err := tx.ProjectNamed(ctx, from.OrgID, from.Name)
		if err != nil {
			return err
		}
		into, err := tx.ProjectNamed(ctx, into.OrgID, into.Name)
		if err != nil {
			return err
		}
		job.Into = into.ID
		if err := sizeJob(ctx, tx, job, from.ID); err != nil {
			return err
		}
		return tx.RedirectProject(ctx, from.ID, into.ID)
	})
	if errors.Is(err, store.ErrConflict) {
		return memory.InvalidError("the two vaults have a secret of the same name: remove one with `tacit vault`, then merge")
	}
	return err
}

func mergeStep(ctx context.Context, tx *store.Tx, job *store.Job) (more bool, err error) {
	if more, err := tx.MoveSomeRemovals(ctx, job.From, job.Into); err != nil || more {
		return more, err
	}
	moved, err := tx.MoveSomeMemories(ctx, job.From, job.Into)
	if err != nil || moved > 0 {
		job.Done += moved
		return true, err
	}
	sessionID, err := tx.SessionAfter(ctx, job.Into, job.Cursor)
	if errors.Is(err, store.ErrNotFound) {
		return endMerge(ctx, tx, job)
	}
	if err != nil {
		return false, err
	}
	more, err = tx.MoveSession(ctx, sessionID, job.From, job.Into)
	if !more {
		job.Cursor = sessionID
		job.Done++
	}
	return true, err
}

// endMerge removes the emptied project, unless a session that names it has begun meanwhile.
func endMerge(ctx context.Context, tx *store.Tx, job *store.Job) (more bool, err error) {
	_, err = tx.AnySession(ctx, job.From)
	if err != nil && !errors.Is(err, store.ErrNotFound) {
		return false, err
	}
	more = err == nil
	if err := tx.RedirectProject(ctx, job.From, job.Into); err != nil || more {
		job.Cursor = ""
		return more, err
	}
	return false, tx.DeleteProject(ctx, job.From)
}
