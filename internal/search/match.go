package search

import (
	"slices"
	"strings"

	"github.com/tacit/tacit/internal/text"
)

// Repeats of a term add less and less, and count for less in a long memory, as in BM25.
const (
	saturation  = 2.0
	lengthShare = 0.9
	lengthSlack = 200.0  // bytes: among a few sentences, length says little
	turnBytes   = 1000.0 // of an ordinary kept turn's document
	headMention = 0.5    // what being in the title or gist adds to a term's count
)

// Terms that are neighbours in the query and within phraseWindow terms in a memory add phraseShare of their weight.
const (
	phraseWindow = 4
	phraseShare  = 0.5
)

// Counts says how often one memory has each of a query's terms, whatever their weights.
type Counts struct {
	mentions map[formRef]float64
	near     []bool // for each pair of neighbours in the query
	size     int    // of the document
}

// A Match is how well one memory answers a query.
type Match struct {
	Evidence float64
	Full     bool           // it holds every term of the query
	Concepts []ConceptMatch // one for each concept

	counts Counts
}

// A ConceptMatch is how a memory meets one concept. The zero value is not at all.
type ConceptMatch struct {
	Form     int
	Evidence float64
}

// Count finds the query's terms in a document. The query must have been weighed.
func (q *Query) Count(document string) Counts {
	head, rest, _ := strings.Cut(document, fieldBreak)
	body, labels, _ := strings.Cut(rest, fieldBreak)
	r := Counts{mentions: map[formRef]float64{}, near: make([]bool, len(q.neighbours)), size: Size(document)}
	lastAt, at := make([]int, len(q.Concepts)), phraseWindow
	for term := range strings.FieldsSeq(body) {
		if !isStem(term) {
			at++
		}
		for _, p := range q.formsOf(term) {
			r.mentions[p]++
			if q.form(p).Kind == Related {
				continue
			}
			lastAt[p.concept] = at
			for i, pair := range q.neighbours {
				r.near[i] = r.near[i] || at-min(lastAt[pair[0]], lastAt[pair[1]]) <= phraseWindow
			}
		}
	}
	for term := range strings.FieldsSeq(head) {
		for _, p := range q.formsOf(term) {
			r.mentions[p] += headMention
		}
	}
	for term := range strings.FieldsSeq(labels) {
		for _, p := range q.formsOf(term) {
			r.mentions[p] = max(1, r.mentions[p])
		}
	}
	return r
}

// DocumentFrequencies counts, for each of the query's terms, the documents that have it.
func (q *Query) DocumentFrequencies(documents []Counts) map[string]int {
	frequencies := map[string]int{}
	for _, r := range documents {
		for p := range r.mentions {
			if term := q.form(p).Term; len(q.formsByTerm[term]) == 0 || q.formsByTerm[term][0] == p { // it may stand for several concepts
				frequencies[term]++
			}
		}
	}
	return frequencies
}

// Match scores a memory by the query's present weights.
func (q *Query) Match(r Counts) Match { return q.matchAmong(r, q.meanBytes) }

// MatchTurn scores a kept turn. Its length is set against that of turns, since their notes make the store's mean far less.
func (q *Query) MatchTurn(r Counts) Match { return q.matchAmong(r, max(q.meanBytes, turnBytes)) }

func (q *Query) matchAmong(r Counts, meanBytes float64) Match {
	length := (float64(r.size) + lengthSlack) / (meanBytes + lengthSlack)
	half := saturation * (1 - lengthShare + lengthShare*length)

	match := Match{Full: true, Concepts: make([]ConceptMatch, len(q.Concepts)), counts: r}
	for i, c := range q.Concepts {
		met, typed := &match.Concepts[i], false
		for j, form := range c.Forms {
			n := r.mentions[formRef{i, j}]
			if evidence := form.Weight * n * (saturation + 1) / (n + half); evidence > met.Evidence {
				*met = ConceptMatch{j, evidence}
			}
			typed = typed || n > 0 && form.Kind != Related
		}
		match.Full = match.Full && typed
		match.Evidence += met.Evidence
	}
	for i, pair := range q.neighbours {
		if r.near[i] {
			match.Evidence += q.phraseWeight(pair)
		}
	}
	return match
}

func (q *Query) phraseWeight(pair [2]int) float64 {
	return phraseShare * min(q.Concepts[pair[0]].Forms[0].Weight, q.Concepts[pair[1]].Forms[0].Weight)
}

func (q *Query) form(p formRef) *Form { return &q.Concepts[p.concept].Forms[p.form] }

func (q *Query) formsOf(term string) []formRef {
	refs := q.formsByTerm[term]
	for _, p := range q.prefixes {
		if strings.HasPrefix(term, strings.TrimSuffix(q.form(p).Term, "*")) {
			refs = append(slices.Clip(refs), p)
		}
	}
	return refs
}

// Covered is the weight of the query's terms that a match has, however often it has them.
func (q *Query) Covered(match Match) float64 {
	covered := 0.0
	for i, met := range match.Concepts {
		if met.Evidence > 0 {
			covered += q.Concepts[i].Forms[met.Form].Weight
		}
	}
	return covered
}

// Ideal is the evidence of an ordinary memory that mentions each term of the query once.
func (q *Query) Ideal() float64 {
	ideal := 0.0
	for _, c := range q.Concepts {
		ideal += c.Forms[0].Weight
	}
	return ideal
}

// Matches returns the tokens of s that are the query's own words in some form, rather than related ones.
func (q *Query) Matches(s string) []Token {
	var matches []Token
	for token := range Tokens(s, text.Unknown) {
		if slices.ContainsFunc(slices.Concat(q.formsOf(token.Term), q.formsOf(token.Stem)), func(p formRef) bool { return q.form(p).Kind != Related }) {
			matches = append(matches, token)
		}
	}
	return matches
}

// Explain says in words what a memory shares with the query.
func (q *Query) Explain(match Match) string {
	const most = 6
	var shared, related []string
	for i, met := range match.Concepts {
		switch c := q.Concepts[i]; {
		case met.Evidence == 0:
		case c.Forms[met.Form].Kind == Related && !match.Full:
			related = append(related, c.Word)
		case c.Forms[met.Form].Kind == Corrected:
			shared = append(shared, "a word spelt like "+c.Word)
		default:
			shared = append(shared, c.Word)
		}
	}
	var reasons []string
	if len(shared) > 0 {
		reasons = append(reasons, "matches "+strings.Join(shared[:min(len(shared), most)], ", "))
	}
	if len(related) > 0 {
		reasons = append(reasons, "has words related to "+strings.Join(related[:min(len(related), most)], ", "))
	}
	return strings.Join(reasons, "; ")
}
