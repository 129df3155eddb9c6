package doctor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/tacit/tacit/internal/retain"
	"github.com/tacit/tacit/internal/setup/backup"
	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/internal/store/sqlite"
)

const (
	// lockWait is how long a hook would wait: a store that is locked for longer makes hooks fail.
	lockWait = 2 * time.Second
	// maxSilence is how long without a capture earns a warning.
	maxSilence = 14 * 24 * time.Hour
)

// Database checks that the store at path is sound, private, writable and on a local disk. It does not create one.
func Database(path string) Check {
	return Check{Name: "database", Run: (&databaseCheck{path: path}).run}
}

type databaseCheck struct {
	path     string
	salvaged *backup.Salvaged // set by the fix, for the look that follows it
}

func (c *databaseCheck) run(ctx context.Context) []Finding {
	findings := []Finding{c.soundness(ctx)}
	if c.salvaged != nil {
		findings = append(findings, salvageReport(*c.salvaged))
	} else if aside := backup.SetAside(c.path); len(aside) > 0 {
		findings = append(findings, Finding{
			Status: Warning, Message: "earlier copies of the store are set aside: " + strings.Join(aside, ", "),
			Remedy: "What you forget or scrub stays in them. Delete them when you no longer need them.",
		})
	}
	if kind := sqlite.NetworkFileSystem(filepath.Dir(c.path)); kind != "" {
		findings = append(findings, Finding{
			Status: Warning, Message: fmt.Sprintf("%s is on a network file system (%s), where SQLite can damage it", filepath.Dir(c.path), kind),
			Remedy: "Move the folder to a local disk, and point XDG_DATA_HOME or TACIT_HOME at it. To share memories between machines, use `tacit remote`.",
		})
	}
	return findings
}

func (c *databaseCheck) soundness(ctx context.Context) Finding {
	var job store.Job
	err := WithStore(ctx, c.path, func(db *store.Store) (err error) {
		if err := db.CheckIntegrity(ctx); err != nil {
			return err
		}
		if err := db.CheckWritable(ctx); err != nil {
			return err
		}
		job, err = db.Job(ctx)
		return cmp.Or(err, db.FinishPurge(ctx))
	})
	info, statErr := os.Stat(c.path)
	switch {
	case errors.Is(statErr, fs.ErrNotExist):
		return Finding{Status: Warning, Message: "there is none yet at " + c.path, Remedy: "`tacit install`, or the first session, creates it."}
	case errors.Is(err, store.ErrCorrupt):
		return Finding{
			Status: Fault, Message: fmt.Sprintf("%s: %v", c.path, err), Fix: c.salvage,
			Remedy: "`tacit doctor --fix` salvages what can be read, and sets the damaged file aside. `tacit restore FILE` goes back to a backup.",
		}
	case err != nil || statErr != nil:
		return Finding{Status: Fault, Message: fmt.Sprintf("%s: %v", c.path, cmp.Or(err, statErr)), Remedy: storeRemedy(err)}
	case job.Kind != "":
		return Finding{
			Status: Warning, Message: fmt.Sprintf("the job to %s %s is not finished", job.Kind, job.Name), Fix: c.finishJob,
			Remedy: "Unless its command is still running, run that again, or `tacit doctor --fix`. Each session's end also does a part.",
		}
	case runtime.GOOS != "windows" && info.Mode().Perm()&0o077 != 0:
		return Finding{
			Status: Warning, Message: "other users may read " + c.path, Remedy: "Make it owner-only with chmod 600.",
			Fix: func(context.Context) error { return os.Chmod(c.path, 0o600) },
		}
	}
	return Fine("%s is sound (%.1f MB)", c.path, float64(info.Size())/1e6)
}

func (c *databaseCheck) finishJob(ctx context.Context) error {
	return WithStore(ctx, c.path, func(db *store.Store) error { return retain.Service{Store: db}.FinishJob(ctx, time.Time{}) })
}

func (c *databaseCheck) salvage(ctx context.Context) error {
	salvaged, err := backup.Salvage(ctx, c.path)
	if err == nil {
		c.salvaged = &salvaged
	}
	return err
}

func salvageReport(s backup.Salvaged) Finding {
	finding := Finding{
		Status: Warning, Remedy: "The damaged file is " + s.SetAside + ". What you forget stays in it, so delete it when you no longer need it.",
	}
	switch lost := s.Lost(); {
	case lost == "":
		finding.Message = fmt.Sprintf("salvaged all memories (%d) and sessions (%d); nothing was lost", s.Memories, s.Sessions)
		return finding
	case s.Totals == store.Totals{}:
		finding.Message = "nothing could be salvaged, so all that it held is lost, and the store is new"
	default:
		finding.Message = fmt.Sprintf("salvaged %d of the memories and %d of the sessions; lost %s", s.Memories, s.Sessions, lost)
	}
	finding.Remedy += " `tacit restore` goes back to a backup, and `tacit import` reads an export or your transcripts."
	if s.LostTombstones() {
		finding.Remedy += " Either may now bring back what you had forgotten."
	}
	return finding
}

func storeRemedy(err error) string {
	const recovered = " What the hooks missed is then recovered from the transcripts."
	switch {
	case errors.Is(err, store.ErrLocked):
		return "End the program that holds it, such as an open sqlite3 shell." + recovered
	case errors.Is(err, store.ErrFull):
		return "Free some space on that disk." + recovered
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
		const remedy = "Hooks are read when the agent starts: start a new session, and check again after its first turn."
		switch {
		case err != nil:
			return nil // [Database] has said why
		case last.IsZero():
			return []Finding{{Status: Warning, Message: "nothing has been captured yet", Remedy: remedy}}
		case time.Since(last) > maxSilence:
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
