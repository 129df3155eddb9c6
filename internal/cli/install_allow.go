package cli

import (
	"errors"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tacit/tacit/internal/setup"
)

const allowFlag = "allow-recall"

// offerAllowing lets the agents recall without asking each time, if the flag or else a person at the terminal says so.
func offerAllowing(command *cobra.Command, a *env, s *setup.Setup, options setup.Options, installed setup.Result) error {
	options.Agents = installed.Agents
	allow, err := command.Flags().GetBool(allowFlag)
	switch {
	case err != nil || !s.AsksToRead(options):
		return err
	case command.Flags().Changed(allowFlag) || options.DryRun:
	case isTerminal(a.stdin) && isTerminal(a.stderr):
		answer, err := a.ask(command.Context(), "Let the agent search and read memories without asking you each time? It still asks before it writes or forgets. [Y/n]")
		if err != nil && !errors.Is(err, io.EOF) {
			return err
		}
		allow = err == nil && strings.HasPrefix("yes", strings.ToLower(answer))
	case installed.Changed:
		a.printf("The agent will ask each time before it searches memories; `tacit install --%s` lets it go ahead.", allowFlag)
	}
	if !allow {
		return nil
	}
	return s.AllowReading(options)
}
