package compat_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"reflect"
	"slices"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/tacit/tacit/internal/testenv"
)

// An inventory lists what a program can rely on, such as "flag list --all" or "list --json[].id: string".
type inventory map[string]bool

// addShape adds the path and type of each value in decoded JSON. The items of a list share one path.
func (v inventory) addShape(path string, value any) {
	v[fmt.Sprint(path, ": ", reflect.TypeOf(value))] = true
	switch value := value.(type) {
	case map[string]any:
		for name, field := range value {
			v.addShape(path+"."+name, field)
		}
	case []any:
		for _, item := range value {
			v.addShape(path+"[]", item)
		}
	}
}

// addCommands adds a command's flags and subcommands, as shell completion offers them.
func (v inventory) addCommands(home *testenv.Home, command ...string) {
	offered := func(typed string) (names []string) {
		for line := range strings.Lines(home.Tacit(".", slices.Concat([]string{"__complete"}, command, []string{typed})...)) {
			name, _, isDescribed := strings.Cut(line, "\t")
			if isDescribed && name != "help" {
				names = append(names, name)
			}
		}
		return names
	}
	for _, flag := range offered("--") {
		v[fmt.Sprint("flag ", command, " ", flag)] = true
	}
	if len(command) == 2 {
		return
	}
	for _, name := range offered("") {
		v.addCommands(home, append(slices.Clone(command), name)...)
	}
}

// addRoutes adds the routes of a server's OpenAPI document.
func (v inventory) addRoutes(t *testing.T, server *testenv.Server) {
	response, err := http.Get(server.URL + "/api/openapi.json")
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	var document struct {
		Paths map[string]map[string]json.RawMessage
	}
	if err := json.NewDecoder(response.Body).Decode(&document); err != nil {
		t.Fatal(err)
	}
	for path, methods := range document.Paths {
		for method := range methods {
			v["route "+method+" "+path] = true
		}
	}
}

// addMCPTools adds each tool's arguments.
func (v inventory) addMCPTools(t *testing.T, home *testenv.Home) {
	transport := &sdk.CommandTransport{Command: home.Command("shop", "mcp")}
	session, err := sdk.NewClient(&sdk.Implementation{Name: "test"}, nil).Connect(t.Context(), transport, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer session.Close()
	for tool, err := range session.Tools(t.Context(), nil) {
		if err != nil {
			t.Fatal(err)
		}
		v.addShape("MCP tool "+tool.Name, tool.InputSchema)
	}
}

// addOutput runs every command that has --json.
func (v inventory) addOutput(t *testing.T, home *testenv.Home) {
	run := func(command string, args ...string) {
		var value any
		result := home.Run("shop", "", slices.Concat(strings.Fields(command), []string{"--json"}, args)...)
		if json.Unmarshal([]byte(result.Stdout), &value) != nil {
			t.Errorf("tacit %s printed %+v", command, result)
		}
		v.addShape(command+" --json", value)
	}
	for _, command := range []string{
		"version", "config", "doctor", "demo", "list --status all", "search queue", "sessions", "project", "project list", "review", "review list",
		"scrub", "import", "token list", "vault list", "vault log", "remote", "remote list", "sync",
	} {
		run(command)
	}
	run("explain", "--prompt", "Where do invoices go? #remember", "We decided to keep invoices in S3, because they must outlive the database.")
	run("import --project copy", home.WriteFile("export.jsonl", home.Tacit("shop", "export")))
	run("remember", "--tag", "ops", "Backups are kept for 30 days.")
	memories, sessions, draft := idsOf(home, "list", "--status", "all"), idsOf(home, "sessions"), idsOf(home, "review", "list", "--all")[0]
	for _, id := range memories {
		run("show", id)
	}
	run("session", sessions[0])
	for _, command := range []string{"review approve", "review undo", "review reject"} {
		run(command, draft)
	}
	run("edit --pin", memories[0])
	run("forget", memories[0])
	run("forget --yes", "--session", sessions[0])
	run("project rename shop store")
	run("project merge shop-2 store")
}

func inventoryOf(t *testing.T, home *testenv.Home) inventory {
	v := inventory{}
	v.addCommands(home)
	useTacit(t, home)
	var config struct{ Settings []struct{ Key string } }
	home.JSON(&config, "shop", "config")
	for _, setting := range config.Settings {
		v["setting "+setting.Key] = true
	}
	host := testenv.NewHome(t)
	host.Binary = home.Binary
	server := join(host, home)
	v.addRoutes(t, server)
	v.addMCPTools(t, home)
	v.addOutput(t, home)
	return v
}

func TestAllThatTheLastReleaseOfferedIsStillThere(t *testing.T) {
	t.Parallel()
	old, now := inventoryOf(t, releaseHome(t)), inventoryOf(t, testenv.NewHome(t))
	for _, sample := range []string{"flag [token create] --admin", "setting privacy.exclude", "route post /api/brain/retain", "search queue --json[].id: string"} {
		if !old[sample] {
			t.Errorf("the release's inventory lacks %q", sample)
		}
	}
	for _, item := range slices.Sorted(maps.Keys(old)) {
		if !now[item] {
			t.Errorf("gone: %s", item)
		}
	}
}
