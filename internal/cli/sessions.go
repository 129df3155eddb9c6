package cli

import (
	"github.com/spf13/cobra"

	"github.com/tacit/tacit/internal/memory"
)

func newSessionsCommand(a *env) *cobra.Command {
	command := &cobra.Command{
		Use:   "sessions",
		Short: "List sessions, newest first",
		Example: `  tacit sessions
  tacit sessions --all --limit 0 --json`,
		Args: needArgs(0, 0),
	}
	var (
		flags scopeFlags
		limit int
	)
	flags.add(command)
	addLimitFlag(command, &limit, 50)
	asJSON := jsonFlag(command)
	command.RunE = func(command *cobra.Command, _ []string) error {
		ctx := command.Context()
		if err := checkLimit(limit); err != nil {
			return err
		}
		db, err := a.openStore(ctx)
		if err != nil {
			return err
		}
		scope, err := flags.scope(ctx, a)
		if err != nil {
			return err
		}
		sessions, err := db.Sessions(ctx, scope, limit, 0)
		switch {
		case err != nil:
			return err
		case *asJSON:
			return a.printJSON(sessions)
		case len(sessions) == 0:
			flags.noteNone(a, "sessions")
			return nil
		}
		var rows [][]string
		for _, s := range sessions {
			rows = append(rows, []string{memory.ShortID(s.ID), s.Project, localTime(s.StartedAt), summaryOf(s)})
		}
		if flags.table(a, []string{"ID", "PROJECT", "STARTED", "SUMMARY"}, rows); len(sessions) == limit {
			a.notef("The latest %d; --limit 0 shows all.", limit)
		}
		return nil
	}
	return command
}

func summaryOf(s memory.Session) string {
	if s.Summary == "" && s.EndedAt == nil {
		return "(not ended yet)"
	}
	return s.Summary
}
