// Package claim reads what a memory asserts, in English or German, and says how two memories
// stand to each other. It does no I/O.
//
// [Read] a new memory, fetch the stored ones that its [Claim.Probes] find, and ask
// [Claim.Repeats] and [Claim.Displaces]. Every rule wants evidence in the wording:
// where there is none, two memories simply coexist.
package claim

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/text"
)

// Bounds on what is read of a memory, and on how many changes and retractions one can make.
const (
	maxGistBytes = 1 << 10
	maxBodyBytes = 8 << 10
	maxEdits     = 4
)

// A Claim is a memory with its gist taken apart.
type Claim struct {
	memory.Memory
	gist []sentence

	// These are worked out when they are first needed. One decision asks for them many times.
	body  func() []sentence
	edits func() ([]change, []retraction)
	pick  func() (pick, bool)
}

// Read takes a memory's gist apart.
func Read(m memory.Memory) Claim {
	c := Claim{Memory: m, gist: sentences(text.HeadBytes(m.Gist, maxGistBytes))}
	c.body = sync.OnceValue(func() []sentence { return sentences(text.HeadBytes(m.Reply(), maxBodyBytes)) })
	c.edits = sync.OnceValues(c.readEdits)
	c.pick = sync.OnceValues(c.readPick)
	return c
}

// readEdits returns the changes that a memory reports and the claims that it takes back.
func (c Claim) readEdits() (changes []change, retractions []retraction) {
	all := c.gist
	if c.Content != c.Gist {
		all = slices.Concat(c.gist, c.body())
	}
	for i, s := range all {
		if s.asks || slices.ContainsFunc(c.gist[:min(i, len(c.gist))], s.equal) {
			continue
		}
		if r, ok := retractionIn(all[i:]); ok {
			retractions = append(retractions, r)
		}
		// Outside the gist, "instead of" and "no longer" mostly narrate an edit to the code.
		if ch, ok := changeIn(s.main()); ok && (i < len(c.gist) || ch.explicit) {
			changes = append(changes, ch)
		}
	}
	return changes[:min(len(changes), maxEdits)], retractions[:min(len(retractions), maxEdits)]
}

// A Displacement is an earlier memory that a later one leaves no room for.
type Displacement struct {
	memory.Memory
	Retracted bool // it is denied, as opposed to replaced
}

// Displaces returns those of the earlier memories that c supersedes or retracts.
func (c Claim) Displaces(earlier []Claim) []Displacement {
	if len(earlier) == 0 {
		return nil
	}
	var displaced []Displacement
	add := func(old Claim, retracted bool) {
		if !slices.ContainsFunc(displaced, func(d Displacement) bool { return d.ID == old.ID }) {
			displaced = append(displaced, Displacement{old.Memory, retracted})
		}
	}
	changes, retractions := c.edits()
	for _, r := range retractions {
		if old, ok := r.target(c, earlier); ok {
			add(old, true)
		}
	}
	for _, ch := range changes {
		for _, old := range ch.outdates(c, earlier) {
			add(old, ch.denial)
		}
	}
	for _, old := range earlier {
		if c.restates(old) {
			add(old, c.gist[0].main().has(isNoLonger))
		}
		if c.choosesAnew(old) {
			add(old, false)
		}
	}
	return displaced
}

func (c Claim) sameSession(other Claim) bool {
	session, _, _ := strings.Cut(c.SourceRef, "#")
	otherSession, _, _ := strings.Cut(other.SourceRef, "#")
	return session != "" && session == otherSession
}

// terms returns those of the whole gist.
func (c Claim) terms() termSet { return termsOfAll(c.gist) }

// Probes returns sets of search terms. A stored memory that c may repeat or displace holds all of one set.
func (c Claim) Probes() [][]string {
	var p probes
	if len(c.gist) > 0 {
		p.add(slices.DeleteFunc(c.gist[0].main().contentWords(), word.isNumber))
	}
	if pk, ok := c.pick(); ok {
		p.add(pk.probe())
	}
	changes, retractions := c.edits()
	for _, ch := range changes {
		topic := ch.topic.contentWords()
		if len(topic) == 0 {
			p.add(ch.dropped)
		}
		for _, w := range topic[:min(len(topic), 3)] {
			p.add(append(phrase{w}, ch.dropped...))
		}
	}
	for _, r := range retractions {
		named := r.named.contentWords()
		for _, w := range named[min(len(named)-1, 1):min(len(named), 4)] {
			p.add(phrase{named[0], w})
		}
		if r.corrects { // its first word may be the news
			p.add(named[1:])
		}
	}
	return p
}

// SuccessorProbes are like [Claim.Probes], for a later memory that may displace c.
func (c Claim) SuccessorProbes() [][]string {
	var p probes
	if pk, ok := c.pick(); ok {
		p.add(pk.rejected)
	}
	for _, s := range c.gist[:min(len(c.gist), 2)] {
		clause := s.main()
		words := clause.contentWords()
		words = words[:min(len(words), 4)]
		for i, w := range words {
			for _, other := range words[i+1:] {
				p.add(phrase{w, other})
			}
		}
		if clause.has(isChoice) {
			p.add(words[:min(len(words), 1)])
		}
	}
	return p
}

type probes [][]string

// add adds a probe for the words as they are, and in German another for their stems.
func (p *probes) add(words phrase) {
	var terms, stems []string
	for _, w := range words {
		for _, token := range w.terms {
			terms, stems = append(terms, token.Term), append(stems, cmp.Or(token.Stem, token.Term))
		}
	}
	p.addLongest(terms)
	p.addLongest(stems)
}

// addLongest takes the longest terms, which tend to be the rarest.
func (p *probes) addLongest(probe []string) {
	const most = 5
	slices.Sort(probe)
	probe = slices.Compact(probe)
	slices.SortStableFunc(probe, func(a, b string) int { return len(b) - len(a) })
	probe = probe[:min(len(probe), most)]
	if len(probe) > 0 && !slices.ContainsFunc(*p, func(known []string) bool { return slices.Equal(known, probe) }) {
		*p = append(*p, probe)
	}
}
