package recall

import (
	"context"
	"errors"
	"slices"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/rank"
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
	candidates, err := s.Store.Foremost(ctx, scene.ProjectID, 2*max(0, budget.MaxMemories))
	if err != nil {
		return Injection{}, err
	}
	// A resumed session is told what is new, and not what its first brief had no room for.
	candidates = slices.DeleteFunc(candidates, func(c store.Candidate) bool { return c.CreatedAt.Before(held.briefed) })
	now, picks := s.now(), make([]pick, len(candidates))
	for i, c := range candidates {
		picks[i] = pick{Candidate: c, tier: briefOrdinary, score: rank.Standing(c.Memory, now), why: "among the project's most important"}
		if c.Pinned {
			picks[i].tier, picks[i].why = briefPinned, "pinned"
		} else if c.Type == memory.TypePattern {
			picks[i].tier = briefPattern
		}
	}
	if picks, err = s.choose(ctx, scene, held, picks, budget.MaxMemories); err != nil {
		return Injection{}, err
	}

	at := moment{store.InjectedBrief, budget, "Notes from earlier sessions in " + Clip(scene.Project, maxLabelChars)}
	page := newPage(at, scene, now)
	turn, err := s.Store.LastWork(ctx, scene.ProjectID, scene.Branch)
	switch {
	case errors.Is(err, store.ErrNotFound):
	case err != nil:
		return Injection{}, err
	case !held.has(turn.ID, turn.SessionID, turn.StartedAt):
		// If the last turn's own memory is to be shown, its line does for both.
		if i := slices.IndexFunc(picks, func(p pick) bool { return p.Gist == turn.Gist }); i >= 0 {
			page.addLastWork(turn, &picks[i])
			picks = slices.Delete(picks, i, i+1)
		} else {
			page.addLastWork(turn, nil)
		}
	}
	for _, p := range picks {
		page.addMemory(p)
	}
	return s.deliver(ctx, page)
}
