package rank

import (
	"slices"
	"strings"

	"github.com/tacit/tacit/internal/terms"
)

// Repeats of a term add less and less, and count for less in a long memory, as in BM25.
var (
	saturation  = 2.0
	lengthShare = 0.9
	lengthSlack = 200.0 // bytes: among a few sentences, length says little
	headMention = 0.5   // what being in the title or gist adds to a term's count
)

// Terms that are neighbours in the query and within phraseWindow terms in a memory add phraseShare of their weight.
var (
	phraseWindow = 4
	phraseShare  = 0.5
)

// A Match is how well one memory answers a query.
type Match struct {
	Evidence float64
	Full     bool  // it holds every term of the query
	Met      []Met // one for each concept

	near  []bool // for each pair of neighbours in the query
	bytes int    // of the document
}

// Met is how a memory meets one concept. The zero value is not at all.
type Met struct {
	Form     int
	Evidence float64
}

// Match scores an indexed document. The query must have been weighed.
func (q *Query) Match(document string) Match {
	mentions, near := q.read(terms.ParseDocument(document))
	length := (float64(len(document)) + lengthSlack) / (q.meanBytes + lengthSlack)
	half := saturation * (1 - lengthShare + lengthShare*length)

	match := Match{Full: true, Met: make([]Met, len(q.Concepts)), near: near, bytes: len(document)}
	for i, c := range q.Concepts {
		met, typed := &match.Met[i], false
		for j, form := range c.Forms {
			n := mentions[place{i, j}]
			if evidence := form.Weight * n * (saturation + 1) / (n + half); evidence > met.Evidence {
				*met = Met{j, evidence}
			}
			typed = typed || n > 0 && form.Kind != Related
		}
		match.Full = match.Full && typed
		match.Evidence += met.Evidence
	}
	for i, pair := range q.neighbours {
		if near[i] {
			match.Evidence += q.phraseWeight(pair)
		}
	}
	return match
}

func (q *Query) phraseWeight(pair [2]int) float64 {
	return phraseShare * min(q.Concepts[pair[0]].Forms[0].Weight, q.Concepts[pair[1]].Forms[0].Weight)
}

// read counts each form's mentions in a document, and finds which neighbours are near each other in it.
func (q *Query) read(document terms.Document) (mentions map[place]float64, near []bool) {
	mentions, near = map[place]float64{}, make([]bool, len(q.neighbours))
	lastAt, at := make([]int, len(q.Concepts)), phraseWindow
	for term := range strings.FieldsSeq(document.Body) {
		at++
		for _, p := range q.placesOf(term) {
			mentions[p]++
			if q.Concepts[p.concept].Forms[p.form].Kind == Related {
				continue
			}
			lastAt[p.concept] = at
			for i, pair := range q.neighbours {
				near[i] = near[i] || at-min(lastAt[pair[0]], lastAt[pair[1]]) <= phraseWindow
			}
		}
	}
	for term := range strings.FieldsSeq(document.Head) {
		for _, p := range q.placesOf(term) {
			mentions[p] += headMention
		}
	}
	for term := range strings.FieldsSeq(document.Labels) {
		for _, p := range q.placesOf(term) {
			mentions[p] = max(1, mentions[p])
		}
	}
	return mentions, near
}

func (q *Query) placesOf(term string) []place {
	places := q.formsByTerm[term]
	for _, p := range q.prefixes {
		if strings.HasPrefix(term, strings.TrimSuffix(q.Concepts[p.concept].Forms[p.form].Term, "*")) {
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
	return slices.ContainsFunc(q.placesOf(term), func(p place) bool { return q.Concepts[p.concept].Forms[p.form].Kind != Related })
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
