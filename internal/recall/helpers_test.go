package recall_test

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/privacy"
	"github.com/tacit/tacit/internal/recall"
	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/internal/store/storetest"
)

func TestMain(m *testing.M) { os.Exit(storetest.Main(m)) }

const day = 24 * time.Hour

var today = time.Date(2026, 6, 15, 12, 0, 0, 0, time.UTC)

// A shop is one project in a real store, and a session at work in it.
type shop struct {
	recall.Service
	t       testing.TB
	project memory.Project
	scene   recall.Scene
	added   int
}

func newShop(t testing.TB, s *store.Store, name string) *shop {
	project := storetest.Project(t, s, name)
	return &shop{
		Service: recall.Service{Store: s, Now: func() time.Time { return today }}, t: t, project: project,
		scene: recall.Scene{
			SessionID: "now", ProjectID: project.ID, Project: name, Root: t.TempDir(), Branch: "main", Rules: memory.DefaultRecallRules(),
		},
	}
}

func inBoth(t *testing.T, test func(*testing.T, *shop)) {
	t.Parallel()
	storetest.Both(t, func(t *testing.T, s *store.Store) { test(t, newShop(t, s, "shop")) })
}

// put stores memories, with ordinary values where they have none, and returns the last.
func (s *shop) put(memories ...memory.Memory) (last memory.Memory) {
	storetest.Write(s.t, s.Store, func(tx *store.Tx) error {
		for _, m := range memories {
			s.added++
			m.ID, m.ProjectID = cmp.Or(m.ID, memory.DeriveID(s.project.Name, fmt.Sprint(s.added))), s.project.ID
			m.Type, m.Status = cmp.Or(m.Type, memory.TypeLearning), cmp.Or(m.Status, memory.StatusActive)
			m.Content, m.Importance, m.CreatedAt = cmp.Or(m.Content, m.Gist), cmp.Or(m.Importance, 0.5), cmp.Or(m.CreatedAt, today.Add(-day))
			if err := tx.PutMemory(s.t.Context(), new(privacy.Scrubber).Memory(m)); err != nil {
				return err
			}
			last = m
		}
		return nil
	})
	return last
}

func (s *shop) note(gists ...string) {
	for _, gist := range gists {
		s.put(memory.Memory{Gist: gist})
	}
}

// fill adds memories of so many made-up words, a few common and most rare, as in real text.
func (s *shop) fill(count, words int) {
	random := rand.New(rand.NewPCG(uint64(s.added), 1))
	zipf := rand.NewZipf(random, 1.1, 20, 50_000)
	memories := make([]memory.Memory, count)
	for i := range memories {
		text := make([]string, words)
		for j := range text {
			text[j] = madeUp(zipf.Uint64())
		}
		memories[i] = memory.Memory{
			Gist: fmt.Sprintf("`name_%d` %s", i, strings.Join(text[:min(words, 30)], " ")), Content: strings.Join(text, " "),
			Importance: 0.1 + 0.8*random.Float64(), SourceRef: fmt.Sprint("session ", i/8),
		}
	}
	for batch := range slices.Chunk(memories, 1000) {
		s.put(batch...)
	}
}

func madeUp(rank uint64) string { return fmt.Sprint("w", rank) }

func (s *shop) write(file, content string) {
	path := filepath.Join(s.scene.Root, file)
	if err := cmp.Or(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(content), 0o600)); err != nil {
		s.t.Fatal(err)
	}
}

func (s *shop) must(injection recall.Injection, err error) recall.Injection {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
	return injection
}

func (s *shop) brief() recall.Injection { return s.must(s.Brief(s.t.Context(), s.scene)) }

func (s *shop) prompt(text string) recall.Injection {
	return s.must(s.ForPrompt(s.t.Context(), s.scene, text))
}

func (s *shop) fail(signature string) recall.Injection {
	return s.must(s.ForFailure(s.t.Context(), s.scene, memory.Occurrence{Signature: signature}))
}

func (s *shop) edit(file string) recall.Injection {
	return s.must(s.ForEdit(s.t.Context(), s.scene, file))
}

func (s *shop) query(q recall.Query) []recall.Hit {
	s.t.Helper()
	q.Filter.Scope, q.Root = store.In(s.project), s.scene.Root
	hits, err := s.Search(s.t.Context(), q)
	if err != nil {
		s.t.Fatalf("search for %q: %v", q.Text, err)
	}
	return hits
}

func (s *shop) search(text string) []recall.Hit { return s.query(recall.Query{Text: text}) }

func gists(hits []recall.Hit) []string {
	var gists []string
	for _, hit := range hits {
		gists = append(gists, hit.Memory.Gist)
	}
	return gists
}

func wantGists(t *testing.T, what string, hits []recall.Hit, want ...string) {
	t.Helper()
	if got := gists(hits); !slices.Equal(got, want) {
		t.Errorf("%s gave %q, want %q", what, got, want)
	}
}

// wantText checks that text has the phrases in this order, or is empty if there are none.
func wantText(t *testing.T, text string, phrases ...string) {
	t.Helper()
	if len(phrases) == 0 && text != "" {
		t.Errorf("want silence, got:\n%s", text)
	}
	rest := text
	for _, phrase := range phrases {
		var found bool
		_, rest, found = strings.Cut(rest, phrase)
		if !found {
			t.Errorf("%q is missing or out of order in:\n%s", phrase, text)
			return
		}
	}
}
