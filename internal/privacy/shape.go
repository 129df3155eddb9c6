package privacy

import "strings"

// minRandomBytes is the length from which a text can be told to be random.
const minRandomBytes = 16

// isJoinedWords reports whether text is words joined by symbols, like sk-learn-estimator-v2.
func isJoinedWords(text string) bool {
	const longestWord, longestNumber = 14, 4
	parts := 0
	for i := skipUntil(text, 0, alnum); i < len(text); i = skipUntil(text, i, alnum) {
		letters := skip(text, i, letter)
		end := skip(text, letters, digit)
		tail := text[min(i+1, letters):letters]
		if letters-i > longestWord || end-letters > longestNumber || is(at(text, end), letter) || has(tail, small) && has(tail, capital) {
			return false
		}
		parts, i = parts+1, end
	}
	return parts > 1
}

// isRandom reports whether text looks generated: it keeps switching between
// letters and digits, or between cases faster than camelCase does.
func isRandom(text string) bool {
	if letterDigitChanges(text) >= 4 {
		return true
	}
	inWords, humps := 0, 0
	for i := skipUntil(text, 0, small); i < len(text); i = skipUntil(text, i, small) {
		end := skip(text, i, small)
		if end-i >= 3 {
			inWords += end - i
		}
		if is(at(text, end), upperAlnum) {
			humps++
		}
		i = end
	}
	return humps >= 3 && 5*inWords < 3*len(text) || humps == 2 && 5*inWords < 2*len(text)
}

// letterDigitChanges counts the places where a letter and a digit meet.
func letterDigitChanges(text string) int {
	n := 0
	for i := 1; i < len(text); i++ {
		if is(text[i-1], letter) && is(text[i], digit) || is(text[i-1], digit) && is(text[i], letter) {
			n++
		}
	}
	return n
}

// hasRandomPart reports whether a chain like a.b.c has a link that no programmer named.
func hasRandomPart(chain string) bool {
	for part := range strings.SplitSeq(chain, ".") {
		if letterDigitChanges(part) >= 5 {
			return true
		}
	}
	return false
}

// isTooLongForAWord reports whether text is letters, and more of them than prose has in a row.
func isTooLongForAWord(text string) bool { return len(text) >= minRandomBytes && only(text, small) }

// isColour spots the #rrggbb that a syntax theme gives a token.
func isColour(text string) bool {
	return len(text) == len("#rrggbb") && text[0] == '#' && strings.Trim(text[1:], "0123456789abcdefABCDEF") == ""
}

// isPathOrVersion reports whether text says where something is, or which version: a path, an address, ^9.0.2.
func isPathOrVersion(text string) bool {
	if version := strings.TrimLeft(text, "^~><=v"); strings.Contains(version, ".") && only(version, digit|dot) {
		return true
	}
	if strings.Contains(text, urlMark) || strings.HasPrefix(text, "arn:") || strings.HasPrefix(text, "id=") {
		return true
	}
	if strings.HasPrefix(text[1:], `:\`) {
		return true
	}
	if !strings.Contains(text, "/") || strings.ContainsAny(text, "+=") {
		return false
	}
	// Base64 has slashes too.
	top, _, _ := strings.Cut(text[1:], "/")
	return text[0] == '~' || text[0] == '.' || isJoinedWords(text) ||
		text[0] == '/' && (!isRandom(text) || listed("home Users tmp var run etc opt srv mnt private root", top))
}

// isExpression reports whether unquoted text is code: a call, a selector, an index, a generic type.
func isExpression(text string) bool {
	text = strings.TrimLeft(text, "&*!@:-+?")
	if text == "" {
		return true
	}
	end := skip(text, 0, alnum|underscore)
	name, rest := text[:end], text[end:]
	switch {
	case name == "":
		return !has(text, digit) && !isRandom(text) || strings.IndexByte("[({", text[0]) >= 0
	case rest == "" || is(name[0], digit) || letterDigitChanges(name) >= 3 || len(name) >= minRandomBytes && has(name, digit) && isRandom(name):
		return false
	case strings.IndexByte("([<{|", rest[0]) >= 0:
		// Code does not run on from a closing bracket into letters and digits.
		after := rest[strings.LastIndexAny(rest, ")]>}")+1:]
		return !only(after, alnum) || !has(after, digit) || listed(numberedWords, strings.TrimRight(after, "0123456789"))
	}
	for _, selector := range [...]string{".", "?.", "!.", "::", "->", "!("} {
		if member, ok := strings.CutPrefix(rest, selector); ok {
			return !is(at(member, 0), digit) && !hasRandomPart(member[:skip(member, 0, opaque)])
		}
	}
	return false
}
