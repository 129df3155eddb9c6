package capture_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/tacit/tacit/internal/agent/claudecode/scripted"
	"github.com/tacit/tacit/internal/memory"
)

func TestADecisionFollowedByDoneIsKeptWithoutTheNarration(t *testing.T) {
	everyWay(t, func(t *testing.T, u *user, play func(*scripted.Session)) {
		play(u.start("one").Prompt("Set up the queue.").Say("Let me look at the folder first.").Run("ls", "jobs").
			Say(queueDecision).Edit("jobs/queue.go", "a", "b").Reply("Done.").End())
		if m := u.wantMemories(queueDecision)[0]; strings.Contains(m.Content, "look at the folder") || !slices.Equal(m.Files, []string{"jobs/queue.go"}) {
			t.Errorf("got %+v", m)
		}
	})
}

func TestRememberKeepsTheUsersOwnStatement(t *testing.T) {
	everyWay(t, func(t *testing.T, u *user, play func(*scripted.Session)) {
		play(u.start("one").Prompt("Port 8443. #remember").Reply("OK.").End())
		if m := u.wantMemories("Port 8443.")[0]; m.Trigger != memory.TriggerRemember {
			t.Errorf("got %+v", m)
		}
	})
}

func TestTheUsersOtherWordsAreJudged(t *testing.T) {
	everyWay(t, func(t *testing.T, u *user, play func(*scripted.Session)) {
		s := u.start("one")
		s.Prompt("Add a cache.").Call("PostToolUse", "AskUserQuestion", scripted.Fields{},
			scripted.Fields{"answers": scripted.Fields{"Which cache should the catalogue use?": "Memcached (Recommended)"}}).Reply("Done.")
		s.Prompt("Install it.").Call("", "Bash", scripted.Fields{"command": "npm install"},
			"The user doesn't want to proceed with this tool use. To tell you how to proceed, the user said:\nno, always use pnpm here").Reply("OK.")
		s.Prompt("Plan it.").Call("PostToolUse", "ExitPlanMode", scripted.Fields{},
			scripted.Fields{"plan": "# Thumbnails\n\nUse libvips instead of ImageMagick, because it streams."}).Reply("Started.")
		play(s.End())
		u.wantMemories("Memcached", "Always use pnpm here", "libvips")
	})
}

func TestAChosenOptionIsKeptWithWhatItMeans(t *testing.T) {
	everyWay(t, func(t *testing.T, u *user, play func(*scripted.Session)) {
		const question = "How should the manifest report a corrupted archive?"
		options := []scripted.Fields{{"label": "Comment", "description": "Add a comment line"}, {"label": "Extra field", "description": "Add a fourth column"}}
		answer := scripted.Fields{"questions": []scripted.Fields{{"question": question, "options": options}}, "answers": scripted.Fields{question: "Extra field"}}
		play(u.start("one").Prompt("Report broken archives.").Call("PostToolUse", "AskUserQuestion", scripted.Fields{}, answer).Reply("Done.").End())
		u.wantMemories("Extra field (Add a fourth column)")
	})
}

// delegate adds a subagent that fails a command and reports.
func delegate(s *scripted.Session, agentID, command, report string) *scripted.Session {
	return s.Subagent(agentID, func() { s.Fail(command, "no such file") }, report)
}

func TestASubagentsReportCounts(t *testing.T) {
	everyWay(t, func(t *testing.T, u *user, play func(*scripted.Session)) {
		s := u.start("one").Prompt("Look into it.")
		play(delegate(s, "a1", "./probe.sh", imageDecision).Reply("Done.").End())
		u.wantMemories(imageDecision)
		wantEvents(t, u.session(s.ID).Events, "error fail 1")
	})
}

func notification(callID, taskID, status string) string {
	return "<task-notification>\n<task-id>" + taskID + "</task-id>\n<tool-use-id>" + callID + "</tool-use-id>\n<status>" + status +
		"</status>\n<summary>Background command " + status + " with exit code 3</summary>\n</task-notification>"
}

func inBackground(s *scripted.Session, command, taskID string) string {
	s.Call("PostToolUse", "Bash", scripted.Fields{"command": command}, scripted.Fields{"stdout": "", "backgroundTaskId": taskID})
	return s.LastCallID()
}

func TestSkipKeepsNothingOfTheTurn(t *testing.T) {
	const hidden = "We decided on the merger, because zanzibar is cheap."
	work := func(s *scripted.Session) *scripted.Session {
		return s.Write("zanzibar.md", "x").Fail("go test ./zanzibar", failingTest).Say(hidden)
	}
	for name, tell := range map[string]func(*scripted.Session){
		"over remember": func(s *scripted.Session) { work(s.Prompt("#remember zanzibar #SKIP")).Reply(hidden) },
		"mid-turn":      func(s *scripted.Session) { work(work(s.Prompt("About zanzibar.")).Interject("#skip")).Reply(hidden) },
		"as a command's argument": func(s *scripted.Session) {
			work(s.PromptAs("/audit zanzibar #skip",
				"<command-message>audit</command-message>\n<command-name>/audit</command-name>\n<command-args>zanzibar #skip</command-args>")).Reply(hidden)
		},
		"with a subagent": func(s *scripted.Session) { delegate(s.Prompt("#skip"), "a1", "./zanzibar.sh", hidden).Reply("Done.") },
		"after a subagent": func(s *scripted.Session) {
			delegate(s.Prompt("Go."), "a1", "./zanzibar.sh", hidden).Interject("#skip").Reply("Done.")
		},
		"with a later notification": func(s *scripted.Session) {
			call := inBackground(s.Prompt("#skip"), "go test ./zanzibar", "b1")
			work(s.Reply("Started.").Prompt(notification(call, "b1", "failed"))).Reply(hidden)
		},
	} {
		t.Run(name, func(t *testing.T) {
			everyWay(t, func(t *testing.T, u *user, play func(*scripted.Session)) {
				s := u.start("one")
				tell(s)
				play(s.Prompt("And the #skipper queue?").Reply(queueDecision).End())
				u.wantMemories(queueDecision)
				u.wantNoTrace("zanzibar")
				if record := u.session(s.ID); len(record.Turns) != 1 || len(record.Events) != 0 {
					t.Errorf("got %+v", record)
				}
			})
		})
	}
}

func TestABackgroundFailureIsRecorded(t *testing.T) {
	everyWay(t, func(t *testing.T, u *user, play func(*scripted.Session)) {
		s := u.start("one").Prompt("Run the tests.")
		call := inBackground(s, "go test ./...", "b1")
		play(s.Reply("Started.").Prompt(notification(call, "b1", "failed")).Reply("They failed.").End())
		wantEvents(t, u.session(s.ID).Events, "test fail 1")
	})
}

func TestRepeatsAreCountedAndFinalizingAgainUpdates(t *testing.T) {
	everyWay(t, func(t *testing.T, u *user, play func(*scripted.Session)) {
		s := u.start("one").Prompt("Test.").Run("go test ./cart", passingTest).Fail("go test ./cart", failingTest).
			Edit("cart/cart.go", "a", "b").Run("go test ./cart", passingTest).Reply("Done.").End()
		play(s)
		wantEvents(t, u.session(s.ID).Events, "test pass 2", "test fail 1", "edit pass 1")
		before := u.wantMemories("Failing tests: TestTotal")[0]

		play(s.Start("resume").Prompt("Commit.").Run("git commit -am Fix", "[main 4d63aee] Fix\n 1 file changed").Reply("Done.").End())
		if after := u.wantMemories("4d63aee")[0]; after.ID != before.ID {
			t.Errorf("the draft %s became %s", before.ID, after.ID)
		}
	})
}

func TestHooksNeedNoTranscriptAndNoEarlierHook(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	s := u.NewSession("one", u.repo).Prompt("Queue?").Edit("jobs/queue.go", "a", "b").Reply(queueDecision).End()
	hooks := slices.DeleteFunc(s.Steps, func(step scripted.Step) bool { return step.File != "" })[1:]
	u.PlaySteps(slices.Concat(hooks[:1], hooks[:2], hooks[1:])) // with payloads replayed
	u.wantMemories(queueDecision)
	wantEvents(t, u.session(s.ID).Events, "edit pass 1")
	u.wantNoFaults()
}

func TestAnOldClientWithoutPromptOrCallIDs(t *testing.T) {
	t.Parallel()
	u := installed(t)
	s := u.start("one")
	for _, reply := range []string{queueDecision, imageDecision} {
		s.Prompt("Go on.").Edit("main.go", "a", "b").Reply(reply)
	}
	for i, step := range s.End().Steps {
		old := strings.NewReplacer(`"prompt_id"`, `"a"`, `"promptId"`, `"a"`)
		s.Steps[i].Line = []byte(old.Replace(string(step.Line)))
		s.Steps[i].Payload = []byte(strings.ReplaceAll(old.Replace(string(step.Payload)), `"tool_use_id"`, `"b"`))
	}
	u.Play(s)
	u.wantMemories(queueDecision, imageDecision)
	wantEvents(t, u.session(s.ID).Events, "edit pass 2")
}
