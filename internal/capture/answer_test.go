package capture_test

import (
	"testing"

	"github.com/tacit/tacit/internal/agent/claudecode/scripted"
	"github.com/tacit/tacit/internal/memory"
)

func TestRememberThisKeepsTheAnswerBefore(t *testing.T) {
	everyWay(t, func(t *testing.T, u *user, play func(*scripted.Session)) {
		play(u.start("one").
			Prompt("how do I reset the local db?").Reply("Run `make db-reset`, then `make seed`.").
			Prompt("great, #remember that please").Reply("Got it, I'll remember that for future sessions in this project.").
			Prompt("what port does staging use?").Reply("Port 8443.").Prompt("#remember this").Reply("Okay.").
			Prompt("Set up the queue.").Reply(queueDecision).Prompt("#remember").Reply("Noted.").End())
		for _, words := range []string{"reset the local db? → Run `make db-reset`", "staging use? → Port 8443.", "Postgres"} {
			if m := u.noteWith(words); m.Trigger != memory.TriggerRemember {
				t.Errorf("got %+v", m)
			}
		}
		wantLacks(t, "the brief", u.brief("two"), "Got it", "Noted", "please")
	})
}

func TestRememberThisKeepsNothingOfAHiddenTurn(t *testing.T) {
	for _, prompt := range []string{"What is the host? #skip", "<private>What is the host?</private>"} {
		u := installed(t)
		s := u.start("one").Prompt("how do I reset the db?").Reply("Run `make db-reset`.").
			Prompt(prompt).Reply("The host is `zanzibar.internal`.").Prompt("#remember this").Reply("Got it.")
		results := u.Play(s)
		u.wantMemories()
		u.wantNoTrace("zanzibar")
		wantContains(t, "the notice", results[len(results)-1].Message, "Tacit kept nothing")
	}
}
