package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/tacit/tacit/internal/distill"
	"github.com/tacit/tacit/internal/faultlog"
)

// newUpkeepCommand is what hooks start in the background. Nobody reads its output, so a failure goes to the log too.
func newUpkeepCommand(a *env) *cobra.Command {
	return &cobra.Command{
		Use:     "upkeep",
		Short:   "Do the work that is too long for a hook",
		Example: "  tacit upkeep",
		Args:    needArgs(0, 0),
		RunE: func(command *cobra.Command, _ []string) error {
			paths, err := a.paths()
			if err != nil {
				return err
			}
			local, err := a.app(command.Context())
			if err == nil {
				err = errors.Join(local.Upkeep(command.Context()), distill.Service{Capture: local.Capture()}.Drain(command.Context()))
			}
			if err != nil {
				_ = faultlog.Append(paths.Log, faultlog.Entry{Level: faultlog.Fault, Event: "upkeep", Message: err.Error()})
			}
			return err
		},
	}
}
