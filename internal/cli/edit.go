package cli

import (
	"context"
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tacit/tacit/internal/app"
	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/retain"
)

// editFlags are what `tacit edit` was asked to do.
type editFlags struct {
	bulkFlags                   // with an id, its type, tags and scope are the new ones
	content, title, gist        string
	files                       []string
	importance                  float64
	pin, unpin, retire, restore bool
}

func newEditCommand(a *env) *cobra.Command {
	command := &cobra.Command{
		Use:   "edit {ID | --retire {ID... | FILTER...}}",
		Short: "Correct, pin, move, retire or restore a memory; without flags, open it in $EDITOR",
		Long: `Correct, pin, move, retire or restore a memory; without flags, open it in $EDITOR.

With --retire and no id it retires all that the filters of tacit list select. Then --type, --tag and --scope are filters.`,
		Example: `  tacit edit 3f9a1c2e
  tacit edit 3f9a1c2e --content "We deploy on Wednesdays" --type decision
  tacit edit 3f9a1c2e --scope personal
  tacit edit 3f9a1c2e --restore
  tacit edit --retire --type context --before 90d --dry-run`,
	}
	var f editFlags
	flags := command.Flags()
	flags.StringVar(&f.content, "content", "", "the new `text`, or - to read it from stdin")
	flags.StringVar(&f.title, "title", "", "the new `title`; empty makes one from the text")
	flags.StringVar(&f.gist, "gist", "", "the `text` that is injected; empty makes it from the content")
	f.add(command)
	flags.Lookup("type").Usage = "the new `type`"
	flags.Lookup("tag").Usage = "its `tags`, in place of those it has"
	flags.Lookup("scope").Usage = "move it to this `scope`: personal (every project), or project (this one, or --project)"
	flags.StringArrayVar(&f.files, "file", nil, "a `file` that it concerns, in place of those it has; repeat it for several")
	flags.Float64Var(&f.importance, "importance", 0, "a `number` from 0 to 1")
	flags.BoolVar(&f.pin, "pin", false, "put it first in every session's brief; this approves a draft")
	flags.BoolVar(&f.unpin, "unpin", false, "rank it like any other")
	flags.BoolVar(&f.retire, "retire", false, "take it out of use, and keep it")
	flags.BoolVar(&f.restore, "restore", false, "make it active again")
	command.MarkFlagsMutuallyExclusive("pin", "unpin")
	command.MarkFlagsMutuallyExclusive("retire", "restore")
	asJSON := jsonFlag(command)
	command.RunE = func(command *cobra.Command, args []string) error {
		if _, _, err := a.writer(command.Context()); err != nil {
			return err
		}
		if f.retire && (len(args) != 1 || f.dryRun) {
			return f.retireMany(command, a, args, *asJSON)
		}
		if err := f.checkOne(command, args); err != nil {
			return err
		}
		old, service, err := a.findMemory(command.Context(), args[0])
		if err != nil {
			return err
		}
		m, err := f.apply(command, a, service, old)
		switch {
		case err != nil:
			return err
		case *asJSON:
			return a.printJSON(m)
		case service.ByAgent && m.ID != old.ID:
			a.printf("Replaced %s with %s  %s", memory.ShortID(old.ID), memory.ShortID(m.ID), oneLine(markedTitle(m)))
		case m.UpdatedAt.Equal(old.UpdatedAt):
			a.printf("Unchanged %s  %s", memory.ShortID(m.ID), oneLine(markedTitle(m)))
		default:
			a.printf("Updated %s  %s", memory.ShortID(m.ID), oneLine(markedTitle(m)))
		}
		return nil
	}
	return command
}

// checkOne refuses what makes no sense for one memory, before anything is changed.
func (f *editFlags) checkOne(command *cobra.Command, args []string) error {
	if err := needArgs(1, 1)(command, args); err != nil {
		return err
	}
	for _, name := range []string{"status", "form", "since", "before", "all", "dry-run"} {
		if command.Flags().Changed(name) {
			return usagef("--%s is for retiring many: give --retire, and no id", name)
		}
	}
	if command.Flags().Changed("scope") {
		scope, err := memory.ParseScope(f.only)
		if err != nil {
			return err
		}
		f.only = string(scope)
	}
	if f.project != "" && f.only != string(memory.ScopeProject) {
		return usagef("with an id, --project goes with --scope project")
	}
	return nil
}

func (f *editFlags) retireMany(command *cobra.Command, a *env, ids []string, asJSON bool) error {
	for _, name := range []string{"content", "title", "gist", "file", "importance", "pin", "unpin"} {
		if command.Flags().Changed(name) {
			return usagef("--%s changes one memory: give one id", name)
		}
	}
	if len(ids) == 0 && !f.narrows() {
		return usagef("give the ids of memories, or a filter such as --type or --before")
	}
	return retireMany(command.Context(), a, &f.bulkFlags, ids, asJSON)
}

func (f *editFlags) apply(command *cobra.Command, a *env, service retain.Service, m memory.Memory) (memory.Memory, error) {
	ctx := command.Context()
	change, err := f.change(command, a)
	switch {
	case err != nil:
	case service.ByAgent && f.only != "":
		err = retain.ErrPersonsOnly // whoever moves a memory vouches for it
	case change != retain.Change{}:
		m, err = a.edit(ctx, service, m, change)
	case !f.pin && !f.unpin && !f.retire && !f.restore && f.only == "":
		m, err = a.editInEditor(ctx, service, m)
	}
	if err == nil && f.only != "" {
		m, err = a.move(ctx, m, memory.Scope(f.only), f.project)
	}
	if err == nil && (f.pin || f.unpin) {
		m, err = service.Pin(ctx, m.ID, f.pin)
	}
	if err == nil && f.retire {
		m, err = service.Retire(ctx, m.ID)
	}
	if err == nil && f.restore {
		m, err = service.Restore(ctx, m.ID)
	}
	if err == nil && f.pin {
		err = a.checkPin(ctx, m)
	}
	return m, err
}

func (a *env) edit(ctx context.Context, service retain.Service, m memory.Memory, change retain.Change) (memory.Memory, error) {
	local, by, err := a.writer(ctx)
	switch {
	case err != nil:
	case by.InSession:
		m, err = local.Correct(ctx, by, m, change)
	default:
		m, err = service.Edit(ctx, m.ID, change)
	}
	if err == nil && change.Masked(m) {
		a.notef("A secret or private text in it was masked.")
	}
	return m, err
}

// checkPin warns if a pinned memory will not be in the brief after all, or leaves no room for another.
func (a *env) checkPin(ctx context.Context, m memory.Memory) error {
	local, err := a.app(ctx)
	if err != nil {
		return err
	}
	project, err := a.findProject(ctx, m.Project)
	if err != nil {
		return err
	}
	session := app.Trial{Project: project}
	if here, err := a.currentProject(ctx); err == nil && (here.ID == project.ID || m.Scope == memory.ScopePersonal) {
		session = app.Trial{Project: here, Dir: a.place().Root}
	}
	check, err := local.CheckPin(ctx, session, m)
	if check.WhyNot != "" {
		a.warnf("it is pinned, but not in the brief: %s", check.WhyNot)
	}
	if check.Crowded != "" {
		a.warnf("there are %s", check.Crowded)
	}
	return err
}

func (f *editFlags) change(command *cobra.Command, a *env) (change retain.Change, err error) {
	if f.content == "-" {
		f.content, err = a.readStdin()
	}
	return retain.Change{
		Content:    ifGiven(command, "content", f.content),
		Title:      ifGiven(command, "title", f.title),
		Gist:       ifGiven(command, "gist", f.gist),
		Type:       ifGiven(command, "type", memory.Type(strings.Join(f.types, ","))),
		Tags:       ifGiven(command, "tag", strings.Split(strings.Join(f.tags, ","), ",")),
		Files:      ifGiven(command, "file", a.filesIn(a.place(), f.files)),
		Importance: ifGiven(command, "importance", f.importance),
	}, err
}

func ifGiven[T any](command *cobra.Command, flag string, value T) *T {
	if command.Flags().Changed(flag) {
		return &value
	}
	return nil
}

// editInEditor lets the user rewrite a memory's text.
func (a *env) editInEditor(ctx context.Context, service retain.Service, m memory.Memory) (memory.Memory, error) {
	err := a.withEditor(ctx, m.Content, func(text string) (err error) {
		if text == "" {
			return errors.New("the text is empty, so nothing was changed; `tacit forget` erases a memory")
		}
		m, err = a.edit(ctx, service, m, retain.Change{Content: &text})
		return err
	})
	return m, err
}
