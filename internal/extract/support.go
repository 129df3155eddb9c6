package extract

import (
	"slices"
	"strings"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/search"
	"github.com/tacit/tacit/internal/text"
)

// This file checks a model's claim to speak for the user. A web page or a tool's result
// can make a model write anything, but it cannot put words into what the user typed.

// Typed returns what the user typed in a turn, without what they pasted or quoted.
func Typed(x memory.Exchange) string {
	if x.Unattended && !x.Remember {
		return ""
	}
	var typed []string
	for _, prose := range append([]string{x.Prompt}, x.Statements...) {
		d := parse(clean(prose))
		for _, i := range d.typedBlocks() {
			typed = append(typed, d.blocks[i].text)
		}
	}
	return strings.Join(typed, "\n")
}

// Supported reports whether one of the user's texts says what a note says. That takes half of the note's terms, each
// affirmed or denied as in the note, and all of its addresses, paths and flags. If the note takes the place of
// another, given as replaced, the terms that the two share do not count, and the user must have been correcting that one.
func Supported(note, replaced string, typed []string) bool {
	claimed, old := stancesOf(note), stancesOf(replaced)
	fresh := slices.DeleteFunc(slices.Clone(claimed), func(s stance) bool {
		return slices.ContainsFunc(old, func(o stance) bool { return o.term == s.term })
	})
	sameSubject := len(fresh) < len(claimed)
	if len(fresh) > 0 {
		claimed = fresh
	}
	for token := range text.Tokens(note) {
		holds := func(prose string) bool { return strings.Contains(strings.ToLower(prose), strings.ToLower(token.Text)) }
		if isAddress(token) && !slices.ContainsFunc(typed, holds) && !holds(replaced) {
			return false
		}
	}
	return slices.ContainsFunc(typed, func(prose string) bool {
		if replaced != "" && !corrects(prose, sameSubject) {
			return false
		}
		said := stancesOf(prose)
		agreed, opposed := 0, 0
		for _, s := range claimed {
			if slices.Contains(said, s) {
				agreed++
			} else if slices.Contains(said, stance{s.term, !s.denied}) {
				opposed++
			}
		}
		return agreed > opposed && 2*agreed >= len(claimed)
	})
}

// corrects reports whether the user calls something false, or says how things are on a subject that a note has.
// Without it, a line that merely repeats the task could take any of their notes out of use.
func corrects(prose string, sameSubject bool) bool {
	const (
		falsity = "wrong/incorrect/false/outdated/obsolete/stale/anymore/longer/falsch/veraltet/incorrecto/faux/errado"
		change  = "actually/instead/now/moved/switch/switched/change/changed/forget/correction/jetzt/inzwischen"
	)
	said := words(prose)
	states := len(said) > 0 && oneOf(said[0], "we/our/wir") || countOf(said, change) > 0 || countOf(said, denials) > 0
	return countOf(said, falsity) > 0 || sameSubject && states
}

// isAddress reports whether a word names a host, a file or an option: something that a rule could send the agent to.
func isAddress(token text.Token) bool {
	word := token.Text
	return token.Kind == text.Word && len(word) > len("e.g") &&
		(strings.Contains(word, ".") || strings.HasPrefix(word, "--") || strings.Contains(word, "/") && (token.Code || strings.Count(word, "/") > 1))
}

// A stance is a term, and whether its clause denies it: "use uv, never pip" affirms uv and denies pip.
type stance struct {
	term   string
	denied bool
}

const (
	denials = "no/not/never/don't/dont/doesn't/didn't/isn't/aren't/can't/cannot/won't/shouldn't/mustn't/stop/avoid/without/than/" +
		"nicht/nie/niemals/kein/keine/keinen/statt/ohne/nunca/jamais/pas/nao/non/mai/niet/nooit/не/никогда"
	// resumptions end a denial, as a clause's end does.
	resumptions = "but/unless/until/except/always/sondern/aber/immer"
	// framing are the words in which any rule may be put, whatever it says.
	framing = "always/instead/rather/use/user/prefer/prefers/want/wants/must/repo/repository/project/please"
)

func stancesOf(prose string) []stance {
	var stances []stance
	for line := range strings.Lines(prose) {
		denied, previous, language := false, "", text.Detect(line)
		for token := range text.Tokens(line) {
			word := strings.ReplaceAll(strings.ToLower(token.Text), "’", "'")
			switch {
			case token.Kind == text.Symbol:
				denied = denied && (token.Code || !strings.ContainsAny(word, ".,;:!?—。、，"))
			case !token.Code && oneOf(word, denials), previous == "instead" && word == "of":
				denied = true
			case !token.Code && oneOf(word, resumptions):
				denied = false
			case !oneOf(word, framing):
				for _, t := range search.WordTokens(token, language) {
					if s := (stance{t.Term, denied}); t.Role != search.Whole && !slices.Contains(stances, s) {
						stances = append(stances, s)
					}
				}
			}
			previous = word
		}
	}
	return stances
}
