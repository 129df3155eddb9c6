package extract

import (
	"embed"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// A Feature is one measurement of a text.
type Feature struct {
	Group, Name string
	Value       float64
}

// Key is the feature's name in a [Table].
func (f Feature) Key() string { return f.Group + ":" + f.Name }

// A Table holds the weights of a linear model, by [Feature.Key].
type Table map[string]float64

// ParseTable reads what [Table.String] wrote.
func ParseTable(rows string) Table {
	t := make(Table, strings.Count(rows, "\n"))
	for row := range strings.Lines(rows) {
		key, weight, _ := strings.Cut(strings.TrimSpace(row), " ")
		thousandths, _ := strconv.Atoi(weight)
		t[key] = float64(thousandths) / 1000
	}
	return t
}

// String writes a line for each key, with its weight in thousandths. It leaves out those that round to nothing.
func (t Table) String() string {
	var rows strings.Builder
	for _, key := range slices.Sorted(maps.Keys(t)) {
		if thousandths := int(math.Round(1000 * t[key])); thousandths != 0 {
			fmt.Fprintln(&rows, key, thousandths)
		}
	}
	return rows.String()
}

// Score is the weighted sum of features.
func (t Table) Score(features []Feature) float64 { return t.scoreUnder("", features) }

// scoreUnder scores features as if their groups began with prefix.
func (t Table) scoreUnder(prefix string, features []Feature) float64 {
	sum := 0.0
	for _, f := range features {
		sum += f.Value * t[prefix+f.Group+":"+f.Name]
	}
	return sum
}

// A Model is what tools/train fits.
type Model struct {
	Line Table // which line of a reply states its lasting fact, if any does
	Keep Table // whether a turn is worth keeping
	Kind Table // which pattern a gist belongs to

	Note     Table // whether a span of the agent's is a note
	NoteType Table // which of [NoteTypes] it is
	User     Table // whether a span of the user's is a [UserRule] or a [UserFact]
}

// Tables names each of a model's tables by its file in the folder weights.
func (m *Model) Tables() map[string]*Table {
	return map[string]*Table{
		"line.txt": &m.Line, "keep.txt": &m.Keep, "kind.txt": &m.Kind, "note.txt": &m.Note, "note-type.txt": &m.NoteType, "user.txt": &m.User,
	}
}

//go:embed weights/*.txt
var weights embed.FS

var (
	parseWeights sync.Once
	shipped      Model
)

// Shipped returns the model that [Judge] uses.
func Shipped() Model {
	parseWeights.Do(func() {
		for name, table := range shipped.Tables() {
			rows, _ := weights.ReadFile("weights/" + name) // a test holds that each is there
			*table = ParseTable(string(rows))
		}
	})
	return shipped
}
