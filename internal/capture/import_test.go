package capture_test

import (
	"strings"
	"testing"
	"time"

	"github.com/tacit/tacit/internal/agent"
	"github.com/tacit/tacit/internal/agent/claudecode/scripted"
	"github.com/tacit/tacit/internal/capture"
)

type importReport struct {
	capture.Tally
	Files capture.FileCount
}

func (u *user) importAll() importReport {
	u.t.Helper()
	var report importReport
	u.JSON(&report, u.repo, "import")
	return report
}

func TestImportKeepsOriginalTimesCountsWhatItSkipsAndAddsNothingTwice(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	s := u.NewSession("old", u.repo)
	then := time.Date(2024, 3, 1, 9, 0, 0, 0, time.UTC)
	s.Now = then
	s.Prompt("Queue?").Line("from-the-future", scripted.Fields{"message": 7}).Edit("a.go", "a", "b").Reply(queueDecision)
	s.Steps = append(s.Steps, scripted.Step{File: s.Transcript, Line: []byte("{not json\n")})
	u.playWithout(s.Prompt("Hello.").Reply("Hello.").Prompt("#skip").Reply(imageDecision))
	u.WriteFile(".claude/projects/shop/empty.jsonl", "")

	want := importReport{
		capture.Tally{Sessions: 1, Kept: 1, Skipped: 1, Withheld: 1, Events: 1, Lines: agent.LineCount{Read: 11, Unknown: 1, Unreadable: 1}},
		capture.FileCount{Read: 1, Empty: 1},
	}
	if got := u.importAll(); got != want {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
	if at := u.wantMemories(queueDecision)[0].CreatedAt; at.Sub(then).Abs() > time.Second {
		t.Errorf("created at %v", at)
	}
	if again := u.importAll(); again.Tally != (capture.Tally{}) {
		t.Errorf("the second import: %+v", again)
	}

	// A copy in another place has no bookmark, so all of it is read again.
	before := u.outcome()
	u.Tacit(u.repo, "import", u.WriteFile("backup/"+s.ID+".jsonl", u.ReadFile(s.Transcript)))
	wantSame(t, u.outcome(), before)
}

func TestAForkAndARewoundBranchMakeNoDuplicates(t *testing.T) {
	everyWay(t, func(t *testing.T, u *user, play func(*scripted.Session)) {
		original := u.start("original").Prompt("Queue?").Edit("a.go", "a", "b").Reply(queueDecision).Prompt("#skip zanzibar").Reply(localeDecision)
		play(original.End())

		fork := u.NewSession("fork", u.repo)
		play(fork.Start("fork"))
		u.Append(fork.Transcript, []byte(strings.NewReplacer(original.ID, fork.ID, `"promptId":"`, `"promptId":"rewritten-`).Replace(u.ReadFile(original.Transcript))))
		// Rewinding leaves the abandoned turn in the file, and the same is asked again.
		play(fork.Prompt("Images?").Reply(imageDecision).Prompt("Images?").Reply(imageDecision).End())

		u.wantMemories(queueDecision, imageDecision)
		u.wantNoTrace("zanzibar")
		wantEvents(t, u.session(original.ID).Events, "edit pass 1")
		wantEvents(t, u.session(fork.ID).Events)
	})
}

func TestAnImportThatIsKilledResumes(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	const turns = 600
	s := u.NewSession("long", u.repo)
	for range turns {
		s.Prompt("Go on.").Edit("a.go", "a", "b").Reply("Done.")
	}
	u.Append(s.Transcript, s.Lines())
	for _, delay := range []int{20, 40, 60, 80} {
		killAfter(t, u.Command(u.repo, "import"), time.Duration(delay)*time.Millisecond)
	}
	u.importAll()
	record := u.session(s.ID)
	if wantEvents(t, record.Events, "edit pass 600"); len(record.Turns) != turns {
		t.Errorf("got %d turns", len(record.Turns))
	}
}

func TestATranscriptWithoutAnAbsoluteFolderIsNotOfTheCurrentProject(t *testing.T) {
	t.Parallel()
	for cwd, project := range map[string]string{`C:\work\Ledger`: "ledger", "redacted/ledger": "ledger", "": "-work-ledger"} {
		u := newUser(t)
		s := scripted.New("one", cwd, u.Path(".claude/projects/-work-ledger"), time.Now())
		u.playWithout(s.Prompt("Queue?").Reply(queueDecision))
		u.importAll()
		if got := u.wantMemories(queueDecision)[0].Project; got != project {
			t.Errorf("%q: the project is %q, want %q", cwd, got, project)
		}
	}
}

func TestInstallImportsHistory(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.playWithout(u.NewSession("old", u.repo).Prompt("Queue?").Reply(queueDecision))
	wantContains(t, "install's output", u.Tacit(u.repo, "install"), "Read 1 transcript", "1 memory")
	u.wantMemories(queueDecision)
}
