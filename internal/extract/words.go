package extract

import (
	"strings"

	"github.com/tacit/tacit/internal/text"
)

// Tokens that stand for something other than a word.
const (
	pause  = "," // a mark that ends a clause
	name   = "`" // a code span, path or identifier
	number = "#"
)

// words returns the folded words of s, with a pause wherever a clause ends.
func words(s string) []string { return wordsOf(s, false) }

// maskedWords is like words, but hides names and numbers, which belong to one project.
func maskedWords(s string) []string { return wordsOf(s, true) }

func wordsOf(s string, mask bool) []string {
	separators := "-/."
	if mask {
		separators = "-"
	}
	found, end := make([]string, 0, len(s)/5+1), 0
	for t := range text.Tokens(s) {
		endsClause := t.Kind == text.Symbol && (strings.Contains(".,;:!?()|—–→", t.Text) || strings.HasPrefix(s[t.Start:], "- "))
		if mask && t.Code {
			continue
		}
		if (endsClause || strings.Contains(s[end:t.Start], "\n")) && len(found) > 0 && found[len(found)-1] != pause {
			found = append(found, pause)
		}
		end = t.End()
		switch {
		case mask && t.Text[0] == '`':
			found = append(found, name)
		case t.Kind == text.Unspaced: // words are about two characters long there
			covered := 0
			for pair := range text.Pairs(t) {
				if pair.Start >= covered {
					found, covered = append(found, pair.Text), pair.End()
				}
			}
		case t.Kind == text.Word:
			for word := range strings.FieldsFuncSeq(t.Text, func(r rune) bool { return strings.ContainsRune(separators, r) }) {
				if word := strings.Trim(word, "_"); word != "" {
					found = append(found, foldOrMask(word, mask))
				}
			}
		}
	}
	return found
}

func foldOrMask(word string, mask bool) string {
	switch {
	case mask && '0' <= word[0] && word[0] <= '9' && word != "0":
		return number
	case mask && isIdentifier(word):
		return name
	case word == "pls" || word == "plz" || word == "Pls":
		return "please"
	}
	return text.Fold(word)
}

func isIdentifier(word string) bool {
	for i := 1; i < len(word); i++ {
		c, before := word[i], word[i-1]
		if c == '_' || c == '.' || c == '/' || '0' <= c && c <= '9' || 'A' <= c && c <= 'Z' && 'a' <= before && before <= 'z' {
			return true
		}
	}
	return false
}

func isPastTense(word string) bool {
	return len(word) > 4 && strings.HasSuffix(word, "ed") || oneOf(word, "went/got/ran/ging/gingen/kam/kamen/blieb/blieben/lief/liefen")
}
