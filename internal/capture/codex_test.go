package capture_test

import (
	"bytes"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tacit/tacit/internal/agent/claudecode/scripted"
	"github.com/tacit/tacit/internal/memory"
)

// replayCodex plays a recording in which pairs of texts are replaced.
func replayCodex(t *testing.T, name string, replacements ...string) *user {
	t.Parallel()
	u := installed(t)
	codexCLI().play(u, u.codexSteps(name, replacements...))
	u.wantNoFaults()
	return u
}

func (u *user) codexSteps(name string, replacements ...string) []scripted.Step {
	a, replacer := codexCLI(), strings.NewReplacer(replacements...)
	steps := a.steps(u, filepath.Join(a.dir, name))
	for i, step := range steps {
		steps[i].Line, steps[i].Payload = []byte(replacer.Replace(string(step.Line))), []byte(replacer.Replace(string(step.Payload)))
	}
	return steps
}

func TestCodexCallsHaveTheirRealOutcomes(t *testing.T) {
	for _, name := range []string{"fail-edit-pass", "fail-edit-pass-direct"} {
		t.Run(name, func(t *testing.T) {
			u := replayCodex(t, name)
			s := u.session(u.sessions()[0].ID)
			wantEvents(t, s.Events, "test fail 1", "error fail 1", "edit pass 1", "write pass 1", "test pass 1", "git pass 1")
			wantContains(t, "the solution", u.ofType(memory.TypeSolution)[0].Content, "TotalCents = 1998, want 1999", "cart/cart.go")
			for _, m := range u.memories() {
				if m.Agent != "codex" || s.Agent != "codex" || m.SourceKind != "codex" || m.UpstreamSourceKind() != "claude_code" {
					t.Errorf("session of %q, memory %+v", s.Agent, m)
				}
			}
			for _, command := range [][]string{{"list"}, {"search", "cents"}, {"sessions"}} {
				var ours, others []struct{}
				u.JSON(&ours, u.repo, append(command, "--agent", "Codex")...)
				u.JSON(&others, u.repo, append(command, "--agent", "claude")...)
				if len(ours) == 0 || len(others) > 0 {
					t.Errorf("%s finds %d of Codex and %d of Claude Code", command[0], len(ours), len(others))
				}
			}
		})
	}
}

func TestCodexWithoutATranscriptClaimsNoSuccess(t *testing.T) {
	t.Parallel()
	u := installed(t)
	codexCLI().play(u, slices.DeleteFunc(u.codexSteps("fail-edit-pass"), func(step scripted.Step) bool { return step.File != "" }))
	s := u.session(u.sessions()[0].ID)
	if s.Turns[0].TestsPassed > 0 && s.Turns[0].TestsFailed == 0 || len(s.Memories) == 0 {
		t.Errorf("got %+v", s)
	}
}

func TestCodexMarkersAndInjections(t *testing.T) {
	u := replayCodex(t, "resume")
	u.wantNoTrace("CANARY", "CTX-")
	wantContains(t, "the memories", u.Tacit(u.repo, "export"), "integer cents")
}

func TestCodexCommandThatOutlastsASkippedTurnIsSkipped(t *testing.T) {
	u := replayCodex(t, "interactive", "second prompt", "#skip it", "sleep 8", "go test ./canary", "sleep 25", "go test ./kept")
	u.wantNoTrace("canary", "usershell", "SUMMARY of it")
	s := u.session("01a2b618-16f7")
	if len(s.Events) != 1 || s.Turns[1].TestsPassed != 1 || s.Turns[1].Request != "third prompt" {
		t.Errorf("want the third prompt's command in its own turn: %+v", s)
	}
}

func TestCodexEditedPromptTakesItsTurnBack(t *testing.T) {
	u := replayCodex(t, "plan-rewind", "First done.", localeDecision, "Second done.", queueDecision, `Use SQLite.\n`, imageDecision)
	kept := u.Tacit(u.repo, "list", "--json")
	wantContains(t, "the memories", kept, "per locale", "resize images")
	if strings.Contains(kept, "job queue") {
		t.Errorf("the turn that was edited away is still in use:\n%s", kept)
	}
}

func TestCodexPlanOfASkippedTurnIsSkipped(t *testing.T) {
	replayCodex(t, "plan-rewind", "plan it", "plan it #skip", `Use SQLite.\n`, imageDecision).wantNoTrace("resize images")
}

func TestCodexSubagent(t *testing.T) {
	const report = "The root cause is that int() truncates the float total."
	const longer = "The root cause was that TotalCents summed float64 dollars and truncated with int(), so 19.99 became 1998 cents. I fixed it by rounding each price first."
	t.Run("is heard", func(t *testing.T) {
		u := replayCodex(t, "subagent-fork-mcp", report, longer, "grep -n 'int(' cart/cart.go", "go test ./cart")
		s := u.session("01a2b610-eb0f")
		wantEvents(t, s.Events, "test pass 1", "error fail 1")
		wantContains(t, "the memories", u.Tacit(u.repo, "export"), "19.99 became 1998")
		if len(s.Turns) != 1 || len(u.sessions()) != 2 {
			t.Errorf("want one turn, and the fork as the only other session: %+v, %+v", s.Turns, u.sessions())
		}
	})
	t.Run("is skipped with its turn", func(t *testing.T) {
		replayCodex(t, "subagent-fork-mcp", report, longer, "grep -n 'int(' cart/cart.go", "go test ./canary", "Ask a subagent", "#skip Ask a subagent").
			wantNoTrace("19.99", "canary")
	})
}

func TestCodexTurnWithoutAPromptFollowsTheOneBefore(t *testing.T) {
	for prompt, want := range map[string]bool{"first": true, "first #skip": false} {
		t.Run(prompt, func(t *testing.T) {
			t.Parallel()
			u := installed(t)
			steps := u.codexSteps("plan-rewind", `"first"`, `"`+prompt+`"`, "Second done.", queueDecision)
			steps = steps[:slices.IndexFunc(steps, func(step scripted.Step) bool { return step.Event == "SessionEnd" })+1]
			codexCLI().play(u, slices.DeleteFunc(steps, func(step scripted.Step) bool {
				return bytes.Contains(slices.Concat(step.Line, step.Payload), []byte(`"second"`))
			}))
			if got := len(u.FilesHolding("job queue")) > 0; got != want {
				t.Errorf("kept: %v, want %v", got, want)
			}
		})
	}
}

func TestAnAgentThatTacitWasNotPutInIsNotCaughtUpWith(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.Tacit(".", "install", "--agent", "claude")
	codexCLI().play(u, slices.DeleteFunc(u.codexSteps("decision"), func(step scripted.Step) bool { return step.File == "" }))
	u.Tacit(".", "install", "--agent", "claude")
	u.Run(u.repo, "", "doctor", "--fix")
	u.Tacit(".", "import", "--agent", "claude")
	u.wantNoTrace("one small server")
	u.Tacit(".", "import")
	wantContains(t, "the memories", u.Tacit(u.repo, "export"), "SQLite")
}
