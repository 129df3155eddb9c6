package recall

import (
	"cmp"
	"context"
	"slices"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/search"
	"github.com/tacit/tacit/internal/store"
)

// picked reports whether Tacit chose these words out of a turn by itself.
func (p pick) picked() bool {
	chosen := p.WrittenBy == memory.ByReply || p.WrittenBy == memory.ByCommit || p.WrittenBy == memory.ByUser
	return p.Form == memory.FormNote && chosen && p.TurnID != "" && !p.Vouched && !p.Pinned && p.Trigger != memory.TriggerRemember
}

// withNotesOfTurns adds the notes of the kept turns that match best. A note is short, so it may have too few of the words to be found by itself.
func (s Service) withNotesOfTurns(ctx context.Context, scope store.Scope, query *search.Query, picks []pick) ([]pick, error) {
	const most, least = 4, -2
	turns := slices.DeleteFunc(slices.Clone(picks), func(p pick) bool { return !p.archived() || p.confidence < least })
	slices.SortFunc(turns, func(a, b pick) int { return cmp.Compare(b.confidence, a.confidence) })
	var ids []string
	for _, turn := range first(turns, most) {
		ids = append(ids, turn.ID)
	}
	notes, err := s.Store.CandidatesOfTurns(ctx, scope, ids)
	for _, note := range notes {
		if !slices.ContainsFunc(picks, func(p pick) bool { return p.Num == note.Num }) {
			picks = append(picks, matched(query, note, query.Count(note.Terms)))
		}
	}
	return picks, err
}

// What a picked note's odds are made of, beside its own match. They were fitted to real sessions; see docs/dev/notes.md.
const (
	pickedBase = 1.5
	// A sentence leaves out much of what it is about, so the matches of its turn and of the rest of its session count, within bounds.
	turnWeight, sessionWeight = 0.5, 0.33
	noMatch, fullMatch        = -4, 2
	// Its importance is the chance that it is worth reading at all.
	pickedWeight, pickedNeutral, pickedSure = 10, 0.6, 0.85
	commitBonus                             = 1
	// Below this importance, three sentences in four that are picked from a longer reply carry no fact.
	weakBelow, weakPenalty = 0.52, 3
)

// oddsOfPicked is above 0 if a picked note is worth showing.
func oddsOfPicked(note pick, all []pick) float64 {
	turn, session := float64(noMatch), float64(noMatch)
	for _, other := range all {
		switch {
		case other.ID == cmp.Or(note.KeptTurnID, note.ID):
			turn = max(turn, other.confidence)
		case other.SourceRef == note.SourceRef && other.TurnID != note.TurnID:
			session = max(session, other.confidence)
		}
	}
	odds := pickedBase + note.confidence + turnWeight*min(turn, fullMatch) + sessionWeight*min(session, fullMatch) +
		pickedWeight*(min(note.Importance, pickedSure)-pickedNeutral)
	switch {
	case note.WrittenBy == memory.ByCommit:
		odds += commitBonus
	case note.WrittenBy == memory.ByReply && note.KeptTurnID != "" && note.Importance < weakBelow:
		odds -= weakPenalty
	}
	return odds
}

// restates reports whether a pick mostly repeats another of its session, as a reply does the commit that it reports.
func (p pick) restates(other pick) bool {
	agents := func(p pick) bool { return p.archived() || p.picked() && p.WrittenBy != memory.ByUser }
	if p.SourceRef != other.SourceRef || !agents(p) || !agents(other) {
		return false
	}
	own, others := slices.Compact(slices.Sorted(slices.Values(search.Analyze(p.shown())))), search.Analyze(other.shown())
	all := len(own)
	return 3*len(slices.DeleteFunc(own, func(term string) bool { return slices.Contains(others, term) })) <= all
}
