package testenv

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// A Home is a throwaway user: a home folder, and an environment that knows nothing else.
type Home struct {
	Dir       string // HOME
	TacitDir  string // TACIT_HOME, with config.json and tacit.db
	ClaudeDir string // CLAUDE_CONFIG_DIR
	// Env is the whole environment of the home's commands. Append to it to add or override.
	Env []string
	// Binary is the tacit to run, if not the checkout's.
	Binary string

	t testing.TB
}

// NewHome makes an empty home that is removed when the test ends.
func NewHome(t testing.TB) *Home {
	t.Helper()
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	env, err := Environ(dir)
	if err != nil {
		t.Fatal(err)
	}
	return &Home{Dir: dir, TacitDir: filepath.Join(dir, ".tacit"), ClaudeDir: filepath.Join(dir, ".claude"), Env: env, t: t}
}

// Environ prepares home and returns the environment of a user who lives there, with git set up.
func Environ(home string) ([]string, error) {
	temp := filepath.Join(home, ".tmp")
	path, err := hideOwnClient(pathWithoutTacit(), filepath.Join(temp, "bin"))
	if err != nil {
		return nil, err
	}
	env := []string{
		"HOME=" + home, "USERPROFILE=" + home,
		"TACIT_HOME=" + filepath.Join(home, ".tacit"), "CLAUDE_CONFIG_DIR=" + filepath.Join(home, ".claude"),
		"TMPDIR=" + temp, "TMP=" + temp, "TEMP=" + temp,
		"GIT_CONFIG_NOSYSTEM=1", "GIT_CONFIG_COUNT=2",
		"GIT_CONFIG_KEY_0=init.defaultBranch", "GIT_CONFIG_VALUE_0=main",
		"GIT_CONFIG_KEY_1=protocol.file.allow", "GIT_CONFIG_VALUE_1=always",
		"GIT_AUTHOR_NAME=Test", "GIT_AUTHOR_EMAIL=test@example.com",
		"GIT_COMMITTER_NAME=Test", "GIT_COMMITTER_EMAIL=test@example.com",
		"GORACE=halt_on_error=1 atexit_sleep_ms=0", // a race fails the command, and without one it ends at once
		"TACIT_TEST_PATIENT=1",
		"PATH=" + path,
	}
	for _, name := range []string{"SystemRoot", "PATHEXT", "ComSpec"} { // Windows starts nothing without them
		if value, ok := os.LookupEnv(name); ok {
			env = append(env, name+"="+value)
		}
	}
	return env, os.MkdirAll(temp, 0o700)
}

// pathWithoutTacit keeps a developer's own Tacit and agents out of the tests, unless git is in the same folder.
func pathWithoutTacit() string {
	has := func(dir, program string) bool {
		_, err := os.Stat(filepath.Join(dir, Executable(program)))
		return err == nil
	}
	var dirs []string
	for _, dir := range filepath.SplitList(os.Getenv("PATH")) {
		own := slices.ContainsFunc([]string{"tacit", "codex", "gemini", "opencode"}, func(program string) bool { return has(dir, program) })
		if !own || has(dir, "git") {
			dirs = append(dirs, dir)
		}
	}
	return strings.Join(dirs, string(filepath.ListSeparator))
}

// Enter makes this the home of the test process itself, for tests that call packages directly.
func (h *Home) Enter() {
	for _, entry := range os.Environ() {
		name, _, _ := strings.Cut(entry, "=")
		for _, prefix := range []string{"TACIT_", "XDG_", "CLAUDE_", "CODEX_", "GEMINI_", "OPENCODE", "ZEKRA_", "CABRAIN_"} {
			if strings.HasPrefix(name, prefix) && !strings.HasPrefix(name, "TACIT_TEST_") {
				h.t.Setenv(name, "")
			}
		}
	}
	for _, entry := range h.Env {
		name, value, _ := strings.Cut(entry, "=")
		h.t.Setenv(name, value)
	}
}

// WithHookLimit gives hooks their real time limit while do runs. Otherwise they have a minute, so that a busy machine fails no test.
func (h *Home) WithHookLimit(do func()) {
	h.Env = append(h.Env, "TACIT_TEST_PATIENT=0")
	do()
	h.Env = append(h.Env, "TACIT_TEST_PATIENT=1")
}

// Path makes a slash-separated path absolute, starting from the home.
func (h *Home) Path(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(h.Dir, filepath.FromSlash(path))
}

// WriteFile writes a file and its folders, and returns its [Home.Path].
func (h *Home) WriteFile(path, content string) string {
	h.t.Helper()
	path = h.Path(path)
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(content), 0o600)); err != nil {
		h.t.Fatal(err)
	}
	return path
}

// ReadFile returns the content of a file.
func (h *Home) ReadFile(path string) string {
	h.t.Helper()
	data, err := os.ReadFile(h.Path(path))
	if err != nil {
		h.t.Fatal(err)
	}
	return string(data)
}

// Repo makes a git repository with one commit on main, and returns its [Home.Path].
func (h *Home) Repo(path string) string {
	h.t.Helper()
	dir := filepath.Dir(h.WriteFile(path+"/README.md", "# "+path+"\n"))
	h.Git(dir, "init", "-q")
	h.Git(dir, "add", ".")
	h.Git(dir, "commit", "-qm", "Start")
	return dir
}

// Git runs git in dir and returns its output. It must succeed.
func (h *Home) Git(dir string, args ...string) string {
	h.t.Helper()
	return h.mustRun(h.Program(dir, "git", args...))
}

// Program prepares any program to run in dir as this user.
func (h *Home) Program(dir, program string, args ...string) *exec.Cmd {
	command := exec.CommandContext(h.t.Context(), program, args...)
	command.Dir, command.Env = h.Path(dir), h.Env
	return command
}

// Command prepares tacit to run in dir as this user.
func (h *Home) Command(dir string, args ...string) *exec.Cmd {
	h.t.Helper()
	if h.Binary != "" {
		return h.Program(dir, h.Binary, args...)
	}
	return h.Program(dir, Binary(h.t), args...)
}

// Tacit runs tacit in dir and returns its stdout. It must succeed.
func (h *Home) Tacit(dir string, args ...string) string {
	h.t.Helper()
	return h.mustRun(h.Command(dir, args...))
}

// JSON runs tacit in dir with --json and decodes its output into result.
func (h *Home) JSON(result any, dir string, args ...string) {
	h.t.Helper()
	out := h.Tacit(dir, append(args[:len(args):len(args)], "--json")...)
	if err := json.Unmarshal([]byte(out), result); err != nil {
		h.t.Fatalf("tacit %s: %v\n%s", strings.Join(args, " "), err, out)
	}
}

// A Result is how a command ended.
type Result struct {
	Stdout, Stderr string
	ExitCode       int
}

// Run runs tacit in dir with the given stdin. It may fail.
func (h *Home) Run(dir, stdin string, args ...string) Result {
	h.t.Helper()
	command := h.Command(dir, args...)
	command.Stdin = strings.NewReader(stdin)
	return h.Finish(command)
}

// Finish runs a prepared command to its end. It may fail, but it must start.
func (h *Home) Finish(command *exec.Cmd) Result {
	h.t.Helper()
	var stdout, stderr bytes.Buffer
	command.Stdout, command.Stderr = &stdout, &stderr
	if err := command.Run(); command.ProcessState == nil {
		h.t.Fatalf("%s: %v", command, err)
	}
	return Result{Stdout: stdout.String(), Stderr: stderr.String(), ExitCode: command.ProcessState.ExitCode()}
}

func (h *Home) mustRun(command *exec.Cmd) string {
	h.t.Helper()
	result := h.Finish(command)
	if result.ExitCode != 0 {
		h.t.Fatalf("%s: exit status %d\n%s%s", command, result.ExitCode, result.Stdout, result.Stderr)
	}
	return result.Stdout
}
