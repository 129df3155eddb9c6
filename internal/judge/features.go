package judge

import (
	"math"
	"slices"
)

// Groups of features whose names are words. The trainer decides which words a model may know.
const (
	GroupWord   = "word"
	GroupOpener = "opener"
)

// A Reading is a prompt and a reply, parsed once for all that is asked of them.
// Its features are the same for the trainer and for the judge.
type Reading struct{ prompt, reply document }

// Read parses a turn.
func Read(prompt, reply string) Reading { return Reading{parse(prompt), parse(reply)} }

type features []Feature

func (f *features) add(group, name string, value float64) {
	if value != 0 {
		*f = append(*f, Feature{group, name, value})
	}
}

func (f *features) flag(name string, set bool) {
	if set {
		f.add("is", name, 1)
	}
}

func (f *features) count(name string, n int) { f.add("log", name, math.Log1p(float64(n))) }

func (f *features) cues(group string, set cueSet) {
	for c := range set.all() {
		f.add(group, c.name(), 1)
	}
}

// words adds each distinct word, scaled so that a long text weighs no more than a short one.
func (f *features) words(tokens []string) {
	slices.Sort(tokens)
	tokens = slices.Compact(tokens)
	value := 3 / math.Sqrt(float64(len(tokens)+8))
	for _, word := range tokens {
		f.add(GroupWord, word, value)
	}
}

func occurrences(tokens []string, token string) int {
	n := 0
	for _, t := range tokens {
		if t == token {
			n++
		}
	}
	return n
}

// KeepFeatures describes the whole turn, given the scores of its lines. It has
// no words, only shapes and cues, and so it is the same in English and German.
func (r Reading) KeepFeatures(scores []float64) []Feature {
	const acknowledgement = 110 // characters
	f := features{{"is", "turn", 1}}
	f.flag("short", r.reply.size < acknowledgement)
	passages := r.reply.passages
	if len(passages) == 0 {
		return f
	}
	f.shape(&r.reply)
	f.cueCounts(&r.reply)
	last := &passages[len(passages)-1]
	f.flag("ends-asking", last.asks())
	f.flag("ends-leading-in", last.leadsIn())
	f.cues("opens", passages[0].cues)
	f.cues("closes", last.cues)
	f.cues("asked", r.prompt.cues)

	best, total := slices.Index(scores, slices.Max(scores)), 0.0
	for _, score := range scores {
		total += math.Exp(score)
	}
	f.cues("best", passages[best].cues)
	f.add("line", "best", scores[best])
	f.add("line", "all", math.Log(total))
	return f
}

func (f *features) shape(d *document) {
	var tokens, names, numbers, sentences, questions, items, headings, rows, longest int
	for i := range d.passages {
		p := &d.passages[i]
		longest = max(longest, len(p.text))
		switch p.form {
		case formItem, formSubitem:
			items++
		case formHeading:
			headings++
		case formRow:
			rows++
		case formProse, formQuote, formFenced:
		}
		for _, s := range p.sentences {
			sentences++
			tokens, names, numbers = tokens+len(s.words), names+occurrences(s.words, name), numbers+occurrences(s.words, number)
			if s.asks() {
				questions++
			}
		}
	}
	f.count("characters", d.size)
	f.count("words", tokens-names)
	f.count("names", names)
	f.count("numbers", numbers)
	f.count("longest", longest)
	f.count("sentences", sentences)
	f.count("questions", questions)
	f.count("items", items)
	f.count("headings", headings)
	f.count("rows", rows)
	f.count("code", d.codeLines)
}

// cueCounts adds how many sentences have each cue, and what share of them.
func (f *features) cueCounts(d *document) {
	var counts [cueCount]int
	sentences := 0
	for i := range d.passages {
		for _, s := range d.passages[i].sentences {
			sentences++
			for c := range s.cues.all() {
				counts[c]++
			}
		}
	}
	for c := range d.cues.all() {
		f.add("cue", c.name(), math.Log1p(float64(counts[c])))
		f.add("dense", c.name(), 2*float64(counts[c])/float64(sentences+2))
	}
}
