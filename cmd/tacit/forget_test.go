package main_test

import (
	"database/sql"
	"os"
	"path/filepath"
	"strings"
	"testing"

	_ "modernc.org/sqlite"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/testenv"
)

// holdOpen keeps a connection to the database, as an MCP server does, so that no command removes the write-ahead log on closing.
func holdOpen(t *testing.T, home *testenv.Home) *sql.DB {
	t.Helper()
	db, err := sql.Open("sqlite", filepath.Join(home.TacitDir, "tacit.db")+"?_pragma=secure_delete(1)")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = db.Close() })
	if _, err := db.ExecContext(t.Context(), "VACUUM INTO ?", filepath.Join(home.TacitDir, "tacit.db.v1.bak")); err != nil {
		t.Fatal(err)
	}
	return db
}

func TestForgetLeavesNoByteAndNoImportBringsItBack(t *testing.T) {
	t.Parallel()
	// Short enough for the search index to spell them out.
	canaries := []string{"zqxjkv", "vwqzjx"}
	for _, what := range []string{"memory", "session", "project"} {
		t.Run(what, func(t *testing.T) {
			t.Parallel()
			home := testenv.NewHome(t)
			home.Repo("shop")
			home.Repo("blog")
			home.Tacit("blog", "remember", "Posts are written in Markdown.")
			home.Play(home.NewSession("fix", "shop").Start("startup").Prompt("Why does checkout fail for zqxjkv?").
				Fail("go test ./...", "--- FAIL: TestTotal (0.00s)\n    cart_test.go:9: got 3, want 4\nFAIL").
				Edit("cart.go", "3", "4").Run("go test ./...", "ok  \tshop\t0.01s").
				Reply("The root cause was that the zqxjkv ledger rounds down, because it stores whole cents.").End())
			home.Play(home.NewSession("next", "shop").Start("startup").End())
			var kept []memory.Memory
			home.JSON(&kept, "shop", "list", "--status", "active")
			if len(kept) != 1 {
				t.Fatalf("kept %+v", kept)
			}
			holdOpen(t, home)
			home.Tacit("shop", "edit", kept[0].ID, "--content", "The vwqzjx ledger rounds down.")
			export := home.WriteFile("export.jsonl", home.Tacit("shop", "export"))
			if holding := home.FilesHolding(canaries[0]); len(holding) != 3 {
				t.Fatalf("before: the text is in %q, want the database, its log and the backup", holding)
			}

			home.Tacit("shop", map[string][]string{
				"memory":  {"forget", kept[0].ID},
				"session": {"forget", "--yes", "--session", kept[0].SourceRef},
				"project": {"forget", "--yes", "--project", "shop"},
			}[what]...)
			check := func(when string) {
				for _, canary := range canaries {
					if holding := home.FilesHolding(canary); len(holding) > 0 {
						t.Fatalf("%s: %s is in %q", when, canary, holding)
					}
				}
			}
			check("after forgetting")
			home.Tacit("shop", "import")
			check("after importing the history")
			if err := os.CopyFS(home.Path("copy"), os.DirFS(filepath.Join(home.ClaudeDir, "projects"))); err != nil {
				t.Fatal(err)
			}
			home.Tacit("shop", "import", home.Path("copy"))
			check("after importing a copy of the history")
			home.Tacit("shop", "import", export)
			check("after importing an earlier export")
			if !strings.Contains(home.Tacit("blog", "search", "markdown"), "Posts are written") {
				t.Error("another project's memory was lost")
			}
		})
	}
}

func TestScrubMasksWhatOlderRulesLetIn(t *testing.T) {
	t.Parallel()
	const password = "Zq8xJk2vWp91"
	home := testenv.NewHome(t)
	home.Repo("shop")
	home.Play(home.NewSession("db", "shop").Start("startup").Prompt("Which database?").
		Run("git commit -m PLACEHOLDER", "[main 1a2b3c4] done").
		Reply("We chose the replica at PLACEHOLDER because the primary is too busy.").End())
	db := holdOpen(t, home)
	for _, column := range [][2]string{
		{"memories", "content"}, {"memories", "gist"}, {"turns", "gist"}, {"events", "summary"}, {"occurrences", "summary"}, {"occurrences", "detail"},
	} {
		update := "UPDATE " + column[0] + " SET " + column[1] + " = replace(" + column[1] + ", 'PLACEHOLDER', ?)"
		if _, err := db.ExecContext(t.Context(), update, "postgres://app:"+password+"@db/shop"); err != nil {
			t.Fatal(err)
		}
	}
	var session, summary string
	err := db.QueryRowContext(t.Context(), "SELECT session_id, summary FROM events").Scan(&session, &summary)
	if _, hashErr := db.ExecContext(t.Context(), "UPDATE events SET content_hash = ?", memory.EventHash(session, "Bash", summary)); err != nil || hashErr != nil {
		t.Fatal(err, hashErr)
	}
	if out := home.Tacit("shop", "scrub", "--dry-run"); !strings.Contains(out, "Would mask secrets in 1 memory") || home.FilesHolding(password) == nil {
		t.Fatalf("the dry run said %q", out)
	}
	if out := home.Tacit("shop", "scrub"); !strings.Contains(out, "1 turn, 1 event") {
		t.Errorf("scrub said %q", out)
	}
	if holding := home.FilesHolding(password); holding != nil {
		t.Errorf("the password is still in %q", holding)
	}
	if out := home.Tacit("shop", "scrub") + home.Tacit("shop", "search", "replica"); !strings.Contains(out, "Nothing to mask") || !strings.Contains(out, "too busy") {
		t.Errorf("afterwards: %q", out)
	}
}

func TestForgettingATurnCountsItsNotes(t *testing.T) {
	t.Parallel()
	home := testenv.NewHome(t)
	shop := home.Repo("shop")
	home.Play(home.NewSession("one", shop).Start("startup").Prompt("Add a queue.").
		Reply("I changed three files in `shop/` for this.\n\nWe chose Postgres for the job queue, because jobs and orders must commit together.").End())
	var stored, listed []memory.Memory
	home.JSON(&stored, shop, "list")
	home.JSON(&listed, shop, "forget", "--form", "turn", "--dry-run")
	if said := home.Tacit(shop, "forget", "--form", "turn", "--yes"); len(stored) != 2 || len(listed) != 2 || !strings.Contains(said, "Erased 2 memories") {
		t.Errorf("of %d memories, the dry run listed %d, and then: %s", len(stored), len(listed), said)
	}
}
