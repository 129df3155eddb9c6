package privacy

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/width"

	"github.com/tacit/tacit/internal/memory"
)

// HasMarker reports whether a prompt has a marker such as #skip: in any letter case or width, and as a
// whole word, so that "#skipper" is none. What Tacit itself injected, if it is pasted back, does not count.
func HasMarker(prompt, marker string) bool {
	start, _ := findMarker(WithoutInjected(prompt), marker)
	return start >= 0
}

// WithoutMarker removes a marker, and the colon or comma that set it off.
func WithoutMarker(prompt, marker string) string {
	var b strings.Builder
	for {
		start, end := findMarker(prompt, marker)
		if start < 0 {
			return strings.TrimSpace(b.String() + prompt)
		}
		before := prompt[:start]
		prompt = strings.TrimLeft(prompt[end:], ":, \t")
		if prompt == "" || strings.ContainsRune(".!?\n", rune(prompt[0])) {
			before = strings.TrimRight(before, " \t")
		}
		b.WriteString(before)
	}
}

// WithoutInjected removes each whole block of context that Tacit put into the conversation.
func WithoutInjected(text string) string {
	var outside strings.Builder
	for {
		before, rest, closed := strings.Cut(text, memory.WrapperClose)
		if !closed {
			break
		}
		if opening := strings.LastIndex(before, memory.WrapperOpen); opening >= 0 && isInjected(before[opening:]) {
			outside.WriteString(before[:opening])
		} else {
			outside.WriteString(text[:len(text)-len(rest)])
		}
		text = rest
	}
	if outside.Len() == 0 {
		return text
	}
	return outside.String() + text
}

// isInjected tells a block from a sentence that merely names both tags: a block's text is on lines of its own.
func isInjected(block string) bool {
	body := strings.Trim(block[len(memory.WrapperOpen):], " \t>")
	return is(at(body, 0), newline) && is(body[len(body)-1], newline)
}

func findMarker(text, marker string) (start, end int) {
	if marker == "" {
		return -1, -1
	}
	first, _ := utf8.DecodeRuneInString(marker)
	last, _ := utf8.DecodeLastRuneInString(marker)
	opening, before := foldMarker(first), ' '
	for i, r := range text {
		if foldMarker(r) == opening && !sameWord(first, before) {
			length := markerLength(text[i:], marker)
			after, _ := utf8.DecodeRuneInString(text[i+length:])
			if length > 0 && !sameWord(last, after) && !inURL(text[:i]) {
				return i, i + length
			}
		}
		before = r
	}
	return -1, -1
}

// markerLength returns how many bytes of text spell the marker, or 0 if it does not start with it.
func markerLength(text, marker string) (length int) {
	for _, want := range marker {
		r, size := utf8.DecodeRuneInString(text[length:])
		if size == 0 || foldMarker(r) != foldMarker(want) {
			return 0
		}
		length += size
	}
	return length
}

// foldMarker undoes letter case, and the wide forms that East Asian keyboards type.
func foldMarker(r rune) rune {
	if r >= utf8.RuneSelf {
		if folded := width.LookupRune(r).Folded(); folded != 0 {
			r = folded
		}
	}
	return unicode.ToLower(r)
}

// sameWord reports whether a neighbour makes a longer word of a marker's edge. A letter of
// a script that is written without spaces, or joins its endings to foreign words, does not.
func sameWord(edge, neighbour rune) bool {
	spaced := func(r rune) bool {
		return r == '_' || unicode.In(r, unicode.Latin, unicode.Greek, unicode.Cyrillic, unicode.Nd, unicode.Inherited)
	}
	return spaced(edge) && spaced(neighbour)
}

// inURL reports whether text ends within a URL, where "#" opens a fragment. A missed #skip
// costs more than a false one, so a URL ends at whatever else may have ended it.
func inURL(text string) bool {
	const longest = 300
	text = text[max(0, len(text)-longest):]
	end := strings.LastIndexFunc(text, func(r rune) bool { return r <= ' ' || r > '~' || strings.ContainsRune(")]>\"'`", r) })
	return strings.Contains(text[end+1:], urlMark) && strings.IndexByte(",;.!(", text[len(text)-1]) < 0
}
