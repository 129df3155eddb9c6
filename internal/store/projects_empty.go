package store

import (
	"context"

	"github.com/tacit/tacit/internal/memory"
)

// neverUsed holds for a project that has only ever had grants, such as one made by mistyping a name.
const neverUsed = `org_id = ? AND seq = 0 AND forgotten_at = 0
	AND NOT EXISTS (SELECT 1 FROM aliases WHERE project_id = projects.id) AND NOT EXISTS (SELECT 1 FROM links WHERE project_id = projects.id)
	AND NOT EXISTS (SELECT 1 FROM sessions WHERE project_id = projects.id) AND NOT EXISTS (SELECT 1 FROM secrets WHERE project_id = projects.id)
	AND NOT EXISTS (SELECT 1 FROM reveals WHERE project_id = projects.id)`

// UnusedProjects returns an organisation's projects that have never held anything, by name.
func (r Reader) UnusedProjects(ctx context.Context, orgID int64) ([]memory.Project, error) {
	return all(ctx, r, projectFields, selectProjects+neverUsed+" ORDER BY name", orgID)
}

// DeleteUnusedProject removes a project with its grants if it has never held anything, and reports whether it did.
func (tx *Tx) DeleteUnusedProject(ctx context.Context, p memory.Project) (bool, error) {
	if err := tx.LockProject(ctx, p.ID); err != nil {
		return false, err
	}
	unused, err := tx.exists(ctx, selectProjects+neverUsed+" AND id = ?", p.OrgID, p.ID)
	if err != nil || !unused {
		return false, err
	}
	return true, tx.DeleteProject(ctx, p.ID)
}
