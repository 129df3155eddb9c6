package search

import (
	_ "embed"
	"strconv"
	"strings"

	"github.com/tacit/tacit/internal/text"
)

// lexicon has a line for each term, sorted: the term, how many of 1,000 turns of work with a
// coding agent hold it, how many of 1,000 prompts do, and its related terms. tools/lexicon writes it.
//
//go:embed lexicon.tsv
var lexicon string

// usage is what is known of a term before any memory is read. The zero value is that of a rare one.
type usage struct {
	inTurns, inPrompts float64
	related            string
}

// usageOfWord is that of the token's term or, if the word may be German, of its German stem.
func usageOfWord(word string, token Token) usage {
	general := usageOf(token.Term)
	if general == (usage{}) && (token.Language == text.German || token.Language == text.Unknown) {
		return usageOf(stemOf(word, text.German))
	}
	return general
}

// usageOf does a binary search of the embedded text, so that it costs nothing at start-up.
func usageOf(term string) usage {
	for lines := lexicon; lines != ""; {
		start := strings.LastIndexByte(lines[:len(lines)/2], '\n') + 1
		line, after, _ := strings.Cut(lines[start:], "\n")
		switch name, fields, _ := strings.Cut(line, "\t"); {
		case name < term:
			lines = after
		case name > term:
			lines = lines[:start]
		default:
			inTurns, fields, _ := strings.Cut(fields, "\t")
			inPrompts, related, _ := strings.Cut(fields, "\t")
			return usage{perThousand(inTurns), perThousand(inPrompts), related}
		}
	}
	return usage{}
}

func perThousand(count string) float64 {
	n, _ := strconv.Atoi(count)
	return float64(n) / 1000
}
