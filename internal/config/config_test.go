package config_test

import (
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"strings"
	"testing"

	"github.com/tacit/tacit/internal/config"
	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/testenv"
)

const (
	legacyFile = ".claude/hooks/config.json"
	userFile   = ".tacit/config.json"
	repoFile   = "repo/.tacit.json"
)

type files map[string]string

func load(t *testing.T, contents files) (*testenv.Home, config.Config, []config.Problem) {
	t.Helper()
	home := testenv.NewHome(t)
	home.Enter()
	for name, content := range contents {
		home.WriteFile(name, content)
	}
	paths, err := config.Locate()
	if err != nil {
		t.Fatal(err)
	}
	settings, problems := config.Load(paths, home.Path("repo"))
	return home, settings, problems
}

func TestNoFilesGiveTheDefaults(t *testing.T) {
	if _, settings, problems := load(t, nil); !reflect.DeepEqual(settings, config.Default()) || problems != nil {
		t.Errorf("got %+v, %v", settings, problems)
	}
}

func TestPrecedence(t *testing.T) {
	home, settings, problems := load(t, files{
		legacyFile: `{"autoCapture": {"minLength": 1, "maxLength": 1, "debugMode": true, "patterns": ["Decision"], "language": "de",
			"userOverrides": {"forceSkip": "#nope"}}, "output": {}, "privacy": 3, "enabled": 0, "remotes": 1, "memoryService": {"http": {"timeout": 1}}}`,
		userFile: "\ufeff{\r\n\r\n// mine\r\n\"autoCapture\": {\"minLength\": 2, \"maxLength\": 2,},\r\n}\r\n",
		repoFile: `{"autoCapture": {"maxLength": 3}}`,
	})
	want := config.AutoCapture{Enabled: true, DebugMode: true, CaptureRules: memory.CaptureRules{
		Mode: memory.ModeAuto, MinLength: 2, MaxLength: 3, Patterns: []memory.Trigger{memory.TriggerDecision},
		UserOverrides: memory.Overrides{ForceRemember: "#remember", ForceSkip: "#nope"},
	}}
	if !reflect.DeepEqual(settings.AutoCapture, want) || problems != nil {
		t.Errorf("got %+v, %v", settings.AutoCapture, problems)
	}
	if got := settings.Origin("autoCapture.minLength"); got != home.Path(userFile)+":4" {
		t.Errorf("origin %s", got)
	}
}

func TestRepositoryCannotLoosen(t *testing.T) {
	_, settings, problems := load(t, files{
		userFile: `{"autoCapture": {"enabled": false}, "recall": {"edit": {"enabled": false}}, "privacy": {"exclude": ["~/a"]}}`,
		repoFile: `{"autoCapture": {"enabled": true, "userOverrides": {"forceSkip": "#x", "forceRemember": "the"}},
			"recall": {"edit": {"enabled": true}}, "privacy": {"onSecret": "redact", "exclude": []},
			"retention": {"eventDays": 1}, "remotes": {"x": {"url": "http://127.0.0.1:1", "kind": "tacit"}}}`,
	})
	fresh := config.Default()
	if settings.AutoCapture.Enabled || settings.Recall.Edit.Enabled || settings.AutoCapture.UserOverrides != fresh.AutoCapture.UserOverrides ||
		settings.Privacy.OnSecret != config.OnSecretDrop || len(settings.Privacy.Exclude) != 1 || settings.Retention != fresh.Retention || settings.Remotes != nil {
		t.Errorf("loosened: %+v", settings)
	}
	if len(problems) != 7 || settings.CaptureBlocked != "" {
		t.Errorf("problems %v, blocked %q", problems, settings.CaptureBlocked)
	}
}

func TestRepositoryCannotNameARemoteByADottedKey(t *testing.T) {
	const remote = `{"url": "http://127.0.0.1:1", "kind": "tacit"}`
	_, settings, _ := load(t, files{repoFile: `{"remotes.x": ` + remote + `, "remotes.": {"y": ` + remote + `}, "memoryService.http.endpoint": "x"}`})
	if settings.Remotes != nil || settings.MemoryService.Endpoint != "" {
		t.Errorf("got %+v", settings)
	}
}

func TestRepositoryCanTighten(t *testing.T) {
	home, settings, problems := load(t, files{
		userFile: `{"privacy": {"onSecret": "redact"}}`,
		repoFile: `{"autoCapture": {"enabled": false}, "recall": {"enabled": true}, "privacy": {"onSecret": "drop", "exclude": ["hr"]}}`,
	})
	if settings.AutoCapture.Enabled || settings.Privacy.OnSecret != config.OnSecretDrop || !settings.Excludes(home.Path("repo/hr/pay")) || problems != nil {
		t.Errorf("got %+v, %v", settings, problems)
	}
}

func TestProblemsAreNamed(t *testing.T) {
	for name, c := range map[string]struct {
		file, text, want string
		blocks           bool
	}{
		"wrong type":        {userFile, "{\"autoCapture\": {\n\"minLength\": \"9\"}}", ":2: autoCapture.minLength must be a whole number", false},
		"out of range":      {userFile, `{"recall": {"brief": {"maxChars": 10001}}}`, "from 0 to 10000", false},
		"bad pattern":       {userFile, `{"autoCapture": {"patterns": ["error", "bugs"]}}`, "a list of decision, error", false},
		"misspelt":          {userFile, `{"retention": {"eventdays": 9}}`, `did you mean "retention.eventDays"`, false},
		"misspelt legacy":   {legacyFile, `{"autoCapture": {"minLenght": 9}}`, `did you mean "autoCapture.minLength"`, false},
		"foreign":           {userFile, `{"colour": 1}`, `unknown setting "colour"`, false},
		"remote's key":      {userFile, `{"remotes": {"a": {"ulr": ""}}}`, `remotes.a: unknown field "ulr"`, false},
		"syntax":            {userFile, "{\n\n\"privacy\": }", ":3: not a valid JSON object", true},
		"repository syntax": {repoFile, "{", "not a valid JSON object", true},
		"a folder":          {userFile + "/x", "", "cannot be read", true},
		"misspelt block":    {userFile, `{"privcy": {"exclude": ["~/a"]}}`, `did you mean "privacy"`, true},
		"misplaced":         {userFile, `{"exclude": ["~/a"]}`, `did you mean "privacy.exclude"`, true},
		"unknown privacy":   {userFile, `{"privacy": {"ignorePaths": ["~/a"]}}`, `"privacy.ignorePaths"`, true},
		"privacy's type":    {userFile, `{"privacy": []}`, "privacy must be an object", true},
		"exclusion's type":  {userFile, `{"privacy": {"exclude": "~/a"}}`, "must be a list of folders", true},
		"relative":          {userFile, `{"privacy": {"exclude": ["a"]}}`, "absolute folders", true},
		"onSecret":          {userFile, `{"privacy": {"onSecret": "keep"}}`, "one of drop, redact", true},
		"switch as text":    {userFile, `{"autoCapture": {"enabled": "false"}}`, "true or false", true},
	} {
		t.Run(name, func(t *testing.T) {
			_, settings, problems := load(t, files{c.file: c.text})
			if len(problems) != 1 || !strings.Contains(problems[0].String(), c.want) || (settings.CaptureBlocked != "") != c.blocks {
				t.Errorf("got %v, blocked %q", problems, settings.CaptureBlocked)
			}
			if settings.CaptureBlocked = ""; !reflect.DeepEqual(settings, config.Default()) {
				t.Errorf("a faulty value was used: %+v", settings)
			}
		})
	}
}

func TestExcludes(t *testing.T) {
	home, settings, _ := load(t, files{userFile: `{"privacy": {"exclude": ["~/work/", "~/clients/*/secret/**", "~/odd[1]", "~/link"]}}`})
	home.Git(home.Repo("work/app"), "worktree", "add", "-q", home.Path("elsewhere"))
	want := map[string]bool{
		"work": true, "work/gone/deep": true, "elsewhere/sub": true, "clients/a/secret/x": true, "odd[1]/x": true,
		"workshop": false, "clients/a/public": false, ".": false,
	}
	if os.Symlink(home.Path("work"), home.Path("alias")) == nil && os.Symlink(home.Repo("target"), home.Path("link")) == nil {
		want["alias/app"], want["target"] = true, true
	}
	for dir, excluded := range want {
		if settings.Excludes(home.Path(dir)) != excluded {
			t.Errorf("Excludes(%s) = %t", dir, !excluded)
		}
	}
}

func TestDisable(t *testing.T) {
	for value, want := range map[string]bool{"1": true, "true": true, "0": false, "": false} {
		t.Setenv("TACIT_DISABLE", value)
		if settings, _ := config.Load(config.Paths{}, ""); settings.Disabled != want {
			t.Errorf("TACIT_DISABLE=%s: %t", value, settings.Disabled)
		}
	}
}

func TestLocate(t *testing.T) {
	home := testenv.NewHome(t)
	home.Enter()
	check := func(wantConfig, wantDatabase string) {
		t.Helper()
		if paths, err := config.Locate(); err != nil || paths.ConfigFile != home.Path(wantConfig) || paths.Database != home.Path(wantDatabase) {
			t.Errorf("got %+v, %v", paths, err)
		}
	}
	check(userFile, ".tacit/tacit.db")
	t.Setenv("TACIT_HOME", "")
	if runtime.GOOS == "linux" {
		check(".config/tacit/config.json", ".local/share/tacit/tacit.db")
	}
	t.Setenv("XDG_CONFIG_HOME", filepath.Join(home.Dir, "c"))
	t.Setenv("XDG_DATA_HOME", filepath.Join(home.Dir, "d"))
	check("c/tacit/config.json", "d/tacit/tacit.db")
}

func BenchmarkLoadWithoutFiles(b *testing.B) {
	testenv.NewHome(b).Enter()
	for b.Loop() {
		paths, _ := config.Locate()
		config.Load(paths, paths.Home)
	}
}
