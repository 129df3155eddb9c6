package cli

import (
	"slices"

	"github.com/spf13/cobra"

	"github.com/tacit/tacit/internal/agent/registry"
	"github.com/tacit/tacit/internal/config"
	"github.com/tacit/tacit/internal/hook"
)

func newHookCommand(a *env) *cobra.Command {
	command := &cobra.Command{
		Use:   "hook",
		Short: "Handle one of an agent's hook events",
		Long: `Reads one hook payload on stdin, records it, and prints context for the model if any is due.
The agent runs it; 'tacit install' sets that up. It always exits 0, uses no network and gives up
after 2 seconds. What went wrong is in the log that 'tacit doctor' reads.`,
		Example: `  echo '{"hook_event_name":"SessionStart","session_id":"try","cwd":"'$PWD'"}' | tacit hook`,
		Run:     func(_ *cobra.Command, args []string) { hook.Run(args, a.stdin, a.stdout) },
	}
	command.Flags().String("agent", registry.Agents(config.Paths{})[0].Info().Name, "the `name` of the agent that runs it")
	return command
}

func asksForHelp(args []string) bool {
	return slices.Equal(args, []string{"--help"}) || slices.Equal(args, []string{"-h"})
}
