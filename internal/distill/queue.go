package distill

import (
	"context"
	"errors"
	"time"

	"github.com/tacit/tacit/internal/store"
)

// The wait after a session's first failure, which doubles with each further one, and the longest.
const (
	firstBackOff   = 5 * time.Minute
	longestBackOff = 7 * 24 * time.Hour
)

// Drain distils the queued sessions that are due, unless another process is at it. A failure
// is kept for doctor, and ends the run: the next session would most likely meet the same.
func (s Service) Drain(ctx context.Context) error {
	if !s.automatic() {
		return nil
	}
	release, err := s.Lock()
	if release == nil {
		return err
	}
	defer release() //nolint:errcheck // nothing was written to the file
	for s.automatic() {
		queue, err := s.Capture.Store.DistillQueue(ctx) // read anew, since sessions may end meanwhile
		if err != nil || len(queue) == 0 || queue[0].DueAt.After(s.now()) {
			return err
		}
		entry := queue[0]
		failure := s.distilQueued(ctx, entry)
		if failure == nil {
			continue
		}
		err = s.Capture.Store.Write(ctx, func(tx *store.Tx) error { return tx.QueueDistill(ctx, s.postponed(entry, failure)) })
		if err != nil || !errors.Is(failure, errCapReached) {
			return err
		}
	}
	return nil
}

func (s Service) automatic() bool {
	s.Capture.ReloadSettings()
	settings := s.Capture.Settings("")
	return settings.Distill.Automatic() && !settings.Disabled && !settings.Pauses.Cover(s.now())
}

func (s Service) distilQueued(ctx context.Context, entry store.QueuedSession) error {
	job, err := s.plan(ctx, entry.SessionID, entry.Failures)
	if err != nil && !errors.Is(err, store.ErrNotFound) {
		return errors.Join(err, s.recordUsage(ctx, 0, true, err))
	}
	if s.Capture.Settings(s.Capture.Place(job.Session.Dir).Root).Distill.Automatic() {
		if _, err := s.distil(ctx, job, true); err != nil {
			return err
		}
	}
	return s.unqueue(ctx, entry.SessionID, job.Session.EndedAt)
}

// unqueue takes a session out of the queue, unless it has been resumed and has ended again since it was read.
func (s Service) unqueue(ctx context.Context, sessionID string, endedAt *time.Time) error {
	return s.Capture.Store.Write(ctx, func(tx *store.Tx) error {
		current, err := tx.SessionRecord(ctx, sessionID)
		if err != nil && !errors.Is(err, store.ErrNotFound) {
			return err
		}
		if current.EndedAt != nil && (endedAt == nil || current.EndedAt.After(*endedAt)) {
			return nil
		}
		return tx.UnqueueDistill(ctx, sessionID)
	})
}

func (s Service) postponed(entry store.QueuedSession, failure error) store.QueuedSession {
	now := s.now()
	if errors.Is(failure, errCapReached) {
		entry.DueAt = time.Date(now.Year(), now.Month(), now.Day()+1, 0, 0, 0, 0, now.Location())
		return entry
	}
	entry.DueAt = now.Add(min(firstBackOff<<min(entry.Failures, 16), longestBackOff))
	entry.Failures++
	return entry
}

// checkCap refuses a request that, with an ordinary answer, would pass the daily cap.
func (s Service) checkCap(ctx context.Context, request Request) error {
	usage, err := s.Capture.Store.DistillUsage(ctx, s.now())
	if err == nil && usage.Automatic+request.Tokens+request.Tokens/4 > s.settings().MaxTokensPerDay {
		return errCapReached
	}
	return err
}
