package recall

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"

	"github.com/tacit/tacit/internal/evidence"
	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/search"
	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/internal/text"
)

const (
	// searchDepth is how many memories of each term a search reads before it turns to all of them.
	searchDepth = 2000
	// searchCutShare discounts the terms that have more, since only new memories are seen to hold them.
	searchCutShare = 0.3
	// searchBatch candidates are ranked together. Later batches follow earlier ones, so pages never overlap.
	searchBatch = 200
	// A filter that selects fewer than narrowFilter memories is applied first, and all of those are searched.
	narrowFilter = 10_000
	// maxLookups bounds the look-ups spent on related and corrected words, in all projects together.
	maxLookups = 4000
	// staleWindow is how many of the best hits can lose their place by being stale; later ones are only marked.
	staleWindow = 20
)

// The tiers of a search.
const (
	tierUnreviewedPattern = iota
	tierPartial
	tierFull
	tiers
)

// A Query is a search. Its text is plain words, and never a syntax error.
type Query struct {
	Text   string
	Filter store.Filter
	// Root is a worktree to check the hits against. Set it only if the filter lists that project alone, with or without the personal memories.
	Root string
	// Prefix takes the last word as unfinished, for searching while someone types.
	Prefix bool
	// NoSnippets spares the work for a caller that shows none.
	NoSnippets bool
}

// Search returns the memories that match, the best first. A text of stop words alone finds none.
func (s Service) Search(ctx context.Context, q Query) ([]Hit, error) {
	query := parseSearch(q.Text, q.Prefix)
	offset, wanted := max(0, q.Filter.Offset), math.MaxInt
	if limit := q.Filter.Limit; limit > 0 && limit < math.MaxInt-offset {
		wanted = offset + limit
	}
	picks, err := s.rank(ctx, query, q.Filter, max(wanted, staleWindow))
	if err != nil {
		return nil, err
	}
	root := q.Root
	if root != "" {
		best, err := s.load(ctx, first(picks, staleWindow))
		if err != nil {
			return nil, err
		}
		picks = append(demoteStale(root, best), picks[min(len(picks), staleWindow):]...)
	}
	setScores(picks, query.Ideal())
	page, err := s.load(ctx, picks[min(offset, len(picks)):min(wanted, len(picks))])
	if err != nil {
		return nil, err
	}
	retired, err := s.retiredInTurns(ctx, query, page)
	hits := make([]Hit, len(page))
	for i, p := range page {
		p.Stale = cmp.Or(retired[p.ID], evidence.Stale(root, p.Memory))
		hits[i] = Hit{Memory: p.Memory, Score: p.score, Why: query.Explain(p.match)}
		if !q.NoSnippets {
			hits[i].Snippet = snippet(p.Content, query)
		}
	}
	return hits, err
}

// retiredInTurns says, by id, which kept turns match with words that were retired as a note. The archive keeps them.
func (s Service) retiredInTurns(ctx context.Context, query *search.Query, picks []pick) (map[string]string, error) {
	turns := map[string]int64{}
	for _, p := range picks {
		if p.archived() {
			turns[p.ID] = p.ProjectID
		}
	}
	notes, err := s.Store.RetiredNotesOf(ctx, slices.Collect(maps.Keys(turns)))
	retired := map[string]string{}
	for _, note := range notes {
		if note.ProjectID == turns[note.KeptTurnID] && len(query.Matches(note.Gist)) > 0 {
			retired[note.KeptTurnID] = "its note " + memory.ShortID(note.ID) + " is retired"
		}
	}
	return retired, err
}

func parseSearch(text string, unfinished bool) *search.Query {
	query := search.Parse(text)
	if unfinished {
		query.Complete(text)
	}
	query.CompleteCharacters()
	return query
}

// rank returns at least the wanted number of picks, in order, if so many match.
func (s Service) rank(ctx context.Context, query *search.Query, filter store.Filter, wanted int) ([]pick, error) {
	f, err := s.newFinder(ctx, filter, query)
	if err != nil || f.corpus.Memories == 0 {
		return nil, err
	}
	if err := f.readAll(ctx); err != nil {
		return nil, err
	}
	f.weigh(unseen)
	ranked := map[int64]bool{}
	var cut []string
	for term, postings := range f.postings {
		if postings.Cut {
			cut = append(cut, term)
		}
	}
	if len(cut) > 0 && filter.Narrows() {
		selected, err := s.Store.Selected(ctx, filter, narrowFilter)
		if err != nil {
			return nil, err
		}
		if len(selected) < narrowFilter {
			nums, err := f.shortlistAmong(ctx, selected, cut)
			if err != nil {
				return nil, err
			}
			return s.rankBatches(ctx, query, nums, filter, ranked, wanted)
		}
	}
	picks, err := s.rankBatches(ctx, query, f.shortlist(searchCutShare), filter, ranked, wanted)
	if err != nil || len(picks) >= wanted || len(cut) == 0 {
		return picks, err
	}
	if err := f.read(ctx, cut, 0); err != nil {
		return nil, err
	}
	more, err := s.rankBatches(ctx, query, f.shortlist(1), filter, ranked, wanted-len(picks))
	return oneOfEachTurn(append(picks, more...)), err
}

// shortlistAmong returns the candidates among some memories, however far beyond the depth of the cut terms they lie.
func (f *finder) shortlistAmong(ctx context.Context, selected []int64, cut []string) ([]int64, error) {
	if len(selected) <= searchBatch {
		return selected, nil
	}
	slices.Sort(selected)
	f.corpus = f.corpus.Between(selected[0], selected[len(selected)-1])
	err := f.read(ctx, cut, 0)
	for term, postings := range f.postings {
		postings.Nums = slices.DeleteFunc(postings.Nums, func(num int64) bool {
			_, found := slices.BinarySearch(selected, num)
			return !found
		})
		f.postings[term] = postings
	}
	return f.shortlist(1), err
}

// readAll looks up the query's terms, corrections for those that no memory holds, and related terms.
func (f *finder) readAll(ctx context.Context) error {
	if err := f.inflect(ctx); err != nil {
		return err
	}
	var own, related []string
	for _, c := range f.query.Concepts {
		for _, form := range c.Forms {
			if form.Kind == search.Related {
				related = append(related, form.Term)
			} else {
				own = append(own, form.Term)
			}
		}
	}
	budget := maxLookups / f.corpus.Projects()
	if err := f.read(ctx, append(own, first(related, budget)...), searchDepth); err != nil {
		return err
	}
	if err := f.correct(ctx, budget); err != nil {
		return err
	}
	if err := f.openCompounds(ctx); err != nil {
		return err
	}
	if cut := f.cutTerms(); len(cut) > 0 && len(f.query.Concepts) > 1 {
		return f.intersectAll(ctx, cut)
	}
	return nil
}

// inflect adds the query's stems in each language that the corpus has.
func (f *finder) inflect(ctx context.Context) error {
	languages := text.Languages()[1:] // every term is an English stem already
	keys := make([]string, len(languages))
	for i, language := range languages {
		keys[i] = search.LanguageKey(language)
	}
	found, err := f.corpus.Postings(ctx, keys, 1)
	for i, postings := range found {
		if len(postings.Nums) > 0 {
			f.query.Inflect(languages[i])
		}
	}
	return err
}

// intersectAll makes sure that full matches are among the candidates, and failing those, the fullest.
func (f *finder) intersectAll(ctx context.Context, cut []string) error {
	var present []string
	for _, c := range f.query.Concepts {
		if term := f.commonest(c); f.postings[term].Count > 0 {
			present = append(present, term)
		}
	}
	f.rarestFirst(present)
	found, err := f.intersect(ctx, present, searchBatch)
	if err != nil || found > 0 {
		return err
	}
	return f.intersectRarest(ctx, cut, math.Inf(1))
}

// openCompounds lets a long word that is in no memory find those that begin with it, as German compounds do.
func (f *finder) openCompounds(ctx context.Context) error {
	const shortest, mostWords = 7, 3
	var prefixes []string
	for i, c := range f.query.Concepts {
		if term := c.Forms[0].Term; len(term) >= shortest && f.postings[f.commonest(c)].Count == 0 && len(prefixes) < mostWords {
			prefixes = append(prefixes, term+"*")
			f.query.Extend(i, search.Completed, term+"*")
		}
	}
	return f.read(ctx, prefixes, searchDepth)
}

// correct lets the words that are one typo away stand for a word that is in no memory and not in general use.
func (f *finder) correct(ctx context.Context, budget int) error {
	const mostWords = 3
	var unknown []int
	for i, c := range f.query.Concepts {
		if !c.IsCommon() && !slices.ContainsFunc(c.Forms, func(form search.Form) bool { return f.postings[form.Term].Count > 0 }) {
			unknown = append(unknown, i)
		}
	}
	unknown = first(unknown, mostWords)
	for _, i := range unknown {
		corrections := first(search.Corrections(f.query.Concepts[i].Word), budget/len(unknown))
		if err := f.read(ctx, corrections, searchDepth); err != nil {
			return err
		}
		f.query.Extend(i, search.Corrected, slices.DeleteFunc(corrections, func(term string) bool { return f.postings[term].Count == 0 })...)
	}
	return nil
}

// rankBatches scores the candidates that are not yet ranked, a batch at a time, until it has enough.
func (s Service) rankBatches(ctx context.Context, query *search.Query, shortlist []int64, filter store.Filter, ranked map[int64]bool, wanted int) ([]pick, error) {
	var picks []pick
	for nums := range slices.Chunk(slices.DeleteFunc(shortlist, func(num int64) bool { return ranked[num] }), searchBatch) {
		candidates, err := s.Store.Candidates(ctx, filter, nums)
		if err != nil {
			return nil, err
		}
		for _, num := range nums {
			ranked[num] = true
		}
		picks = oneOfEachTurn(append(picks, s.rankBatch(query, candidates)...))
		if len(picks) >= wanted {
			break
		}
	}
	return picks, nil
}

// oneOfEachTurn makes a turn and its notes one hit, at the place of the best of them. A note that matches nearly as well,
// or that a person has vouched for, is shown for its turn.
func oneOfEachTurn(picks []pick) []pick {
	const nearly = 0.6
	hits, places := picks[:0], make(map[string]int, len(picks))
	for _, p := range picks {
		turn := cmp.Or(p.KeptTurnID, p.ID)
		at, seen := places[turn]
		if !seen {
			places[turn], hits = len(hits), append(hits, p)
		} else if hit := &hits[at]; hit.ID == turn && (p.Vouched || p.tier == hit.tier && p.score >= nearly*hit.score) {
			hit.Candidate, hit.match = p.Candidate, p.match
		}
	}
	return hits
}

func (s Service) rankBatch(query *search.Query, candidates []store.Candidate) []pick {
	var picks []pick
	for _, c := range candidates {
		p := pick{Candidate: c, tier: tierPartial}
		p.match = p.matchBy(query, query.Count(c.Terms))
		switch {
		case p.match.Evidence == 0:
			continue
		case isUnreviewedPattern(c.Memory):
			p.tier = tierUnreviewedPattern
		case p.match.Full:
			p.tier = tierFull
		}
		p.Terms = ""
		picks = append(picks, p)
	}
	now, borrowed := s.now(), fromSessions(picks)
	for i := range picks {
		picks[i].score = (picks[i].match.Evidence + borrowed[i]) * search.Boost(picks[i].Memory, now)
	}
	slices.SortFunc(picks, byRank)
	return picks
}

// setScores puts scores between 0 and 1 in the order of the picks: above a half for a full match.
func setScores(picks []pick, ideal float64) {
	bounds := [tiers + 1]float64{0, 0.05, 0.5, 1}
	ceiling := 1.0
	for i := range picks {
		p := &picks[i]
		strength := 1 - math.Exp(-2*p.score/ideal)
		p.score = min(ceiling, bounds[p.tier]+strength*(bounds[p.tier+1]-bounds[p.tier]))
		ceiling = p.score
	}
}

// demoteStale marks the loaded picks that the worktree shows to be out of date, and orders them all again.
func demoteStale(root string, picks []pick) []pick {
	for i := range picks {
		picks[i].Stale = evidence.Stale(root, picks[i].Memory)
		if picks[i].Stale != "" {
			picks[i].score *= search.StaleFactor
		}
	}
	slices.SortStableFunc(picks, byRank)
	return picks
}

func isUnreviewedPattern(m memory.Memory) bool {
	return m.Type == memory.TypePattern && m.Status == memory.StatusDraft
}
