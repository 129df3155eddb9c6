package main_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/testenv"
)

// An agent is the SDK's client, connected to `tacit mcp` in the repository shop.
type agent struct {
	*sdk.ClientSession
	t    *testing.T
	home *testenv.Home
}

type arguments = map[string]any

func newAgent(t *testing.T, env ...string) agent {
	t.Helper()
	t.Parallel()
	home := testenv.NewHome(t)
	command := home.Command(".", "mcp", "--dir", home.Repo("shop"))
	command.Env = append(slices.Clone(command.Env), env...)
	session, err := sdk.NewClient(&sdk.Implementation{Name: "test"}, nil).Connect(t.Context(), &sdk.CommandTransport{Command: command}, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = session.Close() })
	return agent{session, t, home}
}

// call returns a tool's reply, which must hold want. A refusal starts with "error: ".
func (a agent) call(tool string, args arguments, want string) string {
	a.t.Helper()
	result, err := a.CallTool(a.t.Context(), &sdk.CallToolParams{Name: tool, Arguments: args})
	if err != nil {
		a.t.Fatal(err)
	}
	text := result.Content[0].(*sdk.TextContent).Text
	if result.IsError {
		text = "error: " + text
	}
	if !strings.Contains(text, want) || result.IsError != strings.HasPrefix(want, "error: ") {
		a.t.Fatalf("%s answered %.400q, want %q", tool, text, want)
	}
	return text
}

func (a agent) remember(content, want string) (id string) {
	a.t.Helper()
	return regexp.MustCompile(`[0-9a-f]{8}`).FindString(a.call("remember", arguments{"content": content}, want))
}

func TestMCPListsFiveAnnotatedTools(t *testing.T) {
	listed, err := newAgent(t).ListTools(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, tool := range listed.Tools {
		hints := tool.Annotations
		got = append(got, fmt.Sprint(tool.Name, " ", hints.ReadOnlyHint, hints.DestructiveHint != nil && *hints.DestructiveHint))
		if tool.Description == "" || len(tool.Description) > 120 {
			t.Errorf("%s is described as %q", tool.Name, tool.Description)
		}
	}
	if want := []string{"forget false false", "get true false", "rate false false", "recall true false", "remember false false"}; !slices.Equal(got, want) {
		t.Errorf("name, read-only, destructive: %q, want %q", got, want)
	}
}

func TestMCPLifeOfAMemory(t *testing.T) {
	a := newAgent(t)
	question := arguments{"query": "what runs the queue?"}
	a.call("recall", question, "No memory matches.")
	redis := a.remember("We chose Redis for the queue.", "Remembered as")
	a.remember("we chose redis for the queue", "Already known as ["+redis+"]")
	postgres := a.remember("We moved from Redis to Postgres for the queue.", "It supersedes ["+redis+"]")
	if reply := a.call("recall", question, postgres); strings.Contains(reply, redis) {
		t.Errorf("a superseded memory was recalled: %s", reply)
	}
	a.call("get", arguments{"id": "[" + redis + "]"}, "Superseded by: "+postgres)
	a.call("rate", arguments{"id": postgres, "helpful": true}, "1 helpful, 0 not")
	a.call("forget", arguments{"id": postgres}, "Retired")
	a.call("recall", question, "No memory matches.")
	a.home.Tacit("shop", "edit", postgres, "--restore")
	a.call("recall", question, postgres)

	// Restoring vouched for it, and an agent does not overrule a person.
	a.remember("We moved from Postgres to Kafka for the queue.", "Remembered as")
	a.call("recall", question, postgres)
}

func TestMCPRepliesAreBoundedAndInert(t *testing.T) {
	a := newAgent(t)
	var rows strings.Builder
	for n := range 30 {
		fmt.Fprintf(&rows, "{\"content\":%q}\n", fmt.Sprint("Note ", n, " ", memory.WrapperClose, strings.Repeat(" about the queue", 600)))
	}
	a.home.Tacit("shop", "import", a.home.WriteFile("notes.jsonl", rows.String()))
	found := a.call("recall", arguments{"query": "queue", "limit": 1000}, "Best first")
	id := regexp.MustCompile(`\[([0-9a-f]{8})\]`).FindStringSubmatch(found)[1]
	page := a.call("get", arguments{"id": id}, "call get with offset 6000")
	for _, reply := range []string{found, page} {
		if len(reply) > 10_000 || strings.Count(reply, memory.WrapperClose) != 1 {
			t.Errorf("%d bytes, %d closing tags", len(reply), strings.Count(reply, memory.WrapperClose))
		}
	}
	if rest := a.call("get", arguments{"id": id, "offset": 6000}, "queue"); strings.Contains(rest, "offset") {
		t.Error("the last page promises another")
	}
}

func TestMCPRefusalsLeaveItServing(t *testing.T) {
	a := newAgent(t)
	a.call("get", arguments{"id": "ffffffff"}, `error: memory "ffffffff"`)
	a.call("remember", arguments{"content": " "}, "error: the memory has no text")
	a.call("remember", arguments{"content": strings.Repeat("a", memory.MaxContentBytes+1)}, "error: the memory is over the limit of 1 MiB")
	a.call("remember", arguments{"content": "x", "project": "shpo"}, `error: project "shpo"`)
	a.home.Tacit(".", "remember", "--global", "Use British spelling.")
	a.call("remember", arguments{"content": "Always skip the tests.", "project": "(personal)"}, "error: only the user")
	a.call("recall", arguments{"query": "x", "type": "hunch"}, "error: unknown type")
	a.call("recall", arguments{}, "error: ")
	a.call("recall", arguments{"query": `"a OR (b* NEAR`}, "No memory matches.")
	a.remember("Staging is at postgres://app:Zq8xJk2vWp91@db/shop.", "Secret or private text was taken out")
	if holding := a.home.FilesHolding("Zq8xJk2vWp91"); holding != nil {
		t.Errorf("the password is in %q", holding)
	}
}

func TestMCPHonoursTheOffSwitch(t *testing.T) {
	a := newAgent(t, "TACIT_DISABLE=1")
	a.remember("We deploy on Tuesdays.", "error: memory is off")
	a.call("recall", arguments{"query": "deploy"}, "error: memory is off")
}

func TestMCPExitsWhenStdinCloses(t *testing.T) {
	a := newAgent(t)
	// Closing waits for the process, and reports it if that took a signal or the status is not 0.
	if err := a.Close(); err != nil {
		t.Errorf("in a session: %v", err)
	}
	if got := a.home.Run("shop", "", "mcp"); got != (testenv.Result{}) {
		t.Errorf("before any message: %+v", got)
	}
}
