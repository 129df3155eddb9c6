package store_test

import (
	"database/sql"
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/tacit/tacit/internal/store"
)

func TestAPurgeThatIsHeldUpStaysDue(t *testing.T) {
	ctx, path := t.Context(), filepath.Join(t.TempDir(), "tacit.db")
	s, err := store.Open(ctx, path, store.Options{LockWait: 20 * time.Millisecond})
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	other, err := sql.Open("sqlite", path)
	if err != nil {
		t.Fatal(err)
	}
	defer other.Close()
	reader, err := other.QueryContext(ctx, "SELECT name FROM meta")
	if err != nil || !reader.Next() {
		t.Fatal(err)
	}
	defer reader.Close()

	notes := map[string]bool{}
	for _, purge := range []func(*store.Tx){(*store.Tx).PurgeEverywhere, (*store.Tx).PurgeEverywhere, (*store.Tx).Purge} {
		if err := s.Write(ctx, func(tx *store.Tx) error { purge(tx); return nil }); !errors.Is(err, store.ErrLocked) {
			t.Fatalf("with a reader in the way: %v", err)
		}
		note, err := s.Meta(ctx, "purge_due")
		if err != nil || notes[note] {
			t.Errorf("whoever finishes an earlier purge would strike off %q: %v", note, err)
		}
		notes[note] = true
	}

	backup := path + ".v1.bak"
	if err := errors.Join(reader.Err(), reader.Close(), os.WriteFile(backup, nil, 0o600), s.FinishPurge(ctx)); err != nil {
		t.Fatal(err)
	}
	if _, err := os.Stat(backup); err == nil {
		t.Error("a later purge of the log alone spared the backup")
	}
	if note, err := s.Meta(ctx, "purge_due"); note != "" || err != nil {
		t.Errorf("still due: %q, %v", note, err)
	}
}
