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

// MergeProjects moves all that one project has into another, and removes it.
// What moves is numbered as new changes of the project that takes it.
// Two vaults with a secret of the same name are [ErrConflict].
func (tx *Tx) MergeProjects(ctx context.Context, from, into memory.Project) error {
	if err := tx.moveIndexEntries(ctx, from.ID, into.ID); err != nil {
		return err
	}
	err := tx.runAll(ctx, []string{
		"UPDATE memories SET project_id = ?, seq = seq + (SELECT seq FROM projects WHERE id = ?) WHERE project_id = ?",
		"UPDATE tombstones SET project_id = ?, seq = seq + (SELECT seq FROM projects WHERE id = ?) WHERE project_id = ?",
		"UPDATE withdrawals SET project_id = ?, seq = seq + (SELECT seq FROM projects WHERE id = ?) WHERE project_id = ?",
	}, into.ID, into.ID, from.ID)
	if err != nil {
		return err
	}
	err = tx.run(ctx, "UPDATE projects SET seq = seq + (SELECT seq FROM projects WHERE id = ?) WHERE id = ?", from.ID, into.ID)
	if err != nil {
		return err
	}
	for _, table := range []string{"aliases", "fixes", "injections", "sessions", "turns", "occurrences", "private_tokens", "secrets", "reveals"} {
		if err := tx.run(ctx, "UPDATE "+table+" SET project_id = ? WHERE project_id = ?", into.ID, from.ID); err != nil {
			return err
		}
	}
	// Grants do not move: they would open the other project's memories to their holders.
	return tx.runAll(ctx, []string{
		"DELETE FROM grants WHERE project_id = ?", "DELETE FROM links WHERE project_id = ?",
		"DELETE FROM checkpoints WHERE project_id = ?", "DELETE FROM projects WHERE id = ?",
	}, from.ID)
}

func (tx *Tx) moveIndexEntries(ctx context.Context, from, into int64) error {
	ids, err := all(ctx, tx.Reader, column[string], "SELECT id FROM memories WHERE project_id = ?", from)
	if err != nil {
		return err
	}
	for _, id := range ids {
		entry, err := tx.indexEntry(ctx, id)
		if err != nil {
			return err
		}
		if err := tx.unindex(ctx, entry); err != nil {
			return err
		}
		entry.projectID = into
		if err := tx.index(ctx, entry); err != nil {
			return err
		}
	}
	return nil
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
