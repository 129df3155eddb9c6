package search

import (
	"math"
	"math/bits"
	"slices"

	"github.com/tacit/tacit/internal/text"
)

// These began as the coefficients of a logistic regression over stores of many sizes; see docs/dev/quality.md.
const (
	growth       = 0.7  // words come in topics, so each further one says less, shared or not
	sharedWeight = 0.97 // of the evidence
	missedWeight = 0.25 // of the terms that the memory lacks
	storeWeight  = 0.52 // the best of many memories gathers more by chance
	lengthWeight = 0.69 // and so does a long one
	// Past this size rare words weigh more, which tells the right memory from chance by itself.
	largeStore, largeStoreWeight = 150.0, 0.33
	baseOdds                     = 1.6
	// sentenceCost is the price of answering one sentence of a prompt and ignoring the others.
	sentenceCost = 0.5
)

// Confidence is the log of the odds that a memory bears on the query, roughly: above 0 it is worth showing.
// A long prompt is about more than any one memory, so a close answer to one of its sentences will do.
func (q *Query) Confidence(match Match) float64 {
	best := q.support(match, ^sentences(0))
	if count := bits.OnesCount64(uint64(q.sentences)); count > 1 {
		for rest := q.sentences; rest != 0; rest &= rest - 1 {
			best = max(best, q.support(match, rest&-rest)-sentenceCost-storeWeight*math.Log(float64(count)))
		}
	}
	chance := storeWeight*math.Log(min(q.memories, largeStore)+1) + largeStoreWeight*math.Log(max(q.memories/largeStore, 1))
	return baseOdds + best - chance - lengthWeight*math.Log(float64(match.counts.size))
}

// support weighs what a memory shares with some sentences of the query against what it lacks of them.
func (q *Query) support(match Match, within sentences) float64 {
	shared, missed := 0.0, 0.0
	for i, c := range q.Concepts {
		switch met := match.Concepts[i]; {
		case c.in&within == 0:
		case met.Evidence == 0:
			missed += c.Forms[0].Weight
		default:
			shared += met.Evidence
		}
	}
	for i, pair := range q.neighbours {
		if match.counts.near[i] && q.Concepts[pair[0]].in&q.Concepts[pair[1]].in&within != 0 {
			shared += q.phraseWeight(pair)
		}
	}
	return sharedWeight*math.Pow(shared, growth) - missedWeight*math.Pow(missed, growth)
}

// sentences is a set of a query's sentences, a bit for each.
type sentences uint64

// sentencesOf returns the sentence of each token. Past the 64th they share bits with earlier ones.
func sentencesOf(s string, tokens []Token) []sentences {
	var ends []int
	for _, b := range text.Blocks(s) {
		for _, sentence := range b.Sentences() {
			ends = append(ends, sentence.End())
		}
		ends = append(ends, b.End()) // a code block has no sentences
	}
	in, current := make([]sentences, len(tokens)), uint64(1)
	for i, token := range tokens {
		passed, _ := slices.BinarySearch(ends, token.Start+1)
		if passed > 0 && i > 0 {
			current = bits.RotateLeft64(current, 1)
		}
		in[i], ends = sentences(current), ends[passed:]
	}
	return in
}
