package recall

import (
	"context"
	"slices"
	"strings"

	"github.com/tacit/tacit/internal/rank"
	"github.com/tacit/tacit/internal/store"
)

// What a prompt may cost, whatever the size of the store.
var (
	promptTerms      = 20  // look-ups
	promptDepth      = 200 // memories read of each
	promptCandidates = 16  // memories scored
)

// When a match is good enough to spend context on.
var (
	importanceWeight = 0.6 // how far the bar is lower for the most important memory than for the least
	// runnerUpShare is how much of the best match's evidence another needs to be shown with it.
	runnerUpShare = 0.6
)

// ForPrompt returns the few memories that bear on a prompt, if it is confident that any does.
func (s Service) ForPrompt(ctx context.Context, scene Scene, prompt string) (Injection, error) {
	if !scene.allows(scene.Rules.Prompt) {
		return Injection{}, nil
	}
	query := rank.Parse(prompt)
	candidates, err := s.promptCandidates(ctx, scene, query)
	if err != nil {
		return Injection{}, err
	}
	var picks []pick
	now, best := s.now(), 0.0
	for _, c := range candidates {
		match := query.Match(c.Terms)
		if query.Confidence(match)+importanceWeight*(c.Importance-0.5) > 0 && !isUnreviewedPattern(c.Memory) {
			picks = append(picks, pick{
				Candidate: c, match: match, tier: tierPartial, score: match.Evidence * rank.Sway(c.Memory, now), why: query.Explain(match),
			})
			best = max(best, match.Evidence)
		}
	}
	picks = slices.DeleteFunc(picks, func(p pick) bool { return p.match.Evidence < runnerUpShare*best })
	for i := range picks {
		picks[i].score /= picks[i].score + query.Ideal()/2
	}
	return s.offer(ctx, scene, moment{store.InjectedPrompt, scene.Rules.Prompt, "Notes that may bear on this prompt"}, picks)
}

// promptCandidates returns the memories worth scoring, and weighs the query for them.
func (s Service) promptCandidates(ctx context.Context, scene Scene, query *rank.Query) ([]store.Candidate, error) {
	if len(query.Concepts) == 0 {
		return nil, nil
	}
	f, err := s.newFinder(ctx, scene.scope(), query)
	if err != nil {
		return nil, err
	}
	var wanted []string
	for _, c := range first(query.Concepts, promptTerms) {
		wanted = append(wanted, c.Forms[0].Term)
	}
	if err := f.read(ctx, wanted, promptDepth); err != nil {
		return nil, err
	}
	if err := f.intersectRarest(ctx, f.cutTerms()); err != nil {
		return nil, err
	}
	f.weigh(unseen)
	candidates, err := s.Store.Candidates(ctx, store.Filter{Scope: scene.scope()}, first(f.shortlist(), promptCandidates))
	f.weigh(sampleCounts(candidates, query, f.corpus.Memories))
	return candidates, err
}

// intersectRarest finds the memories that hold the rarest few of some common terms: as many as make chance unlikely.
func (f *finder) intersectRarest(ctx context.Context, cut []string) error {
	const expected = 8
	byChance := float64(f.corpus.Memories)
	for i, term := range cut {
		byChance *= f.postings[term].Count / float64(f.corpus.Memories)
		if i > 0 && (byChance < expected || i == len(cut)-1) {
			_, err := f.intersect(ctx, cut[:i+1], 4*expected)
			return err
		}
	}
	return nil
}

// sampleCounts guesses from the candidates how many memories hold a term that was not looked up.
// The first mention is left out, since it may be what makes its memory the right one.
func sampleCounts(candidates []store.Candidate, query *rank.Query, memories int) func(string) float64 {
	type mentions struct{ count, last int }
	sample := map[string]*mentions{}
	for _, c := range query.Concepts {
		for _, form := range c.Forms {
			sample[form.Term] = &mentions{last: -1}
		}
	}
	for i, c := range candidates {
		for term := range strings.FieldsSeq(c.Terms) {
			if m := sample[term]; m != nil && m.last != i {
				m.count, m.last = m.count+1, i
			}
		}
	}
	return func(term string) float64 {
		const unseenShare = 0.002 // not being in a few memories does not make a term unique
		share := float64(sample[term].count-1) / float64(max(1, len(candidates)))
		return max(share, unseenShare) * float64(memories)
	}
}
