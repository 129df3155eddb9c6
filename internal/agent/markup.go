package agent

import (
	"slices"
	"strings"
)

// HasAnyPrefix reports whether text opens with one of a client's set phrases.
func HasAnyPrefix(text string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}

// WithoutElements removes each <name>…</name>, in which clients wrap what they add to a prompt.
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
