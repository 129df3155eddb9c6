package privacy

import (
	"net/url"
	"strings"
	"unicode"
	"unicode/utf8"
)

// minTokenChars is the length from which a token can be distinctive.
const minTokenChars = 8

// eachToken visits the distinctive tokens of a private span. A session rarely
// repeats a word just as it was typed, so the parts of each word count too:
// the value of KEY=value, the password of a URL, a segment of a path.
func eachToken(span string, visit func(token string)) {
	offer := func(field string) {
		// "Sunshine!" may be a password; "Tuesday," is a word.
		field = strings.TrimFunc(field, isEnclosing)
		core := strings.TrimFunc(field, func(r rune) bool { return isEnclosing(r) || strings.ContainsRune("!?*_~", r) })
		for _, token := range [...]string{field, core} {
			if distinctive(token) {
				visit(token)
				visit(url.QueryEscape(token))
			}
		}
	}
	for field := range strings.FieldsSeq(span) {
		if len(field) < minTokenChars {
			continue
		}
		offer(field)
		if i := strings.IndexAny(field, "=:"); i >= 0 {
			offer(field[i+1:])
		}
		for _, divides := range [...]func(rune) bool{dividesValues, dividesAddress, isNotASCII, isNotAlphanumeric} {
			for part := range strings.FieldsFuncSeq(field, divides) {
				if len(part) >= minTokenChars && len(part) < len(field) {
					offer(part)
				}
			}
		}
	}
}

// distinctive reports whether token is long enough and has a digit or a symbol.
// An apostrophe is spelling, and a row of symbols alone is decoration.
func distinctive(token string) bool {
	if utf8.RuneCountInString(token) < minTokenChars {
		return false
	}
	hasLetter, hasSymbol := false, false
	for _, r := range token {
		switch {
		case unicode.IsDigit(r):
			return true
		case unicode.IsLetter(r):
			hasLetter = true
		case r != '\'' && r != '’' && !unicode.IsMark(r):
			hasSymbol = true
		}
	}
	return hasLetter && hasSymbol
}

func isEnclosing(r rune) bool {
	return strings.ContainsRune("\"'`()[]{}<>.,;:", r) || isNotASCII(r) && unicode.IsPunct(r)
}

func dividesValues(r rune) bool { return r == '=' || r != '.' && r != ':' && isEnclosing(r) }

func dividesAddress(r rune) bool { return dividesValues(r) || strings.ContainsRune(`:/\@?&#|`, r) }

func isNotASCII(r rune) bool { return r >= utf8.RuneSelf }

func isNotAlphanumeric(r rune) bool { return isNotASCII(r) || !is(byte(r), alnum) }
