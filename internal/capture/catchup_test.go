package capture_test

import (
	"os"
	"strings"
	"testing"
	"time"

	"github.com/tacit/tacit/internal/agent/claudecode/scripted"
	"github.com/tacit/tacit/internal/memory"
)

func TestEachCatchingHookRecoversAnInterruptedTurn(t *testing.T) {
	t.Parallel()
	for name, hook := range map[string]func(*user, *scripted.Session){
		"Stop":         func(u *user, s *scripted.Session) { u.Play(s.Prompt("Hello.").Reply("Hello.")) },
		"PreCompact":   func(u *user, s *scripted.Session) { u.Play(s.Hook("PreCompact", nil)) },
		"SessionEnd":   func(u *user, s *scripted.Session) { u.Play(s.End()) },
		"SessionStart": func(u *user, _ *scripted.Session) { u.Play(u.start("next")) },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			u := newUser(t)
			s := u.start("one")
			u.Play(s.Prompt("Queue?").Say(queueDecision).Interrupt())
			u.wantMemories()
			hook(u, s)
			u.wantMemories(queueDecision)
		})
	}
}

func TestAKilledSessionIsFinalizedOnceIdle(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	s := u.start("killed").Prompt("Fix it.").Fail("go test ./cart", failingTest).Edit("cart/cart.go", "a", "b").Run("go test ./cart", passingTest)
	u.Play(s)
	u.catchUp()
	if record := u.session(s.ID); record.EndedAt != nil || len(record.Memories) > 0 {
		t.Fatalf("a session that may be running was finalized: %+v", record)
	}
	u.letTimePass()
	u.catchUp()
	if record := u.session(s.ID); record.EndedAt == nil || record.Summary == "" || len(u.ofType(memory.TypeSolution)) != 1 {
		t.Errorf("not finalized: %+v", record)
	}
}

func TestCatchingUpLeavesHistoryToImport(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	resumed, other := u.NewSession("resumed", u.repo), u.NewSession("other", u.repo)
	resumed.Now, other.Now = resumed.Now.Add(-time.Hour), other.Now.Add(-time.Hour)
	u.playWithout(resumed.Prompt("Images?").Fail("make images", "error: no").Reply(imageDecision))
	u.playWithout(other.Prompt("Prices?").Reply(localeDecision))

	u.Tacit(u.repo, "install", "--no-import")
	u.Play(resumed.Start("resume"))
	u.Play(resumed.Prompt("Queue?").Reply(queueDecision).End())
	u.catchUp()
	u.wantMemories(queueDecision)
	wantEvents(t, u.session(resumed.ID).Events)

	u.Tacit(u.repo, "import")
	u.wantMemories(queueDecision, imageDecision, localeDecision)
	wantEvents(t, u.session(resumed.ID).Events, "error fail 1")
}

func TestAHalfWrittenLineIsReadOnceItIsWhole(t *testing.T) {
	t.Parallel()
	u := installed(t)
	s := u.NewSession("one", u.repo).Prompt("Queue?").Say(queueDecision).Interrupt()
	lines := s.Lines()
	cut := strings.Index(string(lines), "Postgres")
	s.Steps = nil
	u.Append(s.Transcript, lines[:cut])
	u.Play(s.Hook("PreCompact", nil))
	u.wantMemories()
	u.Append(s.Transcript, lines[cut:])
	u.Play(s.End())
	u.wantMemories(queueDecision)
	u.wantNoFaults()
}

func TestATranscriptThatShrankOrWasReplaced(t *testing.T) {
	t.Parallel()
	for name, rewrite := range map[string]func(old string) string{
		"emptied":   func(string) string { return "" },
		"shortened": func(old string) string { return old[strings.Index(old, "\n")+1:] },
		"reformatted, and longer": func(old string) string {
			return "\uFEFF" + strings.NewReplacer("\n", "\r\n\r\n", `":"`, `": "`).Replace(old)
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			u := installed(t)
			s := u.start("one").Prompt("Queue?").Edit("a.go", "a", "b").Reply(queueDecision).Hook("PreCompact", nil)
			u.Play(s)
			u.WriteFile(s.Transcript, rewrite(u.ReadFile(s.Transcript)))
			u.playWithout(s.Prompt("Images?").Reply(imageDecision).End(), "UserPromptSubmit", "Stop")
			u.wantMemories(queueDecision, imageDecision)
			wantEvents(t, u.session(s.ID).Events, "edit pass 1")
			u.wantNoFaults()
		})
	}
}

func TestMemoriesOutliveTheirTranscript(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	s := u.start("one")
	u.Play(s.Prompt("Queue?").Reply(queueDecision))
	if err := os.Remove(s.Transcript); err != nil {
		t.Fatal(err)
	}
	u.Tacit(u.repo, "import")
	wantContains(t, "the brief", u.Play(u.start("next"))[0].Context, "Postgres")
	u.wantNoFaults()
}

func TestAMovedRepositoryKeepsItsMemories(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	before := u.Repo("store")
	u.Play(u.NewSession("one", before).Start("startup").Prompt("Queue?").Reply(queueDecision).End())
	if err := os.Rename(before, u.Path("moved")); err != nil {
		t.Fatal(err)
	}
	wantContains(t, "the brief", u.Play(u.NewSession("two", "moved").Start("startup"))[0].Context, "Postgres")
	if other := u.Play(u.NewSession("three", u.Repo("elsewhere/store")).Start("startup"))[0]; other.Context != "" {
		t.Errorf("an unrelated folder of the same name got %q", other.Context)
	}
}
