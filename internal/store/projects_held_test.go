package store_test

import (
	"errors"
	"sync"
	"testing"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/privacy"
	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/internal/store/storetest"
)

// wantCounted checks a project's last change and its count of memories, by each way of reading them.
// If add is set, it adds a memory before each.
func wantCounted(t *testing.T, r store.Reader, p memory.Project, want int, add func() error) {
	t.Helper()
	ctx := t.Context()
	for _, read := range []func() (int, error){
		func() (int, error) { c, err := r.Corpus(ctx, store.In(p)); return c.Memories, err },
		func() (int, error) { c, err := r.Corpus(ctx, store.Scope{}); return c.Memories, err },
		func() (int, error) { n, _, err := r.IndexedMemories(ctx, p.ID); return n, err },
		func() (int, error) { seq, err := r.LastChange(ctx, p.ID); return int(seq), err },
	} {
		if add != nil {
			want++
			if err := add(); err != nil {
				t.Fatal(err)
			}
		}
		if got, err := read(); err != nil || got != want {
			t.Errorf("counted %d, %v; want %d", got, err, want)
		}
	}
}

func putNew(t *testing.T, tx *store.Tx, p memory.Project) error {
	t.Helper()
	return tx.PutMemory(t.Context(), new(privacy.Scrubber).Memory(note(p, memory.NewID(), "kafka")))
}

func TestATransactionSeesItsOwnCounts(t *testing.T) {
	storetest.Both(t, func(t *testing.T, s *store.Store) {
		p := storetest.Project(t, s, "shop")
		putMemories(t, s, note(p, "first", "kafka"))
		storetest.Write(t, s, func(tx *store.Tx) error {
			wantCounted(t, tx.Reader, p, 1, func() error { return putNew(t, tx, p) })
			return nil
		})
		errUndone := errors.New("rolled back")
		err := s.DryRun(t.Context(), func(view *store.Store) error {
			storetest.Write(t, view, func(tx *store.Tx) error { return putNew(t, tx, p) })
			err := view.Write(t.Context(), func(tx *store.Tx) error { return errors.Join(putNew(t, tx, p), errUndone) })
			wantCounted(t, view.Reader, p, 6, nil)
			return err
		})
		if !errors.Is(err, errUndone) {
			t.Fatal(err)
		}
		wantCounted(t, s.Reader, p, 5, nil)
	})
}

func TestWritersAtOnceNumberEachChangeOnce(t *testing.T) {
	storetest.Both(t, func(t *testing.T, s *store.Store) {
		p := storetest.Project(t, s, "shop")
		const writers = 12
		var writing sync.WaitGroup
		for range writers {
			writing.Go(func() {
				err := s.Write(t.Context(), func(tx *store.Tx) error {
					return errors.Join(tx.PutWithdrawal(t.Context(), p.ID, memory.NewID()), putNew(t, tx, p))
				})
				if err != nil {
					t.Error(err)
				}
			})
		}
		writing.Wait()
		changes, err := s.Changes(t.Context(), p.ID, 0, 0)
		if err != nil || len(changes) != 2*writers {
			t.Fatal(len(changes), err)
		}
		for i, change := range changes {
			if change.Seq != int64(i+1) {
				t.Fatalf("change %d has the number %d", i+1, change.Seq)
			}
		}
	})
}
