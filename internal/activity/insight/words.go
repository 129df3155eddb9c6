package insight

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// A set keeps distinct, non-empty strings in the order they came.
type set struct {
	items []string
	seen  map[string]bool
}

func (s *set) add(items ...string) {
	for _, item := range items {
		if item == "" || s.seen[item] {
			continue
		}
		if s.seen == nil {
			s.seen = map[string]bool{}
		}
		s.seen[item] = true
		s.items = append(s.items, item)
	}
}

func first[T any](items []T, n int) []T { return items[:min(len(items), n)] }

func list(items []string, limit int) string {
	text := strings.Join(first(items, limit), ", ")
	if len(items) > limit {
		text += fmt.Sprintf(" and %d more", len(items)-limit)
	}
	return text
}

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// capitalized is for this package's own phrases, which start with an ASCII character.
func capitalized(s string) string {
	if s == "" {
		return ""
	}
	return strings.ToUpper(s[:1]) + s[1:]
}

func stopped(s string) string {
	if s == "" || strings.ContainsAny(s[len(s)-1:], ".!?") || strings.HasSuffix(s, "…") {
		return s
	}
	return s + "."
}

func length(s string) int { return utf8.RuneCountInString(s) }

// clip cuts to limit characters, at the end of a word if one is near.
func clip(s string, limit int) string {
	if length(s) <= limit {
		return s
	}
	s = string([]rune(s)[:limit-1])
	if space := strings.LastIndexByte(s, ' '); space > 0 && len(s)-space < 16 {
		s = s[:space]
	}
	return strings.TrimRight(s, " ,:;") + "…"
}

func code(s string) string { return "`" + s + "`" }

func shortCommit(sha string) string { return sha[:min(len(sha), 12)] }

// A sheet is a draft's content: labelled lines, without those that have nothing to say.
type sheet []string

func (s *sheet) line(label, value string) {
	if value != "" {
		*s = append(*s, label+": "+value)
	}
}

func (s *sheet) block(label, text string) {
	if text != "" {
		*s = append(*s, "", label+":", "", "    "+strings.ReplaceAll(text, "\n", "\n    "))
	}
}

func (s sheet) String() string { return strings.Join(s, "\n") }
