package store

import (
	"context"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/privacy"
)

const selectFixes = "SELECT id, project_id, session_id, turn_id, memory_id, signature, at, problem, remedy, files FROM fixes WHERE "

func fixFields(f *memory.Fix) []any {
	return []any{
		&f.ID, &f.ProjectID, &f.SessionID, &f.TurnID, &f.MemoryID, &f.Signature, timeField{&f.At},
		&f.Problem, &f.Remedy, asJSON(&f.Files),
	}
}

// FixesFor returns the last ways in which a project got rid of an error, newest first.
func (r Reader) FixesFor(ctx context.Context, projectID int64, signature string, limit int) ([]memory.Fix, error) {
	return all(ctx, r, fixFields, selectFixes+"project_id = ? AND signature = ? ORDER BY at DESC"+r.dialect.page(limit, 0),
		projectID, signature)
}

// FixesAnywhere is [Reader.FixesFor] in all of an organisation's projects.
func (r Reader) FixesAnywhere(ctx context.Context, orgID int64, signature string, limit int) ([]memory.Fix, error) {
	where := Scope{OrgID: orgID}.conditions("project_id")
	where.add("signature = ?", signature)
	return all(ctx, r, fixFields, selectFixes+where.String()+" ORDER BY at DESC"+r.dialect.page(limit, 0), where.args...)
}

// SessionFixes returns the fixes learned in a session, in order.
func (r Reader) SessionFixes(ctx context.Context, sessionID string) ([]memory.Fix, error) {
	return all(ctx, r, fixFields, selectFixes+"session_id = ? ORDER BY at, id", sessionID)
}

// PutFix stores a fix in place of any with its id, unless it or its draft was forgotten.
func (tx *Tx) PutFix(ctx context.Context, clean privacy.Clean[memory.Fix]) error {
	f := clean.Value()
	forgotten, err := tx.exists(ctx, "SELECT 1 FROM tombstones WHERE id IN (?, ?)", f.ID, f.MemoryID)
	if err != nil || forgotten {
		return err
	}
	return tx.run(ctx, `INSERT INTO fixes (id, project_id, session_id, turn_id, memory_id, signature, at, problem, remedy, files)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (id) DO UPDATE SET turn_id = excluded.turn_id,
		memory_id = excluded.memory_id, signature = excluded.signature, at = excluded.at, problem = excluded.problem,
		remedy = excluded.remedy, files = excluded.files`,
		f.ID, f.ProjectID, f.SessionID, f.TurnID, f.MemoryID, f.Signature, micros(f.At), f.Problem, f.Remedy, listJSON(f.Files))
}

// DeleteFix removes a fix.
func (tx *Tx) DeleteFix(ctx context.Context, id string) error {
	return tx.run(ctx, "DELETE FROM fixes WHERE id = ?", id)
}
