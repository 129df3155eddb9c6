package privacy

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// passwordSymbols are the ones that people put in passwords, and prose does not put in words.
const passwordSymbols = "!@#$%^&*"

// hasPasswordSigns reports whether text, in any script, has what no word has: a digit, or a symbol within it.
func hasPasswordSigns(text string) bool {
	const leastChars, longestUnspaced = 6, 16
	chars := utf8.RuneCountInString(text)
	switch {
	case chars < leastChars || has(text, blank) || isEmail(text):
		return false
	case strings.ContainsFunc(text, isUnspaced):
		// It may be a whole phrase, such as the Chinese for "at least 8 characters".
		return digitsAtEnd(text) >= 3 && chars <= longestUnspaced
	case at(text, skip(text, 0, digit)) == '-':
		return false // a compound, such as the Russian for "8-digit"
	}
	return has(text, digit) || hasLetter(text) && strings.ContainsAny(strings.Trim(text, "!*"), passwordSymbols) && !strings.Contains(text, "%s")
}

// isGenerated reports whether text looks like the work of a password generator, and like no identifier or hash.
func isGenerated(text string) bool {
	if len(text) < minTokenChars || !has(text, small) || !has(text, capital) || !isRandom(text) || isJoinedWords(text) {
		return false
	}
	inWords := 0
	for w := range wordsOf(text) {
		if len(w) > 3 && has(w, small) {
			inWords += len(w)
		}
	}
	return (has(text, digit) || len(text) >= minRandomBytes) && 2*inWords < len(text) && !strings.ContainsAny(strings.TrimRight(text, "="), ".:(=")
}

// isWordAndYear spots the likes of Winter2026!, in any script with capitals.
func isWordAndYear(text string) bool {
	const leastLetters = 4
	text = strings.TrimRight(text, passwordSymbols)
	letters := strings.TrimRight(text, "0123456789")
	year := text[len(letters):]
	first, size := utf8.DecodeRuneInString(letters)
	second, _ := utf8.DecodeRuneInString(letters[size:])
	return len(year) == 4 && listed("19 20", year[:2]) && unicode.IsUpper(first) && unicode.IsLower(second) &&
		utf8.RuneCountInString(letters) >= leastLetters && !strings.ContainsFunc(letters, func(r rune) bool { return !unicode.IsLetter(r) })
}

// isCamelCase spots an identifier with a number inside it, like Auth0Client.
func isCamelCase(text string) bool {
	return only(text, alnum) && has(text[1:], capital) && has(text, small) && digitsAtEnd(text) == 0 && !isRandom(text)
}

// hasHump reports whether a capital follows a small letter, in any script.
func hasHump(text string) bool {
	previous := ' '
	for _, r := range text {
		if unicode.IsLower(previous) && unicode.IsUpper(r) {
			return true
		}
		previous = r
	}
	return false
}

// digitsAtEnd counts the digits that end text, but for symbols after them.
func digitsAtEnd(text string) int {
	text = strings.TrimRight(text, passwordSymbols+"?")
	return len(text) - skipBack(text, len(text), digit)
}

func isEmail(text string) bool {
	_, domain, _ := strings.Cut(text, "@")
	return strings.Contains(domain, ".") && only(domain, dotted) && is(domain[len(domain)-1], letter)
}

func hasLetter(text string) bool { return strings.ContainsFunc(text, unicode.IsLetter) }
