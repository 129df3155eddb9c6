package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/retain"
)

// editFlags are what `tacit edit` was asked to do.
type editFlags struct {
	content, title, gist, kind  string
	tags, files                 []string
	importance                  float64
	pin, unpin, retire, restore bool
}

func newEditCommand(a *env) *cobra.Command {
	command := &cobra.Command{
		Use:   "edit ID",
		Short: "Correct, pin, retire or restore a memory; without flags, open it in $EDITOR",
		Example: `  tacit edit 3f9a1c2e
  tacit edit 3f9a1c2e --content "We deploy on Wednesdays" --type decision
  tacit edit 3f9a1c2e --restore`,
		Args: needArgs(1, 1),
	}
	var f editFlags
	flags := command.Flags()
	flags.StringVar(&f.content, "content", "", "the new `text`, or - to read it from stdin")
	flags.StringVar(&f.title, "title", "", "the new `title` (default: it follows the text)")
	flags.StringVar(&f.gist, "gist", "", "the `text` that is injected (default: it follows the text)")
	flags.StringVar(&f.kind, "type", "", "the new `type`")
	flags.StringSliceVar(&f.tags, "tag", nil, "its `tags`, in place of those it has")
	flags.StringArrayVar(&f.files, "file", nil, "a `file` that it concerns, in place of those it has; repeat it for several")
	flags.Float64Var(&f.importance, "importance", 0, "a `number` from 0 to 1")
	flags.BoolVar(&f.pin, "pin", false, "put it first in every session's brief")
	flags.BoolVar(&f.unpin, "unpin", false, "rank it like any other")
	flags.BoolVar(&f.retire, "retire", false, "take it out of use, and keep it")
	flags.BoolVar(&f.restore, "restore", false, "make it active again")
	command.MarkFlagsMutuallyExclusive("pin", "unpin")
	command.MarkFlagsMutuallyExclusive("retire", "restore")
	asJSON := jsonFlag(command)
	command.RunE = func(command *cobra.Command, args []string) error {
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
		case m.UpdatedAt.Equal(old.UpdatedAt):
			a.printf("Unchanged %s  %s", memory.ShortID(m.ID), oneLine(markedTitle(m)))
		default:
			a.printf("Updated %s  %s", memory.ShortID(m.ID), oneLine(markedTitle(m)))
		}
		return nil
	}
	return command
}

func (f *editFlags) apply(command *cobra.Command, a *env, service retain.Service, m memory.Memory) (memory.Memory, error) {
	ctx := command.Context()
	change, err := f.change(command, a)
	switch {
	case err != nil:
	case change != retain.Change{}:
		m, err = service.Edit(ctx, m.ID, change)
	case !f.pin && !f.unpin && !f.retire && !f.restore:
		m, err = a.editInEditor(ctx, service, m)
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
	return m, err
}

func (f *editFlags) change(command *cobra.Command, a *env) (change retain.Change, err error) {
	if f.content == "-" {
		f.content, err = a.readStdin()
	}
	return retain.Change{
		Content:    ifGiven(command, "content", f.content),
		Title:      ifGiven(command, "title", f.title),
		Gist:       ifGiven(command, "gist", f.gist),
		Type:       ifGiven(command, "type", memory.Type(f.kind)),
		Tags:       ifGiven(command, "tag", f.tags),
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
		m, err = service.Edit(ctx, m.ID, retain.Change{Content: &text})
		return err
	})
	return m, err
}
