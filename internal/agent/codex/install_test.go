package codex_test

import (
	"os"
	"strings"
	"testing"

	"github.com/pelletier/go-toml/v2"

	"github.com/tacit/tacit/internal/testenv"
)

const hooksFile, configFile = ".codex/hooks.json", ".codex/config.toml"

func wantText(t *testing.T, text string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(text, want) {
			t.Errorf("%q is missing from:\n%s", want, text)
		}
	}
}

func serverCommand(t *testing.T, home *testenv.Home) string {
	t.Helper()
	var config struct {
		Servers map[string]struct{ Command string } `toml:"mcp_servers"`
	}
	if err := toml.Unmarshal([]byte(strings.TrimPrefix(home.ReadFile(configFile), "\uFEFF")), &config); err != nil {
		t.Fatal(err)
	}
	return config.Servers["tacit"].Command
}

func TestUninstallLeavesTheFilesAsTheyWere(t *testing.T) {
	t.Parallel()
	const hooks = "{\n\t\"description\": \"mine\",\n\t\"hooks\": {\"Stop\": [{\"hooks\": [{\"type\": \"command\", \"command\": \"say done\"}]}]}\n}\n"
	const config = "# Mine.\nmodel = 'x' # the best\nnotes = '''\n[mcp_servers.tacit]\n'''\n\n[mcp_servers.db]\ncommand = \"db\"\n\n# The end.\n"
	for name, saved := range map[string]string{
		"plain": config, "from Windows": "\uFEFF" + strings.ReplaceAll(config, "\n", "\r\n"), "no last line end": strings.TrimSpace(config), "blank lines": config + "\n\n",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			home := testenv.NewHome(t)
			home.WriteFile(hooksFile, hooks)
			home.WriteFile(configFile, saved)
			wantText(t, home.Tacit(".", "install"), "trust Tacit's hooks")
			if got := home.ReadFile(configFile); !strings.HasPrefix(got, saved) || serverCommand(t, home) == "" || strings.Contains(got, "trusted_hash") {
				t.Errorf("config.toml:\n%s", got)
			}
			if got := home.ReadFile(hooksFile); strings.Index(got, "say done") > strings.Index(got, "--agent codex") {
				t.Errorf("the user's hook has lost its place:\n%s", got)
			}
			wantText(t, home.Tacit(".", "install"), "nothing changed")
			home.Tacit(".", "uninstall")
			if home.ReadFile(hooksFile) != hooks || home.ReadFile(configFile) != saved {
				t.Errorf("left:\n%s\n%q", home.ReadFile(hooksFile), home.ReadFile(configFile))
			}
		})
	}
}

func TestUninstallRemovesTheFilesThatInstallMade(t *testing.T) {
	t.Parallel()
	home := testenv.NewHome(t)
	home.Env = append(home.Env, "CODEX_HOME="+home.Path("elsewhere"))
	home.Tacit(".", "install", "--agent", "codex")
	wantText(t, home.ReadFile("elsewhere/hooks.json"), "SessionEnd")
	home.Tacit(".", "uninstall")
	if left, err := os.ReadDir(home.Path("elsewhere")); err != nil || len(left) > 0 {
		t.Errorf("left %v, %v", left, err)
	}
}

func TestAnInlineTableOfServersGetsAdviceThatWorks(t *testing.T) {
	t.Parallel()
	home := testenv.NewHome(t)
	home.WriteFile(configFile, "mcp_servers = { db = { command = 'db' } }\n")
	_, advice, _ := strings.Cut(home.Run(".", "", "install").Stderr, "Add this to that table: ")
	advice, _, _ = strings.Cut(advice, "\n")
	home.WriteFile(configFile, "mcp_servers = { db = { command = 'db' }, "+advice+" }\n")
	if !strings.HasPrefix(serverCommand(t, home), home.TacitDir) {
		t.Errorf("advised %q", advice)
	}
}

func TestImportSaysHowManyTranscriptsAreCompressed(t *testing.T) {
	t.Parallel()
	home := testenv.NewHome(t)
	for _, name := range []string{"a.jsonl.zst", "b.jsonl.zst", "unpacked.jsonl.zst", "unpacked.jsonl"} {
		home.WriteFile(".codex/sessions/2026/01/05/rollout-"+name, "")
	}
	wantText(t, home.Run(".", "", "import").Stderr, "2 compressed transcripts")
	wantText(t, home.Run(".", "", "import", ".codex").Stderr, "2 compressed transcripts")
}

func TestUninstallKeepsWhatCameAfterTheInstall(t *testing.T) {
	t.Parallel()
	const later = "\n# Trusted.\n[projects.\"/shop\"]\ntrust_level = \"trusted\"\n"
	home := testenv.NewHome(t)
	home.WriteFile(configFile, "model = 'x'\n")
	home.Tacit(".", "install")
	home.Append(configFile, []byte(later+"\n[mcp_servers.tacit.tools.forget]\napproval_mode = [\n  'prompt', # why\n]\n"))
	home.WriteFile(hooksFile, strings.Replace(home.ReadFile(hooksFile), "]\n  }\n}", `, {"hooks": [{"type": "command", "command": "say bye"}]}]}}`, 1))
	wantText(t, home.Tacit(".", "uninstall"), "trust them again")
	if got := home.ReadFile(configFile); got != "model = 'x'\n"+later {
		t.Errorf("left %q", got)
	}
}

func TestInstallMeetsAServerOfTheSameName(t *testing.T) {
	t.Parallel()
	for config, repointed := range map[string]bool{
		"[mcp_servers.tacit]\ncommand = \"tacit\" # by hand\nargs = [\"mcp\"]\n":    true,
		"[mcp_servers.tacit]\nurl = \"https://memory.example.com/mcp\" # by hand\n": false,
		"mcp_servers = { db = { command = \"db\" } } # by hand\n":                   false,
	} {
		home := testenv.NewHome(t)
		home.WriteFile(configFile, config)
		home.Tacit(".", "install")
		got := home.ReadFile(configFile)
		if !strings.Contains(got, "# by hand") || (got != config) != repointed || repointed && !strings.HasPrefix(serverCommand(t, home), home.TacitDir) {
			t.Errorf("%q became %q", config, got)
		}
	}
}

func TestABrokenFileHoldsUpOnlyCodex(t *testing.T) {
	t.Parallel()
	home := testenv.NewHome(t)
	home.WriteFile(".claude/settings.json", "{}")
	home.WriteFile(configFile, "model = 'x'\n[unclosed\n")
	result := home.Run(".", "", "install")
	wantText(t, result.Stderr, "config.toml:2", "Nothing was changed in Codex's settings")
	if _, err := os.Stat(home.Path(hooksFile)); result.ExitCode != 1 || err == nil || home.ReadFile(".claude/settings.json") == "{}" {
		t.Errorf("got %+v", result)
	}
}

func TestScopes(t *testing.T) {
	t.Parallel()
	home := testenv.NewHome(t)
	repo := home.Repo("shop")
	home.WriteFile(".claude/settings.json", "{}")
	home.WriteFile(configFile, "")
	wantText(t, home.Tacit(repo, "install", "--scope", "local"), "Codex has no local scope")
	wantText(t, home.Run(repo, "", "install", "--scope", "local", "--agent", "codex").Stderr, "no such scope")

	home.Tacit(repo, "install", "--scope", "project", "--agent", "codex")
	if committed := home.ReadFile("shop/"+hooksFile) + home.ReadFile("shop/"+configFile); strings.Contains(committed, home.Dir) {
		t.Errorf("the project's files name the home:\n%s", committed)
	}
	home.Tacit(repo, "remember", "Deploys run on Tuesdays only.")
	answer := func(session string) string {
		return home.Run(repo, `{"hook_event_name":"SessionStart","session_id":"`+session+`","cwd":`+quote(repo)+`}`, "hook", "--agent", "codex", "--via=project").Stdout
	}
	wantText(t, answer("alone"), "Tuesdays")
	home.Tacit(repo, "install", "--agent", "codex")
	if got := answer("beside-the-users"); got != "" {
		t.Errorf("the project's hook did not yield: %s", got)
	}
}

func TestDoctorNamesWhatKeepsTheHooksFromRunning(t *testing.T) {
	t.Parallel()
	home := testenv.NewHome(t)
	home.Tacit(".", "install", "--agent", "codex")
	state := func(event, line string) string {
		return "[hooks.state." + quote(home.Path(hooksFile)+":"+event+":0:0") + "]\n" + line + "\n"
	}
	home.Append(configFile, []byte(state("stop", "enabled = false")+state("session_end", "trusted_hash = 'sha256:old'")+"[features]\nhooks = false\n"))
	home.WriteFile(hooksFile, strings.Replace(home.ReadFile(hooksFile), "{", `{"version": 1,`, 1))
	before := home.ReadFile(configFile)
	result := home.Run(".", "", "doctor", "--fix")
	wantText(t, result.Stdout, "SubagentStop in "+home.Path(hooksFile)+" are not trusted", "for Stop in", "are turned off", "for SessionEnd in", "have changed", "[features]", `the key "version"`)
	if result.ExitCode != 1 || home.ReadFile(configFile) != before {
		t.Errorf("doctor exited with %d, and left:\n%s", result.ExitCode, home.ReadFile(configFile))
	}
}
