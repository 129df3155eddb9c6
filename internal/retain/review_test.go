package retain_test

import (
	"errors"
	"slices"
	"testing"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/retain"
	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/internal/store/storetest"
)

func (d desk) draft(n int, kind memory.Type, file string) string {
	m := d.turn(n, string(kind)+" in "+file)
	m.Type, m.Status, m.Files, m.Trigger = kind, memory.StatusDraft, []string{file}, memory.TriggerIterativeEdits
	storetest.Write(d.t, d.Store, func(tx *store.Tx) error { return retain.PutDraft(d.t.Context(), tx, must(retain.Prepare(m, day(n)))) })
	return m.ID
}

func (d desk) wantQueue(want ...string) {
	d.t.Helper()
	ctx, scope := d.t.Context(), store.In(d.project)
	page, total, err := d.ReviewPage(ctx, scope, 10, 0)
	rest, files, restErr := d.EditCountPage(ctx, scope, 10, 0)
	for _, queue := range [][]retain.ReviewItem{must(d.ReviewQueue(ctx, scope)), must(append(page, rest...), errors.Join(err, restErr))} {
		var got []string
		for _, item := range queue {
			got = append(got, item.Content)
		}
		if !slices.Equal(got, want) {
			d.t.Errorf("the queue is %q, want %q", got, want)
		}
	}
	if waiting := must(d.CountWaiting(ctx, scope, 99)); total+files != len(want) || waiting != total {
		d.t.Errorf("counted %d or %d, and %d files; want %d in all", total, waiting, files, len(want))
	}
}

func TestReviewRanksGroupsAndExpiresPatterns(t *testing.T) {
	onBoth(t, func(t *testing.T, d desk) {
		d.draft(1, memory.TypeSolution, "old.go")
		expired := d.draft(29, memory.TypePattern, "expired.go")
		earlier, later := d.draft(40, memory.TypePattern, "cart.go"), d.draft(41, memory.TypePattern, "cart.go")
		d.draft(50, memory.TypePitfall, "tax.go")
		d.draft(55, memory.TypePattern, "mail.go")
		whole := []string{"solution in old.go", "pitfall in tax.go", "pattern in cart.go", "pattern in mail.go"}
		d.wantQueue(whole...)
		if d.get(expired).Status != memory.StatusDraft {
			t.Error("leaving the queue must not change a draft")
		}

		if changed := must(d.Reject(t.Context(), later)); len(changed) != 2 || d.get(earlier).Status != memory.StatusRejected {
			t.Errorf("rejecting a group changed %+v", changed)
		}
		d.draft(41, memory.TypePattern, "cart.go")
		d.wantQueue(whole[0], whole[1], whole[3])

		must(d.Undo(t.Context(), earlier))
		d.wantQueue(whole...)
		if _, err := d.Undo(t.Context(), earlier); !errors.Is(err, retain.ErrNothingToUndo) {
			t.Errorf("a second undo: %v", err)
		}
		must(d.Approve(t.Context(), earlier))
		if got := d.get(later); got.Status != memory.StatusActive || !got.Vouched {
			t.Errorf("approved: %+v", got)
		}
	})
}

func TestARewordedPatternStandsForItsGroup(t *testing.T) {
	onBoth(t, func(t *testing.T, d desk) {
		ctx := t.Context()
		earlier, later := d.draft(40, memory.TypePattern, "cart.go"), d.draft(41, memory.TypePattern, "cart.go")
		const mine = "Totals in cart.go are rounded once, at the end."
		must(d.Edit(ctx, later, retain.Change{Content: new(mine), Type: new(memory.TypeLearning)}))
		d.wantQueue(mine, "pattern in cart.go")
		must(d.Reject(ctx, later))
		d.wantQueue("pattern in cart.go")
		must(d.Undo(ctx, later))

		must(d.Approve(ctx, later))
		d.wantLive(mine)
		if sibling := d.get(earlier); sibling.SupersededBy != later {
			t.Errorf("the sibling is %+v", sibling)
		}
		must(d.Undo(ctx, later))
		d.wantQueue(mine, "pattern in cart.go")
	})
}
