package remote_test

import (
	"strings"
	"testing"

	"github.com/tacit/tacit/internal/config"
	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/internal/store/storetest"
)

const wholeTurn = "User: Go on.\n\nAssistant: " + queueNote + " " + imagesNote + " That is all for today."

// keepTurn stores a kept turn and its two notes.
func (m *member) keepTurn() (turn, queue, images string) {
	turn = m.keep(wholeTurn, func(k *memory.Memory) { k.Form = memory.FormTurn })
	ofTurn := func(n *memory.Memory) { n.Form, n.KeptTurnID = memory.FormNote, turn }
	return turn, m.keep(queueNote, ofTurn), m.keep(imagesNote, ofTurn)
}

func TestDroppingANoteLeavesTheTeamsTurnWhole(t *testing.T) {
	t.Parallel()
	for _, how := range []string{"--local", "unlinked", "as a reader"} {
		t.Run(how, func(t *testing.T) {
			t.Parallel()
			tm, home := newTeam(t, storetest.SQLite(t)), newHome(t)
			ann := tm.join("ann")
			turn, queue, _ := ann.keepTurn()
			ann.sync()
			home.Repo("shop")
			add := []string{"remote", "add", "team", tm.url, "--key", tm.token("bob", store.Grant{Project: "shop", Read: true, Write: how != "as a reader"})}
			home.Tacit("shop", add...)
			forget := []string{"forget", "--yes", queue}
			switch how {
			case "--local":
				forget = append(forget, how)
			case "unlinked":
				home.Tacit("shop", "remote", "remove", "team")
			}
			home.Tacit("shop", forget...)
			if how == "--local" {
				if told := home.Run(".", "", "sync").Stderr; told != "" {
					t.Errorf("sync says: %s", told)
				}
				contains(t, home.Tacit("shop", "remote", "send", "team", turn), "Added 0")
			}
			ann.pin(turn)
			ann.sync()
			home.Tacit(".", "sync")
			if got := shown(home, turn).Content; strings.Contains(got, queueNote) {
				t.Errorf("the dropped words are in %q", got)
			}

			tm.grant("bob", readWrite("shop"))
			home.Tacit("shop", add...)
			home.Tacit("shop", "remote", "send", "team", turn)
			holds(t, tm.db, wholeTurn, queueNote, imagesNote)
			if got := shown(home, turn).Content; got != wholeTurn || shown(home, queue).Content != queueNote {
				t.Errorf("what came back is %q", got)
			}
		})
	}
}

func TestATeammatesErasureDoesNotPublishALocalOne(t *testing.T) {
	t.Parallel()
	tm := newTeam(t, storetest.SQLite(t))
	ann, bob := tm.join("ann"), tm.join("bob")
	turn, queue, images := ann.keepTurn()
	syncAll(ann, bob)
	check(t, ann.Forget(t.Context(), images))
	ann.sync()
	bob.Local = true
	check(t, bob.Forget(t.Context(), queue))
	syncAll(bob, ann)
	if got := ann.get(turn).Content; !strings.Contains(got, queueNote) || holding(t, bob.Store, imagesNote) > 0 {
		t.Errorf("the team has %q, and bob %q", got, bob.get(turn).Content)
	}
}

func TestDroppingANoteChangesNothingUpstream(t *testing.T) {
	t.Parallel()
	u := newUpstream(t, nil)
	one := alone(t, config.RemoteMCPMemory, u.url)
	_, queue, _ := one.keepTurn()
	one.sync()
	u.take()
	one.Local = true
	check(t, one.Forget(t.Context(), queue))
	one.sync()
	if seen := u.take(); len(seen) > 0 {
		t.Errorf("the server got %+v", seen)
	}
}
