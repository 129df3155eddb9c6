package setup

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/tacit/tacit/internal/agent"
	"github.com/tacit/tacit/internal/atomicfile"
	"github.com/tacit/tacit/internal/config"
	"github.com/tacit/tacit/internal/doctor"
	"github.com/tacit/tacit/internal/testenv"
)

// A fakeAgent has a TOML file that Tacit adds a table to, and a plugin that Tacit creates and removes.
type fakeAgent struct {
	name, dir string
	refusal   error
	meanwhile func() // runs between planning and saving
}

const (
	ownTOML   = "# mine\nmodel = \"big\"\n"
	tacitTOML = "[mcp_servers.tacit]\n"
)

func (f *fakeAgent) Name() string                          { return f.name }
func (f *fakeAgent) Title() string                         { return strings.ToUpper(f.name) }
func (f *fakeAgent) Detect() bool                          { return exists(f.dir) }
func (f *fakeAgent) Check(context.Context) []agent.Finding { return nil }
func (f *fakeAgent) SessionEnv() map[string]string         { return nil }
func (f *fakeAgent) toml() string                          { return filepath.Join(f.dir, "config.toml") }
func (f *fakeAgent) plugin() string                        { return filepath.Join(f.dir, "plugins", "tacit.js") }

func (f *fakeAgent) plan(table string, plugin []byte) agent.Plan {
	toml, _ := os.ReadFile(f.toml())
	oldPlugin, _ := os.ReadFile(f.plugin())
	return agent.Plan{Edits: []agent.Edit{
		{Path: f.toml(), What: "MCP server", Before: toml, After: slices.Concat(bytes.TrimSuffix(toml, []byte(tacitTOML)), []byte(table))},
		{Path: f.plugin(), What: "plugin", Before: oldPlugin, After: plugin},
	}}
}

func (f *fakeAgent) Register(_ context.Context, _ agent.Scope, binary agent.Binary) (agent.Plan, error) {
	plan := f.plan(tacitTOML, []byte(binary.Path))
	plan.Advice = []string{"Trust the hooks in " + f.Title() + "."}
	if f.meanwhile != nil {
		f.meanwhile()
	}
	return plan, f.refusal
}

func (f *fakeAgent) Unregister(scope agent.Scope) (agent.Plan, error) {
	if scope != agent.ScopeUser {
		return agent.Plan{}, nil
	}
	return f.plan("", nil), nil
}

func (f *fakeAgent) Registrations() ([]agent.Registration, error) {
	if program, err := os.ReadFile(f.plugin()); err == nil {
		return []agent.Registration{{Scope: agent.ScopeUser, Where: f.plugin(), Programs: []string{string(program)}}}, nil
	}
	return nil, nil
}

// A machine has the agents "one" and "two", and lacks "absent".
type machine struct {
	*Setup
	home             *testenv.Home
	absent, one, two *fakeAgent
	changed          []string
}

func newMachine(t *testing.T) *machine {
	home := testenv.NewHome(t)
	home.Enter()
	paths, err := config.Locate()
	if err != nil {
		t.Fatal(err)
	}
	fake := func(name string) *fakeAgent { return &fakeAgent{name: name, dir: home.Path(name)} }
	m := &machine{home: home, absent: fake("absent"), one: fake("one"), two: fake("two")}
	home.WriteFile(m.one.toml(), ownTOML)
	home.WriteFile(m.two.toml(), ownTOML)
	m.Setup = &Setup{
		Paths: paths, Installers: []agent.Installer{m.absent, m.one, m.two},
		OnChange: func(c Change) { m.changed = append(m.changed, c.Path) },
	}
	return m
}

func (m *machine) registered() (names []string) {
	for _, f := range []*fakeAgent{m.absent, m.one, m.two} {
		if exists(f.plugin()) {
			names = append(names, f.name)
		}
	}
	return names
}

func TestInstallAndUninstallWithOtherKindsOfFile(t *testing.T) {
	m := newMachine(t)
	if _, err := m.Install(t.Context(), Options{DryRun: true}); err != nil || m.registered() != nil || exists(m.Paths.DataDir) {
		t.Fatalf("the dry run: %v, %v", err, m.registered())
	}
	announced := m.changed
	m.changed = nil
	result, err := m.Install(t.Context(), Options{})
	if err != nil || !slices.Equal(m.changed, announced) || !slices.Equal(m.registered(), []string{"one", "two"}) {
		t.Fatalf("%v; announced %v, and changed %v", err, announced, m.changed)
	}
	if !slices.Contains(result.Advice, "Trust the hooks in TWO.") || m.home.ReadFile(m.two.toml()) != ownTOML+tacitTOML {
		t.Errorf("got %+v and %s", result, m.home.ReadFile(m.two.toml()))
	}
	if again, err := m.Install(t.Context(), Options{}); err != nil || again.Changed {
		t.Errorf("the second run: %+v, %v", again, err)
	}

	if _, err := m.Uninstall(t.Context(), Options{Agents: []string{"two"}}); err != nil || !slices.Equal(m.registered(), []string{"one"}) {
		t.Fatalf("%v, %v", err, m.registered())
	}
	if left, _ := os.ReadDir(filepath.Dir(m.two.plugin())); len(left) > 0 || m.home.ReadFile(m.two.toml()) != ownTOML {
		t.Errorf("left behind %v and %s", left, m.home.ReadFile(m.two.toml()))
	}
	findings := m.checkRegistration(t.Context())
	if len(findings) != 2 || findings[0].Status != doctor.OK || findings[1].Status != doctor.Warning || findings[1].Fix != nil {
		t.Errorf("doctor found %+v", findings)
	}
}

func TestInstallTakesTheAgentThatIsNamed(t *testing.T) {
	m := newMachine(t)
	if _, err := m.Install(t.Context(), Options{Agents: []string{"one", "tow"}}); err == nil || !strings.Contains(err.Error(), "absent, one, two") {
		t.Errorf("a mistyped name: %v", err)
	}
	if _, err := m.Install(t.Context(), Options{Agents: []string{"absent"}}); err != nil || !slices.Equal(m.registered(), []string{"absent"}) {
		t.Errorf("%v, %v", err, m.registered())
	}
}

func TestAnAgentThatRefusesHoldsUpNoOther(t *testing.T) {
	m := newMachine(t)
	m.one.refusal = errors.New("too old")
	result, err := m.Install(t.Context(), Options{})
	if !errors.Is(err, m.one.refusal) || !slices.Equal(m.registered(), []string{"two"}) || !slices.Contains(result.Advice, "Trust the hooks in TWO.") {
		t.Errorf("%v, %v, %+v", err, m.registered(), result)
	}
}

func TestInstallKeepsAnEditThatWasMadeMeanwhile(t *testing.T) {
	m := newMachine(t)
	const theirs = "model = \"small\"\n"
	m.one.meanwhile = func() { m.home.WriteFile(m.one.toml(), theirs) }
	if _, err := m.Install(t.Context(), Options{}); !errors.Is(err, errChangedMeanwhile) || m.home.ReadFile(m.one.toml()) != theirs {
		t.Errorf("%v, and the file is %s", err, m.home.ReadFile(m.one.toml()))
	}
}

// The dashboard runs this check every minute, so whatever it allocates stays with the process.
func TestTheCheckOfTheBinaryDoesNotHoldItInMemory(t *testing.T) {
	m := newMachine(t)
	if _, err := m.Install(t.Context(), Options{}); err != nil {
		t.Fatal(err)
	}
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	findings := m.checkRegistration(t.Context())
	runtime.ReadMemStats(&after)
	if allocated := after.TotalAlloc - before.TotalAlloc; allocated > 1<<20 || findings[0].Status != doctor.OK {
		t.Errorf("allocated %d bytes, and found %+v", allocated, findings)
	}
}

func TestBuildsOfOneSizeAreToldApart(t *testing.T) {
	write := func(lastByte string) string {
		path := filepath.Join(t.TempDir(), testenv.Executable("tacit"))
		if err := atomicfile.Write(path, []byte(strings.Repeat("x", 200_000)+lastByte), 0o700); err != nil {
			t.Fatal(err)
		}
		return path
	}
	if !sameProgram(write("a"), write("a")) || sameProgram(write("a"), write("b")) {
		t.Error("the last byte made no difference")
	}
}
