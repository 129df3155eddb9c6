package fit

import (
	"maps"
	"math"
	"path"

	"github.com/tacit/tacit/internal/extract"
	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/tools/internal/dataset"
)

// A typedSpan is a labelled span of a prompt.
type typedSpan struct {
	features []extract.Feature
	credit   float64 // how far it is a note
	rule     bool
	invented bool
}

// A userFit says how one of the two questions about a typed span is fitted.
type userFit struct {
	class          string
	invented, real float64 // the weight of a span of each kind
	rare           float64 // how much more a real span weighs if it is a note, which few are
	word, smallest float64 // the penalty of a word, and the least weight that is kept
}

// User fits [extract.Model.User].
func User(m extract.Model, labels NoteLabels) extract.Table {
	spans, known := typedSpans(m, labels)
	weights := map[string]float64{}
	for _, f := range []userFit{
		// A false rule is given as an instruction, and real prompts show best what is none. Their few rules are mostly worded as tasks.
		{class: extract.UserRule, invented: 1, real: 4, word: 0.7, smallest: 0.2},
		// Invented prompts have no facts marked.
		{class: extract.UserFact, invented: 0.2, real: 0.7, rare: 2, word: 4, smallest: 0.05},
	} {
		maps.Copy(weights, f.fit(spans, known))
	}
	// Real prompts name commits and pull requests mostly in orders, and have too few likings to set against those.
	weights[extract.UserRule+"/general:preference"] += 0.7
	return extract.NewTable(weights)
}

// typedSpans also returns the words that may be weighed: those that several invented prompts have, so that no real project's subject matter is learned.
func typedSpans(m extract.Model, labels NoteLabels) (spans []typedSpan, known func(key string) bool) {
	const leastPrompts = 5
	prompts := map[string]int{}
	addMarked := func(turn dataset.Turn, invented bool) {
		seen := map[string]bool{}
		for _, s := range m.UserSpans(memory.Exchange{Prompt: turn.Prompt}) {
			credit, kind := creditOf(s, turn.Marks)
			spans = append(spans, typedSpan{s.Features, credit, kind == extract.UserRule, invented})
			for _, f := range s.Features {
				if key := f.Key(); invented && !seen[key] {
					seen[key] = true
					prompts[key]++
				}
			}
		}
	}
	for _, turn := range labels.Prompts {
		addMarked(turn, true)
	}
	for _, turn := range labels.Turns {
		addMarked(turn, false)
	}
	for _, session := range labels.Sessions {
		for _, x := range session.Turns {
			for _, s := range m.UserSpans(x) {
				span := typedSpan{features: s.Features}
				if fact, carried := factIn(s, session); carried {
					span.credit, span.rule = 1, fact.Kind == extract.UserRule
				}
				spans = append(spans, span)
			}
		}
	}
	return spans, func(key string) bool { return prompts[key] >= leastPrompts }
}

func (u userFit) fit(spans []typedSpan, known func(key string) bool) map[string]float64 {
	const otherPenalty = 2
	choices := make([]choice, len(spans))
	for i, s := range spans {
		credit, weight := s.credit, u.invented
		if u.class == extract.UserRule && !s.rule {
			credit = 0
		}
		if !s.invented {
			weight = u.real * (1 + credit*u.rare)
		}
		choices[i] = choice{{nil, weight * (1 - credit)}, {under(u.class, s.features), weight * credit}}
	}
	weights := softmax(choices, func(f extract.Feature) float64 {
		group := path.Base(f.Group)
		switch {
		case group != extract.GroupWord && group != extract.GroupOpener && group != extract.GroupPair:
			return otherPenalty
		case known(group + ":" + f.Name):
			return u.word
		}
		return math.Inf(1)
	})
	maps.DeleteFunc(weights, func(_ string, weight float64) bool { return math.Abs(weight) < u.smallest })
	return weights
}
