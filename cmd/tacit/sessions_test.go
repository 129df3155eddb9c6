package main_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/tacit/tacit/internal/testenv"
)

func TestTheIDThatIsShownNamesOneSession(t *testing.T) {
	t.Parallel()
	home := testenv.NewHome(t)
	shop := home.Repo("shop")
	ids := []string{"01a2b610-eb0f-70e3-961f-06fb3d85a818", "01a2b610-8b4e-7712-9443-7b75731fbe3b", "ses_d49eabfffffeNzQTHy5jLI5OGP", "ses_d49ea80ffffeQWkiAG5e025G5e"}
	for _, id := range ids {
		home.Hook(fmt.Appendf(nil, `{"hook_event_name":"UserPromptSubmit","session_id":%q,"cwd":%q,"prompt":"Fix the cart"}`, id, shop))
	}
	rows := strings.Split(strings.TrimSpace(home.Tacit(shop, "sessions")), "\n")[1:]
	if len(rows) != len(ids) {
		t.Fatalf("listed %q", rows)
	}
	for _, row := range rows {
		shown := strings.Fields(row)[0]
		mustMatch(t, home.Tacit(shop, "session", shown), shown)
		mustMatch(t, home.Tacit(shop, "sessions", shown), shown)
	}
	mustMatch(t, home.Run(shop, "", "session", "ses_d49e").Stderr, ids[2]+".*"+ids[3])
}

func TestRecapTellsOfAFixedFailureWithNoErrorLine(t *testing.T) {
	t.Parallel()
	const command = "go test ./... | tail -3"
	home := testenv.NewHome(t)
	shop := home.Repo("shop")
	home.Play(home.NewSession("one", shop).Start("startup").Prompt("Make the suite green").
		Run(command, "FAIL\nFAIL\tex/shop\t0.01s\nFAIL").Edit("cart.go", "a", "b").Run(command, "ok  \tex/shop\t0.01s").Reply("Done.").End())
	mustMatch(t, home.Tacit(shop, "recap", "--since", "2000-01-01"), `Fixed\n  - Tests in ex/shop failed`)
}

func TestRecapLeavesOutWhatALaterSessionDealtWith(t *testing.T) {
	t.Parallel()
	home := testenv.NewHome(t)
	shop := home.Repo("shop")
	first := home.NewSession("one", shop).Start("startup").Prompt("Add CSV export to the orders page").Edit("export.go", "a", "b").
		Fail("go test ./...", "--- FAIL: TestExport\nFAIL").Reply("Added the CSV export.\n\nStill to do: add a header row to the CSV file.").End()
	home.Play(first)
	recapAfter := func(name, dir, task, command string) string {
		s := home.NewSession(name, dir)
		s.Now = first.Now.Add(time.Second)
		home.Play(s.Start("startup").Prompt(task).Edit("export.go", "b", "c").Run(command, "ok  \tex/shop\t0.01s").Reply("Done.").End())
		return home.Tacit(shop, "recap", "--all")
	}
	const header, open = "Add the header row to the CSV file", "last test run failed.*header row"
	mustMatch(t, recapAfter("elsewhere", home.Repo("blog"), header, "go test ./..."), open)
	mustMatch(t, recapAfter("unrelated", shop, "Rename the cart's total", "go test -run TestCart ./..."), open)
	if got := recapAfter("two", shop, header, "go test ./..."); strings.Contains(got, "Left open") {
		t.Errorf("got %s", got)
	}
}
