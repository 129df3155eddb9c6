package cli

import (
	"github.com/spf13/cobra"

	"github.com/tacit/tacit/internal/store"
)

func newExportCommand(a *env) *cobra.Command {
	command := &cobra.Command{
		Use:   "export",
		Short: "Write memories of every status as JSON Lines, which import restores",
		Example: `  tacit export > shop.jsonl
  tacit export --all > memories.jsonl`,
		Args: needArgs(0, 0),
	}
	var flags scopeFlags
	flags.add(command)
	command.RunE = func(command *cobra.Command, _ []string) error {
		ctx := command.Context()
		service, err := a.memories(ctx)
		if err != nil {
			return err
		}
		scope, err := flags.scope(ctx, a)
		if err != nil {
			return err
		}
		n, err := service.Export(ctx, inertJSON{a.stdout}, store.Filter{Scope: scope})
		if err == nil && n == 0 {
			flags.noteNone(a, "memories")
		} else if err == nil && isTerminal(a.stderr) {
			a.notef("Exported %s.", count(n, "memory", "memories"))
		}
		return err
	}
	return command
}
