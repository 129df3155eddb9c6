package extract

import (
	"slices"
	"strings"

	"github.com/tacit/tacit/internal/search"
	"github.com/tacit/tacit/internal/text"
)

// A stance is a term, and whether its clause denies it: "use uv, never pip" affirms uv and denies pip.
type stance struct {
	term     string
	denied   bool
	ordered  bool // it is what "always", or an opening "never", is said of
	occasion bool // it only says when, as "committing" in "ask before committing"
}

type stances []stance

const (
	denials = "no/not/never/don't/dont/doesn't/didn't/isn't/aren't/can't/cannot/won't/shouldn't/mustn't/stop/quit/avoid/than/" +
		"nicht/nie/niemals/kein/keine/keinen/statt/nunca/jamais/pas/nao/non/mai/niet/nooit/не/никогда"
	// reversals deny what follows, or affirm it after a denial: "never commit without asking" affirms asking.
	reversals = "without/forget/forgetting/ohne"
	// resumptions end a denial, as a clause's end does.
	resumptions = "but/unless/until/except/always/sondern/aber/immer"
	// framing are the words in which any rule may be put, whatever it says.
	framing = "always/instead/rather/use/using/user/prefer/prefers/want/wants/must/allowed/repo/repository/project/please"
)

// stancesOf reads a text. In a complaint, what follows "you" is the opposite of what is wanted.
func stancesOf(prose string, complaint bool) stances {
	var all stances
	for line := range strings.Lines(prose) {
		var next stance
		blamed, previous, language := false, "", text.Detect(line)
		for token := range text.Tokens(line) {
			word := strings.ReplaceAll(strings.ToLower(token.Text), "’", "'")
			grammar := word
			if token.Code {
				grammar = name
			}
			switch {
			case token.Kind == text.Symbol:
				if strings.ContainsAny(grammar, ".,;:!?—。、，") {
					next, blamed = stance{}, false
				}
			case oneOf(grammar, "you/you're"):
				blamed = complaint
			case oneOf(grammar, denials), previous == "instead" && word == "of":
				next.denied, next.ordered = true, word == "never" && len(all) == 0
			case oneOf(grammar, reversals):
				next.denied = !next.denied
			case oneOf(grammar, resumptions):
				next = stance{ordered: word == "always"}
			case grammar == "before":
				next.occasion = true
			case oneOf(word, framing), previous == "you" && word == "keep":
				next.ordered = false
			default:
				for _, t := range search.WordTokens(token, language) {
					if s := (stance{t.Term, next.denied != blamed, next.ordered, next.occasion}); t.Role != search.Whole && !all.has(s.term, s.denied) {
						all = append(all, s)
					}
					next.ordered = false
				}
			}
			previous = word
		}
	}
	return all
}

func (all stances) has(term string, denied bool) bool {
	return slices.ContainsFunc(all, func(s stance) bool { return s.term == term && s.denied == denied })
}

func (all stances) mentions(term string) bool { return all.has(term, false) || all.has(term, true) }

func (all stances) agreesWith(s stance) bool {
	return all.has(s.term, s.denied) || s.occasion && all.mentions(s.term)
}

func (all stances) count(counts func(stance) bool) (n int) {
	for _, s := range all {
		if counts(s) {
			n++
		}
	}
	return n
}

// shared counts the terms that others have too, whatever they say of them.
func (all stances) shared(others stances) int {
	return all.count(func(s stance) bool { return others.mentions(s.term) })
}

// mostlyIn reports whether half of the stances were said. Of just half, one must be affirmed if any is: "no pip" is not "uv, never pip".
func (all stances) mostlyIn(said stances) bool {
	affirmed := slices.DeleteFunc(slices.Clone(all), func(s stance) bool { return s.denied })
	agreed := all.count(said.agreesWith)
	opposed := all.shared(said) - agreed
	return agreed > opposed && (2*agreed > len(all) || 2*agreed == len(all) && (len(affirmed) == 0 || affirmed.count(said.agreesWith) > 0))
}
