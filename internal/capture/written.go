package capture

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/tacit/tacit/internal/extract"
	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/retain"
	"github.com/tacit/tacit/internal/store"
)

// vet completes the memories made of notes that a model wrote, of which made has one for each. It finds what they replace.
// One that speaks for the user becomes a draft and replaces nothing, unless what they typed in these or earlier turns supports it.
func (r *recorder) vet(ctx context.Context, made []memory.Memory, notes []extract.Note, turns ...memory.Exchange) error {
	for i, note := range notes {
		m := &made[i]
		named, err := r.namedBy(ctx, note)
		if err != nil {
			return err
		}
		for _, old := range named {
			m.Replaces = append(m.Replaces, memory.Replacement{ID: old.ID, Wrong: note.Wrong})
			if m.Type == memory.TypeContext && !old.Type.Promoted() { // a correction seldom names its type
				m.Type, m.Tags = old.Type, extract.Tags(old.Type, m.Trigger, m.Project)
			}
		}
		guarded := slices.DeleteFunc(named, func(old memory.Memory) bool { return !old.IsPersons() && old.Type != memory.TypeRule })
		if len(guarded) == 0 && (m.Type != memory.TypeRule || m.WrittenBy == memory.ByUser) {
			continue
		}
		typed, err := r.typed(ctx, turns)
		if err != nil {
			return err
		}
		refused := slices.ContainsFunc(guarded, func(old memory.Memory) bool { return !extract.Supported(m.Gist, old.Gist, typed) })
		switch {
		case refused && m.WrittenBy == memory.ByUser: // the words are theirs, and only the id is the agent's
			m.Replaces = nil
		case refused:
			*m = retain.AsProposal(*m, "nothing that the user typed supports that")
		case len(guarded) == 0 && !extract.Supported(m.Gist, "", typed):
			*m = retain.AsProposal(*m, "nothing that the user typed supports the rule")
		}
	}
	return nil
}

// namedBy returns the memories that a note is to replace. An id that names none that the session could have been shown is passed over.
func (r *recorder) namedBy(ctx context.Context, note extract.Note) ([]memory.Memory, error) {
	var named []memory.Memory
	for _, id := range note.Replaces {
		old, err := r.tx.FindMemory(ctx, store.Scope{ProjectIDs: []int64{r.record.ProjectID}}, id)
		if errors.Is(err, store.ErrNotFound) && r.agent != nil { // a server's sessions have no personal memories
			old, err = r.tx.FindMemory(ctx, store.Scope{}, id)
			if old.Scope != memory.ScopePersonal {
				continue
			}
		}
		switch {
		case errors.Is(err, store.ErrNotFound), errors.Is(err, store.ErrAmbiguous):
		case err != nil:
			return nil, err
		case note.WrittenBy != memory.ByDistiller || !old.IsPersons():
			named = append(named, old)
		}
	}
	return named, nil
}

// typed returns what the user typed in some turns, and in the session's others as far as it is still at hand: how each prompt opened.
func (r *recorder) typed(ctx context.Context, turns []memory.Exchange) ([]string, error) {
	const lookBack = 50
	var typed []string
	for _, x := range turns {
		typed = append(typed, extract.Typed(x))
	}
	earlier, err := r.tx.RecentTurns(ctx, r.record.ID, lookBack)
	for _, t := range earlier {
		// An opening is on one line, where a quotation or a code block can no longer be told from the user's words.
		opening, _, _ := strings.Cut(t.Turn.Request, " > ")
		opening, _, _ = strings.Cut(opening, "```")
		if t.State != memory.TurnRewound {
			typed = append(typed, extract.Typed(memory.Exchange{Prompt: opening, Unattended: r.record.Unattended}))
		}
	}
	return typed, err
}
