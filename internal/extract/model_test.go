package extract_test

import (
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/tacit/tacit/internal/extract"
)

// A row that does not parse would lose its weight silently.
func TestTheShippedTablesAreAsTheTrainerWritesThem(t *testing.T) {
	m := extract.Shipped()
	for name, table := range m.Tables() {
		file, err := os.ReadFile("weights/" + name)
		weights := map[string]float64{}
		for row := range strings.Lines(string(file)) {
			key, number, _ := strings.Cut(strings.TrimSpace(row), " ")
			group, word, _ := strings.Cut(key, ":")
			weights[key] = table.Score([]extract.Feature{{Group: group, Name: word, Value: 1}})
			if thousandths, _ := strconv.Atoi(number); weights[key] != float64(thousandths)/1000 {
				t.Errorf("%s gives %v for the row %q", name, weights[key], row)
			}
		}
		if len(weights) == 0 || extract.NewTable(weights).String() != string(file) {
			t.Errorf("%s is damaged (%v): run go run ./tools/train FOLDER", name, err)
		}
	}
}

func TestATableWeighsOnlyWholeKeys(t *testing.T) {
	for _, table := range []extract.Table{{}, extract.NewTable(map[string]float64{"word:abcdefghij": 1})} {
		for end := range 10 {
			if score := table.Score([]extract.Feature{{Group: "word", Name: "abcdefghij"[:end], Value: 1}}); score != 0 {
				t.Errorf("the first %d letters weigh %v", end, score)
			}
		}
	}
}
