package recall

import (
	"slices"
	"strings"
)

// MatchesBeyondGist reports whether the snippet has a matching word that the gist lacks, and so is worth showing beside it.
func (h Hit) MatchesBeyondGist() bool {
	gist := strings.ToLower(h.Memory.Gist)
	return slices.ContainsFunc(h.Snippet, func(s Span) bool { return s.Match && !strings.Contains(gist, strings.ToLower(s.Text)) })
}
