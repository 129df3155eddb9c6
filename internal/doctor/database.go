package doctor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"runtime"
	"time"

	"github.com/tacit/tacit/internal/store"
)

const (
	// lockWait is how long a hook would wait: a store that is locked for longer is losing it.
	lockWait = 2 * time.Second
	// quietSpell is how long without a capture is worth a word.
	quietSpell = 14 * 24 * time.Hour
)

// Database checks that the store at path is sound, private and writable. It does not create one.
func Database(path string) Check {
	return Check{Name: "database", Run: func(ctx context.Context) []Finding {
		err := WithStore(ctx, path, func(db *store.Store) error {
			if err := db.CheckIntegrity(ctx); err != nil {
				return err
			}
			if err := db.CheckWritable(ctx); err != nil {
				return err
			}
			return db.FinishPurge(ctx)
		})
		info, statErr := os.Stat(path)
		switch {
		case errors.Is(statErr, fs.ErrNotExist):
			return []Finding{{Status: Warning, Message: "there is none yet at " + path, Remedy: "`tacit install`, or the first session, creates it."}}
		case err != nil || statErr != nil:
			return []Finding{{Status: Fault, Message: fmt.Sprintf("%s: %v", path, cmp.Or(err, statErr)), Remedy: storeRemedy(err)}}
		case runtime.GOOS != "windows" && info.Mode().Perm()&0o077 != 0:
			return []Finding{{
				Status: Warning, Message: "other users may read " + path, Remedy: "Make it owner-only with chmod 600.",
				Fix: func(context.Context) error { return os.Chmod(path, 0o600) },
			}}
		}
		return []Finding{Fine("%s is sound (%.1f MB)", path, float64(info.Size())/1e6)}
	}}
}

func storeRemedy(err error) string {
	const recovered = " What the hooks missed is then recovered from the transcripts."
	switch {
	case errors.Is(err, store.ErrLocked):
		return "End the program that holds it, such as an open sqlite3 shell." + recovered
	case errors.Is(err, store.ErrFull):
		return "Free some space on that disk." + recovered
	case errors.Is(err, store.ErrCorrupt):
		return "Tacit leaves it as it is. Restore a backup, or move it and its -wal and -shm files aside and run `tacit import`."
	case errors.Is(err, store.ErrNewer):
		return "Upgrade Tacit and run `tacit install`. The database is unchanged."
	}
	return "Make the file and its folder yours, and writable." + recovered
}

// LastCapture says when a session was last captured.
func LastCapture(path string) Check {
	return Check{Name: "capture", Run: func(ctx context.Context) []Finding {
		var last time.Time
		err := WithStore(ctx, path, func(db *store.Store) (err error) {
			last, err = db.LastCapture(ctx)
			return err
		})
		const remedy = "Hooks are read when Claude Code starts: start a new session, and check again after its first turn."
		switch {
		case err != nil:
			return nil // [Database] has said why
		case last.IsZero():
			return []Finding{{Status: Warning, Message: "nothing has been captured yet", Remedy: remedy}}
		case time.Since(last) > quietSpell:
			return []Finding{{Status: Warning, Message: "nothing has been captured since " + stamp(last), Remedy: remedy}}
		}
		return []Finding{Fine("last at %s", stamp(last))}
	}}
}

func stamp(at time.Time) string { return at.UTC().Format(time.RFC3339) }

// WithStore opens the store at path for a check, unless there is none.
func WithStore(ctx context.Context, path string, use func(*store.Store) error) error {
	if _, err := os.Stat(path); err != nil {
		return err
	}
	db, err := store.Open(ctx, path, store.Options{LockWait: lockWait})
	if err != nil {
		return err
	}
	return cmp.Or(use(db), db.Close())
}
