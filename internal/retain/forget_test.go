package retain_test

import (
	"errors"
	"testing"

	"github.com/tacit/tacit/internal/retain"
	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/internal/terms"
)

// indexed counts the entries of the search index for a word, in all projects.
func (d desk) indexed(word string) int {
	corpus := must(d.Store.Corpus(d.t.Context(), store.Scope{}))
	return len(must(corpus.WithAll(d.t.Context(), terms.Analyze(word), 0)))
}

func TestForgetTakesHistoryAndIndexWithIt(t *testing.T) {
	onBoth(t, func(t *testing.T, d desk) {
		ctx := t.Context()
		first, second := d.keep(d.turn(0, chose)).Memory, d.keep(d.turn(1, moved)).Memory
		must(d.Edit(ctx, second.ID, retain.Change{Title: new("Postgres")}))
		if err := d.Forget(ctx, second.ID, "unknown"); !errors.Is(err, store.ErrNotFound) || d.indexed("Postgres") != 1 {
			t.Fatalf("with an unknown id nothing may be erased: %v", err)
		}
		if err := d.Forget(ctx, second.ID); err != nil {
			t.Fatal(err)
		}
		if d.indexed("Postgres") != 0 || len(must(d.History(ctx, second.ID))) != 0 || d.get(first.ID).Live() {
			t.Error("the index or the history is left, or what it superseded came back")
		}
		for _, n := range []int{1, 2} { // the same turn, and another from before the erasure
			if got := d.keep(d.turn(n, moved)).Decision; got != retain.Forgotten {
				t.Errorf("day %d: %s", n, got)
			}
		}
	})
}

func TestMergeThenForgetAProject(t *testing.T) {
	onBoth(t, func(t *testing.T, d desk) {
		ctx, clone, blog := t.Context(), newDesk(t, d.Store, "shop-2"), newDesk(t, d.Store, "blog")
		clone.keep(clone.turn(0, chose))
		blog.keep(blog.turn(0, chose))
		if err := d.MergeProjects(ctx, clone.project, d.project); err != nil {
			t.Fatal(err)
		}
		if got := d.keep(d.turn(1, moved)).Decision; got != retain.Update {
			t.Errorf("a merged memory must be found: %s", got)
		}
		if got := must(d.ForgetProject(ctx, d.project.ID)); got.Memories != 2 || d.indexed("Redis") != 1 {
			t.Errorf("erased %+v, and %d entries are left", got, d.indexed("Redis"))
		}
		d.wantLive()
		blog.wantLive(chose)
	})
}
