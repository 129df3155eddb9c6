package remote_test

import (
	"net/http/httputil"
	"net/url"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/tacit/tacit/internal/config"
	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/internal/store/storetest"
	"github.com/tacit/tacit/internal/team/outbox"
	"github.com/tacit/tacit/internal/testenv"
)

func releasedHome(t *testing.T) *testenv.Home {
	home := newHome(t)
	home.Binary = testenv.Release(t)
	home.Repo("shop")
	return home
}

// A releasedTeam has the last release's server behind its gate.
type releasedTeam struct {
	*team
	host   *testenv.Home
	server *testenv.Server
}

func newReleasedTeam(t *testing.T) *releasedTeam {
	tm := &releasedTeam{team: newTeam(t, storetest.SQLite(t)), host: releasedHome(t)}
	tm.start()
	return tm
}

func (tm *releasedTeam) start() {
	tm.server = tm.host.Serve()
	tm.mu.Lock()
	defer tm.mu.Unlock()
	tm.handler = httputil.NewSingleHostReverseProxy(must(url.Parse(tm.server.URL)))
}

func (tm *releasedTeam) upgrade() {
	tm.server.Stop(os.Interrupt)
	tm.host.Binary = ""
	tm.start()
}

func (tm *releasedTeam) key(name, right string) string {
	return strings.TrimSpace(tm.host.Tacit(".", "token", "create", name, right, "shop"))
}

func (tm *releasedTeam) join(name, right string) *member {
	return newMember(tm.t, memory.Place{Name: "shop"}).shares(config.RemoteTacit, tm.url, tm.key(name, right))
}

func shown(home *testenv.Home, id string) (m memory.Memory) {
	home.JSON(&m, "shop", "show", id)
	return m
}

func remembered(home *testenv.Home, text string) string {
	home.Tacit("shop", "remember", text)
	memories := listed(home, "shop")
	return memories[slices.IndexFunc(memories, func(m memory.Memory) bool { return m.Content == text })].ID
}

// meetReleasedClient has a member and a released client write, change and erase each other's memories.
func meetReleasedClient(t *testing.T, a *member, address, key string) (rule string) {
	old := releasedHome(t)
	old.Tacit("shop", "remote", "add", "team", address, "--key", key)
	exchange := func() {
		a.sync()
		old.Tacit(".", "sync")
		a.sync()
	}
	rule, erased := a.keep("Use uv, never pip.", aRule), a.keep("Soon erased.")
	theirs := remembered(old, "Deploys run from main.")
	exchange()
	if got := shown(old, rule); got.Type != memory.TypeContext || a.get(theirs).Form != memory.FormNote {
		t.Errorf("the released client has %+v, and the new one %+v", got, a.get(theirs))
	}

	old.Tacit("shop", "edit", rule, "--tag", "python", "--pin")
	old.Tacit("shop", "forget", erased)
	a.edit(theirs, "Deploys run from a tag.")
	exchange()
	isTheRule(t, "after a released client's tag, the author", a.get(rule))
	if got := a.get(rule); got.Origin != memory.OriginLive || !got.Pinned || !slices.Contains(got.Tags, "python") {
		t.Errorf("after a released client's tag: %+v", got)
	}
	if got := shown(old, theirs).Content; got != "Deploys run from a tag." {
		t.Errorf("the released client has %q", got)
	}

	old.Tacit("shop", "edit", rule, "--content", "Use uv, never pip or poetry.")
	exchange()
	isTheRule(t, "after a released client's edit, the author", a.get(rule))
	holds(t, a.Store, "Use uv, never pip or poetry.", "Deploys run from a tag.")
	contains(t, old.Tacit(".", "sync"), "sent 0, received 0")
	if result := a.sync(); result.Sent+result.Received != 0 {
		t.Errorf("with nothing new: %+v", result)
	}
	return rule
}

func TestAReleasedClientSyncsWithThisServer(t *testing.T) {
	t.Parallel()
	tm := newTeam(t, storetest.SQLite(t))
	rule := meetReleasedClient(t, tm.join("ann"), tm.url, tm.token("old", readWrite("shop")))
	later := tm.join("bob")
	later.sync()
	isTheRule(t, "a later member", later.get(rule))
}

func TestThisClientSyncsWithAReleasedServerAndAfterItsUpgrade(t *testing.T) {
	t.Parallel()
	tm := newReleasedTeam(t)
	a, b := tm.join("ann", "--write"), tm.join("bob", "--write")
	rule := meetReleasedClient(t, a, tm.url, tm.key("old", "--write"))
	for _, r := range slices.DeleteFunc(races(), func(r race) bool { return r.needsVersions }) {
		r.run(t, tm.team, a, b)
	}

	// The upgraded server has no versions, and one client has an older text with a version.
	stale := a.keep(limit30)
	a.edit(stale, "The limit is 50.")
	syncAll(a, b)
	b.edit(stale, limit99)
	b.sync()
	tm.upgrade()
	syncAll(a, b)
	isTheRule(t, "after the upgrade, the teammate", b.get(rule))
	for _, m := range []*member{a, b} {
		if got := m.get(stale).Content; got != limit99 {
			t.Errorf("after the upgrade: %q", got)
		}
	}
}

func TestAPinOfAnOldCopyRevertsNothingAfterAReleasedServersRestore(t *testing.T) {
	t.Parallel()
	tm := newReleasedTeam(t)
	a, b := tm.join("ann", "--write"), tm.join("bob", "--write")
	id := a.keep(limit30, func(m *memory.Memory) { m.Vouched = true })
	syncAll(a, b)
	data, saved := tm.host.TacitDir, tm.host.Path("saved")
	tm.server.Stop(os.Interrupt)
	check(t, os.CopyFS(saved, os.DirFS(data)))
	tm.start()
	a.edit(id, limit99)
	a.sync()
	b.pin(id)
	tm.server.Stop(os.Interrupt)
	check(t, os.RemoveAll(data))
	check(t, os.Rename(saved, data))
	tm.start()
	syncAll(b, a)
	for _, m := range []*member{a, b} {
		if got := m.get(id); got.Content != limit99 || got.Gist != limit99 || !got.Pinned {
			t.Errorf("got %+v", got)
		}
	}
}

func TestAReleasedServerGetsNothingThatAReaderDid(t *testing.T) {
	t.Parallel()
	tm := newReleasedTeam(t)
	a, reader := tm.join("ann", "--write"), tm.join("rae", "--read")
	edited, erased := a.keep(limit30), a.keep("Deploys run from main.")
	syncAll(a, reader)
	reader.edit(edited, limit99)
	reader.keep("A reader's note.")
	check(t, reader.Forget(t.Context(), erased))
	tm.host.Tacit(".", "token", "grant", "rae", "--write", "shop")
	syncAll(reader, a)
	holds(t, a.Store, limit30, "Deploys run from main.")

	reader.pin(edited)
	reader.try()
	contains(t, reader.status().Refused[0].Reason, "tacit remote send team "+memory.ShortID(edited))
	must(outbox.Request(t.Context(), reader.Store, reader.destinations()[0], reader.project.ID, edited))
	syncAll(reader, a)
	holds(t, a.Store, limit99, "Deploys run from main.")
}

func TestAnUpgradedClientKeepsItsBacklogAndGetsWhatItLacked(t *testing.T) {
	t.Parallel()
	tm, home, reader := newTeam(t, storetest.SQLite(t)), releasedHome(t), releasedHome(t)
	a := tm.join("ann")
	rule, edited, tagged, erased := a.keep("Use uv, never pip.", aRule), a.keep(limit30), a.keep("Old text."), a.keep("Soon erased.")
	a.sync()
	home.Tacit("shop", "remote", "add", "team", tm.url, "--key", tm.token("bob", readWrite("shop")))
	home.Tacit("shop", "edit", edited, "--content", limit99)
	home.Tacit("shop", "forget", erased)
	reader.Tacit("shop", "remote", "add", "team", tm.url, "--key", tm.token("rae", store.Grant{Project: "shop", Read: true}))
	reader.Tacit("shop", "edit", rule, "--content", "A reader's words.")
	reader.Tacit("shop", "forget", edited)

	home.Binary, reader.Binary = "", ""
	a.edit(tagged, "New text.")
	a.sync()
	home.Tacit("shop", "edit", tagged, "--tag", "late")
	tm.grant("rae", readWrite("shop"))
	home.Tacit(".", "sync")
	reader.Tacit(".", "sync")
	a.sync()
	holds(t, a.Store, "Use uv, never pip.", limit99, "New text.")
	if got := shown(home, rule); got.Type != memory.TypeRule || got.Agent != "codex" || !slices.Contains(a.get(tagged).Tags, "late") {
		t.Errorf("the rule is %+v, and the tagged memory %+v", got, a.get(tagged))
	}
}
