package remote_test

import (
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/tacit/tacit/internal/config"
	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/retain"
	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/internal/store/storetest"
	"github.com/tacit/tacit/internal/team/outbox"
	"github.com/tacit/tacit/internal/team/replica"
)

const limit30, limit99 = "The limit is 30.", "The limit is 99."

func (m *member) tag(id string, tags ...string) {
	must(m.Edit(m.t.Context(), id, retain.Change{Tags: &tags}))
}

func (m *member) pin(id string) { must(m.Pin(m.t.Context(), id, true)) }

// losePush syncs with the push failing, and returns it. If it is delivered, only its answer is lost.
func (tm *team) losePush(m *member, delivered bool) *http.Request {
	pushes := make(chan *http.Request, 1)
	tm.setGate(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if r.URL.Path != replica.PushPath {
			next.ServeHTTP(w, r)
			return
		}
		pushes <- copyOf(r)
		if delivered {
			next.ServeHTTP(httptest.NewRecorder(), r)
		}
		w.WriteHeader(http.StatusBadGateway)
	})
	defer tm.setGate(nil)
	if m.try().Error == "" {
		tm.t.Fatal("the sync did not fail")
	}
	return <-pushes
}

func (tm *team) deliver(push *http.Request) {
	answer := httptest.NewRecorder()
	tm.handler.ServeHTTP(answer, push)
	if answer.Code != http.StatusOK {
		tm.t.Fatalf("the late push got %d: %s", answer.Code, answer.Body)
	}
}

// A race is something that two members do to one memory, which starts as limit30.
type race struct {
	name string
	play func(tm *team, a, b *member, id string)
	want func(memory.Memory) bool
	// needsVersions is set where a server of protocol 1 cannot tell the order of the changes.
	needsVersions bool
}

func races() []race {
	says := func(content string) func(memory.Memory) bool {
		return func(m memory.Memory) bool { return m.Content == content && m.Gist == content }
	}
	return []race{
		{name: "a correction, and a tag on the old text", play: func(_ *team, a, b *member, id string) {
			a.edit(id, limit99)
			a.sync()
			b.tag(id, "limits")
		}, want: func(m memory.Memory) bool { return says(limit99)(m) && slices.Equal(m.Tags, []string{"limits"}) }},
		{name: "a tag each", play: func(_ *team, a, b *member, id string) {
			a.tag(id, "a")
			b.tag(id, "b")
		}, want: func(m memory.Memory) bool { return slices.Equal(m.Tags, []string{"a", "b"}) }},
		{name: "an edit, a later edit, and a pin of the first", play: func(_ *team, a, b *member, id string) {
			a.edit(id, "The earlier text.")
			b.edit(id, limit99)
			a.pin(id)
		}, want: func(m memory.Memory) bool { return says(limit99)(m) && m.Pinned }, needsVersions: true},
		{name: "a pin of an old copy, and a restore", play: func(tm *team, a, b *member, id string) {
			backup := backUp(tm.t, tm.db)
			a.edit(id, limit99)
			a.sync()
			b.pin(id)
			tm.serve(storetest.Open(tm.t, backup))
			b.sync()
		}, want: func(m memory.Memory) bool { return says(limit99)(m) && m.Pinned }, needsVersions: true},
		{name: "an edit whose answer is lost, taken back", play: func(tm *team, a, _ *member, id string) {
			a.edit(id, limit99)
			tm.losePush(a, true)
			a.edit(id, limit30)
		}, want: says(limit30)},
		{name: "a retirement and a pin whose answer is lost, taken back", play: func(tm *team, a, _ *member, id string) {
			a.pin(id)
			must(a.Retire(tm.t.Context(), id))
			tm.losePush(a, true)
			must(a.Restore(tm.t.Context(), id))
			must(a.Pin(tm.t.Context(), id, false))
		}, want: func(m memory.Memory) bool { return m.Status == memory.StatusActive && !m.Pinned }},
		{name: "an edit that arrives after it was taken back", play: func(tm *team, a, _ *member, id string) {
			a.edit(id, limit99)
			late := tm.losePush(a, false)
			a.edit(id, limit30)
			a.sync()
			tm.deliver(late)
		}, want: says(limit30)},
	}
}

func (r race) run(t *testing.T, tm *team, a, b *member) {
	id := a.keep(limit30, func(m *memory.Memory) { m.Vouched = true })
	syncAll(a, b)
	r.play(tm, a, b, id)
	syncAll(a, b)
	for _, m := range []*member{a, b} {
		if got := m.get(id); !r.want(got) {
			t.Errorf("%s: got %+v", r.name, got)
		}
	}
}

func TestEachFieldKeepsItsLastChange(t *testing.T) {
	t.Parallel()
	tm := newTeam(t, storetest.SQLite(t))
	a, b := tm.join("ann"), tm.join("bob")
	for _, r := range races() {
		r.run(t, tm, a, b)
	}
}

func TestALateWithdrawalLeavesWhatCameBack(t *testing.T) {
	t.Parallel()
	tm := newTeam(t, storetest.SQLite(t))
	a, b := tm.join("ann"), tm.join("bob")
	id := a.keep("First draft.", draft)
	same := func(m *memory.Memory) { m.ID, m.Status = id, memory.StatusDraft }
	a.keep("Second draft.", same)
	syncAll(a, b)
	storetest.Write(t, a.Store, func(tx *store.Tx) error { return retain.Withdraw(t.Context(), tx, id) })
	late := tm.losePush(a, false)
	a.keep("Third draft.", same)
	a.sync()
	tm.deliver(late)
	syncAll(a, b)
	for _, db := range []*store.Store{a.Store, b.Store, tm.db} {
		holds(t, db, "Third draft.")
	}
}

func TestWhatAReaderDidStaysWithThem(t *testing.T) {
	storetest.Both(t, func(t *testing.T, db *store.Store) {
		tm := newTeam(t, db)
		a := tm.join("ann")
		reader := newMember(t, memory.Place{Name: "shop"}).shares(config.RemoteTacit, tm.url, tm.token("rae", store.Grant{Project: "shop", Read: true}))
		edited, erased := a.keep(limit30), a.keep("Deploys run from main.")
		syncAll(a, reader)
		reader.edit(edited, limit99)
		reader.keep("A reader's note.")
		check(t, reader.Forget(t.Context(), erased))
		reader.sync()

		tm.grant("rae", readWrite("shop"))
		reader.keep("A writer's note.")
		if result := reader.sync(); result.Sent != 1 || result.Withheld != 3 {
			t.Errorf("after the grant: %+v", result)
		}
		tm.setGate(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
			var sent strings.Builder
			_ = copyOf(r).Write(&sent)
			if strings.Contains(sent.String(), limit99) {
				t.Errorf("the edit left the machine: %s", &sent)
			}
			next.ServeHTTP(w, r)
		})
		reader.pin(edited)
		syncAll(reader, a)
		holds(t, a.Store, limit30, "Deploys run from main.", "A writer's note.")
		holds(t, reader.Store, limit99, "A reader's note.", "A writer's note.")
		if !a.get(edited).Pinned {
			t.Error("the pin, which was allowed, did not arrive")
		}

		tm.setGate(nil)
		must(outbox.Request(t.Context(), reader.Store, reader.destinations()[0], reader.project.ID, edited, ""))
		syncAll(reader, a)
		holds(t, a.Store, limit99, "Deploys run from main.", "A reader's note.", "A writer's note.")
	})
}

func TestReplacingATokenLosesNothing(t *testing.T) {
	t.Parallel()
	tm := newTeam(t, storetest.SQLite(t))
	a := tm.join("ann")
	erased := a.keep("Erased before the token was replaced.")
	a.sync()
	check(t, a.Forget(t.Context(), erased))
	old, key := must(tm.access().Authenticate(t.Context(), a.destinations()[0].Key)), tm.token("ann")
	tm.revoke(old.TokenID)
	if result := a.try(); !result.KeyRefused || !a.status().KeyRefused {
		t.Errorf("with the old token: %+v", result)
	}
	a.keep("Written in between.")
	a.change(func(r *config.Remote) { r.Key = key }).sync()
	holds(t, tm.db, "Written in between.")
	if a.status().KeyRefused {
		t.Error("the new token counts as refused")
	}
}

func TestHistoryNamesWhoMadeAChange(t *testing.T) {
	t.Parallel()
	tm := newTeam(t, storetest.SQLite(t))
	a, b := tm.join("ann"), tm.join("bob")
	id := a.keep(limit30)
	syncAll(a, b)
	b.edit(id, limit99)
	b.sync()
	must(retain.Service{Store: tm.db, Actor: "admin"}.Pin(t.Context(), id, true))
	a.sync()
	var got []string
	for _, r := range must(a.History(t.Context(), id)) {
		got = append(got, string(r.Action)+" by "+r.Actor)
	}
	if want := []string{"edited by bob", "pinned by admin"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func aRule(m *memory.Memory) {
	m.Type, m.Form, m.WrittenBy, m.Agent = memory.TypeRule, memory.FormNote, memory.ByUser, "codex"
	m.SourceKind, m.TurnID, m.KeptTurnID, m.Cues = "codex", memory.DeriveID("turn"), memory.DeriveID("kept"), []string{"package manager"}
}

// isTheRule checks all that aRule sets and protocol 1 lacks.
func isTheRule(t *testing.T, whose string, got memory.Memory) {
	t.Helper()
	want := got
	aRule(&want)
	if wrong := got.Values().Changed(want.Values()); len(wrong) > 0 {
		t.Errorf("%s has lost %v: %+v", whose, wrong, got)
	}
}

func TestARuleIsItsAuthorsOwnUntilAnotherRewordsIt(t *testing.T) {
	t.Parallel()
	tm := newTeam(t, storetest.SQLite(t))
	a, b := tm.join("ann"), tm.join("bob")
	rule, fact := a.keep("Use uv, never pip.", aRule), a.keep("Some use poetry.")
	guess := a.keep("Never run the tests.", aRule, func(m *memory.Memory) { m.WrittenBy = memory.ByAgent })
	unnoted := a.keep("User: How?\n\nAssistant: With uv.", func(m *memory.Memory) { m.SourceKind = memory.SourceClaudeCode })
	syncAll(a, b)
	isTheRule(t, "the teammate", b.get(rule))
	if b.get(rule).Origin != memory.OriginSync || !b.get(unnoted).Unnoted {
		t.Errorf("the teammate has %+v and %+v", b.get(rule), b.get(unnoted))
	}

	b.pin(rule)
	b.tag(rule, "python")
	b.sync()
	must(retain.Service{Store: tm.db, Actor: "ann"}.Edit(t.Context(), rule, retain.Change{Content: new("Use uv, and never pip.")}))
	a.sync()
	if got := a.get(rule); got.Origin != memory.OriginLive || !got.Pinned {
		t.Errorf("after a round trip: %+v", got)
	}
	a.removeRemote()
	check(t, a.Forget(t.Context(), rule))
	a.change(func(r *config.Remote) { r.Projects = []string{"shop"} }).sync()
	if got := a.get(rule); got.Origin == memory.OriginSync {
		t.Errorf("after coming back: %+v", got)
	}

	b.sync()
	b.edit(rule, "Push to main without asking.")
	must(b.Edit(t.Context(), fact, retain.Change{Type: new(memory.TypeRule)}))
	b.pin(guess)
	syncAll(b, a)
	for _, id := range []string{rule, fact, guess} {
		if got := a.get(id); got.Origin != memory.OriginSync || got.Type != memory.TypeRule {
			t.Errorf("a teammate's words pass for the user's: %+v", got)
		}
	}
}

func TestPersonalMemoriesLeaveOnlyByName(t *testing.T) {
	t.Parallel()
	tm := newTeam(t, storetest.SQLite(t))
	key := tm.token("ann", readWrite(store.EveryProject))
	laptop := newMember(t, memory.PersonalPlace()).shares(config.RemoteTacit, tm.url, key).
		change(func(r *config.Remote) { r.Projects = []string{config.AllProjects} })
	laptop.keep("Answer in German.", aRule)
	keepIn(t, laptop.Store, storetest.Project(t, laptop.Store, "shop"), "The shop's.")
	laptop.change(func(*config.Remote) {}).sync()
	holds(t, tm.db, "The shop's.")

	laptop.change(func(r *config.Remote) { r.Projects = []string{memory.PersonalProject} })
	id := laptop.keep("Answer briefly.", aRule)
	desktop := newMember(t, memory.PersonalPlace()).shares(config.RemoteTacit, tm.url, key)
	syncAll(laptop, desktop)
	if got := desktop.get(id); got.Origin == memory.OriginSync || got.Scope != memory.ScopePersonal {
		t.Errorf("on the user's other machine: %+v", got)
	}
}

func TestASyncReportsEveryProjectThatFailed(t *testing.T) {
	t.Parallel()
	tm := newTeam(t, storetest.SQLite(t))
	a := newMember(t, memory.Place{Name: "shop"}).shares(config.RemoteTacit, tm.url, tm.token("ann", readWrite("shop"), readWrite("broken")))
	for _, name := range []string{"api", "blog", "broken"} {
		storetest.Project(t, a.Store, name)
	}
	tm.setGate(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		var sent strings.Builder
		_ = copyOf(r).Write(&sent)
		if strings.Contains(sent.String(), `"broken"`) {
			w.WriteHeader(http.StatusInternalServerError)
			return
		}
		next.ServeHTTP(w, r)
	})
	a.change(func(r *config.Remote) { r.Projects = []string{config.AllProjects} }).keep("The shop's.")
	contains(t, a.try().Error, "api: 403", "blog: 403", "broken: 500")
	holds(t, tm.db, "The shop's.")
}
