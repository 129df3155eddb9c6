package recall

import (
	"context"
	"math"
	"slices"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/search"
	"github.com/tacit/tacit/internal/store"
)

// What a prompt may cost, whatever the size of the store.
const (
	promptTerms      = 12 // look-ups; a long prompt gets one for every second term
	promptDepth      = 64 // memories read of each
	promptCandidates = 20 // memories scored
	// maxIntersection is how many postings may be passed over in looking for memories that hold several common terms.
	maxIntersection = 2000
)

// ForPrompt returns the few memories that bear on a prompt, if it is confident that any does.
func (s Service) ForPrompt(ctx context.Context, scene Scene, prompt string) (Injection, error) {
	if !scene.allows(scene.Rules.Prompt) {
		return Injection{}, nil
	}
	query := search.ParsePrompt(prompt)
	if len(query.Concepts) == 0 {
		return Injection{}, nil
	}
	projects, err := s.projectsOf(ctx, scene)
	if err != nil {
		return Injection{}, err
	}
	picks, err := s.matchPrompt(ctx, store.Scope{ProjectIDs: projects}, query)
	if err != nil {
		return Injection{}, err
	}
	picks, near := confident(picks)
	picks = notesFirst(picks)
	now := s.now()
	for i, p := range picks {
		strength := p.match.Evidence * search.Boost(p.Memory, now)
		picks[i].score, picks[i].why = strength/(strength+query.Ideal()/2), query.Explain(p.match)
		if p.picked() {
			picks[i].score = 1 / (1 + math.Exp(-p.score))
		}
	}
	slices.SortFunc(picks, byRank)
	if picks, err = s.load(ctx, first(picks, scene.Rules.Prompt.MaxMemories+spare)); err != nil {
		return Injection{}, err
	}
	if picks, err = s.withPassages(ctx, query, picks); err != nil {
		return Injection{}, err
	}
	rules, err := s.rulesForChores(ctx, projects, query)
	if err != nil {
		return Injection{}, err
	}
	at := moment{store.InjectedPrompt, scene.Rules.Prompt, "Notes that may bear on this prompt"}
	if len(rules)+len(picks) == 0 && len(near) > 0 && scene.Rules.NearMisses {
		return s.pointTo(ctx, scene, at, oneOfEachTurn(near))
	}
	return s.offer(ctx, scene, at, append(rules, picks...))
}

// The tiers of what is given on a prompt.
const (
	promptTurn = iota
	promptPicked
	promptNote
	promptRule
)

// notesFirst ranks notes that were written as such above picked ones, and those above kept turns. Beside a note, a kept turn needs a strong match.
func notesFirst(picks []pick) []pick {
	const strong = 2
	noted := false
	for i, p := range picks {
		if p.Form == memory.FormNote {
			picks[i].tier, noted = promptNote, true
		}
		if p.picked() {
			picks[i].tier = promptPicked
		}
	}
	return slices.DeleteFunc(picks, func(p pick) bool {
		return noted && (p.Status == memory.StatusDraft || p.archived() && p.score < strong)
	})
}

// archived reports whether a pick is a kept turn that has given its notes, or had none to give.
func (p pick) archived() bool { return p.Form == memory.FormTurn && !p.Unnoted && !p.Type.Promoted() }

// matchPrompt scores the likeliest memories, with a bounded amount of reading.
func (s Service) matchPrompt(ctx context.Context, scope store.Scope, query *search.Query) ([]pick, error) {
	f, err := s.newFinder(ctx, store.Filter{Scope: scope}, query)
	if err != nil {
		return nil, err
	}
	var wanted []string
	for _, c := range first(query.Concepts, max(promptTerms, len(query.Concepts)/2)) {
		wanted = append(wanted, c.OwnTerms()...)
	}
	if err := f.read(ctx, wanted, promptDepth); err != nil {
		return nil, err
	}
	if err := f.intersectRarest(ctx, f.cutTerms(), maxIntersection); err != nil {
		return nil, err
	}
	f.weigh(unseen)
	candidates, err := s.injectable(ctx, scope, f.shortlist(1), promptCandidates)
	if err != nil {
		return nil, err
	}
	counts := make([]search.Counts, len(candidates))
	for i, c := range candidates {
		counts[i] = query.Count(c.Terms)
	}
	f.weigh(fromSample(query.DocumentFrequencies(counts), len(counts), f.corpus.Memories))
	picks := make([]pick, len(candidates))
	for i, c := range candidates {
		picks[i] = matched(query, c, counts[i])
	}
	return s.withNotesOfTurns(ctx, scope, query, picks)
}

func matched(query *search.Query, c store.Candidate, counts search.Counts) pick {
	p := pick{Candidate: c}
	p.match = p.matchBy(query, counts)
	p.confidence = query.Confidence(p.match)
	return p
}

// injectable returns count of the numbered memories that may be injected, preferring the first. The others take up no place.
func (s Service) injectable(ctx context.Context, scope store.Scope, nums []int64, count int) ([]store.Candidate, error) {
	var found []store.Candidate
	for batch := count; len(nums) > 0 && len(found) < count; batch *= 2 {
		head := first(nums, batch)
		candidates, err := s.Store.Candidates(ctx, store.Filter{Scope: scope}, head)
		if err != nil {
			return nil, err
		}
		candidates = slices.DeleteFunc(candidates, func(c store.Candidate) bool { return isUnreviewedPattern(c.Memory) || c.Unsupported() })
		slices.SortFunc(candidates, func(a, b store.Candidate) int { return slices.Index(head, a.Num) - slices.Index(head, b.Num) })
		found, nums = append(found, candidates...), nums[len(head):]
	}
	return first(found, count), nil
}

// fromSample guesses from the candidates how many memories hold a term that was not looked up.
// The first holder is left out, since the term may be what makes that memory the right one.
func fromSample(frequencies map[string]int, sampled, memories int) func(string) float64 {
	const unseenShare = 0.002 // not being in a few memories does not make a term unique
	return func(term string) float64 {
		return max(float64(frequencies[term]-1)/float64(max(1, sampled)), unseenShare) * float64(memories)
	}
}
