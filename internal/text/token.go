// Package text splits, folds and clips the prose that programmers and their agents write. It does no I/O.
//
// [Blocks] and [Sentences] read Markdown, and [Tokens] reads words. All three give byte offsets into their input.
// [Fold] gives a word one spelling. [Detect] names a text's [Language], which has stop words and a stemmer.
// [Clip] shortens text for display.
//
// The search index holds what Tokens, Fold and Language return. A change to them needs a new search.Version.
package text

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/clipperhouse/uax29/v2/graphemes"
)

// A Token is a word or a symbol.
type Token struct {
	Kind  TokenKind
	Text  string
	Start int
	Code  bool // inside a code span; the opening backticks are not, and the closing ones are
}

// End is the offset just past the token.
func (t Token) End() int { return t.Start + len(t.Text) }

// TokenKind says what a token is made of.
type TokenKind uint8

// The kinds of token.
const (
	Word     TokenKind = iota // also it's, read-only, parse_url, cmd/main.go, 1,000, --force and C++
	Unspaced                  // a run of Chinese, Japanese, Korean, Thai or a like script: see [Pairs]
	Symbol                    // any other character but white space, or a run of backticks
)

// Tokens yields the tokens of s in order. Unicode's word boundaries are not used, because they split paths and flags.
func Tokens(s string) iter.Seq[Token] {
	return func(yield func(Token) bool) {
		codeEnd := 0
		for at := 0; at < len(s); {
			r, size := utf8.DecodeRuneInString(s[at:])
			t := Token{Kind: Symbol, Start: at, Code: at < codeEnd}
			switch dashes := flagDashes(s, at); {
			case unicode.IsSpace(r):
				at += size
				continue
			case IsUnspaced(r):
				t.Kind, size = Unspaced, runLength(s[at:], func(r rune) bool { return IsUnspaced(r) || unicode.IsMark(r) })
			case dashes > 0 || IsWordRune(r) && !isMark(r):
				t.Kind, size = Word, dashes+wordLength(s[at+dashes:])
			case r == '`':
				size = len(s[at:]) - len(strings.TrimLeft(s[at:], "`"))
				if !t.Code {
					codeEnd = at + codeSpanLength(s[at:])
				}
			}
			t.Text = s[at : at+size]
			if !yield(t) {
				return
			}
			at += size
		}
	}
}

// IsWordRune reports whether r can be part of a word in a script that has spaces.
func IsWordRune(r rune) bool {
	if r < utf8.RuneSelf {
		return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || isDigit(r) || r == '_'
	}
	return (unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r)) && !IsUnspaced(r)
}

// IsUnspaced reports whether r is a letter of a script in which spaces do not show where words end.
// Korean counts, because it joins particles to its words.
func IsUnspaced(r rune) bool {
	const thai = 0xe00 // the first of these scripts
	return r >= thai && (strings.ContainsRune("ーｰﾞﾟ", r) || unicode.IsLetter(r) &&
		unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar))
}

func isDigit(r rune) bool { return '0' <= r && r <= '9' }

func isMark(r rune) bool { return r >= utf8.RuneSelf && unicode.IsMark(r) }

func firstRune(s string) rune {
	r, _ := utf8.DecodeRuneInString(s)
	return r
}

func runLength(s string, within func(rune) bool) int {
	return len(s) - len(strings.TrimLeftFunc(s, within))
}

// flagDashes counts the dashes of a flag that starts at s[at], such as -f or --force.
func flagDashes(s string, at int) int {
	if s[at] != '-' || at > 0 && !strings.ContainsRune(" \t\n`(", rune(s[at-1])) {
		return 0
	}
	name := strings.TrimPrefix(s[at+1:], "-")
	if !IsWordRune(firstRune(name)) {
		return 0
	}
	return len(s) - at - len(name)
}

// wordLength measures the word that opens s.
func wordLength(s string) int {
	end := runLength(s, IsWordRune)
	if rest := s[end:]; end == 1 && strings.HasPrefix(rest, "++") {
		return len("C++")
	} else if end == 1 && strings.HasPrefix(rest, "#") && !IsWordRune(firstRune(rest[1:])) {
		return len("C#")
	}
	for end < len(s) {
		joiner, size := utf8.DecodeRuneInString(s[end:])
		next := firstRune(s[end+size:])
		inNumber := (joiner == ',' || joiner == ':') && isDigit(rune(s[end-1])) && isDigit(next)
		if !inNumber && (!strings.ContainsRune("'’.-/", joiner) || !IsWordRune(next)) {
			break
		}
		end += size + runLength(s[end+size:], IsWordRune)
	}
	return end
}

// codeSpanLength measures the code span that opens s, or its backticks if nothing near closes them.
func codeSpanLength(s string) int {
	const longest = 400
	ticks := len(s) - len(strings.TrimLeft(s, "`"))
	if end := strings.Index(s[ticks:min(len(s), ticks+longest)], s[:ticks]); end >= 0 {
		return 2*ticks + end
	}
	return ticks
}

// Pairs yields each two neighbouring characters of an [Unspaced] token, or its only one.
// They stand in for its words, which only a dictionary could find.
func Pairs(t Token) iter.Seq[Token] {
	return func(yield func(Token) bool) {
		first, second := 0, 0 // where the last two characters start
		for characters := graphemes.FromString(t.Text); characters.Next(); {
			// Thai and Lao write some vowels before their consonant. The two count as one character.
			if unicode.Is(unicode.Logical_Order_Exception, firstRune(characters.Value())) && characters.End() < len(t.Text) {
				continue
			}
			end := characters.End()
			if (second > 0 || end == len(t.Text)) && !yield(Token{Unspaced, t.Text[first:end], t.Start + first, t.Code}) {
				return
			}
			first, second = second, end
		}
	}
}
