package privacy

import (
	"sort"
	"strings"
)

// A view is a text with stretches of it replaced, to be searched in its place.
type view struct {
	text  string
	edits []edit
}

// An edit says where a replacement ends in the view, and where what it replaced ends in the original.
type edit struct{ at, end int }

// newView replaces what replace recognises at any of the marks. It returns the replacement, and where the stretch ends.
func newView(text, marks string, replace func(text string, i int) (with string, end int)) view {
	var v view
	var out strings.Builder
	done := 0
	for i := 0; ; {
		n := strings.IndexAny(text[i:], marks)
		if n < 0 {
			break
		}
		i += n
		with, end := replace(text, i)
		if end == i {
			i++
			continue
		}
		out.WriteString(text[done:i])
		out.WriteString(with)
		v.edits = append(v.edits, edit{at: out.Len(), end: end})
		i, done = end, end
	}
	if len(v.edits) > 0 {
		v.text = out.String() + text[done:]
	}
	return v
}

// find searches a view that differs from its original, and returns the findings as stretches of the original.
func (v view) find(search func(text string) []finding) []finding {
	if len(v.edits) == 0 {
		return nil
	}
	found := search(v.text)
	for i, f := range found {
		// A finding takes in what was removed within it, and leaves out what was removed at either end.
		found[i].start, found[i].end = v.original(f.start), v.original(f.end-1)+1
	}
	return found
}

// original returns where a byte of the view stands in the original.
func (v view) original(i int) int {
	n := sort.Search(len(v.edits), func(k int) bool { return v.edits[k].at > i })
	if n == 0 {
		return i
	}
	return v.edits[n-1].end + i - v.edits[n-1].at
}

// withoutTerminalCodes is text as a terminal shows it.
func withoutTerminalCodes(text string) view {
	if strings.IndexByte(text, '\x1b') < 0 && !hasSpelledEscape(text) {
		return view{}
	}
	marks := "\x1b\\^["
	if strings.Contains(text, "␛") { // a mark outside ASCII slows the search
		marks += "␛"
	}
	return newView(text, marks, func(text string, i int) (string, int) { return "", terminalCodeEnd(text, i) })
}

// spelledEscapes are how logs, scripts and JSON write the start of a control sequence.
var spelledEscapes = [...]string{`\u001b[`, `\x1b[`, `\033[`, `\e[`, `^[[`, "␛["}

func hasSpelledEscape(text string) bool {
	for end := 0; ; {
		n := strings.IndexByte(text[end:], '[')
		if n < 0 {
			return false
		}
		end += n + 1
		if bareColourEnd(text, end-1) > end+len("m") {
			return true
		}
		for _, spelling := range spelledEscapes {
			if start := end - len(spelling); start >= 0 && text[start] == spelling[0] && hasPrefixFold(text[start:], spelling) {
				return true
			}
		}
	}
}

// bareColourEnd returns the end of a colour at i that lost its escape when it was pasted, such as [36m, or else i.
func bareColourEnd(text string, i int) int {
	end := i + 1
	for is(at(text, end), digit) || at(text, end) == ';' {
		end++
	}
	erasesLine := at(text, end) == 'K' && end == i+1 // grep writes this after each colour
	if at(text, end) != 'm' && !erasesLine || at(text, end+1) == ']' {
		return i
	}
	return end + 1
}

// terminalCodeEnd returns the end of the escape sequence (ECMA-48) at i, or i if there is none.
func terminalCodeEnd(text string, i int) int {
	const longestString = 2048
	if text[i] == '[' {
		return bareColourEnd(text, i)
	}
	if text[i] != '\x1b' {
		for _, spelling := range spelledEscapes {
			if hasPrefixFold(text[i:], spelling) {
				return max(i, controlSequenceEnd(text, i+len(spelling)))
			}
		}
		return i
	}
	switch c := at(text, i+1); {
	case c == '[':
		return max(i+1, controlSequenceEnd(text, i+2))
	case c == ']': // a hyperlink or a title, up to a bell or the next escape
		n := strings.IndexAny(text[i+2:min(len(text), i+longestString)], "\a\x1b\n")
		if n >= 0 && text[i+2+n] == '\a' {
			n++
		}
		return i + 2 + max(n, 0)
	case c > ' ' && c < '0' && is(at(text, i+2), alnum): // a character set
		return i + 3
	case c >= '0' && c <= '~':
		return i + 2
	}
	return i + 1
}

// controlSequenceEnd reads parameters from i and returns the end of the final byte, or 0 if there is none.
func controlSequenceEnd(text string, i int) int {
	for i < len(text) && text[i] >= '0' && text[i] <= '?' {
		i++
	}
	if c := at(text, i); c < '@' || c > '~' {
		return 0
	}
	return i + 1
}

// unquoted is text with what its JSON strings hold written out, on lines of their own.
func unquoted(text string) view {
	return newView(text, `\"`, func(text string, i int) (string, int) {
		if text[i] == '"' {
			return "\n", i + 1
		}
		switch at(text, i+1) {
		case 'n':
			return "\n", i + 2
		case 'r':
			return "\r", i + 2
		case '"', '\\':
			return text[i+1 : i+2], i + 2
		}
		return "", i
	})
}
