package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/tacit/tacit/internal/app"
	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/retain"
	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/internal/text"
)

func newShowCommand(a *env) *cobra.Command {
	command := &cobra.Command{
		Use:     "show ID",
		Short:   "Show a memory: why it was kept, its history, and the exchange that it came from",
		Example: "  tacit show 3f9a1c2e",
		Args:    needArgs(1, 1),
	}
	asJSON := jsonFlag(command)
	command.RunE = func(command *cobra.Command, args []string) error {
		story, err := a.storyOf(command.Context(), args[0])
		if err != nil {
			return err
		}
		if *asJSON {
			return a.printJSON(story)
		}
		a.printStory(story)
		return nil
	}
	return command
}

// A story is a memory with all that it can answer for.
type story struct {
	memory.Memory
	Turn       *memory.Turn      `json:"turn,omitempty"`
	Successor  *memory.Memory    `json:"successor,omitempty"`
	Supersedes []memory.Memory   `json:"supersedes"`
	History    []historyEntry    `json:"history"`
	Injections []store.Injection `json:"injections"` // the latest first
	Source     *app.Source       `json:"source,omitempty"`
}

type historyEntry struct {
	At       time.Time      `json:"at"`
	Action   store.Action   `json:"action"`
	Actor    string         `json:"actor,omitempty"`
	Previous *memory.Memory `json:"previous,omitempty"` // before an edit

	was []retain.OldValue
}

func (a *env) storyOf(ctx context.Context, prefix string) (story, error) {
	m, service, err := a.findMemory(ctx, prefix)
	if err != nil {
		return story{}, err
	}
	checked := []memory.Memory{m}
	a.checkStaleness(ctx, checked)
	s, db := story{Memory: checked[0], History: []historyEntry{}}, service.Store

	turns, err := db.Turns(ctx, m.SourceRef)
	if err != nil {
		return s, err
	}
	if i := slices.IndexFunc(turns, func(t memory.Turn) bool { return t.ID == m.TurnID }); i >= 0 {
		s.Turn = &turns[i]
	}
	if successor, err := db.Memory(ctx, m.SupersededBy); err == nil {
		s.Successor = &successor
	} else if err != nil && !errors.Is(err, store.ErrNotFound) {
		return s, err
	}
	if s.Supersedes, err = db.SupersededBy(ctx, m.ID); err != nil {
		return s, err
	}
	if s.Injections, err = db.InjectionsOf(ctx, m.ID, 0); err != nil {
		return s, err
	}
	local, err := a.app(ctx)
	if err != nil {
		return s, err
	}
	s.Source, err = local.SourceOf(ctx, m)
	if err != nil {
		a.warnf("its transcript cannot be read: %v", err)
	}
	revisions, err := service.History(ctx, m.ID)
	for _, r := range retain.Entries(revisions, m) {
		entry := historyEntry{At: r.At, Action: r.Action, Actor: r.Actor, was: r.Was}
		if r.Action == store.ActionEdit {
			entry.Previous = &r.Previous
		}
		s.History = append(s.History, entry)
	}
	return s, err
}

func (a *env) printStory(s story) {
	a.printf("%s\n", a.paint(bold, oneLine(s.Title)))
	a.printField("Id", s.ID)
	if s.Scope == memory.ScopePersonal {
		a.printField("Scope", "personal: it applies in every project")
	} else {
		a.printField("Project", s.Project)
	}
	a.printField("Type", string(s.Type))
	a.printField("Form", s.formInWords())
	a.printField("Status", s.statusInWords())
	a.printField("Stale", s.Stale)
	a.printField("Importance", s.importanceInWords())
	a.printField("Kept", fmt.Sprintf("%s (%s)", localTime(s.CreatedAt), ago(s.CreatedAt)))
	a.printField("Why", strings.TrimSpace(fmt.Sprintf("%s (trigger: %s)", s.Reason, s.Trigger)))
	a.printField("Source", s.sourceInWords())
	a.printField("Author", s.Author)
	a.printField("Branch", s.Branch)
	a.printField("Files", strings.Join(s.Files, ", "))
	a.printField("Tags", strings.Join(s.Tags, ", "))
	if s.Successor != nil {
		a.printField("Replaced by", mention(*s.Successor))
	}
	for _, old := range s.Supersedes {
		a.printField("Replaces", mention(old))
	}
	if s.Gist != s.Content {
		a.printField("Gist", s.Gist)
	}
	a.printf("\n%s", inert(strings.TrimRight(s.Content, "\n")))
	a.printHistory(s.History)
	a.printInjections(s.Injections)
	a.printSource(s.Memory, s.Source)
}

func (s story) formInWords() string {
	if s.Form == memory.FormNote {
		return "note, written by: " + string(s.WrittenBy)
	}
	return string(s.Form) + ", in the archive"
}

func (s story) statusInWords() string {
	words := string(s.Status)
	if s.Pinned {
		words += ", pinned"
	}
	if s.Vouched {
		words += ", vouched for by a person"
	}
	if s.SupersededBy != "" && s.Successor == nil {
		words += " (by a memory that is no longer here)"
	}
	return words
}

func (s story) importanceInWords() string {
	words := fmt.Sprintf("%.2f", s.Importance)
	if s.Reinforced > 0 {
		words += ", repeated " + count(s.Reinforced, "time", "times")
	}
	if s.Helpful+s.Unhelpful > 0 {
		words += fmt.Sprintf(", rated helpful by %d of %d", s.Helpful, s.Helpful+s.Unhelpful)
	}
	return words
}

func (s story) sourceInWords() string {
	words := s.SourceKind
	switch {
	case s.Turn != nil:
		words += fmt.Sprintf(", session %s, turn %d", s.SourceRef, s.Turn.Number)
	case s.SourceRef != "":
		words += ", " + s.SourceRef
	}
	switch s.Origin {
	case memory.OriginImport:
		words += " (imported)"
	case memory.OriginSync:
		words += " (synced)"
	case memory.OriginLive:
	}
	return words
}

func (a *env) printHistory(history []historyEntry) {
	if len(history) > 0 {
		a.printf("\n%s", a.paint(bold, "History"))
	}
	for _, entry := range history {
		line := localTime(entry.At) + "  " + string(entry.Action)
		if entry.Actor != "" {
			line += " by " + oneLine(entry.Actor)
		}
		for _, old := range entry.was {
			line += "; " + oldValueInWords(old)
		}
		a.printf("  %s", line)
	}
}

func oldValueInWords(old retain.OldValue) string {
	const mostShown = 300
	value := cmp.Or(text.Clip(oneLine(old.Value), mostShown), "none")
	if old.Field == "text" {
		return "it was: " + value
	}
	return old.Field + " before: " + value
}

func (a *env) printInjections(injections []store.Injection) {
	const shown = 5
	if len(injections) > 0 {
		a.printf("\n%s", a.paint(bold, "Injected "+count(len(injections), "time", "times")))
	}
	for _, i := range injections[:min(len(injections), shown)] {
		a.printf("  %s  %-7s  session %s", localTime(i.At), i.Kind, oneLine(memory.ShortSessionID(i.SessionID)))
	}
}
