package gemini_test

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tacit/tacit/internal/agent"
	"github.com/tacit/tacit/internal/agent/gemini"
	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/testenv"
)

const (
	recordings = "../../../testdata/gemini/"
	header     = `{"sessionId":"s1","projectHash":"h","startTime":"2026-05-01T10:00:00Z","kind":"main"}` + "\n"
)

func recorded(t *testing.T, name string) string {
	t.Helper()
	data, err := os.ReadFile(recordings + name)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// save puts a transcript where the client would, in a project that was launched in /shop.
func save(home *testenv.Home, name, content string) string {
	home.WriteFile(".gemini/tmp/shop/.project_root", "/shop")
	return home.WriteFile(".gemini/tmp/shop/chats/"+name, content)
}

func observe(t *testing.T, content string) []agent.Observation {
	t.Helper()
	observed, _ := testenv.ReadOn(t, gemini.Agent{}, save(testenv.NewHome(t), "session-1.jsonl", content), "", true)
	return observed
}

func quote(text string) string {
	quoted, _ := json.Marshal(text)
	return string(quoted)
}

func TestRecordings(t *testing.T) {
	for name, want := range map[string][]string{
		"interactive/transcript.jsonl": {
			"turn: prompted #remember first prompt @go.mod please", "said Going.", "failed echo hi; exit 1", "said First done." + strings.Repeat(" Padding words.", 5),
			"turn: prompted second prompt", "said Sleeping.", "succeeded sleep 9", "said Second done.",
			"turn: prompted typed mid-turn", "said Queued done.",
			"turn: prompted third prompt", "said Long one.", "interrupted", "interrupted sleep 25", "compacted",
			"turn: prompted after compact", "said Fourth done.",
		},
		"interactive/transcript-2.jsonl": {"turn: prompted after clear", "said Fifth done."},
		"ask-refuse-rewind/transcript.jsonl": {
			"turn: prompted hello there", "said Hello done.", "turn: prompted ask me", "answered Which database? → SQLite", "said First done.",
			"turn: prompted do it", "refused touch x", "interrupted",
			"turn: prompted third", "said Third done.", "rewound", "turn: prompted third", "said Again done.",
		},
		"subagent-mcp/transcript.jsonl": {
			"turn: prompted Ask a subagent why the cart total is wrong, then check the notes.",
			"reported The root cause is that int() truncates the float total.", "failed mcp_notes_find", "said The subagent found that int() truncates the total.",
		},
		"subagent-mcp/transcript-2.jsonl": {"briefed", "succeeded grep -n 'int(' cart/cart.go"},
	} {
		t.Run(name, func(t *testing.T) {
			content := recorded(t, name)
			testenv.WantObserved(t, observe(t, content), want...)
			testenv.WantObserved(t, observe(t, "\uFEFF"+strings.ReplaceAll(content, "\n", "\r\n")), want...)

			// Reading after every line gives the same.
			home, bookmark := testenv.NewHome(t), ""
			path := save(home, "session-1.jsonl", "")
			var all []agent.Observation
			for line := range strings.Lines(content) {
				home.Append(path, []byte(line))
				observed, last := testenv.ReadOn(t, gemini.Agent{}, path, bookmark, false)
				all, bookmark = append(all, observed...), last.Bookmark
			}
			testenv.WantObserved(t, all, want...)
		})
	}
}

func TestRewindingToACopyWithdrawsItsOriginal(t *testing.T) {
	const original, itsCopy = "b1c9cd12-f228-486b-9221-7dd14d9576ea", "da8c0bbf-2f71-4940-b831-1be95446e8c5"
	observed := observe(t, recorded(t, "ask-refuse-rewind/transcript.jsonl")+`{"$rewindTo":"`+itsCopy+`"}`+"\n")
	i := slices.IndexFunc(observed, func(o agent.Observation) bool { return o.Kind == agent.Rewound && o.Parent == original })
	if i < 0 {
		t.Errorf("nothing rewinds to %s: %+v", original, observed)
	}
}

func TestWhoseWordsAPromptIs(t *testing.T) {
	steering := quote("User steering update:\n<user_input>\n#skip that\n</user_input>\nInternal instruction: go on.")
	observed := observe(t, header+`{"id":"1","type":"user","content":[{"text":"Always review twice: cart"}],"displayContent":[{"text":"/review cart"}]}
{"id":"2","type":"user","content":[{"text":"Please continue."}],"displayContent":[{"text":"/review cart"}]}
{"id":"3","type":"user","content":[{"text":`+steering+`},{"functionResponse":{"name":"glob"}}]}
{"id":"4","type":"user","content":[{"text":"Here is the user's editor context as a JSON object."}]}
{"id":"5","type":"user","content":[{"text":"Please continue."}]}
{"id":"6","timestamp":"2026-05-01T10:00:09Z","type":"user","content":[{"text":"#sk
`)
	testenv.WantObserved(t, observed,
		"turn: relayed Always review twice: cart", "prompted /review cart", "prompted #skip that", "turn: prompted Please continue.", "turn: garbled")
}

func callLine(tool, args, status, field, shown, display string) string {
	return fmt.Sprintf(`{"id":"m","type":"gemini","model":"m","content":"","toolCalls":[{"id":"c","name":%q,"args":%s,"status":%q,`+
		`"result":[{"functionResponse":{"response":{%q:%s}}}],"resultDisplay":%s}]}`+"\n", tool, args, status, field, quote(shown), quote(display))
}

func TestCommandOutcomes(t *testing.T) {
	wrap := func(account string) string {
		return "<untrusted_context>\n" + account + "\nProcess Group PGID: 7\n</untrusted_context>"
	}
	older := func(code string) string {
		return "Command: make\nDirectory: (root)\nOutput: boom\nError: (none)\nExit Code: " + code + "\nSignal: (none)\nBackground PIDs: (none)\nProcess Group PGID: 7"
	}
	for name, c := range map[string]struct {
		shown, display string
		ending         memory.Ending
		output         string
	}{
		"silent":        {wrap("Output: (empty)"), "", memory.Succeeded, ""},
		"failed":        {wrap("Output: boom\nExit Code: 2"), "boom", memory.Failed, "Exit code 2\nboom"},
		"with context":  {wrap("Output: boom\nExit Code: 2") + "\n\n<hook_context>a\n\nfix</hook_context>", "boom", memory.Failed, "Exit code 2\nboom"},
		"imitated":      {wrap("Output: log\nExit Code: 2"), "log\nExit Code: 2", memory.Succeeded, "log\nExit Code: 2"},
		"in the middle": {wrap("Output: a\nExit Code: 2\nb"), "", memory.Succeeded, "a\nExit Code: 2\nb"},
		"shortened":     {"Output too large. Showing first 8 characters.\n" + wrap("Output: boom\nExit Code: 2"), "", memory.Failed, "Exit code 2\nboom"},
		"killed":        {wrap("Output: boom\nSignal: 9"), "boom", memory.Failed, "boom\nKilled by signal 9"},
		"background":    {"Command moved to background (PID: 7).", "", memory.Backgrounded, ""},
		"older pass":    {older("0"), "boom", memory.Succeeded, "boom"},
		"older failure": {older("1"), "boom", memory.Failed, "Exit code 1\nboom"},
	} {
		observed := observe(t, header+callLine("run_shell_command", `{"command":"make","dir_path":"web"}`, "success", "output", c.shown, c.display))
		got := observed[len(observed)-1]
		if got.Call.Ending != c.ending || got.Call.Output != c.output || got.Dir != filepath.Join("/shop", "web") {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func TestPlansAreReadOnlyFromTheSessionsFolders(t *testing.T) {
	home := testenv.NewHome(t)
	approved := func(path string) string {
		return callLine("exit_plan_mode", "{}", "success", "output", "Plan approved. Switching.\n\nThe approved implementation plan is stored at: "+path+"\nRead it.", "")
	}
	path := save(home, "session-1.jsonl", header+approved(home.WriteFile(".gemini/tmp/shop/s1/plans/p.md", "Use a queue."))+approved(home.WriteFile("diary.md", "Private."))+
		callLine("exit_plan_mode", "{}", "success", "output", "Plan rejected. User feedback: No Redis.\n\nThe plan is stored at: p.md", ""))
	observed, _ := testenv.ReadOn(t, gemini.Agent{}, path, "", true)
	testenv.WantObserved(t, observed, "planned Use a queue.", "answered No Redis.")
}

func TestOlderDocument(t *testing.T) {
	home := testenv.NewHome(t)
	shop := home.Path("shop")
	cart := filepath.Join(shop, "cart", "cart.go")
	document := func(messages ...string) string {
		return fmt.Sprintf("\uFEFF{\n  \"sessionId\": \"s1\",\n  \"projectHash\": \"%x\",\n  \"messages\": [%s]\n}", sha256.Sum256([]byte(shop)), strings.Join(messages, ","))
	}
	prompt := `{"id":"1","type":"user","content":"Add a cart"}`
	write := callLine("write_file", `{"file_path":`+quote(cart)+`}`, "success", "output", "Wrote it.", "")
	path := home.WriteFile(".gemini/tmp/abc/chats/session-1.json", document(prompt, `{"id":"m","type":"gemini","content":"Adding."}`))
	home.WriteFile(".gemini/tmp/abc/logs.json", `[{"sessionId":"s1"}]`)
	a := gemini.Agent{ConfigDir: home.Path(".gemini")}

	observed, last := testenv.ReadOn(t, a, path, "", false)
	testenv.WantObserved(t, observed, "turn: prompted Add a cart", "said Adding.")
	home.WriteFile(path, document(prompt, write, `{"id":"3","type":"gemini","content":"Done."}`))
	observed, _ = testenv.ReadOn(t, a, path, last.Bookmark, true)
	testenv.WantObserved(t, observed, "succeeded "+cart, "said Done.")

	if got, err := a.Identify(path); err != nil || got.SessionID != "s1" || got.Dir != shop {
		t.Errorf("the folder was not found from its hash: %+v, %v", got, err)
	}
	if found, err := a.Find(home.Dir); err != nil || !slices.Equal(found, []string{path}) {
		t.Errorf("found %q, %v", found, err)
	}
	resumed := home.WriteFile(path+"l", header)
	if found, err := a.Find(""); err != nil || !slices.Equal(found, []string{resumed}) {
		t.Errorf("after resuming, found %q, %v", found, err)
	}
}

func TestIdentify(t *testing.T) {
	home, a := testenv.NewHome(t), gemini.Agent{}
	const parentID = "1d8f4240-2705-46c0-ae29-490ad5780d05"
	parent := save(home, "session-1.jsonl", recorded(t, "subagent-mcp/transcript.jsonl"))
	child := save(home, parentID+"/child.jsonl", recorded(t, "subagent-mcp/transcript-2.jsonl"))
	if got, err := a.Identify(child); err != nil || got.SessionID != parentID || !got.Subagent || !slices.Equal(a.Subagents(parent), []string{child}) {
		t.Errorf("the subagent: %+v, %v, %q", got, err, a.Subagents(parent))
	}
	if got, err := a.Identify(save(home, "session-2.jsonl", recorded(t, "resume/transcript-2.jsonl"))); err != nil || got.SessionID != "" {
		t.Errorf("the stub that resuming leaves: %+v, %v", got, err)
	}
}

func TestStopGivesOnlyTheLastMessage(t *testing.T) {
	path := save(testenv.NewHome(t), "session-1.jsonl", header+`{"id":"1","type":"gemini","model":"m","content":"Done.\nAll pass."}`+"\n")
	payload := `{"hook_event_name":"AfterAgent","session_id":"s1","transcript_path":` + quote(path) + `,"prompt_response":"Looking.\nDone.\nAll pass."}`
	p, err := gemini.Agent{}.ReadPayload([]byte(payload), agent.HookRun{})
	if err != nil || p.Observations[0].Text != "Done.\nAll pass." {
		t.Errorf("got %+v, %v", p, err)
	}
}

func FuzzReadPayload(f *testing.F) {
	data, err := os.ReadFile(recordings + "subagent-mcp/hooks.jsonl")
	if err != nil {
		f.Fatal(err)
	}
	for line := range strings.Lines(string(data)) {
		f.Add(line)
	}
	f.Fuzz(func(t *testing.T, payload string) {
		p, err := gemini.Agent{}.ReadPayload([]byte(payload), agent.HookRun{})
		if err == nil && p.Transcript.SessionID == "" {
			t.Errorf("a payload with no session was taken: %+v", p)
		}
	})
}
