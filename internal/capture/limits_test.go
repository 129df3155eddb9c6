package capture_test

import (
	"strings"
	"testing"

	"github.com/tacit/tacit/internal/agent"
	"github.com/tacit/tacit/internal/agent/claudecode/scripted"
)

// What these inputs cost in time and memory is measured by tools/bench.

func TestAHugeLineWithTheErrorAtItsStart(t *testing.T) {
	u := installed(t)
	const noise = "compiling another module of the shop\n"
	s := u.start("one").Prompt("Build.").Fail("go build ./...", "./main.go:10:19: undefined: cart.Total\n"+strings.Repeat(noise, 20<<20/len(noise)))
	u.Play(s)
	u.importAll() // in case a starved machine made the hook give up
	wantEvents(t, u.session(s.ID).Events, "error fail 1")
	if len(u.FilesHolding("undefined: cart.Total")) == 0 {
		t.Error("the diagnostic is missing")
	}
}

func TestAPayloadOverTheLimitIsRefused(t *testing.T) {
	u := installed(t)
	u.Hook([]byte(`{"hook_event_name":"Stop","session_id":"s","last_assistant_message":"` + strings.Repeat("x", agent.MaxLineBytes) + `"}`))
	wantContains(t, "doctor", u.Run(u.repo, "", "doctor").Stdout, "over the limit of 64 MiB")
}

func TestALineOverTheLimitIsPassedOver(t *testing.T) {
	u := newUser(t)
	s := u.NewSession("one", u.repo).Prompt("Queue?").Reply(queueDecision)
	s.Steps = append(s.Steps, scripted.Step{File: s.Transcript, Line: []byte(`{"type":"user","x":"` + strings.Repeat("x", agent.MaxLineBytes) + "\"}\n")})
	u.playWithout(s.Prompt("Images?").Reply(imageDecision))
	result := u.Run(u.repo, "", "import")
	wantContains(t, "the count", result.Stdout, "1 line over the limit of 64 MiB")
	wantContains(t, "the warning", result.Stderr, s.Transcript)
	u.wantMemories(queueDecision, imageDecision)
}
