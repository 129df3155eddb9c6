package rank

import (
	"slices"
	"strings"

	"github.com/tacit/tacit/internal/terms"
)

// Repeats of a term add less and less, and count for less in a long memory, as in BM25.
const (
	saturation  = 2.0
	lengthShare = 0.9
	lengthSlack = 200.0 // bytes: among a few sentences, length says little
	headMention = 0.5   // what being in the title or gist adds to a term's count
)

// Terms that are neighbours in the query and within phraseWindow terms in a memory add phraseShare of their weight.
const (
	phraseWindow = 4
	phraseShare  = 0.5
)

// A Reading is what one memory holds of a query's terms, whatever their weights.
type Reading struct {
	mentions map[place]float64
	near     []bool // for each pair of neighbours in the query
	bytes    int    // of the document
}

// A Match is how well one memory answers a query.
type Match struct {
	Evidence float64
	Full     bool  // it holds every term of the query
	Met      []Met // one for each concept

	reading Reading
}

// Met is how a memory meets one concept. The zero value is not at all.
type Met struct {
	Form     int
	Evidence float64
}

// Read finds the query's terms in an indexed document. The query must have been weighed.
func (q *Query) Read(indexed string) Reading {
	document := terms.ParseDocument(indexed)
	r := Reading{mentions: map[place]float64{}, near: make([]bool, len(q.neighbours)), bytes: len(indexed)}
	lastAt, at := make([]int, len(q.Concepts)), phraseWindow
	for term := range strings.FieldsSeq(document.Body) {
		at++
		for _, p := range q.placesOf(term) {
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
	for term := range strings.FieldsSeq(document.Head) {
		for _, p := range q.placesOf(term) {
			r.mentions[p] += headMention
		}
	}
	for term := range strings.FieldsSeq(document.Labels) {
		for _, p := range q.placesOf(term) {
			r.mentions[p] = max(1, r.mentions[p])
		}
	}
	return r
}

// Holders counts, for each of the query's terms, the readings that have it.
func (q *Query) Holders(readings []Reading) map[string]int {
	holders := map[string]int{}
	for _, r := range readings {
		for p := range r.mentions {
			if term := q.form(p).Term; len(q.formsByTerm[term]) == 0 || q.formsByTerm[term][0] == p { // it may stand for several concepts
				holders[term]++
			}
		}
	}
	return holders
}

// Match scores a reading by the query's present weights.
func (q *Query) Match(r Reading) Match {
	length := (float64(r.bytes) + lengthSlack) / (q.meanBytes + lengthSlack)
	half := saturation * (1 - lengthShare + lengthShare*length)

	match := Match{Full: true, Met: make([]Met, len(q.Concepts)), reading: r}
	for i, c := range q.Concepts {
		met, typed := &match.Met[i], false
		for j, form := range c.Forms {
			n := r.mentions[place{i, j}]
			if evidence := form.Weight * n * (saturation + 1) / (n + half); evidence > met.Evidence {
				*met = Met{j, evidence}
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

func (q *Query) form(p place) *Form { return &q.Concepts[p.concept].Forms[p.form] }

func (q *Query) placesOf(term string) []place {
	places := q.formsByTerm[term]
	for _, p := range q.prefixes {
		if strings.HasPrefix(term, strings.TrimSuffix(q.form(p).Term, "*")) {
			places = append(slices.Clip(places), p)
		}
	}
	return places
}

// Ideal is the evidence of an ordinary memory that mentions each term of the query once.
func (q *Query) Ideal() float64 {
	ideal := 0.0
	for _, c := range q.Concepts {
		ideal += c.Forms[0].Weight
	}
	return ideal
}

// Marks reports whether a term is one of the query's own, rather than a related one.
func (q *Query) Marks(term string) bool {
	return slices.ContainsFunc(q.placesOf(term), func(p place) bool { return q.form(p).Kind != Related })
}

// Explain says in words what a memory shares with the query.
func (q *Query) Explain(match Match) string {
	const most = 6
	var shared, related []string
	for i, met := range match.Met {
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
