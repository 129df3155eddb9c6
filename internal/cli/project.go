package cli

import (
	"context"
	"errors"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/internal/team/outbox"
)

func newProjectCommand(a *env) *cobra.Command {
	command := newProjectListCommand(a)
	command.Use, command.Aliases, command.Short = "project", []string{"projects"}, "List, rename and merge projects"
	command.Example = `  tacit project
  tacit project rename api-2 billing-api
  tacit project merge shop-2 shop`
	command.AddCommand(newProjectListCommand(a), newProjectRenameCommand(a), newProjectMergeCommand(a))
	return command
}

type listedProject struct {
	memory.Project
	store.ProjectSize
	Current bool `json:"current"`
}

func newProjectListCommand(a *env) *cobra.Command {
	command := &cobra.Command{Use: "list", Short: "List the projects", Example: "  tacit project list --json", Args: needArgs(0, 0)}
	asJSON := jsonFlag(command)
	command.RunE = func(command *cobra.Command, _ []string) error {
		projects, err := listProjects(command.Context(), a)
		switch {
		case err != nil:
			return err
		case *asJSON:
			return a.printJSON(projects)
		case len(projects) == 0:
			a.notef("No projects yet; `tacit import` reads your earlier sessions.")
			return nil
		}
		var rows [][]string
		folded := 0
		for _, p := range projects {
			editCounts, err := a.store.CountEditCounts(command.Context(), store.Filter{Scope: store.In(p.Project)})
			if err != nil {
				return err
			}
			folded += editCounts
			if p.Current {
				p.Name += " (here)"
			}
			rows = append(rows, []string{p.Name, strconv.Itoa(p.Memories - editCounts), strconv.Itoa(p.Sessions), whereIs(p.Project)})
		}
		a.printTable([]string{"PROJECT", "MEMORIES", "SESSIONS", "WHERE"}, rows)
		noteEditCounts(a, folded, "`tacit list --all --type pattern` lists them")
		return nil
	}
	return command
}

func listProjects(ctx context.Context, a *env) ([]listedProject, error) {
	here, err := a.currentProject(ctx)
	if err != nil && !errors.Is(err, store.ErrNotFound) {
		return nil, err
	}
	projects, err := a.store.Projects(ctx, store.Scope{})
	var listed []listedProject
	for _, p := range projects {
		size, err := a.store.ProjectSize(ctx, p.ID)
		if err != nil {
			return nil, err
		}
		listed = append(listed, listedProject{p, size, p.ID == here.ID})
	}
	return listed, err
}

// whereIs names a project's remotes, then its folders.
func whereIs(p memory.Project) string {
	var places []string
	for _, alias := range slices.Backward(p.Aliases) {
		for _, prefix := range []string{memory.AliasRemote, memory.AliasPath} {
			if place, ok := strings.CutPrefix(alias, prefix); ok {
				places = append(places, place)
			}
		}
	}
	return strings.Join(places, ", ")
}

func newProjectRenameCommand(a *env) *cobra.Command {
	command := &cobra.Command{
		Use:     "rename NAME NEW-NAME",
		Short:   "Rename a project; its repository still finds it",
		Example: "  tacit project rename api-2 billing-api",
		Args:    needArgs(2, 2),
	}
	asJSON := jsonFlag(command)
	command.RunE = func(command *cobra.Command, args []string) error {
		ctx := command.Context()
		service, err := a.memories(ctx)
		if err != nil {
			return err
		}
		old, err := a.findProject(ctx, args[0])
		if err != nil {
			return err
		}
		renamed, err := service.RenameProject(ctx, old, args[1])
		if err != nil {
			return err
		}
		if err := warnOfLostName(ctx, a, old, renamed.Name); err != nil {
			return err
		}
		return a.printProject(renamed, *asJSON, "Renamed "+old.Name+" to ")
	}
	return command
}

// warnOfLostName speaks up for a shared project without a git remote, which a server knows only by its name.
func warnOfLostName(ctx context.Context, a *env, old memory.Project, name string) error {
	withAliases, err := a.store.Projects(ctx, store.In(old))
	if err != nil || name == old.Name || slices.ContainsFunc(withAliases[0].Aliases, memory.IsRemoteAlias) {
		return err
	}
	reaches, err := outbox.ReachOfProject(ctx, a.store.Reader, old)
	for _, reach := range reaches {
		if reach.Remote != "" {
			a.warnf("%s", oneLine(reach.Remote+" knows this project only by the name "+old.Name+", and will take "+name+
				" for another. Rename it there and for your teammates too, or rename it back."))
		}
	}
	return err
}

func newProjectMergeCommand(a *env) *cobra.Command {
	command := &cobra.Command{
		Use:   "merge FROM INTO",
		Short: "Move one project's memories, sessions and repositories into another",
		Long: `Move one project's memories, sessions and repositories into another. The result is shared as INTO is.
If that changes what a remote gets, it says so; in a terminal, it asks first.`,
		Example: "  tacit project merge shop-2 shop",
		Args:    needArgs(2, 2),
	}
	yes := command.Flags().BoolP("yes", "y", false, "do not ask for confirmation")
	asJSON := jsonFlag(command)
	command.RunE = func(command *cobra.Command, args []string) error {
		ctx := command.Context()
		service, bar, err := a.longJob(ctx, "Merging")
		if err != nil {
			return err
		}
		from, err := a.findProject(ctx, args[0])
		if err != nil {
			return err
		}
		into, err := a.findProject(ctx, args[1])
		if err != nil {
			return err
		}
		if err := confirmSharing(ctx, a, from, into, *yes); err != nil {
			return err
		}
		err = service.MergeProjects(ctx, from, into)
		bar.finish()
		if err != nil {
			return err
		}
		return a.printProject(into, *asJSON, "Merged "+from.Name+" into ")
	}
	return command
}

// confirmSharing tells of what a merge would change for the remotes. A person is asked; a script goes on.
func confirmSharing(ctx context.Context, a *env, from, into memory.Project, yes bool) error {
	settings, err := a.settings()
	if err != nil {
		return err
	}
	destinations := outbox.Destinations(settings, os.Getenv)
	if err := outbox.Adopt(ctx, a.store, destinations, time.Now()); err != nil {
		return err
	}
	effects, err := outbox.MergeEffects(ctx, a.store.Reader, destinations, from, into)
	for _, effect := range effects {
		a.warnf("%s", oneLine(effect))
	}
	if err != nil || len(effects) == 0 || yes || !isTerminal(a.stdin) {
		return err
	}
	return a.confirm(ctx, "Go on?")
}

func (a *env) printProject(p memory.Project, asJSON bool, whatHappened string) error {
	if asJSON {
		return a.printJSON(p)
	}
	a.printf("%s.", oneLine(whatHappened+p.Name))
	return nil
}
