package extract_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tacit/tacit/internal/extract"
)

func TestATableFindsEveryWeightAndNoOther(t *testing.T) {
	weights := map[string]float64{}
	for i := range 500 {
		weights[fmt.Sprint("g:", i)] = float64(i-250) / 8
	}
	table := extract.NewTable(weights)
	for i := range 1000 {
		f := extract.Feature{Group: "g", Name: fmt.Sprint(i), Value: 2}
		if got, want := table.Score([]extract.Feature{f}), 2*weights[f.Key()]; got != want {
			t.Errorf("%s scores %v, want %v", f.Key(), got, want)
		}
	}
	for _, name := range []string{"", strings.Repeat("1", 200)} {
		if got := table.Score([]extract.Feature{{Group: "g", Name: name, Value: 1}}); got != 0 {
			t.Errorf("%q scores %v", name, got)
		}
	}
}

// A table that was edited, or checked out with other line endings, would lose weights silently.
func TestTheShippedTablesAreAsTheTrainerLaysThemOut(t *testing.T) {
	m := extract.Shipped()
	for name, table := range map[string]extract.Table{"line": m.Line, "keep": m.Keep, "kind": m.Kind} {
		weights := map[string]float64{}
		for row := range strings.Lines(string(table)) {
			var key string
			var weight float64
			if n, _ := fmt.Sscan(row, &key, &weight); n == 2 {
				weights[key] = weight
			}
		}
		if len(weights) == 0 || extract.NewTable(weights) != table {
			t.Errorf("the %s table is damaged: run go run ./tools/train FOLDER", name)
		}
	}
}
