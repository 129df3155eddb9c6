package recall

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tacit/tacit/internal/rank"
	"github.com/tacit/tacit/internal/terms"
)

const (
	snippetBytes = 200
	snippetLead  = 40       // bytes shown before the first match
	snippetReach = 64 << 10 // how far into a memory the best passage is looked for
)

// A Span is a stretch of text that does or does not match a query.
type Span struct {
	Text  string `json:"text"`
	Match bool   `json:"match,omitempty"`
}

// Highlight splits text, all of it and unchanged, at the words that match query in any of their forms.
func Highlight(text, query string) []Span {
	parsed := parseSearch(query, false)
	parsed.Weigh(0, 0, unseen)
	return spans(text, matchesIn(text, parsed))
}

func matchesIn(text string, query *rank.Query) []terms.Token {
	var matches []terms.Token
	for token := range terms.Tokens(text) {
		if query.Marks(token.Term) {
			matches = append(matches, token)
		}
	}
	return matches
}

func spans(text string, matches []terms.Token) []Span {
	var result []Span
	at := 0
	for i := 0; i < len(matches); {
		start, end := matches[i].Start, matches[i].End
		for ; i < len(matches) && matches[i].Start <= end; i++ {
			end = max(end, matches[i].End)
		}
		if start > at {
			result = append(result, Span{Text: text[at:start]})
		}
		result = append(result, Span{Text: text[start:end], Match: true})
		at = end
	}
	if at < len(text) {
		result = append(result, Span{Text: text[at:]})
	}
	return result
}

// snippet returns the passage of content that has the most of the query's terms.
func snippet(content string, query *rank.Query) []Span {
	text := strings.Join(strings.Fields(content[:boundary(content, snippetReach)]), " ")
	matches := matchesIn(text, query)
	start, most := 0, 0
	for i, opening := range matches {
		distinct := map[string]bool{}
		for j := i; j < len(matches) && matches[j].Start < opening.Start+snippetBytes-2*snippetLead; j++ {
			distinct[matches[j].Term] = true
		}
		if len(distinct) > most {
			start, most = opening.Start, len(distinct)
		}
	}
	start = boundary(text, min(start-snippetLead, len(text)-snippetBytes))
	end := boundary(text, start+snippetBytes)
	passage := strings.TrimSpace(text[start:end])
	if start > 0 {
		passage = "…" + passage
	}
	if end < len(text) {
		passage += "…"
	}
	return spans(passage, matchesIn(passage, query))
}

// boundary returns a place to cut text at or shortly before at: between words if it can, else between characters.
func boundary(text string, at int) int {
	const longestWord = 24
	if at <= 0 || at >= len(text) {
		return max(0, min(at, len(text)))
	}
	from := max(0, at-longestWord)
	if space := strings.LastIndexByte(text[from:at+1], ' '); space >= 0 {
		return from + space
	}
	for at > 0 && !utf8.RuneStart(text[at]) {
		at--
	}
	return at
}

// MatchesBeyondGist reports whether the snippet has a matching word that the gist lacks, and so is worth showing beside it.
func (h Hit) MatchesBeyondGist() bool {
	gist := strings.ToLower(h.Memory.Gist)
	return slices.ContainsFunc(h.Snippet, func(s Span) bool { return s.Match && !strings.Contains(gist, strings.ToLower(s.Text)) })
}
