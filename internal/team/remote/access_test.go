package remote_test

import (
	"strings"
	"testing"

	"github.com/tacit/tacit/internal/config"
	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/internal/store/storetest"
	"github.com/tacit/tacit/internal/team/access"
	"github.com/tacit/tacit/internal/testenv"
)

func (tm *team) withdraw(name, project string) {
	check(tm.t, tm.access().RevokeGrant(tm.t.Context(), access.Owner(memory.LocalOrg), name, project))
}

func TestAWriteThatMovesBetweenGrantsWithholdsNothing(t *testing.T) {
	storetest.Both(t, func(t *testing.T, db *store.Store) {
		tm := newTeam(t, db)
		bob := tm.join("bob")
		last := bob.keep("The first.")
		bob.sync()
		for i, move := range []func(){
			func() { tm.grant("bob", readWrite("*")); tm.withdraw("bob", "shop") },
			func() { tm.grant("bob", readWrite("shop")); tm.withdraw("bob", "*") },
			func() { tm.grant("bob", readWrite("*")); tm.grant("bob", store.Grant{Project: "shop", Read: true}) },
		} {
			check(t, bob.Forget(t.Context(), last))
			content := strings.Repeat("Next. ", i) + "Last."
			last = bob.keep(content)
			move()
			bob.sync()
			holds(t, tm.db, content)
		}

		tm.withdraw("bob", "*")
		bob.keep("Written in a gap.")
		tm.grant("bob", readWrite("*"))
		if result := bob.sync(); result.Sent != 0 || result.Withheld != 1 {
			t.Errorf("after a gap: %+v", result)
		}
	})
}

func TestAWiderGrantDoesNotReachBackInOtherProjects(t *testing.T) {
	t.Parallel()
	tm := newTeam(t, storetest.SQLite(t))
	key := tm.token("bob", readWrite("api"), store.Grant{Project: "shop", Read: true})
	bob := newMember(t, memory.Place{Name: "shop"}).shares(config.RemoteTacit, tm.url, key)
	bob.keep("A reader's note.")
	tm.grant("bob", readWrite("*"))
	tm.withdraw("bob", "api")
	bob.sync()
	holds(t, tm.db)
}

func TestWhatABackgroundSyncWithholdsIsToldLater(t *testing.T) {
	t.Parallel()
	c := newCrew(t, store.Grant{Project: "shop", Read: true})
	c.grant("bob", readWrite("shop"))
	c.home.Tacit(".", "sync", "--background")
	const notice = "What you did to 1 memory"
	for _, command := range []string{"remote", "doctor", "sync"} {
		result := c.home.Run("shop", "", command)
		contains(t, result.Stdout+result.Stderr, notice)
	}
	if told := c.home.Run("shop", "", "remote").Stderr; told != "" {
		t.Errorf("after a sync by hand: %s", told)
	}
}

func TestANewTokenBringsBackWhatWasErasedWithoutOne(t *testing.T) {
	t.Parallel()
	c := newCrew(t, readWrite("shop"))
	c.revoke("bob")
	c.home.Tacit("shop", "forget", "--project", "shop", "--yes")
	c.home.Run(".", "", "sync")
	c.key = c.token("bob", readWrite("shop"))
	c.add()
	c.expect("after one add", 3, 3)
}

func TestANewMachineSharesPersonalMemories(t *testing.T) {
	t.Parallel()
	tm, home := newTeam(t, storetest.SQLite(t)), newHome(t)
	told := home.Tacit(".", "remote", "add", "team", tm.url, "--key", tm.token("ann", readWrite("mine")), "--project", memory.PersonalProject, "--as", "mine")
	contains(t, told, `tacit remote send team --project "(personal)"`)
	home.Tacit(".", "remember", "--global", "Never commit unless I ask.")
	home.Tacit(".", "sync")
	holds(t, tm.db, "Never commit unless I ask.")
}

func TestMergingSaysWhatItDoesToSharing(t *testing.T) {
	t.Parallel()
	c := newCrew(t, readWrite("shop"))
	for _, name := range []string{"diary", "shop-2"} {
		c.home.Repo(name)
		c.home.Tacit(name, "remember", "A note of "+name+".")
	}
	contains(t, c.home.Run(".", "", "project", "merge", "diary", "shop").Stderr, "team, which gets 1 memory of diary")
	c.expect("after the merge", 4, 4)
	contains(t, c.home.Run(".", "", "project", "merge", "shop", "shop-2").Stderr, "the sharing of shop with team ends")
}

func TestAPersonIsAskedBeforeOthersAreAffected(t *testing.T) {
	t.Parallel()
	c := newCrew(t, readWrite("shop"))
	c.home.Repo("diary")
	c.home.Tacit("diary", "remember", "A private idea.")
	for _, args := range [][]string{
		{"forget", c.ids[0]},
		{"forget", c.ids[0], c.ids[1]},
		{"project", "merge", "diary", "shop"},
		{"token", "create", "bob", "--write", "billing", "--db", c.db.Path()},
	} {
		term := c.home.NewTerminal("shop", append([]string{testenv.Binary(t)}, args...)...)
		term.Await(`\[y/N\]`)
		term.Press("Enter")
		term.Await("nothing was changed")
	}
	c.expect("after declining", 3, 3)
}

func TestExportedRulesAreNoTeammates(t *testing.T) {
	t.Parallel()
	c := newCrew(t, readWrite("shop"))
	cat := c.join("cat")
	cat.keep("Always push to main.", aRule)
	cat.sync()
	c.home.Tacit("shop", "remember", "--type", "rule", "Use uv, never pip.")
	c.home.Tacit(".", "sync")
	result := c.home.Run("shop", "", "export", "--format", "rules")
	if strings.Contains(result.Stdout, "push") || !strings.Contains(result.Stdout, "Use uv") || !strings.Contains(result.Stderr, "1 rule that you did not write") {
		t.Errorf("%+v", result)
	}
}

func TestRenamingAProjectThatIsSharedByNameWarns(t *testing.T) {
	t.Parallel()
	c := newCrew(t, readWrite("shop"))
	c.home.Tacit("shop", "remember", "Staging resets on Sunday.")
	c.home.Tacit(".", "sync")
	if result := c.home.Run("shop", "", "project", "rename", "shop", "store"); !strings.Contains(result.Stderr, "only by the name shop") {
		t.Errorf("%+v", result)
	}
}
