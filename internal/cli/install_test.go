package cli_test

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/tacit/tacit/internal/testenv"
)

const (
	userSettings = ".claude/settings.json"
	clientState  = ".claude/.claude.json"
)

const ownSettings = `{
    "zebra": "<first> & foremost",
    "hooks": {
        "Stop": [
            { "hooks": [ { "type": "command", "command": "notify-send done; tacit hook" } ] }
        ],
        "Notification": []
    },
    "big": 12345678901234567890
}
`

func wantText(t *testing.T, text string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(text, want) {
			t.Errorf("no %q in:\n%s", want, text)
		}
	}
}

type registeredHook struct {
	Command string
	Args    []string
}

func registeredHooks(t *testing.T, text, event string) []registeredHook {
	t.Helper()
	var settings struct {
		Hooks map[string][]struct{ Hooks []registeredHook }
	}
	if err := json.Unmarshal([]byte(text), &settings); err != nil {
		t.Fatal(err)
	}
	var hooks []registeredHook
	for _, group := range settings.Hooks[event] {
		hooks = append(hooks, group.Hooks...)
	}
	return hooks
}

// runStartHook runs the SessionStart hook of some settings in a shell, as the client does, in the repository "shop".
func runStartHook(t *testing.T, home *testenv.Home, shell, settings string) testenv.Result {
	t.Helper()
	payload, _ := json.Marshal(map[string]string{"hook_event_name": "SessionStart", "session_id": rand.Text(), "cwd": home.Path("shop")})
	command := home.Program("shop", testenv.Require(t, shell), "-c", registeredHooks(t, settings, "SessionStart")[0].Command)
	command.Stdin = bytes.NewReader(payload)
	return home.Finish(command)
}

// wantHookWorks checks that the hook of some settings hands back a memory of this home.
func wantHookWorks(t *testing.T, home *testenv.Home, shell, settings string) {
	t.Helper()
	const fact = "We chose Postgres for the Zürich queue because jobs and orders must commit together."
	home.Tacit(home.Repo("shop"), "remember", fact)
	result := runStartHook(t, home, shell, settings)
	if !json.Valid([]byte(result.Stdout)) || !strings.Contains(result.Stdout, fact) || result.Stderr != "" || result.ExitCode != 0 {
		t.Errorf("the hook gave %+v", result)
	}
}

func TestInstallKeepsTheUsersSettingsAndUninstallRestoresThem(t *testing.T) {
	home := testenv.NewHome(t)
	home.Env = append(home.Env, "TACIT_HOME="+home.Path("my data"))
	const state = "{\n  \"numStartups\": 3,\n  \"mcpServers\": {\n    \"other\": {\"command\": \"x\"}\n  }\n}"
	home.WriteFile(userSettings, ownSettings)
	home.WriteFile(clientState, state)

	wantText(t, home.Tacit(".", "install"), "Installed tacit", "Registered the hooks", "Registered the MCP server", "not on your PATH")
	installed := home.ReadFile(userSettings)
	wantText(t, installed, `"zebra": "<first> & foremost"`, "12345678901234567890", "notify-send")
	wantText(t, home.ReadFile(clientState), `"other"`, `"mcp"`)
	wantHookWorks(t, home, "sh", installed)

	home.Env = append(home.Env, "PATH="+home.Path("my data/bin"))
	wantText(t, home.Tacit(".", "install"), "nothing changed", "is on your PATH")
	backups, _ := filepath.Glob(home.Path(userSettings) + "*.bak")
	if home.ReadFile(userSettings) != installed || len(backups) != 1 || home.ReadFile(backups[0]) != ownSettings {
		t.Errorf("after a second run the backups are %v and the settings:\n%s", backups, home.ReadFile(userSettings))
	}

	wantText(t, home.Tacit(".", "uninstall"), "Removed the hooks", "memories stay")
	if home.ReadFile(userSettings) != ownSettings || home.ReadFile(clientState) != state {
		t.Errorf("left behind:\n%s\n%s", home.ReadFile(userSettings), home.ReadFile(clientState))
	}
	wantText(t, home.ReadFile("my data/tacit.db"), "SQLite format 3")
}

func TestInstallKeepsLinkAndPermissions(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no permission bits")
	}
	home := testenv.NewHome(t)
	target := home.WriteFile("dotfiles/claude.json", "{}")
	home.WriteFile(clientState, "{}")
	if os.Chmod(target, 0o664) != nil || os.Symlink("../dotfiles/claude.json", home.Path(userSettings)) != nil {
		t.Fatal("cannot prepare the link")
	}
	home.Tacit(".", "install")
	wantText(t, home.ReadFile(target), "SessionStart")
	if info, err := os.Stat(target); err != nil || info.Mode().Perm() != 0o664 {
		t.Errorf("permissions: %v, %v", info.Mode(), err)
	}
	if _, err := os.Readlink(home.Path(userSettings)); err != nil {
		t.Error(err)
	}
}

func TestInstallRefusesWhatItCannotRead(t *testing.T) {
	for name, c := range map[string]struct{ file, text, want string }{
		"settings":      {userSettings, "{\n\"a\": 1\n\"b\": 2}", "settings.json:3:"},
		"state":         {clientState, "{\n\"a\": }", ".claude.json:2:"},
		"hooks as list": {userSettings, "{\n\"hooks\": []}", `settings.json:2: "hooks" must be an object`},
		"other program": {".tacit/bin/" + testenv.Executable("tacit"), "#!/bin/sh", "another program"},
	} {
		t.Run(name, func(t *testing.T) {
			home := testenv.NewHome(t)
			home.WriteFile(c.file, c.text)
			result := home.Run(".", "", "install")
			wantText(t, result.Stderr, c.want)
			others, _ := filepath.Glob(filepath.Join(home.ClaudeDir, "*"))
			if result.ExitCode != 1 || home.ReadFile(c.file) != c.text || len(others) > 1 {
				t.Errorf("exit status %d, files %v", result.ExitCode, others)
			}
		})
	}
}

func TestInstallKeepsCommentsAndSaysThatTheClientRejectsThem(t *testing.T) {
	home := testenv.NewHome(t)
	const settings = "\ufeff{\r\n  // mine\r\n\r\n  \"model\": \"opus\",\r\n}\r\n"
	home.WriteFile(userSettings, settings)
	wantText(t, home.Run(".", "", "install").Stderr, "comments or trailing commas")
	wantText(t, home.ReadFile(userSettings), "// mine", "\"SessionStart\": [\r\n")
	home.Tacit(".", "uninstall")
	if got := home.ReadFile(userSettings); got != settings {
		t.Errorf("got %q", got)
	}
}

func TestInstallDryRunWritesNothing(t *testing.T) {
	home := testenv.NewHome(t)
	wantText(t, home.Tacit(".", "install", "--dry-run"), "Would install", "Would register the hooks", "Would register the MCP server")
	if entries, _ := os.ReadDir(home.Dir); len(entries) != 1 {
		t.Errorf("the home now has %v", entries)
	}
}

func TestInstallWithDefaultFolders(t *testing.T) {
	home := testenv.NewHome(t)
	home.Env = append(home.Env, "TACIT_HOME=", "CLAUDE_CONFIG_DIR=")
	home.Tacit(".", "install")
	wantText(t, home.ReadFile(".claude.json"), `"mcp"`)
	wantText(t, home.Finish(home.Program(".", home.Path(".local/bin/tacit"), "version")).Stdout, "tacit ")
	wantHookWorks(t, home, "sh", home.ReadFile(userSettings))
	wantText(t, home.Run(".", "", "install", "--scope", "project").Stderr, "run this in a repository")
}

func TestInstallReplacesOldRegistrations(t *testing.T) {
	home := testenv.NewHome(t)
	home.WriteFile(userSettings, `{"hooks": {
		"Stop": [{"hooks": [{"command": "'/old place/tacit' hook"}, {"command": "mine"}]}, {"hooks": [{"command": "/old/tacit", "args": ["hook"]}]}],
		"PostToolBatch": [{"hooks": [{"command": "tacit hook"}]}]}}`)
	home.WriteFile(clientState, `{"mcpServers": {"tacit": {"command": "/old/tacit", "args": ["mcp"], "env": {"A": "kept"}}}}`)
	home.Tacit(".", "install")
	settings, state := home.ReadFile(userSettings), home.ReadFile(clientState)
	if hooks := registeredHooks(t, settings, "Stop"); len(hooks) != 2 || hooks[0].Command != "mine" || strings.Contains(settings+state, "/old") || strings.Contains(settings, "Batch") {
		t.Errorf("got\n%s\n%s", settings, state)
	}
	wantText(t, state, "kept")
}

func TestInstallLeavesATeamServerOfTheSameName(t *testing.T) {
	home := testenv.NewHome(t)
	const state = `{"mcpServers": {"tacit": {"type": "http", "url": "http://127.0.0.1:1/mcp"}}}`
	home.WriteFile(clientState, state)
	home.Tacit(".", "install")
	home.Tacit(".", "uninstall")
	if got := home.ReadFile(clientState); got != state {
		t.Errorf("got %s", got)
	}
}

func TestInstallInARepository(t *testing.T) {
	home := testenv.NewHome(t)
	repo := home.Repo("app")
	home.WriteFile("app/sub/x", "")
	home.Tacit("app/sub", "install", "--scope", "project")
	shared := home.ReadFile("app/.claude/settings.json") + home.ReadFile("app/.mcp.json")
	if strings.Contains(shared, filepath.Base(filepath.Dir(home.Dir))) {
		t.Errorf("a shared file names the home:\n%s", shared)
	}
	home.Tacit(repo, "install", "--scope", "local")
	wantText(t, home.ReadFile("app/.claude/settings.local.json"), "SessionEnd")
	wantText(t, home.ReadFile(clientState), `"projects"`, filepath.ToSlash(repo))

	home.Tacit(repo, "uninstall")
	for _, file := range []string{"app/.claude/settings.json", "app/.claude/settings.local.json", "app/.mcp.json", clientState} {
		if text, _ := os.ReadFile(home.Path(file)); strings.Contains(string(text), "tacit") {
			t.Errorf("%s still has %s", file, text)
		}
	}
	if strays, _ := filepath.Glob(home.Path("app/.claude/*.bak")); strays != nil {
		t.Errorf("backups in the repository: %v", strays)
	}
}
