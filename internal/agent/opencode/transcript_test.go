package opencode_test

import (
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tacit/tacit/internal/agent"
	"github.com/tacit/tacit/internal/agent/opencode"
	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/testenv"
)

const recordings = "../../../testdata/opencode/"

// A client stands for OpenCode as the writer of its database.
type client struct {
	*testenv.Home
	t    *testing.T
	db   *sql.DB
	file string
	now  int64
}

// newClient has the sessions of a recording, and an empty one named ses_1.
func newClient(t *testing.T, recording string) *client {
	t.Helper()
	home := testenv.NewHome(t)
	c := &client{Home: home, t: t, file: home.WriteFile(".local/share/opencode/opencode.db", ""), now: 1_800_000_000_000}
	dump, err := os.ReadFile(recordings + recording + "/transcript.sql")
	if err != nil {
		t.Fatal(err)
	}
	if c.db, err = sql.Open("sqlite", c.file+"?_pragma=journal_mode(wal)&_pragma=synchronous(off)"); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = c.db.Close() })
	c.exec(string(dump))
	c.session("ses_1")
	return c
}

func (c *client) exec(statement string, args ...any) {
	c.t.Helper()
	if _, err := c.db.ExecContext(c.t.Context(), statement, args...); err != nil {
		c.t.Fatal(err)
	}
}

func (c *client) session(id string) {
	c.exec("INSERT INTO session (id, project_id, slug, directory, title, version, time_created, time_updated) VALUES (?, 'p', '', ?, '', '', ?3, ?3)", id, c.Path("shop"), c.now)
}

// add writes a message of ses_1 with its parts, and returns its id. NOW in it stands for its time.
func (c *client) add(message string, parts ...string) string {
	c.now += 1000
	id := fmt.Sprint("msg_", c.now)
	c.exec("INSERT INTO message VALUES (?, 'ses_1', ?2, ?2, ?)", id, c.now, strings.ReplaceAll(message, "NOW", fmt.Sprint(c.now)))
	for i, part := range parts {
		c.exec("INSERT INTO part VALUES (?, ?, 'ses_1', ?3, ?3, ?)", fmt.Sprint("prt_", c.now, i), id, c.now, part)
	}
	return id
}

const (
	user    = `{"role":"user"}`
	reply   = `{"role":"assistant","time":{"completed":NOW}}`
	running = `{"role":"assistant"}`
)

func quote(text string) string {
	quoted, _ := json.Marshal(text)
	return string(quoted)
}

func text(words string) string { return `{"type":"text","text":` + quote(words) + `}` }

func tool(name, state string) string {
	return `{"type":"tool","tool":"` + name + `","state":` + state + `}`
}

func (c *client) read(bookmark string, finished bool) ([]agent.Observation, agent.Batch) {
	c.t.Helper()
	return testenv.ReadOn(c.t, opencode.Agent{}, filepath.Join(c.file, "ses_1"), bookmark, finished)
}

func TestRecordings(t *testing.T) {
	for name, want := range map[string][]string{
		"interactive": {
			"turn: prompted #remember first prompt", "said First done.", "turn: prompted third prompt", "said Long one.", "interrupted sleep 25", "interrupted",
			"turn: prompted after compact", "said Fourth done.",
		},
		"subagent-question": {
			"turn: prompted Which queue should we use?", "said Let me run it.", "failed echo 'Error: cannot find module left-pad'; exit 3",
			"answered Which database? → Postgres", "succeeded task", "reported The root cause was that Total rounded each line before summing, so the cart lost a cent.",
			"said We decided on Postgres for the job queue, because jobs and orders must commit together.",
			"turn: prompted And the prices?", "said We decided to store prices per locale, because translators cannot edit templates.",
			"turn: prompted Check staging.", "failed sleep 8; echo 'Error: CANARY-SKIP'; exit 1", "prompted #skip this one",
			"said We decided to keep CANARY-SKIP in a vault, because the staging host is shared.",
			"turn: prompted Deploy it.", "said Long one.", "interrupted sleep 60 && make deploy", "interrupted", "turn: prompted Go on.", "said After compact.",
			"briefed", "succeeded " + filepath.Join("/home/dev/shop", "cart.go"),
		},
	} {
		t.Run(name, func(t *testing.T) {
			c, a := newClient(t, name), opencode.Agent{}
			found, err := a.Find(c.file)
			if err != nil {
				t.Fatal(err)
			}
			var all []agent.Observation
			for _, path := range append(found[:1], a.Subagents(found[0])...) {
				observed, _ := testenv.ReadOn(t, a, path, "", false)
				all = append(all, observed...)
				if got, err := a.Identify(path); err != nil || got.SessionID != filepath.Base(found[0]) {
					t.Errorf("%s is %+v, %v", path, got, err)
				}
			}
			testenv.WantObserved(t, all, want...)
		})
	}
}

func TestAMessageIsReadOnceItIsComplete(t *testing.T) {
	c := newClient(t, "decision")
	c.add(user, text(`"Say \"hi\" #skip"`))
	id := c.add(running, text("Hal"))
	observed, last := c.read("", false)
	testenv.WantObserved(t, observed, `turn: prompted Say "hi" #skip`)
	if observed, _ := c.read(last.Bookmark, true); !last.HoldsBack {
		t.Error("nothing is held back")
	} else {
		testenv.WantObserved(t, observed, "said Hal")
	}
	c.exec("UPDATE part SET data = ? WHERE message_id = ?", text("Hallo."), id)
	c.exec("UPDATE message SET data = json_set(data, '$.time.completed', time_created) WHERE id = ?", id)
	observed, _ = c.read(last.Bookmark, false)
	testenv.WantObserved(t, observed, "said Hallo.")
}

func TestALongSessionIsReadWhole(t *testing.T) {
	c := newClient(t, "decision")
	var want []string
	for n := range 75 {
		c.add(user, text(fmt.Sprint(n)))
		c.add(reply, text("ok"))
		want = append(want, fmt.Sprint("turn: prompted ", n), "said ok")
	}
	observed, _ := c.read("", false)
	testenv.WantObserved(t, observed, want...)
	tail, err := opencode.Agent{}.Tail(filepath.Join(c.file, "ses_1"))
	if err != nil {
		t.Fatal(err)
	}
	testenv.WantObserved(t, tail, want...)
}

func TestCallsAndTheClientsOwnMessages(t *testing.T) {
	c := newClient(t, "decision")
	failed := func(name, input, message string) string {
		return tool(name, `{"status":"error","input":`+input+`,"error":`+quote(message)+`}`)
	}
	c.add(user, text(`"a" or "b"?`), `{"type":"text","text":"injected","synthetic":true}`)
	c.add(reply,
		tool("apply_patch", `{"status":"completed","input":{"patchText":"*** Begin Patch\n*** Add File: a.go\n+a\n*** Update File: b.go\n-b\n*** End Patch"}}`),
		tool("bash", `{"status":"completed","input":{"command":"slow"},"output":"x\n<shell_metadata>\ntimeout\n</shell_metadata>","metadata":{"output":"x","exit":null}}`),
		failed("bash", `{"command":"rm x"}`, "The user rejected permission to use this specific tool call with the following feedback: Never delete."),
		failed("edit", `{"filePath":"c.go"}`, "Could not find oldString in the file."),
		failed("jira_find", `{}`, "401"), failed("tacit_recall", `{}`, "no query"), failed("read", `{}`, "File not found"))
	shell := c.add(user, `{"type":"text","text":"The following tool was executed by the user","synthetic":true}`)
	c.add(`{"role":"assistant","parentID":"`+shell+`","time":{"completed":NOW}}`, tool("bash", `{"status":"completed","input":{"command":"cat .env"}}`))
	c.add(user, `{"type":"text","synthetic":true,"text":"<task id=\"ses_2\" state=\"completed\">\n<task_result>\nFound it.\n</task_result>\n</task>"}`)
	c.add(user, `{"type":"text","text":"#sk`)
	observed, _ := c.read("", true)
	testenv.WantObserved(t, observed, `turn: prompted "a" or "b"?`,
		"succeeded "+c.Path("shop/a.go"), "succeeded "+c.Path("shop/b.go"), "failed slow", "answered Never delete.", "refused rm x",
		"invalid "+c.Path("shop/c.go"), "failed jira_find", "turn: notified", "reported Found it.", "turn: garbled")
}

const (
	queueDecision = "We decided on Postgres for the job queue, because jobs and orders must commit together."
	imageDecision = "We decided to resize images in a worker, because uploads must return within a second."
)

func TestUndoAndFork(t *testing.T) {
	t.Parallel()
	c := newClient(t, "decision")
	c.exec("DELETE FROM session WHERE id <> 'ses_1'")
	c.exec("CREATE TABLE credential AS SELECT 'CANARY-KEY' AS value")
	repo := c.Repo("shop")
	c.add(user, text("Which queue?"))
	c.add(reply, text(queueDecision))
	undone := c.add(user, text("And images?"))
	c.add(reply, text(imageDecision))
	c.Tacit(repo, "import")

	c.exec("DELETE FROM message WHERE session_id = 'ses_1' AND id >= ?", undone)
	c.add(user, text("Thanks."))
	c.add(reply, text("Bye."))
	c.session("ses_fork")
	c.exec("INSERT INTO message SELECT id || 'f', 'ses_fork', time_created, time_updated, data FROM message WHERE session_id = 'ses_1'")
	c.exec("INSERT INTO part SELECT id || 'f', message_id || 'f', 'ses_fork', time_created, time_updated, data FROM part WHERE session_id = 'ses_1'")
	c.Tacit(repo, "import")

	var kept []memory.Memory
	c.JSON(&kept, repo, "list")
	if len(kept) != 1 || !strings.Contains(kept[0].Content, "Postgres") || kept[0].SourceRef != "ses_1" {
		t.Errorf("want only the decision that stands, once: %+v", kept)
	}
	if sessions := c.Tacit(repo, "sessions", "--json"); strings.Contains(sessions, "ses_fork") || len(c.FilesHolding("CANARY-KEY")) > 0 {
		t.Errorf("the fork has turns of its own, or a credential was read:\n%s", sessions)
	}
}

func TestOlderFilesAndExports(t *testing.T) {
	c := newClient(t, "decision")
	a := opencode.Agent{DataDir: filepath.Dir(c.file)}
	const prompt, answer = `{"id":"msg_z","role":"user","time":{"created":1}}`, `{"id":"msg_a","role":"assistant","time":{"created":2,"completed":3},"path":{"cwd":"/shop"}}`
	write := func(session, messages, parts, id string) string {
		c.WriteFile(filepath.Join(a.DataDir, messages, "msg_z.json"), prompt)
		c.WriteFile(filepath.Join(a.DataDir, messages, "msg_a.json"), answer)
		c.WriteFile(filepath.Join(a.DataDir, parts, "msg_z/prt_1.json"), text("Hello"))
		c.WriteFile(filepath.Join(a.DataDir, parts, "msg_a/prt_2.json"), text("Hi."))
		return c.WriteFile(filepath.Join(a.DataDir, session, id+".json"), "\uFEFF{\r\n  \"id\": \""+id+"\"\r\n}")
	}
	const oldest = "project/shop/storage/session/"
	files := []string{
		write("storage/session/p", "storage/message/ses_old", "storage/part", "ses_old"),
		write(oldest+"info", oldest+"message/ses_older", oldest+"part/ses_older", "ses_older"),
	}
	write("storage/session/p", "storage/message/ses_1", "storage/part", "ses_1") // moved into the database since
	found, err := a.Find("")
	if err != nil || len(found) != 4 || !slices.Equal(found[2:], files) {
		t.Errorf("found %q, %v", found, err)
	}
	export := c.WriteFile("out/chat.json", `{"info":{"id":"ses_x"},"messages":[{"info":`+prompt+`,"parts":[`+text("Hello")+`]},{"info":`+answer+`,"parts":[`+text("Hi.")+`]}]}`)
	c.WriteFile("out/package.json", `{"name":"shop"}`)
	if found, err := a.Find(c.Path("out")); err != nil || !slices.Equal(found, []string{export}) {
		t.Errorf("found %q, %v", found, err)
	}
	for _, path := range append(files, export) {
		observed, _ := testenv.ReadOn(t, a, path, "", true)
		testenv.WantObserved(t, observed, "turn: prompted Hello", "said Hi.")
		if got, err := a.Identify(path); err != nil || got.Dir != filepath.FromSlash("/shop") {
			t.Errorf("%s is %+v, %v", path, got, err)
		}
	}
	if _, err := a.Stat(filepath.Join(c.file, "ses_gone")); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a deleted session: %v", err)
	}
}

func FuzzReadPayload(f *testing.F) {
	data, err := os.ReadFile(recordings + "subagent-question/hooks.jsonl")
	if err != nil {
		f.Fatal(err)
	}
	for line := range strings.Lines(string(data)) {
		f.Add(line)
	}
	f.Add(`{"hook_event_name":"stop","session_id":"ses/../../other.json"}`)
	f.Fuzz(func(t *testing.T, payload string) {
		p, err := opencode.Agent{}.ReadPayload([]byte(payload), agent.HookRun{})
		if err == nil && filepath.Base(p.Transcript.Path) != p.Transcript.SessionID {
			t.Errorf("the transcript is not the session's: %+v", p)
		}
	})
}
