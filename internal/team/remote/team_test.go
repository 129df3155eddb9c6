package remote_test

import (
	"context"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/tacit/tacit/internal/config"
	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/retain"
	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/internal/store/storetest"
	"github.com/tacit/tacit/internal/team/access"
	"github.com/tacit/tacit/internal/team/outbox"
	"github.com/tacit/tacit/internal/team/remote"
	"github.com/tacit/tacit/internal/team/server"
)

func TestMain(m *testing.M) { os.Exit(storetest.Main(m)) }

// must panics on an error, which fails the test with its line.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// A team is a real server on loopback, behind a gate that a test can use to spoil requests.
type team struct {
	t   *testing.T
	url string

	mu      sync.Mutex
	db      *store.Store
	handler http.Handler
	gate    func(w http.ResponseWriter, r *http.Request, next http.Handler)
}

func newTeam(t *testing.T, db *store.Store) *team {
	tm := &team{t: t}
	tm.serve(db)
	front := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		tm.mu.Lock()
		handler, gate := tm.handler, tm.gate
		tm.mu.Unlock()
		if gate == nil {
			handler.ServeHTTP(w, r)
		} else {
			gate(w, r, handler)
		}
	}))
	t.Cleanup(front.Close)
	tm.url = front.URL
	return tm
}

func (tm *team) serve(db *store.Store) {
	vault := access.OpenVault(tm.t.Context(), db, filepath.Join(tm.t.TempDir(), access.KeyFile))
	handler := must(server.New(tm.t.Context(), server.Options{Access: &access.Service{Store: db}, Vault: vault}))
	tm.mu.Lock()
	defer tm.mu.Unlock()
	tm.db, tm.handler = db, handler
}

func (tm *team) setGate(gate func(http.ResponseWriter, *http.Request, http.Handler)) {
	tm.mu.Lock()
	defer tm.mu.Unlock()
	tm.gate = gate
}

func (tm *team) access() *access.Service { return &access.Service{Store: tm.db} }

func readWrite(project string) store.Grant {
	return store.Grant{Project: project, Read: true, Write: true}
}

func (tm *team) token(name string, grants ...store.Grant) string {
	_, secret, err := tm.access().CreateToken(tm.t.Context(), access.Owner(memory.LocalOrg), access.TokenRequest{Name: name, Grants: grants})
	check(tm.t, err)
	return secret
}

func (tm *team) grant(name string, grant store.Grant) {
	grant.Name = name
	must(tm.access().Grant(tm.t.Context(), access.Owner(memory.LocalOrg), grant))
}

func (tm *team) revoke(name string) {
	must(tm.access().RevokeToken(tm.t.Context(), access.Owner(memory.LocalOrg), name))
}

// join returns a member who shares the project "shop", and may read and write it.
func (tm *team) join(name string) *member {
	return newMember(tm.t, memory.Place{Name: "shop"}).shares(config.RemoteTacit, tm.url, tm.token(name, readWrite("shop")))
}

// A member is one person's store, with one project.
type member struct {
	retain.Service
	t        *testing.T
	project  memory.Project
	settings config.Config
	syncer   remote.Syncer
}

func newMember(t *testing.T, place memory.Place) *member {
	db := storetest.SQLite(t)
	m := &member{Service: retain.Service{Store: db, Actor: "user"}, t: t, syncer: remote.Syncer{Store: db}}
	storetest.Write(t, db, func(tx *store.Tx) (err error) {
		m.project, err = tx.EnsureProject(t.Context(), memory.LocalOrg, place)
		return err
	})
	return m
}

func (m *member) shares(kind config.RemoteKind, url, key string) *member {
	m.settings.Remotes = map[string]config.Remote{"team": {Kind: kind, URL: url, Key: key, Projects: []string{m.project.Name}}}
	return m.change(func(*config.Remote) {})
}

func (m *member) change(edit func(*config.Remote)) *member {
	entry := m.settings.Remotes["team"]
	edit(&entry)
	m.settings.Remotes["team"] = entry
	check(m.t, outbox.Adopt(m.t.Context(), m.Store, m.destinations(), time.Now()))
	return m
}

// removeRemote is `tacit remote remove`. The settings keep the URL and the key, for coming back.
func (m *member) removeRemote() {
	m.change(func(r *config.Remote) { r.Projects = nil })
	storetest.Write(m.t, m.Store, func(tx *store.Tx) error { return tx.DeleteRemote(m.t.Context(), "team") })
}

func (m *member) destinations() []outbox.Destination {
	return outbox.Destinations(m.settings, func(string) string { return "" })
}

func (m *member) try() remote.Result { return must(m.syncer.Sync(m.t.Context(), m.destinations()))[0] }

// sync must succeed in full.
func (m *member) sync() remote.Result {
	m.t.Helper()
	result := m.try()
	if result.Error != "" || result.Refused > 0 {
		m.t.Fatalf("sync: %+v; %+v", result, m.status())
	}
	return result
}

func (m *member) status() outbox.Status {
	return must(outbox.Statuses(m.t.Context(), m.Store, m.destinations()))[0]
}

// keep stores a memory with no write decision, and returns its id.
func (m *member) keep(content string, adjust ...func(*memory.Memory)) string {
	return keepIn(m.t, m.Store, m.project, content, adjust...)
}

func keepIn(t *testing.T, db *store.Store, p memory.Project, content string, adjust ...func(*memory.Memory)) string {
	kept := memory.Memory{ID: memory.NewID(), ProjectID: p.ID, Content: content}
	for _, f := range adjust {
		f(&kept)
	}
	storetest.Write(t, db, func(tx *store.Tx) error { return put(t.Context(), tx, kept) })
	return kept.ID
}

func put(ctx context.Context, tx *store.Tx, m memory.Memory) error {
	_, err := retain.Put(ctx, tx, must(retain.Prepare(m, time.Now().UTC().Truncate(time.Microsecond))))
	return err
}

func draft(m *memory.Memory) { m.Status = memory.StatusDraft }

func (m *member) get(id string) memory.Memory { return must(m.Store.Memory(m.t.Context(), id)) }

func (m *member) edit(id, content string) {
	must(m.Edit(m.t.Context(), id, retain.Change{Content: &content}))
}

func everything(t *testing.T, db *store.Store) []memory.Memory {
	return must(db.Memories(t.Context(), store.Filter{Statuses: memory.Statuses()}))
}

// holds checks all of a store's memories by their content.
func holds(t *testing.T, db *store.Store, want ...string) {
	t.Helper()
	var got []string
	for _, m := range everything(t, db) {
		got = append(got, m.Content)
	}
	if slices.Sort(got); !slices.Equal(got, slices.Sorted(slices.Values(want))) {
		t.Fatalf("the store holds %.200q, want %.200q", got, want)
	}
}

func syncAll(members ...*member) {
	members[0].t.Helper()
	for range 2 {
		for _, m := range members {
			m.sync()
		}
	}
}
