package fit

import (
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/tacit/tacit/internal/extract"
	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/text"
	"github.com/tacit/tacit/tools/internal/dataset"
)

// NoteLabels are what the tables for notes are fitted to.
type NoteLabels struct {
	Turns    []dataset.Turn    // real, with marks
	Sessions []dataset.Session // real and whole, so with commit messages, plans and texts before the reply
	Prompts  []dataset.Turn    // invented
	Replies  []dataset.Turn    // invented
}

// Notes adds the tables that pick notes to a model that has the others.
func Notes(m extract.Model, labels NoteLabels) extract.Model {
	m.Note, m.NoteType = fitAgentSpans(m, labels)
	m.User = User(m, labels)
	return m
}

// How much an example weighs against a span of a real turn.
const (
	sessionWeight  = 2 // whole sessions come from more authors
	inventedWeight = 0.8
)

func fitAgentSpans(m extract.Model, labels NoteLabels) (note, kind extract.Table) {
	var notes, kinds []choice
	gradeOf := dataset.Grades()
	add := func(s extract.Span, credit, weight float64, kind string) {
		worth := withGrade(credit, gradeOf(s.Text))
		notes = append(notes, choice{{s.Features, weight * worth}, {nil, weight * (1 - worth)}})
		if right := slices.Index(extract.NoteTypes(), memory.Type(kind)); right >= 0 && credit > 0 {
			var c choice
			for _, t := range extract.NoteTypes() {
				c = append(c, option{features: under(string(t), s.Features)})
			}
			c[right].credit = weight * credit
			kinds = append(kinds, c)
		}
	}
	addMarked := func(turns []dataset.Turn, weight float64) {
		for _, turn := range turns {
			for _, s := range m.Spans(memory.Exchange{Prompt: turn.Prompt, Reply: turn.Reply}) {
				credit, kind := creditOf(s, turn.Marks)
				add(s, credit, weight, kind)
			}
		}
	}
	addMarked(labels.Turns, 1)
	addMarked(labels.Replies, inventedWeight)
	for _, session := range labels.Sessions {
		for _, x := range session.Turns {
			for _, s := range m.Spans(x) {
				if fact, carried := factIn(s, session); carried {
					add(s, 1, sessionWeight, typeOfFact(fact))
				} else {
					add(s, 0, sessionWeight, "")
				}
			}
		}
	}
	weights := softmax(notes, penalties{shape: 8, cue: 8, placedCue: 16, word: 6}.of)
	// A single turn cannot show that what is proposed or going on will be over soon, so its labels understate that.
	weights["is:transient"] -= 0.7
	return pruned(weights, 0.02), pruned(softmax(kinds, penalties{shape: 16, cue: 2, placedCue: 30, word: 10}.of), 0.06)
}

// withGrade averages two readings of a span: one that knew what was lasting in its turn, and a stranger's.
func withGrade(credit float64, grade dataset.Grade) float64 {
	worth, read := map[dataset.Grade]float64{dataset.Unintelligible: 0, dataset.Useless: 0.05, dataset.OfSomeUse: 0.55, dataset.WorthTelling: 1}[grade]
	if !read {
		return credit
	}
	return (credit + worth) / 2
}

func factIn(s extract.Span, session dataset.Session) (dataset.Fact, bool) {
	for _, f := range session.Facts {
		if f.CarriedBy(s.Text) {
			return f, true
		}
	}
	return dataset.Fact{}, false
}

func typeOfFact(f dataset.Fact) string {
	switch f.Kind {
	case "decision":
		return string(memory.TypeDecision)
	case "cause":
		return string(memory.TypeError)
	case "gotcha":
		return string(memory.TypeLearning)
	case "rule":
		return ""
	}
	return string(memory.TypeContext)
}

// creditOf says how far a span is one of the marked stretches, and of which kind that is.
func creditOf(s extract.Span, marks []dataset.Mark) (credit float64, kind string) {
	const most, fair = 0.7, 0.7
	said := wordsOf(s.Text)
	for _, mark := range marks {
		marked, shared := wordsOf(mark.Text), 0.0
		for word := range said {
			if marked[word] {
				shared++
			}
		}
		ofSpan, ofMark := shared/float64(len(said)), shared/float64(len(marked))
		if mark.InPrompt != (s.Origin == extract.FromUser) || max(ofSpan, ofMark) < most+0.15 {
			continue
		}
		value := min(1, ofSpan*ofMark/(most+0.15))
		if value < most { // it has only a part, or much else
			value *= value
		}
		if !mark.Clear {
			value *= fair
		}
		if value > credit {
			credit, kind = value, mark.Kind
		}
	}
	return credit, kind
}

func wordsOf(prose string) map[string]bool {
	words := map[string]bool{}
	for _, word := range strings.FieldsFunc(strings.ToLower(prose), func(r rune) bool { return !text.IsWordRune(r) }) {
		words[word] = true
	}
	return words
}

func under(class string, features []extract.Feature) []extract.Feature {
	own := slices.Clone(features)
	for i := range own {
		own[i].Group = class + "/" + own[i].Group
	}
	return own
}

// pruned leaves out the weights that are too small to matter, since every Stop hook reads the tables.
func pruned(weights map[string]float64, smallest float64) extract.Table {
	maps.DeleteFunc(weights, func(_ string, weight float64) bool { return math.Abs(weight) < smallest })
	return extract.NewTable(weights)
}
