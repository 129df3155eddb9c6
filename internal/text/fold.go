package text

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Fold gives a word one spelling, whatever its case, accents, width and Unicode form.
// An umlaut becomes "ae", "oe" or "ue", as people type it who have no key for it.
func Fold(word string) string { return fold(word, "e") }

func fold(word, umlaut string) string {
	if isASCII(word) {
		return strings.ToLower(word)
	}
	var b strings.Builder
	var base rune
	for _, r := range norm.NFKD.String(word) {
		r = unicode.ToLower(r)
		switch {
		case r == '\u0308' && strings.ContainsRune("aou", base):
			b.WriteString(umlaut)
		case isAccent(r):
		default:
			b.WriteString(plainLetter(r))
		}
		base = r
	}
	return norm.NFC.String(b.String())
}

// plainLetter replaces the letters that Unicode does not decompose.
func plainLetter(r rune) string {
	switch r {
	case 'ß':
		return "ss"
	case 'æ':
		return "ae"
	case 'œ', 'ø':
		return "oe"
	case 'ł':
		return "l"
	case 'ı':
		return "i"
	case 'ς':
		return "σ"
	case '’':
		return "'"
	}
	return string(r)
}

// isAccent reports whether r is a combining accent of Latin, Greek or Cyrillic. The marks of other scripts are letters.
func isAccent(r rune) bool { return 0x300 <= r && r <= 0x36f }

func isASCII(s string) bool {
	for i := range len(s) {
		if s[i] >= utf8.RuneSelf {
			return false
		}
	}
	return true
}
