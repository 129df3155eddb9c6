package recall

import (
	"slices"
	"strings"

	"github.com/tacit/tacit/internal/search"
	"github.com/tacit/tacit/internal/text"
)

const (
	snippetBytes = 200
	snippetLead  = 40       // bytes shown before the first match
	snippetReach = 64 << 10 // how far into a memory the best excerpt is looked for
)

// A Span is a stretch of text that does or does not match a query.
type Span struct {
	Text  string `json:"text"`
	Match bool   `json:"match,omitempty"`
}

// Highlight splits s, all of it and unchanged, at the words that match query in any of their forms.
func Highlight(s, query string) []Span {
	parsed := parseSearch(query, false)
	parsed.Inflect(text.Detect(s))
	parsed.Weigh(0, 0, unseen)
	return spans(s, parsed.Matches(s))
}

func spans(text string, matches []search.Token) []Span {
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

// snippet returns the excerpt of content that has the most of the query's terms.
func snippet(content string, query *search.Query) []Span {
	line := text.OneLine(text.HeadBytes(content, snippetReach))
	matches := query.Matches(line)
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
	before := text.HeadBytes(line, min(start-snippetLead, len(line)-snippetBytes))
	if space := strings.LastIndexByte(before, ' '); len(before)-space <= snippetLead/2 {
		before = before[:space+1]
	}
	rest := strings.TrimSpace(line[len(before):])
	excerpt := text.Clip(rest, text.Length(text.HeadBytes(rest, snippetBytes)))
	if before != "" {
		excerpt = "…" + excerpt
	}
	return spans(excerpt, query.Matches(excerpt))
}

// MatchesBeyondGist reports whether the snippet has a matching word that the gist lacks, and so is worth showing beside it.
func (h Hit) MatchesBeyondGist() bool {
	gist := strings.ToLower(h.Memory.Gist)
	return slices.ContainsFunc(h.Snippet, func(s Span) bool { return s.Match && !strings.Contains(gist, strings.ToLower(s.Text)) })
}
