// Lexicon writes the table of common and related words that package search embeds.
//
// Usage:
//
//	go run ./tools/lexicon FOLDER > internal/search/lexicon.tsv
//
// It counts the words of FOLDER/capture-train.jsonl and joins them with thesaurus.txt.
// Run it again whenever search.Version changes.
package main

import (
	"bufio"
	"cmp"
	_ "embed"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/tacit/tacit/internal/search"
	"github.com/tacit/tacit/internal/text"
	"github.com/tacit/tacit/tools/internal/dataset"
)

//go:embed thesaurus.txt
var thesaurus string

type turn struct{ Source, Prompt, Reply string }

type entry struct {
	inTurns, inPrompts float64
	related            []string
}

func main() {
	if err := run(os.Args[1:], os.Stdout); err != nil {
		fmt.Fprintln(os.Stderr, "lexicon:", err)
		os.Exit(1)
	}
}

func run(args []string, out io.Writer) error {
	if len(args) != 1 {
		return errors.New("name the folder of labelled sets: go run ./tools/lexicon FOLDER")
	}
	turns, err := dataset.Read[turn](args[0], dataset.TrainingTurns)
	if err != nil {
		return err
	}
	entries := map[string]entry{}
	inPrompts, _ := shares(turns, func(t turn) string { return t.Prompt })
	inTurns, everywhere := shares(turns, func(t turn) string { return t.Prompt + "\n" + t.Reply })
	for _, term := range everywhere {
		entries[term] = entry{inTurns: inTurns[term], inPrompts: inPrompts[term]}
	}
	relate(entries)

	w := bufio.NewWriter(out)
	for _, term := range slices.Sorted(maps.Keys(entries)) {
		e := entries[term]
		fmt.Fprintf(w, "%s\t%.0f\t%.0f\t%s\n", term, 1000*e.inTurns, 1000*e.inPrompts, strings.Join(e.related, " "))
	}
	return w.Flush()
}

// shares returns the share of turns that hold each term, and the terms that every project uses. No term counts for
// more than twice its share in the project that uses it least, so a project's own words do not pass for common ones.
func shares(turns []turn, text func(turn) string) (result map[string]float64, everywhere []string) {
	const fewest = 4
	sizes, counts := map[string]float64{}, map[string]map[string]float64{}
	for _, t := range turns {
		sizes[t.Source]++
		for _, term := range slices.Compact(slices.Sorted(slices.Values(plainTerms(text(t))))) {
			if counts[term] == nil {
				counts[term] = map[string]float64{}
			}
			counts[term][t.Source]++
		}
	}
	result = map[string]float64{}
	excluded := search.Analyze(projectWords)
	for term, bySource := range counts {
		total, ceiling := 0.0, 1.0
		for source, size := range sizes {
			total += bySource[source]
			ceiling = min(ceiling, 2*(bySource[source]+1)/size)
		}
		if total >= fewest && !slices.Contains(excluded, term) {
			result[term] = min(ceiling, total/float64(len(turns)))
			if len(bySource) == len(sizes) {
				everywhere = append(everywhere, term)
			}
		}
	}
	return result, everywhere
}

// projectWords are ordinary words that the sources of the turns use as names for their own things.
const projectWords = "entire checkpoint strategy shadow rewind trail condense mise cobra copilot bugbot gemini transcript relay"

// plainTerms returns the terms of the words of prose in text, and of its small numbers.
// Code, paths and words that are capitalised within a sentence belong to one project, and are left out.
func plainTerms(text string) []string {
	var prose []string
	for i, piece := range strings.Split(strings.ReplaceAll(text, "```", "`"), "`") {
		for line := range strings.Lines(piece) {
			opening := true
			for field := range strings.FieldsSeq(line) {
				word := strings.TrimFunc(field, func(r rune) bool { return unicode.IsPunct(r) || unicode.IsSymbol(r) })
				if i%2 == 0 && isPlain(word, opening) {
					prose = append(prose, word)
				}
				opening = opening && !strings.ContainsFunc(word, unicode.IsLetter) || strings.ContainsAny(field, ".!?:")
			}
		}
	}
	return search.Analyze(strings.Join(prose, " "))
}

func isPlain(word string, opensSentence bool) bool {
	if n, err := strconv.Atoi(word); err == nil {
		return 0 <= n && n <= 12
	}
	const longestAbbreviation = 4
	if len(word) <= longestAbbreviation && word == strings.ToUpper(word) {
		word = strings.ToLower(word)
	} else if opensSentence && word != "" {
		word = strings.ToLower(word[:1]) + word[1:]
	}
	return !strings.ContainsFunc(word, func(r rune) bool { return (r < 'a' || r > 'z') && r != '\'' })
}

// relate adds the thesaurus to the entries.
func relate(entries map[string]entry) {
	for line := range strings.Lines(thesaurus) {
		if strings.HasPrefix(line, "#") {
			continue
		}
		synonyms, translations, _ := strings.Cut(line, "=")
		var german []string
		for word := range text.Tokens(translations) {
			for _, token := range search.WordTokens(word, text.German) {
				german = append(german, cmp.Or(token.Stem, token.Term))
			}
		}
		group := append(search.Analyze(synonyms), german...)
		for _, term := range group {
			e := entries[term]
			if first := entries[group[0]]; slices.Contains(german, term) && e.inTurns == 0 {
				e.inTurns, e.inPrompts = first.inTurns, first.inPrompts
			}
			for _, other := range group {
				if other != term && !slices.Contains(e.related, other) {
					e.related = append(e.related, other)
				}
			}
			entries[term] = e
		}
	}
}
