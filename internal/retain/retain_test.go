package retain_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/retain"
	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/internal/store/storetest"
)

func TestMain(m *testing.M) { os.Exit(storetest.Main(m)) }

const (
	chose = "We chose Redis for the queue."
	moved = "We moved from Redis to Postgres for the queue."
	again = "We moved from Postgres to Kafka for the queue."
)

func day(n int) time.Time { return time.Date(2026, 3, 1+n, 12, 0, 0, 0, time.UTC) }

// A desk works on one project, on day 60.
type desk struct {
	retain.Service
	t       *testing.T
	project memory.Project
}

func newDesk(t *testing.T, s *store.Store, project string) desk {
	t.Helper()
	return desk{retain.Service{Store: s, Actor: "user", Now: func() time.Time { return day(60) }}, t, storetest.Project(t, s, project)}
}

func onBoth(t *testing.T, test func(*testing.T, desk)) {
	t.Helper()
	t.Parallel()
	storetest.Both(t, func(t *testing.T, s *store.Store) { test(t, newDesk(t, s, "shop")) })
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// turn is what capture would make of a text, in a session of that day's own.
func (d desk) turn(n int, text string) memory.Memory {
	id := fmt.Sprint(d.project.Name, n)
	return memory.Memory{
		ID: memory.DeriveID(id), ProjectID: d.project.ID, Content: text, CreatedAt: day(n), Importance: 0.5,
		Trigger: memory.TriggerDecision, SourceKind: memory.SourceClaudeCode, SourceRef: "session " + id, TurnID: id,
	}
}

func (d desk) keep(m memory.Memory) retain.Result { return must(remember(d.t.Context(), d.Service, m)) }

func (d desk) get(id string) memory.Memory { return must(d.Store.Memory(d.t.Context(), id)) }

// wantLive checks the texts in use, newest first.
func (d desk) wantLive(want ...string) {
	d.t.Helper()
	var got []string
	for _, m := range must(d.Store.Memories(d.t.Context(), store.Filter{Scope: store.In(d.project)})) {
		got = append(got, m.Content)
	}
	if !slices.Equal(got, want) {
		d.t.Errorf("in use: %q, want %q", got, want)
	}
}

func TestEachDecisionIsCarriedOut(t *testing.T) {
	onBoth(t, func(t *testing.T, d desk) {
		const wrong = "I was wrong about Postgres holding the queue."
		var ids []string
		for n, step := range []struct {
			text string
			want retain.Decision
		}{{chose, retain.Add}, {"we picked redis for our queue", retain.Noop}, {moved, retain.Update}, {"Postgres holds the queue.", retain.Add}, {wrong, retain.Invalidate}} {
			result := d.keep(d.turn(n, step.text))
			if ids = append(ids, result.Memory.ID); result.Decision != step.want {
				t.Errorf("%q: %s, want %s", step.text, result.Decision, step.want)
			}
		}
		d.wantLive(wrong, moved)
		if first := d.get(ids[0]); ids[1] != ids[0] || first.Importance != 0.52 || first.SupersededBy != ids[2] {
			t.Errorf("the first memory is %+v", first)
		}
		if history := must(d.History(t.Context(), ids[3])); len(history) != 1 || history[0].Action != store.ActionInvalidate {
			t.Errorf("the history of the retracted memory is %+v", history)
		}
	})
}

func TestSupersessionFollowsTimeAndNotArrival(t *testing.T) {
	onBoth(t, func(t *testing.T, d desk) {
		texts := []string{chose, moved, again}
		for _, order := range [][]int{{0, 1, 2}, {0, 2, 1}, {1, 0, 2}, {1, 2, 0}, {2, 0, 1}, {2, 1, 0}} {
			d := newDesk(t, d.Store, fmt.Sprint(order))
			for _, n := range order {
				d.keep(d.turn(n, texts[n]))
			}
			d.wantLive(again)
			if got := d.get(d.turn(0, "").ID).SupersededBy; got != d.turn(1, "").ID {
				t.Errorf("order %v: the first is superseded by %q", order, got)
			}
		}
		d.keep(d.turn(5, chose))
		d.keep(d.turn(1, moved))
		d.wantLive(chose)
	})
}

func TestOnlyAPersonDisplacesAPerson(t *testing.T) {
	onBoth(t, func(t *testing.T, d desk) {
		written, marked := d.turn(0, chose), d.turn(1, "The queue runs on Redis.")
		written.Vouched, marked.Trigger = true, memory.TriggerRemember
		d.keep(written)
		d.keep(marked)
		d.keep(d.turn(2, moved))
		d.wantLive(moved, marked.Content, chose)
		d.keep(memory.Memory{ProjectID: d.project.ID, Content: "We replaced Redis with Postgres for the queue.", Vouched: true})
		d.wantLive("We replaced Redis with Postgres for the queue.", moved)
	})
}

func TestProjectsDoNotTouchEachOther(t *testing.T) {
	onBoth(t, func(t *testing.T, d desk) {
		other := newDesk(t, d.Store, "blog")
		d.keep(d.turn(0, chose))
		other.keep(other.turn(0, chose))
		other.keep(other.turn(1, moved))
		d.wantLive(chose)
		other.wantLive(moved)
	})
}

func TestReplayAndWithdrawal(t *testing.T) {
	onBoth(t, func(t *testing.T, d desk) {
		first := d.keep(d.turn(0, chose)).Memory
		for range 2 {
			d.keep(d.turn(1, chose))
		}
		for range 2 {
			d.keep(d.turn(2, moved))
		}
		if got := d.get(first.ID); got.Reinforced != 1 || len(must(d.History(t.Context(), first.ID))) != 1 {
			t.Errorf("after replays: %+v", got)
		}
		for _, m := range []memory.Memory{d.turn(1, ""), d.turn(2, "")} {
			storetest.Write(t, d.Store, func(tx *store.Tx) error { return retain.WithdrawTurn(t.Context(), tx, m.SourceRef, m.TurnID) })
		}
		d.wantLive(chose)
		if got := d.get(first.ID); got.Reinforced != 0 || got.Importance != first.Importance {
			t.Errorf("after the withdrawal: %+v", got)
		}
	})
}

func TestARestoredMemoryStays(t *testing.T) {
	onBoth(t, func(t *testing.T, d desk) {
		first := d.keep(d.turn(0, chose)).Memory
		d.keep(d.turn(1, moved))
		must(d.Restore(t.Context(), first.ID))
		d.keep(d.turn(2, "We no longer use Redis for the queue."))
		d.wantLive("We no longer use Redis for the queue.", moved, chose)
	})
}

func TestRacingWritersLeaveOneMemory(t *testing.T) {
	onBoth(t, func(t *testing.T, d desk) {
		var writers sync.WaitGroup
		for n := range 8 {
			writers.Go(func() { d.keep(d.turn(n, chose)) })
		}
		writers.Wait()
		d.wantLive(chose)
	})
}

func TestEditAndRate(t *testing.T) {
	onBoth(t, func(t *testing.T, d desk) {
		id := d.keep(d.turn(0, chose)).Memory.ID
		edited := must(d.Edit(t.Context(), id, retain.Change{Content: new("Deploys are on Tuesdays.")}))
		if history := must(d.History(t.Context(), id)); !edited.Vouched || edited.Gist != edited.Content || history[0].Previous.Content != chose {
			t.Errorf("edited %+v, history %+v", edited, history)
		}
		d.keep(d.turn(0, chose))
		d.wantLive("Deploys are on Tuesdays.")
		if up, down := must(d.Rate(t.Context(), id, true)), must(d.Rate(t.Context(), id, false)); up.Importance != 0.55 || down.Importance != 0.45 {
			t.Errorf("rated to %v, then %v", up.Importance, down.Importance)
		}
	})
}

func TestRefusals(t *testing.T) {
	onBoth(t, func(t *testing.T, d desk) {
		for want, m := range map[string]memory.Memory{
			"1 MiB":        {Content: strings.Repeat("a", memory.MaxContentBytes+1)},
			"no text":      {Content: " <private>all of it</private> "},
			"between 0":    {Content: chose, Importance: 2},
			"unknown type": {Content: chose, Type: "hunch"},
		} {
			m.ProjectID = d.project.ID
			if _, err := remember(t.Context(), d.Service, m); !errors.As(err, new(memory.InvalidError)) || !strings.Contains(err.Error(), want) {
				t.Errorf("got %v, want a refusal with %q", err, want)
			}
		}
		d.wantLive()
	})
}

// BenchmarkDecision decides on, and stores, a change in a project where every memory shares words with it.
func BenchmarkDecision(b *testing.B) {
	s := storetest.SQLite(b)
	service, p := retain.Service{Store: s}, storetest.Project(b, s, "shop")
	var rows strings.Builder
	for n := range 10_000 {
		fmt.Fprintf(&rows, `{"project":"shop","content":"We chose Redis for queue q%d, because the worker needs it."}`+"\n", n)
	}
	must(service.Import(b.Context(), strings.NewReader(rows.String()), retain.ImportOptions{}))
	for n := 0; b.Loop(); n++ {
		must(remember(b.Context(), service, memory.Memory{ProjectID: p.ID, Content: fmt.Sprintf("We moved from Redis to Postgres for queue q%d.", n)}))
	}
}

// remember makes the write decision for a memory, as the use case of that name does.
func remember(ctx context.Context, s retain.Service, m memory.Memory) (result retain.Result, err error) {
	now := time.Now()
	if s.Now != nil {
		now = s.Now()
	}
	clean, err := retain.Prepare(m, now.UTC().Truncate(time.Microsecond))
	if err != nil {
		return result, err
	}
	err = s.Store.Write(ctx, func(tx *store.Tx) (err error) {
		result, err = retain.Retain(ctx, tx, clean)
		if err == nil && result.Decision != retain.Forgotten {
			result.Memory, err = tx.Memory(ctx, result.Memory.ID)
		}
		return err
	})
	return result, err
}
