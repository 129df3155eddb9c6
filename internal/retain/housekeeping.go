package retain

import (
	"context"
	"time"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/store"
)

// Housekeep carries on with a job that was cut short, and removes the events that are older than
// eventDays, unless that is 0. It gives way to other writers, and stops at until, unless that is zero.
func (s Service) Housekeep(ctx context.Context, eventDays int, until time.Time) error {
	if err := s.FinishJob(ctx, until); err != nil {
		return err
	}
	if err := s.resetFutureTimes(ctx, false); err != nil || eventDays <= 0 {
		return err
	}
	now := s.now()
	future := memory.Future(now)
	if due, err := s.Store.HasEventsToExpire(ctx, now.AddDate(0, 0, -eventDays), future); err != nil || !due {
		return err
	}
	confirmed, err := confirmedTime(ctx, s.Store.Reader, now)
	if err != nil {
		return err
	}
	before := confirmed.AddDate(0, 0, -eventDays)
	return s.Store.WriteSteps(ctx, func(tx *store.Tx) (bool, error) {
		if due, err := tx.HasEventsToExpire(ctx, before, future); err != nil || !due || past(until) {
			return false, err
		}
		return true, tx.ExpireSomeEvents(ctx, before, future)
	})
}

// past reports whether a deadline is set and has passed.
func past(deadline time.Time) bool { return !deadline.IsZero() && time.Now().After(deadline) }
