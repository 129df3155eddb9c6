package retain_test

import (
	"database/sql"
	"errors"
	"fmt"
	"testing"
	"time"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/privacy"
	"github.com/tacit/tacit/internal/retain"
	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/internal/store/storetest"
)

func daysFromNow(n int) time.Time { return time.Now().AddDate(0, 0, n) }

// inDays returns the desk with its clock so many days ahead.
func (d desk) inDays(n int) desk {
	d.Now = func() time.Time { return daysFromNow(n) }
	return d
}

// endSession stores a session at the desk's time, and does the housekeeping that its end does.
func (d desk) endSession() {
	session := store.SessionRecord{
		Session: memory.Session{ID: memory.NewID(), ProjectID: d.project.ID}, State: store.SessionFinalized, ActiveAt: d.Now(),
	}
	storetest.Write(d.t, d.Store, func(tx *store.Tx) error { return tx.PutSession(d.t.Context(), session) })
	if err := d.Housekeep(d.t.Context(), 90, time.Time{}); err != nil {
		d.t.Fatal(err)
	}
}

func TestEventsExpireOnlyByAClockThatHasStayedAhead(t *testing.T) {
	for name, c := range map[string]struct {
		sessions []int // the clock's reading at each, in days from now
		expired  bool
	}{
		"one session a year ahead":          {[]int{0, 365, 0}, false},
		"a day of them":                     {[]int{0, 365, 366, 1}, false},
		"the same wrong clock, weeks apart": {[]int{0, 365, 1, 385, 21}, false},
		"back after a year":                 {[]int{0, 365, 369}, true},
		"steady use for less than 90 days":  {[]int{0, 80, 85, 89}, false},
		"steady use for more":               {[]int{0, 80, 85, 91}, true},
	} {
		t.Run(name, func(t *testing.T) {
			onBoth(t, func(t *testing.T, d desk) {
				d.stock()
				for _, n := range c.sessions {
					d.inDays(n).endSession()
				}
				if left := len(must(d.Store.Events(t.Context(), "s1"))); c.expired && left > 0 || !c.expired && left != stockedEvents {
					t.Errorf("%d of %d events are left", left, stockedEvents)
				}
			})
		})
	}
}

func TestEventsDatedInTheFutureHoldUpNoExpiry(t *testing.T) {
	t.Parallel()
	d := newDesk(t, storetest.SQLite(t), "shop")
	d.stock()
	d.exec("UPDATE occurrences SET stored_at = ? WHERE num < ? OR num = ?", daysFromNow(365).UnixMicro(), stockedEvents-1, stockedEvents)
	d.inDays(91).endSession()
	if left := must(d.Store.Events(t.Context(), "s1")); len(left) != 1 {
		t.Errorf("%d events are left, want the one stored last", len(left))
	}
}

func TestWhatWasWrittenWithTheClockAheadGivesWayToWhatCameLater(t *testing.T) {
	onBoth(t, func(t *testing.T, d desk) {
		ctx, ahead, now := t.Context(), d.inDays(365), d.inDays(0)
		say := func(d desk, text string) retain.Result {
			return d.keep(memory.Memory{ProjectID: d.project.ID, Content: text, Trigger: memory.TriggerDecision})
		}
		say(ahead, chose)
		second := say(now, moved)
		d.wantLive(moved)

		if err := ahead.Forget(ctx, second.Memory.ID); err != nil {
			t.Fatal(err)
		}
		if old, fresh := d.keep(d.turn(0, moved)).Decision, say(now, moved).Decision; old != retain.Forgotten || fresh == retain.Forgotten {
			t.Errorf("after forgetting, an old telling is a %s and a new one a %s", old, fresh)
		}

		for _, n := range []int{365, 0} {
			turn := memory.Turn{ID: fmt.Sprint("turn ", n), SessionID: "s1", StartedAt: daysFromNow(n)}
			turn.Gist = turn.ID
			d.said(store.SessionFinalized, new(privacy.Scrubber).Turn(turn))
		}
		if last := must(d.Store.LastTurns(ctx, d.project.ID, "", 1))[0]; last.Gist != "turn 0" {
			t.Errorf("work last stopped at %q", last.Gist)
		}
	})
}

func TestCutoffsInTheFutureAreResetUnlessTheClockIsBehind(t *testing.T) {
	onBoth(t, func(t *testing.T, d desk) {
		ctx := t.Context()
		cutoffs := func(d desk) (forgotten, installed time.Time) {
			if err := d.ResetCutoffs(ctx); err != nil {
				t.Fatal(err)
			}
			return must(d.Store.ProjectForgottenAt(ctx, d.reloaded().project.ID)), must(d.Store.MetaTime(ctx, store.MetaInstalledAt))
		}
		d.inDays(-10).endSession()
		d.inDays(0).endSession()
		must(d.inDays(365).ForgetProject(ctx, d.project))
		storetest.Write(t, d.Store, func(tx *store.Tx) error {
			return errors.Join(tx.SetMetaTime(ctx, store.MetaInstalledAt, daysFromNow(365)), tx.SetMetaTime(ctx, "swept 1", daysFromNow(365)))
		})
		forgotten, installed := cutoffs(d.inDays(0))
		for _, at := range []time.Time{forgotten, installed} {
			if since := time.Since(at); since < 0 || since > time.Hour || must(d.Store.Meta(ctx, "swept 1")) != "" {
				t.Errorf("a cut-off is at %s, or the sweep's is still there", at)
			}
		}
		if f, i := cutoffs(d.inDays(-365)); !f.Equal(forgotten) || !i.Equal(installed) {
			t.Errorf("a clock that is behind moved them to %s and %s", f, i)
		}
	})
}

func (d desk) exec(statement string, args ...any) {
	raw := must(sql.Open("sqlite", d.Store.Path()))
	defer raw.Close()
	must(raw.ExecContext(d.t.Context(), statement, args...))
}
