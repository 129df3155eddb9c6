package capture_test

import (
	"strings"
	"testing"
	"time"

	"github.com/tacit/tacit/internal/agent"
	"github.com/tacit/tacit/internal/agent/claudecode"
	"github.com/tacit/tacit/internal/agent/claudecode/scripted"
	"github.com/tacit/tacit/internal/capture"
	"github.com/tacit/tacit/internal/config"
	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/store/storetest"
)

// observeOutOfTime is a hook whose time for catching up is already spent, as on a transcript of any length.
func (u *user) observeOutOfTime(step scripted.Step) {
	u.t.Helper()
	p, err := claudecode.Agent{}.ReadPayload(step.Payload, agent.HookRun{At: time.Now()})
	if err != nil {
		u.t.Fatal(err)
	}
	service := capture.Service{
		Store: storetest.Open(u.t, u.Path(".tacit/tacit.db")), DataDir: u.TacitDir, Until: time.Unix(1, 0),
		Settings: func(string) config.Config { return config.Default() },
	}
	if _, err := service.Observe(u.t.Context(), claudecode.Agent{}, p, memory.Project{}); err != nil {
		u.t.Fatal(err)
	}
}

func TestStopJudgesItsTurnFromTheEndOfALongTranscript(t *testing.T) {
	t.Parallel()
	for prompt, kept := range map[string][]string{"Which queue?": {queueDecision}, "Which queue? #skip": nil} {
		for client, strip := range map[string]*strings.Replacer{"new": strings.NewReplacer(), "old": strings.NewReplacer(`"prompt_id"`, `"a"`, `"promptId"`, `"a"`)} {
			t.Run(client+" "+prompt, func(t *testing.T) {
				u := installed(t)
				s := u.NewSession("one", u.repo).Prompt("Images?").Reply(imageDecision).Prompt(prompt)
				u.Append(s.Transcript, []byte(strip.Replace(string(s.Lines()))))
				s.Steps = nil
				u.observeOutOfTime(scripted.Step{Payload: []byte(strip.Replace(string(s.Reply(queueDecision).Steps[0].Payload)))})
				u.wantMemories(kept...)

				u.playWithout(s.End(), "Stop")
				u.wantMemories(append(kept, imageDecision)...)
			})
		}
	}
}
