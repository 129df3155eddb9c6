package capture_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tacit/tacit/internal/agent/claudecode"
	"github.com/tacit/tacit/internal/agent/claudecode/scripted"
	"github.com/tacit/tacit/internal/agent/hookfile"
	"github.com/tacit/tacit/internal/memory"
)

const recordingsDir = "../../testdata/recordings"

var timestamp = regexp.MustCompile(`"timestamp":"([^"]+)"`)

// A recording is what the real client wrote and sent in a session, moved to a user's home and to another time.
type recording struct {
	*user
	dir   string
	shift time.Duration
}

func (r *recording) lines(name string) [][]byte {
	data, err := os.ReadFile(filepath.Join(r.dir, name))
	if err != nil {
		r.t.Fatal(err)
	}
	data = bytes.ReplaceAll(data, []byte("/home/dev"), []byte(filepath.ToSlash(r.Dir)))
	data = timestamp.ReplaceAllFunc(data, func(field []byte) []byte {
		return []byte(`"timestamp":"` + timeOf(field).Add(r.shift).UTC().Format("2006-01-02T15:04:05.000Z") + `"`)
	})
	return slices.Collect(bytes.Lines(data))
}

func timeOf(text []byte) time.Time {
	at, _ := time.Parse(time.RFC3339, string(timestamp.FindSubmatch(text)[1]))
	return at
}

// recorded returns a recording's steps, beginning at a time, with each transcript lagging as it did.
func (u *user) recorded(name string, begin time.Time) []scripted.Step {
	r := &recording{user: u, dir: filepath.Join(recordingsDir, name)}
	r.shift = begin.Sub(timeOf(bytes.Join(r.lines("transcript.jsonl"), nil)))

	var steps, unwritten []scripted.Step
	written := map[string]int{}
	lags := r.lines("ondisk.jsonl")
	for i, payload := range r.lines("hooks.jsonl") {
		var hook struct {
			Event      string `json:"hook_event_name"`
			Transcript string `json:"transcript_path"`
			Subagent   string `json:"agent_transcript_path"`
			AgentType  string `json:"agent_type"`
			File       string
			Lines      int
		}
		if json.Unmarshal(payload, &hook) != nil || json.Unmarshal(lags[i], &hook) != nil {
			u.t.Fatalf("%s: hook %d is not JSON", name, i)
		}
		if _, begun := written[hook.File]; !begun {
			steps, unwritten = append(steps, unwritten...), linesOf(hook.Transcript, r.lines(hook.File))
		}
		due := max(0, hook.Lines-written[hook.File])
		steps, unwritten = append(steps, unwritten[:due]...), unwritten[due:]
		written[hook.File] += due
		if slices.ContainsFunc(claudecode.Subscriptions(), func(s hookfile.Subscription) bool { return s.Event == hook.Event }) {
			steps = append(steps, scripted.Step{Event: hook.Event, Payload: payload})
		}
		if hook.Event == "SubagentStop" && hook.AgentType != "" {
			steps = append(steps, linesOf(hook.Subagent, r.lines("subagents/"+filepath.Base(hook.Subagent)))...)
		}
	}
	return append(steps, unwritten...)
}

func linesOf(file string, lines [][]byte) []scripted.Step {
	var steps []scripted.Step
	for _, line := range lines {
		steps = append(steps, scripted.Step{File: file, Line: line})
	}
	return steps
}

// replay plays a recording as a first session ever, with times from before the install.
func replay(t *testing.T, name string) *user {
	t.Parallel()
	u := newUser(t)
	u.PlaySteps(u.recorded(name, time.Now().Add(-time.Hour)))
	u.wantNoFaults()
	return u
}

func wantEvents(t *testing.T, events []memory.Event, want ...string) {
	t.Helper()
	var got []string
	for _, e := range events {
		got = append(got, fmt.Sprintf("%s %s %d", e.Type, e.Outcome, e.Count))
	}
	if !slices.Equal(got, want) {
		t.Errorf("got events %q, want %q: %+v", got, want, events)
	}
}

func TestBugfixRecording(t *testing.T) {
	u := replay(t, "bugfix")
	s := u.session("1f16")
	wantEvents(t, s.Events, "test fail 1", "edit pass 1", "edit pass 1", "edit pass 1", "test pass 1", "git pass 1")
	if turn := s.Turns[0]; turn.TestsFailed != 1 || turn.TestsPassed != 1 || !slices.Equal(turn.FilesModified, []string{"cart/cart.go"}) {
		t.Errorf("turn summary: %+v", turn)
	}
	m := u.ofType(memory.TypeError)[0]
	wantContains(t, "the decision", u.ofType(memory.TypeDecision)[0].Content, "I decided to round each price")
	wantContains(t, "the pattern", u.ofType(memory.TypePattern)[0].Content, "was edited 3 times")
	wantContains(t, "the memory", m.Content, "The root cause was that TotalCents summed float64 dollars")
	if m.SourceKind != "claude_code" || m.SourceRef != s.ID || m.Branch != "main" || !slices.Equal(m.Files, []string{"cart/cart.go"}) ||
		!slices.Equal(m.Tags, []string{"auto-captured", "smart-ingest", string(m.Trigger), "shop"}) {
		t.Errorf("the memory: %+v", m)
	}
	wantContains(t, "the solution", u.ofType(memory.TypeSolution)[0].Content, "TotalCents = 1998, want 1999", "cart/cart.go", "truncated with int()", "4d63aee")

	brief := u.Play(u.start("next"))[0].Context
	wantContains(t, "the brief", brief, "truncated with int()")
	if strings.Contains(brief, "edited 3 times") {
		t.Errorf("a pattern draft is in the brief:\n%s", brief)
	}
}

func TestRecurringErrorRecording(t *testing.T) {
	u := replay(t, "recurring-error")
	// The failed edit reached no hook, and the failing test exited 0 through a pipe.
	wantEvents(t, u.session("68ad").Events, "error fail 2", "test fail 1", "error fail 1")
	pitfalls := u.ofType(memory.TypePitfall)
	if len(pitfalls) != 1 || pitfalls[0].Status != memory.StatusDraft {
		t.Fatalf("pitfalls: %+v", pitfalls)
	}
	wantContains(t, "the pitfall", pitfalls[0].Content, "undefined: cart.Total", "go build ./...")
}

func TestPrivacyRecording(t *testing.T) {
	u := replay(t, "privacy")
	u.wantNoTrace("CANARY", "scratch", "acquisition")
	if !slices.ContainsFunc(u.memories(), func(m memory.Memory) bool {
		return m.Trigger == memory.TriggerRemember && strings.Contains(m.Content, "We deploy on Tuesdays only")
	}) {
		t.Errorf("the Tuesday rule is missing: %+v", u.memories())
	}
	if turns := u.session("9238").Turns; len(turns) != 4 || !strings.Contains(turns[3].Request, "#skipper") {
		t.Errorf("want the four turns that were not skipped: %+v", turns)
	}
}

func TestSubagentRecording(t *testing.T) {
	u := replay(t, "subagent-compact")
	wantEvents(t, u.session("5da6").Events, "error fail 1")
	if len(u.FilesHolding("integer cents for all money fields")) == 0 {
		t.Errorf("the decision is missing: %+v", u.memories())
	}
	u.wantNoTrace("This session is being continued", "<summary>")
}

func TestInjectedContextIsNotCaptured(t *testing.T) {
	replay(t, "injection").wantNoTrace("CTX-")
}

func TestEdgeCasesRecording(t *testing.T) {
	u := replay(t, "edge-cases")
	// A notebook edit, a failed and a denied MCP tool, a background failure and an interrupted command.
	wantEvents(t, u.session("2e56").Events, "edit pass 1", "error fail 1", "error unknown 1", "error fail 1", "error unknown 1")
	u.wantMemories()
	u.wantNoTrace("Wait a little", "task-notification")
}
