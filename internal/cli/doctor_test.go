package cli_test

import (
	"database/sql"
	"encoding/json"
	"os"
	"slices"
	"strings"
	"testing"

	_ "modernc.org/sqlite"

	"github.com/tacit/tacit/internal/doctor"
	"github.com/tacit/tacit/internal/testenv"
)

const databaseFile = ".tacit/tacit.db"

var installedBinary = ".tacit/bin/" + testenv.Executable("tacit")

func examine(t *testing.T, home *testenv.Home, flags ...string) doctor.Report {
	t.Helper()
	return examineIn(t, home, ".", flags...)
}

func examineIn(t *testing.T, home *testenv.Home, dir string, flags ...string) doctor.Report {
	t.Helper()
	result := home.Run(dir, "", append([]string{"doctor", "--json"}, flags...)...)
	var report doctor.Report
	if err := json.Unmarshal([]byte(result.Stdout), &report); err != nil || report.Healthy != (result.ExitCode == 0) {
		t.Fatalf("%v: %+v", err, result)
	}
	return report
}

func findingWith(findings []doctor.Finding, text string) (doctor.Finding, bool) {
	i := slices.IndexFunc(findings, func(f doctor.Finding) bool { return strings.Contains(f.Message, text) })
	if i < 0 {
		return doctor.Finding{}, false
	}
	return findings[i], true
}

func TestDoctorNamesEachCause(t *testing.T) {
	type harm func(*testing.T, *testenv.Home)
	write := func(file, text string) harm {
		return func(_ *testing.T, home *testenv.Home) { home.WriteFile(file, text) }
	}
	editSettings := func(old, replacement string) harm {
		return func(_ *testing.T, home *testenv.Home) {
			home.WriteFile(userSettings, strings.Replace(home.ReadFile(userSettings), old, replacement, 1))
		}
	}
	onStop := func(command string) harm {
		return editSettings(`"Stop": [`, `"Stop": [{"hooks": [{"type": "command", "command": "`+command+`"}]},`)
	}
	for name, c := range map[string]struct {
		harm    harm
		status  doctor.Status
		message string
		fixable bool
	}{
		"no hooks":        {write(userSettings, "{}"), doctor.Fault, "the hooks are missing", true},
		"one missing":     {editSettings(`"PreCompact"`, `"PostCompact"`), doctor.Fault, "missing for PreCompact", true},
		"doubled":         {onStop("tacit hook"), doctor.Fault, "doubled for Stop", true},
		"no MCP server":   {write(clientState, "{}"), doctor.Warning, "MCP server is not registered", true},
		"binary gone":     {removeBinary, doctor.Fault, "is missing, or cannot be run", true},
		"binary broken":   {write(installedBinary, "junk"), doctor.Fault, "does not run", true},
		"upstream":        {onStop("python3 /z/.claude/hooks/capture-mode.py"), doctor.Warning, "Zekra hooks are still installed", false},
		"hooks disabled":  {editSettings("{", `{"disableAllHooks": true,`), doctor.Fault, "disableAllHooks", false},
		"comments":        {editSettings("{", "{ // mine"), doctor.Fault, "ignores all of", false},
		"client's syntax": {write(userSettings, "{\n!"), doctor.Fault, "settings.json:2:", false},
		"misspelt key":    {write(".tacit/config.json", `{"privacy": {"exlude": []}}`), doctor.Fault, `config.json:1: unknown setting "privacy.exlude"`, false},
		"excluded":        {write(".tacit/config.json", `{"privacy": {"exclude": ["~"]}}`), doctor.Warning, "is excluded", false},
		"corrupt":         {write(databaseFile, strings.Repeat("not a database ", 500)), doctor.Fault, "is corrupt", true},
		"newer":           {runSQL("PRAGMA user_version = 999"), doctor.Fault, "by a newer Tacit", false},
		"hook's fault":    {func(_ *testing.T, home *testenv.Home) { home.Run(".", "{", "hook") }, doctor.Warning, "(1×, last at", false},
		"locked":          {runSQL("BEGIN IMMEDIATE"), doctor.Fault, "is locked", false},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			home := testenv.NewHome(t)
			home.Tacit(".", "install")
			c.harm(t, home)
			before := examine(t, home)
			if f, _ := findingWith(before.Findings, c.message); f.Status != c.status || f.Remedy == "" || f.Fixable != c.fixable || before.Healthy == (c.status == doctor.Fault) {
				t.Fatalf("got %+v", before)
			}
			after := examine(t, home, "--fix")
			_, fixed := findingWith(after.Fixed, c.message)
			if _, remains := findingWith(after.Findings, c.message); fixed != c.fixable || remains == c.fixable || c.fixable && !after.Healthy {
				t.Errorf("after --fix: %+v", after)
			}
		})
	}
}

func removeBinary(t *testing.T, home *testenv.Home) {
	if err := os.Remove(home.Path(installedBinary)); err != nil {
		t.Fatal(err)
	}
}

// runSQL keeps its connection open until the test ends.
func runSQL(statement string) func(*testing.T, *testenv.Home) {
	return func(t *testing.T, home *testenv.Home) {
		db, err := sql.Open("sqlite", home.Path(databaseFile))
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { db.Close() })
		if _, err := db.Exec(statement); err != nil {
			t.Fatal(err)
		}
	}
}

func TestDoctorAfterInstall(t *testing.T) {
	home := testenv.NewHome(t)
	home.Tacit(".", "install")
	wantText(t, home.Tacit(".", "doctor"), "ok       registration", "is sound", "nothing has been captured yet")
}

func TestDoctorDoesNotInstall(t *testing.T) {
	home := testenv.NewHome(t)
	if report := examine(t, home, "--fix"); report.Healthy {
		t.Errorf("got %+v", report)
	}
	if entries, _ := os.ReadDir(home.Dir); len(entries) != 1 {
		t.Errorf("the home now has %v", entries)
	}
}
