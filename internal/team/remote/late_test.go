package remote_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/tacit/tacit/internal/agent/claudecode/scripted"
	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/internal/store/storetest"
	"github.com/tacit/tacit/internal/testenv"
)

const (
	queueNote  = "We chose Postgres for the job queue, because jobs and orders must commit together."
	imagesNote = "We decided to resize images in a worker, because uploads must return within a second."
	smallTalk  = "I changed three files in `shop/` for this. Then I went through the retry handler, the metrics exporter, the dashboard panel, " +
		"the alert thresholds, the compose file, the seed script and the fixtures. I ran the suite twice, watched the output, compared timings, " +
		"inspected container logs, tidied imports and renamed helpers. Let me know whether to continue with the scheduler or the mailer.\n\n"
)

// talk is a whole session whose one turn is kept, and has a note.
func talk(home *testenv.Home, name, note string) *scripted.Session {
	return home.NewSession(name, "shop").Start("startup").Prompt("Go on with the " + name + ".").Reply(smallTalk + note).End()
}

// holding counts the memories of a store that have some words.
func holding(t *testing.T, db *store.Store, words string) (n int) {
	for _, m := range everything(t, db) {
		if strings.Contains(m.Content, words) {
			n++
		}
	}
	return n
}

func TestNotesAfterAnUpgradeAreSharedAsTheirTurnsAre(t *testing.T) {
	t.Parallel()
	const earlyRule, lateRule = "Never commit unless I ask.", "I like short PR descriptions."
	tm, home := newTeam(t, storetest.SQLite(t)), releasedHome(t)
	home.Play(talk(home, "queue", queueNote).Prompt(earlyRule).Reply("Okay.").End())
	home.Tacit("shop", "remote", "add", "team", tm.url, "--key", tm.token("ann", readWrite("shop")))
	home.Play(talk(home, "uploads", imagesNote).Prompt(lateRule).Reply("Okay.").End())
	home.Tacit(".", "sync")

	home.Binary = ""
	home.Tacit("shop", "upkeep")
	home.Tacit(".", "sync")
	for words, want := range map[string]int{queueNote: 0, earlyRule: 0, imagesNote: 2, lateRule: 1} {
		if got := holding(t, tm.db, words); got != want {
			t.Errorf("the team has %q %d times, want %d", words, got, want)
		}
	}
}

func TestDistilledNotesAreSharedAsTheirTurnsAre(t *testing.T) {
	t.Parallel()
	const distilled = "The job queue is in Postgres, so that jobs and orders commit together."
	for name, want := range map[string]int{"before the link": 0, "as a reader": 0, "sent on request": 1, "while linked": 1} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			tm, home := newTeam(t, storetest.SQLite(t)), newHome(t)
			home.Repo("shop")
			home.NewChatServer().Script(testenv.Completion(`{"notes": [{"type": "decision", "text": "`+distilled+`"}]}`, "stop"))
			home.Tacit(".", "config", "set", "distill.auto", "false")
			key := tm.token("ann", store.Grant{Project: "shop", Read: true, Write: name != "as a reader"})
			steps := []func(){
				func() { home.Play(talk(home, "queue", queueNote)) },
				func() { home.Tacit("shop", "remote", "add", "team", tm.url, "--key", key) },
			}
			if name == "as a reader" || name == "while linked" {
				slices.Reverse(steps)
			}
			for _, step := range steps {
				step()
			}
			home.Tacit(".", "sync")
			tm.grant("ann", readWrite("shop"))
			if name == "sent on request" {
				home.Tacit("shop", "remote", "send", "team")
			}
			home.Tacit("shop", "distill", "--yes")
			home.Tacit(".", "sync")
			contains(t, home.Tacit("shop", "export"), distilled)
			if got := holding(t, tm.db, distilled); got != want {
				t.Errorf("the team has the note %d times, want %d", got, want)
			}
		})
	}
}

func TestTurnsThatAreCaughtUpWithAfterTheLinkStayHere(t *testing.T) {
	t.Parallel()
	tm, home := newTeam(t, storetest.SQLite(t)), newHome(t)
	home.Repo("shop")
	session := home.NewSession("missed", "shop").Start("startup")
	session.Now = session.Now.AddDate(0, 0, -1)
	home.Play(session)
	home.Append(session.Transcript, fixRounding(session).Lines())
	session.Steps = nil
	home.Tacit("shop", "remote", "add", "team", tm.url, "--key", tm.token("ann", readWrite("shop")))

	home.Play(decide(session, "Redis").End())
	home.Tacit(".", "sync")
	contains(t, home.Tacit("shop", "export"), "integer cents", "Fixed by editing")
	if shared := everything(t, tm.db); len(shared) == 0 || holding(t, tm.db, "Redis") != len(shared) {
		t.Errorf("the team has %+v", shared)
	}
}
