package search

import (
	"slices"
	"strings"
	"unicode"

	"github.com/tacit/tacit/internal/text"
)

// markGrammar marks the tokens of s that are more likely grammar than not. They are indexed and can be
// searched for, since some are words after all, but sharing them is no reason to recall a memory.
func markGrammar(s string, tokens []Token) {
	var unspaced []bool
	light := map[text.Language][]string{}
	for i := range tokens {
		t := &tokens[i]
		switch word := s[t.Start:t.End]; {
		case t.Role == Pair:
			if unspaced == nil {
				unspaced = text.UnspacedGrammar(s)
			}
			t.grammar = slices.Contains(unspaced[t.Start:t.End], true) || strings.TrimFunc(t.Term, isHiragana) == ""
		case text.MayBeAcronym(word): // or stress, as in "you CAN"
			t.grammar = true
		case t.Language > text.English:
			if light[t.Language] == nil {
				light[t.Language] = t.Language.LightWords()
			}
			t.grammar = slices.Contains(light[t.Language], text.Fold(word))
		}
	}
}

func isHiragana(r rune) bool { return unicode.Is(unicode.Hiragana, r) }
