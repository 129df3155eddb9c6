package store

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"strconv"
	"strings"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/project"
)

const selectProjects = "SELECT id, org_id, name FROM projects WHERE "

func projectFields(p *memory.Project) []any { return []any{&p.ID, &p.OrgID, &p.Name} }

// Project returns the project with this id, without its aliases.
func (r Reader) Project(ctx context.Context, id int64) (memory.Project, error) {
	return one(ctx, r, projectFields, selectProjects+"id = ?", id)
}

// ProjectNamed returns an organisation's project, without its aliases. Letter case does not matter.
func (r Reader) ProjectNamed(ctx context.Context, orgID int64, name string) (memory.Project, error) {
	p, err := one(ctx, r, projectFields, selectProjects+"org_id = ? AND name = ?", orgID, strings.ToLower(name))
	if err != nil {
		return p, fmt.Errorf("project %q: %w", name, err)
	}
	return p, nil
}

// ProjectID is [Reader.ProjectNamed] for a caller that needs only the id.
func (r Reader) ProjectID(ctx context.Context, orgID int64, name string) (int64, error) {
	return one(ctx, r, column[int64], "SELECT id FROM projects WHERE org_id = ? AND name = ?", orgID, strings.ToLower(name))
}

// Projects returns the projects in scope by name, with their aliases.
func (r Reader) Projects(ctx context.Context, scope Scope) ([]memory.Project, error) {
	where := scope.conditions("id")
	projects, err := all(ctx, r, projectFields, selectProjects+where.String()+" ORDER BY name", where.args...)
	if err != nil {
		return nil, err
	}
	where = scope.conditions("project_id")
	aliases, err := all(ctx, r, aliasFields, selectAliases+where.String()+" ORDER BY alias", where.args...)
	byProject := map[int64][]string{}
	for _, a := range aliases {
		byProject[a.projectID] = append(byProject[a.projectID], a.alias)
	}
	for i := range projects {
		projects[i].Aliases = byProject[projects[i].ID]
	}
	return projects, err
}

type projectAlias struct {
	alias     string
	projectID int64
}

const selectAliases = "SELECT alias, project_id FROM aliases WHERE "

func aliasFields(a *projectAlias) []any { return []any{&a.alias, &a.projectID} }

// FindProject returns the project of a place, as [project.Choose] has it, or [ErrNotFound]. It writes nothing.
func (r Reader) FindProject(ctx context.Context, orgID int64, place memory.Place) (memory.Project, error) {
	p, _, err := r.findProject(ctx, orgID, place)
	return p, err
}

// findProject also returns the aliases that the project should gain.
func (r Reader) findProject(ctx context.Context, orgID int64, place memory.Place) (p memory.Project, unlearned []string, err error) {
	if place.Named || len(place.Aliases) == 0 {
		p, err = r.ProjectNamed(ctx, orgID, place.Name)
		return p, nil, err
	}
	known, err := r.knownOf(ctx, orgID, project.Aliases(place))
	if err != nil {
		return p, nil, err
	}
	id, err := project.Choose(place, known)
	switch {
	case err != nil:
	case id == 0:
		p, err = r.unclaimedProject(ctx, orgID, strings.ToLower(place.Name))
	default:
		p, err = r.Project(ctx, id)
	}
	return p, project.NewAliases(place, known), err
}

func (r Reader) knownOf(ctx context.Context, orgID int64, aliases []string) (project.Known, error) {
	known := project.Known{
		Owners: map[string]int64{},
		AliasesOf: func(id int64) ([]string, error) {
			return all(ctx, r, column[string], "SELECT alias FROM aliases WHERE org_id = ? AND project_id = ?", orgID, id)
		},
	}
	where := &conditions{}
	where.add("org_id = ?", orgID)
	oneOf(where, "alias", aliases)
	owned, err := all(ctx, r, aliasFields, selectAliases+where.String(), where.args...)
	for _, a := range owned {
		known.Owners[a.alias] = a.projectID
	}
	return known, err
}

// unclaimedProject returns the project of this name if it has no alias, as one restored from an export may not.
func (r Reader) unclaimedProject(ctx context.Context, orgID int64, name string) (memory.Project, error) {
	return one(ctx, r, projectFields, selectProjects+"org_id = ? AND name = ? AND id NOT IN (SELECT project_id FROM aliases)", orgID, name)
}

// EnsureProject returns the project of a place, creating it and learning new aliases as needed.
// A place without aliases selects a project by its name.
func (tx *Tx) EnsureProject(ctx context.Context, orgID int64, place memory.Place) (memory.Project, error) {
	p, unlearned, err := tx.findProject(ctx, orgID, place)
	if errors.Is(err, ErrNotFound) && tx.dialect == postgres {
		if err := tx.Lock(ctx, "projects of "+strconv.FormatInt(orgID, 10)); err != nil {
			return p, err
		}
		p, unlearned, err = tx.findProject(ctx, orgID, place)
	}
	if errors.Is(err, ErrNotFound) {
		p, err = tx.createProject(ctx, orgID, project.Names(place))
	}
	if err != nil {
		return p, err
	}
	return p, tx.AddAliases(ctx, p, unlearned)
}

// createProject takes the first of the names that is free, or whose project is unclaimed.
func (tx *Tx) createProject(ctx context.Context, orgID int64, names iter.Seq[string]) (p memory.Project, err error) {
	for name := range names {
		_, err = tx.ProjectNamed(ctx, orgID, name)
		if errors.Is(err, ErrNotFound) {
			return one(ctx, tx.Reader, projectFields, "INSERT INTO projects (org_id, name) VALUES (?, ?) RETURNING id, org_id, name", orgID, name)
		}
		if err == nil {
			p, err = tx.unclaimedProject(ctx, orgID, name)
		}
		if !errors.Is(err, ErrNotFound) {
			break
		}
	}
	return p, err
}

// AddAliases gives a project those of the aliases that no project has yet.
func (tx *Tx) AddAliases(ctx context.Context, p memory.Project, aliases []string) error {
	for _, alias := range aliases {
		err := tx.run(ctx, "INSERT INTO aliases (org_id, alias, project_id) VALUES (?, ?, ?) ON CONFLICT DO NOTHING",
			p.OrgID, alias, p.ID)
		if err != nil {
			return err
		}
	}
	return nil
}
