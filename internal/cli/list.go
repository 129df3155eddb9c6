package cli

import (
	"context"
	"slices"

	"github.com/spf13/cobra"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/store"
)

func newListCommand(a *env) *cobra.Command {
	command := &cobra.Command{
		Use:     "list",
		Aliases: []string{"ls"},
		Short:   "List memories, newest first",
		Example: `  tacit list
  tacit list --form note --type decision --since 2w
  tacit list --all --status superseded --limit 0 --json`,
		Args: needArgs(0, 0),
	}
	var flags filterFlags
	flags.add(command)
	addLimitFlag(command, &flags.limit, 50)
	asJSON := jsonFlag(command)
	command.RunE = func(command *cobra.Command, _ []string) error {
		return listMemories(command.Context(), a, &flags, *asJSON)
	}
	return command
}

func listMemories(ctx context.Context, a *env, flags *filterFlags, asJSON bool) error {
	db, err := a.openStore(ctx)
	if err != nil {
		return err
	}
	filter, err := flags.filter(ctx, a)
	if err != nil {
		return err
	}
	folded := 0
	if !asJSON && !slices.Contains(filter.Types, memory.TypePattern) {
		filter.EditCounts = store.WithoutEditCounts
		if folded, err = db.CountEditCounts(ctx, filter); err != nil {
			return err
		}
	}
	defer noteEditCounts(a, folded, "--type pattern lists them")
	memories, err := db.Memories(ctx, filter)
	if err != nil {
		return err
	}
	// Checking reads files, which a page can afford and a whole store cannot.
	const mostChecked = 200
	a.checkStaleness(ctx, memories[:min(len(memories), mostChecked)])
	if asJSON {
		return a.printMemories(memories)
	}
	if len(memories) == 0 {
		flags.noteNone(a, "memories")
		return nil
	}
	flags.printList(a, memories)
	total, err := db.CountMemories(ctx, filter)
	if total > len(memories) {
		a.notef("%d of %d; --limit 0 shows all.", len(memories), total)
	}
	return err
}

func (f *scopeFlags) printList(a *env, memories []memory.Memory) {
	var rows [][]string
	for _, m := range memories {
		rows = append(rows, []string{memory.ShortID(m.ID), m.Project, string(m.Type), ago(m.CreatedAt), markedTitle(m)})
	}
	f.table(a, []string{"ID", "PROJECT", "TYPE", "KEPT", "TITLE"}, rows)
}

// noteEditCounts stands for the drafts that a list has left out, since they would crowd it.
func noteEditCounts(a *env, n int, howToSee string) {
	if n > 0 {
		a.notef("Left out: %s how often a file was edited; %s.", count(n, "draft that only says", "drafts that only say"), howToSee)
	}
}
