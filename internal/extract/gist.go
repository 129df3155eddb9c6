package extract

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/text"
)

// Lengths, in characters.
const (
	MaxGist  = 300
	MaxTitle = 80
)

// A gist collects whole sentences while they fit.
type gist struct {
	text    string
	title   string // set when there is a better one than the first sentence
	subject string // what the first sentence is about, when only its heading says so
}

func (g *gist) room() int { return MaxGist - text.Length(g.text) - 1 }

// add appends text if it fits. The first text is cut to fit.
func (g *gist) add(prose string) bool {
	switch {
	case g.text == "":
		g.text = text.Clip(prose, MaxGist)
	case strings.Contains(g.text, strings.TrimSuffix(prose, ".")):
	case text.Length(prose) > g.room():
		return false
	default:
		g.text += " " + prose
	}
	return true
}

// distil adds the blocks of d that say most: the best one first, then those close behind it, in their order.
func (g *gist) distil(d *document, scores []float64) {
	const (
		mostBlocks  = 4
		closeBehind = 1.6 // in log odds
		tooThin     = 90  // characters
	)
	ranked := d.ranked(scores)
	if len(ranked) == 0 {
		return
	}
	best := ranked[0]
	used := make([]bool, len(d.blocks))
	g.addBlock(d, best.block, used)
	// Which of the others fit is settled best first, on a copy.
	trial, trialUsed := *g, slices.Clone(used)
	var others []int
	for _, c := range ranked[1:min(len(ranked), mostBlocks)] {
		if c.score < best.score-closeBehind && len(trial.text) >= tooThin {
			break
		}
		follows := c.block > 0 && trialUsed[c.block-1]
		if (follows || !d.blocks[c.block].opening().refersBack()) && trial.addBlock(d, c.block, trialUsed) {
			others = append(others, c.block)
		}
	}
	slices.Sort(others)
	for _, block := range others {
		g.addBlock(d, block, used)
	}
}

type candidate struct {
	block int
	score float64
}

// ranked orders the blocks that are more than filler. To the model's scores it adds
// what the labels do not show: an explicit statement leads, and a gist must stand alone.
func (d *document) ranked(scores []float64) []candidate {
	const explicit, dependent = 1, 0.4
	statements := d.statements
	var all []candidate
	for i := range d.blocks {
		p := &d.blocks[i]
		if p.start() < 0 || p.form == formQuote || p.parent >= 0 && d.blocks[p.parent].quotes() {
			continue
		}
		c := candidate{i, scores[i]}
		if slices.ContainsFunc(statements, func(st statement) bool {
			return st.block == i && st.trigger != memory.TriggerError && st.trigger != memory.TriggerImportant
		}) {
			c.score += explicit
		}
		if p.opening().refersBack() {
			c.score -= dependent
		}
		all = append(all, c)
	}
	slices.SortStableFunc(all, func(a, b candidate) int { return cmp.Compare(b.score, a.score) })
	return all
}

// start returns the sentence at which a block begins to say something, or -1.
// If the rest would not fit a gist, it moves on to the sentence that says most.
func (p *block) start() int {
	first := slices.IndexFunc(p.sentences, func(s sentence) bool { return !s.filler() })
	if first < 0 || len(p.text) <= MaxGist {
		return first
	}
	best, size := first, 0
	for i := first; i < len(p.sentences); i++ {
		if p.sentences[i].weight() > p.sentences[best].weight()+1 {
			best = i
		}
	}
	for _, s := range p.sentences[first : best+1] {
		size += text.Length(s.text) + 1
	}
	if size <= MaxGist {
		return first
	}
	if p.sentences[best].refersBack() {
		return max(first, best-1)
	}
	return best
}

func (p *block) opening() sentence { return p.sentences[max(0, p.start())] }

// weight says roughly how much of a lasting fact a sentence holds.
func (s sentence) weight() int {
	switch {
	case s.filler():
		return 0
	case s.cues.has(cueDecided, cueRootCause, cueReversal) && s.firm():
		return 5
	case s.cues.has(cueBecause, cueConsequence, cueContrast, cueRule, cueDiscovery):
		return 3
	case s.contentWords >= 6:
		return 2
	}
	return 1
}

// addBlock adds a block's sentences, and what it leads in to. It reports whether any fitted.
func (g *gist) addBlock(d *document, at int, used []bool) bool {
	return !used[at] && g.addSentences(d, at, max(0, d.blocks[at].start()), used)
}

func (g *gist) addSentences(d *document, at, start int, used []bool) bool {
	p := &d.blocks[at]
	for i := start; i < len(p.sentences); i++ {
		s := p.sentences[i]
		text := s.text
		if i == start {
			text = withoutPreamble(text)
		} else if s.filler() {
			continue
		}
		if i == start && g.repeats(s) {
			break
		}
		if g.text == "" && g.title == "" {
			g.subject = d.subjectOf(at)
		}
		if i == len(p.sentences)-1 && strings.HasSuffix(text, ":") {
			whole, complete := d.completed(at, text, g.room(), used)
			if !complete && s.dangles() && g.text != "" {
				break
			}
			text = whole
		}
		if !g.add(withFullStop(text)) {
			break
		}
		used[at] = true
	}
	return used[at]
}

// completed finishes a lead-in with the short code or the items that follow it, as far as there is room.
func (d *document) completed(at int, leadIn string, room int, used []bool) (prose string, complete bool) {
	prose, separator := leadIn, " "
	if code := d.blocks[at].code; code != "" && text.Length(prose+code)+4 <= room {
		return prose + " `" + code + "`", true
	}
	for i := at + 1; i < len(d.blocks) && d.blocks[i].parent >= at && !d.blocks[i].afterCode; i++ {
		item := &d.blocks[i]
		if item.parent != at || item.start() < 0 {
			continue
		}
		next := separator + strings.TrimRight(item.opening().text, ".:")
		// A gist's first sentence is cut rather than left hanging.
		needed := !complete && room == MaxGist-1 && d.blocks[at].sentences[len(d.blocks[at].sentences)-1].dangles()
		if used[i] || text.Length(prose+next) >= room && !needed {
			break
		}
		prose, separator, used[i], complete = prose+next, "; ", true, true
	}
	return prose, complete
}

// dangles reports whether a lead-in is no sentence without what follows it.
func (s sentence) dangles() bool {
	const unfinished = "is/are/was/were/be/that/to/for/with/of/in/on/by/from/as/if/when/because/like/this/these/follows/following/however/now/only/also/and/or/it/we/" +
		"include/includes/including/has/have/show/shows/see/use/uses/do/does/means/will/would/should/can/need/needs/example/probably/so/says/run/dass/wie/mit/folgt"
	last := len(s.words) - 2 // before the colon
	return s.contentWords < 4 || last < 0 || oneOf(s.words[last], unfinished) || s.cues.has(cueRecap) ||
		opensCondition(s.text) && occurrences(s.words, pause) < 2
}

// repeats reports whether the gist already has most of a sentence's topics.
func (g *gist) repeats(s sentence) bool {
	return g.text != "" && saysMuchOf(g.text, s.text)
}

// subjectOf returns the name in the heading of an item that has no subject of its own, such as "Returns nil on a miss".
func (d *document) subjectOf(at int) string {
	p := &d.blocks[at]
	if p.parent < 0 || !p.subjectless() {
		return ""
	}
	_, rest, _ := strings.Cut(d.blocks[p.parent].text, "`")
	subject, _, _ := strings.Cut(rest, "`")
	return subject[strings.LastIndexByte(subject, '/')+1:]
}

func (p *block) subjectless() bool {
	tokens := p.opening().words
	if len(tokens) > 1 && oneOf(tokens[0], "now/only/also/then/still/always/never") {
		tokens = tokens[1:]
	}
	return p.form != formProse && !p.labelled && len(tokens) > 1 && tokens[1] != pause && cuesOf(tokens[:1]).has(cueMechanism)
}
