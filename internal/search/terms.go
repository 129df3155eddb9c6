// Package search turns text into terms, and scores memories against a query. It does no I/O.
//
// [Index] writes the document by which a memory is found. To search, [Parse] a text, tell the query how
// rare its terms are with [Query.Weigh], and [Query.Match] what [Query.Count] finds in each candidate's document.
//
// # Terms
//
// A term is a folded word without its English ending. A name such as parseURL, parse_url or parse-url gives one term for
// the whole and one for each part. A script without spaces gives one for each pair of neighbouring characters.
//
// A line in another language loses that language's stop words, and each of its words gives a second term: its stem, marked
// with the language. So the rules of one language never make two words of another meet.
//
// An English stop word gives no term, unless it is written as an acronym: CAN, but not in "YOU CAN DO IT".
//
// A term holds only letters, digits, marks and the characters of [Symbols].
//
// # Evidence
//
// A shared term is worth the logarithm of how unlikely a memory is to hold it by chance. That puts queries
// of any length and stores of any size on one scale, on which [Query.Confidence] is a log of odds.
package search

import (
	"cmp"
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tacit/tacit/internal/text"
)

// Symbols are the punctuation that a term may hold, as in c++, c# and -f.
const Symbols = "+#-"

// maxTermBytes cuts hashes and encoded data to a length that any index takes.
const maxTermBytes = 48

// A Token is a term and the bytes of the text that it came from.
type Token struct {
	Term       string
	Stem       string // the second term of a word in another language than English, or ""
	Start, End int
	Role       Role
	Language   text.Language // of its line

	grammar bool // see markGrammar
}

// Role says how a token stands to the name that it came from.
type Role uint8

// A Whole comes just before its parts.
const (
	Word Role = iota
	Whole
	Part
	Pair // of characters in a script without spaces, or one that stands alone
)

// Analyze returns the terms of s, in order and with repeats, but without stems.
func Analyze(s string) []string {
	var terms []string
	for token := range Tokens(s, text.Unknown) {
		terms = append(terms, token.Term)
	}
	return terms
}

// Tokens yields the tokens of s, ordered by where they start.
// A line that does not show its language has that of the line before, and the first has the given one.
func Tokens(s string, language text.Language) iter.Seq[Token] {
	return func(yield func(Token) bool) {
		a := analyzer{language: language}
		for line := range strings.Lines(s) {
			a.line, a.language = line, cmp.Or(text.Detect(line), a.language)
			for t := range text.Tokens(line) {
				a.tokens = a.tokens[:0]
				a.add(t)
				for _, token := range a.tokens {
					if !yield(token) {
						return
					}
				}
			}
			a.lineStart += len(line)
		}
	}
}

// WordTokens returns the tokens of one word of a text in this language.
func WordTokens(t text.Token, language text.Language) []Token {
	a := analyzer{language: language}
	a.add(t)
	return a.tokens
}

type analyzer struct {
	language  text.Language
	line      string // or "" for a word that is given alone
	lineStart int
	tokens    []Token
	parts     []text.Token
}

func (a *analyzer) emit(term, stem string, t text.Token, role Role) {
	if term != "" {
		a.tokens = append(a.tokens, Token{term, stem, a.lineStart + t.Start, a.lineStart + t.End(), role, a.language, false})
	}
}

func (a *analyzer) add(t text.Token) {
	switch {
	case t.Kind == text.Symbol:
	case t.Kind == text.Unspaced:
		for pair := range text.Pairs(t) {
			a.emit(asTerm(text.Fold(pair.Text)), "", pair, Pair)
		}
	case len(t.Text) <= len("C++") && (strings.ContainsAny(t.Text, "+#") || len(t.Text) == 2 && t.Text[0] == '-' && t.Text[1] > '9') &&
		!strings.Contains(t.Text, "_"): // C++, C# or -f
		a.emit(strings.ToLower(t.Text), "", t, Word)
	default:
		a.addNames(t)
	}
}

// addNames adds the names in a word: a path has several. The short side of an apostrophe is grammar, as in it's and l'heure.
func (a *analyzer) addNames(t text.Token) {
	for from := 0; from < len(t.Text); {
		end := from + indexOrEnd(t.Text[from:], "/,:+#'’")
		separator, size := utf8.DecodeRuneInString(t.Text[end:])
		name, rest := slice(t, from, end), t.Text[end+size:]
		from = end + size
		if separator == '\'' || separator == '’' {
			switch strings.ToLower(rest) {
			case "t": // what stands before n't is a verb such as "do"
				return
			case "s", "d", "m", "ll", "re", "ve":
				from = len(t.Text)
			default:
				if len(name.Text) == 1 || a.language.IsStopWord(name.Text+"'") {
					continue
				}
			}
		}
		a.addName(name)
	}
}

func (a *analyzer) addName(name text.Token) {
	a.parts = appendParts(a.parts[:0], name)
	role := Word
	if len(a.parts) > 1 {
		var whole strings.Builder
		for _, part := range a.parts {
			whole.WriteString(part.Text)
		}
		a.emit(termOf(whole.String(), a.language), "", slice(name, a.parts[0].Start-name.Start, a.parts[len(a.parts)-1].End()-name.Start), Whole)
		role = Part
	}
	for _, part := range a.parts {
		if term := termOf(part.Text, a.language); term != "" {
			a.emit(term, stemOf(part.Text, a.language), part, role)
		} else if a.isAcronym(part, name) {
			a.emit(strings.ToLower(part.Text), "", part, role)
		}
	}
}

// isAcronym reports whether a part of a name only looks like a stop word, as in US and US-East but not in IS_OPEN.
func (a *analyzer) isAcronym(part, name text.Token) bool {
	switch {
	case a.line == "" || !text.MayBeAcronym(part.Text):
		return false
	case len(a.parts) > 1:
		return !text.HasCapitalsOnly(name.Text)
	}
	return !text.Shouted(a.line, part)
}

// appendParts splits a name at its separators, at its capitals, and between a number and its unit.
func appendParts(parts []text.Token, name text.Token) []text.Token {
	from, previous := 0, ' '
	cut := func(end, next int) {
		if unit := unitAt(name.Text[from:end]); unit > 0 {
			parts = append(parts, slice(name, from, from+unit))
			from += unit
		}
		if from < end {
			parts = append(parts, slice(name, from, end))
		}
		from = next
	}
	for i, r := range name.Text {
		switch {
		case r == '_' || r == '.' || r == '-':
			cut(i, i+1)
		case unicode.IsUpper(r) && (unicode.IsLower(previous) || opensWord(name.Text[i+utf8.RuneLen(r):])):
			cut(i, i)
		}
		if r < utf8.RuneSelf || !unicode.IsMark(r) {
			previous = r
		}
	}
	cut(len(name.Text), 0)
	return parts
}

// opensWord reports whether the capital before rest opens a word, as in HTTPServer but not in URLs or IPv6.
func opensWord(rest string) bool {
	first, size := utf8.DecodeRuneInString(rest)
	second, _ := utf8.DecodeRuneInString(rest[size:])
	return unicode.IsLower(first) && unicode.IsLower(second)
}

// unitAt returns where the unit starts in a quantity such as 5MB or 250ms, and else 0.
func unitAt(word string) int {
	const longestUnit = 3
	if word == "" || word[0] > '9' {
		return 0
	}
	unit := strings.TrimLeft(word, "0123456789")
	if unit == "" || len(unit) > longestUnit || strings.ContainsAny(unit, "0123456789") {
		return 0
	}
	return len(word) - len(unit)
}

func slice(t text.Token, from, end int) text.Token {
	t.Text, t.Start = t.Text[from:end], t.Start+from
	return t
}

func indexOrEnd(s, chars string) int {
	if i := strings.IndexAny(s, chars); i >= 0 {
		return i
	}
	return len(s)
}

// termOf returns the term of a word, or "" for a stop word.
func termOf(word string, language text.Language) string {
	if language.IsStopWord(word) {
		return ""
	}
	return asTerm(text.English.Stem(text.HeadBytes(word, maxTermBytes)))
}

// stemOf returns the second term of a word, or "" if it has none in this language.
func stemOf(word string, language text.Language) string {
	if language <= text.English || len(word) < 3 || len(word) > maxTermBytes || strings.ContainsAny(word, "0123456789") {
		return ""
	}
	if stem := asTerm(language.Stem(word)); stem != "" {
		return LanguageKey(language) + stem
	}
	return ""
}

// LanguageKey is the term of the memories that have stems of a language, and the start of each of those stems.
func LanguageKey(language text.Language) string { return "-" + language.String() + "-" }

// isStem reports whether a term is the stem of the word before it in a document.
func isStem(term string) bool {
	return len(term) > 4 && term[0] == '-' && term[3] == '-' && term[2] > '9'
}

// asTerm removes the spaces and punctuation that folding makes of characters such as ŀ.
func asTerm(folded string) string {
	return text.HeadBytes(strings.Map(func(r rune) rune {
		if r == '_' || !text.IsWordRune(r) && !text.IsUnspaced(r) {
			return -1
		}
		return r
	}, folded), maxTermBytes)
}
