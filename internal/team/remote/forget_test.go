package remote_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tacit/tacit/internal/retain"
	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/internal/store/storetest"
	"github.com/tacit/tacit/internal/testenv"
)

// A crew is a team in which ann has written two memories, and a home that has them and one of its own.
type crew struct {
	*team
	home *testenv.Home
	key  string
	ids  []string
}

func newCrew(t *testing.T, grant store.Grant) crew {
	c := crew{team: newTeam(t, storetest.SQLite(t)), home: newHome(t)}
	ann := c.join("ann")
	c.ids = []string{ann.keep("Deploys run from main."), ann.keep(limit30)}
	ann.sync()
	c.key = c.token("bob", grant)
	c.home.Repo("shop")
	c.add()
	c.home.Tacit("shop", "remember", "Invoices are rounded to cents.")
	c.home.Tacit(".", "sync")
	return c
}

func (c crew) add() { c.home.Tacit("shop", "remote", "add", "team", c.url, "--key", c.key) }

func (c crew) expect(when string, here, there int) {
	c.t.Helper()
	c.home.Tacit(".", "sync")
	if gotHere, gotThere := len(listed(c.home, "shop")), len(everything(c.t, c.db)); gotHere != here || gotThere != there {
		c.t.Fatalf("%s: %d memories here and %d there, want %d and %d", when, gotHere, gotThere, here, there)
	}
}

func TestDroppingOnesOwnCopyLeavesTheTeams(t *testing.T) {
	t.Parallel()
	c := newCrew(t, readWrite("shop"))
	for _, steps := range [][]string{
		{"remote remove team", "forget --project shop --yes"},
		{"remote remove team --project shop", "forget --project shop --yes"},
		{"forget --project shop --local --yes"},
		{"forget --local --status active --yes"},
	} {
		for _, step := range steps {
			c.home.Tacit("shop", strings.Fields(step)...)
		}
		c.expect(fmt.Sprint("after ", steps), 0, 3)
		c.add()
		c.expect(fmt.Sprint("back from ", steps), 3, 3)
	}

	backup := c.home.Path("saved.zip")
	c.home.Tacit(".", "backup", backup)
	contains(t, c.home.Run("shop", "", "forget", "--local", c.ids[0]).Stderr, "Only your copy")
	c.home.Tacit("shop", "forget", c.ids[1])
	c.home.Tacit(".", "restore", backup)
	c.expect("after restoring a backup from before both", 1, 2)
}

func TestErasingForEverybodySaysWhoseMemoriesTheyAre(t *testing.T) {
	t.Parallel()
	c := newCrew(t, readWrite("shop"))
	for _, args := range []string{"--project shop", "--status active", "--project shop --dry-run"} {
		result := c.home.Run("shop", "n\n", append([]string{"forget"}, strings.Fields(args)...)...)
		contains(t, result.Stderr, "(3 memories)", "for everybody", "2 by ann", "--local")
	}
	c.expect("after declining", 3, 3)
	contains(t, c.home.Run("shop", "", "forget", c.ids[0], c.ids[1]).Stderr, "2 by ann")
	c.expect("after erasing", 1, 1)
}

func TestAReaderIsToldThatOnlyTheirCopyGoes(t *testing.T) {
	t.Parallel()
	c := newCrew(t, store.Grant{Project: "shop", Read: true})
	told := c.home.Run("shop", "y\n", "forget", "--project", "shop").Stderr
	if !strings.Contains(told, "Only your copy") || strings.Contains(told, "everybody") {
		t.Errorf("a reader was told: %s", told)
	}
	contains(t, c.home.Run("shop", "", "remote", "send", "team").Stderr, "may not write")
	c.grant("bob", readWrite("shop"))
	c.expect("after the grant", 0, 2)
	c.add()
	c.expect("after adding the remote again", 2, 2)
}

func TestAMemberIsToldOfARevokedToken(t *testing.T) {
	t.Parallel()
	c := newCrew(t, readWrite("shop"))
	c.revoke("bob")
	advice := "tacit remote add team " + c.url + " --key -"
	contains(t, c.home.Run(".", "", "sync").Stderr, "revoked", advice)
	contains(t, c.home.Run("shop", "", "doctor").Stdout, "revoked", advice)
	answers := fmt.Sprint(c.home.Play(decide(c.home.NewSession("one", "shop").Start("startup"), "Redis")))
	if strings.Count(answers, advice) != 1 {
		t.Errorf("the session was told: %s", answers)
	}

	refused := c.home.Run("shop", "", "remote", "add", "other", c.url, "--key", "tacit_wrong")
	if refused.ExitCode != 1 || !strings.Contains(refused.Stderr, "refuses this token") || strings.Contains(c.home.Tacit(".", "remote"), "other") {
		t.Errorf("with a wrong token: %+v", refused)
	}
	c.key = c.token("bob", readWrite("shop"))
	c.add()
	if told := fmt.Sprint(c.home.Play(c.home.NewSession("two", "shop").Start("startup"))); strings.Contains(told, "revoked") {
		t.Errorf("with a new token: %s", told)
	}
}

func TestAnErasureOnTheServerOutlivesItsRestore(t *testing.T) {
	t.Parallel()
	tm, host := newTeam(t, storetest.SQLite(t)), newHome(t)
	ann := tm.join("ann")
	id := ann.keep(limit30)
	ann.sync()
	host.Tacit(".", "backup", host.Path("saved.zip"), "--db", tm.db.Path())
	check(t, retain.Service{Store: tm.db}.Forget(t.Context(), id))
	host.Tacit(".", "restore", host.Path("saved.zip"), "--db", tm.db.Path())
	ann.sync()
	holds(t, ann.Store)
}

func TestRemovingARemoteSendsItsErasuresAndEditsFirst(t *testing.T) {
	t.Parallel()
	for _, args := range []string{"remote remove team", "remote remove team --project shop"} {
		c := newCrew(t, readWrite("shop"))
		c.home.Tacit("shop", "forget", c.ids[0])
		c.home.Tacit("shop", "edit", c.ids[1], "--content", limit99)
		c.home.Tacit("shop", "remember", "This one was never sent.")
		c.home.Tacit("shop", strings.Fields(args)...)
		holds(t, c.db, limit99, "Invoices are rounded to cents.")
	}
}

func TestRemovingARemoteThatFailsSaysWhatIsUnsent(t *testing.T) {
	t.Parallel()
	c := newCrew(t, readWrite("shop"))
	c.home.Tacit("shop", "forget", c.ids[0])
	c.home.Tacit("shop", "edit", c.ids[1], "--content", limit99)
	c.revoke("bob")
	result := c.home.Run("shop", "", "remote", "remove", "team")
	contains(t, result.Stderr, "1 erasure ("+c.ids[0][:8], "1 edit ("+c.ids[1][:8])
	if result.ExitCode != 0 || !strings.HasPrefix(result.Stdout, "Nothing more goes to team.") {
		t.Errorf("got %+v", result)
	}
}
