package cli

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/tacit/tacit/internal/doctor"
)

func newDoctorCommand(a *env) *cobra.Command {
	command := &cobra.Command{
		Use:   "doctor",
		Short: "Check the set-up, and say how to mend it",
		Long: `Checks the registration with your agents, the settings, the database, the last capture,
recent faults, transcripts that are not caught up, and the remotes. It exits 1 if it finds a fault.`,
		Example: `  tacit doctor
  tacit doctor --fix`,
		Args: needArgs(0, 0),
	}
	fix := command.Flags().Bool("fix", false, "apply the remedies that cannot lose anything")
	asJSON := jsonFlag(command)
	command.RunE = func(command *cobra.Command, _ []string) error {
		checks, err := healthChecks(a)
		if err != nil {
			return err
		}
		report := doctor.Run(command.Context(), checks, *fix)
		if *asJSON {
			err = a.printJSON(report)
		} else {
			printHealth(a, report, *fix)
		}
		if err == nil && !report.Healthy {
			return errReported
		}
		return err
	}
	return command
}

// healthChecks lists what doctor looks at. What a fix changes is said on stderr.
func healthChecks(a *env) ([]doctor.Check, error) {
	s, err := newSetup(a, printChange(a.notef, false))
	if err != nil {
		return nil, err
	}
	return s.Checks(), nil
}

func printHealth(a *env, report doctor.Report, fixing bool) {
	line := func(c colour, status string, finding doctor.Finding) {
		a.printf("%s %-12s  %s", a.paint(c, fmt.Sprintf("%-8s", status)), finding.Check, oneLine(finding.Message))
	}
	for _, finding := range report.Fixed {
		line(green, "fixed", finding)
	}
	colours := map[doctor.Status]colour{doctor.OK: green, doctor.Warning: yellow, doctor.Fault: red}
	for _, finding := range report.Findings {
		line(colours[finding.Status], string(finding.Status), finding)
		if finding.Remedy != "" {
			a.printf("%23s%s", "", a.paint(dim, oneLine(finding.Remedy)))
		}
	}
	if !fixing && slices.ContainsFunc(report.Findings, func(f doctor.Finding) bool { return f.Fixable }) {
		a.printf("\n`tacit doctor --fix` applies the safe remedies.")
	}
}
