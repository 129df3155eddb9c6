package web_test

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/tacit/tacit/internal/agent/claudecode/scripted"
	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/privacy"
	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/internal/store/storetest"
)

const benchMemories = 100_000

// word is the vocabulary's word of a rank; the first is the commonest.
func word(rank uint64) string {
	const consonants, vowels = "bdfgklmnprtvz", "aiou"
	var w []byte
	for rank += 52; rank > 0; rank /= 52 {
		w = append(w, consonants[rank%13], vowels[rank%52/13])
	}
	return string(w)
}

// A babbler writes words with the frequencies of natural text.
type babbler struct{ *rand.Zipf }

func (b babbler) words(n int) string {
	words := make([]string, n)
	for i := range words {
		words[i] = word(b.Uint64())
	}
	return strings.Join(words, " ")
}

// crowd fills one project, which is the slowest case: two years of memories, a tenth of them drafts.
func (s *site) crowd(random *rand.Rand, text babbler) {
	project, now := storetest.Project(s, s.store, "shop"), time.Now()
	var scrubber privacy.Scrubber
	for done := 0; done < benchMemories; done += 5000 {
		storetest.Write(s, s.store, func(tx *store.Tx) error {
			for i := done; i < done+5000; i++ {
				title, at := text.words(8), now.Add(-time.Duration(benchMemories-i)*10*time.Minute)
				gist := title + ". " + text.words(22) + "."
				m := memory.Memory{
					ID: memory.NewID(), ProjectID: project.ID, Type: memory.Types()[i%4], Status: memory.StatusActive, Trigger: memory.TriggerManual,
					Title: title, Gist: gist, Content: gist + "\n\n" + text.words(120), Importance: random.Float64(), CreatedAt: at, UpdatedAt: at,
					Tags: []string{"auto-captured", word(text.Uint64())}, Files: []string{"src/" + word(text.Uint64()) + ".go"},
					SourceKind: memory.SourceClaudeCode, SourceRef: fmt.Sprint("session-", i/10), Pinned: i%20000 == 1,
				}
				if i%10 == 0 {
					m.Type, m.Status = memory.Types()[4+i%3], memory.StatusDraft
				}
				s.must(tx.PutMemory(s.Context(), scrubber.Memory(m)))
				if i%10 == 0 {
					session := memory.Session{ID: m.SourceRef, ProjectID: project.ID, StartedAt: at, EndedAt: &at}
					s.must(tx.PutSession(s.Context(), store.SessionRecord{Session: session, State: store.SessionFinalized}))
				}
			}
			return nil
		})
	}
}

// work plays a session whose every turn fails, edits and passes.
func (s *site) work(name string, turns int, text babbler) string {
	return s.play("shop", name, func(session *scripted.Session) {
		session.Now, session.Tick = time.Now(), time.Millisecond
		for range turns {
			file := text.words(1) + ".go"
			session.Prompt(text.words(12)).Fail("go build ./...", file+":1:1: undefined: "+text.words(1))
			for range 8 {
				session.Edit(file, "a", text.words(3))
			}
			session.Run("go build ./...", "").Reply("Done.")
		}
	})
}

// BenchmarkPages reports the mean and the slowest answer of each page, which should stay under 100 ms.
func BenchmarkPages(b *testing.B) {
	b.Run("sqlite", func(b *testing.B) { benchPages(b, storetest.SQLite(b), func() {}) })
	b.Run("postgres", func(b *testing.B) {
		location := storetest.PostgresURL(b)
		benchPages(b, storetest.Open(b, location), func() { // what autovacuum would have done, had the memories come slowly
			conn, err := pgx.Connect(b.Context(), location)
			if err == nil {
				defer conn.Close(b.Context())
				_, err = conn.Exec(b.Context(), "VACUUM ANALYZE")
			}
			if err != nil {
				b.Fatal(err)
			}
		})
	})
}

func benchPages(b *testing.B, db *store.Store, settle func()) {
	s, random := newSite(b, db), rand.New(rand.NewPCG(1, 2))
	text := babbler{rand.NewZipf(random, 1.1, 8, 50_000)}
	k := s.fill("shop", "xylophone")
	for i := range 50 {
		s.work(fmt.Sprint("short", i), 5, text)
	}
	long := s.work("long", 100, text)
	s.crowd(random, text)
	settle()
	v := s.admin()
	monthsAgo := func(n int) string { return time.Now().AddDate(0, -n, 0).Format(time.DateOnly) }
	for _, page := range [][2]string{
		{"overview", "/"}, {"overview-all-time", "/?period=all"},
		{"memories", "/memories"}, {"memories-last-page", "/memories?page=40"}, {"memories-type", "/memories?type=decision&status=any"},
		{"memories-pinned", "/memories?pinned=1"}, {"memories-common-tag", "/memories?tag=auto-captured"}, {"memories-absent-tag", "/memories?tag=absent"},
		{"search-first-letters", "/memories?q=" + word(0)[:2]}, {"search-commonest-word", "/memories?q=" + word(0)},
		{"search-rare-word", "/memories?q=" + word(9000)}, {"search-question", "/memories?q=" + url.QueryEscape(text.words(10))},
		{"search-absent-status", "/memories?status=retired&q=" + word(0)}, {"search-absent-tag", "/memories?tag=absent&q=" + word(0)},
		{"search-a-year-ago", "/memories?from=" + monthsAgo(13) + "&to=" + monthsAgo(12) + "&q=" + word(0)}, {"search-last-page", "/memories?page=40&q=" + word(0)},
		{"memory", "/memories/" + k.memory}, {"edit", "/memories/" + k.memory + "/edit"}, {"forget", "/memories/" + k.memory + "/forget"},
		{"review", "/review"}, {"review-last-page", "/review?page=40"},
		{"sessions", "/sessions"}, {"sessions-last-page", "/sessions?page=400"}, {"session-1000-events", "/sessions/" + long},
		{"try-brief", "/try"}, {"try-prompt", "/try?prompt=" + url.QueryEscape(text.words(40))}, {"try-reply", "/try?reply=" + url.QueryEscape(text.words(300))},
		{"tokens", "/admin"}, {"thresholds", "/admin/thresholds"}, {"vault", "/admin/vault"},
	} {
		b.Run(page[0], func(b *testing.B) {
			var times []time.Duration
			for v.TB = b; b.Loop(); {
				start := time.Now()
				v.get(page[1]).is(http.StatusOK)
				times = append(times, time.Since(start))
			}
			b.ReportMetric(slices.Max(times).Seconds()*1000, "worst-ms")
		})
	}
}
