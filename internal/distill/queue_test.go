package distill_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/tacit/tacit/internal/app"
	"github.com/tacit/tacit/internal/config"
	"github.com/tacit/tacit/internal/distill"
	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/internal/testenv"
)

// A queue is a store whose sessions wait for the distiller, under a clock that the test moves.
type queue struct {
	*testenv.ChatServer
	t       *testing.T
	service distill.Service
	now     time.Time
}

func newQueue(t *testing.T, sessions, turns int, settings ...string) *queue {
	home := testenv.NewHome(t)
	home.Enter()
	q := &queue{ChatServer: home.NewChatServer(), t: t, now: time.Date(2030, 1, 1, 9, 0, 0, 0, time.Local)}
	paths, err := config.Locate()
	q.must(err)
	for i := 0; i < len(settings); i += 2 {
		q.must(config.Set(paths, settings[i], settings[i+1]))
	}
	repo := home.Repo("shop")
	var ids []string
	for i := range sessions {
		session := home.NewSession(fmt.Sprint("session", i), repo)
		for turn := range turns {
			session.Prompt(fmt.Sprintf("Look into invoice %d of customer %d", turn, i)).Reply(strings.Repeat("The invoice has many lines to add up. ", 100))
		}
		home.Append(session.Transcript, session.Lines())
		ids = append(ids, session.ID)
	}
	home.Tacit(repo, "import")
	db, err := store.Open(t.Context(), paths.Database, store.Options{})
	q.must(err)
	t.Cleanup(func() { q.must(db.Close()) })
	for _, id := range ids {
		q.must(db.Write(t.Context(), func(tx *store.Tx) error {
			return tx.QueueDistill(t.Context(), store.QueuedSession{SessionID: id, DueAt: q.now})
		}))
	}
	q.service = distill.Service{Capture: app.Local(db, paths).Capture(), Now: func() time.Time { return q.now }}
	return q
}

func (q *queue) must(err error) {
	q.t.Helper()
	if err != nil {
		q.t.Fatal(err)
	}
}

// drainAfter lets time pass, drains the queue, and checks the requests made so far and the sessions left.
func (q *queue) drainAfter(wait time.Duration, requests, waiting int) {
	q.t.Helper()
	q.now = q.now.Add(wait)
	q.must(q.service.Drain(q.t.Context()))
	left, err := q.service.Capture.Store.DistillQueue(q.t.Context())
	q.must(err)
	if got := len(q.Requests()); got != requests || len(left) != waiting {
		q.t.Fatalf("after %s: %d requests and %d waiting, want %d and %d", wait, got, len(left), requests, waiting)
	}
}

func TestAFailureIsTriedAgainLaterAndSmaller(t *testing.T) {
	q := newQueue(t, 1, 6)
	q.Script(testenv.Completion(`{"notes": [{"ty`, "length"), func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusTooManyRequests) })
	q.drainAfter(0, 1, 1)
	q.drainAfter(4*time.Minute, 1, 1)
	q.drainAfter(time.Minute, 2, 1)
	q.drainAfter(9*time.Minute, 2, 1)
	q.drainAfter(time.Minute, 8, 0) // a turn at a time
}

func TestAutomaticRunsKeepToTheDailyCap(t *testing.T) {
	q := newQueue(t, 3, 1, "distill.maxTokensPerDay", "3500")
	q.drainAfter(0, 2, 1)
	q.drainAfter(14*time.Hour, 2, 1)
	q.drainAfter(time.Hour, 3, 0)
}

func TestOnlyOneProcessDistils(t *testing.T) {
	q := newQueue(t, 1, 1)
	release, err := q.service.Lock()
	q.must(err)
	q.drainAfter(0, 0, 1)
	q.must(release())
	q.drainAfter(0, 1, 0)
}
