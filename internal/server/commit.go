package server

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/tacit/tacit/internal/store"
)

// A committer lets small writes that arrive together share a transaction, and so one sync to disk.
// Whichever caller gets the turn commits for all that wait; nobody returns before their write is durable.
type committer struct {
	store   *store.Store
	timeout time.Duration
	turn    chan struct{}

	mu      sync.Mutex
	waiting []*write
}

type write struct {
	key    string
	change func(context.Context, *store.Tx) error
	done   chan error
}

// commit is [store.Store.Write] for a change that locks only rows belonging to key.
// If ctx ends first the change may still be made, so the caller must not read its results.
func (c *committer) commit(ctx context.Context, key string, change func(context.Context, *store.Tx) error) error {
	w := &write{key: key, change: change, done: make(chan error, 1)}
	c.mu.Lock()
	c.waiting = append(c.waiting, w)
	c.mu.Unlock()
	select {
	case err := <-w.done:
		return err
	case <-ctx.Done():
		return ctx.Err()
	case c.turn <- struct{}{}:
	}
	defer func() { <-c.turn }()

	c.mu.Lock()
	batch := c.waiting
	c.waiting = nil
	c.mu.Unlock()
	// Replicas that take their locks in one order cannot deadlock.
	slices.SortStableFunc(batch, func(a, b *write) int { return cmp.Compare(a.key, b.key) })
	// The others' writes must not fail because this caller's client went away.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), c.timeout)
	defer cancel()
	c.run(ctx, batch)
	return <-w.done
}

func (c *committer) run(ctx context.Context, batch []*write) {
	if len(batch) == 0 {
		return
	}
	err := c.store.Write(ctx, func(tx *store.Tx) error {
		for _, w := range batch {
			if err := w.change(ctx, tx); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil && len(batch) > 1 && !errors.Is(err, store.ErrUnavailable) && !errors.Is(err, store.ErrLocked) {
		// One write's fault is its own: halving finds it.
		c.run(ctx, batch[:len(batch)/2])
		c.run(ctx, batch[len(batch)/2:])
		return
	}
	for _, w := range batch {
		w.done <- err
	}
}
