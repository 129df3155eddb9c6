package retain

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/privacy"
	"github.com/tacit/tacit/internal/store"
)

const maxProjectName = 200

// ProjectName returns a name as projects are stored under it.
func ProjectName(name string) (string, error) {
	if strings.TrimSpace(name) == store.EveryProject || new(privacy.Scrubber).Scrub(name).Rule != "" {
		return "", memory.InvalidError(`a project cannot be named "*", or anything that looks like a credential`)
	}
	name = strings.ToLower(strings.TrimSpace(name))
	if name == "" || utf8.RuneCountInString(name) > maxProjectName || strings.ContainsFunc(name, unicode.IsControl) {
		return "", memory.InvalidError(fmt.Sprintf("a project's name is one line of 1 to %d characters", maxProjectName))
	}
	return name, nil
}

// RenameProject gives a project another name. Its repository still finds it.
func (s Service) RenameProject(ctx context.Context, p memory.Project, name string) (memory.Project, error) {
	name, err := ProjectName(name)
	if err != nil {
		return p, err
	}
	err = s.Store.Write(ctx, func(tx *store.Tx) error { return tx.RenameProject(ctx, p.ID, name) })
	if errors.Is(err, store.ErrConflict) {
		return p, memory.InvalidError(fmt.Sprintf("a project named %q exists: choose another name, or merge the two", name))
	}
	p.Name = name
	return p, err
}

// MergeProjects moves all that one project has, its repositories included, into another.
func (s Service) MergeProjects(ctx context.Context, from, into memory.Project) error {
	if from.ID == into.ID || from.OrgID != into.OrgID {
		return memory.InvalidError("merging takes two different projects of one organisation")
	}
	return s.Store.Write(ctx, func(tx *store.Tx) error {
		for _, id := range []int64{min(from.ID, into.ID), max(from.ID, into.ID)} {
			if err := tx.LockProject(ctx, id); err != nil {
				return err
			}
		}
		err := tx.MergeProjects(ctx, from, into)
		if errors.Is(err, store.ErrConflict) {
			return memory.InvalidError("the two vaults have a secret of the same name: remove one with `tacit vault`, then merge")
		}
		return err
	})
}
