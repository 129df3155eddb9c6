package remote_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"slices"
	"testing"
	"time"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/retain"
	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/internal/store/storetest"
	"github.com/tacit/tacit/internal/team/replica"
)

const convergenceSeeds = 8

// Three members with skewed clocks, and the server's own users, change memories at random, while
// requests and answers get lost and the server is restored from a backup. Then all sync.
func TestCopiesConverge(t *testing.T) {
	for seed := range uint64(convergenceSeeds) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			w := &world{t: t, random: rand.New(rand.NewPCG(seed, 0)), team: newTeam(t, storetest.SQLite(t)), erased: map[string]bool{}}
			for i := range 3 {
				m, skew := w.team.join(fmt.Sprint("member-", i)), time.Duration(w.random.IntN(3)-1)*time.Hour
				m.Now = func() time.Time { return time.Now().Add(skew) }
				w.members = append(w.members, m)
			}
			for step := range 150 {
				w.step(step)
			}
			w.team.setGate(nil)
			syncAll(w.members...)
			syncAll(w.members...)
			w.verify()
		})
	}
}

type world struct {
	t       *testing.T
	random  *rand.Rand
	team    *team
	members []*member
	backup  string

	ids       []string
	erased    map[string]bool // true if by a member, false if only on the server
	withdrawn []memory.Memory
}

func (w *world) step(n int) {
	m := w.members[w.random.IntN(len(w.members))]
	switch roll := w.random.IntN(100); {
	case roll < 12 || len(w.ids) == 0:
		id, status := memory.DeriveID(fmt.Sprint(n)), []memory.Status{memory.StatusActive, memory.StatusDraft}[w.random.IntN(2)]
		w.ids = append(w.ids, m.keep(fmt.Sprintf("Note %d.", n), func(m *memory.Memory) { m.ID, m.Status = id, status }))
		m.try()
	case roll < 45:
		w.unreliableSync(m)
	case roll < 47:
		w.backup = backUp(w.t, w.team.db)
	case roll < 49 && w.backup != "":
		w.team.serve(storetest.Open(w.t, w.backup))
		w.backup = ""
	case roll < 55:
		w.alter(retain.Service{Store: w.team.db}, n, false)
	default:
		w.alter(m.Service, n, true)
	}
}

// unreliableSync loses one of its first requests, or the answer to it, or nothing.
func (w *world) unreliableSync(m *member) {
	failAt, delivered := w.random.IntN(8), w.random.IntN(2) == 0
	requests := make(chan struct{}, 1000)
	w.team.setGate(func(rw http.ResponseWriter, r *http.Request, next http.Handler) {
		if requests <- struct{}{}; len(requests)-1 != failAt {
			next.ServeHTTP(rw, r)
			return
		}
		if delivered {
			next.ServeHTTP(httptest.NewRecorder(), r)
		}
		rw.WriteHeader(http.StatusBadGateway)
	})
	m.try()
	w.team.setGate(nil)
}

func (w *world) alter(s retain.Service, n int, isMember bool) {
	ctx := w.t.Context()
	recent := w.ids[max(0, len(w.ids)-4):] // few, so that changes collide
	id := recent[w.random.IntN(len(recent))]
	m, err := s.Store.Memory(ctx, id)
	if err != nil {
		for _, old := range w.withdrawn {
			if old.ID == id && isMember { // capture promotes it again
				storetest.Write(w.t, s.Store, func(tx *store.Tx) error { return put(ctx, tx, old) })
			}
		}
		return
	}
	switch w.random.IntN(12) {
	case 0, 1, 2:
		must(s.Edit(ctx, id, retain.Change{Content: new(fmt.Sprintf("Edit %d.", n))}))
	case 3:
		must(s.Pin(ctx, id, !m.Pinned))
	case 4, 5:
		_, _ = s.Approve(ctx, id) // not every status can be reviewed
	case 6:
		_, _ = s.Reject(ctx, id)
	case 7:
		must(s.Retire(ctx, id))
	case 8:
		must(s.Restore(ctx, id))
	case 9:
		check(w.t, s.Forget(ctx, id))
		w.erased[id] = w.erased[id] || isMember // a restore may undo what only the server knew
	default:
		storetest.Write(w.t, s.Store, func(tx *store.Tx) error { return retain.Withdraw(ctx, tx, id) })
		m.Origin = memory.OriginLive
		w.withdrawn = append(w.withdrawn, m)
	}
}

func versions(t *testing.T, db *store.Store, only func(memory.Memory) bool) map[string]replica.Fingerprint {
	found := map[string]replica.Fingerprint{}
	for _, m := range everything(t, db) {
		if only(m) {
			found[m.ID] = replica.FingerprintOf(m)
		}
	}
	return found
}

func (w *world) verify() {
	t := w.t
	want := versions(t, w.team.db, func(memory.Memory) bool { return true })
	for i, m := range w.members {
		// What went out of use before it was ever sent stays where it is.
		got := versions(t, m.Store, func(kept memory.Memory) bool {
			_, shared := want[kept.ID]
			return shared || kept.Live() || kept.Origin == memory.OriginSync
		})
		if !maps.Equal(got, want) {
			for _, id := range w.ids {
				if got[id] != want[id] {
					t.Errorf("%s: member %d has %+v, and the server %+v", id, i, got[id], want[id])
				}
			}
		}
		if result := m.sync(); result.Sent+result.Received+m.status().Backlog != 0 {
			t.Errorf("member %d is not at rest: %+v", i, result)
		}
	}
	for _, id := range w.ids {
		_, there := want[id]
		erased, mayBeGone := w.erased[id]
		mayBeGone = mayBeGone || slices.ContainsFunc(w.withdrawn, func(m memory.Memory) bool { return m.ID == id })
		if there && erased || !there && !mayBeGone {
			t.Errorf("%s: on the server %v, erased %v", id, there, erased)
		}
	}
}
