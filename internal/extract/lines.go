package extract

import (
	"math"
	"math/bits"
	"slices"
	"strings"

	"github.com/tacit/tacit/internal/text"
)

// Lines returns the numbers, from 0, of the reply's lines that could open a gist.
func (r Parsed) Lines() []int {
	numbers := make([]int, len(r.reply.blocks))
	for i := range numbers {
		numbers[i] = r.reply.blocks[i].line
	}
	return numbers
}

// LineFeatures describes each of [Parsed.Lines].
func (r Parsed) LineFeatures() [][]Feature {
	var all [][]Feature
	r.describeLines(func(f []Feature) { all = append(all, slices.Clone(f)) })
	return all
}

// Rank scores each of [Parsed.Lines] as the statement of a lasting fact.
func (r Parsed) Rank(line Table) []float64 {
	scores := make([]float64, 0, len(r.reply.blocks))
	r.describeLines(func(f []Feature) { scores = append(scores, line.Score(f)) })
	return scores
}

// describeLines calls use with the features of each block in turn, in a buffer that it reuses.
func (r Parsed) describeLines(use func([]Feature)) {
	const substantial = 8 // content words
	d := &r.reply
	longest := 0
	var uses [cueCount]int
	for i := range d.blocks {
		longest = max(longest, len(d.blocks[i].text))
		for c := range d.blocks[i].cues.all() {
			uses[c]++
		}
	}
	central, asked := r.overlaps()
	var f features
	var tokens []string
	var seen cueSet
	var substantialBefore, headings, blocks int
	for i := range d.blocks {
		p := &d.blocks[i]
		f, tokens = f[:0], tokens[:0]
		contentWords := 0
		for _, s := range p.sentences {
			tokens = append(tokens, s.words...)
			if !s.filler() {
				contentWords += s.contentWords
			}
		}
		f.wording(p, tokens)
		f.position(d, i)
		f.count("section", headings)
		if p.form == formHeading {
			headings++
		}
		f.count("substance", contentWords)
		f.flag("filler", contentWords == 0)
		f.count("substantial-before", substantialBefore)
		if contentWords >= substantial && !p.leadsIn() {
			f.flag("first-substantial", substantialBefore == 0)
			substantialBefore++
		}
		f.add("share", "longest", float64(len(p.text))/float64(longest))
		f.flag("longest", len(p.text) == longest)
		f.add("share", "central", central[i])
		f.add("share", "asked", asked[i])
		f.flag("what-was-fixed", d.cues.has(cueFix, cueRootCause) && p.cues.has(cueFault, cueBefore, cueRootCause))
		f.flag("statement", slices.ContainsFunc(d.statements, func(st statement) bool { return st.block == i }))
		if p.form != formProse {
			f.count("item-substance", contentWords)
		}
		f.genre(d, i)
		for c := range p.cues.all() {
			f.add("rare", c.name(), 1/float64(uses[c]))
		}
		if p.afterCode {
			blocks++
		}
		f.count("blocks-before", blocks)
		f.cues("fresh", p.cues&^seen)
		seen |= p.cues
		use(f)
	}
}

// reasoning are the cues that join one fact to another.
const reasoning cueSet = 1<<cueBecause | 1<<cueConsequence | 1<<cueContrast | 1<<cueCondition | 1<<cueNegation |
	1<<cueLimit | 1<<cueBut | 1<<cuePurpose | 1<<cueBefore | 1<<cueNow

// wording describes a block by itself. It reorders tokens.
func (f *features) wording(p *block, tokens []string) {
	const fewWords = 6
	names, pauses := occurrences(tokens, name), occurrences(tokens, pause)
	f.add("form", string(p.form), 1)
	f.count("characters", len(p.text))
	if p.form == formProse {
		f.count("prose-characters", len(p.text))
	}
	f.count("words", len(tokens)-names-pauses)
	f.count("names", names)
	f.count("numbers", occurrences(tokens, number))
	f.count("clauses", pauses)
	f.count("sentences", len(p.sentences))
	f.flag("short", len(tokens)-names-pauses < fewWords)
	f.flag("nameless", names == 0)
	f.flag("lead-in", p.leadsIn())
	f.flag("full-stop", strings.HasSuffix(p.text, "."))
	f.flag("question", p.asks())
	f.flag("labelled", p.labelled)
	f.flag("bold", p.bold && !p.labelled)
	f.flag("arrow", strings.Contains(p.text, "→"))
	f.flag("test-name", strings.Contains(p.text, "`Test") || strings.Contains(p.text, "_test") ||
		strings.Contains(p.text, "test_") || strings.Contains(p.text, ".test."))
	f.flag("leans-back", p.opening().refersBack())
	f.cues("cue", p.cues)
	f.cues("opens", p.sentences[0].cues)
	reasons := bits.OnesCount64(uint64(p.cues & reasoning))
	f.count("reasoning", reasons)
	f.add("share", "reasoning", 5*float64(reasons)/float64(len(tokens)+10))
	if len(tokens) > 0 {
		f.add(GroupOpener, tokens[0], 1)
	}
	f.words(GroupWord, tokens)
}

// position describes where a block stands among the others.
func (f *features) position(d *document, at int) {
	p, last := &d.blocks[at], len(d.blocks)-1
	f.count("position", at)
	if p.form != formProse {
		f.count("item-position", at)
	}
	f.add("share", "position", float64(at)/float64(last+1))
	f.flag("first", at == 0)
	f.flag("last", at == last)
	f.flag("after-code", p.afterCode)
	f.flag("before-code", at < last && d.blocks[at+1].afterCode)
	f.count("from-end", last-at)
	if at > 0 {
		before := &d.blocks[at-1]
		f.flag("after-lead-in", before.leadsIn())
		f.flag("after-heading", before.form == formHeading)
		f.flag("after-list", p.form == formProse && before.form != formProse && before.form != formHeading)
		f.cues("after", before.cues)
	}
	f.flag("last-item", p.form != formProse && (at == last || d.blocks[at+1].parent != p.parent))
	f.flag("parent", at < last && d.blocks[at+1].parent == at && p.form != formHeading)
	f.flag("first-item", p.form == formItem && (at == 0 || d.blocks[at-1].form != formItem && d.blocks[at-1].form != formSubitem))
	siblings := 0
	for i := max(0, at-maxSiblings, p.parent); i < at; i++ {
		if d.blocks[i].parent == p.parent && d.blocks[i].form == p.form {
			siblings++
		}
	}
	f.count("siblings-before", siblings)
	if p.parent >= 0 {
		under := d.blocks[p.parent].cues
		if grandparent := d.blocks[p.parent].parent; grandparent >= 0 {
			under |= d.blocks[grandparent].cues
		}
		f.cues("under", under)
	}
}

const maxSiblings = 30

// genre crosses a block's position with the sort of reply, since reports, proposals and diagnoses put their key line in different places.
func (f *features) genre(d *document, at int) {
	p, position := &d.blocks[at], float64(at)/float64(len(d.blocks))
	if d.cues.has(cueAccomplished) && d.cues.has(cueStatus) {
		f.cues("report", p.cues)
		f.add("report", "position", position)
		f.add("report", string(p.form), 1)
	}
	for c := range (d.cues & (1<<cueRootCause | 1<<cueOffer | 1<<cueProposal | 1<<cueRecap)).all() {
		f.add("position", c.name(), 2*position)
		if p.form == formProse {
			f.add("prose", c.name(), 1)
		}
	}
}

// overlaps measures how much of each block's vocabulary the rest of the reply repeats, and how much the prompt has.
func (r Parsed) overlaps() (central, asked []float64) {
	inPrompt, uses := map[string]bool{}, map[string]int{}
	for i := range r.prompt.blocks {
		for _, topic := range topics(r.prompt.blocks[i].text) {
			inPrompt[topic] = true
		}
	}
	each := make([][]string, len(r.reply.blocks))
	for i := range each {
		each[i] = topics(r.reply.blocks[i].text)
		for _, topic := range each[i] {
			uses[topic]++
		}
	}
	central, asked = make([]float64, len(each)), make([]float64, len(each))
	for i := range each {
		scale := 1 / math.Sqrt(float64(len(each[i])+3))
		for _, topic := range each[i] {
			central[i] += scale * math.Log(float64(uses[topic]))
			if inPrompt[topic] {
				asked[i] += scale
			}
		}
	}
	return central, asked
}

// topics returns the distinct stems of a text's longer words, sorted.
func topics(s string) []string {
	const shortest = 5
	found := slices.DeleteFunc(words(s), func(word string) bool { return len(word) < shortest })
	for i, word := range found {
		found[i] = text.English.Stem(word)
	}
	slices.Sort(found)
	return slices.Compact(found)
}
