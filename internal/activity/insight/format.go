package insight

import (
	"fmt"
	"strings"

	"github.com/tacit/tacit/internal/text"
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

func withFullStop(s string) string {
	if s == "" || strings.HasSuffix(s, ".") || strings.HasSuffix(s, "…") || text.EndsSentence(s) {
		return s
	}
	return s + "."
}

func code(s string) string { return "`" + s + "`" }

func shortCommit(sha string) string { return sha[:min(len(sha), 12)] }

// A draftContent is a draft's content: labelled lines, without those that have nothing to say.
type draftContent []string

func (s *draftContent) line(label, value string) {
	if value != "" {
		*s = append(*s, label+": "+value)
	}
}

func (s *draftContent) block(label, text string) {
	if text != "" {
		*s = append(*s, "", label+":", "", "    "+strings.ReplaceAll(text, "\n", "\n    "))
	}
}

func (s draftContent) String() string { return strings.Join(s, "\n") }
