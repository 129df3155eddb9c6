package recall

import (
	"context"
	"math"
	"slices"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/search"
	"github.com/tacit/tacit/internal/store"
)

// The tiers of a brief.
const (
	briefNote = iota
	briefRule
	briefPinned
)

// What keeps a brief to the lines that are worth reading. None of it applies to what somebody asked to have kept.
const (
	// The least importance of a picked note: of the only one, of the best of its session, and of any other.
	barOfOnly, barOfBest, barOfOthers = 0.4, 0.55, 0.7

	sameSession   = 0.9 // what is left of a note's standing for each better one of its session
	briefPerTurn  = 2
	briefMostRule = 0.75 // the share of the lines that rules may take from notes
)

// Brief returns what a session should start out knowing: where work last stopped,
// the user's rules, the pins and the best notes. It is not filled up, so it may be empty.
func (s Service) Brief(ctx context.Context, scene Scene) (Injection, error) {
	budget := scene.Rules.Brief
	if !scene.Rules.Enabled || !budget.Enabled {
		return Injection{}, nil
	}
	held, err := heldIn(ctx, s.Store.Reader, scene)
	if err != nil {
		return Injection{}, err
	}
	picks, err := s.briefPicks(ctx, scene, held)
	if err != nil {
		return Injection{}, err
	}
	page := newPage(moment{store.InjectedBrief, budget, "Notes from earlier sessions in " + asLabel(scene.Project)}, scene, s.now())
	if !scene.Compacted {
		if err := s.addHandover(ctx, page, held); err != nil {
			return Injection{}, err
		}
	}
	for _, p := range picks {
		page.addMemory(p)
	}
	return s.deliver(ctx, page)
}

// briefPicks returns the memories of a brief in the order of their claim to its room.
func (s Service) briefPicks(ctx context.Context, scene Scene, held held) ([]pick, error) {
	most := scene.Rules.Brief.MaxMemories
	if most <= 0 {
		return nil, nil
	}
	projects, err := s.projectsOf(ctx, scene)
	if err != nil {
		return nil, err
	}
	candidates, err := s.notLoaded(ctx, scene, most, func(count int) ([]store.Candidate, error) { return s.Store.Rules(ctx, projects, count) })
	if err != nil {
		return nil, err
	}
	for _, id := range projects {
		notes, err := s.notLoaded(ctx, scene, 2*most, func(count int) ([]store.Candidate, error) { return s.Store.TopNotes(ctx, id, count) })
		if err != nil {
			return nil, err
		}
		candidates = append(candidates, notes...)
	}
	var picks []pick
	for _, c := range candidates {
		// A resumed session is told what is new, and not what its first brief had no room for.
		if !c.CreatedAt.Before(held.briefed) && !slices.ContainsFunc(picks, func(p pick) bool { return p.Num == c.Num }) {
			picks = append(picks, s.briefPick(c))
		}
	}
	slices.SortFunc(picks, byRank)
	return s.choose(ctx, scene, held, worthTelling(picks, most), most)
}

func (s Service) briefPick(c store.Candidate) pick {
	p := pick{Candidate: c, tier: briefNote, score: search.Priority(c.Memory, s.now()), why: "among the project's most important"}
	switch {
	case c.Pinned:
		p.tier, p.why = briefPinned, "pinned"
	case c.Type == memory.TypeRule && c.Origin != memory.OriginSync:
		p.tier, p.why = briefRule, "a rule of the user's"
	}
	return p
}

// worthTelling drops the weak notes among ranked picks, and ranks the rules past their share with the notes.
func worthTelling(picks []pick, lines int) []pick {
	var told []pick
	ofSession, ofTurn, rules := map[string]int{}, map[string]int{}, 0
	for _, p := range picks {
		if p.tier == briefRule {
			rules++
			if float64(rules) > briefMostRule*float64(lines) {
				p.tier = briefNote
			}
		} else if p.isDetail() && len(told) > rules {
			continue
		} else if p.picked() {
			bar := barOfOthers
			if len(ofSession) == 0 && !slices.ContainsFunc(picks, func(other pick) bool { return other.tier == briefNote && other.Importance > p.Importance }) {
				bar = barOfOnly
			} else if ofSession[p.SourceRef] == 0 {
				bar = barOfBest
			}
			if p.Importance < bar || ofTurn[p.TurnID] == briefPerTurn {
				continue
			}
			p.score *= math.Pow(sameSession, float64(ofSession[p.SourceRef]))
			ofSession[p.SourceRef]++
			ofTurn[p.TurnID]++
		}
		told = append(told, p)
	}
	return told
}

// isDetail reports whether the distiller rated its own note as bearing on one detail. That is for a prompt on that detail.
func (p pick) isDetail() bool {
	return p.WrittenBy == memory.ByDistiller && p.Importance < barOfOnly && !p.Vouched && !p.Pinned
}
