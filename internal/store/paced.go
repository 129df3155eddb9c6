package store

import (
	"cmp"
	"context"
	"time"
)

// A long job frees the write lock after each time slice, for longer than a waiting writer sleeps between its tries.
const (
	timeSlice = 25 * time.Millisecond
	pause     = 3 * time.Millisecond
)

// Paced runs a long job. The store that work gets is this one, except that its
// writes pause for other writers, and that erased text is purged once, at the end.
func (s *Store) Paced(ctx context.Context, work func(*Store) error) error {
	if s.lockHeld != nil {
		return work(s)
	}
	paced := *s
	paced.lockHeld = new(time.Duration)
	err := work(&paced)
	return cmp.Or(err, s.FinishPurge(context.WithoutCancel(ctx)))
}

// yieldLock adds a transaction's time to the slice, and pauses when that is used up.
func (s *Store) yieldLock(held time.Duration) {
	*s.lockHeld += held
	if *s.lockHeld >= timeSlice {
		*s.lockHeld = 0
		time.Sleep(pause)
	}
}

// WriteSteps is a [Store.Paced] job that calls step until it reports no more work, several times in
// each transaction. A step takes a few milliseconds, and learns from the database what is left to do.
func (s *Store) WriteSteps(ctx context.Context, step func(*Tx) (more bool, err error)) error {
	return s.Paced(ctx, func(s *Store) error {
		for more := true; more; {
			err := s.Write(ctx, func(tx *Tx) (err error) {
				for began := time.Now(); ; {
					more, err = step(tx)
					if err != nil || !more || time.Since(began) >= timeSlice {
						return err
					}
				}
			})
			if err != nil {
				return err
			}
		}
		return nil
	})
}
