// Lexicon writes the table of common and related words that package rank embeds.
//
// Usage:
//
//	go run ./tools/lexicon FOLDER > internal/rank/lexicon.tsv
//
// It counts the words of FOLDER/capture-train.jsonl and joins them with thesaurus.txt.
// Run it again whenever package terms changes how it stems.
package main

import (
	"bufio"
	_ "embed"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/tacit/tacit/internal/terms"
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
	turns, err := dataset.Read[turn](args[0], "capture-train.jsonl")
	if err != nil {
		return err
	}
	entries := map[string]entry{}
	inPrompts := shares(turns, func(t turn) string { return t.Prompt })
	for term, share := range shares(turns, func(t turn) string { return t.Prompt + "\n" + t.Reply }) {
		entries[term] = entry{inTurns: share, inPrompts: inPrompts[term]}
	}
	relate(entries)

	w := bufio.NewWriter(out)
	for _, term := range slices.Sorted(maps.Keys(entries)) {
		e := entries[term]
		fmt.Fprintf(w, "%s\t%.0f\t%.0f\t%s\n", term, 1000*e.inTurns, 1000*e.inPrompts, strings.Join(e.related, " "))
	}
	return w.Flush()
}

// shares returns the share of turns that hold each term. No term counts for more than twice its
// share in the project that uses it least, so a project's own words do not pass for common ones.
func shares(turns []turn, text func(turn) string) map[string]float64 {
	const fewest = 4
	sizes, counts := map[string]float64{}, map[string]map[string]float64{}
	for _, t := range turns {
		sizes[t.Source]++
		for _, term := range slices.Compact(slices.Sorted(slices.Values(terms.Analyze(text(t))))) {
			if counts[term] == nil {
				counts[term] = map[string]float64{}
			}
			counts[term][t.Source]++
		}
	}
	result := map[string]float64{}
	for term, bySource := range counts {
		total, ceiling := 0.0, 1.0
		for source, size := range sizes {
			total += bySource[source]
			ceiling = min(ceiling, 2*bySource[source]/size)
		}
		if total >= fewest && ceiling > 0 {
			result[term] = min(ceiling, total/float64(len(turns)))
		}
	}
	return result
}

// relate adds the thesaurus to the entries.
func relate(entries map[string]entry) {
	for line := range strings.Lines(thesaurus) {
		if strings.HasPrefix(line, "#") {
			continue
		}
		_, translations, _ := strings.Cut(line, "=")
		group, german := terms.Analyze(line), terms.Analyze(translations)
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
