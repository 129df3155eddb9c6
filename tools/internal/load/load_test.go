package load

import (
	"testing"
	"time"

	"github.com/tacit/tacit/internal/store/storetest"
	"github.com/tacit/tacit/internal/testenv"
)

func TestRunLosesNothingToAKilledServer(t *testing.T) {
	report, err := Run(t.Context(), Options{
		Binary: testenv.Binary(t), WorkDir: t.TempDir(), Database: t.TempDir(), Clients: 4, Duration: 200 * time.Millisecond,
	})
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
	p := project{Project: storetest.Project(t, db, "shop")}
	for _, work := range []workload{events{}, retains{}} {
		if lost, err := work.lost(t.Context(), db, p, []answer{{MemoryID: "m", EventID: "e"}}); lost != 1 || err != nil {
			t.Errorf("%T: lost = %d, %v; want 1", work, lost, err)
		}
	}
}
