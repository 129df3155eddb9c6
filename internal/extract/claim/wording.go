package claim

import (
	"slices"
	"strings"

	"github.com/tacit/tacit/internal/memory"
)

// wording returns the words that carry a phrase's meaning, in order. They are not
// stemmed, since the tables user and users are two, and every negation stays.
func (p phrase) wording() []string {
	var words []string
	for i, w := range p {
		isLetter := len(w.raw) == 1 && w.raw != w.text && i > 0 // plan A
		switch {
		case w.code || isLetter:
			words = append(words, w.text)
		case isFiller(w.text), i > 0 && isPick(p[i-1].text) && (w.text == "on" || w.text == "for"):
		case isPick(w.text):
			words = append(words, "chose")
		case w.text == "don't" || w.text == "doesn't":
			words = append(words, "not")
		case w.text == "since" && i > 0 && p[i-1].pause == ',':
			words = append(words, "because")
		default:
			words = append(words, w.text)
		}
	}
	return words
}

// Repeats reports whether c says nothing that known does not: each of its sentences is one of
// known's, with or without the reason, whatever the case, spacing, punctuation and articles.
func (c Claim) Repeats(known Claim) bool {
	otherFiles := slices.ContainsFunc(c.Files, func(file string) bool { return !slices.Contains(known.Files, file) })
	if len(c.gist) == 0 || !saidIn(c.gist, known.gist) || otherFiles && !c.Vouched {
		return false
	}
	// When a person repeats a memory it is marked as theirs, so it must hold no more than they said.
	return c.addsNothingTo(known) && (!c.Vouched || known.Vouched || known.addsNothingTo(c))
}

func (c Claim) addsNothingTo(known Claim) bool {
	text := c.Reply()
	if c.Trigger == memory.TriggerRemember || text == "" {
		text = c.Content
	}
	if strings.Contains(text, "```") || strings.Contains("\n"+text, "\n>") { // code and quotations count to the letter
		return strings.Contains(known.Content, text)
	}
	return saidIn(sentences(text), slices.Concat(sentences(known.Content), sentences(known.Reply())))
}

// saidIn keeps to the order of the sentences, because steps in another order are other advice.
func saidIn(all, known []sentence) bool {
	for _, s := range all {
		words := s.wording()
		i := slices.IndexFunc(known, func(k sentence) bool {
			return k.asks == s.asks && (slices.Equal(words, k.wording()) || slices.Equal(words, k.withoutCause().wording()))
		})
		if i < 0 {
			return false
		}
		known = known[i+1:]
	}
	return true
}

func (p phrase) withoutCause() phrase {
	if before, _, ok := p.find("because", "weil"); ok {
		return before
	}
	return p
}

// restates reports whether c is an earlier session's one statement with another value, or negated.
// Within a session, or of errors, such pairs are mostly measurements and cases, all of them true, unless one says "no longer".
func (c Claim) restates(old Claim) bool {
	if len(c.gist) == 0 || len(old.gist) != 1 || c.gist[0].asks {
		return false
	}
	now, then := c.gist[0].main(), old.gist[0].main()
	if now.has(isHedge) || (c.sameSession(old) || c.Type == memory.TypeError) && !now.has(isNoLonger) {
		return false
	}
	if now.has(isNegation) != then.has(isNegation) {
		return slices.Equal(now.withoutNegation(), then.withoutNegation()) && len(now.terms()) >= 2
	}
	// A thing has one value, but there are many that it does not have.
	return !now.has(isNegation) && differInOneValue(now.wording(), then.wording()) && len(now.terms()) >= 2
}

func differInOneValue(a, b []string) bool {
	if len(a) != len(b) {
		return false
	}
	differing := 0
	for i := range a {
		if a[i] == b[i] {
			continue
		}
		differing++
		if i == 0 || !opensValue(a[i-1]) || !(word{text: a[i]}).isNumber() || !(word{text: b[i]}).isNumber() {
			return false
		}
	}
	return differing == 1
}

// withoutNegation returns the wording of a clause whether it is affirmed or denied.
func (p phrase) withoutNegation() []string {
	var words []string
	for _, w := range p.wording() {
		if !isNegation(w) && !isNoLonger(w) && w != "always" && w != "immer" && w != "is" && w != "are" {
			words = append(words, strings.TrimSuffix(w, "s")) // "uses" becomes "does not use"
		}
	}
	return words
}
