// Package terms turns text into the terms by which it is found and compared.
//
// [Analyze] is the usual way in. A term is a word without its case, accents
// and English or German ending. A name such as parseURL, parse_url or
// parse-url gives one term for the whole and one for each part. Chinese,
// Japanese and Korean give a term for each pair of neighbouring characters.
// Stop words give none.
//
// A term holds only letters, digits, marks and the characters of [Symbols].
package terms

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Symbols are the punctuation that a term may hold, as in c++, c# and -f.
const Symbols = "+#-"

// maxTermBytes cuts hashes and encoded data to a length that any index takes.
const maxTermBytes = 48

// A Token is a term and the bytes of the text that it came from.
type Token struct {
	Term       string
	Start, End int
	Role       Role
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

// Analyze returns the terms of text, in order and with repeats.
func Analyze(text string) []string {
	var terms []string
	for token := range Tokens(text) {
		terms = append(terms, token.Term)
	}
	return terms
}

// Tokens yields the terms of text with their places, ordered by where they start.
func Tokens(text string) iter.Seq[Token] {
	return func(yield func(Token) bool) {
		s := scanner{text: text, yield: yield}
		for at := 0; at < len(text) && !s.stopped; {
			switch class, size := s.classAt(at); class {
			case unspaced:
				at = s.pairs(at)
			case lower, upper, digit:
				at = s.name(at)
			default:
				at += size
			}
		}
	}
}

type class uint8

const (
	other class = iota
	lower       // and letters that have no case
	upper
	digit
	mark
	unspaced // of a script that does not part its words with spaces
)

func classOf(r rune) class {
	switch {
	case 'a' <= r && r <= 'z':
		return lower
	case 'A' <= r && r <= 'Z':
		return upper
	case '0' <= r && r <= '9':
		return digit
	case r < utf8.RuneSelf:
		return other
	case r == 'ﾞ' || r == 'ﾟ' || unicode.IsMark(r):
		return mark
	case r == 'ー' || r == 'ｰ' || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul):
		return unspaced
	case unicode.IsUpper(r):
		return upper
	case unicode.IsLetter(r):
		return lower
	case unicode.IsDigit(r):
		return digit
	}
	return other
}

type span struct{ start, end int }

type scanner struct {
	text    string
	yield   func(Token) bool
	stopped bool
	parts   []span
}

func (s *scanner) classAt(at int) (class, int) {
	r, size := utf8.DecodeRuneInString(s.text[at:])
	return classOf(r), size
}

func (s *scanner) inWord(at int) bool {
	class, _ := s.classAt(at)
	return class == lower || class == upper || class == digit
}

func (s *scanner) emit(term string, at span, role Role) {
	if term != "" && !s.stopped {
		s.stopped = !s.yield(Token{Term: term, Start: at.start, End: at.end, Role: role})
	}
}

// name reads a word, or several that are joined into one name, and returns where it ends.
func (s *scanner) name(start int) int {
	s.parts = s.parts[:0]
	end := s.word(start)
	for next := s.afterJoint(end); next > end; next = s.afterJoint(end) {
		end = s.word(next)
	}
	if len(s.parts) == 1 {
		return s.single(span{start, end})
	}
	var whole strings.Builder
	for _, part := range s.parts {
		whole.WriteString(s.text[part.start:part.end])
	}
	s.emit(recentTerm(whole.String()), span{start, end}, Whole)
	for _, part := range s.parts {
		s.emit(recentTerm(s.text[part.start:part.end]), part, Part)
	}
	return end
}

// afterJoint returns where the next word of the same name starts, or at if none does.
func (s *scanner) afterJoint(at int) int {
	next := at
	for next < len(s.text) && s.text[next] == '_' {
		next++
	}
	if next == at && at < len(s.text) && (s.text[at] == '.' || s.text[at] == '-') {
		next++
	}
	if s.inWord(next) {
		return next
	}
	return at
}

// word reads letters and digits, adds them to the parts split at their humps, and returns where they end.
func (s *scanner) word(start int) int {
	at, previous := start, other
	for {
		class, size := s.classAt(at)
		if class == other || class == unspaced {
			if unit := unitAt(s.text[start:at]); unit > 0 {
				s.parts = append(s.parts, span{start, start + unit})
				start += unit
			}
			s.parts = append(s.parts, span{start, at})
			return at
		}
		if class == upper && (previous == lower || previous != other && s.opensWord(at+size)) {
			s.parts = append(s.parts, span{start, at})
			start = at
		}
		if class != mark {
			previous = class
		}
		at += size
	}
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

// opensWord reports whether the capital before at opens a word, as in HTTPServer but not in URLs or IPv6.
func (s *scanner) opensWord(at int) bool {
	first, size := s.classAt(at)
	second, _ := s.classAt(at + size)
	return first == lower && second == lower
}

// single emits a word that stands alone, with the symbols that belong to it, and returns where they end.
func (s *scanner) single(at span) int {
	word, rest := s.text[at.start:at.end], s.text[at.end:]
	switch {
	case strings.HasPrefix(rest, "++") && len(word) == 1:
		s.emit(fold(word)+"++", span{at.start, at.end + 2}, Word)
	case strings.HasPrefix(rest, "#") && len(word) == 1 && !s.inWord(at.end+1):
		s.emit(fold(word)+"#", span{at.start, at.end + 1}, Word)
	case len(word) == 1 && word[0] > '9' && strings.HasSuffix(s.text[:at.start], " -"):
		s.emit("-"+fold(word), span{at.start - 1, at.end}, Word)
	default:
		ending, size := s.contraction(at.end)
		if ending != "t" { // what stands before n't is never a word of substance
			s.emit(recentTerm(word), at, Word)
		}
		return at.end + size
	}
	return at.end
}

// contraction returns the ending that an apostrophe at this place brings, and the size of both.
func (s *scanner) contraction(at int) (string, int) {
	r, size := utf8.DecodeRuneInString(s.text[at:])
	if r != '\'' && r != '’' {
		return "", 0
	}
	rest := s.text[at+size:]
	for _, ending := range [...]string{"s", "t", "d", "m", "ll", "re", "ve"} {
		if len(rest) >= len(ending) && strings.EqualFold(rest[:len(ending)], ending) && !s.inWord(at+size+len(ending)) {
			return ending, size + len(ending)
		}
	}
	return "", 0
}

// pairs emits each two neighbours in a run of unspaced script, and returns where the run ends.
func (s *scanner) pairs(start int) int {
	first, second := start, s.afterCharacter(start)
	for {
		if class, _ := s.classAt(second); class != unspaced {
			if first == start {
				s.emit(compose(s.text[first:second]), span{first, second}, Pair)
			}
			return second
		}
		end := s.afterCharacter(second)
		s.emit(compose(s.text[first:end]), span{first, end}, Pair)
		first, second = second, end
	}
}

func (s *scanner) afterCharacter(at int) int {
	_, size := s.classAt(at)
	for class := mark; class == mark; class, size = s.classAt(at) {
		at += size
	}
	return at
}

// IsUnspaced reports whether r is of a script whose terms are pairs of characters.
func IsUnspaced(r rune) bool { return classOf(r) == unspaced }
