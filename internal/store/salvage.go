package store

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strconv"
	"time"

	"github.com/tacit/tacit/internal/memory"
	sqlitefile "github.com/tacit/tacit/internal/store/sqlite"
)

// A Loss is what [Salvage] could not read of a table.
type Loss = sqlitefile.Loss

// Salvage makes a new SQLite store at path of all that can be read from a damaged one, which it leaves as it is.
func Salvage(ctx context.Context, damaged, path string) ([]Loss, error) {
	source, err := sqlitefile.OpenDamaged(damaged)
	if err != nil {
		return nil, err
	}
	defer source.Close()
	var losses []Loss
	// The header that names the format may be lost, so the newest format with the same tables is taken.
	for format, copied := Version, false; !copied; format-- {
		if format == 0 {
			return nil, fmt.Errorf("%w, or is not Tacit's: its tables are unknown", ErrNewer)
		}
		losses, copied, err = copyAsFormat(ctx, source, path, format)
		if err != nil {
			return nil, err
		}
	}
	s, err := Open(ctx, path, Options{})
	if err != nil {
		return nil, err
	}
	err = s.Write(ctx, func(tx *Tx) error { return tx.reconcile(ctx) })
	return losses, errors.Join(err, s.Close())
}

func copyAsFormat(ctx context.Context, source *sqlitefile.Damaged, path string, format int) (losses []Loss, copied bool, err error) {
	db, err := sqlitefile.Open(path, sqlitefile.Options{})
	if err != nil {
		return nil, false, err
	}
	tx := &Tx{Reader: Reader{conn: db, dialect: sqlite, causeOf: sqlitefile.CauseOf}}
	err = errors.Join(tx.run(ctx, "PRAGMA journal_mode = WAL"), tx.runMigrations(ctx, 0, format), tx.run(ctx, "PRAGMA user_version = "+strconv.Itoa(format)))
	if err == nil {
		copied, err = source.HasSchemaOf(ctx, db)
	}
	if err != nil || !copied {
		return nil, false, errors.Join(err, db.Close(), os.Remove(path))
	}
	losses, err = source.CopyInto(ctx, db, "tombstones", "projects", "orgs")
	return losses, true, errors.Join(tx.mapError(err), db.Close())
}

// reconcile makes salvaged tables agree with each other again.
func (tx *Tx) reconcile(ctx context.Context) error {
	now := time.Now()
	err := tx.run(ctx, "INSERT OR IGNORE INTO meta (name, value) VALUES (?, ?), (?, ?)", metaStoreID, memory.NewID(), MetaInstalledAt, metaTime(now))
	if err != nil {
		return err
	}
	if err := tx.run(ctx, "UPDATE tombstones SET at = ?, kept_local = NOT EXISTS (SELECT 1 FROM tokens) WHERE at = 0", micros(now)); err != nil {
		return err
	}
	const lostProjects = `SELECT project_id FROM (SELECT project_id FROM memories UNION SELECT project_id FROM sessions
		UNION SELECT project_id FROM aliases) WHERE project_id > 0 AND project_id NOT IN (SELECT id FROM projects)`
	err = tx.runAll(ctx, []string{
		"DELETE FROM memories WHERE id IN (SELECT id FROM tombstones)",
		"DELETE FROM revisions WHERE memory_id NOT IN (SELECT id FROM memories)",
		// Forgetting finds a session's rows through the session. One with only skipped turns had been forgotten.
		`INSERT OR IGNORE INTO sessions (id, project_id, state, started_at, ended_at, active_at, summary, marks)
			SELECT session_id, project_id, iif(MAX(kept), 'finalized', 'off'), MIN(at), MAX(at), MAX(at), '', '{}' FROM (
				SELECT session_id, project_id, started_at AS at, stage <> 'skipped' AS kept FROM turns
				UNION ALL SELECT session_id, project_id, at, TRUE FROM occurrences) GROUP BY session_id`,
		"DELETE FROM events WHERE session_id NOT IN (SELECT id FROM sessions)",
		// Where there are several organisations, a project whose own is unknown must not show in any of them.
		"INSERT OR IGNORE INTO orgs (id, name) VALUES (1, 'default')",
		"INSERT OR IGNORE INTO orgs (name) SELECT 'recovered' WHERE EXISTS (" + lostProjects + ") AND (SELECT COUNT(*) FROM orgs) > 1",
		`INSERT INTO projects (id, org_id, name) SELECT project_id, COALESCE((SELECT id FROM orgs WHERE name = 'recovered'), 1),
			'recovered-' || project_id FROM (` + lostProjects + ")",
		"UPDATE projects SET seq = max(seq, COALESCE((SELECT MAX(seq) FROM (" + selectChanges + "project_id = projects.id)), 0))",
		// The next sync then brings back what the other side still has: a client pulls all again, and a server's clients push.
		"UPDATE links SET state = json_remove(state, '$.pulled', '$.settled')",
		"DELETE FROM checkpoints",
		"UPDATE projects SET indexed_count = 0, indexed_bytes = 0, indexed_num_sum = 0, indexed_last = 0",
	})
	if err != nil {
		return err
	}
	ids, err := all(ctx, tx.Reader, column[string], "SELECT id FROM memories ORDER BY num")
	for _, id := range ids {
		entry, err := tx.indexEntry(ctx, id)
		if err != nil {
			return err
		}
		if err := tx.index(ctx, entry); err != nil {
			return err
		}
	}
	return err
}
