// Package emulated_test runs the builds for other platforms on Linux: Windows under Wine, and arm64 under qemu-user.
package emulated_test

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tacit/tacit/internal/agent/claudecode/scripted"
	"github.com/tacit/tacit/internal/testenv"
)

// A machine is a user on an emulated platform. Tests name files relative to the home, with slashes.
type machine struct {
	*testenv.Home // as Linux sees it
	t             *testing.T
	platform      string
	emulator      []string                 // a program and its arguments
	binary        string                   // as the platform writes it
	native        func(path string) string // returns a path as the platform writes it
}

// The user's folders have spaces, capitals and an accent.
const (
	repo      = "My Code/Café Shop"
	tacitDir  = "App Data/Tacit"
	claudeDir = "App Data/Claude"
)

// build compiles the checkout for a platform, with a release's flags, so that the two share the build cache.
func build(t *testing.T, system, arch, path string) {
	command := testenv.Go(testenv.ModuleRoot(t), "build", "-trimpath", "-ldflags", "-s -w", "-o", path, "./cmd/tacit")
	command.Env = append(command.Env, "GOOS="+system, "GOARCH="+arch)
	if out, err := command.CombinedOutput(); err != nil {
		t.Fatalf("build for %s/%s: %v\n%s", system, arch, err, out)
	}
	testenv.DependOnSources(t)
}

func (m *machine) setFolders() {
	m.Env = append(m.Env, "TACIT_HOME="+m.native(tacitDir), "CLAUDE_CONFIG_DIR="+m.native(claudeDir))
	m.TacitDir, m.ClaudeDir = m.Path(tacitDir), m.Path(claudeDir)
}

func newARM(t *testing.T) *machine {
	home := testenv.NewHome(t)
	m := &machine{Home: home, t: t, platform: "linux/arm64", emulator: []string{testenv.Require(t, "qemu-aarch64")}, native: home.Path}
	m.binary = m.Path("Downloads/tacit")
	build(t, "linux", "arm64", m.binary)
	m.setFolders()
	return m
}

// newWindows makes a home that is C:\home in a Wine prefix of its own.
func newWindows(t *testing.T) *machine {
	if runtime.GOARCH != "amd64" {
		t.Skip("Wine runs the amd64 build only on amd64")
	}
	// Wine needs a page at a fixed address, and fails to start when Linux has put the heap there at random.
	wine := []string{testenv.Require(t, "setarch"), "--addr-no-randomize", testenv.Require(t, "wine")}
	server, linker := testenv.Require(t, "wineserver"), testenv.Require(t, "x86_64-w64-mingw32-ld")
	home := testenv.NewHome(t)
	prefix := home.Path("wine")
	// The overrides keep Wine from fetching .NET and a browser engine, and from writing menu entries.
	home.Env = append(home.Env, "WINEPREFIX="+prefix, "WINEDEBUG=-all,err+all", "WINEDLLOVERRIDES=mscoree,mshtml,winemenubuilder.exe=", "LC_ALL=C.UTF-8")
	m := &machine{Home: home, t: t, platform: "windows/amd64", emulator: wine}
	m.native = func(path string) string { return `C:\home\` + strings.ReplaceAll(path, "/", `\`) }

	// Wine's own processes outlive these commands, so they get no pipes whose end would be waited for.
	control := func(line ...string) error {
		command := exec.Command(line[0], line[1:]...)
		command.Env = home.Env
		return command.Run()
	}
	check(t, os.Mkdir(prefix, 0o700))
	check(t, control(server, "--persistent"))
	t.Cleanup(func() {
		check(t, control(server, "--kill"))
		check(t, control(server, "--wait"))
	})
	check(t, control(append(wine, "wineboot", "--init")...))

	// Go takes random numbers from a library that Wine 8 lacks. This one forwards the call to its older equal.
	exports := home.WriteFile("bcryptprimitives.def", "LIBRARY bcryptprimitives\nEXPORTS\nProcessPrng = advapi32.SystemFunction036\n")
	check(t, control(linker, "--shared", "--entry", "0", exports, "-o", filepath.Join(prefix, "drive_c/windows/system32/bcryptprimitives.dll")))

	home.Dir = filepath.Join(prefix, "drive_c", "home")
	m.binary = m.native("Downloads/tacit.exe")
	build(t, "windows", "amd64", m.Path("Downloads/tacit.exe"))
	m.setFolders()
	return m
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (m *machine) command(dir, program string, args ...string) *exec.Cmd {
	command := m.Program(dir, m.emulator[0], slices.Concat(m.emulator[1:], []string{program}, args)...)
	command.WaitDelay = 5 * time.Second // under Wine, a background job inherits the pipes
	return command
}

// run runs a program in the repository, and returns its stdout. It must succeed.
func (m *machine) run(stdin, program string, args ...string) string {
	m.t.Helper()
	command := m.command(repo, program, args...)
	command.Stdin = strings.NewReader(stdin)
	result := m.Finish(command)
	if result.ExitCode != 0 {
		m.t.Fatalf("%s: %+v", command, result)
	}
	return result.Stdout
}

func (m *machine) tacit(args ...string) string {
	m.t.Helper()
	return m.run("", m.binary, args...)
}

func (m *machine) decode(text string, value any) {
	m.t.Helper()
	if err := json.Unmarshal([]byte(text), value); err != nil {
		m.t.Fatalf("%v: %s", err, text)
	}
}

// newSession begins a session whose folder and transcript are written as the platform writes them.
func (m *machine) newSession(name string) *scripted.Session {
	session := scripted.New(name, m.native(repo), "", time.Now())
	session.Transcript = m.native(transcriptOf(session))
	return session
}

func transcriptOf(session *scripted.Session) string {
	return claudeDir + "/projects/shop/" + session.ID + ".jsonl"
}

// play acts a session out, and returns all that its hooks printed. hook is a program and its arguments.
func (m *machine) play(session *scripted.Session, hook ...string) string {
	m.t.Helper()
	var printed strings.Builder
	for _, step := range session.Steps {
		if step.File != "" {
			m.Append(transcriptOf(session), step.Line)
		} else {
			printed.WriteString(m.run(string(step.Payload), hook[0], hook[1:]...))
		}
	}
	return printed.String()
}

func (m *machine) want(what, text string, wanted ...string) {
	m.t.Helper()
	if i := slices.IndexFunc(wanted, func(want string) bool { return !strings.Contains(text, want) }); i >= 0 {
		m.t.Errorf("%s lacks %q:\n%s", what, wanted[i], text)
	}
}
