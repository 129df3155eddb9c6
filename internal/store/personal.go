package store

import (
	"context"
	"errors"
	"slices"

	"github.com/tacit/tacit/internal/memory"
)

// Personal returns the project of the user's personal memories, or [ErrNotFound] if there never were any.
func (r Reader) Personal(ctx context.Context) (memory.Project, error) {
	return r.ProjectNamed(ctx, memory.LocalOrg, memory.PersonalProject)
}

// WithPersonal widens a scope of the user's own store by their personal memories, which apply in every project.
// A server must not call it: there the project is one like any other, and needs a grant.
func (r Reader) WithPersonal(ctx context.Context, scope Scope) (Scope, error) {
	if scope.ProjectIDs == nil {
		return scope, nil
	}
	personal, err := r.Personal(ctx)
	if errors.Is(err, ErrNotFound) {
		return scope, nil
	}
	if err == nil && !slices.Contains(scope.ProjectIDs, personal.ID) {
		scope.ProjectIDs = append(slices.Clone(scope.ProjectIDs), personal.ID)
	}
	return scope, err
}

// IsShared reports whether a remote holds a memory.
func (r Reader) IsShared(ctx context.Context, m memory.Memory) (bool, error) {
	return r.exists(ctx, "SELECT 1 FROM copies WHERE remote IN (SELECT remote FROM links WHERE project_id = ?) AND memory_id = ? AND shared",
		m.ProjectID, m.ID)
}

// fromSession selects the memories that came from a session, by its id and its project: those of that
// project and the personal ones. The project is known by its alias, which a server's namesake lacks.
const fromSession = "source_ref = ? AND (project_id + 0 = ? OR project_id + 0 IN (SELECT project_id FROM aliases WHERE org_id = 1 AND alias = '" +
	memory.AliasPersonal + "'))"
