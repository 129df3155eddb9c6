package claim

import (
	"slices"
	"unicode"
)

// A Resemblance is how a note stands to another that is worded differently.
type Resemblance int

// The resemblances.
const (
	Different  Resemblance = iota
	SaysLess               // the other has all that it says
	SaysAsMuch             // either would do
	SaysMore               // it has all that the other says, and a name or a reason besides
)

// Resembles compares two notes by their terms. It is for words that were picked, where losing one to a
// near copy costs little. Notes that differ in a number or a negation are different.
func (c Claim) Resembles(other Claim) Resemblance {
	const leastShared, longShared = 3, 7
	own, others := c.terms(), other.terms()
	shared := own.shared(others)
	if shared < leastShared || c.negates() != other.negates() && shared < longShared {
		return Different
	}
	added, lost := c.wordsBeyond(others), other.wordsBeyond(own)
	if slices.ContainsFunc(added, word.isNumber) && slices.ContainsFunc(lost, word.isNumber) {
		return Different
	}
	// In a short note one word can change the subject. In a long one, most of its words are enough.
	covered := func(all termSet) bool { return shared == len(all) || shared >= longShared && 10*shared >= 7*len(all) }
	news := slices.ContainsFunc(added, word.isName) || c.givesReason() && !other.givesReason() || 3*len(added) > len(own)
	switch {
	case covered(own) && covered(others), covered(others) && !news:
		return SaysAsMuch
	case covered(own):
		return SaysLess
	case covered(others):
		return SaysMore
	}
	return Different
}

func (c Claim) wordsBeyond(known termSet) phrase {
	var beyond phrase
	for _, s := range c.gist {
		beyond = append(beyond, slices.DeleteFunc(s.contentWords(), func(w word) bool { return known.has(w.term()) })...)
	}
	return beyond
}

func (c Claim) negates() bool {
	return slices.ContainsFunc(c.gist, func(s sentence) bool { return s.main().has(isNegation) })
}

func (c Claim) givesReason() bool {
	return slices.ContainsFunc(c.gist, func(s sentence) bool { return s.has(isReason) })
}

func (w word) isName() bool {
	return w.isCode() || w.isNumber() || !w.opens && unicode.IsUpper([]rune(w.raw)[0])
}

// NoteProbes are like [Claim.Probes], for the notes that c may resemble or reverse: pairs of its longest terms.
func (c Claim) NoteProbes() [][]string {
	const pairs = 2
	var p probes
	words := c.wordsBeyond(nil)
	slices.SortStableFunc(words, func(a, b word) int { return len(b.text) - len(a.text) })
	for pair := range slices.Chunk(words[:min(len(words), 2*pairs)], 2) {
		if len(pair) == 2 {
			p.addLongest([]string{pair[0].terms[0].Term, pair[1].terms[0].Term})
		}
	}
	return p
}
