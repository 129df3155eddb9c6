package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tacit/tacit/internal/agent"
	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/project"
	"github.com/tacit/tacit/internal/recall"
	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/internal/text"
)

const (
	commandUsage = "/tacit search WORDS · /tacit show ID · /tacit forget ID"
	// mostListed keeps a list of the command on one screen.
	mostListed = 12
)

// Command answers what the user typed after /tacit in a session. The model gets neither the command nor the answer.
func (a App) Command(ctx context.Context, p agent.Payload) (string, error) {
	place := project.Locate(p.Transcript.Dir)
	if err := a.Permit(place.Root, p.Dir, false); err != nil {
		return "", memory.InvalidError(err.Error())
	}
	verb, rest, _ := strings.Cut(text.OneLine(p.Argument), " ")
	switch verb {
	case "":
		return a.sessionReport(ctx, p.Transcript.SessionID)
	case "help":
		return commandUsage, nil
	case "search":
		return a.searchReport(ctx, place, rest)
	case "show":
		return a.eachNamed(ctx, rest, func(m memory.Memory) (string, error) { return showReport(m), nil })
	case "forget":
		return a.eachNamed(ctx, rest, func(m memory.Memory) (string, error) { return a.retireReport(ctx, m) })
	}
	return a.searchReport(ctx, place, p.Argument)
}

func (a App) sessionReport(ctx context.Context, sessionID string) (string, error) {
	session, err := a.Store.SessionRecord(ctx, sessionID)
	if err != nil && !errors.Is(err, store.ErrNotFound) {
		return "", err
	}
	session.ID = sessionID
	kept, err := a.Store.MemoriesOfSession(ctx, session.Session, 0)
	if err != nil {
		return "", err
	}
	recalled, err := a.recalledIn(ctx, sessionID)
	if err != nil {
		return "", err
	}
	notes := slices.DeleteFunc(slices.Clone(kept), func(m memory.Memory) bool { return m.Form != memory.FormNote })
	report := listed("Tacit kept in this session", notes)
	if archived := len(kept) - len(notes); archived > 0 {
		report += fmt.Sprintf("  and %d more for searching only; `tacit session %s` lists all\n", archived, memory.ShortSessionID(sessionID))
	}
	return report + listed("Tacit recalled in this session", recalled) + commandUsage, nil
}

// recalledIn returns the memories that a session was handed, each once. A hand-over or a bare fix is no memory.
func (a App) recalledIn(ctx context.Context, sessionID string) ([]memory.Memory, error) {
	injections, err := a.Store.SessionInjections(ctx, sessionID)
	var recalled []memory.Memory
	for _, injection := range injections {
		m, err := a.Store.Memory(ctx, injection.ItemID)
		if err != nil && !errors.Is(err, store.ErrNotFound) {
			return nil, err
		}
		if err == nil && !slices.ContainsFunc(recalled, func(other memory.Memory) bool { return other.ID == m.ID }) {
			recalled = append(recalled, m)
		}
	}
	return recalled, err
}

// listed writes the last memories under a heading, a line each.
func listed(heading string, memories []memory.Memory) string {
	if len(memories) == 0 {
		return heading + ": nothing.\n"
	}
	if len(memories) > mostListed {
		heading += fmt.Sprintf(" (the last %d of %d)", mostListed, len(memories))
	}
	list := heading + ":\n"
	for _, m := range memories[max(0, len(memories)-mostListed):] {
		list += "  " + mention(m, memory.MaxNoteChars) + "\n"
	}
	return list
}

func (a App) searchReport(ctx context.Context, place memory.Place, words string) (string, error) {
	const mostHits = 8
	if words == "" {
		return "", memory.InvalidError("give words to search for: " + commandUsage)
	}
	scope := store.Scope{ProjectIDs: []int64{}}
	here, err := a.Store.FindProject(ctx, memory.LocalOrg, place)
	if err == nil {
		scope = store.In(here)
	} else if !errors.Is(err, store.ErrNotFound) {
		return "", err
	}
	scope, err = a.Store.WithPersonal(ctx, scope)
	if err != nil {
		return "", err
	}
	service, query := recall.Service{Store: a.Store}, recall.Query{Text: words, Root: place.Root, Filter: store.Filter{Scope: scope, Limit: mostHits}}
	hits, err := service.Search(ctx, query)
	if err != nil {
		return "", err
	}
	found := make([]memory.Memory, len(hits))
	for i, hit := range hits {
		found[i] = hit.Memory
	}
	report := listed("Tacit found", found)
	if len(found) == 0 {
		var projects []string
		projects, err = service.Elsewhere(ctx, query, store.Scope{})
		if len(projects) > 0 {
			report += "There are matches in " + shown(strings.Join(projects, ", "), noticeChars) + "; `tacit search --all` shows them."
		}
	}
	return strings.TrimSpace(report), err
}

// eachNamed finds all the memories that some ids name before it reports on any.
func (a App) eachNamed(ctx context.Context, ids string, report func(memory.Memory) (string, error)) (string, error) {
	const shortestID = 4
	var memories []memory.Memory
	for id := range strings.FieldsSeq(cmp.Or(ids, "-")) {
		id = strings.Trim(id, "[],")
		if len(id) < shortestID {
			return "", memory.InvalidError("give a memory's id, as /tacit and /tacit search show it")
		}
		m, err := a.Store.FindMemory(ctx, store.Scope{}, id)
		if errors.Is(err, store.ErrNotFound) || errors.Is(err, store.ErrAmbiguous) {
			return "", memory.InvalidError(shown(err.Error(), noticeChars) + "; /tacit search WORDS shows the ids")
		}
		if err != nil {
			return "", err
		}
		memories = append(memories, m)
	}
	reports := make([]string, len(memories))
	for i, m := range memories {
		var err error
		reports[i], err = report(m)
		if err != nil {
			return "", err
		}
	}
	return strings.Join(reports, "\n"), nil
}

func showReport(m memory.Memory) string {
	const mostChars = 2000
	m.Gist = m.Content
	return fmt.Sprintf("%s\nKept on %s: %s. `tacit show %s` has its history and its source.",
		mention(m, mostChars), m.CreatedAt.Local().Format("2006-01-02"), shown(cmp.Or(m.Reason, string(m.Trigger)), memory.MaxNoteChars), memory.ShortID(m.ID))
}

// retireReport only retires, as the agent's tool does: nothing here can ask whether the id was the right one.
func (a App) retireReport(ctx context.Context, m memory.Memory) (string, error) {
	_, err := a.byUser().Retire(ctx, m.ID)
	return fmt.Sprintf("Tacit no longer recalls %s\n`tacit edit %s --restore` brings it back, and `tacit forget %[2]s` erases it for good.",
		mention(m, memory.MaxNoteChars), memory.ShortID(m.ID)), err
}

// TextToForget returns the words of the memory that an agent asks to forget, for the user to approve, or "" if there is no such memory.
func (a App) TextToForget(ctx context.Context, p agent.Payload) (string, error) {
	if a.Permit(project.Locate(p.Transcript.Dir).Root, p.Dir, false) != nil {
		return "", nil //nolint:nilerr // the tool itself refuses
	}
	m, err := a.Store.FindMemory(ctx, store.Scope{}, strings.Trim(p.Argument, "[] "))
	if errors.Is(err, store.ErrNotFound) || errors.Is(err, store.ErrAmbiguous) {
		return "", nil
	}
	return shown(cmp.Or(m.Gist, m.Title), memory.MaxNoteChars), err
}
