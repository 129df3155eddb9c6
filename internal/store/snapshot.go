package store

import (
	"context"
	"errors"
	"os"

	sqlitefile "github.com/tacit/tacit/internal/store/sqlite"
)

// Snapshot writes a SQLite store, as it is at one moment, to an owner-only file. It holds up no writer.
func (s *Store) Snapshot(ctx context.Context, path string) error {
	if err := os.WriteFile(path, nil, 0o600); err != nil {
		return s.mapError(err)
	}
	return s.run(ctx, "VACUUM INTO ?", path)
}

// Replace gives the SQLite store at path, sound or damaged, the content of the one at source, and leaves nothing
// of its own in the files. Other processes may have it open. prepare runs first, with their writes kept out.
func Replace(ctx context.Context, path, source string, prepare func() error) error {
	if err := sqlitefile.Replace(ctx, path, source, prepare); err != nil {
		return Reader{causeOf: sqlitefile.CauseOf}.mapError(err)
	}
	s, err := Open(ctx, path, Options{Durable: true})
	if err != nil {
		return err
	}
	return errors.Join(sqlitefile.MarkCreated(path), s.Write(ctx, func(tx *Tx) error {
		tx.Purge()
		return nil
	}), s.Close())
}

// Totals count what a store holds, in all organisations.
type Totals struct {
	Memories int `json:"memories"` // of every status
	Sessions int `json:"sessions"`
	Projects int `json:"projects"`
	Secrets  int `json:"secrets"`
}

// Totals counts what the store holds.
func (r Reader) Totals(ctx context.Context) (Totals, error) {
	return one(ctx, r, func(t *Totals) []any { return []any{&t.Memories, &t.Sessions, &t.Projects, &t.Secrets} },
		`SELECT (SELECT COUNT(*) FROM memories), (SELECT COUNT(*) FROM sessions WHERE state <> 'off' AND started_at <> 0),
		(SELECT COUNT(*) FROM projects), (SELECT COUNT(*) FROM secrets)`)
}

// Tombstones returns a project's tombstones. Those of memories that no remote is known to hold are local,
// except in a server's store, whose members may hold any.
func (r Reader) Tombstones(ctx context.Context, projectID int64) ([]Tombstone, error) {
	return all(ctx, r, func(t *Tombstone) []any {
		return []any{&t.ID, &t.ProjectID, timeField{&t.At}, &t.ContentHash, &t.Local}
	},
		`SELECT id, project_id, at, content_hash, kept_local OR NOT EXISTS (SELECT 1 FROM tokens)
			AND NOT EXISTS (SELECT 1 FROM links l JOIN copies c ON c.remote = l.remote
			WHERE l.project_id = t.project_id AND c.memory_id = t.id AND c.shared) FROM tombstones t WHERE project_id = ? ORDER BY seq`, projectID)
}

// SessionsOff returns those of a project's sessions that are off.
func (r Reader) SessionsOff(ctx context.Context, projectID int64) ([]SessionRecord, error) {
	return all(ctx, r, sessionFields, selectSessions+"s.project_id = ? AND s.state = 'off'", projectID)
}
