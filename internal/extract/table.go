package extract

import (
	"fmt"
	"maps"
	"math"
	"math/bits"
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
// It reads them from its text as they are needed, since a Stop hook uses few and would take longer to build a map than to judge.
type Table struct {
	rows   string
	starts []uint32 // a hash table of where each row starts, counted from 1
}

// NewTable rounds weights to thousandths, and leaves out those that round to nothing.
func NewTable(weights map[string]float64) Table {
	var rows strings.Builder
	for _, key := range slices.Sorted(maps.Keys(weights)) {
		if thousandths := int(math.Round(1000 * weights[key])); thousandths != 0 {
			fmt.Fprintln(&rows, key, thousandths)
		}
	}
	return indexRows(rows.String())
}

func indexRows(rows string) Table {
	t := Table{rows, make([]uint32, 1<<bits.Len(uint(3*strings.Count(rows, "\n")/2+1)))} //nolint:gosec // a count
	start := uint32(1)
	for row := range strings.Lines(rows) {
		key, _, _ := strings.Cut(row, " ")
		t.starts[t.slotOf(key)] = start
		start += uint32(len(row)) //nolint:gosec // rows are short
	}
	return t
}

// slotOf returns the place in starts that has a key's row, or else the free one that would.
func (t Table) slotOf(key string) int {
	hash := 0
	for i := range len(key) {
		hash = 1_000_003*hash + int(key[i])
	}
	for slot := hash ^ hash>>16; ; slot++ {
		slot &= len(t.starts) - 1
		if t.starts[slot] == 0 {
			return slot
		}
		if rest, found := strings.CutPrefix(t.rows[t.starts[slot]-1:], key); found && strings.HasPrefix(rest, " ") {
			return slot
		}
	}
}

func (t Table) weight(key string) float64 {
	if t.rows == "" {
		return 0
	}
	start := t.starts[t.slotOf(key)]
	if start == 0 {
		return 0
	}
	number, _, _ := strings.Cut(t.rows[int(start)+len(key):], "\n")
	thousandths, _ := strconv.Atoi(strings.TrimSpace(number))
	return float64(thousandths) / 1000
}

// String returns a line for each key, with its weight in thousandths.
func (t Table) String() string { return t.rows }

// Score is the weighted sum of features.
func (t Table) Score(features []Feature) float64 { return t.scoreUnder("", features) }

// scoreUnder scores features as if their groups began with prefix.
func (t Table) scoreUnder(prefix string, features []Feature) float64 {
	sum := 0.0
	for _, f := range features {
		sum += f.Value * t.weight(prefix+f.Group+":"+f.Name)
	}
	return sum
}
