package remote_test

import (
	"testing"
	"time"

	"github.com/tacit/tacit/internal/config"
	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/internal/store/storetest"
	"github.com/tacit/tacit/internal/team/outbox"
)

func nextYear() time.Time { return time.Now().AddDate(1, 0, 0) }

// addRemote chooses projects for a remote while the clock reads at.
func (m *member) addRemote(tm *team, name string, at time.Time, projects ...string) {
	if m.settings.Remotes == nil {
		m.settings.Remotes = map[string]config.Remote{}
	}
	key := tm.token(name, readWrite(store.EveryProject))
	m.settings.Remotes[name] = config.Remote{Kind: config.RemoteTacit, URL: tm.url, Key: key, Projects: projects}
	check(m.t, outbox.Adopt(m.t.Context(), m.Store, m.destinations(), at))
}

func TestARemoteThatWasAddedWithTheClockAheadGetsJustWhatCameLater(t *testing.T) {
	t.Parallel()
	first, second := newTeam(t, storetest.SQLite(t)), newTeam(t, storetest.SQLite(t))
	one := newMember(t, memory.Place{Name: "shop"})
	one.keep("Before either.")
	one.addRemote(first, "first", nextYear(), config.AllProjects)
	one.keep("After the first.")
	if backlog := one.status().Backlog; backlog != 1 {
		t.Errorf("%d are unsent, want 1", backlog)
	}
	keepIn(t, one.Store, storetest.Project(t, one.Store, "blog"), "In a later project.")
	one.addRemote(second, "second", time.Now(), "shop")
	one.keep("After both.")
	one.sync()
	holds(t, first.db, "After the first.", "In a later project.", "After both.")
	holds(t, second.db, "After both.")
}

func TestARetryThatAWrongClockSetIsDue(t *testing.T) {
	t.Parallel()
	tm := newTeam(t, storetest.SQLite(t))
	one := tm.join("one")
	id := one.keep("Deploys run from main.")
	storetest.Write(t, one.Store, func(tx *store.Tx) error {
		state := must(tx.RemoteState(t.Context(), "team"))
		state.Failures, state.RetryAt = 1, nextYear()
		check(t, tx.PutCopy(t.Context(), store.Copy{Remote: "team", MemoryID: id, Refusals: 1, RetryAt: nextYear()}))
		return tx.PutRemoteState(t.Context(), state)
	})
	if !must(outbox.Due(t.Context(), one.Store, one.destinations(), time.Now())) {
		t.Error("a hook would start no sync")
	}
	one.syncer.Patient = true
	one.sync()
	holds(t, tm.db, "Deploys run from main.")
}
