package cli

import (
	"time"

	"github.com/spf13/cobra"

	"github.com/tacit/tacit/internal/config"
)

func newPauseCommand(a *env) *cobra.Command {
	command := &cobra.Command{
		Use:   "pause",
		Short: "Stop capturing and recalling, in every agent",
		Long: `Takes effect at once, also in sessions that are running. A turn with a prompt, a tool call or
a reply in the pause is skipped whole, as if it said #skip, and no later import brings it in.`,
		Example: `  tacit pause
  tacit pause --for 2h`,
		Args: needArgs(0, 0),
	}
	span := command.Flags().String("for", "", "resume after this `time`, such as 30m, 2h or 1d (default: not until 'tacit resume')")
	command.RunE = func(command *cobra.Command, _ []string) error {
		now := time.Now()
		days, rest, ok := parseSpan(*span)
		length := now.AddDate(0, 0, days).Add(rest).Sub(now)
		if command.Flags().Changed("for") && (!ok || length <= 0) {
			return usagef("--for takes a time such as 30m, 2h or 1d")
		}
		paths, err := a.paths()
		if err != nil {
			return err
		}
		if err := config.StartPause(paths, now, length); err != nil {
			return err
		}
		until := "`tacit resume`"
		if length > 0 {
			until = localTime(now.Add(length)) + ", or " + until
		}
		a.printf("Paused. Nothing is captured or recalled until %s.", until)
		return nil
	}
	return command
}

func newResumeCommand(a *env) *cobra.Command {
	return &cobra.Command{
		Use:     "resume",
		Short:   "End a pause",
		Example: "  tacit resume",
		Args:    needArgs(0, 0),
		RunE: func(*cobra.Command, []string) error {
			paths, err := a.paths()
			if err != nil {
				return err
			}
			ended, err := config.EndPause(paths, time.Now())
			switch {
			case err != nil:
				return err
			case ended:
				a.printf("Resumed. The turns of the pause stay out.")
				a.printf("What an agent wrote into its own memory files meanwhile can come in with a later `tacit import`.")
			default:
				a.printf("Tacit is not paused; nothing changed.")
			}
			return nil
		},
	}
}
