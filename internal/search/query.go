package search

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tacit/tacit/internal/text"
)

const (
	// maxConcepts bounds a query's cost, and the chance that a very long one meets a memory by accident.
	maxConcepts = 64
	// maxQueryBytes is how much of a text is read: half from each end, where people put their own words.
	maxQueryBytes = 4096
)

// How much a term says of a query's subject, next to a plain word.
const (
	partEmphasis     = 0.7  // the parts of a name repeat what its whole says
	pairEmphasis     = 0.6  // pairs of characters overlap
	syllableEmphasis = 0.35 // and in a script of a few dozen letters, many words share one
	grammarEmphasis  = 0.15 // a pair with grammar or hiragana in it is seldom a word
	// A word that is in one of so many prompts, whatever they are about, counts half.
	commonOneIn = 10.0
	// Where not every term can be used, those of the first and last sentence go first: that is where people ask.
	endsEmphasis = 1.5
)

// How much another term may stand for the one that was typed.
const (
	relatedStrength    = 0.8
	correctionStrength = 0.9
)

// How the chance that a memory holds a term is estimated.
const (
	priorMemories   = 60.0     // a small store counts as if it also held this many ordinary memories
	generalShare    = 0.6      // so much of the estimate is from general use
	generalHalvedAt = 10_000.0 // but a store of so many memories knows its own words
)

// A Query is a text as the things it asks about.
type Query struct {
	Concepts []Concept

	neighbours  [][2]int // concepts that follow each other in the text
	sentences   sentences
	memories    float64
	meanBytes   float64
	formsByTerm map[string][]formRef
	prefixes    []formRef
}

// A Concept is one term of a query, with the others that may stand for it.
type Concept struct {
	Word  string // as typed
	Forms []Form // its own term first

	stem     string // in the language of the query
	role     Role
	in       sentences
	usage    usage
	emphasis float64
}

// A Form is a term by which a memory can meet a concept.
type Form struct {
	Term   string // ending in "*" if any term that starts that way will do
	Kind   FormKind
	Weight float64 // the evidence that one mention gives

	inTurns float64 // the share of turns that hold it, in general use
}

// FormKind says how a form stands to what was typed.
type FormKind uint8

// The kinds of form.
const (
	Typed     FormKind = iota
	Inflected          // its stem in another language than English
	Outdated           // its term in an earlier [Version]
	Completed
	Corrected
	Dated
	Related
)

// A formRef says where a form is in a query.
type formRef struct{ concept, form int }

// Parse reads any text as a query. One of stop words alone has no concepts.
func Parse(s string) *Query { return parse(s, true) }

// ParsePrompt is [Parse] for a text that nobody meant as a query. It also leaves out the grammar that the index holds.
func ParsePrompt(s string) *Query { return parse(s, false) }

func parse(s string, withGrammar bool) *Query {
	if len(s) > maxQueryBytes {
		s = s[:maxQueryBytes/2] + "\n" + s[len(s)-maxQueryBytes/2:]
	}
	tokens := slices.Collect(Tokens(s, text.Unknown))
	markGrammar(s, tokens)
	if !withGrammar {
		tokens = slices.DeleteFunc(tokens, func(t Token) bool { return t.grammar })
	}
	q := &Query{Concepts: conceptsOf(s, tokens)}
	previous := -1
	for _, token := range tokens {
		if token.Role == Whole {
			continue
		}
		current := slices.IndexFunc(q.Concepts, func(c Concept) bool { return c.Forms[0].Term == token.Term || c.stem != "" && c.stem == token.Stem })
		pair := [2]int{min(previous, current), max(previous, current)}
		if pair[0] >= 0 && pair[0] != pair[1] && !slices.Contains(q.neighbours, pair) {
			q.neighbours = append(q.neighbours, pair)
		}
		previous = current
	}
	for i, c := range q.Concepts {
		q.sentences |= c.in
		q.Extend(i, Inflected, c.stem)
		q.Extend(i, Related, strings.Fields(c.usage.related)...)
	}
	q.addDates(datesIn(s))
	return q
}

// addDates lets the day on which a memory was made answer for the words of a date.
func (q *Query) addDates(dates []date) {
	for _, date := range dates {
		i := slices.IndexFunc(q.Concepts, func(c Concept) bool { return c.Word == date.word })
		if i >= 0 {
			q.Concepts[i].emphasis, q.Concepts[i].usage = 1, usage{}
			q.Extend(i, Dated, date.key)
		} else if q.conceptOf(date.key) < 0 && len(q.Concepts) < maxConcepts { // "May" is a stop word
			q.Concepts = append(q.Concepts, Concept{Word: date.word, Forms: []Form{{Term: date.key}}, in: q.sentences, emphasis: 1})
		}
	}
}

// conceptsOf returns the most informative of a text's distinct terms, the most informative first.
func conceptsOf(text string, tokens []Token) []Concept {
	var concepts []Concept
	seen, in := map[string]int{}, sentencesOf(text, tokens)
	for at, token := range tokens {
		i, ok := seen[token.Term]
		if !ok && token.Stem != "" {
			i, ok = seen[token.Stem]
		}
		if !ok {
			i, seen[token.Term], seen[token.Stem] = len(concepts), len(concepts), len(concepts)
			word := text[token.Start:token.End]
			general := usageOfWord(word, token)
			concepts = append(concepts, Concept{
				Word: word, Forms: []Form{{Term: token.Term, inTurns: general.inTurns}}, stem: token.Stem, role: token.Role, usage: general,
			})
		}
		c := &concepts[i]
		c.emphasis, c.in = max(c.emphasis, emphasisOf(token)/(1+commonOneIn*c.usage.inPrompts)), c.in|in[at]
	}
	rank := func(c Concept) float64 {
		rarity := c.emphasis * -math.Log(c.usage.inTurns+0.001)
		if c.in&(in[0]|in[len(in)-1]) != 0 {
			return rarity * endsEmphasis
		}
		return rarity
	}
	slices.SortStableFunc(concepts, func(a, b Concept) int { return cmp.Compare(rank(b), rank(a)) })
	return concepts[:min(len(concepts), maxConcepts)]
}

func emphasisOf(token Token) float64 {
	switch {
	case token.Role == Part:
		return partEmphasis
	case token.Role != Pair:
		return 1
	case token.grammar || strings.ContainsFunc(token.Term, isHiragana):
		return grammarEmphasis
	case !strings.ContainsFunc(token.Term, func(r rune) bool { return unicode.In(r, unicode.Han, unicode.Katakana, unicode.Hangul) }):
		return syllableEmphasis
	}
	return pairEmphasis
}

func (q *Query) conceptOf(term string) int {
	return slices.IndexFunc(q.Concepts, func(c Concept) bool { return c.Forms[0].Term == term })
}

// Extend lets more terms stand for a concept. One that the query already holds is left to itself.
func (q *Query) Extend(concept int, kind FormKind, others ...string) {
	for _, term := range others {
		if term != "" && q.conceptOf(term) < 0 && !slices.ContainsFunc(q.Concepts[concept].Forms, func(f Form) bool { return f.Term == term && f.Kind == kind }) {
			q.Concepts[concept].Forms = append(q.Concepts[concept].Forms, Form{Term: term, Kind: kind, inTurns: usageOf(term).inTurns})
		}
	}
}

// Inflect lets each word meet its other forms in a language that memories are written in. A query is often too short to show its own.
func (q *Query) Inflect(language text.Language) {
	for i, c := range q.Concepts {
		if c.role == Word || c.role == Part {
			q.Extend(i, Inflected, stemOf(c.Word, language))
		}
	}
}

// CompleteCharacters lets a lone character of a script without spaces find the pairs that start with it.
func (q *Query) CompleteCharacters() {
	for i, c := range q.Concepts {
		letters := strings.Map(func(r rune) rune {
			if unicode.In(r, unicode.Mark, unicode.Logical_Order_Exception) {
				return -1
			}
			return r
		}, c.Forms[0].Term)
		if c.role == Pair && utf8.RuneCountInString(letters) == 1 {
			q.Extend(i, Completed, c.Forms[0].Term+"*")
		}
	}
}

// Complete treats the last word of text, which q was parsed from, as unfinished.
func (q *Query) Complete(text string) {
	word := text[len(strings.TrimRightFunc(text, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) })):]
	prefix, _ := completions(word)
	if utf8.RuneCountInString(prefix) < 2 {
		return
	}
	if Analyze(word) == nil { // a stop word so far, but "do" may become "docker"
		q.Concepts = append(q.Concepts, Concept{Word: word, Forms: []Form{{Term: prefix}}, emphasis: 1})
	}
	for i, c := range q.Concepts {
		if strings.HasSuffix(text, c.Word) {
			prefix, stems := completions(c.Word)
			if c.role == Whole {
				prefix, stems = c.Forms[0].Term, nil
			}
			q.Extend(i, Completed, append(stems, prefix+"*")...)
		}
	}
}

// OwnTerms returns the terms of the word as it was typed, and of its inflections.
func (c Concept) OwnTerms() []string {
	var terms []string
	for _, form := range c.Forms {
		if form.Kind <= Outdated {
			terms = append(terms, form.Term)
		}
	}
	return terms
}

// IsCommon reports whether the concept is a word in general use, and so no typo.
func (c Concept) IsCommon() bool { return c.usage != usage{} }

// Weigh sets the weight of every form, for a store of so many memories and indexed bytes.
// count returns how many of them hold a term.
func (q *Query) Weigh(memories int, bytes int64, count func(term string) float64) {
	q.memories = math.Max(1, float64(memories))
	q.meanBytes = float64(bytes) / q.memories
	q.formsByTerm, q.prefixes = map[string][]formRef{}, nil
	for i, c := range q.Concepts {
		own := q.rarity(count(c.Forms[0].Term), c.usage.inTurns)
		for j := range c.Forms {
			form := &c.Forms[j]
			form.Weight = min(c.emphasis*own, q.rarity(count(form.Term), form.inTurns)) * form.Kind.strength()
			if strings.HasSuffix(form.Term, "*") {
				q.prefixes = append(q.prefixes, formRef{i, j})
			} else {
				q.formsByTerm[form.Term] = append(q.formsByTerm[form.Term], formRef{i, j})
			}
		}
	}
}

// rarity is the evidence in sharing a term that count memories hold. Ten memories
// cannot tell a rare word from a common one, so general use is weighed in too.
func (q *Query) rarity(count, general float64) float64 {
	here := (max(count, 1) + priorMemories*general) / (q.memories + priorMemories)
	share := generalShare * generalHalvedAt / (generalHalvedAt + q.memories)
	return -math.Log((1-share)*here + share*general)
}

func (k FormKind) strength() float64 {
	switch k {
	case Related:
		return relatedStrength
	case Corrected, Completed, Inflected:
		return correctionStrength
	default:
		return 1
	}
}
