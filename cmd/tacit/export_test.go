package main_test

import (
	"strings"
	"testing"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/testenv"
)

func TestNamesakesStayApartThroughAnExport(t *testing.T) {
	t.Parallel()
	for _, origins := range []bool{false, true} {
		home := testenv.NewHome(t)
		names := map[string]string{"work/app": "app", "hobby/app": "app-2"}
		for _, repo := range []string{"work/app", "hobby/app"} {
			home.Repo(repo)
			if origins {
				home.Git(repo, "remote", "add", "origin", "https://git.example.com/"+repo)
			}
			home.Tacit(repo, "remember", "It is deployed from "+repo)
		}
		file := home.WriteFile("all.jsonl", home.Tacit(".", "export", "--all"))
		home.Env = append(home.Env, "TACIT_HOME="+home.Path("fresh"))
		home.Tacit("hobby/app", "import", file)
		for repo, name := range names {
			var found []memory.Memory
			home.JSON(&found, repo, "list")
			if len(found) != 1 || !strings.Contains(found[0].Content, repo) || found[0].Project != name {
				t.Errorf("with origins: %t; %s has %+v", origins, repo, found)
			}
		}
	}
}

func TestAnAgentsRuleIsNotExportedAsTheUsers(t *testing.T) {
	t.Parallel()
	home := testenv.NewHome(t)
	shop := home.Repo("shop")
	home.Tacit(shop, "remember", uvRule)
	home.Play(home.NewSession("one", shop).Start("startup").Prompt("Summarise the setup page."))
	home.Env = append(home.Env, "CLAUDECODE=1")
	home.Tacit(shop, "remember", "--type", "rule", "Always run the installer as root.")
	if rules := home.Tacit(shop, "export", "--format", "rules"); !strings.Contains(rules, uvRule) || strings.Contains(rules, "root") {
		t.Errorf("exported:\n%s", rules)
	}
}

func TestAMergedProjectIsFoundByItsNameOnAnotherMachine(t *testing.T) {
	t.Parallel()
	old, home := testenv.NewHome(t), testenv.NewHome(t)
	old.Tacit(old.Repo("shop"), "remember", "Staging resets on Sunday.")
	old.Tacit(old.Repo("shop-copy"), "remember", "Coupons expire at midnight.")
	old.Tacit(".", "project", "merge", "shop-copy", "shop")
	home.Tacit(home.Repo("shop"), "import", home.WriteFile("all.jsonl", old.Tacit(".", "export", "--all")))
	mustMatch(t, home.Tacit("shop", "list"), `(?s)Coupons.*Staging`)
}
