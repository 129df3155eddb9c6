package load

import (
	"fmt"
	"path/filepath"
	"testing"
	"time"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/store/storetest"
	"github.com/tacit/tacit/internal/testenv"
)

func TestRunLosesNothingToAKilledServer(t *testing.T) {
	dir := t.TempDir()
	options := Options{Binary: testenv.Binary(t), WorkDir: dir, Database: filepath.Join(dir, "tacit.db"), Clients: 4, Duration: 200 * time.Millisecond}
	err := Stock(t.Context(), options, 3, func(n int) memory.Memory {
		return memory.Memory{ID: memory.NewID(), Content: fmt.Sprint("Invoices differ in case ", n)}
	})
	if err != nil {
		t.Fatal(err)
	}
	report, err := Run(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	for name, f := range map[string]Figures{"events": report.Events, "retain": report.Retain, "recall": report.Recall} {
		if f.Requests == 0 || f.Failed > 0 || f.Lost > 0 || f.Median <= 0 || f.P99 < f.Median {
			t.Errorf("%s: %+v", name, f)
		}
	}
}

func TestWritesMissingFromTheDatabaseAreLost(t *testing.T) {
	db := storetest.SQLite(t)
	for _, work := range []workload{events{}, retains{}} {
		if lost, err := work.lost(t.Context(), db, []answer{{MemoryID: "m", EventID: "e"}}); lost != 1 || err != nil {
			t.Errorf("%T: lost = %d, %v; want 1", work, lost, err)
		}
	}
}
