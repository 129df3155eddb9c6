package retain

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/tacit/tacit/internal/store"
)

// errJobUnderWay stops a job from starting while the store has another.
const errJobUnderWay = store.Error("another job is under way")

// runJob finishes any earlier job, records a new one together with the changes that start makes, and
// carries it out. It returns the job's size, which includes that of an unfinished run of the same job.
func (s Service) runJob(ctx context.Context, kind store.JobKind, name string, start func(*store.Tx, *store.Job) error) (size Erased, err error) {
	err = s.Store.Paced(ctx, func(db *store.Store) error {
		s.Store = db
		for {
			job, err := s.startJob(ctx, store.Job{Kind: kind, Name: name, At: s.now(), Local: s.Local}, start)
			started := err == nil
			if !started && !errors.Is(err, errJobUnderWay) {
				return err
			}
			if job.Kind == kind && job.Name == name {
				size.Memories += job.Memories
				size.Sessions += job.Sessions
			}
			if err := s.FinishJob(ctx, time.Time{}); err != nil || started {
				return err
			}
		}
	})
	return size, err
}

// startJob returns the job that it has stored, or else the one in its way and [errJobUnderWay].
func (s Service) startJob(ctx context.Context, wanted store.Job, start func(*store.Tx, *store.Job) error) (job store.Job, err error) {
	err = s.Store.Write(ctx, func(tx *store.Tx) error {
		job, err = lockedJob(ctx, tx)
		if err != nil {
			return err
		}
		if job.Kind != "" {
			return errJobUnderWay
		}
		job = wanted
		if job.Local {
			tx.KeepLocal()
		}
		if err := start(tx, &job); err != nil {
			return err
		}
		return tx.PutJob(ctx, job)
	})
	return job, err
}

func lockedJob(ctx context.Context, tx *store.Tx) (store.Job, error) {
	if err := tx.Lock(ctx, "job"); err != nil {
		return store.Job{}, err
	}
	return tx.Job(ctx)
}

// sizeJob prepares a job that empties a project.
func sizeJob(ctx context.Context, tx *store.Tx, job *store.Job, projectID int64) error {
	if err := tx.LockProject(ctx, projectID); err != nil {
		return err
	}
	own, total, err := tx.IndexedMemories(ctx, projectID)
	if err != nil {
		return err
	}
	// Cutting one memory out of the index costs about as much as rewriting this many.
	const rewritesPerCut = 50
	size, err := tx.ProjectSize(ctx, projectID)
	job.From, job.Memories, job.Sessions, job.Bulk = projectID, own, size.Sessions, own*rewritesPerCut > total
	return err
}

// FinishJob carries on with the store's unfinished job, if it has one. It stops at until, unless that is zero.
func (s Service) FinishJob(ctx context.Context, until time.Time) error {
	if job, err := s.Store.Job(ctx); err != nil || job.Kind == "" {
		return err
	}
	return s.Store.WriteSteps(ctx, func(tx *store.Tx) (bool, error) {
		job, err := lockedJob(ctx, tx)
		if err != nil || job.Kind == "" || past(until) {
			return false, err
		}
		if job.Local {
			tx.KeepLocal()
		}
		more, err := stepJob(ctx, tx, &job)
		if err != nil {
			return false, fmt.Errorf("%s %s: %w", job.Kind, job.Name, err)
		}
		s.progress(job.Done, job.Memories+job.Sessions)
		if more {
			return true, tx.PutJob(ctx, job)
		}
		tx.Purge() // also syncs the job's commits to disk
		return false, tx.EndJob(ctx)
	})
}

func (s Service) progress(done, total int) {
	if s.Progress != nil {
		s.Progress(int64(done), int64(total))
	}
}

func stepJob(ctx context.Context, tx *store.Tx, job *store.Job) (more bool, err error) {
	if job.Compacting {
		return tx.CompactIndexStep(ctx, false)
	}
	if !job.Bulk {
		return stepRows(ctx, tx, job)
	}
	err = tx.UnindexLazily(ctx, func() error {
		more, err = stepRows(ctx, tx, job)
		return err
	})
	if err != nil || more {
		return more, err
	}
	job.Compacting = true
	return tx.CompactIndexStep(ctx, true)
}

func stepRows(ctx context.Context, tx *store.Tx, job *store.Job) (more bool, err error) {
	for _, id := range [...]int64{min(job.From, job.Into), max(job.From, job.Into)} {
		if err := tx.LockProject(ctx, id); err != nil {
			return false, err
		}
	}
	switch job.Kind {
	case store.JobForgetProject:
		return forgetProjectStep(ctx, tx, job)
	case store.JobForgetSession:
		return forgetSessionStep(ctx, tx, job)
	case store.JobMerge:
		return mergeStep(ctx, tx, job)
	}
	return false, store.ErrNewer
}
