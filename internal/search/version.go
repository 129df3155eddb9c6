package search

import (
	"strings"

	"github.com/tacit/tacit/internal/text"
)

// Version numbers the analysis. Raise it whenever [Index] gives a memory another document: stores then rebuild their index.
const Version = 2

// AllowVersion1 lets the query find documents of version 1 too, while an index is being rebuilt.
func (q *Query) AllowVersion1() {
	for i, c := range q.Concepts {
		if term := c.Forms[0].Term; isPlain(term) {
			word := text.Fold(c.Word)
			if len(word) > 6 && strings.HasPrefix(word, "ge") && !strings.HasPrefix(word, "get") &&
				(strings.HasSuffix(word, "t") || strings.HasSuffix(word, "en")) {
				term = text.English.Stem(word[2:])
			}
			q.Extend(i, Outdated, version1Term(term))
		}
	}
}

// version1Term removes German umlauts and endings from a term, as version 1 did in every language.
func version1Term(term string) string {
	const shortest = 4
	for i := len(term) - 2; i > 0; i-- {
		if term[i] == 'e' && strings.Contains("aou", term[i-1:i]) && (i == 1 || !strings.Contains("aeq", term[i-2:i-1])) {
			term = term[:i] + term[i+1:]
		}
	}
	const kept = " broker counter docker driver folder footer header listen manner market packet planet pointer printer server socket ticket timer wallet worker "
	for len(term) > shortest && !strings.Contains(kept, " "+term+" ") {
		size := 0
		for _, ending := range [...]string{"iert", "ier", "ung", "en", "er", "em", "et", "e"} {
			if size == 0 && strings.HasSuffix(term, ending) && len(term)-len(ending) >= shortest {
				size = len(ending)
			}
		}
		if size == 0 && (strings.HasSuffix(term, "ern") || strings.HasSuffix(term, "ert") ||
			strings.HasSuffix(term, "t") && strings.Contains("bfghklmz", term[len(term)-2:len(term)-1])) {
			size = 1
		}
		if size == 0 {
			break
		}
		term = term[:len(term)-size]
	}
	return term
}
