package agent

import (
	"slices"
	"strings"
)

// HasAnyPrefix reports whether text opens with one of a client's set phrases.
func HasAnyPrefix(text string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}

// WithoutElements removes each <name>…</name> from what a client wrote.
func WithoutElements(text, name string) string {
	var kept strings.Builder
	for {
		before, rest, opened := strings.Cut(text, "<"+name+">")
		_, after, closed := strings.Cut(rest, "</"+name+">")
		if !opened || !closed {
			break
		}
		kept.WriteString(before)
		text = after
	}
	if kept.Len() == 0 {
		return text
	}
	return kept.String() + text
}

// WithoutAdded removes each <name>…</name> that a client added to a prompt.
// What stands between tags that the user merely names stays, since it may hold a #skip.
func WithoutAdded(prompt, name string) string {
	opening, closing := "<"+name+">", "</"+name+">"
	var kept strings.Builder
	done, end := 0, 0
	for i := 0; ; {
		n := strings.Index(prompt[i:], opening)
		if n < 0 {
			break
		}
		start := i + n
		i = start + len(opening)
		if end < i {
			if n = strings.Index(prompt[i:], closing); n < 0 {
				break
			}
			end = i + n
		}
		if after := end + len(closing); isAdded(prompt[done:start], prompt[i:end], prompt[after:]) {
			kept.WriteString(prompt[done:start])
			done, i = after, after
		}
	}
	if kept.Len() == 0 {
		return prompt[done:]
	}
	return kept.String() + prompt[done:]
}

// isAdded tells an element from a sentence about its tags: it opens a line, has lines of its own, or is joined to the prompt's end.
func isAdded(before, body, after string) bool {
	if HasAnyPrefix(body, " ", "?", ",") {
		return false
	}
	line := strings.TrimRight(before, " \t")
	opensLine := line == "" || strings.HasSuffix(line, "\n") || strings.HasSuffix(line, ">")
	return opensLine || HasAnyPrefix(body, "\n", "\r\n") && strings.HasSuffix(body, "\n") || line == before && after == ""
}

// Between returns what follows the first opening, up to the last closing or the end.
func Between(text, opening, closing string) string {
	_, rest, _ := strings.Cut(text, opening)
	if end := strings.LastIndex(rest, closing); end >= 0 {
		return rest[:end]
	}
	return rest
}

// FailedOutput gives a failed command's output in the one form that makes an error the same in every agent.
func FailedOutput(exitCode, output string) string {
	return strings.TrimSpace("Exit code " + exitCode + "\n" + output)
}
