package capture_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tacit/tacit/internal/agent/claudecode/scripted"
	"github.com/tacit/tacit/internal/memory"
)

const longQueueReply = "## Summary\n\nI added `jobs/queue.go` and a worker loop in `jobs/worker.go`.\n\n**" + queueDecision + "**\n\n```\nmake worker\n```"

func (u *user) brief(name string) string { return u.Play(u.start(name))[0].Context }

func (u *user) ofForm(form memory.Form) []memory.Memory {
	return slices.DeleteFunc(u.memories(), func(m memory.Memory) bool { return m.Form != form })
}

func (u *user) noteWith(words string) memory.Memory {
	u.t.Helper()
	notes := u.ofForm(memory.FormNote)
	i := slices.IndexFunc(notes, func(m memory.Memory) bool { return strings.Contains(m.Gist, words) })
	if i < 0 {
		u.t.Fatalf("no note has %q: %+v", words, notes)
	}
	return notes[i]
}

func wantLacks(t *testing.T, what, text string, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if strings.Contains(text, phrase) {
			t.Errorf("%s has %q:\n%s", what, phrase, text)
		}
	}
}

func TestATurnGivesItsNotesAndIsKeptOnlyIfItSaysMore(t *testing.T) {
	everyWay(t, func(t *testing.T, u *user, play func(*scripted.Session)) {
		play(u.start("one").Prompt("Images?").Reply(imageDecision).Prompt("Add a queue.").Reply(longQueueReply).End())
		alone, taken, turns := u.noteWith("resize images"), u.noteWith("Postgres"), u.ofForm(memory.FormTurn)
		if alone.Content != imageDecision || alone.KeptTurnID != "" || alone.WrittenBy != memory.ByReply || alone.Agent != "claude" {
			t.Errorf("a turn that is only its note: %+v", alone)
		}
		if len(turns) != 1 || taken.KeptTurnID != turns[0].ID || taken.Content != queueDecision {
			t.Errorf("the note %+v of the turns %+v", taken, turns)
		}
	})
}

func TestForgettingANoteOrItsTurnLeavesNoneOfItsWords(t *testing.T) {
	t.Parallel()
	for _, form := range []memory.Form{memory.FormNote, memory.FormTurn} {
		u := installed(t)
		u.Play(u.start("one").Prompt("Add a queue.").Reply(longQueueReply).End())
		id := u.noteWith("Postgres").ID
		if form == memory.FormTurn {
			id = u.noteWith("Postgres").KeptTurnID
		}
		u.Tacit(u.repo, "forget", id)
		u.Tacit(u.repo, "import")
		left := fmt.Sprint(u.memories())
		wantLacks(t, "what is left", left, "must commit together")
		if strings.Contains(left, "make worker") != (form == memory.FormNote) {
			t.Errorf("forgetting the %s leaves %s", form, left)
		}
	}
}

func TestACorrectedOrRetiredNoteIsNotToldThroughItsTurn(t *testing.T) {
	t.Parallel()
	for _, change := range [][]string{{"--content", "We deploy from main."}, {"--retire"}} {
		u := installed(t)
		u.Play(u.start("one").Prompt("How do we deploy?").Reply("I looked at the workflow.\n\nWe decided to deploy from the release branch because QA signs off there.\n\n" +
			"The deploy workflow is in .github/workflows/deploy.yml and has three jobs. Let me know if you want more.").End())
		u.Tacit(u.repo, append([]string{"edit", u.noteWith("release branch").ID}, change...)...)
		told := u.Play(u.start("two").Prompt("which branch does the deploy workflow use, release?"))
		wantLacks(t, "what is told", told[0].Context+told[1].Context, "from the release")
		if len(change) > 1 {
			wantContains(t, "the search", u.Tacit(u.repo, "search", "deploy branch"), "from main")
		}
	}
}

func TestOnlyTheFinalTruthOfASessionIsTold(t *testing.T) {
	everyWay(t, func(t *testing.T, u *user, play func(*scripted.Session)) {
		s := u.start("one")
		s.Prompt("Why is the total wrong?").Reply("The root cause is that the fixture in `cart_test.go` holds an outdated grinder price.")
		s.Prompt("no, that's wrong").Reply("Sorry. The root cause is that `Total` truncates the float sum to whole cents.")
		s.Prompt("Isolate the browser.").Reply("We decided to run the browser agent in Docker, because it needs its own display.")
		s.Prompt("Plan it again.").Call("PostToolUse", "ExitPlanMode", scripted.Fields{},
			scripted.Fields{"plan": "# Sandbox\n\nWe use Podman instead of Docker, because the daemon needs root."}).Reply("Started.")
		s.Prompt("Add caching.").Reply("I chose Redis for the product cache because it expires keys by itself.").Prompt("revert that").Reply("Reverted.")
		play(s.End())
		brief := u.brief("next")
		wantContains(t, "the brief", brief, "truncates the float sum")
		wantLacks(t, "the brief", brief, "outdated grinder", "agent in Docker", "chose Redis")
	})
}

func TestAShortcomingThatTheSessionWentOnToMendIsGivenAsStale(t *testing.T) {
	const shortcoming = "The exporter does not stream its rows, because `WriteReport` builds the whole spreadsheet in memory."
	const mended = "The exporter now streams its rows through `WriteReport`, so a large spreadsheet needs little memory."
	for _, c := range []struct {
		file, reply string
		stale       bool
	}{
		{"export.go", mended, true},
		{"README.md", "The manual now warns that the exporter's `WriteReport` builds the spreadsheet in memory.", false},
		{"login.go", "The login form now trims the address, because phones add a space to it.", false},
	} {
		t.Run(c.file, func(t *testing.T) {
			everyWay(t, func(t *testing.T, u *user, play func(*scripted.Session)) {
				s := u.start("one").Prompt("Why does the export crash?").Reply(shortcoming)
				play(s.Prompt("go on").Edit(c.file, "a", "b").Reply(c.reply).End())
				u.Tacit(u.repo, "import")
				note := u.noteWith("does not stream")
				if marks := len(note.Tags) - len(slices.DeleteFunc(slices.Clone(note.Tags), func(tag string) bool { return tag == memory.TagOvertaken })); (marks == 1) != c.stale || marks > 1 {
					t.Errorf("its tags are %q", note.Tags)
				}
				told := u.Play(u.start("next").Prompt("Does the exporter stream its rows, or does WriteReport build the whole spreadsheet in memory?"))
				lines := told[0].Context + told[1].Context
				wantContains(t, "what is told", lines, shortcoming)
				if strings.Contains(lines, "may be stale (its session went on to change this code): "+shortcoming) != c.stale {
					t.Errorf("it is told as:\n%s", lines)
				}
			})
		})
	}
}

func TestARuleGainsByRepeatsAndGoesWhenReversed(t *testing.T) {
	t.Parallel()
	u := installed(t)
	const rule = "Don't commit anything unless I ask."
	u.Play(u.start("one").Prompt("Fix the typo. " + rule).Reply("Fixed.").End())
	before := u.noteWith(rule)
	u.Play(u.start("two").Prompt("don't commit anything unless I ask!").Reply("Sorry.").End())
	if after := u.noteWith(rule); after.Importance <= before.Importance || len(u.memories()) != 1 {
		t.Errorf("a repeat took the importance from %v to %v, and left %+v", before.Importance, after.Importance, u.memories())
	}
	u.Play(u.start("three").Prompt("Why?").Reply("We decided to commit without asking, because it saves a turn.").End())
	wantContains(t, "the brief", u.brief("four"), "The user's own standing instructions. Follow them:\n- ["+memory.ShortID(before.ID))

	u.Play(u.start("five").Prompt("From now on you can commit without asking.").Reply("Okay.").End())
	wantLacks(t, "the brief", u.brief("six"), rule)
}

func TestARuleGoesWhenTheUserWithdrawsIt(t *testing.T) {
	t.Parallel()
	u := installed(t)
	rules := []string{"Never push to main.", "Never use mocks in tests.", "Never edit generated files."}
	for i, rule := range rules {
		u.Play(u.start(fmt.Sprint("rule", i)).Prompt(rule).Reply("Okay.").End())
	}
	s := u.start("two").Prompt("You can push to main now.").Reply("Okay.").Prompt("Forget the rule about mocks.").Reply("Okay.")
	u.Play(s.Prompt("You can edit generated files now, just this once.").Reply("Okay.").End())
	brief := u.brief("three")
	wantLacks(t, "the brief", brief, rules[:2]...)
	wantContains(t, "the brief", brief, rules[2])

	u.Play(u.start("four").Prompt(rules[0]).Reply("Okay.").End())
	u.Tacit(u.repo, "import")
	wantContains(t, "the brief", u.brief("five"), rules[0])
}

func TestWhatWasLeftToDoIsNotToldOnceItIsDone(t *testing.T) {
	t.Parallel()
	for _, left := range []string{"Still to do: the backoff needs a jitter.", "The backoff in `retry.go` still needs a jitter, because all clients retry at once."} {
		u := installed(t)
		s := u.start("one").Prompt("Add retry logic to the payment client").Edit("retry.go", "a", "b").Reply("I added retries. " + left)
		u.Play(s.Prompt("do it").Edit("retry.go", "b", "c").Reply("Added the backoff's jitter.").End())
		wantLacks(t, "the brief", u.brief("two"), "needs a jitter")
	}
}

func TestARuleForAllProjectsFollowsTheUser(t *testing.T) {
	t.Parallel()
	u := installed(t)
	u.Play(u.start("one").Prompt("Use British spelling in all my repos").Reply("Okay.").End())
	blog := u.Repo("blog")
	elsewhere := func(name string) string {
		return u.Play(u.NewSession(name, blog).Start("startup"))[0].Context
	}
	wantContains(t, "another project's brief", elsewhere("two"), "standing instructions", "Use British spelling")
	u.Tacit(u.repo, "forget", "--session", u.NewSession("one", u.repo).ID, "--yes")
	wantLacks(t, "the brief", elsewhere("three"), "British")
}

func TestAPersonalRuleIsLeftOutOfWhatTheProjectKeeps(t *testing.T) {
	t.Parallel()
	u := installed(t)
	s := u.start("one").Prompt("In all my repos, never mention giraffe in comments. Also, why Postgres?").
		Reply("We chose Postgres for the jobs queue instead of Redis, because jobs and orders must commit together. " +
			"The root cause of the lost jobs was that Redis was written before the order transaction committed. " +
			"The fix is to insert the job row in the same transaction. This also removes one service to operate.").End()
	u.Play(s)
	kept := u.Tacit(u.repo, "export") + fmt.Sprint(u.session(s.ID).Turns)
	wantContains(t, "the project", kept, "User: Also, why Postgres?")
	wantLacks(t, "the project", kept, "giraffe")
	wantContains(t, "the personal memories", u.Tacit(u.repo, "export", "--scope", "personal"), "never mention giraffe")
}

func TestRestatingANoteAddsNothing(t *testing.T) {
	t.Parallel()
	u := installed(t)
	u.Play(u.start("one").Prompt("Which queue?").Reply(queueDecision).End())
	u.Play(u.start("two").Prompt("Why that?").Reply("According to my notes, we chose Postgres for the job queue because jobs and orders have to commit together.").End())
	if known := u.wantMemories(queueDecision)[0]; known.Reinforced != 1 {
		t.Errorf("the note was reinforced %d times", known.Reinforced)
	}
}

func TestAScriptsRunsGetOneLineOfTheBrief(t *testing.T) {
	t.Parallel()
	u := installed(t)
	u.Play(u.start("person").Prompt("Which queue?").Reply(queueDecision).End())
	u.Env = append(u.Env, "CLAUDE_CODE_ENTRYPOINT=sdk-cli")
	for i, table := range strings.Fields("orders carts users prices refunds invoices parcels coupons reviews") {
		u.Play(u.start(table).Prompt(fmt.Sprint("Always check the nightly report ", i, " and say what you did.")).
			Reply("I decided to skip the export of `" + table + "` because no row changed since the last check.").End())
	}
	brief := u.brief("next")
	wantContains(t, "the brief", brief, "Postgres")
	if strings.Count(brief, "skip the export") != 1 || strings.Contains(brief, "standing instructions") {
		t.Errorf("the brief is:\n%s", brief)
	}
}
