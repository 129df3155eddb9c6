package main_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/testenv"
)

// A developer has the real Claude Code, Tacit, and a Go repository with a failing test.
type developer struct {
	*testenv.Home
	client *testenv.Client
	repo   string
	tools  string // what the names of Tacit's MCP tools start with
}

const (
	brokenLine = "return cents * percent / 100"
	fixedLine  = "return (cents*percent + 50) / 100"
	rootCause  = "integer division truncated half a cent"
	fixReply   = "The root cause was that " + rootCause + " in Tax, so invoices came out one cent short. I fixed it by rounding half up."
)

func newDeveloper(t *testing.T) *developer {
	t.Parallel()
	home := testenv.NewHome(t)
	d := &developer{Home: home, client: home.NewClient(), repo: home.Repo("my shop")}
	cache, err := testenv.Go(".", "env", "GOCACHE").Output()
	if err != nil {
		t.Fatal(err)
	}
	home.Env = append(home.Env, "GOCACHE="+strings.TrimSpace(string(cache)), "CGO_ENABLED=0")
	home.WriteFile(".config/go/telemetry/mode", "off") // or a child of go outlives the test
	home.WriteFile("my shop/go.mod", "module shop\n")
	home.WriteFile("my shop/tax_test.go", `package shop

import "testing"

func TestTax(t *testing.T) {
	if got := Tax(250, 19); got != 48 {
		t.Fatalf("tax on 250 cents is %d, want 48", got)
	}
}
`)
	d.breakTax()
	return d
}

func (d *developer) breakTax() {
	d.WriteFile("my shop/tax.go", "package shop\n\nfunc Tax(cents, percent int) int { "+brokenLine+" }\n")
}

func (d *developer) install(flags ...string) {
	d.Tacit(d.repo, append([]string{"install"}, flags...)...)
	d.tools = "mcp__tacit__"
}

// addPlugin installs the plugin from the checkout's marketplace, as a user would.
func (d *developer) addPlugin(t *testing.T) {
	for _, args := range [][]string{{"plugin", "marketplace", "add", testenv.ModuleRoot(t)}, {"plugin", "install", "tacit@tacit"}} {
		if result := d.client.Run(".", args...); result.ExitCode != 0 {
			t.Fatalf("%v: %+v", args, result)
		}
	}
	d.tools = "mcp__plugin_tacit_tacit__"
}

// bothWays runs a test through "tacit install" and through the plugin.
func bothWays(t *testing.T, test func(*testing.T, *developer)) {
	t.Parallel()
	t.Run("install", func(t *testing.T) {
		d := newDeveloper(t)
		d.install()
		test(t, d)
	})
	t.Run("plugin", func(t *testing.T) {
		d := newDeveloper(t)
		d.Env = append(d.Env, "GOBIN="+filepath.Dir(testenv.Binary(t)))
		d.addPlugin(t)
		test(t, d)
	})
}

func (d *developer) runTests() testenv.Reply { return testenv.Call("Bash", "command", "go test ./...") }

func (d *developer) edit(file, old, replacement string) []testenv.Reply {
	path := filepath.Join(d.repo, file)
	return []testenv.Reply{
		testenv.Call("Read", "file_path", path),
		testenv.Call("Edit", "file_path", path, "old_string", old, "new_string", replacement),
	}
}

// fixTax is a session that sees the test fail, fixes it, sees it pass and says why.
func (d *developer) fixTax(prompt string) testenv.Session {
	return d.client.Prompt(d.repo, prompt, slices.Concat(
		[]testenv.Reply{d.runTests()}, d.edit("tax.go", brokenLine, fixedLine), []testenv.Reply{d.runTests(), testenv.Say(fixReply)})...)
}

func (d *developer) memories() []memory.Memory {
	var memories []memory.Memory
	d.JSON(&memories, d.repo, "list", "--limit", "0")
	return memories
}

func wantIn(t *testing.T, what, text, want string) {
	t.Helper()
	if !strings.Contains(text, want) {
		t.Errorf("%s lacks %q; it ends:\n%s", what, want, text[max(0, len(text)-3000):])
	}
}

// wantInjected checks that one event's hook, and no other, gave want, and that the model got it with request n and no earlier.
func wantInjected(t *testing.T, session testenv.Session, event string, n int, want string) {
	t.Helper()
	var events []string
	for _, hook := range session.Hooks {
		if strings.Contains(hook.Stdout, want) {
			events = append(events, hook.Event)
		}
	}
	if !slices.Equal(events, []string{event}) {
		t.Errorf("%q came from %v, want %s: %+v", want, events, event, session.Hooks)
	}
	if got := slices.IndexFunc(session.Requests, func(request string) bool { return strings.Contains(request, want) }); got != n {
		t.Errorf("%q first reached the model in request %d, want %d", want, got, n)
	}
}

func TestClientNextSessionKnowsTheRootCause(t *testing.T) {
	bothWays(t, func(t *testing.T, d *developer) {
		first := d.fixTax("The tax test fails. Fix it.")
		if strings.Contains(first.Requests[0], memory.WrapperOpen) {
			t.Error("an empty project got a brief")
		}
		wantInjected(t, d.client.Prompt(d.repo, "Good morning.", testenv.Say("Good morning.")), "SessionStart", 0, rootCause)
		if !slices.ContainsFunc(d.memories(), func(m memory.Memory) bool { return m.Type == memory.TypeSolution && m.SourceRef == first.ID }) {
			t.Errorf("no solution was drafted: %+v", d.memories())
		}
		wantIn(t, "doctor", d.Tacit(d.repo, "doctor"), "none in the last 24 hours")
	})
}

func TestClientGetsTheRightMemoryAtEachMoment(t *testing.T) {
	bothWays(t, func(t *testing.T, d *developer) {
		const queue, ledger = "jobs and orders must commit together", "auditors replay it line by line"
		d.Tacit(d.repo, "config", "set", "recall.brief.enabled", "false") // or the brief would say it all first
		d.WriteFile("my shop/ledger.go", "package shop\n\nconst ledgerFormat = 1\n")
		d.fixTax("The tax test fails. Fix it.")
		d.client.Prompt(d.repo, "Pick a job queue.", testenv.Say("We chose Postgres for the job queue instead of Redis, because "+queue+"."))
		d.client.Prompt(d.repo, "Settle the ledger's format.", append(d.edit("ledger.go", "= 1", "= 2"),
			testenv.Say("We decided that ledger.go stays append-only, because "+ledger+"."))...)

		d.breakTax()
		session := d.client.Prompt(d.repo, "Should the job queue move from Postgres to Redis?", slices.Concat(
			[]testenv.Reply{d.runTests()}, d.edit("ledger.go", "= 2", "= 3"), []testenv.Reply{testenv.Say("Done.")})...)
		wantInjected(t, session, "UserPromptSubmit", 0, queue)
		wantInjected(t, session, "PostToolUseFailure", 1, rootCause)
		wantInjected(t, session, "PreToolUse", 3, ledger)
	})
}

func TestClientUsesTheMCPTools(t *testing.T) {
	bothWays(t, func(t *testing.T, d *developer) {
		const fact = "Staging deploys need the office VPN."
		d.Tacit(d.repo, "config", "set", "recall.enabled", "false") // so that only the tools can supply the fact
		d.client.Prompt(d.repo, "Note this.", testenv.Call(d.tools+"remember", "content", fact), testenv.Say("Noted."))
		kept := d.memories()
		if len(kept) != 1 || kept[0].Content != fact {
			t.Fatalf("kept %+v", kept)
		}
		id := memory.ShortID(kept[0].ID)
		session := d.client.Prompt(d.repo, "Look it up.",
			testenv.Call(d.tools+"recall", "query", "staging deploy"),
			testenv.Call(d.tools+"get", "id", id),
			testenv.Reply{Tool: d.tools + "rate", Input: map[string]any{"id": id, "helpful": true}},
			testenv.Call(d.tools+"forget", "id", id),
			testenv.Say("Done."))
		wantIn(t, "recall's result", session.Requests[1], fact)
		if strings.Count(session.Requests[2], fact) <= strings.Count(session.Requests[1], fact) {
			t.Error("get did not return the memory")
		}
		if i := slices.IndexFunc(session.Hooks, func(h testenv.HookResponse) bool { return h.Event == "PostToolUseFailure" }); i >= 0 {
			t.Errorf("a tool failed:\n%s", session.Requests[4])
		}
		if left := d.memories(); len(left) != 0 {
			t.Errorf("after forget: %+v", left)
		}
	})
}

func TestClientForkMakesNoDuplicatesAndKeepsPrivateTokensMasked(t *testing.T) {
	bothWays(t, func(t *testing.T, d *developer) {
		const token = "vault-7731-canary"
		first := d.fixTax("The tax test fails. Fix it. <private>Our host is " + token + "</private>")
		before := len(d.memories())
		fork := d.client.Fork(first, d.repo, "Where do we deploy? #remember",
			testenv.Call("Bash", "command", "ls /"+token),
			testenv.Say("We decided to deploy on Tuesdays, to "+token+", because support is fully staffed then."))
		if fork.ID == first.ID {
			t.Fatal("the client did not fork")
		}
		d.Tacit(d.repo, "import")
		if after := d.memories(); before == 0 || len(after) != before+1 || !strings.Contains(after[0].Content, "Tuesdays") {
			t.Errorf("%d memories before the fork, and now %+v", before, after)
		}
		written, _ := filepath.Glob(filepath.Join(d.TacitDir, "tacit.*"))
		for _, file := range written {
			if strings.Contains(d.ReadFile(file), token) {
				t.Errorf("the private token is in %s", file)
			}
		}
	})
}

func TestClientWithTacitRegisteredInEveryWayActsOnce(t *testing.T) {
	d := newDeveloper(t)
	for _, scope := range []string{"user", "local", "project"} {
		d.install("--scope", scope)
	}
	d.addPlugin(t)
	d.Tacit(d.repo, "config", "set", "autoCapture.debugMode", "true") // a hook that acts says so on stderr
	acted := 0
	for _, hook := range d.fixTax("The tax test fails. Fix it.").Hooks {
		if hook.Event == "Stop" && hook.Stderr != "" {
			acted++
		}
	}
	if acted != 1 {
		t.Errorf("%d hooks judged the turn", acted)
	}
	wantInjected(t, d.client.Prompt(d.repo, "Good morning.", testenv.Say("Good morning.")), "SessionStart", 0, rootCause)
}

func TestClientInARepositoryScope(t *testing.T) {
	t.Parallel()
	for _, scope := range []string{"local", "project"} {
		t.Run(scope, func(t *testing.T) {
			d := newDeveloper(t)
			d.install("--scope", scope)
			d.client.Prompt(d.repo, "Why was the tax wrong? #remember", testenv.Say(fixReply))
			session := d.client.Prompt(d.repo, "Good morning.", testenv.Call(d.tools+"recall", "query", "tax"), testenv.Say("Good morning."))
			wantInjected(t, session, "SessionStart", 0, rootCause)
			if strings.Count(session.Requests[1], rootCause) <= strings.Count(session.Requests[0], rootCause) {
				t.Errorf("the MCP server did not answer:\n%s", session.Requests[1])
			}
		})
	}
}

func TestClientWithThePluginButNoBinary(t *testing.T) {
	d := newDeveloper(t)
	for _, dir := range []string{".", "plugin"} {
		result := d.client.Run(".", "plugin", "validate", filepath.Join(testenv.ModuleRoot(t), dir))
		if result.ExitCode != 0 {
			t.Errorf("validate %s: %+v", dir, result)
		}
	}
	d.addPlugin(t)
	session := d.fixTax("The tax test fails. Fix it.")
	wantIn(t, "the first hook's output", session.Hooks[0].Stdout, "go install ./cmd/tacit")
	wantIn(t, "tax.go", d.ReadFile("my shop/tax.go"), fixedLine)
}
