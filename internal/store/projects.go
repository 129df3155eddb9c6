package store

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/tacit/tacit/internal/memory"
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

// FindProject returns the project of a place, or [ErrNotFound]. It writes nothing.
func (r Reader) FindProject(ctx context.Context, orgID int64, place memory.Place) (memory.Project, error) {
	p, _, err := r.findProject(ctx, orgID, place)
	return p, err
}

// findProject also returns those of the place's aliases that no project has yet.
func (r Reader) findProject(ctx context.Context, orgID int64, place memory.Place) (p memory.Project, unknown []string, err error) {
	if place.Named || len(place.Aliases) == 0 {
		p, err = r.ProjectNamed(ctx, orgID, place.Name)
		return p, nil, err
	}
	names := slices.Concat(place.Aliases, place.Fingerprints)
	where := &conditions{}
	where.add("org_id = ?", orgID)
	oneOf(where, "alias", names)
	known, err := all(ctx, r, aliasFields, selectAliases+where.String(), where.args...)
	if err != nil {
		return p, nil, err
	}
	var id int64
	for rank, name := range names {
		i := slices.IndexFunc(known, func(a projectAlias) bool { return a.alias == name })
		if i < 0 {
			unknown = append(unknown, name)
			continue
		}
		if id != 0 {
			continue
		}
		accept := rank < len(place.Aliases)
		if !accept {
			if accept, err = r.foldersVanished(ctx, known[i].projectID); err != nil {
				return p, nil, err
			}
		}
		if accept {
			id = known[i].projectID
		}
	}
	if id == 0 { // a project that only has a name, as one restored from an export, is this place's
		p, err = one(ctx, r, projectFields, selectProjects+"org_id = ? AND name = ? AND id NOT IN (SELECT project_id FROM aliases)",
			orgID, strings.ToLower(place.Name))
		return p, unknown, err
	}
	p, err = r.Project(ctx, id)
	return p, unknown, err
}

func (r Reader) foldersVanished(ctx context.Context, projectID int64) (bool, error) {
	aliases, err := all(ctx, r, aliasFields, selectAliases+"project_id = ?", projectID)
	return !slices.ContainsFunc(aliases, func(a projectAlias) bool {
		folder, isFolder := strings.CutPrefix(a.alias, memory.AliasPath)
		if !isFolder {
			return false
		}
		_, err := os.Stat(folder)
		return !errors.Is(err, fs.ErrNotExist)
	}), err
}

// EnsureProject returns the project of a place, creating it and learning new aliases as needed.
// A place without aliases selects a project by its name.
func (tx *Tx) EnsureProject(ctx context.Context, orgID int64, place memory.Place) (memory.Project, error) {
	p, unknown, err := tx.findProject(ctx, orgID, place)
	if errors.Is(err, ErrNotFound) && tx.dialect == postgres {
		if err := tx.Lock(ctx, "projects of "+strconv.FormatInt(orgID, 10)); err != nil {
			return p, err
		}
		p, unknown, err = tx.findProject(ctx, orgID, place)
	}
	if errors.Is(err, ErrNotFound) {
		p, err = tx.createProject(ctx, orgID, place)
	}
	if err != nil {
		return p, err
	}
	return p, tx.AddAliases(ctx, p, unknown)
}

// createProject makes the name unique with a number. A project that only has
// a name, as one restored from an export, is adopted by the first place so named.
func (tx *Tx) createProject(ctx context.Context, orgID int64, place memory.Place) (memory.Project, error) {
	base := strings.ToLower(place.Name)
	for n, name := 2, base; ; n, name = n+1, base+"-"+strconv.Itoa(n) {
		p, err := tx.ProjectNamed(ctx, orgID, name)
		if errors.Is(err, ErrNotFound) {
			return one(ctx, tx.Reader, projectFields,
				"INSERT INTO projects (org_id, name) VALUES (?, ?) RETURNING id, org_id, name", orgID, name)
		}
		if err != nil {
			return p, err
		}
		if taken, err := tx.exists(ctx, selectAliases+"project_id = ?", p.ID); err != nil || !taken {
			return p, err
		}
	}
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

// LockProject makes other writers of the project's memories wait until this transaction ends.
func (tx *Tx) LockProject(ctx context.Context, projectID int64) error {
	if tx.dialect == sqlite {
		return nil
	}
	return tx.run(ctx, "SELECT 1 FROM projects WHERE id = ? FOR UPDATE", projectID)
}

// nextChange numbers a change to a project's memories. The row stays locked until
// the commit, so changes become visible in the order of their numbers.
func (tx *Tx) nextChange(ctx context.Context, projectID int64) (int64, error) {
	seq, err := one(ctx, tx.Reader, column[int64], "UPDATE projects SET seq = seq + 1 WHERE id = ? RETURNING seq", projectID)
	if err != nil {
		return 0, fmt.Errorf("project %d: %w", projectID, err)
	}
	return seq, nil
}
