package extract

import (
	"strings"
	"unicode/utf8"

	"github.com/tacit/tacit/internal/memory"
)

// Overrides reports which markers the user typed in a prompt: in any case, as
// whole words, so "#skipper" is none. The caller lets skip win over remember.
func Overrides(prompt string, markers memory.Overrides) (remember, skip bool) {
	prompt = withoutInjected(prompt)
	return indexMarker(prompt, markers.ForceRemember) >= 0, indexMarker(prompt, markers.ForceSkip) >= 0
}

func indexMarker(text, marker string) int {
	if marker == "" {
		return -1
	}
	first, _ := utf8.DecodeRuneInString(marker)
	before := ' '
	for i, r := range text {
		end := i + len(marker)
		if end > len(text) {
			break
		}
		if (!isWordRune(before) || !isWordRune(first)) && strings.EqualFold(text[i:end], marker) {
			if after, _ := utf8.DecodeRuneInString(text[end:]); !isWordRune(after) && !inURL(text[:i]) {
				return i
			}
		}
		before = r
	}
	return -1
}

// inURL reports whether text ends within a URL, where "#" opens a fragment.
func inURL(text string) bool {
	const longest = 300
	text = text[max(0, len(text)-longest):]
	return strings.Contains(text[strings.LastIndexAny(text, " \t\n)>")+1:], "://")
}

// withoutMarker removes a marker, and the colon or comma that set it off.
func withoutMarker(text, marker string) string {
	var b strings.Builder
	for i := indexMarker(text, marker); i >= 0; i = indexMarker(text, marker) {
		before := text[:i]
		text = strings.TrimLeft(text[i+len(marker):], ":, \t")
		if text == "" || strings.ContainsRune(".!?\n", rune(text[0])) {
			before = strings.TrimRight(before, " \t")
		}
		b.WriteString(before)
	}
	b.WriteString(text)
	return strings.TrimSpace(b.String())
}

// withoutInjected removes what Tacit itself put into the conversation, and the
// lines that quote its tags. An unclosed wrapper costs only its own line.
func withoutInjected(text string) string {
	if !strings.Contains(text, memory.WrapperOpen[1:]) {
		return text
	}
	var outside strings.Builder
	for {
		before, rest, opened := strings.Cut(text, memory.WrapperOpen)
		_, after, closed := strings.Cut(rest, memory.WrapperClose)
		if !opened || !closed {
			break
		}
		outside.WriteString(before)
		text = after
	}
	outside.WriteString(text)
	var kept strings.Builder
	for line := range strings.Lines(outside.String()) {
		if !strings.Contains(line, memory.WrapperOpen) && !strings.Contains(line, memory.WrapperClose) {
			kept.WriteString(line)
		}
	}
	return kept.String()
}
