package main

import (
	"testing"

	"github.com/tacit/tacit/internal/extract"
	"github.com/tacit/tacit/tools/internal/dataset"
)

func TestCaptureMeasures(t *testing.T) {
	var all []judged
	// Of the two top places, a keeper takes one, and four turns tie for the other.
	for _, c := range []struct {
		keep       bool
		importance float64
	}{{true, 0.9}, {true, 0.5}, {false, 0.5}, {false, 0.5}, {false, 0.5}, {true, 0}, {true, 0}, {false, 0}} {
		all = append(all, judged{dataset.Turn{Keep: c.keep}, extract.Verdict{Keep: c.importance > 0, Importance: c.importance}})
	}
	k := keepTally(all)
	if got, want := [...]float64{k.precision(), k.recall(), k.f1(), topQuarter(all)}, [...]float64{0.4, 0.5, 4.0 / 9, 0.625}; got != want {
		t.Errorf("precision, recall, F1 and top quarter are %v, want %v", got, want)
	}
}

func TestSourceLineIsWhereAGistStarts(t *testing.T) {
	lines := []string{"The cache is warm.", "- **The cache is** shared by `workers`.", "Done."}
	for gist, want := range map[string]int{"The cache is shared by `workers`. The cache is warm.": 1, "The cache is warm.": 0, "Something else entirely.": -1, "": -1} {
		if got := sourceLine(gist, lines); got != want {
			t.Errorf("%q starts at line %d, want %d", gist, got, want)
		}
	}
}
