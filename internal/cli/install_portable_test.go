package cli_test

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/tacit/tacit/internal/doctor"
	"github.com/tacit/tacit/internal/testenv"
)

func skipOnWindows(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("this needs a POSIX shell, links and permission bits")
	}
}

func TestSettingsFromOneHomeWorkInAnother(t *testing.T) {
	skipOnWindows(t)
	t.Parallel()
	tacitHomes := map[string]func(*testing.T, *testenv.Home) string{
		"default":          func(*testing.T, *testenv.Home) string { return "" },
		"in the home":      func(_ *testing.T, home *testenv.Home) string { return home.Path("it's \"$HOME\": `x` \\") },
		"outside the home": func(t *testing.T, _ *testenv.Home) string { return t.TempDir() },
	}
	for from, to := range map[string]string{"default": "default", "in the home": "default", "outside the home": "in the home"} {
		t.Run(from+" to "+to, func(t *testing.T) {
			t.Parallel()
			first, second := testenv.NewHome(t), testenv.NewHome(t)
			firstData := tacitHomes[from](t, first)
			first.Env = append(first.Env, "TACIT_HOME="+firstData)
			second.Env = append(second.Env, "TACIT_HOME="+tacitHomes[to](t, second))
			first.Tacit(".", "install")
			second.Tacit(".", "install")
			settings := first.ReadFile(userSettings)
			wantHookWorks(t, first, "sh", settings)
			wantText(t, first.Tacit(".", "doctor"), "ok       registration")

			if os.RemoveAll(firstData) != nil || os.RemoveAll(first.Dir) != nil {
				t.Fatal("cannot remove the first home")
			}
			second.WriteFile(userSettings, settings)
			wantHookWorks(t, second, "sh", settings)
			wantText(t, second.Tacit(".", "doctor"), "ok       registration")
			second.Tacit(".", "uninstall")
			if left := second.ReadFile(userSettings); strings.Contains(left, "tacit") {
				t.Errorf("left behind: %s", left)
			}
		})
	}
}

func TestHookLinesWorkInEachShellAndAreSilentWithoutTacit(t *testing.T) {
	skipOnWindows(t)
	t.Parallel()
	const projectSettings = "app/.claude/settings.json"
	for _, c := range []struct{ scope, file, shell string }{
		{"user", userSettings, "bash"},
		{"project", projectSettings, "sh"},
		{"project", projectSettings, "bash"},
		{"project", projectSettings, "pwsh"},
	} {
		t.Run(c.scope+" in "+c.shell, func(t *testing.T) {
			t.Parallel()
			home, teammate := testenv.NewHome(t), testenv.NewHome(t)
			home.Tacit(home.Repo("app"), "install", "--scope", c.scope)
			settings := home.ReadFile(c.file)
			for _, h := range []*testenv.Home{home, teammate} {
				h.Env = append(h.Env, "POWERSHELL_TELEMETRY_OPTOUT=1", "POWERSHELL_UPDATECHECK=Off")
			}
			wantHookWorks(t, home, c.shell, settings)

			teammate.Repo("shop")
			if result := runStartHook(t, teammate, c.shell, settings); result != (testenv.Result{}) {
				t.Errorf("without Tacit: %+v", result)
			}
		})
	}
}

func TestInstallGivesAWayOutOfReadOnlySettings(t *testing.T) {
	skipOnWindows(t)
	home := testenv.NewHome(t)
	const original = `{"model": "opus"}`
	managed := home.WriteFile("managed/settings.json", original)
	home.WriteFile(clientState, "{}")
	if os.Chmod(managed, 0o444) != nil || os.Symlink(managed, home.Path(userSettings)) != nil {
		t.Fatal("cannot prepare the link")
	}
	wantText(t, home.Run(".", "", "install", "--dry-run").Stderr, "read-only")

	const wanted = ".tacit/settings-wanted/settings.json"
	result := home.Run(".", "", "install")
	wantText(t, result.Stderr, "read-only", "by hand", home.Path(wanted), "--scope local")
	if backups, _ := filepath.Glob(home.Path(userSettings) + "*.bak"); result.ExitCode != 1 || home.ReadFile(managed) != original || backups != nil {
		t.Fatalf("%+v, backups %v", result, backups)
	}

	// The user follows the advice.
	if os.Remove(managed) != nil || os.WriteFile(managed, []byte(home.ReadFile(wanted)), 0o444) != nil {
		t.Fatal("cannot replace the file")
	}
	wantText(t, home.ReadFile(userSettings), `"opus"`)
	wantText(t, home.Tacit(".", "install"), "nothing changed")
	wantHookWorks(t, home, "sh", home.ReadFile(userSettings))
	wantText(t, home.Run(".", "", "uninstall").Stderr, "read-only", "by hand")
}

// pretendClient puts a `claude` on the PATH that only tells a version.
func pretendClient(t *testing.T, home *testenv.Home, version string) {
	skipOnWindows(t)
	path := home.WriteFile("bin/claude", "#!/bin/sh\necho 'wrapper 3.0.0'\necho '"+version+" (Claude Code)'\n")
	if err := os.Chmod(path, 0o700); err != nil {
		t.Fatal(err)
	}
	home.AddToPath(filepath.Dir(path))
}

func TestInstallRefusesAClientThatIsTooOld(t *testing.T) {
	for scope, c := range map[string]struct{ client, needed string }{"user": {"1.0.84", "1.0.128"}, "project": {"2.0.55", "2.1.50"}} {
		home := testenv.NewHome(t)
		pretendClient(t, home, c.client)
		result := home.Run(home.Repo("app"), "", "install", "--scope", scope)
		wantText(t, result.Stderr, "needs Claude Code "+c.needed, c.client)
		for _, path := range []string{".claude", ".tacit", "app/.claude"} {
			if _, err := os.Stat(home.Path(path)); err == nil || result.ExitCode != 1 {
				t.Errorf("%s: exit status %d, and %s: %v", scope, result.ExitCode, path, err)
			}
		}
	}
}

func TestInstallSaysWhichClientsItSuitsWhenItCannotAsk(t *testing.T) {
	const note = "safe for Claude Code 2.1.50 and later"
	home := testenv.NewHome(t)
	wantText(t, home.Tacit(".", "install"), note)
	unasked := home.ReadFile(userSettings)

	pretendClient(t, home, "2.1.328")
	if out := home.Tacit(".", "install"); strings.Contains(out, note) || home.ReadFile(userSettings) != unasked {
		t.Errorf("a recent client got other hooks, or the note:\n%s", out)
	}
	wantText(t, home.Tacit(home.Repo("app"), "install", "--scope", "project"), note)
}

func TestDoctorOnTheFirstReleasesRegistration(t *testing.T) {
	for _, c := range []struct {
		client, scope, message string
		status                 doctor.Status
		fixable                bool
	}{
		{"2.1.77", "user", "does not know the event StopFailure", doctor.Fault, true},
		{"2.1.138", "user", `drops the "args"`, doctor.Fault, true},
		{"2.1.139", "user", "a Claude Code before 2.1.78 would ignore", doctor.Warning, true},
		{"2.1.139", "project", "PowerShell", doctor.Warning, true},
		{"2.0.55", "project", "does not know the event PostToolUseFailure", doctor.Fault, false},
	} {
		t.Run(c.client+" "+c.scope, func(t *testing.T) {
			home := testenv.NewHome(t)
			repo := home.Repo("app")
			home.InstallAsRelease(repo, c.scope)
			pretendClient(t, home, c.client)
			before := examineIn(t, home, repo)
			if f, _ := findingWith(before.Findings, c.message); f.Status != c.status || f.Fixable != c.fixable || before.Healthy == (c.status == doctor.Fault) {
				t.Fatalf("got %+v", before)
			}
			if examineIn(t, home, repo, "--fix"); c.fixable {
				wantText(t, home.Tacit(repo, "doctor"), "ok       registration")
			}
		})
	}
}
