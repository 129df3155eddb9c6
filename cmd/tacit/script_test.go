package main_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/tacit/tacit/internal/testenv"
)

// TestScript runs testdata/script/*.txtar, each as a new user whose HOME is $WORK/home, with the built tacit on the PATH.
// TACIT_HOME is $HOME/.tacit, CLAUDE_CONFIG_DIR is $HOME/.claude, and $CHECKOUT is the top of the source.
func TestScript(t *testing.T) {
	bin, checkout := filepath.Dir(testenv.Binary(t)), testenv.ModuleRoot(t)
	testscript.Run(t, testscript.Params{
		Dir: filepath.Join("testdata", "script"),
		Setup: func(env *testscript.Env) error {
			vars, err := testenv.Environ(filepath.Join(env.WorkDir, "home"))
			env.Vars = append(env.Vars, vars...)
			env.Setenv("PATH", bin+string(filepath.ListSeparator)+env.Getenv("PATH"))
			env.Setenv("CHECKOUT", checkout)
			return err
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"expand": expand, "capture": capture},
	})
}

// expand FILE... replaces $VARIABLES in files, such as $WORK in a payload. Paths get forward slashes, to suit JSON.
func expand(ts *testscript.TestScript, _ bool, files []string) {
	for _, file := range files {
		text := os.Expand(ts.ReadFile(file), func(name string) string { return filepath.ToSlash(ts.Getenv(name)) })
		ts.Check(os.WriteFile(ts.MkAbs(file), []byte(text), 0o600))
	}
}

// capture NAME [PATTERN] sets a variable to the last command's stdout, or to the first group of a pattern in it.
func capture(ts *testscript.TestScript, _ bool, args []string) {
	value := strings.TrimSpace(ts.ReadFile("stdout"))
	if len(args) == 2 {
		groups := regexp.MustCompile("(?m)" + args[1]).FindStringSubmatch(value)
		if len(groups) < 2 {
			ts.Fatalf("no match for %q in stdout", args[1])
		}
		value = groups[1]
	}
	ts.Setenv(args[0], value)
}
