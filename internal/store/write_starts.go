package store

import (
	"context"
	"errors"
	"time"
)

// WritesSince returns since when a name has been able to write a project without a break,
// under one grant or several that overlapped. It is zero where that is not known.
func (r Reader) WritesSince(ctx context.Context, orgID int64, name string, projectID int64) (time.Time, error) {
	since, err := one(ctx, r, func(at *time.Time) []any { return []any{timeField{at}} },
		`SELECT write_since FROM grants WHERE org_id = ? AND name = ? AND project_id IN (?, ?) AND can_write
		UNION ALL SELECT since FROM write_starts WHERE org_id = ? AND name = ? AND project_id = ? ORDER BY 1 LIMIT 1`,
		orgID, name, projectID, EveryProjectID, orgID, name, projectID)
	if errors.Is(err, ErrNotFound) {
		return time.Time{}, nil
	}
	return since, err
}

// changeGrants runs a statement that changes a name's grants, and keeps the start of each project that the name can still write.
func (tx *Tx) changeGrants(ctx context.Context, orgID int64, name, statement string, args ...any) error {
	err := tx.run(ctx, `INSERT INTO write_starts (org_id, name, project_id, since)
		SELECT own.org_id, own.name, own.project_id, MIN(g.write_since) FROM grants own
		JOIN grants g ON g.org_id = own.org_id AND g.name = own.name AND g.project_id IN (own.project_id, ?) AND g.can_write
		WHERE own.org_id = ? AND own.name = ? AND own.project_id <> ? GROUP BY own.org_id, own.name, own.project_id
		ON CONFLICT (org_id, name, project_id) DO NOTHING`, EveryProjectID, orgID, name, EveryProjectID)
	if err != nil {
		return err
	}
	if err := tx.run(ctx, statement, args...); err != nil {
		return err
	}
	return tx.run(ctx, `DELETE FROM write_starts WHERE org_id = ? AND name = ? AND NOT EXISTS (SELECT 1 FROM grants g
		WHERE g.org_id = write_starts.org_id AND g.name = write_starts.name AND g.project_id IN (write_starts.project_id, ?) AND g.can_write)`,
		orgID, name, EveryProjectID)
}
