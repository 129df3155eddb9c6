package capture

import (
	"context"
	"errors"

	"github.com/tacit/tacit/internal/store"
)

// longSession is the number of turns, or of tool calls, past which a hook does not finalize a session.
// Finalizing reads them all, to choose the session's best drafts, and a hook's time must not grow with them.
const longSession = 400

// finalizeOrPostpone leaves a long session open for [Service.FinalizeLong] if the service's time is limited.
func (s *Service) finalizeOrPostpone(ctx context.Context, r *recorder, over bool) error {
	if !s.Until.IsZero() {
		long, err := r.tx.SessionLongerThan(ctx, r.record.ID, longSession)
		if err != nil || long {
			s.Postponed = true
			return err
		}
	}
	return r.finalize(ctx, over)
}

// FinalizeLong finalizes the long sessions that have ended or are idle.
func (s *Service) FinalizeLong(ctx context.Context) error {
	open, faults := s.Store.OpenSessions(ctx)
	var long []store.SessionRecord
	for _, record := range open {
		isLong, err := s.Store.SessionLongerThan(ctx, record.ID, longSession)
		faults = errors.Join(faults, err)
		if isLong {
			long = append(long, record)
		}
	}
	return errors.Join(faults, s.sweepOpen(ctx, long, ""))
}
