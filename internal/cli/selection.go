package cli

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/retain"
	"github.com/tacit/tacit/internal/store"
)

// memories returns the service that changes the user's own memories.
func (a *env) memories(ctx context.Context) (retain.Service, error) {
	db, err := a.openStore(ctx)
	return retain.Service{Store: db, Actor: "user"}, err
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

// filterFlags choose memories.
type filterFlags struct {
	scopeFlags
	types, statuses, tags []string
	since                 string
	limit                 int
}

func (f *filterFlags) add(command *cobra.Command, limit int) {
	f.scopeFlags.add(command)
	flags := command.Flags()
	flags.StringSliceVar(&f.types, "type", nil, "only these `types`: decision, error, learning, context, pattern, solution, pitfall")
	flags.StringArrayVar(&f.tags, "tag", nil, "only with this `tag`; repeat it to ask for several")
	flags.StringSliceVar(&f.statuses, "status", nil, "these `statuses`: active, draft, superseded, rejected, retired or all (default: active,draft)")
	flags.StringVar(&f.since, "since", "", "only from this `time` on: "+timeForms)
	addLimitFlag(command, &f.limit, limit)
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

func (f *filterFlags) filter(ctx context.Context, a *env) (filter store.Filter, err error) {
	filter = store.Filter{Tags: f.tags, Limit: f.limit}
	if err := checkLimit(f.limit); err != nil {
		return filter, err
	}
	if filter.Types, err = parseEach(f.types, memory.ParseType); err != nil {
		return filter, err
	}
	if len(f.statuses) == 1 && strings.EqualFold(f.statuses[0], "all") {
		filter.Statuses = memory.Statuses()
	} else if filter.Statuses, err = parseEach(f.statuses, memory.ParseStatus); err != nil {
		return filter, err
	}
	if filter.Since, err = parseSince(f.since, time.Now()); err != nil {
		return filter, err
	}
	filter.Scope, err = f.scope(ctx, a)
	return filter, err
}

func parseEach[T any](names []string, parse func(string) (T, error)) ([]T, error) {
	var values []T
	for _, name := range names {
		value, err := parse(name)
		if err != nil {
			return nil, err
		}
		values = append(values, value)
	}
	return values, nil
}

const timeForms = "36h, 7d, 2w, 2026-01-31 or RFC 3339"

// parseSince reads a time, a date in the local zone, or a span before now.
func parseSince(text string, now time.Time) (time.Time, error) {
	if text == "" {
		return time.Time{}, nil
	}
	for _, layout := range []string{time.RFC3339, time.DateOnly} {
		if at, err := time.ParseInLocation(layout, text, time.Local); err == nil {
			return at, nil
		}
	}
	if n, err := strconv.ParseUint(text[:len(text)-1], 10, 16); err == nil {
		switch text[len(text)-1] {
		case 'd':
			return now.AddDate(0, 0, -int(n)), nil
		case 'w':
			return now.AddDate(0, 0, -7*int(n)), nil
		}
	}
	if span, err := time.ParseDuration(text); err == nil && span >= 0 {
		return now.Add(-span), nil
	}
	return time.Time{}, usagef("--since %q: give a span such as 36h, 7d or 2w, a date such as 2026-01-31, or an RFC 3339 time", text)
}
