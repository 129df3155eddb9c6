package app

import (
	"context"
	"errors"
	"slices"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/retain"
	"github.com/tacit/tacit/internal/store"
)

// The use cases of this file are for the user's own store. A server has no personal memories.

// ErrNoHome reports a personal memory that came from no project, so that the caller must name one.
const ErrNoHome = memory.InvalidError("name the project that the memory is to move into")

// PersonalProject returns the project of the user's personal memories, and creates it if need be.
func (a App) PersonalProject(ctx context.Context) (memory.Project, error) {
	return a.ProjectFor(ctx, memory.LocalOrg, memory.PersonalPlace(), "")
}

// MakePersonal has a memory apply in every project. If it is one of the [App.RepeatedRules], it stands for its repeats from now on.
func (a App) MakePersonal(ctx context.Context, id string) (retain.Moved, error) {
	rule, err := a.RepeatsOf(ctx, id)
	if err != nil {
		return retain.Moved{}, err
	}
	personal, err := a.PersonalProject(ctx)
	if err != nil {
		return retain.Moved{}, err
	}
	var repeats []string
	if rule != nil {
		repeats = rule.IDs()
	}
	return a.byUser().Move(ctx, id, personal, repeats...)
}

// MoveToProject has a personal memory apply in one project alone. The zero project is that of the session it came from.
func (a App) MoveToProject(ctx context.Context, id string, into memory.Project) (retain.Moved, error) {
	m, err := a.Store.Memory(ctx, id)
	if err != nil || m.Scope != memory.ScopePersonal {
		return retain.Moved{Memory: m}, err
	}
	if into.ID == 0 {
		session, err := a.Store.SessionRecord(ctx, m.SourceRef)
		if errors.Is(err, store.ErrNotFound) || err == nil && session.ProjectID == 0 {
			return retain.Moved{}, ErrNoHome
		}
		if err != nil {
			return retain.Moved{}, err
		}
		into = memory.Project{ID: session.ProjectID, Name: session.Project}
	}
	return a.byUser().Move(ctx, id, into)
}

// RepeatedRules returns the rules that the user gave in two or more projects, to be offered for [App.MakePersonal].
func (a App) RepeatedRules(ctx context.Context) ([]retain.RepeatedRule, error) {
	return a.byUser().RepeatedRules(ctx)
}

// RepeatsOf returns the one of the [App.RepeatedRules] that a memory belongs to, or nil.
func (a App) RepeatsOf(ctx context.Context, id string) (*retain.RepeatedRule, error) {
	rules, err := a.RepeatedRules(ctx)
	if i := slices.IndexFunc(rules, func(r retain.RepeatedRule) bool { return slices.Contains(r.IDs(), id) }); i >= 0 {
		return &rules[i], err
	}
	return nil, err
}

func (a App) byUser() retain.Service { return retain.Service{Store: a.Store, Actor: "user"} }
