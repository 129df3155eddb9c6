package codex_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/tacit/tacit/internal/agent"
	"github.com/tacit/tacit/internal/agent/codex"
	"github.com/tacit/tacit/internal/testenv"
)

const recordings = "../../../testdata/codex/"

func quote(text string) string {
	quoted, _ := json.Marshal(text)
	return string(quoted)
}

// The lines of the older formats.
func line(kind, payload string) string {
	return `{"timestamp":"2026-04-08T12:58:53.226Z","type":"` + kind + `","payload":{` + payload + "}}\n"
}

func header(fields string) string { return line("session_meta", `"id":"0192","cwd":"/shop"`+fields) }
func start(turn string) string {
	return line("event_msg", `"type":"task_started","turn_id":"`+turn+`"`)
}
func user(text string) string {
	return line("event_msg", `"type":"user_message","message":`+quote(text))
}
func reply(text string) string {
	return line("event_msg", `"type":"agent_message","message":`+quote(text))
}

func call(id, tool, arguments, output string) string {
	return line("response_item", `"type":"function_call","call_id":"`+id+`","name":"`+tool+`","arguments":`+quote(arguments)) +
		line("response_item", `"type":"function_call_output","call_id":"`+id+`","output":`+quote(output))
}

func olderFormats() map[string]struct {
	transcript string
	want       []string
} {
	const patch = `*** Begin Patch\n*** Update File: b.go\n-x\n+y\n*** Add File: a.go\n+z\n*** End Patch`
	path := func(name string) string { return filepath.Join("/shop", name) }
	return map[string]struct {
		transcript string
		want       []string
	}{
		"no turn markers": {
			header("") + user("# Context from my IDE setup:\n\n## Active file: a.go\n\n## My request for Codex:\nFix it") +
				call("1", "shell", `{"command":["zsh","-lc","go test"]}`, `{"output":"FAIL","metadata":{"exit_code":1}}`) +
				call("2", "shell", `{"command":["apply_patch","`+patch+`"]}`, `{"output":"Success.","metadata":{"exit_code":0}}`) +
				call("3", "shell", `{"command":["rm","my file"]}`, "exec command rejected by user") + reply("Done.") + user("Thanks"),
			[]string{"turn: prompted Fix it", "failed go test", "succeeded " + path("a.go"), "succeeded " + path("b.go"), "refused rm 'my file'", "said Done.", "turn: prompted Thanks"},
		},
		"commands that outlast their wait": {
			header("") + start("0193") + user("Test it") +
				call("1", "exec_command", `{"cmd":"go test"}`, "Chunk ID: 1\nProcess running with session ID 7\nOutput:\n") +
				call("2", "exec_command", `{"cmd":"make serve"}`, "Chunk ID: 2\nProcess running with session ID 8\nOutput:\n") + user("Hurry") +
				call("3", "write_stdin", `{"session_id":7}`, "Chunk ID: 3\nProcess exited with code 2\nOutput:\nProcess exited with code 0") +
				line("event_msg", `"type":"turn_aborted"`),
			[]string{"turn: prompted Test it", "prompted Hurry", "failed go test", "backgrounded make serve", "interrupted"},
		},
		"a fork's copy": {
			header(`,"forked_from_id":"0190"`) + header("") + start("0191") + user("Copied") + reply("Copy.") + start("0193") + user("Own"),
			[]string{"turn: prompted Own"},
		},
		"a subagent's copy": {
			header(`,"forked_from_id":"0190","source":{"subagent":{"thread_spawn":{"parent_thread_id":"0190"}}}`) + start("0191") + user("Copied") +
				start("0193") + user("Its task") + reply("Found.") + line("event_msg", `"type":"task_complete","last_agent_message":"Found."`),
			[]string{"briefed", "reported Found."},
		},
		"a review": {header(`,"source":{"subagent":"review"}`) + start("0193") + user("Review it") + reply("{}"), nil},
		"turns taken back, and a failed MCP tool": {
			header("") + user("One") + line("event_msg", `"type":"thread_rolled_back","num_turns":3`) + user("Two") +
				line("event_msg", `"type":"mcp_tool_call_end","call_id":"1","invocation":{"server":"db","tool":"query"},"result":{"Ok":{"content":[],"isError":true}}`),
			[]string{"turn: prompted One", "rewound", "turn: prompted Two", "failed mcp__db__query"},
		},
		"a torn prompt": {
			header("") + start("0193") + user("#skip this")[:100] + "\n" + reply("Secret."),
			[]string{"turn: garbled", "said Secret."},
		},
		"the earliest": {
			`{"id":"0192","timestamp":"2025-08-01T10:00:00Z","instructions":null}` + "\n" + `{"record_type":"state"}` + "\n" +
				`{"type":"message","role":"user","content":[{"text":"<environment_context>\n<cwd>/shop</cwd>\n</environment_context>"}]}` + "\n" +
				`{"type":"message","role":"user","content":[{"text":"List it"}]}` + "\n" +
				`{"type":"local_shell_call","call_id":"1","action":{"command":["ls"]}}` + "\n" +
				`{"type":"function_call_output","call_id":"1","output":"{\"output\":\"\",\"metadata\":{\"exit_code\":0}}"}` + "\n" +
				`{"type":"message","role":"assistant","content":[{"text":"Empty."}]}` + "\n",
			[]string{"turn: prompted List it", "succeeded ls", "said Empty."},
		},
	}
}

func TestOlderFormats(t *testing.T) {
	for name, c := range olderFormats() {
		t.Run(name, func(t *testing.T) {
			for _, saved := range []string{c.transcript, "\uFEFF" + strings.ReplaceAll(c.transcript, "}\n", "}\r\n")} {
				path, a := testenv.NewHome(t).WriteFile("rollout.jsonl", saved), codex.Agent{}
				observed, _ := testenv.ReadOn(t, a, path, "", true)
				testenv.WantObserved(t, observed, c.want...)
				found, _ := a.Find(filepath.Dir(path))
				got, err := a.Identify(path)
				if len(found) != 1 || err != nil || (got.SessionID == "") != (c.want == nil) || c.want != nil && !strings.HasSuffix(got.Dir, "shop") {
					t.Errorf("found %v, identified as %+v, %v", found, got, err)
				}
			}
		})
	}
}

func TestRecordings(t *testing.T) {
	for name, want := range map[string][]string{
		"interactive/transcript.jsonl": {
			"turn: prompted #remember first prompt", "succeeded echo hi", "said First done.",
			"turn: prompted second prompt", "said Sleeping.", "prompted typed mid-turn", "said Second done.",
			"turn: prompted third prompt", "said Long one.", "succeeded sleep 8", "interrupted", "succeeded sleep 25",
			"turn: prompted after compact", "said Fourth done.",
		},
		"plan-rewind/transcript-2.jsonl": {
			"rewound", "turn: prompted second edited", "said Edited done.",
			"turn: prompted plan it", "answered Which database? → SQLite", "planned Use SQLite.", "turn: prompted Implement the plan.", "said Plan done.",
		},
		"subagent-fork-mcp/transcript-2.jsonl": {"briefed", "succeeded grep -n 'int(' cart/cart.go", "reported The root cause is that int() truncates the float total."},
		"subagent-fork-mcp/transcript-3.jsonl": {"turn: prompted What if we rounded instead?", "said Rounding fixes it."},
	} {
		t.Run(name, func(t *testing.T) {
			observed, _ := testenv.ReadOn(t, codex.Agent{}, recordings+name, "", true)
			testenv.WantObserved(t, observed, want...)
		})
	}
}

func TestReadingLineByLineTellsTheSame(t *testing.T) {
	transcripts := map[string]string{}
	for name, c := range olderFormats() {
		transcripts[name] = c.transcript
	}
	paths, _ := filepath.Glob(recordings + "*/transcript*.jsonl")
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		transcripts[path] = string(data)
	}
	for name, transcript := range transcripts {
		home, a := testenv.NewHome(t), codex.Agent{}
		var got []agent.Observation
		var last agent.Batch
		for line := range strings.Lines(transcript) {
			home.Append("rollout.jsonl", []byte(line))
			var observed []agent.Observation
			observed, last = testenv.ReadOn(t, a, home.Path("rollout.jsonl"), last.Bookmark, false)
			got = append(got, observed...)
		}
		want, whole := testenv.ReadOn(t, a, home.Path("rollout.jsonl"), "", false)
		if !reflect.DeepEqual(got, want) || whole.Lines.Unknown > 0 {
			t.Errorf("%s, with %d unknown lines:\ngot  %+v\nwant %+v", name, whole.Lines.Unknown, got, want)
		}
	}
}

func TestAttendanceIsThatOfTheLatestTurn(t *testing.T) {
	for _, c := range []struct {
		source, trigger string
		want            agent.Attendance
	}{{"cli", "", agent.Attended}, {"exec", "", agent.Unattended}, {"cli", "exec", agent.Unattended}, {"exec", "user", agent.Attended}, {"vscode", "", ""}} {
		path := testenv.NewHome(t).WriteFile("rollout.jsonl", header(`,"source":"`+c.source+`"`)+
			line("event_msg", `"type":"task_started","turn_attribution":{"turn_trigger":"`+c.trigger+`"}`)+reply(strings.Repeat("long ", 50_000)))
		p, err := codex.Agent{}.ReadPayload(fmt.Appendf(nil, `{"hook_event_name":"SessionStart","session_id":"0192","transcript_path":%s}`, quote(path)), agent.HookRun{})
		if err != nil || p.Attendance != c.want {
			t.Errorf("%+v: got %q, %v", c, p.Attendance, err)
		}
	}
}

func TestAnswersAreOnlyWhatTheEventTakes(t *testing.T) {
	for event, want := range map[string][]string{"SessionStart": {"CONTEXT", "NOTICE"}, "Stop": {"NOTICE"}, "SubagentStop": nil, "SessionEnd": nil} {
		p, _ := codex.Agent{}.ReadPayload([]byte(`{"session_id":"1","transcript_path":null,"hook_event_name":"`+event+`"}`), agent.HookRun{})
		printed := string(codex.Agent{}.WriteAnswer(p, agent.Answer{Context: "CONTEXT", Notice: "NOTICE"}))
		got := slices.DeleteFunc([]string{"CONTEXT", "NOTICE"}, func(text string) bool { return !strings.Contains(printed, text) })
		if !slices.Equal(got, want) {
			t.Errorf("%s prints %q", event, printed)
		}
	}
}
