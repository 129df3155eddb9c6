package cli

import (
	"context"
	"fmt"
	"log/slog"
	"strings"
	"sync"

	"github.com/spf13/cobra"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/privacy"
	"github.com/tacit/tacit/internal/retain"
	"github.com/tacit/tacit/internal/store"
)

func newScrubCommand(a *env) *cobra.Command {
	command := &cobra.Command{
		Use:   "scrub",
		Short: "Mask what today's secret rules find in the stored text of every project",
		Example: `  tacit scrub --dry-run
  tacit scrub`,
		Args: needArgs(0, 0),
	}
	dryRun := command.Flags().Bool("dry-run", false, "only say where there is something to mask")
	asJSON := jsonFlag(command)
	var team teamFlags
	team.addDB(command)
	command.RunE = func(command *cobra.Command, _ []string) error {
		db, err := team.openStore(command.Context(), a)
		if err != nil {
			return err
		}
		found, err := retain.Service{Store: db, Actor: "user"}.Scrub(command.Context(), store.Scope{}, *dryRun)
		if err != nil {
			return err
		}
		if *asJSON {
			return a.printJSON(found)
		}
		a.printScrubbed(found, *dryRun)
		return nil
	}
	return command
}

// rescrubInBackground rewrites the rows that older privacy rules let in, until stop is called.
func rescrubInBackground(ctx context.Context, db *store.Store, log *slog.Logger) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	var job sync.WaitGroup
	job.Go(func() {
		err := retain.Service{Store: db}.Rescrub(ctx)
		if err != nil && ctx.Err() == nil {
			log.Warn("could not apply the current privacy rules to all stored rows; `tacit scrub` tries again", "error", privacy.Mask(err.Error()))
		}
	})
	return func() {
		cancel()
		job.Wait()
	}
}

func (a *env) printScrubbed(found retain.Scrubbed, dryRun bool) {
	var places []string
	note := func(n int, singular, plural string) {
		if n > 0 {
			places = append(places, count(n, singular, plural))
		}
	}
	ids := make([]string, len(found.Memories))
	for i, id := range found.Memories {
		ids[i] = memory.ShortID(id)
	}
	note(len(ids), fmt.Sprintf("memory (%s)", strings.Join(ids, "")), fmt.Sprintf("memories (%s)", strings.Join(ids, " ")))
	note(found.Turns, "turn", "turns")
	note(found.Events, "event", "events")
	note(found.Fixes, "fix", "fixes")
	note(found.Sessions, "session summary", "session summaries")
	switch {
	case len(places) == 0:
		a.printf("Nothing to mask.")
	case dryRun:
		a.printf("Would mask secrets in %s.", strings.Join(places, ", "))
	default:
		a.printf("Masked secrets in %s.", strings.Join(places, ", "))
	}
}
