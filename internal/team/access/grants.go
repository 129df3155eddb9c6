package access

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/store"
)

// Grants lists the grants of an admin's organisation.
func (s *Service) Grants(ctx context.Context, p Principal) ([]store.Grant, error) {
	if err := requireAdmin(p); err != nil {
		return nil, err
	}
	return s.Store.Grants(ctx, p.OrgID)
}

// WritesSince returns since when p has been able to write a project without a break. It is zero where that is not known.
func (s *Service) WritesSince(ctx context.Context, p Principal, project memory.Project) (time.Time, error) {
	if p.Admin || p.TokenID == "" {
		return time.Time{}, nil
	}
	return s.Store.WritesSince(ctx, p.OrgID, p.Name, project.ID)
}

// Grant sets what the tokens of a name may do in a project, or in [store.EveryProject].
// A project that does not exist yet is created empty, so the grant holds its id and survives a rename.
func (s *Service) Grant(ctx context.Context, p Principal, grant store.Grant) (stored store.Grant, err error) {
	if err := requireAdmin(p); err != nil {
		return stored, err
	}
	err = s.Store.Write(ctx, func(tx *store.Tx) (err error) {
		stored, err = putGrant(ctx, tx, p.OrgID, grant)
		return err
	})
	return stored, err
}

func putGrant(ctx context.Context, tx *store.Tx, orgID int64, grant store.Grant) (_ store.Grant, err error) {
	if grant.Name, err = CheckName("token's name", grant.Name); err != nil {
		return grant, err
	}
	grant.ProjectID = store.EveryProjectID
	if grant.Project != store.EveryProject {
		if grant.Project, err = ProjectName(grant.Project); err != nil {
			return grant, err
		}
		project, err := tx.EnsureProject(ctx, orgID, memory.Place{Name: grant.Project})
		if err != nil {
			return grant, err
		}
		grant.ProjectID = project.ID
	}
	return grant, tx.PutGrant(ctx, orgID, grant)
}

// RevokeGrant removes a name's grant on a project, or on [store.EveryProject], if it has one.
// A project that only a grant had created goes with its last one.
func (s *Service) RevokeGrant(ctx context.Context, p Principal, name, projectName string) error {
	if err := requireAdmin(p); err != nil {
		return err
	}
	name, err := CheckName("token's name", name)
	if err != nil {
		return err
	}
	project := memory.Project{ID: store.EveryProjectID}
	if strings.TrimSpace(projectName) != store.EveryProject {
		project, err = s.Project(ctx, p, Write, projectName)
		if errors.Is(err, store.ErrNotFound) {
			return nil
		}
		if err != nil {
			return err
		}
	}
	return s.Store.Write(ctx, func(tx *store.Tx) error {
		if err := tx.DeleteGrant(ctx, p.OrgID, name, project.ID); err != nil {
			return err
		}
		grants, err := tx.Grants(ctx, p.OrgID)
		if err == nil && !slices.ContainsFunc(grants, func(g store.Grant) bool { return g.ProjectID == project.ID }) {
			_, err = tx.DeleteUnusedProject(ctx, project)
		}
		return err
	})
}

// RemoveUnusedProject removes a project that has never held anything, with its grants.
func (s *Service) RemoveUnusedProject(ctx context.Context, p Principal, name string) error {
	if err := requireAdmin(p); err != nil {
		return err
	}
	project, err := s.Project(ctx, p, Write, name)
	if err != nil {
		return err
	}
	return s.Store.Write(ctx, func(tx *store.Tx) error {
		removed, err := tx.DeleteUnusedProject(ctx, project)
		if err == nil && !removed {
			return memory.InvalidError("the project is in use, so it stays")
		}
		return err
	})
}

// Describe says in words what a token may do.
func Describe(admin bool, grants []store.Grant) string {
	if admin {
		return "admin"
	}
	var parts []string
	for _, grant := range grants {
		switch {
		case grant.Read && grant.Write:
			parts = append(parts, "write "+grant.Project)
		case grant.Write:
			parts = append(parts, "only write "+grant.Project)
		case grant.Read:
			parts = append(parts, "read "+grant.Project)
		}
	}
	if len(parts) == 0 {
		return "no projects"
	}
	return strings.Join(parts, ", ")
}
