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
	for _, queue := range [][]retain.ReviewItem{must(d.ReviewQueue(ctx, scope)), must(page, err)} {
		var got []string
		for _, item := range queue {
			got = append(got, item.Content)
		}
		if !slices.Equal(got, want) {
			d.t.Errorf("the queue is %q, want %q", got, want)
		}
	}
	if waiting := must(d.CountWaiting(ctx, scope, 99)); total != len(want) || waiting != len(want) {
		d.t.Errorf("counted %d and %d, want %d", total, waiting, len(want))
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
