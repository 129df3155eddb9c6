package store

import (
	"context"
	"time"

	"github.com/tacit/tacit/internal/memory"
)

// RenameProject gives a project another name; one that is taken is [ErrConflict].
func (tx *Tx) RenameProject(ctx context.Context, projectID int64, name string) error {
	return tx.run(ctx, "UPDATE projects SET name = ? WHERE id = ?", name, projectID)
}

// ReplaceProject hides a project from every query, turns its sessions off and empties its vault. An empty project,
// which it returns, takes its name, repositories, grants and links, and notes that nothing older than at may be captured.
func (tx *Tx) ReplaceProject(ctx context.Context, old memory.Project, at time.Time) (memory.Project, error) {
	if err := tx.writeHeld(ctx); err != nil {
		return old, err
	}
	// No organisation has a negative id, so no scope includes the project any more.
	if err := tx.run(ctx, "UPDATE projects SET org_id = -id WHERE id = ?", old.ID); err != nil {
		return old, err
	}
	empty, err := one(ctx, tx.Reader, projectFields, `INSERT INTO projects (org_id, name, forgotten_at, seq)
		VALUES (?, ?, ?, (SELECT seq FROM projects WHERE id = ?)) RETURNING id, org_id, name`, old.OrgID, old.Name, micros(at), old.ID)
	if err != nil {
		return old, err
	}
	if err := tx.moveRows(ctx, old.ID, empty.ID, "aliases", "private_tokens", "reveals", "grants", "write_starts", "links", "checkpoints"); err != nil {
		return old, err
	}
	tx.PurgeEverywhere()
	return empty, tx.runAll(ctx, []string{blankSessions + "project_id = ?", "DELETE FROM secrets WHERE project_id = ?"}, old.ID)
}

// RedirectProject moves a project's repositories, sessions and vault into another, so that what is captured
// from now on goes there. Two vaults with a secret of the same name are [ErrConflict].
func (tx *Tx) RedirectProject(ctx context.Context, from, into int64) error {
	return tx.moveRows(ctx, from, into, "aliases", "sessions", "private_tokens", "secrets", "reveals")
}

func (tx *Tx) moveRows(ctx context.Context, from, into int64, tables ...string) error {
	for _, table := range tables {
		if err := tx.run(ctx, "UPDATE "+table+" SET project_id = ? WHERE project_id = ?", into, from); err != nil {
			return err
		}
	}
	return nil
}

// AnySession returns the id of one of a project's sessions, or [ErrNotFound].
func (r Reader) AnySession(ctx context.Context, projectID int64) (string, error) {
	return one(ctx, r, column[string], "SELECT id FROM sessions WHERE project_id = ? ORDER BY started_at LIMIT 1", projectID)
}

// SessionAfter returns the id that follows another among a project's sessions, or [ErrNotFound].
func (r Reader) SessionAfter(ctx context.Context, projectID int64, id string) (string, error) {
	return one(ctx, r, column[string], "SELECT id FROM sessions WHERE project_id + 0 = ? AND id > ? ORDER BY id LIMIT 1", projectID, id)
}

// MoveSession does a step of moving a session, with all that it recorded but its memories,
// from one project into another. It reports whether there may be more.
func (tx *Tx) MoveSession(ctx context.Context, sessionID string, from, into int64) (more bool, err error) {
	const ofSession = " WHERE session_id = ? AND project_id + 0 = ?"
	moved, err := tx.exec(ctx, "UPDATE occurrences SET project_id = ? WHERE num IN (SELECT num FROM occurrences"+ofSession+
		tx.dialect.page(stepRows, 0)+")", into, sessionID, from)
	if err != nil || moved == stepRows {
		return true, err
	}
	return false, tx.runAll(ctx, []string{
		"UPDATE turns SET project_id = ?" + ofSession, "UPDATE injections SET project_id = ?" + ofSession,
		"UPDATE fixes SET project_id = ?" + ofSession, "UPDATE sessions SET project_id = ? WHERE id = ? AND project_id + 0 = ?",
	}, into, sessionID, from)
}

// DeleteProject removes a project that a [Job] has emptied.
func (tx *Tx) DeleteProject(ctx context.Context, projectID int64) error {
	if err := tx.writeHeld(ctx); err != nil {
		return err
	}
	return tx.runAll(ctx, []string{
		"DELETE FROM fixes WHERE project_id = ?", "DELETE FROM secrets WHERE project_id = ?", "DELETE FROM grants WHERE project_id = ?",
		"DELETE FROM write_starts WHERE project_id = ?", "DELETE FROM links WHERE project_id = ?",
		"DELETE FROM checkpoints WHERE project_id = ?", "DELETE FROM projects WHERE id = ?",
	}, projectID)
}

// IndexedMemories counts the memories of a project, and of the whole store, whatever their status.
func (r Reader) IndexedMemories(ctx context.Context, projectID int64) (own, total int, err error) {
	if err := r.writeHeld(ctx); err != nil {
		return 0, 0, err
	}
	counts, err := one(ctx, r, func(n *[2]int) []any { return []any{&n[0], &n[1]} },
		"SELECT indexed_count, (SELECT CAST(SUM(indexed_count) AS BIGINT) FROM projects) FROM projects WHERE id = ?", projectID)
	return counts[0], counts[1], err
}

// ProjectSize says how much a project holds.
type ProjectSize struct {
	Memories     int       `json:"memories"` // active and draft
	Sessions     int       `json:"sessions"`
	LastActiveAt time.Time `json:"last_active_at,omitzero"`
}

// ProjectSize counts a project's live memories and its sessions.
func (r Reader) ProjectSize(ctx context.Context, projectID int64) (ProjectSize, error) {
	return one(ctx, r, func(s *ProjectSize) []any { return []any{&s.Memories, &s.Sessions, timeField{&s.LastActiveAt}} },
		`SELECT (SELECT COUNT(*) FROM memories WHERE project_id = ? AND status IN ('active', 'draft')), COUNT(*), MAX(active_at)
		FROM sessions WHERE project_id = ? AND state <> 'off'`, projectID, projectID)
}
