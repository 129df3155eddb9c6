package cli_test

import (
	"os"
	"strings"
	"testing"
	"time"

	"github.com/tacit/tacit/internal/agent/claudecode/scripted"
	"github.com/tacit/tacit/internal/testenv"
)

// unwatched writes a session's next turns to its transcript, with no hook running.
func unwatched(home *testenv.Home, s *scripted.Session, decision string) {
	s.Now, s.Tick = time.Now(), time.Microsecond
	s.Prompt("Settle it. #remember").Reply(decision).Prompt("Thanks.").Reply("Welcome.")
	home.Append(s.Transcript, s.Lines())
	s.Steps = nil
}

func TestWhatHappensWhileUninstalledIsNeverCaughtUp(t *testing.T) {
	t.Parallel()
	for name, comeBack := range map[string]func(*testenv.Home){
		"install": func(home *testenv.Home) { home.Tacit(".", "install", "--no-import") },
		"the plugin": func(home *testenv.Home) {
			home.WriteFile(userSettings, `{"enabledPlugins": {"tacit@tacit": true}}`)
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			home := testenv.NewHome(t)
			repo := home.Repo("shop")
			home.Tacit(".", "install")
			running := home.NewSession("running", repo)
			running.Tick = time.Microsecond
			home.Play(running.Start("startup").Prompt("Pick a queue. #remember").Reply("We chose Postgres for the queue."))

			home.Tacit(".", "uninstall")
			unwatched(home, running, "We decided to buy Zanzibar Ltd.")
			unwatched(home, home.NewSession("between", repo), "We decided to close the Quito office.")
			if examine(t, home, "--fix"); strings.Contains(home.ReadFile(userSettings), "tacit") {
				t.Error("doctor undid the uninstall")
			}

			comeBack(home)
			home.Play(home.NewSession("next", repo).Start("startup"))
			unwatched(home, home.NewSession("missed", repo), "We decided to deploy on Tuesdays.")
			examine(t, home, "--fix")
			wantText(t, home.Tacit(repo, "export"), "Postgres", "Tuesdays")
			if files := append(home.FilesHolding("Zanzibar"), home.FilesHolding("Quito")...); files != nil {
				t.Errorf("what was said while uninstalled is in %v", files)
			}
			home.Tacit(".", "import")
			wantText(t, home.Tacit(repo, "export"), "Zanzibar", "Quito")
		})
	}
}

func TestAnUpgradeStillCatchesUp(t *testing.T) {
	t.Parallel()
	home := testenv.NewHome(t)
	repo := home.Repo("shop")
	home.Tacit(".", "install")
	unwatched(home, home.NewSession("missed", repo), "We decided to deploy on Tuesdays.")
	home.Tacit(".", "install", "--no-import")
	if f, _ := findingWith(examine(t, home).Findings, "1 transcript is not caught up"); !f.Fixable {
		t.Errorf("got %+v", f)
	}
	examine(t, home, "--fix")
	wantText(t, home.Tacit(repo, "export"), "Tuesdays")
	wantText(t, home.Tacit(".", "doctor"), "all are caught up", "last at ")
}

func TestUninstallLeavesTheUsersOwnEmptyListsAndFiles(t *testing.T) {
	t.Parallel()
	files := map[string]string{
		".codex/hooks.json": `{"hooks":{"Stop":[]}}`, ".codex/config.toml": "",
		".gemini/settings.json": "{\r\n    \"mcpServers\": {},\r\n    \"hooks\": {}\r\n}\r\n", ".claude/settings.json": `{"hooks": {}}`,
	}
	home := testenv.NewHome(t)
	for path, content := range files {
		home.WriteFile(path, content)
	}
	home.Tacit(".", "install")
	home.Tacit(".", "install")
	home.Tacit(".", "uninstall")
	for path, content := range files {
		if got := home.ReadFile(path); got != content {
			t.Errorf("%s is left as %q", path, got)
		}
	}

	// What was saved for one install does not outlast it.
	hooks := home.Path(".codex/hooks.json")
	if err := os.Remove(hooks); err != nil {
		t.Fatal(err)
	}
	home.Tacit(".", "install")
	home.Tacit(".", "uninstall")
	if _, err := os.Stat(hooks); err == nil {
		t.Error("a file that the install made is left")
	}
}

func TestUninstallRemovesTheFilesThatInstallMade(t *testing.T) {
	t.Parallel()
	home := testenv.NewHome(t)
	repo := home.Repo("shop")
	for range 2 {
		home.Tacit(repo, "install", "--scope", "project", "--agent", "claude,codex,gemini,opencode", "--allow-recall")
	}
	home.Tacit(repo, "uninstall")
	if left := home.Git(repo, "status", "--short", "-uall"); strings.TrimSpace(left) != "" {
		t.Errorf("left:\n%s", left)
	}
}

func TestUninstallLeavesTheUsersOwnEntriesForTacit(t *testing.T) {
	t.Parallel()
	files := map[string]string{
		".codex/config.toml":    "[mcp_servers.tacit] # mine\ncommand = \"tacit\"\nargs = [\"mcp\", \"--dir\", \"/x\"]\n",
		".gemini/settings.json": `{"mcpServers":{"tacit":{"command":"tacit","args":["mcp"]}}}`,
		".claude/settings.json": `{"permissions":{"allow":["mcp__tacit__recall","Bash(ls)"]}}`,
	}
	home := testenv.NewHome(t)
	for path, content := range files {
		home.WriteFile(path, content)
	}
	home.Tacit(".", "install")
	home.Tacit(".", "install", "--allow-recall")
	for range 2 {
		home.Tacit(".", "uninstall")
		for path, content := range files {
			if got := home.ReadFile(path); got != content {
				t.Errorf("%s is left as %q", path, got)
			}
		}
	}
}
