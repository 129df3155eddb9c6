package privacy

import (
	"strings"

	"github.com/tacit/tacit/internal/text"
)

// A class is a set of ASCII characters.
type class uint16

const (
	small class = 1 << iota
	capital
	digit
	underscore
	dash
	dot
	base64Sign // + / =
	tilde
	blank
	newline
	quote

	letter    = small | capital
	alnum     = letter | digit
	word      = alnum | underscore | dash // also the URL-safe base64 alphabet
	base64Std = alnum | base64Sign
	opaque    = word | dot | base64Sign | tilde // what an HTTP bearer token is made of
	space     = blank | newline
)

var classes = [256]class{
	'a': small, 'b': small, 'c': small, 'd': small, 'e': small, 'f': small, 'g': small, 'h': small, 'i': small,
	'j': small, 'k': small, 'l': small, 'm': small, 'n': small, 'o': small, 'p': small, 'q': small, 'r': small,
	's': small, 't': small, 'u': small, 'v': small, 'w': small, 'x': small, 'y': small, 'z': small,
	'A': capital, 'B': capital, 'C': capital, 'D': capital, 'E': capital, 'F': capital, 'G': capital, 'H': capital, 'I': capital,
	'J': capital, 'K': capital, 'L': capital, 'M': capital, 'N': capital, 'O': capital, 'P': capital, 'Q': capital, 'R': capital,
	'S': capital, 'T': capital, 'U': capital, 'V': capital, 'W': capital, 'X': capital, 'Y': capital, 'Z': capital,
	'0': digit, '1': digit, '2': digit, '3': digit, '4': digit, '5': digit, '6': digit, '7': digit, '8': digit, '9': digit,
	'_': underscore, '-': dash, '.': dot, '+': base64Sign, '/': base64Sign, '=': base64Sign, '~': tilde,
	' ': blank, '\t': blank, '\n': newline, '\r': newline, '"': quote, '\'': quote, '`': quote,
}

func is(c byte, set class) bool { return classes[c]&set != 0 }

// at returns text[i], or 0 outside the text.
func at(text string, i int) byte {
	if i < 0 || i >= len(text) {
		return 0
	}
	return text[i]
}

// skip returns the first index from i whose byte is not in set.
func skip(text string, i int, set class) int {
	for i < len(text) && is(text[i], set) {
		i++
	}
	return i
}

// skipUntil returns the first index from i whose byte is in set.
func skipUntil(text string, i int, set class) int {
	for i < len(text) && !is(text[i], set) {
		i++
	}
	return i
}

func only(text string, set class) bool { return skip(text, 0, set) == len(text) }

func has(text string, set class) bool { return skipUntil(text, 0, set) < len(text) }

func isContinuation(c byte) bool { return c&0xC0 == 0x80 }

func lower(c byte) byte {
	if is(c, capital) {
		return c + 'a' - 'A'
	}
	return c
}

func hasPrefixFold(text, prefix string) bool {
	return len(text) >= len(prefix) && strings.EqualFold(text[:len(prefix)], prefix)
}

// skipBack returns the start of the run of set that ends before i.
func skipBack(text string, i int, set class) int {
	for i > 0 && is(text[i-1], set) {
		i--
	}
	return i
}

func listed(list, item string) bool { return text.OneOf(item, list) }
