package store_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/privacy"
	"github.com/tacit/tacit/internal/search"
	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/internal/store/storetest"
)

func TestExpectingAMemoryChangesNoResult(t *testing.T) {
	storetest.Both(t, func(t *testing.T, s *store.Store) {
		ctx, random := t.Context(), rand.New(rand.NewPCG(1, 2))
		projects := []memory.Project{storetest.Project(t, s, "shop"), storetest.Project(t, s, "billing")}
		for round := range 30 {
			var batch []privacy.Clean[memory.Memory]
			var expected []store.Expected
			for range 4 {
				m := note(projects[random.IntN(2)], fmt.Sprint(3*round+random.IntN(8)), fmt.Sprint("kafka ", 3*round+random.IntN(8)))
				m.CreatedAt = noon.Add(time.Duration(3*round+random.IntN(8)) * time.Minute)
				clean := new(privacy.Scrubber).Memory(m)
				batch, expected = append(batch, clean), append(expected, store.Expect(clean))
			}
			storetest.Write(t, s, func(tx *store.Tx) error {
				err := tx.Expect(ctx, expected)
				for _, clean := range batch {
					m := clean.Value().Classified()
					got, gotErr := tx.Precedents(ctx, m)
					m.Title = "not as expected"
					want, wantErr := tx.Precedents(ctx, m)
					if got != want {
						t.Errorf("round %d, memory %s: %+v, want %+v", round, m.ID, got, want)
					}
					err = errors.Join(err, gotErr, wantErr, tx.PutMemory(ctx, clean))
					if random.IntN(5) == 0 {
						_, addErr := tx.AddReinforcement(ctx, store.Reinforcement{MemoryID: m.ID, Source: "turn", RepeatID: fmt.Sprint(3*round + random.IntN(8))})
						err = errors.Join(err, addErr)
					}
				}
				return err
			})
		}
	})
}

func TestAnExpectedMemoryIsIndexedAsItIsStored(t *testing.T) {
	s := storetest.SQLite(t)
	p := storetest.Project(t, s, "shop")
	for i, change := range []func(*memory.Memory){
		func(*memory.Memory) {},
		func(m *memory.Memory) { m.Content = "zebra" },
		func(m *memory.Memory) { m.CreatedAt = noon.AddDate(0, 2, 0) },
	} {
		m := note(p, fmt.Sprint(i), "kafka")
		expected := store.Expect(new(privacy.Scrubber).Memory(m))
		change(&m)
		storetest.Write(t, s, func(tx *store.Tx) error {
			return errors.Join(tx.Expect(t.Context(), []store.Expected{expected}), tx.AddMemory(t.Context(), new(privacy.Scrubber).Memory(m)))
		})
		found, err := s.Candidates(t.Context(), store.Filter{}, []int64{int64(i + 1)})
		if want := search.Index(m.Classified()); err != nil || len(found) != 1 || found[0].Terms != want {
			t.Errorf("got %+v, %v; want the terms %q", found, err, want)
		}
	}
}
