package store_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/privacy"
	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/internal/store/storetest"
)

// A cacheTrial changes two projects at random, through a store with a cache and through another.
type cacheTrial struct {
	t        *testing.T
	random   *rand.Rand
	projects []memory.Project
	loaded   chan error
	answered int // comparisons in which the cache was used
}

func cacheWords() []string { return strings.Fields("kafka zebra yak gnu okapi tapir") }

func (c *cacheTrial) words(most int) []string {
	words := cacheWords()
	c.random.Shuffle(len(words), func(i, j int) { words[i], words[j] = words[j], words[i] })
	return words[:1+c.random.IntN(most)]
}

func (c *cacheTrial) put(tx *store.Tx) error {
	n := c.random.IntN(60)
	m := memory.Memory{ID: fmt.Sprint(n), ProjectID: c.projects[n%2].ID, Status: memory.StatusActive, Content: strings.Join(c.words(5), " ")}
	if c.random.IntN(4) == 0 {
		m.Status = memory.StatusRetired
	}
	return tx.PutMemory(c.t.Context(), new(privacy.Scrubber).Memory(m))
}

// compare holds the cache's answers against the database's.
func (c *cacheTrial) compare(r store.Reader) {
	c.t.Helper()
	ctx := c.t.Context()
	corpus, err := r.Corpus(ctx, []store.Scope{{}, store.In(c.projects[0]), store.In(c.projects[1])}[c.random.IntN(3)])
	if err != nil {
		c.t.Fatal(err)
	}
	if !corpus.IsCached() {
		return
	}
	c.answered++
	corpus = []store.Corpus{corpus, corpus.Live(), corpus.Between(5, 30)}[c.random.IntN(3)]
	terms, depth := c.words(3), c.random.IntN(12)
	got, err1 := corpus.Postings(ctx, terms, depth)
	want, err2 := corpus.Uncached().Postings(ctx, terms, depth)
	gotAll, err3 := corpus.WithAll(ctx, terms, depth)
	wantAll, err4 := corpus.Uncached().WithAll(ctx, terms, depth)
	samePostings := slices.EqualFunc(got, want, func(a, b store.Postings) bool {
		return len(a.Nums)+len(b.Nums) == 0 || reflect.DeepEqual(a, b)
	})
	if err := errors.Join(err1, err2, err3, err4); err != nil || !samePostings || !slices.Equal(gotAll, wantAll) {
		c.t.Fatalf("%q to %d: %v\npostings %v, want %v\nwith all %v, want %v", terms, depth, err, got, want, gotAll, wantAll)
	}
}

func TestTheCachedIndexAnswersAsTheDatabaseDoes(t *testing.T) {
	t.Parallel()
	for name, location := range map[string]func(testing.TB) string{
		"sqlite": func(t testing.TB) string { return filepath.Join(t.TempDir(), "tacit.db") }, "postgres": storetest.PostgresURL,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			at := location(t)
			cached, other := storetest.Open(t, at), storetest.Open(t, at)
			c := &cacheTrial{t: t, random: rand.New(rand.NewPCG(1, 2)), loaded: make(chan error, 100)}
			c.projects = []memory.Project{storetest.Project(t, other, "shop"), storetest.Project(t, other, "billing")}
			for range 20 {
				storetest.Write(t, other, c.put)
			}
			ctx, stop := context.WithCancel(t.Context())
			var caching sync.WaitGroup
			caching.Go(func() { cached.CacheIndex(ctx, func(err error) { c.loaded <- err }) })
			defer caching.Wait()
			defer stop()
			c.run(cached, other)

			// An erasure leaves no row to catch up on.
			storetest.Write(t, other, func(tx *store.Tx) error {
				ids, err := tx.MemoryIDs(ctx, store.Filter{})
				return errors.Join(err, tx.DeleteMemory(ctx, ids[0]))
			})
			if corpus, err := cached.Corpus(ctx, store.Scope{}); err != nil || corpus.IsCached() {
				t.Fatalf("the cache missed an erasure: %v", err)
			}
			c.run(cached, other)
		})
	}
}

// run waits for the cache to load, and then expects it to follow every change.
func (c *cacheTrial) run(cached, other *store.Store) {
	c.t.Helper()
	if err := <-c.loaded; err != nil {
		c.t.Fatal(err)
	}
	const rounds, writes = 30, 3
	errUndone := errors.New("rolled back")
	c.answered = 0
	for range rounds {
		storetest.Write(c.t, other, c.put)
		if _, err := cached.Corpus(c.t.Context(), store.Scope{}); err != nil {
			c.t.Fatal(err)
		}
		outcome := []error{nil, errUndone}[c.random.IntN(2)]
		err := cached.Write(c.t.Context(), func(tx *store.Tx) error {
			for range writes {
				if err := c.put(tx); err != nil {
					return err
				}
				c.compare(tx.Reader)
			}
			return outcome
		})
		if !errors.Is(err, outcome) {
			c.t.Fatal(err)
		}
		c.compare(cached.Reader)
	}
	if want := rounds * (writes + 1); c.answered != want {
		c.t.Errorf("the cache answered %d of %d times", c.answered, want)
	}
}
