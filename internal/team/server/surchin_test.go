package server_test

import (
	"encoding/json"
	"net/http"
	"reflect"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/tacit/tacit/internal/capture"
	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/retain"
	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/internal/store/storetest"
)

const (
	autoCapture = "/api/v1/auto-capture"
	turnSummary = "/api/v1/sessions/turn-summary"
	finalize    = "/api/v1/sessions/finalize"
)

// event sends one as the manual shows them: a type and a summary.
func (c client) event(session, kind, summary string) reply {
	c.t.Helper()
	tool := "Bash"
	if kind == "edit" {
		tool = "Edit"
	}
	return c.post(autoCapture, `{"session_id":%q,"repo_id":"acme/shop","tool_name":%q,"event_type":%q,"summary":%q}`, session, tool, kind, summary)
}

func (r *rig) storedSession(id string) memory.Session {
	r.t.Helper()
	return must(r.store.FindSession(r.t.Context(), store.Scope{}, id))(r.t)
}

func TestSurchinSessionIsSummedUpAndPromoted(t *testing.T) {
	onBoth(t, func(t *testing.T, r *rig) {
		r.as("").get("/api/v1/health").ok(`{"status":"ok","service":"surchin","version":"1.2.3"}`)
		const session = `{"session_id":"s1","repo_id":"git@example.com:acme/shop.git"}`
		r.event("s1", "test", "Tests FAILED: pnpm vitest run").ok(`{"captured":true,"deduplicated":false,"event_type":"test"}`)
		for _, size := range []string{"120→145", "145→150", "150→149"} {
			r.event("s1", "edit", "Edited src/auth/validator.ts ("+size+" chars)").ok(`{}`)
		}
		r.event("s1", "test", "Tests PASSED: pnpm vitest run").ok(`{}`)
		r.post(turnSummary, session).ok(`{"session_id":"s1","turn_number":1,"event_count":5,"files_modified":["src/auth/validator.ts"],
			"tests_ran":true,"tests_passed":1,"tests_failed":1}`)

		first := r.event("s1", "error", "Build FAILED: tsc --noEmit")
		r.event("s1", "error", "Build FAILED: tsc --noEmit").ok(`{"deduplicated":true,"event_id":%q,"content_hash":%q}`, first.text("event_id"), first.text("content_hash"))
		r.event("s2", "error", "Build FAILED: tsc --noEmit").ok(`{"deduplicated":false}`)
		r.post(turnSummary, session).ok(`{"turn_number":2,"event_count":2,"files_modified":[],"tests_ran":false}`)

		for range 2 {
			r.post(finalize, session).ok(`{"repo_id":"shop","event_count":7,
				"summary":"2 turns; modified 1 file (src/auth/validator.ts); 2 test runs: 1 passed, 1 failed.","promoted_insights":[
				{"kind":"SOLUTION","status":"draft","heuristic":"test_fix","file_patterns":["src/auth/validator.ts"]},
				{"kind":"PITFALL","heuristic":"recurring_error"},{"kind":"PATTERN","heuristic":"iterative_edits"}]}`)
		}
		r.get("/api/brain/namespaces").ok(`{"brains":[{"namespace":"shop","memories":3}]}`)
		r.post("/api/v1/sense", `{"query":"vitest validator","kinds":["SOLUTION"]}`).ok(`{"results":[{"status":"draft","trust_factor":0.5}]}`)
	})
}

func TestSurchinClassifiesCommands(t *testing.T) {
	r := newRig(t, storetest.SQLite(t))
	const call = `{"session_id":"s1","tool_name":"Bash","command":%q,"output":%q}`
	r.post(autoCapture, call, "ls", "cart").ok(`{"captured":false}`)
	r.post(autoCapture, call, "go test ./... | tail", "--- FAIL: TestTotal (0.00s)\n    total_test.go:9: got 1, want 2\nFAIL\n").ok(`{"event_type":"test"}`)
	if events := must(r.store.Events(t.Context(), r.storedSession("s1").ID))(t); len(events) != 1 || events[0].Outcome != memory.OutcomeFail {
		t.Errorf("events = %+v", events)
	}

	r.event("own", "test", "Tests FAILED: ./verify-all").ok(`{}`) // a runner that only the client knows
	r.event("own", "edit", "Edited total.go (1→2 chars)").ok(`{}`)
	r.event("own", "test", "Tests PASSED: ./verify-all").ok(`{}`)
	r.post(finalize, `{"session_id":"own","repo_id":"shop"}`).ok(`{"promoted_insights":[{"kind":"SOLUTION"}]}`)

	r.post(autoCapture, `{"tool_name":"Bash","command":"make"}`).refused(400, "session_id is empty")
	r.post(autoCapture, `{"session_id":"s1","tool_name":"Bash"}`).refused(400, "event_type and summary, or else command")
	r.post(autoCapture, `{"session_id":"s1","tool_name":"Bash","analysis":{"stash_before":101}}`).refused(400, "analysis is not one")
	r.event("s1", "read", "Read a file").refused(400, "event_type must be")
	r.event("s1", "edit", strings.Repeat("long ", 20000)).refused(400, "limit of 64 KiB")
}

func TestAHooksOwnOccurrenceArrivesWhole(t *testing.T) {
	r := newRig(t, storetest.SQLite(t))
	sent, _ := capture.Classify(memory.ToolCall{
		Tool: "Bash", Kind: memory.ToolShell, Ending: memory.Failed, Command: "npm ci && go test ./cart",
		Output: "--- FAIL: TestTotal (0.00s)\n    total_test.go:9: got 1, want 2\nFAIL\n",
	}, "")
	sent.CallID, sent.At = "toolu_1", time.Date(2026, 1, 5, 9, 0, 0, 0, time.UTC)
	report := must(json.Marshal(capture.ReportOf(capture.TurnRef{SessionRef: capture.SessionRef{SessionID: "s1"}, TurnID: "t1"}, sent)))(t)
	for range 3 {
		r.do(http.MethodPost, autoCapture, string(report)).ok(`{"captured":true}`)
	}
	got := must(r.store.Occurrences(t.Context(), r.storedSession("s1").ID))(t)
	if len(got) != 1 || !reflect.DeepEqual(got[0].Detail, sent.Detail) || got[0].Signature != sent.Signature || !got[0].At.Equal(sent.At) {
		t.Errorf("stored %+v\nsent %+v", got, sent)
	}
}

func TestThresholdsBelongToAnOrganisation(t *testing.T) {
	onBoth(t, func(t *testing.T, r *rig) {
		acme := r.adminOf("acme")
		acme.do(http.MethodPut, "/api/v1/thresholds", `{"iterativeEdits":2}`).ok(`{"iterativeEdits":2,"maxPerSession":5,"recurringError":2}`)
		acme.do(http.MethodPut, "/api/v1/thresholds", `{"recurringError":0}`).refused(400, "1 to 1000")
		r.get("/api/v1/thresholds").ok(`{"iterativeEdits":3}`)
		for _, c := range []client{r.client, acme} {
			for _, session := range []string{"s1", "s1", "own", "own"} {
				c.event(session, "edit", "Edited total.go (1→2 chars)").ok(`{}`)
			}
		}
		r.post(finalize, `{"session_id":"s1","repo_id":"shop"}`).ok(`{"promoted_insights":[]}`)
		acme.post(finalize, `{"session_id":"s1","repo_id":"shop"}`).ok(`{"promoted_insights":[{"kind":"PATTERN"}]}`)
		acme.post(finalize, `{"session_id":"own","repo_id":"shop","promoted":true}`).ok(`{"promoted_insights":[]}`)
	})
}

// The erased session's refusals share transactions with the others' writes, and must not take them along.
func TestConcurrentDuplicatesShareOneEvent(t *testing.T) {
	onBoth(t, func(t *testing.T, r *rig) {
		r.event("erased", "git", "Git: git commit").ok(`{}`)
		must(retain.Service{Store: r.store}.ForgetSession(t.Context(), r.storedSession("erased").ID))(t)
		const clients = 24
		replies := make([]reply, clients)
		var sending sync.WaitGroup
		for i := range replies {
			sending.Go(func() { replies[i] = r.event("s1", "git", "Git: git commit").ok(`{}`) })
			sending.Go(func() { r.event("erased", "git", "Git: git commit").is(410, `{"error":{"code":"gone"}}`) })
		}
		sending.Wait()
		events, firsts := must(r.store.Events(t.Context(), r.storedSession("s1").ID))(t), 0
		for _, reply := range replies {
			firsts += strings.Count(reply.ok(`{"event_id":%q}`, events[0].ID).body, `"deduplicated":false`)
		}
		if len(events) != 1 || events[0].Count != clients || firsts != 1 {
			t.Errorf("%d were told that they were first; events = %+v", firsts, events)
		}
	})
}

func TestSurchinDepositsAndSenses(t *testing.T) {
	onBoth(t, func(t *testing.T, r *rig) {
		c := r.member("agent", writes("shop"))
		const pitfall = `{"kind":"PITFALL","summary":"Totals round twice","content":"The cart test is flaky: totals round per line and again per order.",
			"file_patterns":["cart/**/*.go"],"symbol_names":["Total"],"error_signature":"total_test.go:31: cents differ"}`
		id := c.post("/api/v1/deposit", pitfall).ok(`{"decision":"add","kind":"PITFALL","status":"promoted","tags":["total"]}`).text("insight_id")
		c.post("/api/v1/deposit", pitfall).ok(`{"decision":"noop","insight_id":%q}`, id)
		c.post("/api/v1/deposit", `{"kind":"workflow","content":"Rerun a flaky cart test."}`).ok(`{"kind":"WORKFLOW","tags":[]}`)
		c.post("/api/v1/deposit", `{"kind":"RUMOUR","content":"x"}`).is(400, `{"error":{"code":"invalid_argument"}}`)

		found := c.post("/api/v1/sense", `{"query":"flaky cart test","file_context":["cart/total.go"],"limit":1,"depth":2,"session_id":"s1"}`).
			ok(`{"candidate_count":2,"results":[{"insight_id":%q,"summary":"Totals round twice","locality_score":1,"trust_factor":1,"age_days":0}]}`, id)
		if context := found.text("formatted_context"); !strings.Contains(context, memory.ShortID(id)) {
			t.Errorf("formatted_context = %q", context)
		}
		c.post("/api/v1/sense", `{"query":"flaky","kinds":["WORKFLOW"]}`).ok(`{"results":[{"kind":"WORKFLOW"}]}`)
		c.post("/api/v1/sense", `{"query":"zeppelin","error_signature":"total_test.go:48: cents differ","limit":1}`).
			ok(`{"results":[{"insight_id":%q,"semantic_similarity":1}]}`, id)
		r.post("/api/v1/sense", `{"query":"flaky","repo_id":"new"}`).ok(`{"results":[]}`)
	})
}
