package cli

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tacit/tacit/internal/agent/registry"
	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/store"
)

// filterFlags choose memories.
type filterFlags struct {
	scopeFlags
	types, statuses, tags     []string
	form, only, since, before string
	agent                     string
	limit                     int

	command *cobra.Command
}

func (f *filterFlags) add(command *cobra.Command) {
	f.command = command
	f.scopeFlags.add(command)
	flags := command.Flags()
	flags.StringSliceVar(&f.types, "type", nil, "only these `types`: rule, decision, error, learning, context, pattern, solution, pitfall")
	flags.StringArrayVar(&f.tags, "tag", nil, "only with this `tag`; repeat it to ask for several")
	flags.StringSliceVar(&f.statuses, "status", nil, "these `statuses`: active, draft, superseded, rejected, retired or all (default: active,draft)")
	flags.StringVar(&f.form, "form", "", "only this `form`: note (told to later sessions) or turn (the archive)")
	flags.StringVar(&f.only, "scope", "", "only this `scope`: project or personal")
	flags.StringVar(&f.agent, "agent", "", "only from sessions of the agent of this `name`")
	flags.StringVar(&f.since, "since", "", "only from this `time` on: "+timeForms)
	flags.StringVar(&f.before, "before", "", "only from before this `time`")
}

// given returns the names of the filters that are on the command line.
func (f *filterFlags) given() []string {
	return slices.DeleteFunc([]string{"type", "tag", "status", "form", "scope", "agent", "since", "before"},
		func(name string) bool { return !f.command.Flags().Changed(name) })
}

// narrows reports whether the flags ask for less than whole projects.
func (f *filterFlags) narrows() bool { return len(f.given()) > 0 }

// refuseEmpty keeps an unset shell variable from selecting everything.
func (f *filterFlags) refuseEmpty() error {
	for _, name := range append(f.given(), "project") {
		flag := f.command.Flags().Lookup(name)
		if flag.Changed && strings.Trim(flag.Value.String(), `[]" `) == "" {
			return usagef("--%s is empty", name)
		}
	}
	return nil
}

// filter selects the personal memories along with those of any project.
func (f *filterFlags) filter(ctx context.Context, a *env) (filter store.Filter, err error) {
	filter = store.Filter{Tags: f.tags, AnyTagCase: true, Limit: f.limit}
	if err := checkLimit(f.limit); err != nil {
		return filter, err
	}
	var typeErr, statusErr, formErr, agentErr, sinceErr, beforeErr error
	filter.Types, typeErr = parseEach(f.types, memory.ParseType)
	filter.Statuses = memory.Statuses()
	if len(f.statuses) != 1 || !strings.EqualFold(f.statuses[0], "all") {
		filter.Statuses, statusErr = parseEach(f.statuses, memory.ParseStatus)
	}
	if f.form != "" {
		filter.Form, formErr = memory.ParseForm(f.form)
	}
	filter.Agent, agentErr = registry.ParseName(f.agent)
	filter.Since, sinceErr = parseTime("--since", f.since)
	filter.Until, beforeErr = parseBefore(f.before)
	if err := errors.Join(typeErr, statusErr, formErr, agentErr, sinceErr, beforeErr); err != nil {
		return filter, err
	}
	filter.Scope, err = f.scope(ctx, a)
	if err == nil {
		filter.Scope, err = a.narrowScope(ctx, filter.Scope, f.only)
	}
	return filter, err
}

// narrowScope applies --scope to some projects. Without it, the personal memories are added to them.
func (a *env) narrowScope(ctx context.Context, projects store.Scope, name string) (store.Scope, error) {
	db, err := a.openStore(ctx)
	if err != nil {
		return projects, err
	}
	if name == "" {
		return db.WithPersonal(ctx, projects)
	}
	wanted, err := memory.ParseScope(name)
	if err != nil {
		return projects, err
	}
	if wanted == memory.ScopePersonal {
		projects = store.Scope{}
	}
	known, err := db.Projects(ctx, projects)
	narrowed := store.Scope{ProjectIDs: []int64{}}
	for _, p := range known {
		if memory.ScopeOf(p.Name) == wanted {
			narrowed.ProjectIDs = append(narrowed.ProjectIDs, p.ID)
		}
	}
	return narrowed, err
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
