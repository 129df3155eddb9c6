package recall_test

import (
	"flag"
	"strings"
	"testing"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/recall"
	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/internal/store/storetest"
)

var benchMemories = flag.Int("memories", 100_000, "the size of the benchmark's project")

// BenchmarkRecall times each moment as a hook meets it: on a new connection, and with its record written.
func BenchmarkRecall(b *testing.B) {
	s := newShop(b, storetest.SQLite(b), "shop")
	s.put(dueAlways())
	s.fill(*benchMemories, 80)
	path := s.Store.Path() // this connection stays open, so that the others close without a checkpoint, as hooks do
	words := []string{queuePrompt + "\n"}
	for rank := uint64(3); len(words) < 20; rank += rank / 2 { // from very common to rare
		words = append(words, "the "+madeUp(rank))
	}
	prompt := strings.Join(words, " ")
	for name, ask := range map[string]func() []recall.Hit{
		"brief":   func() []recall.Hit { return s.brief().Hits },
		"prompt":  func() []recall.Hit { return s.prompt(prompt).Hits },
		"failure": func() []recall.Hit { return s.fail("stuck").Hits },
		"edit":    func() []recall.Hit { return s.edit("queue.go").Hits },
		"search":  func() []recall.Hit { return s.query(recall.Query{Text: prompt, Filter: store.Filter{Limit: 10}}) },
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				b.StopTimer()
				s.Store, s.scene.SessionID = storetest.Open(b, path), memory.NewID()
				if _, err := s.Store.FindProject(b.Context(), memory.LocalOrg, memory.Place{Name: "shop"}); err != nil { // reads the schema, as capture has
					b.Fatal(err)
				}
				b.StartTimer()
				if len(ask()) == 0 {
					b.Fatal("nothing was recalled")
				}
				b.StopTimer()
				if err := s.Store.Close(); err != nil {
					b.Fatal(err)
				}
				b.StartTimer()
			}
		})
	}
}
