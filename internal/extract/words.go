package extract

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Tokens that stand for something other than a word.
const (
	pause  = "," // a mark that ends a clause
	name   = "`" // a code span, path or identifier
	number = "#"
)

// words splits text into folded words, with a pause wherever a clause ends.
func words(text string) []string { return tokenize(text, false) }

// maskedWords is like words, but hides names and numbers, which belong to one project.
func maskedWords(text string) []string { return tokenize(text, true) }

func tokenize(text string, mask bool) []string {
	tokens := make([]string, 0, len(text)/5+1)
	for i := 0; i < len(text); {
		r, size := utf8.DecodeRuneInString(text[i:])
		switch {
		case mask && r == '`':
			size = codeSpanLength(text[i:])
			tokens = append(tokens, name)
		case isIdeograph(r):
			// Such scripts have no spaces, and their words are about two characters long.
			if next, n := utf8.DecodeRuneInString(text[i+size:]); isIdeograph(next) {
				size += n
			}
			tokens = append(tokens, text[i:i+size])
		case isWordRune(r):
			size = wordLength(text[i:], mask)
			if word := strings.Trim(text[i:i+size], "_"); word != "" {
				tokens = append(tokens, token(word, mask))
			}
		case strings.ContainsRune(".,;:!?()|\n—–→", r), r == '-' && strings.HasPrefix(text[i:], "- "):
			if len(tokens) > 0 && tokens[len(tokens)-1] != pause {
				tokens = append(tokens, pause)
			}
		}
		i += size
	}
	return tokens
}

func isWordRune(r rune) bool {
	if r < utf8.RuneSelf {
		return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' || r == '_'
	}
	return (unicode.IsLetter(r) || unicode.IsDigit(r) || isAccent(r)) && !isIdeograph(r)
}

// isIdeograph reports whether r is a letter of Chinese or Japanese.
func isIdeograph(r rune) bool { return 0x3040 <= r && r <= 0x9fff }

// isAccent reports whether r combines with the letter before it.
func isAccent(r rune) bool { return 0x300 <= r && r <= 0x36f }

const diaeresis = '\u0308'

// wordLength measures the word that opens text. Apostrophes join its parts,
// and so do the dots and slashes of a path when joinPaths is set.
func wordLength(text string, joinPaths bool) int {
	for i, r := range text {
		if isWordRune(r) {
			continue
		}
		if joins := r == '\'' || r == '’' || joinPaths && (r == '.' || r == '/'); !joins {
			return i
		}
		if next, _ := utf8.DecodeRuneInString(text[i+utf8.RuneLen(r):]); !isWordRune(next) {
			return i
		}
	}
	return len(text)
}

// codeSpanLength measures the code span that opens text, or its backticks if they are not closed.
func codeSpanLength(text string) int {
	ticks := len(text) - len(strings.TrimLeft(text, "`"))
	const longest = 400
	rest := text[ticks:min(len(text), ticks+longest)]
	if end := strings.Index(rest, text[:ticks]); end >= 0 {
		return 2*ticks + end
	}
	return ticks
}

func token(word string, mask bool) string {
	if mask {
		if '0' <= word[0] && word[0] <= '9' && word != "0" {
			return number
		}
		if isIdentifier(word) {
			return name
		}
	}
	return fold(word)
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

// fold gives one spelling to a word, however its case, umlauts and apostrophe were typed.
func fold(word string) string {
	word = strings.ToLower(word)
	if !strings.ContainsFunc(word, func(r rune) bool { return r >= utf8.RuneSelf }) {
		return word
	}
	var b strings.Builder
	for _, r := range word {
		switch r {
		case 'ä':
			b.WriteString("ae")
		case 'ö':
			b.WriteString("oe")
		case 'ü':
			b.WriteString("ue")
		case 'ß':
			b.WriteString("ss")
		case diaeresis:
			b.WriteByte('e')
		case '’':
			b.WriteByte('\'')
		default:
			b.WriteRune(r)
		}
	}
	return b.String()
}

// length counts characters. A letter and its combining accent are one.
func length(text string) int {
	n := 0
	for _, r := range text {
		if !isAccent(r) {
			n++
		}
	}
	return n
}
