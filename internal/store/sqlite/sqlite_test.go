package sqlite_test

import (
	"context"
	"database/sql"
	"errors"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tacit/tacit/internal/store/sqlite"
)

func open(t *testing.T) *sql.DB {
	db, err := sqlite.Open(filepath.Join(t.TempDir(), "test.db"), sqlite.Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = db.Close() })
	if _, err := db.Exec("CREATE TABLE jobs (name TEXT, state TEXT); CREATE INDEX open_jobs ON jobs (name) WHERE state = 'open'"); err != nil {
		t.Fatal(err)
	}
	return db
}

func TestAPlanDoesNotDependOnItsArguments(t *testing.T) {
	var unused int
	var plan string
	err := open(t).QueryRow("EXPLAIN QUERY PLAN SELECT * FROM jobs WHERE name = 'a' AND state = ?", "open").Scan(&unused, &unused, &unused, &plan)
	if err != nil || strings.Contains(plan, "open_jobs") {
		t.Errorf("the plan is %q (%v): has the driver's handle moved?", plan, err)
	}
}

func TestATransactionEndsWithItsContext(t *testing.T) {
	const insert = "INSERT INTO jobs VALUES ('a', 'open')"
	db := open(t)
	ctx, cancel := context.WithCancel(t.Context())
	tx, err := sqlite.Begin(ctx, db)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := tx.ExecContext(ctx, insert); err != nil {
		t.Fatal(err)
	}
	cancel()
	if _, err := tx.ExecContext(t.Context(), insert); !errors.Is(err, context.Canceled) {
		t.Errorf("a later write: %v", err)
	}
	if err := tx.Commit(); !errors.Is(err, context.Canceled) {
		t.Errorf("the commit: %v", err)
	}
	if err := tx.Rollback(); err != nil {
		t.Errorf("the rollback: %v", err)
	}
	var rows int
	if err := db.QueryRow("SELECT count(*) FROM jobs").Scan(&rows); err != nil || rows != 0 {
		t.Errorf("%d rows are left (%v)", rows, err)
	}
}

func TestEveryEndOfATransactionFreesItsConnection(t *testing.T) {
	for name, end := range map[string]func(*sqlite.Tx){
		"committed":             func(tx *sqlite.Tx) { _ = tx.Commit() },
		"abandoned":             func(*sqlite.Tx) {},
		"rolled back by SQLite": func(tx *sqlite.Tx) { _, _ = tx.ExecContext(t.Context(), "ROLLBACK") },
	} {
		db := open(t)
		tx, err := sqlite.Begin(t.Context(), db)
		if err != nil {
			t.Fatal(err)
		}
		if _, err := sqlite.Begin(t.Context(), db); err == nil {
			t.Fatal("two transactions hold the write lock")
		}
		end(tx)
		_ = tx.Rollback()
		if _, err := db.Exec("DELETE FROM jobs"); err != nil || db.Stats().InUse != 0 {
			t.Errorf("%s: %d connections are in use, and a write gives %v", name, db.Stats().InUse, err)
		}
	}
}
