package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tacit/tacit/internal/app"
	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/retain"
	"github.com/tacit/tacit/internal/store"
)

// memories returns the service that changes the user's own memories.
func (a *env) memories(ctx context.Context) (retain.Service, error) {
	local, err := a.app(ctx)
	if err == nil && local.LocalCaller(memory.Place{}).InSession {
		return retain.Service{Store: local.Store, Actor: "agent", ByAgent: true}, nil
	}
	return retain.Service{Store: local.Store, Actor: "user"}, err
}

// writer says who is about to change memories, or why an agent may not do so here and now.
func (a *env) writer(ctx context.Context) (app.App, app.Caller, error) {
	local, err := a.app(ctx)
	if err != nil {
		return local, app.Caller{}, err
	}
	by := local.LocalCaller(a.place())
	if by.InSession {
		err = local.Permit(by.Place.Root, ".", true)
	}
	return local, by, err
}

// findMemory returns the memory whose id starts with prefix, in whatever project, and the service to change it with.
func (a *env) findMemory(ctx context.Context, prefix string) (memory.Memory, retain.Service, error) {
	service, err := a.memories(ctx)
	if err != nil {
		return memory.Memory{}, service, err
	}
	m, err := service.Store.FindMemory(ctx, store.Scope{}, strings.Trim(prefix, "[]"))
	return m, service, withHint(err, "`tacit list --all --status all` shows the ids")
}

// findProject returns the user's project of this name.
func (a *env) findProject(ctx context.Context, name string) (memory.Project, error) {
	db, err := a.openStore(ctx)
	if err != nil {
		return memory.Project{}, err
	}
	p, err := db.ProjectNamed(ctx, memory.LocalOrg, strings.TrimSpace(name))
	return p, withHint(err, "`tacit project` lists them")
}

// withHint says where to look for what was not found.
func withHint(err error, hint string) error {
	if errors.Is(err, store.ErrNotFound) {
		return fmt.Errorf("%w; %s", err, hint)
	}
	return err
}

// scopeFlags choose the projects that a command looks at.
type scopeFlags struct {
	project string
	all     bool
}

func (f *scopeFlags) add(command *cobra.Command) {
	command.Flags().StringVarP(&f.project, "project", "p", "", "the project's `name` (default: that of the working directory)")
	command.Flags().BoolVarP(&f.all, "all", "a", false, "all projects")
}

// here reports whether the flags leave the choice to the working directory.
func (f *scopeFlags) here() bool { return !f.all && f.project == "" }

// scope is empty in a folder where nothing was ever kept.
func (f *scopeFlags) scope(ctx context.Context, a *env) (store.Scope, error) {
	switch {
	case f.all && f.project != "":
		return store.Scope{}, usagef("give --project or --all, not both")
	case f.all:
		return store.Scope{}, nil
	case f.project != "":
		p, err := a.findProject(ctx, f.project)
		return store.In(p), err
	}
	p, err := a.currentProject(ctx)
	if errors.Is(err, store.ErrNotFound) {
		return store.Scope{ProjectIDs: []int64{}}, nil
	}
	return store.In(p), err
}

// noteNone says that nothing was found, and how to look further.
func (f *scopeFlags) noteNone(a *env, what string) {
	if f.here() {
		a.notef("No %s in this project; --all looks in every project.", what)
	} else {
		a.notef("No %s.", what)
	}
}

// table prints rows whose second column is the project, which is left out unless there may be several.
func (f *scopeFlags) table(a *env, header []string, rows [][]string) {
	if !f.all {
		header = append(header[:1], header[2:]...)
		for i, row := range rows {
			rows[i] = append(row[:1], row[2:]...)
		}
	}
	a.printTable(header, rows)
}

func addLimitFlag(command *cobra.Command, limit *int, fallback int) {
	command.Flags().IntVarP(limit, "limit", "n", fallback, "show at most `N`; 0 is no limit")
}

func checkLimit(limit int) error {
	if limit < 0 {
		return usagef("--limit takes a number from 0 up; 0 is no limit")
	}
	return nil
}
