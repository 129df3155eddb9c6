package extract

import (
	"math"
	"slices"
)

// KeepFeatures describes the whole turn, given the scores of its lines.
func (r Parsed) KeepFeatures(scores []float64) []Feature {
	const acknowledgement = 110 // characters
	f := features{{"is", "turn", 1}}
	f.flag("short", r.reply.size < acknowledgement)
	blocks := r.reply.blocks
	if len(blocks) == 0 {
		return f
	}
	f.shape(&r.reply)
	f.claims(&r.reply)
	f.combinations(&r.reply)
	f.chores(&r.reply)
	last := &blocks[len(blocks)-1]
	f.flag("ends-asking", last.asks())
	f.flag("ends-leading-in", last.leadsIn())
	f.cues("opens", blocks[0].cues)
	f.cues("closes", last.cues)
	f.cues("asked", r.prompt.cues)

	best, total := slices.Index(scores, slices.Max(scores)), 0.0
	for _, score := range scores {
		total += math.Exp(score)
	}
	f.cues("best", blocks[best].cues)
	f.add("line", "best", scores[best])
	f.add("line", "all", math.Log(total))
	return f
}

func (f *features) shape(d *document) {
	tokens := d.words()
	var sentences, questions, items, headings, rows, longest int
	for i := range d.blocks {
		p := &d.blocks[i]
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
			if s.asks() {
				questions++
			}
		}
	}
	f.count("characters", d.size)
	f.count("words", len(tokens)-occurrences(tokens, name))
	f.count("numbers", occurrences(tokens, number))
	f.count("longest", longest)
	f.count("sentences", sentences)
	f.count("questions", questions)
	f.count("items", items)
	f.count("headings", headings)
	f.count("rows", rows)
	f.count("code", d.codeLines)
	f.words(GroupWord, tokens)
}

// tentative are the cues of a sentence that supposes, advises or plans, and so states no fact.
const tentative cueSet = 1<<cueSupposition | 1<<cueProposal | 1<<cueAdvice | 1<<cueHedge | 1<<cueOffer | 1<<cueOpinion |
	1<<cueNarration | 1<<cueGeneral | 1<<cueUnknown | 1<<cueErrand | 1<<cueFuture

// claims adds how many sentences have each cue, and what share of them. The signs of
// a fact count only in settled sentences: "it would fail because" explains no failure.
func (f *features) claims(d *document) {
	var counts [cueCount]int
	var sentences, tokens, unsettled, contentWords, names int
	for i := range d.blocks {
		for _, s := range d.blocks[i].sentences {
			sentences, tokens = sentences+1, tokens+len(s.words)
			said := s.cues
			if s.asks() || said&tentative != 0 {
				said &= tentative | 1<<cueReader | 1<<cueSelf
				unsettled += len(s.words)
			} else if !s.filler() {
				contentWords, names = contentWords+s.contentWords, names+occurrences(s.words, name)
			}
			for c := range said.all() {
				counts[c]++
			}
		}
	}
	for c := range d.cues.all() {
		f.add("cue", c.name(), math.Log1p(float64(counts[c])))
		f.add("dense", c.name(), 2*float64(counts[c])/float64(sentences+2))
	}
	f.add("share", "unsettled", 3*float64(unsettled)/float64(tokens+10))
	f.count("settled", contentWords)
	f.count("settled-names", names)
	f.count("statements", len(d.statements))
}

// chores sets the work that a reply reports against its housekeeping: tests run, lint mended, commits pushed.
func (f *features) chores(d *document) {
	var all, routine, work, names int
	for i := range d.blocks {
		p := &d.blocks[i]
		var under cueSet
		if p.parent >= 0 {
			under = d.blocks[p.parent].cues
		}
		for _, s := range p.sentences {
			all += s.contentWords
			switch {
			case s.asks() || s.cues&tentative != 0 || s.filler():
			case p.ticked || s.cues.has(cueStatus) || (s.cues|under).has(cueTidying, cueHandover, cueTests):
				routine += s.contentWords
			default:
				work, names = work+s.contentWords, names+occurrences(s.words, name)
			}
		}
	}
	f.count("work", work)
	f.count("work-names", names)
	f.add("share", "chores", 3*float64(routine)/float64(all+5))
}

// combinations adds what the cues say together: whether work was done, or there was only talk.
func (f *features) combinations(d *document) {
	said := d.cues
	f.flag("fault-and-fix", said.has(cueFault, cueRootCause) && said.has(cueFix) && said.has(cueAccomplished))
	f.flag("done-and-checked", said.has(cueAccomplished) && said.has(cueStatus))
	f.flag("nothing-done", !said.has(cueAccomplished, cueStatus, cueHandover))
	f.flag("then-and-now", said.has(cueBefore) && said.has(cueNow))
	if !said.has(cueAccomplished, cueStatus) {
		const paragraph = 300 // characters
		f.add("log", "talk", max(0, math.Log(float64(d.size)/paragraph)))
	}
}
