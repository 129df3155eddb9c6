package extract_test

import (
	"os"
	"testing"

	"github.com/tacit/tacit/internal/extract"
)

// A row that does not parse would lose its weight silently.
func TestTheShippedTablesAreAsTheTrainerWritesThem(t *testing.T) {
	m := extract.Shipped()
	for name, table := range map[string]extract.Table{"line": m.Line, "keep": m.Keep, "kind": m.Kind} {
		if file, err := os.ReadFile("weights/" + name + ".txt"); len(table) == 0 || table.String() != string(file) {
			t.Errorf("the %s table is damaged (%v): run go run ./tools/train FOLDER", name, err)
		}
	}
}
