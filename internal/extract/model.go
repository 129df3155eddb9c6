package extract

import (
	_ "embed"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
)

// A Feature is one measurement of a text.
type Feature struct {
	Group, Name string
	Value       float64
}

// Key is the feature's name in a [Table].
func (f Feature) Key() string { return f.Group + ":" + f.Name }

// A Table holds the weights of a linear model as a hash table in text, a row a line,
// so that it is searched where it lies and costs nothing to load. Sort it to read it.
type Table string

// A row is a key, padded with spaces, and a weight such as "+01.250". A vacant row has no key.
const (
	keyWidth = 28
	rowWidth = keyWidth + len("+00.000\n")
)

// NewTable lays out weights by key. It leaves out those that round to nothing.
func NewTable(weights map[string]float64) Table {
	keys := slices.DeleteFunc(slices.Sorted(maps.Keys(weights)), func(key string) bool {
		return len(key) >= keyWidth || math.Abs(weights[key]) < 0.0005
	})
	slots := make([]string, len(keys)*3/2+1)
	for _, key := range keys {
		i := slotOf(key, len(slots))
		for slots[i] != "" {
			i = (i + 1) % len(slots)
		}
		slots[i] = key
	}
	var rows strings.Builder
	for _, key := range slots {
		fmt.Fprintf(&rows, "%-*s%+07.3f\n", keyWidth, key, weights[key])
	}
	return Table(rows.String())
}

// slotOf hashes a key by FNV-1a.
func slotOf[T string | []byte](key T, slots int) int {
	hash := uint32(2166136261)
	for i := range len(key) {
		hash = (hash ^ uint32(key[i])) * 16777619
	}
	return int(hash>>1) % slots
}

// Score is the weighted sum of features.
func (t Table) Score(features []Feature) float64 { return t.scoreUnder("", features) }

// scoreUnder scores features as if their groups began with prefix.
func (t Table) scoreUnder(prefix string, features []Feature) float64 {
	sum, key := 0.0, append(make([]byte, 0, 2*keyWidth), prefix...)
	for _, f := range features {
		key = append(append(append(key[:len(prefix)], f.Group...), ':'), f.Name...)
		sum += f.Value * t.weight(key)
	}
	return sum
}

func (t Table) weight(key []byte) float64 {
	if len(key) >= keyWidth {
		return 0
	}
	slots := len(t) / rowWidth
	for i := slotOf(key, slots); t[i*rowWidth] != ' '; i = (i + 1) % slots {
		if row := string(t[i*rowWidth:][:rowWidth-1]); row[len(key)] == ' ' && row[:len(key)] == string(key) {
			return decimal(row[keyWidth:])
		}
	}
	return 0
}

// decimal reads a row's weight, several times faster than strconv does.
func decimal(text string) float64 {
	thousandths := 0
	for _, d := range []byte(text[1:]) {
		if d != '.' {
			thousandths = 10*thousandths + int(d-'0')
		}
	}
	if text[0] == '-' {
		thousandths = -thousandths
	}
	return float64(thousandths) / 1000
}

// A Model is what tools/train fits.
type Model struct {
	Line Table // which line of a reply states its lasting fact, if any does
	Keep Table // whether a turn is worth keeping
	Kind Table // which pattern a gist belongs to
}

var (
	//go:embed weights/line.txt
	lineWeights string
	//go:embed weights/keep.txt
	keepWeights string
	//go:embed weights/kind.txt
	kindWeights string
)

// Shipped returns the model that [Judge] uses.
func Shipped() Model { return Model{Table(lineWeights), Table(keepWeights), Table(kindWeights)} }
