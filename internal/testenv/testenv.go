// Package testenv gives tests a user's view of Tacit: the built binary, a throwaway home, and git repositories.
//
// Start with [NewHome]. Nothing here reads or writes the real home folder.
package testenv

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
)

// Missing skips a test that needs something this machine lacks, or fails it if TACIT_TEST_REQUIRE=1.
func Missing(t testing.TB, format string, args ...any) {
	t.Helper()
	if os.Getenv("TACIT_TEST_REQUIRE") == "1" {
		t.Fatalf("required by TACIT_TEST_REQUIRE: "+format, args...)
	}
	t.Skipf(format, args...)
}

// Require returns the path of a program on the PATH, or else calls [Missing].
func Require(t testing.TB, program string) string {
	t.Helper()
	path, err := exec.LookPath(program)
	if err != nil {
		Missing(t, "%s is not on the PATH", program)
	}
	return path
}

// ModuleRoot returns the top of the checkout.
func ModuleRoot(t testing.TB) string {
	t.Helper()
	return must(t, moduleRoot)
}

// Binary returns the path of the tacit binary, built from the checkout. Tests must not change the file.
// TACIT_TEST_BINARY names another to use, such as one with the race detector.
func Binary(t testing.TB) string {
	t.Helper()
	if path := os.Getenv("TACIT_TEST_BINARY"); path != "" {
		return path
	}
	return must(t, binary)
}

// Executable adds to name what the system's programs end in.
func Executable(name string) string {
	if runtime.GOOS == "windows" {
		return name + ".exe"
	}
	return name
}

// startEnv and startDir are from before any test changed them, so that the go command finds its caches.
var (
	startEnv    = os.Environ()
	startDir, _ = os.Getwd()
)

// Go returns a go command that runs in dir without cgo, with the caches of whoever runs the tests.
func Go(dir string, args ...string) *exec.Cmd {
	command := exec.Command("go", args...)
	command.Dir, command.Env = dir, append(startEnv[:len(startEnv):len(startEnv)], "CGO_ENABLED=0")
	return command
}

func goOutput(args ...string) (string, error) {
	var stderr strings.Builder
	command := Go(startDir, args...)
	command.Stderr = &stderr
	out, err := command.Output()
	if err != nil {
		return "", fmt.Errorf("go %s: %w\n%s", strings.Join(args, " "), err, &stderr)
	}
	return strings.TrimSpace(string(out)), nil
}

var moduleRoot = sync.OnceValues(func() (string, error) { return goOutput("list", "-m", "-f", "{{.Dir}}") })

// binary asks "go tool" for the program, which links it once and keeps it in the build cache for every test package.
var binary = sync.OnceValues(func() (string, error) {
	const tool = "github.com/tacit/tacit/cmd/tacit"
	// The first answer after a change is a temporary file; the second is the cached one.
	for range 2 {
		out, err := goOutput("tool", "-n", tool)
		if err != nil {
			return "", err
		}
		if _, err := os.Stat(out); err == nil {
			return out, readSources()
		}
	}
	return "", fmt.Errorf("go tool -n %s named no file", tool)
})

// DependOnSources makes "go test" run a test again when Tacit's code has changed. [Binary] does that itself.
func DependOnSources(t testing.TB) {
	t.Helper()
	if err := readSources(); err != nil {
		t.Fatal(err)
	}
}

// readSources lists the source folders, which "go test" notes as the test's inputs.
func readSources() error {
	root, err := moduleRoot()
	if err != nil {
		return err
	}
	return filepath.WalkDir(filepath.Join(root, "internal"), func(_ string, _ os.DirEntry, err error) error { return err })
}

func must(t testing.TB, get func() (string, error)) string {
	t.Helper()
	value, err := get()
	if err != nil {
		t.Fatal(err)
	}
	return value
}
