package retain

import (
	"context"
	"errors"
	"strings"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/store"
)

// A draft's reason is the only record of what it would replace, so an approval does just what the reviewer has read.
const inPlaceOf, beforeDoubt = " in place of ", ", but "

// AsProposal makes a note a draft, which replaces nothing until a person approves it.
func AsProposal(m memory.Memory, doubt string) memory.Memory {
	separator := inPlaceOf
	for _, old := range m.Replaces {
		m.Reason, separator = m.Reason+separator+memory.ShortID(old.ID), " and "
	}
	m.Status, m.Replaces, m.Reason = memory.StatusDraft, nil, m.Reason+beforeDoubt+doubt
	return m
}

// carryOutProposal supersedes what a draft that is being approved was to replace, in the approval's step, and returns that.
func carryOutProposal(ctx context.Context, tx *store.Tx, draft memory.Memory, step store.Revision) ([]memory.Memory, error) {
	_, rest, _ := strings.Cut(draft.Reason, inPlaceOf)
	ids, _, proposed := strings.Cut(rest, beforeDoubt)
	if !proposed || draft.Status != memory.StatusDraft {
		return nil, nil
	}
	for id := range strings.SplitSeq(ids, " and ") {
		old, err := tx.FindMemory(ctx, store.Scope{}, id)
		// A row may name any id, so only the user's own draft reaches a personal memory.
		own := old.Scope == memory.ScopePersonal && draft.Origin != memory.OriginSync && draft.Author == ""
		switch {
		case errors.Is(err, store.ErrNotFound), errors.Is(err, store.ErrAmbiguous):
		case err != nil:
			return nil, err
		case len(id) == memory.ShortIDLength && (old.ProjectID == draft.ProjectID || own):
			draft.Replaces = append(draft.Replaces, memory.Replacement{ID: old.ID})
		}
	}
	rivals, err := namedRivals(ctx, tx.Reader, draft)
	if err != nil {
		return nil, err
	}
	step.Action = store.ActionSupersede
	replaced := make([]memory.Memory, len(rivals))
	for i, old := range rivals {
		m := old.Memory
		m.Status, m.SupersededBy = memory.StatusSuperseded, draft.ID
		if replaced[i], err = changeState(ctx, tx, old.Memory, m, step); err != nil {
			return nil, err
		}
	}
	return replaced, nil
}
