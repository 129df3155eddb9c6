package cli

import (
	"context"
	"strings"

	"github.com/tacit/tacit/internal/app"
	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/retain"
	"github.com/tacit/tacit/internal/store"
)

// move is `tacit edit --scope`.
func (a *env) move(ctx context.Context, m memory.Memory, scope memory.Scope, projectName string) (memory.Memory, error) {
	local, err := a.app(ctx)
	if err != nil || m.Scope == scope {
		return m, err
	}
	var moved retain.Moved
	if scope == memory.ScopePersonal {
		moved, err = local.MakePersonal(ctx, m.ID)
	} else {
		moved, err = a.moveToProject(ctx, local, m, projectName)
	}
	if err != nil {
		return m, err
	}
	if scope == memory.ScopePersonal {
		a.notef("It now applies in every project.")
	} else {
		a.notef("It now applies in %s alone.", oneLine(moved.Memory.Project))
	}
	if moved.Copied && scope == memory.ScopePersonal {
		a.notef("%s is shared with a remote, so %s keeps it too, and the personal one has a new id.", memory.ShortID(m.ID), oneLine(m.Project))
	}
	for _, repeat := range moved.Superseded {
		a.notef("It stands for %s of %s.", memory.ShortID(repeat.ID), oneLine(repeat.Project))
	}
	return moved.Memory, nil
}

// moveToProject takes the project that is named, or else that of the working directory.
func (a *env) moveToProject(ctx context.Context, local app.App, m memory.Memory, name string) (retain.Moved, error) {
	if name != "" {
		into, err := a.findProject(ctx, name)
		if err != nil {
			return retain.Moved{}, err
		}
		return local.MoveToProject(ctx, m.ID, into)
	}
	into, err := local.ProjectFor(ctx, memory.LocalOrg, a.place(), "")
	if err != nil {
		return retain.Moved{}, err
	}
	return local.MoveToProject(ctx, m.ID, into)
}

// offerPersonal says how to make personal a rule that several projects have.
func (a *env) offerPersonal(rule retain.RepeatedRule) {
	a.notef("You gave this rule in %s: %s\n  `tacit edit %s --scope personal` makes it apply in every project.",
		oneLine(strings.Join(rule.Projects(), " and ")), oneLine(gistOf(rule.Memory)), memory.ShortID(rule.ID))
}

// offerRepeatsOf does so if a memory is such a rule.
func (a *env) offerRepeatsOf(ctx context.Context, m memory.Memory) error {
	local, err := a.app(ctx)
	if err != nil {
		return err
	}
	rule, err := local.RepeatsOf(ctx, m.ID)
	if rule != nil {
		a.offerPersonal(*rule)
	}
	return err
}

// offerRepeatedRules does so for each such rule that a project in scope has.
func (a *env) offerRepeatedRules(ctx context.Context, scope store.Scope) error {
	local, err := a.app(ctx)
	if err != nil {
		return err
	}
	rules, err := local.RepeatedRules(ctx)
	for _, rule := range rules {
		inScope := scope.Includes(rule.ProjectID)
		for _, repeat := range rule.Repeats {
			inScope = inScope || scope.Includes(repeat.ProjectID)
		}
		if inScope {
			a.offerPersonal(rule)
		}
	}
	return err
}
