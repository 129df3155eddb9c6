package store_test

import (
	"errors"
	"fmt"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/privacy"
	"github.com/tacit/tacit/internal/recall"
	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/internal/store/storetest"
)

// released are memories with the terms that the first release gave them, and a query that found them then.
var released = []struct{ content, terms, query string }{
	{"The cluster's default handler drains the queue.", "clust defaul handl drain queu", "default cluster handler"},
	{"Die Rechnungen werden verschlüsselt gespeichert.", "rechn verschlussel speich", "Rechnungen verschlüsselt gespeichert"},
	{"Платёжную страницу проверяем перед выкладкой", "платежную страницу проверяем перед выкладкои", "платёжную страницу проверяем"},
	{"The orders table is under the MIT licence.", "order tabl licenc", "licence of the orders table"},
}

// releasedStore fills a project with copies of those memories. All but the first of each are retired.
func releasedStore(t *testing.T, s *store.Store, name string, copies int) (memory.Project, []memory.Memory) {
	project := storetest.Project(t, s, name)
	var all []memory.Memory
	for n := range copies * len(released) {
		content := released[n%len(released)].content
		all = append(all, memory.Memory{ID: fmt.Sprint(name, n), ProjectID: project.ID, Status: memory.StatusRetired, Content: content, Gist: content})
		if n < len(released) {
			all[n].Status = memory.StatusActive
		}
	}
	storetest.Write(t, s, func(tx *store.Tx) (err error) {
		for n, m := range all {
			terms := released[n%len(released)].terms
			err = errors.Join(err, tx.PutMemory(t.Context(), new(privacy.Scrubber).Memory(m)), tx.IndexAsVersion1(t.Context(), m.ID, terms+" | "+terms+" |"))
		}
		return err
	})
	return project, all
}

func found(t *testing.T, s *store.Store, project memory.Project, query string, statuses ...memory.Status) []string {
	t.Helper()
	hits, err := recall.Service{Store: s}.Search(t.Context(), recall.Query{Text: query, Filter: store.Filter{Scope: store.In(project), Statuses: statuses}})
	if err != nil {
		t.Fatal(err)
	}
	var ids []string
	for _, hit := range hits {
		ids = append(ids, hit.Memory.ID)
	}
	return ids
}

func TestSearchAndRecallWorkAtEveryStepOfARebuild(t *testing.T) {
	t.Parallel()
	storetest.Both(t, func(t *testing.T, s *store.Store) {
		project, all := releasedStore(t, s, "shop", 2)
		scene := recall.Scene{ProjectID: project.ID, Rules: memory.DefaultRecallRules(), DryRun: true}
		steps := 0
		for done := false; !done; steps++ {
			for i, r := range released {
				injection, err := recall.Service{Store: s}.ForPrompt(t.Context(), scene, r.query)
				if got := found(t, s, project, r.query); err != nil || len(injection.Hits) != 1 || !slices.Equal(got, []string{all[i].ID}) {
					t.Fatalf("after %d steps, %q finds %q and injects %q, %v", steps, r.query, got, injection.Text, err)
				}
			}
			due, err := s.ReindexDue(t.Context())
			if err != nil || !due {
				t.Fatalf("after %d steps: due is %v, %v", steps, due, err)
			}
			if done, err = s.Reindex(t.Context(), time.Nanosecond); err != nil {
				t.Fatal(err)
			}
		}
		if due, err := s.ReindexDue(t.Context()); due || err != nil || steps != len(all)+1 {
			t.Errorf("after %d steps: due is %v, %v", steps, due, err)
		}
		for query, want := range map[string]int{"MIT": 2, "платёжная страница": 2, "tablet": 0} {
			if got := found(t, s, project, query, memory.Statuses()...); len(got) != want {
				t.Errorf("%q finds %q", query, got)
			}
		}
	})
}

func TestARebuildBesideWritersLeavesTheIndexOfANewStore(t *testing.T) {
	t.Parallel()
	storetest.Both(t, func(t *testing.T, s *store.Store) {
		project, all := releasedStore(t, s, "shop", 15)
		fresh := storetest.Project(t, s, "fresh")
		var running sync.WaitGroup
		for range 2 {
			running.Go(func() {
				if done, err := s.Reindex(t.Context(), 0); !done || err != nil {
					t.Errorf("done is %v, %v", done, err)
				}
			})
		}
		for n, m := range all {
			storetest.Write(t, s, func(tx *store.Tx) (err error) {
				switch n % 3 {
				case 0:
					return errors.Join(tx.LockProject(t.Context(), project.ID), tx.DeleteMemory(t.Context(), m.ID))
				case 1:
					m.Status = memory.StatusActive
					err = tx.SetMemoryState(t.Context(), m)
				}
				return err
			})
			if n%3 > 0 {
				m.ID, m.ProjectID = "fresh"+m.ID, fresh.ID
				storetest.Write(t, s, func(tx *store.Tx) error { return tx.PutMemory(t.Context(), new(privacy.Scrubber).Memory(m)) })
			}
		}
		running.Wait()
		summary := func(p memory.Project) string {
			corpus, err := s.Corpus(t.Context(), store.In(p))
			summary := fmt.Sprint(corpus.Memories, corpus.Bytes, corpus.Outdated, err)
			for _, c := range []store.Corpus{corpus, corpus.Live()} {
				postings, err := c.Postings(t.Context(), []string{"clust", "cluster", "mit", "-de-", "перед", "order"}, 0)
				for _, p := range postings {
					summary += fmt.Sprint(" ", p.Count, err)
				}
			}
			return summary
		}
		if got, want := summary(project), summary(fresh); got != want {
			t.Errorf("the rebuilt index is %s, and a new one %s", got, want)
		}
	})
}

func TestANewStoreNeedsNoRebuild(t *testing.T) {
	t.Parallel()
	storetest.Both(t, func(t *testing.T, s *store.Store) {
		for range 2 {
			if due, err := s.ReindexDue(t.Context()); due || err != nil {
				t.Errorf("due is %v, %v", due, err)
			}
			m := memory.Memory{ID: "first", ProjectID: storetest.Project(t, s, "shop").ID, Status: memory.StatusActive, Content: "kafka"}
			storetest.Write(t, s, func(tx *store.Tx) error { return tx.PutMemory(t.Context(), new(privacy.Scrubber).Memory(m)) })
		}
	})
}
