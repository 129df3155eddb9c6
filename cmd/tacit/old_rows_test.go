package main_test

import (
	"database/sql"
	"encoding/json"
	"net/http"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/tacit/tacit/internal/agent/claudecode/scripted"
	"github.com/tacit/tacit/internal/privacy"
	"github.com/tacit/tacit/internal/team/replica"
	"github.com/tacit/tacit/internal/testenv"
)

const oldSecret = "Qq91zzLk47ab"

// plantOldSecret puts a secret where the stored text has PLACEHOLDER, as rules of an earlier day would have let it in.
func plantOldSecret(t *testing.T, home *testenv.Home) *sql.DB {
	t.Helper()
	db := holdOpen(t, home)
	for table, columns := range map[string][]string{
		"memories": {"content", "gist", "title"}, "turns": {"gist", "detail"}, "fixes": {"problem", "remedy"},
		"events": {"summary"}, "occurrences": {"summary", "detail"},
	} {
		for _, column := range columns {
			update := "UPDATE " + table + " SET " + column + " = replace(" + column + ", 'PLACEHOLDER', ?)"
			if _, err := db.ExecContext(t.Context(), update, "senha="+oldSecret); err != nil {
				t.Fatal(err)
			}
		}
	}
	return db
}

func wantOldSecretMasked(t *testing.T, where, text string) {
	t.Helper()
	if strings.Contains(text, oldSecret) || !strings.Contains(text, privacy.SecretMask) {
		t.Errorf("%s: %s", where, text)
	}
}

func TestASecretInAnOldRowIsNeverHandedOut(t *testing.T) {
	const failure = "--- FAIL: TestTotal (0.00s)\n    cart_test.go:9: got 3, want 4\nFAIL"
	a := newAgent(t)
	home := a.home
	home.WriteFile("shop/cart.go", "package shop")
	home.Play(home.NewSession("fix", "shop").Start("startup").Prompt("Why does checkout fail?").
		Fail("go test ./...", failure).Edit("cart.go", "3", "4").Run("go test ./...", "ok  \tshop\t0.01s").
		Run("git commit -m PLACEHOLDER", "[main 1a2b3c4] done").
		Reply("The root cause was that the ledger in `cart.go` logs in with PLACEHOLDER and rounds down, because it stores whole cents.").End())
	home.Tacit("shop", "remember", "--type", "decision", "--file", "cart.go", "Regenerate this file with PLACEHOLDER set.")
	plantOldSecret(t, home)

	edit := scripted.Fields{"tool_name": "Edit", "tool_input": scripted.Fields{"file_path": filepath.Join(home.Path("shop"), "cart.go")}}
	for moment, session := range map[string]*scripted.Session{
		"prompt":  home.NewSession("b", "shop").Prompt("Why does the ledger round down to whole cents?"),
		"failure": home.NewSession("c", "shop").Fail("go test ./...", failure),
		"edit":    home.NewSession("d", "shop").Hook("PreToolUse", edit),
	} {
		wantOldSecretMasked(t, moment, home.Play(session)[0].Context)
	}
	wantOldSecretMasked(t, "MCP", a.call("recall", arguments{"query": "ledger cents"}, "ledger"))
	wantOldSecretMasked(t, "export", home.Tacit("shop", "export"))
	var sessions []struct{ ID, Summary string }
	home.JSON(&sessions, "shop", "sessions")
	wantOldSecretMasked(t, "session", home.Tacit("shop", "session", sessions[len(sessions)-1].ID, "--json"))
	if home.FilesHolding(oldSecret) == nil {
		t.Fatal("the rows were rewritten, so this tests nothing")
	}
	wantOldSecretMasked(t, "brief", home.Play(home.NewSession("a", "shop").Start("startup"))[0].Context)
}

func TestAServerMasksOldRowsAndRewritesThem(t *testing.T) {
	t.Parallel()
	home := testenv.NewHome(t)
	home.Repo("shop")
	home.Tacit("shop", "remember", "Deploy with PLACEHOLDER from the bastion.")
	token := strings.TrimSpace(home.Tacit(".", "token", "create", "me", "--admin"))
	db := plantOldSecret(t, home)
	server := home.Serve()
	for path, body := range map[string]arguments{
		"/api/brain/recall": {"namespace": "shop", "query": "bastion"},
		"/api/search":       {"query": "bastion"},
		replica.PullPath:    {"project": arguments{"name": "shop", "named": true}},
	} {
		var answer json.RawMessage
		postJSON(t, http.DefaultClient, server.URL+path, token, body, &answer)
		wantOldSecretMasked(t, path, string(answer))
	}
	for giveUp := time.Now().Add(time.Minute); ; time.Sleep(20 * time.Millisecond) {
		var content string
		if db.QueryRowContext(t.Context(), "SELECT content FROM memories").Scan(&content) == nil && !strings.Contains(content, oldSecret) {
			break
		}
		if time.Now().After(giveUp) {
			t.Fatalf("the row still says %q", content)
		}
	}
}

func TestOldRowsAreRewrittenUnasked(t *testing.T) {
	t.Parallel()
	for name, run := range map[string]func(*testenv.Home){
		"install":       func(home *testenv.Home) { home.Tacit("shop", "install", "--no-import") },
		"doctor":        func(home *testenv.Home) { home.Run("shop", "", "doctor", "--fix") },
		"upkeep":        func(home *testenv.Home) { home.Tacit("shop", "upkeep") },
		"session start": func(home *testenv.Home) { home.Play(home.NewSession("a", "shop").Start("startup")) },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			home := testenv.NewHome(t)
			home.Repo("shop")
			home.Tacit("shop", "remember", "Deploy with PLACEHOLDER from the bastion.")
			plantOldSecret(t, home)
			run(home)
			if holding := home.FilesHolding(oldSecret); holding != nil {
				t.Errorf("the secret is still in %q", holding)
			}
		})
	}
}

func TestAnImportIntoANewStoreLeavesNothingToScrub(t *testing.T) {
	t.Parallel()
	home := testenv.NewHome(t)
	home.Repo("shop")
	home.Run("shop", `[{"content": "Deploy from the bastion."}]`, "import", "-")
	var position string
	err := holdOpen(t, home).QueryRowContext(t.Context(), "SELECT value FROM meta WHERE name = 'scrubbed'").Scan(&position)
	if err != nil || !strings.Contains(position, `"done":true`) {
		t.Errorf("the scrub stands at %q: %v", position, err)
	}
}
