package cli

import (
	"cmp"
	"context"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tacit/tacit/internal/agent/registry"
	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/store"
)

type sessionsFlags struct {
	scopeFlags
	since, agent string
	limit        int
}

func newSessionsCommand(a *env) *cobra.Command {
	command := &cobra.Command{
		Use:   "sessions [WORDS]",
		Short: "List sessions, newest first; with WORDS, those that were about them",
		Example: `  tacit sessions --since 1w
  tacit sessions upload limit
  tacit sessions --all --limit 0 --json`,
	}
	var flags sessionsFlags
	flags.add(command)
	command.Flags().StringVar(&flags.since, "since", "", "only those active from this `time` on: "+timeForms)
	command.Flags().StringVar(&flags.agent, "agent", "", "only those of the agent of this `name`")
	addLimitFlag(command, &flags.limit, 50)
	asJSON := jsonFlag(command)
	command.RunE = func(command *cobra.Command, words []string) error {
		digests, err := flags.find(command.Context(), a, strings.Join(words, " "))
		switch {
		case err != nil:
			return err
		case *asJSON:
			sessions := make([]memory.Session, len(digests))
			for i, d := range digests {
				sessions[i] = d.Session
			}
			return a.printJSON(sessions)
		case len(digests) == 0 && (len(words) > 0 || flags.since != "" || flags.agent != ""):
			flags.noteNone(a, "matching sessions")
		case len(digests) == 0:
			flags.noteNone(a, "sessions")
		default:
			flags.print(a, digests)
		}
		return nil
	}
	return command
}

func (f *sessionsFlags) find(ctx context.Context, a *env, words string) ([]store.SessionDigest, error) {
	if err := checkLimit(f.limit); err != nil {
		return nil, err
	}
	since, err := parseTime("--since", f.since)
	if err != nil {
		return nil, err
	}
	agent, err := registry.ParseName(f.agent)
	if err != nil {
		return nil, err
	}
	db, err := a.openStore(ctx)
	if err != nil {
		return nil, err
	}
	scope, err := f.scope(ctx, a)
	if err != nil {
		return nil, err
	}
	return db.SessionDigests(ctx, store.SessionFilter{Scope: scope, Since: since, Agent: agent, Text: words, Limit: f.limit})
}

func (f *sessionsFlags) print(a *env, digests []store.SessionDigest) {
	var rows [][]string
	for _, d := range digests {
		rows = append(rows, []string{
			memory.ShortSessionID(d.ID), d.Project, localTime(d.StartedAt), d.Agent, strconv.Itoa(d.Turns), cmp.Or(d.Title, summaryOf(d.Session)),
		})
	}
	f.table(a, []string{"ID", "PROJECT", "STARTED", "AGENT", "TURNS", "TITLE"}, rows)
	if len(digests) == f.limit {
		a.notef("The latest %d; --limit 0 shows all.", f.limit)
	}
}

func summaryOf(s memory.Session) string {
	if s.Summary == "" && s.EndedAt == nil {
		return "(not ended yet)"
	}
	return s.Summary
}
