package recall

import (
	"cmp"
	"context"
	"slices"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/search"
	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/internal/text"
)

// A finder gathers the candidates for one query from the search index.
type finder struct {
	corpus   store.Corpus
	query    *search.Query
	postings map[string]store.Postings
}

func (s Service) newFinder(ctx context.Context, filter store.Filter, query *search.Query) (*finder, error) {
	corpus, err := s.Store.Corpus(ctx, filter.Scope)
	if !slices.ContainsFunc(filter.Statuses, func(status memory.Status) bool { return !memory.Memory{Status: status}.Live() }) {
		corpus = corpus.Live()
	}
	if corpus.Outdated {
		query.AllowVersion1()
	}
	return &finder{corpus: corpus, query: query, postings: map[string]store.Postings{}}, err
}

// read looks terms up, to a depth of so many memories each.
func (f *finder) read(ctx context.Context, terms []string, depth int) error {
	terms = slices.Compact(slices.Sorted(slices.Values(terms))) // neighbours in the index share pages
	found, err := f.corpus.Postings(ctx, terms, depth)
	for i, postings := range found {
		f.postings[terms[i]] = postings
	}
	return err
}

// weigh tells the query how rare its terms are. guess counts those that were not looked up.
func (f *finder) weigh(guess func(term string) float64) {
	f.query.Weigh(f.corpus.Memories, f.corpus.Bytes, func(term string) float64 {
		if postings, ok := f.postings[term]; ok {
			return postings.Count
		}
		return guess(term)
	})
}

func unseen(string) float64 { return 0 }

// cutTerms returns the query's own terms whose postings were cut short, the rarest first.
func (f *finder) cutTerms() []string {
	var cut []string
	for _, c := range f.query.Concepts {
		if term := f.commonest(c); f.postings[term].Cut {
			cut = append(cut, term)
		}
	}
	f.rarestFirst(cut)
	return cut
}

// commonest returns the term that most memories hold, of those that are the concept's own word.
func (f *finder) commonest(c search.Concept) string {
	return slices.MaxFunc(c.OwnTerms(), func(a, b string) int { return cmp.Compare(f.postings[a].Count, f.postings[b].Count) })
}

func (f *finder) rarestFirst(terms []string) {
	slices.SortStableFunc(terms, func(a, b string) int { return cmp.Compare(f.postings[a].Count, f.postings[b].Count) })
}

// intersect finds memories that hold all of some common terms, however far
// beyond the depth that was read they lie, and adds them to those terms' postings.
func (f *finder) intersect(ctx context.Context, terms []string, depth int) (found int, err error) {
	nums, err := f.corpus.WithAll(ctx, terms, depth)
	for _, term := range terms {
		postings := f.postings[term]
		postings.Nums = append(postings.Nums, nums...)
		f.postings[term] = postings
	}
	return len(nums), err
}

// intersectRarest finds the memories that hold the rarest few of some common terms: as many as
// make chance unlikely, but not so many that more than about effort postings would be passed over.
func (f *finder) intersectRarest(ctx context.Context, cut []string, effort float64) error {
	const unlikely, depth = 8, 32
	if len(cut) < 2 {
		return nil
	}
	rarest := f.postings[cut[0]].Count
	taken, byChance := 1, rarest
	for ; taken < len(cut) && byChance >= unlikely; taken++ {
		byChance *= f.postings[cut[taken]].Count / float64(f.corpus.Memories)
		if rarest*min(1, depth/byChance) > effort {
			break
		}
	}
	if taken < 2 {
		return nil
	}
	_, err := f.intersect(ctx, cut[:taken], depth)
	return err
}

// shortlist returns the memories in the postings, those with the most weight of terms first, and then the newest.
// A term whose postings were cut short counts for cutShare of its weight.
func (f *finder) shortlist(cutShare float64) []int64 {
	type tally struct {
		num     int64
		weight  float64
		concept int // the last one counted: of its forms only the weightiest counts
	}
	size := 0
	for _, postings := range f.postings {
		size += len(postings.Nums)
	}
	size = min(size, f.corpus.Memories)
	tallies, places := make([]tally, 0, size), make(map[int64]int, size)
	for i, c := range f.query.Concepts {
		for _, form := range slices.SortedStableFunc(slices.Values(c.Forms), func(a, b search.Form) int { return cmp.Compare(b.Weight, a.Weight) }) {
			postings := f.postings[form.Term]
			if postings.Cut {
				form.Weight *= cutShare
			}
			for _, num := range postings.Nums {
				if at, ok := places[num]; !ok {
					places[num] = len(tallies)
					tallies = append(tallies, tally{num, form.Weight, i})
				} else if t := &tallies[at]; t.concept != i {
					t.weight, t.concept = t.weight+form.Weight, i
				}
			}
		}
	}
	// Plain numbers sort several times as fast, so each is a weight above a memory's number.
	const numBits, weightSteps = 40, 1 << 10
	nums := make([]int64, len(tallies))
	for i, t := range tallies {
		nums[i] = int64(t.weight*weightSteps)<<numBits | t.num
	}
	slices.Sort(nums)
	slices.Reverse(nums)
	for i := range nums {
		nums[i] &= 1<<numBits - 1
	}
	return nums
}

// A pick is a candidate with its score and the reason for it.
type pick struct {
	store.Candidate
	match      search.Match
	confidence float64 // of the match, if it is with a prompt
	tier       int     // a higher one goes first, whatever the scores
	score      float64
	why        string
	passage    string // if set, it is shown in place of the gist
}

func (p pick) matchBy(query *search.Query, counts search.Counts) search.Match {
	if p.archived() {
		return query.MatchTurn(counts)
	}
	return query.Match(counts)
}

// shown returns the words that stand for a loaded pick.
func (p pick) shown() string {
	// Any sentence of a rule may be its exception, so a gist that only picks some of them will not do.
	if p.Type == memory.TypeRule && p.Reply() == p.Content && text.Length(p.Content) > memory.MaxNoteChars && text.Length(p.Content) <= maxTextChars {
		return p.Content
	}
	return cmp.Or(p.passage, p.Gist, p.Title, p.Reply())
}

func byRank(a, b pick) int {
	return cmp.Or(cmp.Compare(b.tier, a.tier), cmp.Compare(b.score, a.score), b.CreatedAt.Compare(a.CreatedAt), cmp.Compare(b.Num, a.Num))
}

// load gives picks their whole memories, and drops any that was erased meanwhile.
func (s Service) load(ctx context.Context, picks []pick) ([]pick, error) {
	var nums []int64
	for _, p := range picks {
		if p.Content == "" {
			nums = append(nums, p.Num)
		}
	}
	memories, err := s.Store.Numbered(ctx, nums)
	var loaded []pick
	for _, p := range picks {
		if m := memories[p.Num]; m.ID == p.ID {
			p.Memory = m
		}
		if p.Content != "" {
			loaded = append(loaded, p)
		}
	}
	return loaded, err
}

func first[T any](values []T, count int) []T { return values[:min(len(values), count)] }
