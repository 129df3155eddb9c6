package retain

import (
	"context"
	"time"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/store"
)

// A clock that has jumped cannot be told from a long holiday, so nothing is
// deleted on its word until sessions have gone on at the new time for a while.
const (
	clockJump      = 7 * 24 * time.Hour
	clockProbation = 3 * 24 * time.Hour
)

// confirmedTime returns now or, while a jump of the clock is on probation, the last time before the jump.
func confirmedTime(ctx context.Context, r store.Reader, now time.Time) (time.Time, error) {
	gap, err := r.ActivityAround(ctx, now.Add(-clockProbation))
	if gap.Last.IsZero() {
		gap.Last = now
	}
	if !gap.First.IsZero() && gap.Last.Sub(gap.First) > clockJump {
		return gap.First, err
	}
	return now, err
}

// ResetCutoffs mends what a clock that was ahead has left: an install or a
// forgotten project that is dated in the future would keep everything from being captured.
func (s Service) ResetCutoffs(ctx context.Context) error {
	if ahead, err := s.Store.HasCutoffAfter(ctx, memory.Future(s.now())); err != nil || !ahead {
		return err
	}
	return s.resetFutureTimes(ctx, true)
}

// resetFutureTimes dates what lies in the future now. If days of sessions lie there, it is the present clock that is wrong.
func (s Service) resetFutureTimes(ctx context.Context, cutoffAhead bool) error {
	now := s.now()
	sessions, err := s.Store.ActivityAfter(ctx, memory.Future(now))
	if err != nil || sessions.Last.IsZero() && !cutoffAhead || sessions.Last.Sub(sessions.First) > clockProbation {
		return err
	}
	const hookBegan = -2 * time.Second // so that the turn of the hook that runs this is captured
	return s.Store.Write(ctx, func(tx *store.Tx) error { return tx.ResetTimesAfter(ctx, memory.Future(now), now.Add(hookBegan)) })
}

// saidAfter reports whether a stored memory was said after a new one.
// A date in the future was given by a wrong clock, and then the order of storing decides.
func saidAfter(stored, m memory.Memory) bool {
	future := memory.Future(time.Now())
	return stored.CreatedAt.After(m.CreatedAt) && (stored.CreatedAt.Before(future) || m.CreatedAt.After(future))
}
