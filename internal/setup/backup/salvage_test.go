package backup_test

import (
	"database/sql"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tacit/tacit/internal/setup/backup"
	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/internal/store/storetest"
	"github.com/tacit/tacit/internal/testenv"
)

const pageSize, stocked = 4096, 500

func overwrite(home *testenv.Home, offset, size int) {
	content := []byte(home.ReadFile(database))
	copy(content[offset:], strings.Repeat("\xa5", size))
	home.WriteFile(database, string(content))
}

// pageOf returns the offset of the last page that holds a text.
func pageOf(home *testenv.Home, text string) int {
	return strings.LastIndex(home.ReadFile(database), text) / pageSize * pageSize
}

func query[T any](path, statement string, args ...any) (value T) {
	db := must(sql.Open("sqlite", path))
	defer db.Close()
	must(0, db.QueryRow(statement, args...).Scan(&value))
	return value
}

func rootOf(home *testenv.Home, tree string) int {
	return (query[int](home.Path(database), "SELECT rootpage FROM sqlite_schema WHERE name = ?", tree) - 1) * pageSize
}

// stockedHome has 501 memories, some longer than a page, and one that was forgotten and is in old.jsonl.
func stockedHome(t *testing.T) *testenv.Home {
	t.Helper()
	home := testenv.NewHome(t)
	home.Repo("shop")
	decide(home, "shop", "decimal")
	forgotten := remember(home, "shop", "The zqxjkv proxy caps uploads.")
	home.WriteFile("old.jsonl", home.Tacit("shop", "export"))
	home.Tacit("shop", "forget", forgotten)
	var rows strings.Builder
	for n := range stocked {
		fmt.Fprintf(&rows, `{"content":"Branch %d keeps a ledger of its own.%s"}`+"\n", n, strings.Repeat(" Größe and size.", n%50/49*(n+200)))
	}
	home.Tacit("shop", "import", home.WriteFile("rows.jsonl", rows.String()))
	return home
}

// copyOf returns a home with the same store.
func copyOf(t *testing.T, original *testenv.Home) *testenv.Home {
	home := testenv.NewHome(t)
	must(0, os.CopyFS(home.TacitDir, os.DirFS(original.TacitDir)))
	must(0, os.Chmod(home.Path(database), 0o600))
	return home
}

func TestDoctorSalvagesADamagedStore(t *testing.T) {
	t.Parallel()
	original := stockedHome(t)
	before := exported(original)
	for name, c := range map[string]struct {
		harm     func(*testenv.Home)
		mostLost int
	}{
		"the last 4 KiB cut off": {func(h *testenv.Home) {
			must(0, os.Truncate(h.Path(database), int64(len(h.ReadFile(database))-pageSize)))
		}, 12},
		"a page of memories":       {func(h *testenv.Home) { overwrite(h, pageOf(h, "Branch 250 keeps a ledger"), pageSize) }, 12},
		"the header":               {func(h *testenv.Home) { overwrite(h, 0, 100) }, 0},
		"the root of the schema":   {func(h *testenv.Home) { overwrite(h, 0, pageSize) }, 0},
		"the root of the memories": {func(h *testenv.Home) { overwrite(h, rootOf(h, "memories"), pageSize) }, 0},
		"the projects":             {func(h *testenv.Home) { overwrite(h, rootOf(h, "projects"), pageSize) }, 0},
		"the tombstones":           {func(h *testenv.Home) { overwrite(h, rootOf(h, "tombstones"), pageSize) }, 0},
		"the search index":         {func(h *testenv.Home) { overwrite(h, rootOf(h, "search_data"), pageSize) }, 0},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			home := copyOf(t, original)
			c.harm(home)
			damaged := home.ReadFile(database)
			wantText(t, home.Run(".", "", "doctor").Stdout, "is corrupt", "doctor --fix")

			report := home.Run(".", "", "doctor", "--fix").Stdout
			after := exported(home)
			lost := len(before) - len(after)
			if lost > c.mostLost || slices.ContainsFunc(after, func(row string) bool { return !slices.Contains(before, row) }) {
				t.Errorf("%d of %d memories are left, or one is changed", len(after), len(before))
			}
			if lost == 0 {
				wantText(t, report, "is sound", "nothing was lost")
			} else {
				wantText(t, report, "is sound", fmt.Sprintf("lost %d of the memories", lost))
			}
			if aside := backup.SetAside(home.Path(database)); len(aside) != 1 || home.ReadFile(aside[0]) != damaged {
				t.Errorf("the damaged file is not among %q", aside)
			}
			wantText(t, home.Tacit(".", "search", "--all", "decimal"), "whole cents")
			wantText(t, home.Tacit(".", "import", original.Path("old.jsonl")), "1 forgotten earlier")
		})
	}
}

func TestAStoreThatWasCutToNothingIsNotSound(t *testing.T) {
	t.Parallel()
	home := testenv.NewHome(t)
	home.Repo("shop")
	remember(home, "shop", "Deploys run from main.")
	home.WriteFile(database, "")
	wantText(t, home.Play(home.NewSession("next", "shop").Start("startup"))[0].Message, "corrupt")
	wantText(t, home.Run("shop", "", "list").Stderr, "the file is empty, but it held data")
	wantText(t, home.Run(".", "", "doctor").Stdout, "the file is empty, but it held data")
	wantText(t, home.Run(".", "", "doctor", "--fix").Stdout, "nothing could be salvaged", "bring back what you had forgotten")
	remember(home, "shop", "Deploys run from main.")

	// Deleting it is a way to start afresh.
	must(0, os.Remove(home.Path(database)))
	remember(home, "shop", "Deploys run from main.")
}

func TestSalvageReadsTheWriteAheadLog(t *testing.T) {
	t.Parallel()
	home := testenv.NewHome(t)
	home.Repo("shop")
	forgotten := remember(home, "shop", "The zqxjkv proxy caps uploads.")
	server := storetest.Open(t, home.Path(database)) // keeps the log from being folded into the file
	home.Tacit("shop", "forget", forgotten)
	remember(home, "shop", "Deploys run from main.")
	if holding := home.FilesHolding("Deploys run"); !slices.Equal(holding, []string{"tacit.db-wal"}) {
		t.Fatalf("the memory is in %q", holding)
	}
	cut := copyOf(t, home)
	must(0, server.Close())
	cut.WriteFile(database, "")
	cut.Run(".", "", "doctor", "--fix")
	if all := exported(cut); len(all) != 1 || !strings.Contains(all[0], "Deploys run") {
		t.Errorf("salvaged %q", all)
	}
}

// Whatever is damaged, the result is sound, has no memory that was not there, and counts its losses truly.
func TestSalvageSurvivesAnyDamage(t *testing.T) {
	t.Parallel()
	original := stockedHome(t)
	sound, random := original.ReadFile(database), rand.New(rand.NewPCG(1, 2))
	const contents = "SELECT coalesce(group_concat(content, char(10)), '') FROM memories"
	known := strings.Split(query[string](original.Path(database), contents), "\n")
	for round := range 25 {
		content := []byte(sound)
		for range random.IntN(2)*random.IntN(30) + 1 {
			offset := random.IntN(len(content))
			if round%2 == 0 {
				offset -= offset % pageSize
			}
			for i := range min(random.IntN(3*pageSize)+8, len(content)-offset) {
				content[offset+i] = byte(random.IntN(256) * min(round%3, 1))
			}
		}
		path := filepath.Join(t.TempDir(), "tacit.db")
		must(0, os.WriteFile(path, content[:len(content)-round%5/4*random.IntN(len(content))], 0o600))
		salvaged, err := backup.Salvage(t.Context(), path)
		if err != nil || query[string](path, "PRAGMA integrity_check") != "ok" {
			t.Fatalf("round %d: %v", round, err)
		}
		for text := range strings.Lines(query[string](path, contents)) {
			if !slices.Contains(known, strings.TrimSuffix(text, "\n")) {
				t.Errorf("round %d: made up %.80q", round, text)
			}
		}
		loss := store.Loss{Exact: true}
		if i := slices.IndexFunc(salvaged.Losses, func(l store.Loss) bool { return l.Table == "memories" }); i >= 0 {
			loss = salvaged.Losses[i]
		}
		if lost := stocked + 1 - salvaged.Memories; loss.Rows > lost || loss.Exact && loss.Rows != lost {
			t.Errorf("round %d: %d memories are lost, and it says %+v", round, lost, loss)
		}
	}
}
