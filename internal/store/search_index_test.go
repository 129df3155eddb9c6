package store_test

import (
	"database/sql"
	"errors"
	"fmt"
	"testing"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/privacy"
	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/internal/store/storetest"
)

// stockIndex stores 1,100 memories in 11 transactions. All hold "kafka", every tenth "zebra" and the first "yak".
func stockIndex(t *testing.T, s *store.Store) store.Corpus {
	project := storetest.Project(t, s, "shop")
	for from := 0; from < 1100; from += 100 {
		storetest.Write(t, s, func(tx *store.Tx) (err error) {
			for n := from; n < from+100 && err == nil; n++ {
				m := memory.Memory{ID: fmt.Sprint(n), ProjectID: project.ID, Status: memory.StatusActive, Content: "kafka"}
				if n%10 == 0 {
					m.Content += " zebra"
				}
				if n == 0 {
					m.Content += " yak"
				}
				err = tx.PutMemory(t.Context(), new(privacy.Scrubber).Memory(m))
			}
			return err
		})
	}
	corpus, err := s.Corpus(t.Context(), store.In(project))
	if err != nil {
		t.Fatal(err)
	}
	return corpus
}

func TestPostingsAreReadToADepthAndCountedBeyondIt(t *testing.T) {
	t.Parallel()
	storetest.Both(t, func(t *testing.T, s *store.Store) {
		corpus := stockIndex(t, s)
		postings, err := corpus.Postings(t.Context(), []string{"kafka", "zebra", "yak", "ze*", "gnu"}, 20)
		if err != nil {
			t.Fatal(err)
		}
		for i, count := range []float64{1100, 110, 1, 110, 0} {
			if p := postings[i]; len(p.Nums) != min(20, int(count)) || p.Cut != (count > 20) || p.Count < 0.9*count || p.Count > 1.1*count {
				t.Errorf("term %d is in %v memories, but got %+v", i, count, p)
			}
		}
		if nums, err := corpus.WithAll(t.Context(), []string{"kafka", "zebra", "yak"}, 20); err != nil || len(nums) != 1 || nums[0] != postings[2].Nums[0] {
			t.Errorf("all three are in %v, %v", nums, err)
		}
	})
}

func TestAPrefixGivesTheLastMemoriesOfAllItsTerms(t *testing.T) {
	t.Parallel()
	storetest.Both(t, func(t *testing.T, s *store.Store) {
		project := storetest.Project(t, s, "shop")
		storetest.Write(t, s, func(tx *store.Tx) (err error) {
			for n, text := range []string{"zebu", "zeb", "zeb", "zebra", "zeb zebra", "zebu", "zeb", "zebra zebu", "zen"} {
				m := memory.Memory{ID: fmt.Sprint(n), ProjectID: project.ID, Status: memory.StatusActive, Content: text}
				err = errors.Join(err, tx.PutMemory(t.Context(), new(privacy.Scrubber).Memory(m)))
			}
			return err
		})
		corpus, err := s.Corpus(t.Context(), store.In(project))
		if err != nil {
			t.Fatal(err)
		}
		for _, c := range []struct {
			corpus store.Corpus
			term   string
			depth  int
			want   string
		}{
			{corpus, "zeb*", 0, "[8 7 6 5 4 3 2 1]"}, {corpus, "zeb*", 3, "[8 7 6]"}, {corpus, "zeb*", 1, "[8]"},
			{corpus.Between(2, 6), "zeb*", 0, "[6 5 4 3 2]"}, {corpus.Between(3, 6), "zeb", 0, "[5 3]"}, {corpus, "zo*", 3, "[]"},
		} {
			if postings, err := c.corpus.Postings(t.Context(), []string{c.term}, c.depth); err != nil || fmt.Sprint(postings[0].Nums) != c.want {
				t.Errorf("%s to a depth of %d: %+v, %v; want %s", c.term, c.depth, postings, err, c.want)
			}
		}
	})
}

func TestCompactIndexLeavesOneSegmentAndEveryPosting(t *testing.T) {
	t.Parallel()
	s := storetest.SQLite(t)
	corpus := stockIndex(t, s)
	raw, err := sql.Open("sqlite", s.Path())
	if err != nil {
		t.Fatal(err)
	}
	defer raw.Close()
	for _, added := range []int{5, 1100} {
		var segments int
		if err := s.CompactIndex(t.Context(), added); err != nil {
			t.Fatal(err)
		}
		err := raw.QueryRowContext(t.Context(), "SELECT COUNT(DISTINCT segid) FROM search_idx").Scan(&segments)
		if err != nil || (segments == 1) != (added > 5) {
			t.Errorf("%d segments after adding %d, %v", segments, added, err)
		}
	}
	if postings, err := corpus.Postings(t.Context(), []string{"zebra"}, 0); err != nil || postings[0].Count != 110 {
		t.Errorf("got %+v, %v", postings, err)
	}
}
