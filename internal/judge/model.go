package judge

import (
	_ "embed"
	"fmt"
	"math"
	"slices"
	"sort"
	"strings"
)

// A Feature is one measurement of a text.
type Feature struct {
	Group, Name string
	Value       float64
}

// Key is the feature's name in a [Table].
func (f Feature) Key() string { return f.Group + ":" + f.Name }

// A Table holds the weights of a linear model as sorted lines of one width,
// so that it is searched where it lies and costs nothing to load.
type Table string

// A row is a key, padded with spaces, and a weight such as "+01.250".
const (
	keyWidth = 32
	rowWidth = keyWidth + len("+00.000\n")
)

// NewTable lays out weights by key. It leaves out those that round to nothing.
func NewTable(weights map[string]float64) Table {
	var rows []string
	for key, weight := range weights {
		if len(key) < keyWidth && math.Abs(weight) >= 0.0005 {
			rows = append(rows, fmt.Sprintf("%s%s%+07.3f\n", key, strings.Repeat(" ", keyWidth-len(key)), weight))
		}
	}
	slices.Sort(rows)
	return Table(strings.Join(rows, ""))
}

// Score is the weighted sum of features.
func (t Table) Score(features []Feature) float64 {
	sum := 0.0
	for _, f := range features {
		sum += f.Value * t.weight(f)
	}
	return sum
}

func (t Table) weight(f Feature) float64 {
	size := len(f.Group) + len(f.Name) + len(": ")
	if size > keyWidth {
		return 0
	}
	key := f.Group + ":" + f.Name + " "
	rows := len(t) / rowWidth
	i := sort.Search(rows, func(i int) bool { return string(t[i*rowWidth:i*rowWidth+size]) >= key })
	if i == rows || string(t[i*rowWidth:i*rowWidth+size]) != key {
		return 0
	}
	digits := t[i*rowWidth+keyWidth : (i+1)*rowWidth-1]
	thousandths := 0
	for _, d := range []byte(digits[1:]) {
		if d != '.' {
			thousandths = 10*thousandths + int(d-'0')
		}
	}
	if digits[0] == '-' {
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
