package privacy

import (
	"iter"
	"net/url"
	"strings"
	"unicode"
	"unicode/utf8"
)

// minTokenChars is the length from which a token can be distinctive.
const minTokenChars = 8

// distinctiveTokens yields the distinctive tokens of private text, some more than once.
func distinctiveTokens(private string) iter.Seq[string] {
	return func(yield func(string) bool) {
		seen := map[string]bool{}
		for field := range strings.FieldsSeq(private) {
			if len(field) < minTokenChars || seen[field] {
				continue
			}
			seen[field] = true
			for _, part := range partsOf(field) {
				// "Sunshine!" may be a password; "Tuesday," is a word.
				part = strings.TrimFunc(part, isEnclosing)
				core := strings.TrimFunc(part, func(r rune) bool { return isEnclosing(r) || strings.ContainsRune("!?*_~", r) })
				for _, token := range [...]string{part, core} {
					if distinctive(token) && (!yield(token) || !yield(url.QueryEscape(token))) {
						return
					}
				}
			}
		}
	}
}

// partsOf returns a word and its parts, since a session rarely repeats a word just
// as it was typed: the value of KEY=value, the password of a URL, a segment of a path.
func partsOf(field string) []string {
	parts := []string{field}
	if i := strings.IndexAny(field, "=:"); i >= 0 {
		parts = append(parts, field[i+1:])
	}
	for _, divides := range [...]func(rune) bool{dividesValues, dividesAddress, isNotASCII, isNotAlphanumeric} {
		for part := range strings.FieldsFuncSeq(field, divides) {
			if len(part) >= minTokenChars && len(part) < len(field) {
				parts = append(parts, part)
			}
		}
	}
	return parts
}

// distinctiveWords finds every word of text that could hold a private token.
func distinctiveWords(text string) (found []finding) {
	for start := skip(text, 0, space); start < len(text); {
		end := skipUntil(text, start, space)
		if end-start >= minTokenChars {
			rest := strings.TrimLeftFunc(text[start:end], isEnclosing)
			if token := strings.TrimRightFunc(rest, isEnclosing); distinctive(token) {
				start = end - len(rest)
				found = append(found, finding{start: start, end: start + len(token), private: true})
			}
		}
		start = skip(text, end, space)
	}
	return found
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
