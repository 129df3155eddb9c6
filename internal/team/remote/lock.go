package remote

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"
)

// ErrQueued says that another sync is already waiting its turn, and will see all that this one would.
var ErrQueued = errors.New("another sync is waiting")

// Lock waits until no other sync uses the data folder. The system releases the lock of a process that dies.
func Lock(ctx context.Context, dataDir string) (release func() error, err error) {
	for {
		if release, err := tryLock(dataDir, "sync.lock"); release != nil || err != nil {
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
	leave, err := tryLock(dataDir, "sync-queue.lock")
	if err != nil {
		return nil, err
	}
	if leave == nil {
		return nil, ErrQueued
	}
	defer leave() //nolint:errcheck // nothing was written
	return Lock(ctx, dataDir)
}

// tryLock returns nil if another process has the lock.
func tryLock(dir, name string) (release func() error, err error) {
	file, err := os.OpenFile(filepath.Join(dir, name), os.O_CREATE|os.O_RDWR, 0o600)
	if err != nil {
		return nil, fmt.Errorf("lock out other syncs: %w", err)
	}
	if got, err := lockFile(file); !got {
		return nil, errors.Join(err, file.Close())
	}
	return file.Close, nil
}
