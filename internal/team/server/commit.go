package server

import (
	"cmp"
	"context"
	"errors"
	"hash/crc32"
	"slices"
	"sync"
	"time"

	"github.com/tacit/tacit/internal/store"
)

// A committer lets small writes that arrive together share a transaction, and so one sync to disk.
// Writes with one key share a lane, and so never wait for each other's locks.
type committer []*lane

// postgresLanes transactions at once hide the round trips of each. SQLite has one writer anyway.
const postgresLanes = 4

func newCommitter(s *store.Store, timeout time.Duration) committer {
	c := make(committer, 1, postgresLanes)
	if s.Path() == "" {
		c = c[:postgresLanes]
	}
	for i := range c {
		c[i] = &lane{store: s, timeout: timeout, turn: make(chan struct{}, 1)}
	}
	return c
}

// commit is [store.Store.Write] for a change that locks only rows belonging to key.
// adds are the memories that it is likely to add. It returns once the change is durable. If ctx ends first, the change may still be made.
func commit[T any](ctx context.Context, c committer, key string, change func(context.Context, *store.Tx) (T, error), adds ...store.Expected) (T, error) {
	var result, none T
	w := &write{key: key, adds: adds, done: make(chan error, 1), change: func(ctx context.Context, tx *store.Tx) (err error) {
		result, err = change(ctx, tx)
		return err
	}}
	if err := c[crc32.ChecksumIEEE([]byte(key))%uint32(len(c))].commit(ctx, w); err != nil {
		return none, err
	}
	return result, nil
}

// In a lane, whichever caller gets the turn commits for all that wait.
type lane struct {
	store   *store.Store
	timeout time.Duration
	turn    chan struct{}

	mu      sync.Mutex
	waiting []*write
}

const errAbandoned store.Error = "a write in the same transaction panicked"

type write struct {
	key    string
	adds   []store.Expected
	change func(context.Context, *store.Tx) error
	done   chan error
}

func (l *lane) commit(ctx context.Context, w *write) error {
	l.mu.Lock()
	l.waiting = append(l.waiting, w)
	l.mu.Unlock()
	select {
	case err := <-w.done:
		return err
	case <-ctx.Done():
		l.mu.Lock()
		defer l.mu.Unlock()
		l.waiting = slices.DeleteFunc(l.waiting, func(other *write) bool { return other == w })
		return ctx.Err()
	case l.turn <- struct{}{}:
	}
	defer func() { <-l.turn }()
	select {
	case err := <-w.done: // the turn before took it
		return err
	default:
	}

	l.mu.Lock()
	batch := l.waiting
	l.waiting = nil
	l.mu.Unlock()
	// Replicas that take their locks in one order cannot deadlock.
	slices.SortStableFunc(batch, func(a, b *write) int { return cmp.Compare(a.key, b.key) })
	// The others' writes must not fail because this caller's client went away.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), l.timeout)
	defer cancel()
	defer abandon(batch)
	l.run(ctx, batch)
	return <-w.done
}

// abandon answers the writes that a panic left without an answer.
func abandon(batch []*write) {
	for _, w := range batch {
		select {
		case w.done <- errAbandoned:
		default:
		}
	}
}

func (l *lane) run(ctx context.Context, batch []*write) {
	var adds []store.Expected
	for _, w := range batch {
		adds = append(adds, w.adds...)
	}
	refused := false
	err := l.store.Write(ctx, func(tx *store.Tx) error {
		if err := tx.Expect(ctx, adds); err != nil {
			return err
		}
		for _, w := range batch {
			err := w.change(ctx, tx)
			if refused = err != nil; refused {
				return err
			}
		}
		return nil
	})
	if refused && len(batch) > 1 && ctx.Err() == nil && !errors.Is(err, store.ErrUnavailable) && !errors.Is(err, store.ErrLocked) {
		// One write's fault is its own: halving finds it.
		l.run(ctx, batch[:len(batch)/2])
		l.run(ctx, batch[len(batch)/2:])
		return
	}
	for _, w := range batch {
		w.done <- err
	}
}
