package remote

import (
	"context"
	"errors"
	"time"

	"github.com/tacit/tacit/internal/filelock"
)

// ErrQueued says that another sync is already waiting its turn, and will see all that this one would.
var ErrQueued = errors.New("another sync is waiting")

// Lock waits until no other sync uses the data folder.
func Lock(ctx context.Context, dataDir string) (release func() error, err error) {
	for {
		if release, err := filelock.Try(dataDir, "sync.lock"); release != nil || err != nil {
			return release, err
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(25 * time.Millisecond):
		}
	}
}

// LockOrLeave is [Lock] for the syncs that hooks start. One may wait, since the one
// that runs may be past the newest change; any more are [ErrQueued].
func LockOrLeave(ctx context.Context, dataDir string) (release func() error, err error) {
	leave, err := filelock.Try(dataDir, "sync-queue.lock")
	if err != nil {
		return nil, err
	}
	if leave == nil {
		return nil, ErrQueued
	}
	defer leave() //nolint:errcheck // nothing was written
	return Lock(ctx, dataDir)
}
