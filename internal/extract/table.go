package extract

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
)

// A Feature is one measurement of a text.
type Feature struct {
	Group, Name string
	Value       float64
}

// Key is the feature's name in a [Table].
func (f Feature) Key() string { return f.Group + ":" + f.Name }

// A Table holds the weights of a linear model, by [Feature.Key]. The zero value has none.
type Table struct {
	rows    string
	weights map[string]float64
}

// NewTable rounds weights to thousandths, and leaves out those that round to nothing.
func NewTable(weights map[string]float64) Table {
	var rows strings.Builder
	for _, key := range slices.Sorted(maps.Keys(weights)) {
		if thousandths := int(math.Round(1000 * weights[key])); thousandths != 0 {
			fmt.Fprintln(&rows, key, thousandths)
		}
	}
	return parseTable(rows.String())
}

func parseTable(rows string) Table {
	t := Table{rows, make(map[string]float64, strings.Count(rows, "\n"))}
	for row := range strings.Lines(rows) {
		key, weight, _ := strings.Cut(strings.TrimSpace(row), " ")
		thousandths, _ := strconv.Atoi(weight)
		t.weights[key] = float64(thousandths) / 1000
	}
	return t
}

// String returns a line for each key, with its weight in thousandths.
func (t Table) String() string { return t.rows }

// Score is the weighted sum of features.
func (t Table) Score(features []Feature) float64 { return t.scoreUnder("", features) }

// scoreUnder scores features as if their groups began with prefix.
func (t Table) scoreUnder(prefix string, features []Feature) float64 {
	sum := 0.0
	for _, f := range features {
		sum += f.Value * t.weights[prefix+f.Group+":"+f.Name]
	}
	return sum
}
