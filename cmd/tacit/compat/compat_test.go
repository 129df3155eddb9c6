// Package compat_test runs the last release's own binary beside this build, and holds this one to what that one stored and printed.
package compat_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/tacit/tacit/internal/testenv"
)

const (
	failure = "--- FAIL: TestTotal (0.00s)\n    cart_test.go:9: got 1998, want 1999\nFAIL"
	cause   = "The root cause was that `Total` in cart.go summed prices as floats and truncated them, so I changed it to integer cents."
)

// useTacit fills a home with one of everything: sessions, drafts, a known fix, and memories that were edited, replaced and forgotten.
func useTacit(t *testing.T, home *testenv.Home) {
	home.Repo("shop")
	home.WriteFile("shop/cart.go", "package shop")
	home.Tacit("shop", "install", "--no-import")
	home.Play(home.NewSession("fix", "shop").Start("startup").Prompt("Why is the total a cent short? #remember").
		Fail("go test ./...", failure).Edit("cart.go", "float64", "int").Run("go test ./...", "ok  \tshop\t0.01s").Reply(cause).End())
	home.Tacit("shop", "import", filepath.Join(testenv.ModuleRoot(t), "testdata", "recordings", "recurring-error"))
	remember(home, "We chose Redis for the queue.")
	remember(home, "We moved from Redis to Postgres for the queue.")
	home.Tacit("shop", "edit", remember(home, "--tag", "ops", "--file", "cart.go", "Deploys need the VPN."), "--pin", "--content", "Deploys need the office VPN.")
	home.Tacit("shop", "forget", remember(home, "The staging host is called heron."))
	home.Tacit("shop", "config", "set", "promotion.maxPerSession", "4")
	home.Tacit("shop", "token", "create", "laptop", "--write", "shop")
	home.Run("shop", "hunter2-hunter2", "vault", "put", "deploy-key")
}

func wantIn(t *testing.T, what, text, want string) {
	t.Helper()
	if !strings.Contains(text, want) {
		t.Errorf("%s lacks %q:\n%s", what, want, text)
	}
}

func releaseHome(t *testing.T) *testenv.Home {
	home := testenv.NewHome(t)
	home.Binary = testenv.Release(t)
	return home
}

func idsOf(home *testenv.Home, args ...string) (ids []string) {
	var rows []struct{ ID string }
	home.JSON(&rows, "shop", args...)
	for _, row := range rows {
		ids = append(ids, row.ID)
	}
	return ids
}

func remember(home *testenv.Home, args ...string) (id string) {
	var kept struct{ ID string }
	home.JSON(&kept, "shop", append([]string{"remember"}, args...)...)
	return kept.ID
}
