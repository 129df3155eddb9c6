package backup

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tacit/tacit/internal/store"
)

// Salvaged says what became of a damaged store.
type Salvaged struct {
	store.Totals        // what it holds now
	SetAside     string // the damaged file
	Losses       []store.Loss
}

// Salvage rebuilds the damaged store at path from all that can be read of it, and sets the damaged file aside.
func Salvage(ctx context.Context, path string) (Salvaged, error) {
	result := Salvaged{SetAside: asideName(path, damagedInfix)}
	work, err := newWorkDir(path)
	if err != nil {
		return result, err
	}
	defer os.RemoveAll(work)
	damaged, err := os.Open(path)
	if err != nil {
		return result, err
	}
	defer damaged.Close()
	// Writers are kept out from the copying on, so that none of their changes is lost. The replacement has to exist by then.
	rebuilt, replacement := filepath.Join(work, "rebuilt.db"), filepath.Join(work, "replacement.db")
	if _, err := inspect(ctx, replacement); err != nil {
		return result, err
	}
	err = store.Replace(ctx, path, replacement, func() (err error) {
		if err := copyDatabase(damaged, result.SetAside); err != nil {
			return err
		}
		result.Losses, err = store.Salvage(ctx, result.SetAside, rebuilt)
		if err == nil {
			result.Totals, err = inspect(ctx, rebuilt)
		}
		if err == nil {
			err = store.Replace(ctx, replacement, rebuilt, func() error { return nil })
		}
		if err != nil { // the store is unchanged, so the copy is needless
			_ = errors.Join(os.Remove(result.SetAside), os.Remove(result.SetAside+"-wal"))
		}
		return err
	})
	return result, err
}

// Lost says in words what could not be read, or is empty if that is nothing.
func (s Salvaged) Lost() string {
	var parts []string
	for _, loss := range s.Losses {
		name := rowsName(loss.Table)
		switch {
		case name == "":
		case loss.Exact:
			parts = append(parts, fmt.Sprintf("%d of the %s", loss.Rows, name))
		case loss.Rows > 0:
			parts = append(parts, fmt.Sprintf("at least %d of the %s", loss.Rows, name))
		default:
			parts = append(parts, "an unknown number of "+name)
		}
	}
	return strings.Join(parts, ", ")
}

// LostTombstones reports whether something that was forgotten could come back with an import.
func (s Salvaged) LostTombstones() bool {
	return slices.ContainsFunc(s.Losses, func(loss store.Loss) bool { return loss.Table == "tombstones" })
}

// rowsName is what a user calls a table's rows. It is empty for bookkeeping, which Tacit makes again or does without.
func rowsName(table string) string {
	switch table {
	case "memories", "sessions", "turns", "fixes", "projects", "tokens", "grants", "secrets":
		return table
	case "occurrences":
		return "events"
	case "revisions":
		return "history entries"
	case "tombstones":
		return "records of what was forgotten"
	case "private_tokens":
		return "records of what was marked private"
	case "aliases":
		return "ties between repositories and projects"
	case "links", "copies":
		return "records of sharing (" + table + ")"
	}
	return ""
}
