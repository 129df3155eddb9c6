package privacy

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// sampleBytes is how much of a value is read to tell whether it is a credential.
const sampleBytes = 128

// The quotation marks of prose.
const (
	openingQuotes = "“‘„«「『【"
	closingQuotes = "”’»」』】"
)

// A value is what follows a name, without its quotes.
type value struct {
	text       string
	start, end int
	closer     string // the quote that ends it, if it is quoted
	inProse    bool   // it is inline code or a quotation in prose, and no string literal
}

func (v value) quoted() bool { return v.closer != "" }

// valueAt reads the opening of the value at i.
func (s *scanner) valueAt(i int) value {
	v := value{start: min(i, len(s.text))}
	opening := v.start
	for opening < i+3 && at(s.text, opening) == '\\' { // as in JSON within JSON
		opening++
	}
	if is(at(s.text, opening), letter) && is(at(s.text, opening+1), quote) && strings.IndexByte("bruf", s.text[opening]) >= 0 {
		v.start, opening = opening+1, opening+1 // a string prefix, as in Python
	}
	switch c := at(s.text, opening); {
	case c == '`':
		v.start, v.inProse = opening+1, true
	case is(c, quote):
		v.start, v.closer = opening+1, s.text[v.start:opening+1]
	case c >= utf8.RuneSelf:
		if r, size := utf8.DecodeRuneInString(s.text[opening:]); strings.ContainsRune(openingQuotes, r) {
			v.start, v.inProse = opening+size, true
		}
	}
	return v.readFrom(s.upTo(v.start, sampleBytes))
}

// wholeValue reads on to the end of a value that is to be masked.
func (s *scanner) wholeValue(v value) value { return v.readFrom(s.text) }

func (v value) readFrom(text string) value {
	if v.quoted() {
		v.end = quotedEnd(text, v.start, v.closer)
	} else {
		v.end = bareEnd(text, v.start)
	}
	v.text = text[v.start:v.end]
	return v
}

func quotedEnd(text string, i int, closer string) int {
	for ; i < len(text) && !is(text[i], newline) && !strings.HasPrefix(text[i:], closer); i++ {
		if text[i] == '\\' && i+1 < len(text) && !is(text[i+1], newline) {
			i++
		}
	}
	return i
}

// bareEnd finds the end of an unquoted value. Passwords hold all sorts of
// symbols, so a separator only ends one when another field follows.
func bareEnd(text string, start int) int {
	const leastBeforeProse = 6
	i, latin := start, is(at(text, start), alnum)
	for ; i < len(text) && !endsBareValue(text, i); i++ {
		// Chinese, Japanese and Korean prose runs on without a space.
		if text[i] >= 0xE0 && latin && i-start >= leastBeforeProse {
			if r, _ := utf8.DecodeRuneInString(text[i:]); isUnspaced(r) {
				break
			}
		}
	}
	if strings.HasSuffix(text[start:i], "...") {
		return i
	}
	return start + len(strings.TrimRight(strings.TrimSuffix(text[start:i], "**"), ".,;:)]}|&"))
}

func endsBareValue(text string, i int) bool {
	switch c := text[i]; c {
	case '\\':
		next := at(text, i+1)
		return isEscapedSpace(text, i) || next == 0 || next == '\\' || is(next, space|quote)
	case '&', ';', ',':
		next := at(text, skip(text, i+1, dotted))
		return next == '=' || c == ',' && next == ':' || c == '&' && at(text, i+1) == '&'
	case '<':
		return at(text, i+1) == '/'
	default:
		if c >= utf8.RuneSelf && !isContinuation(c) {
			r, _ := utf8.DecodeRuneInString(text[i:])
			return r != '…' && r != '•' && (unicode.IsPunct(r) || unicode.IsSpace(r))
		}
		return c < ' ' || is(c, space|quote)
	}
}

// endsStatement reports whether nothing more is said after v: prose would go on.
func (s *scanner) endsStatement(v value) bool {
	i := skip(s.upTo(v.end, sampleBytes), v.end, blank)
	next := at(s.text, i)
	return next == 0 || is(next, newline|quote) || strings.IndexByte(`#\|&`, next) >= 0 ||
		next == '-' && !is(at(s.text, i+1), blank) || next == '.' && !is(at(s.text, i+1), alnum)
}
