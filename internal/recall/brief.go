package recall

import (
	"context"
	"errors"
	"slices"

	"github.com/tacit/tacit/internal/evidence"
	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/search"
	"github.com/tacit/tacit/internal/store"
)

// The tiers of a brief.
const (
	briefPattern = iota
	briefOrdinary
	briefPinned
)

// Brief returns what a session should start out knowing: where work last
// stopped, and the project's most important memories. An empty project has none.
func (s Service) Brief(ctx context.Context, scene Scene) (Injection, error) {
	budget := scene.Rules.Brief
	if !scene.Rules.Enabled || !budget.Enabled {
		return Injection{}, nil
	}
	held, err := heldIn(ctx, s.Store.Reader, scene)
	if err != nil {
		return Injection{}, err
	}
	candidates, err := s.Store.TopByImportance(ctx, scene.ProjectID, max(0, budget.MaxMemories)+spare)
	if err != nil {
		return Injection{}, err
	}
	// A resumed session is told what is new, and not what its first brief had no room for.
	candidates = slices.DeleteFunc(candidates, func(c store.Candidate) bool { return c.CreatedAt.Before(held.briefed) })
	now, picks := s.now(), make([]pick, len(candidates))
	for i, c := range candidates {
		picks[i] = pick{Candidate: c, tier: briefOrdinary, score: search.Priority(c.Memory, now), why: "among the project's most important"}
		if c.Pinned {
			picks[i].tier, picks[i].why = briefPinned, "pinned"
		} else if c.Type == memory.TypePattern {
			picks[i].tier = briefPattern
		}
	}
	if picks, err = s.choose(ctx, scene, held, picks, budget.MaxMemories); err != nil {
		return Injection{}, err
	}

	at := moment{store.InjectedBrief, budget, "Notes from earlier sessions in " + asLabel(scene.Project)}
	page := newPage(at, scene, now)
	if picks, err = s.addLastWork(ctx, page, held, picks); err != nil {
		return Injection{}, err
	}
	for _, p := range picks {
		page.addMemory(p)
	}
	return s.deliver(ctx, page)
}

// addLastWork says where work last stopped, and returns the picks that this leaves to be shown.
// A turn that became a memory is shown as that memory, or not at all if the memory was taken back.
func (s Service) addLastWork(ctx context.Context, page *page, held held, picks []pick) ([]pick, error) {
	turn, err := s.Store.LastWork(ctx, page.scene.ProjectID, page.scene.Branch)
	if errors.Is(err, store.ErrNotFound) || err == nil && held.has(turn.ID, turn.SessionID, turn.StartedAt) {
		return picks, nil
	}
	if err != nil {
		return nil, err
	}
	if i := slices.IndexFunc(picks, func(p pick) bool { return p.Gist == turn.Gist }); i >= 0 {
		page.addLastWork(turn, &picks[i])
		return slices.Delete(picks, i, i+1), nil
	}
	kept, err := s.Store.MemoriesOfTurn(ctx, turn.SessionID, turn.ID)
	if err != nil {
		return nil, err
	}
	i := slices.IndexFunc(kept, func(m memory.Memory) bool { return m.Gist == turn.Gist })
	if i < 0 { // a person may have put it in other words
		i = slices.IndexFunc(kept, func(m memory.Memory) bool { return m.Vouched && !m.Type.Promoted() })
	}
	switch {
	case i < 0:
		page.addLastWork(turn, nil)
	case kept[i].Live() && !held.ids[kept[i].ID]:
		own := pick{why: "where work last stopped"}
		own.Memory = kept[i]
		own.Stale = evidence.Stale(page.scene.Root, own.Memory)
		page.addLastWork(turn, &own)
		picks = slices.DeleteFunc(picks, func(p pick) bool { return p.ID == own.ID })
	}
	return picks, nil
}
