package main_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/testenv"
)

func TestWhatTheAgentLoadedIsNotInjected(t *testing.T) {
	t.Parallel()
	home := testenv.NewHome(t)
	shop := home.Repo("shop")
	injected := map[string]bool{
		"Always write dates in ISO format.":      false, // the user's own CLAUDE.md
		"Never edit generated protobuf files.":   false, // with other markup, in a file saved on Windows
		"Always wrap errors with their context.": false, // imported
		"Never log customer addresses.":          false, // a rules file
		"Never commit unless I ask.":             false, // imported from the home folder
		"Always write changelogs in English.":    false, // behind a label
		"Always sign release tags.":              false, // in a table
		"Always vendor new dependencies.":        true,  // in its column of what not to do
		"Always indent with tabs.":               true,  // its label disowns it
		"Never mock the database.":               true,  // the file says it only of some tests
		"Use pnpm, not npm.":                     true,  // the file says the opposite
		"Always sort imports by name.":           true,  // a rule for some paths is not loaded yet
		"Never skip the linter.":                 true,  // in a comment
		"Always squash feature branches.":        true,  // AGENTS.md counts only where there is no CLAUDE.md
	}
	for rule := range injected {
		home.Tacit(shop, "remember", "--type", "rule", rule)
	}
	home.Tacit(shop, "config", "set", "recall.brief.maxMemories", "10")
	var rows strings.Builder // more rules than a brief holds, so those that are exported must not take its room
	for i := range 10 {
		fmt.Fprintf(&rows, `{"type":"rule","form":"note","importance":1,"content":"Never restart worker %d by hand."}`+"\n", i)
	}
	home.Tacit(shop, "import", home.WriteFile("rows.jsonl", rows.String()))
	exported := regexp.MustCompile(`(?m)^.*worker.*\n`).FindAllString(home.Tacit(shop, "export", "--format", "rules"), -1)
	injected["worker"] = false

	home.WriteFile(".claude/CLAUDE.md", "Always write dates in ISO format.\n@~/my-rules.md\n")
	home.WriteFile("my-rules.md", "Never commit unless I ask.\n\n- **Changelog**: Always write changelogs in English.\n- Bad: Always indent with tabs.\n"+
		"- In integration tests: Never mock the database.\n\n| Do | Don't |\n|--|--|\n| Always sign release tags | Always vendor new dependencies |\n")
	home.WriteFile("shop/CLAUDE.md", "\ufeff* **Never** edit the generated protobuf files\r\n* Use npm, not pnpm.\r\n\r\n@docs/style.md\r\n"+
		"<!--\r\nNever skip the linter.\r\n-->\r\n"+strings.Join(exported, ""))
	home.WriteFile("shop/docs/style.md", "@../CLAUDE.md\n\nKeep functions short. Always wrap errors with their context.\n")
	home.WriteFile("shop/.claude/rules/privacy/logs.md", "- Never log customer addresses.\n")
	home.WriteFile("shop/.claude/rules/go.md", "---\npaths: [\"*.go\"]\n---\nAlways sort imports by name.\n")
	home.WriteFile("shop/AGENTS.md", "Always squash feature branches.\n")

	_, got := told(home.Play(home.NewSession("claude", shop).Start("startup").Prompt("May I edit the generated protobuf files?")))
	for rule, want := range injected {
		if strings.Contains(got, rule) != want {
			t.Errorf("%q injected: %v, want %v:\n%s", rule, !want, want, got)
		}
	}
}

func TestImportReadsTheAgentsOwnMemory(t *testing.T) {
	t.Parallel()
	home := testenv.NewHome(t)
	shop := home.Repo("my_shop.v2")
	folder := filepath.Join(home.ClaudeDir, "projects", regexp.MustCompile(`[^a-zA-Z0-9]`).ReplaceAllString(shop, "-"), "memory")
	write := func(name, content string) string { return home.WriteFile(filepath.Join(folder, name), content) }
	write("MEMORY.md", "# Memory\n\n- [Ledger](ledger.md) — who numbers invoices\n- [Deploys](deploys.md) — how\n\n## Tests\n- The suite needs a running Redis on port 6380.\n")
	write("ledger.md", "---\r\nname: ledger\r\nmetadata:\r\n  type: project\r\n---\r\nThe ledger numbers invoices at postgres://app:Zq8xJk2vWp91@db/shop today.\r\n")
	deploys := write("deploys.md", "---\nname: deploys\n---\nDeploys go out through Argo. "+strings.Repeat("Each stage waits for the one before it. ", 10)+"Rollbacks use the zebra script.\n")
	write("user.md", "---\ntype: user\n---\nThe user is a backend engineer who is new to React.\n")
	notes := func() map[string]memory.Memory {
		var all []memory.Memory
		home.JSON(&all, shop, "list", "--form", "note")
		byFile := map[string]memory.Memory{}
		for _, m := range all {
			byFile[filepath.Base(m.SourceRef)] = m
			if m.WrittenBy != memory.ByAgent || m.Agent != "claude" || len(m.Content) > memory.MaxNoteChars {
				t.Errorf("not a note by the agent: %+v", m)
			}
		}
		return byFile
	}

	mustMatch(t, home.Tacit(".", "import"), `1 folder of the agent's own memory, with 4 new notes`)
	mustMatch(t, home.Tacit(".", "import"), `with 0 new notes`)
	got := notes()
	if len(got) != 4 || got["user.md"].Scope != memory.ScopePersonal || got["MEMORY.md"].Content != "Tests: The suite needs a running Redis on port 6380." {
		t.Errorf("imported %+v", got)
	}
	mustMatch(t, home.Tacit(shop, "search", "zebra"), `Argo`)
	if holding := home.FilesHolding("Zq8xJk2vWp91"); len(holding) > 0 {
		t.Errorf("a password is in %v", holding)
	}

	// Claude Code has them already; another agent does not.
	if _, brief := told(home.Play(home.NewSession("claude", shop).Start("startup"))); strings.Contains(brief, "Redis") || strings.Contains(brief, "Argo") {
		t.Errorf("Claude Code got its own memory:\n%s", brief)
	}
	payload := fmt.Sprintf(`{"hook_event_name":"SessionStart","source":"startup","session_id":"other","cwd":%q}`, shop)
	home.WriteFile("my_shop.v2/AGENTS.md", "Tests: The suite needs a running Redis on port 6380.\n")
	if brief := home.Run(shop, payload, "hook", "--agent", "codex").Stdout; !strings.Contains(brief, "Argo") || strings.Contains(brief, "Redis") {
		t.Errorf("Codex got %s, want what its AGENTS.md lacks", brief)
	}

	// The notes follow the folder, and what was forgotten stays so.
	home.Tacit(shop, "forget", got["MEMORY.md"].ID)
	write("ledger.md", "---\nname: ledger\n---\nThe billing service numbers invoices.\n")
	if err := os.Remove(deploys); err != nil {
		t.Fatal(err)
	}
	home.Tacit(".", "import", folder)
	if got := notes(); len(got) != 2 || got["ledger.md"].Content != "The billing service numbers invoices." || len(home.FilesHolding("zebra script")) > 0 {
		t.Errorf("after the changes: %+v", got)
	}
}

func TestLinkedRulesAreLoadedOnlyFromWithinTheProject(t *testing.T) {
	t.Parallel()
	const inside, outside = "Always use pnpm for installs.", "Never push to the release branch."
	home := testenv.NewHome(t)
	shop := home.Repo("shop")
	home.WriteFile("shop/.claude/rules/empty.md", "")
	for folder, rule := range map[string]string{"shop/shared": inside, "elsewhere": outside} {
		home.Tacit(shop, "remember", "--type", "rule", rule)
		home.WriteFile(folder+"/rule.md", rule)
		if err := os.Symlink(home.Path(folder), home.Path("shop/.claude/rules/"+filepath.Base(folder))); err != nil {
			t.Skip("no symbolic links here:", err)
		}
	}
	if _, got := told(home.Play(home.NewSession("claude", shop).Start("startup"))); strings.Contains(got, inside) || !strings.Contains(got, outside) {
		t.Errorf("told %s", got)
	}
}

func TestARuleOfSeveralLinesKeepsItsStepsAndItsCommand(t *testing.T) {
	t.Parallel()
	home := testenv.NewHome(t)
	shop := home.Repo("shop")
	home.Tacit(shop, "remember", "--type", "rule", "Before a release:\n1. ask @lead\n2. bump VERSION\n\n```sh\nmake check\nmake release @all\n```")
	_, brief := told(home.Play(home.NewSession("before", shop).Start("startup")))
	mustMatch(t, brief, "bump VERSION `make check` `make release @all`")
	exported := home.Tacit(shop, "export", "--format", "rules")
	if want := "- Before a release:\n  1. ask `@lead`\n  2. bump VERSION\n\n  ```sh\n  make check\n  make release @all\n  ```\n"; !strings.HasSuffix(exported, want) {
		t.Errorf("exported:\n%s", exported)
	}
	home.WriteFile("shop/CLAUDE.md", exported)
	if _, brief := told(home.Play(home.NewSession("after", shop).Start("startup"))); strings.Contains(brief, "VERSION") {
		t.Errorf("told again: %s", brief)
	}
}

func TestAListOfMemoriesKeepsItsFactsAndNothingPrivate(t *testing.T) {
	t.Parallel()
	home := testenv.NewHome(t)
	shop := home.Repo("shop")
	file := home.WriteFile("memory/MEMORY.md", "# Memory\n\n- [Deploys](deploys.md) — how a release goes out\n\n## Building the shop\n"+
		"- Releases are cut by hand (see RELEASING.md).\n- Follow the [style guide](docs/STYLE.md) for errors.\n- Test command:\n```sh\nmake test DB=pg\n```\n\n"+
		"| service | port |\n|--|--|\n| api | 8080 |\n\n<private>\n\nAlice earns a zebra a year in salary.\n\nCarol is away with a zebra until March.\n\n</private>\n")
	home.Tacit(shop, "import", "--project", "shop", filepath.Dir(file))
	var notes []memory.Memory
	home.JSON(&notes, shop, "list", "--all")
	var got []string
	for _, m := range notes {
		got = append(got, strings.TrimPrefix(m.Content, "Building the shop: "))
	}
	slices.Sort(got)
	want := []string{"Follow the style guide for errors.", "Releases are cut by hand (see RELEASING.md).", "Test command: `make test DB=pg`", "service: api; port: 8080"}
	if !slices.Equal(got, want) || home.FilesHolding("zebra") != nil {
		t.Errorf("imported %q", got)
	}
}
