package retain

import (
	"context"
	"errors"
	"slices"

	"github.com/tacit/tacit/internal/extract"
	"github.com/tacit/tacit/internal/extract/claim"
	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/privacy"
	"github.com/tacit/tacit/internal/store"
)

// namedRivals returns the memories in use that a new one says it replaces, each with the kept turn that says the same at length.
func namedRivals(ctx context.Context, r store.Reader, m memory.Memory) ([]rival, error) {
	var rivals []rival
	for _, named := range m.Replaces {
		decision := Update
		if named.Wrong {
			decision = Invalidate
		}
		for id := named.ID; id != "" && id != m.ID; {
			old, err := r.Memory(ctx, id)
			if errors.Is(err, store.ErrNotFound) {
				break
			}
			if err != nil {
				return nil, err
			}
			listed := slices.ContainsFunc(rivals, func(r rival) bool { return r.ID == id })
			if !old.Live() || listed || id != named.ID && (old.IsPersons() || old.ID == m.KeptTurnID) {
				break
			}
			rivals, id = append(rivals, rival{old, decision}), old.KeptTurnID
		}
	}
	return rivals, nil
}

// decideWithNamed is [Claims.decide], and also replaces what the memory names, whatever the two say.
func (cs *Claims) decideWithNamed(ctx context.Context, r store.Reader, m memory.Memory, before store.Precedents) (verdict, error) {
	v, err := cs.decide(ctx, r, m, before)
	if err != nil {
		return v, err
	}
	named, err := namedRivals(ctx, r, m)
	if len(named) == 0 {
		return v, err
	}
	// A correction is stored even if it resembles what is known, since it often differs from that in one word.
	v.known = nil
	v.replaces = append(named, slices.DeleteFunc(v.replaces, func(found rival) bool {
		return slices.ContainsFunc(named, func(r rival) bool { return r.ID == found.ID })
	})...)
	return v, err
}

// RetainDistilled is [Retain] for a distiller's note. If a better writer has said the same, that note gets its cues.
func RetainDistilled(ctx context.Context, tx *store.Tx, clean privacy.Clean[memory.Memory]) (Result, error) {
	m := clean.Value()
	result, err := retain(ctx, tx, clean, func(ctx context.Context, r store.Reader, m memory.Memory, before store.Precedents) (verdict, error) {
		own, err := r.MemoriesOfTurn(ctx, m.SourceRef, m.TurnID)
		if i := slices.IndexFunc(own, func(other memory.Memory) bool { return saysItBetter(other, m) }); i >= 0 && len(m.Replaces) == 0 {
			return verdict{known: &own[i]}, nil
		}
		if err != nil {
			return verdict{}, err
		}
		return (*Claims)(nil).decideWithNamed(ctx, r, m, before)
	})
	known := result.Memory
	if err != nil || result.Decision != Noop || known.ID == m.ID || len(known.Cues) > 0 || len(m.Cues) == 0 || known.Vouched || m.Status != memory.StatusActive {
		return result, err
	}
	known.Cues, known.UpdatedAt = m.Cues, after(known.UpdatedAt, m.CreatedAt)
	return result, tx.PutMemory(ctx, scrubbed(known))
}

// saysItBetter reports whether another note of the same turn, by a higher writer, makes a note needless.
func saysItBetter(other, m memory.Memory) bool {
	if other.Form != memory.FormNote || other.Status != memory.StatusActive || !other.WrittenBy.Outranks(m.WrittenBy) {
		return false
	}
	if other.Type == memory.TypeRule && m.Type == memory.TypeRule {
		return extract.Restates(m.Gist, other.Gist)
	}
	likeness := claim.Read(m).Resembles(claim.Read(other))
	return likeness == claim.SaysLess || likeness == claim.SaysAsMuch
}

// Unpick takes a picked sentence out of the notes, because a model has written those of its turn. One that
// is all that was kept of the turn stays as the archive. Any other memory is left alone.
func Unpick(ctx context.Context, tx *store.Tx, m memory.Memory) error {
	if !picked(m) || m.Status != memory.StatusActive || !memory.ByDistiller.Outranks(m.WrittenBy) {
		return nil
	}
	changed := m
	if m.KeptTurnID == "" {
		changed.Form, changed.UpdatedAt = memory.FormTurn, after(m.UpdatedAt, m.UpdatedAt)
		return tx.PutMemory(ctx, scrubbed(changed))
	}
	changed.Status = memory.StatusRetired
	_, err := changeState(ctx, tx, m, changed, store.Revision{At: m.UpdatedAt, Action: store.ActionRetire, Actor: store.ActorDistiller})
	return err
}
