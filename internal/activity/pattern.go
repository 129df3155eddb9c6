package activity

import "strings"

// match reports whether a whole line fits a pattern, and returns what "@" stood for.
//
//	#  a number
//	%  a number other than zero
//	~  text without a space
//	*  any text
//	@  any text, which is returned
//	?  any one byte, for writing the bytes above
//
// Only the latest "*" or "@" is ever extended, so the time is bounded by the line's length times the pattern's.
func match(pattern, line string) (captured string, ok bool) {
	part, pattern := cutAtWildcard(pattern)
	at, ok := matchPart(part, line, pattern == "")
	for ok && pattern != "" {
		wildcard, from := pattern[0], at
		part, pattern = cutAtWildcard(pattern[1:])
		var start int
		start, at, ok = findPart(part, line, from, pattern == "")
		if ok && wildcard == '@' {
			captured = line[from:start]
		}
	}
	return captured, ok
}

// couldMatch rules out most patterns cheaply, given a line's first byte and the set of its bytes.
func couldMatch(pattern string, first byte, present *[256]bool) bool {
	if !isSpecial(pattern[0]) {
		return pattern[0] == first
	}
	for i := 1; i < len(pattern); i++ {
		if c := pattern[i]; !present[c] && !isSpecial(c) {
			return false
		}
	}
	return true
}

func cutAtWildcard(pattern string) (part, rest string) {
	for i := range len(pattern) {
		if pattern[i] == '*' || pattern[i] == '@' {
			return pattern[:i], pattern[i:]
		}
	}
	return pattern, ""
}

var special = [256]bool{'#': true, '%': true, '~': true, '?': true, '*': true, '@': true}

func isSpecial(c byte) bool { return special[c] }

// findPart returns the first offset at or after from where part fits.
func findPart(part, line string, from int, last bool) (start, end int, ok bool) {
	if part == "" && last {
		return len(line), len(line), true
	}
	literal := 0
	for literal < len(part) && !isSpecial(part[literal]) {
		literal++
	}
	for start = from; start <= len(line); start++ {
		i := strings.Index(line[start:], part[:literal])
		if i < 0 {
			break
		}
		start += i
		if n, ok := matchPart(part, line[start:], last); ok {
			return start, start + n, true
		}
	}
	return 0, 0, false
}

// matchPart matches a pattern without "*" or "@" against the start of text, or all of it if whole is set.
func matchPart(part, text string, whole bool) (n int, ok bool) {
	for i := range len(part) {
		if n == len(text) {
			return 0, false
		}
		switch c := part[i]; c {
		case '#', '%':
			digits := leadingDigits(text[n:])
			if digits == 0 || c == '%' && text[n] == '0' {
				return 0, false
			}
			n += digits
		case '~':
			for rest := part[i+1:]; n < len(text) && text[n] != ' ' && text[n] != '\t'; {
				n++
				if rest != "" && n < len(text) && rest[0] != text[n] {
					continue
				}
				if more, ok := matchPart(rest, text[n:], whole); ok {
					return n + more, true
				}
			}
			return 0, false
		default:
			if c != '?' && c != text[n] {
				return 0, false
			}
			n++
		}
	}
	return n, !whole || n == len(text)
}
