package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/store"
)

func newSessionCommand(a *env) *cobra.Command {
	command := &cobra.Command{
		Use:   "session ID",
		Short: "Show a session: its turns, what was kept or dropped and why, and its events",
		Example: `  tacit session 5c0375b4
  tacit session 5c0375b4 --promote 9d41e0b7`,
		Args: needArgs(1, 1),
	}
	promote := command.Flags().String("promote", "", "draft a memory from the event with this `id`")
	asJSON := jsonFlag(command)
	command.RunE = func(command *cobra.Command, args []string) error {
		record, err := a.recordOf(command.Context(), args[0])
		switch {
		case err != nil:
			return err
		case *promote != "":
			return promoteEvent(command.Context(), a, record, *promote, *asJSON)
		case *asJSON:
			return a.printJSON(record)
		}
		a.printSession(record)
		return nil
	}
	return command
}

// A sessionRecord is all that is kept of a session.
type sessionRecord struct {
	memory.Session
	Turns    []memory.Turn   `json:"turns"`
	Events   []memory.Event  `json:"events"`
	Memories []memory.Memory `json:"memories"`
}

const sessionsHint = "`tacit sessions --all` shows the ids"

func (a *env) findSession(ctx context.Context, prefix string) (memory.Session, error) {
	db, err := a.openStore(ctx)
	if err != nil {
		return memory.Session{}, err
	}
	session, err := db.FindSession(ctx, store.Scope{}, prefix)
	return session, withHint(err, sessionsHint)
}

func (a *env) recordOf(ctx context.Context, prefix string) (sessionRecord, error) {
	session, err := a.findSession(ctx, prefix)
	if err != nil {
		return sessionRecord{}, err
	}
	turns, turnsErr := a.store.Turns(ctx, session.ID)
	events, eventsErr := a.store.Events(ctx, session.ID)
	memories, memoriesErr := a.store.MemoriesOfSession(ctx, session, 0)
	return sessionRecord{session, turns, events, memories}, errors.Join(turnsErr, eventsErr, memoriesErr)
}

func (a *env) printSession(s sessionRecord) {
	a.printField("Session", s.ID)
	a.printField("Title", s.Title)
	a.printField("Project", s.Project)
	a.printField("Started", localTime(s.StartedAt))
	if s.EndedAt != nil {
		a.printField("Ended", localTime(*s.EndedAt))
	}
	a.printField("Summary", summaryOf(s.Session))
	byTurn := map[string][]memory.Memory{}
	for _, m := range s.Memories {
		byTurn[m.TurnID] = append(byTurn[m.TurnID], m)
	}
	for _, t := range s.Turns {
		a.printTurn(t, byTurn[t.ID])
	}
	if loose := byTurn[""]; len(loose) > 0 {
		a.printf("\n%s", a.paint(bold, "Remembered on request"))
		a.printTurnMemories(loose)
	}
	if len(s.Events) == 0 {
		return
	}
	var rows [][]string
	for _, e := range s.Events {
		outcome := string(e.Outcome)
		if e.Outcome == memory.OutcomeUnknown {
			outcome = "-"
		}
		rows = append(rows, []string{memory.ShortID(e.ID), string(e.Type), outcome, strconv.Itoa(e.Count), e.Summary})
	}
	a.printf("")
	a.printTable([]string{"EVENT", "TYPE", "OUTCOME", "TIMES", "SUMMARY"}, rows)
}

func (a *env) printTurn(t memory.Turn, memories []memory.Memory) {
	a.printf("\n%s  %s", a.paint(bold, fmt.Sprintf("Turn %d", t.Number)), a.paint(dim, oneLine(localTime(t.StartedAt)+" "+t.Branch)))
	a.printField("  Asked", t.Request)
	a.printField("  Said", t.Gist)
	a.printField("  Did", t.Summary)
	if t.Dropped != "" {
		a.printField("  Dropped", "its text, by the privacy rule "+t.Dropped)
	} else {
		a.printField("  Verdict", t.Verdict)
	}
	a.printTurnMemories(memories)
}

func (a *env) printTurnMemories(memories []memory.Memory) {
	for _, m := range memories {
		a.printField("  Memory", fmt.Sprintf("%s %s: %s", memory.ShortID(m.ID), m.Type, markedTitle(m)))
	}
}

func promoteEvent(ctx context.Context, a *env, s sessionRecord, prefix string, asJSON bool) error {
	events := slices.DeleteFunc(s.Events, func(e memory.Event) bool { return !strings.HasPrefix(e.ID, prefix) })
	if len(events) != 1 {
		return fmt.Errorf("%s of this session start with %q; `tacit session %s` shows their ids",
			count(len(events), "event", "events"), prefix, memory.ShortSessionID(s.ID))
	}
	service, err := a.memories(ctx)
	if err != nil {
		return err
	}
	m, err := service.PromoteEvent(ctx, s.ID, events[0].ID)
	if err != nil {
		return err
	}
	if asJSON {
		return a.printJSON(m)
	}
	a.printf("Drafted %s", mention(m))
	return nil
}
