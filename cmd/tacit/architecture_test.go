package main_test

import (
	"os"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/tacit/tacit/internal/testenv"
)

func TestImportsFollowTheArchitecturePage(t *testing.T) {
	t.Parallel()
	page, err := os.ReadFile("../../docs/dev/architecture.md")
	if err != nil {
		t.Fatal(err)
	}
	var order []string
	pure := map[string]bool{}
	for _, row := range regexp.MustCompile("(?m)^\\| \\d (\\w+) \\| `([\\w/]+)`").FindAllStringSubmatch(string(page), -1) {
		order, pure[row[2]] = append(order, row[2]), row[1] == "Pure"
	}
	listing, err := testenv.Go(testenv.ModuleRoot(t), "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "./internal/...").Output()
	if err != nil {
		t.Fatal(err)
	}
	// A subfolder that the page does not list shares its parent's place.
	ours := func(importPath string) string {
		_, name, _ := strings.Cut(importPath, "/tacit/internal/")
		for strings.Contains(name, "/") && !slices.Contains(order, name) {
			name = path.Dir(name)
		}
		return name
	}
	unseen := slices.Clone(order)
	for line := range strings.Lines(string(listing)) {
		paths := strings.Fields(line)
		name := ours(paths[0])
		if unseen = slices.DeleteFunc(unseen, func(listed string) bool { return listed == name }); !slices.Contains(order, name) {
			t.Errorf("the page does not list %s", name)
			continue
		}
		for _, imported := range paths[1:] {
			if slices.Index(order, ours(imported)) > slices.Index(order, name) || strings.Contains(imported, "/tacit/tools/") ||
				pure[name] && slices.Contains([]string{"os", "os/exec", "net", "net/http", "database/sql"}, imported) {
				t.Errorf("%s imports %s", paths[0], imported)
			}
		}
	}
	if len(unseen) > 0 {
		t.Errorf("the page lists %v, which do not exist", unseen)
	}
}

func TestTheArchitecturePageNamesFilesThatExist(t *testing.T) {
	t.Parallel()
	page, err := os.ReadFile("../../docs/dev/architecture.md")
	files := regexp.MustCompile("`([\\w/]+/\\w+\\.go)`").FindAllStringSubmatch(string(page), -1)
	if len(files) == 0 {
		t.Fatalf("the page names no file: %v", err)
	}
	for _, file := range files {
		if _, err := os.Stat("../../internal/" + file[1]); err != nil {
			t.Error(err)
		}
	}
}

// Every hook pays for every package's initialisation. Allocations stand for that cost, since they do not vary with the machine.
func TestInitialisationAllocatesLittle(t *testing.T) {
	t.Parallel()
	const maxBytes, maxAllocations, maxOfOurs = 430_000, 2500, 30
	home := testenv.NewHome(t)
	home.Env = append(home.Env, "GODEBUG=inittrace=1")
	trace := home.Run(".", "", "hook").Stderr
	var bytes, allocations, ours int
	for _, row := range regexp.MustCompile(`(?m)^init (\S+) .* (\d+) bytes, (\d+) allocs`).FindAllStringSubmatch(trace, -1) {
		size, _ := strconv.Atoi(row[2])
		n, _ := strconv.Atoi(row[3])
		if bytes, allocations = bytes+size, allocations+n; strings.Contains(row[1], "/tacit/") {
			ours += n
		}
	}
	if allocations == 0 || bytes > maxBytes || allocations > maxAllocations || ours > maxOfOurs {
		t.Errorf("initialisation allocates %d bytes in %d objects, %d of them Tacit's own; the limits are %d, %d and %d:\n%s",
			bytes, allocations, ours, maxBytes, maxAllocations, maxOfOurs, trace)
	}
}

func TestOnlyTheRegistryImportsAnAgent(t *testing.T) {
	t.Parallel()
	const agents = "github.com/tacit/tacit/internal/agent/"
	listing, err := testenv.Go(testenv.ModuleRoot(t), "list", "-deps", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "./cmd/tacit").Output()
	if err != nil {
		t.Fatal(err)
	}
	importers := 0
	for line := range strings.Lines(string(listing)) {
		paths := strings.Fields(line)
		for _, imported := range paths[1:] {
			name, below := strings.CutPrefix(imported, agents)
			// The demo writes its sessions with a package that makes up transcripts, and reads none.
			if !below || slices.Contains([]string{"registry", "jsonl", "hookfile", "claudecode/scripted"}, name) {
				continue
			}
			importers++
			if paths[0] != agents+"registry" {
				t.Errorf("%s imports %s", paths[0], imported)
			}
		}
	}
	if importers == 0 {
		t.Error("not even the registry imports an agent")
	}
}

func TestTheHookImportsNoEdgeButItsOwn(t *testing.T) {
	t.Parallel()
	listing, err := testenv.Go(testenv.ModuleRoot(t), "list", "-deps", "./internal/hook").Output()
	if err != nil {
		t.Fatal(err)
	}
	for _, banned := range []string{"net/http\n", "jackc/pgx", "modelcontextprotocol", "spf13/"} {
		if strings.Contains(string(listing), banned) {
			t.Errorf("the hook imports %s", banned)
		}
	}
}
