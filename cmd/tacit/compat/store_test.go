package compat_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tacit/tacit/internal/testenv"
)

// lost names what was in the old JSON and is missing or different in the new. New fields are no loss.
func lost(path string, old, now any) (losses []string) {
	switch old := old.(type) {
	case map[string]any:
		fields, _ := now.(map[string]any)
		for name, value := range old {
			losses = append(losses, lost(path+"."+name, value, fields[name])...)
		}
	case []any:
		items, isList := now.([]any)
		if !isList || len(items) != len(old) {
			return []string{fmt.Sprintf("%s was %v, and is %v", path, old, now)}
		}
		for i := range old {
			losses = append(losses, lost(fmt.Sprintf("%s[%d]", path, i), old[i], items[i])...)
		}
	default:
		if old != now {
			return []string{fmt.Sprintf("%s was %v, and is %v", path, old, now)}
		}
	}
	return losses
}

func TestTheLastReleasesStoreOpensWhole(t *testing.T) {
	t.Parallel()
	home := releaseHome(t)
	useTacit(t, home)
	everything := []string{"list", "--all", "--status", "all", "--limit", "0"}
	commands := [][]string{
		everything, {"list", "--tag", "ops"}, {"review", "list", "--all"}, {"sessions", "--all"}, {"token", "list"}, {"vault", "list"}, {"vault", "log"},
	}
	for _, id := range idsOf(home, everything...) {
		commands = append(commands, []string{"show", id})
	}
	for _, id := range idsOf(home, "sessions", "--all") {
		commands = append(commands, []string{"session", id})
	}
	read := func() map[string]any {
		printed := map[string]any{}
		for _, args := range commands {
			var value any
			home.JSON(&value, "shop", args...)
			printed[strings.Join(args, " ")] = value
		}
		return printed
	}
	old, exported := read(), home.WriteFile("old.jsonl", home.Tacit("shop", "export", "--all"))

	home.Binary = ""
	for _, loss := range lost("tacit ", old, read()) {
		t.Error(loss)
	}
	wantIn(t, "the setting", home.Tacit("shop", "config", "get", "promotion.maxPerSession"), "4")
	wantIn(t, "the secret", home.Tacit("shop", "vault", "reveal", "deploy-key"), "hunter2-hunter2")
	wantIn(t, "a search", home.Tacit("shop", "search", "what runs the queues?"), "Postgres")
	wantIn(t, "the brief", home.Play(home.NewSession("next", "shop").Start("startup"))[0].Context, "office VPN")
	wantIn(t, "the known fix", home.Play(home.NewSession("again", "shop").Fail("go test ./...", failure))[0].Context, "cart.go")
	home.Tacit("shop", "install")
	home.Tacit("shop", "doctor")

	fresh := testenv.NewHome(t)
	fresh.Repo("shop")
	fresh.Tacit("shop", "import", exported)
	var restored any
	fresh.JSON(&restored, "shop", everything...)
	for _, loss := range lost("the restored export", old[strings.Join(everything, " ")], restored) {
		t.Error(loss)
	}
}
