package cli

import "github.com/spf13/cobra"

func newUninstallCommand(a *env) *cobra.Command {
	command := &cobra.Command{
		Use:   "uninstall",
		Short: "Take Tacit out of your agents' settings, keeping the memories",
		Example: `  tacit uninstall
  tacit uninstall --scope project`,
		Args: needArgs(0, 0),
	}
	parseOptions := setupFlags(command, "only this agent (default: all)", "", "only this scope: user, local or project (default: all three)")
	command.RunE = func(command *cobra.Command, _ []string) error {
		options, err := parseOptions()
		if err != nil {
			return err
		}
		s, err := newSetup(a, printChange(a.printf, options.DryRun))
		if err != nil {
			return err
		}
		result, err := s.Uninstall(command.Context(), options)
		printRemarks(a, result)
		printAdvice(a, result)
		if err == nil && !result.Changed {
			a.printf("Tacit is not in these settings; nothing changed.")
		}
		return err
	}
	return command
}
