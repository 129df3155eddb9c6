package recall_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/recall"
	"github.com/tacit/tacit/internal/store"
)

func TestSearchTakesTextAsPeopleTypeIt(t *testing.T) {
	cases := []struct {
		gist    string
		queries []string
	}{
		{"We chose Postgres for the job queue.", []string{"why did we choose that for our queues?", "postgers", "Postgress", "postgrs", "postgresql"}},
		{"Uploads are retried three times.", []string{"retrying an upload", "RETRIES"}},
		{"Wir haben die Datenbanken wegen der Größe gewählt.", []string{"Datenbank", "wählen", "gewaehlt", "groesse", "Grösse"}},
		{"The café menu lists crème brûlée.", []string{"cafe", "creme brulee", "cafe\u0301"}},
		{"Der Zahlungsdienstleister drosselt uns.", []string{"Zahlungsdienst"}},
		{"A naive resume parser.", []string{"résumé", "naïve"}},
		{"parseInvoiceDate assumes day first.", []string{"parseInvoiceDate", "invoice date", "parse_invoice_date", "parseinvoicedate"}},
		{"Raise max_idle_conns under pressure.", []string{"idle conns", "maxIdleConns", "MAX_IDLE_CONNS"}},
		{"See internal/auth/token.go for expiry.", []string{"internal/auth/token.go", "token.go", `auth\token.go`}},
		{"Attachments stop at 5MB.", []string{"5 MB", "5mb"}},
		{"The debounce is 250 ms.", []string{"250ms"}},
		{"The codec is C++.", []string{"C++", "c++"}},
		{"The launcher is C#.", []string{"C#"}},
		{"The driver is C.", []string{"C"}},
		{"Never rm -rf the volume.", []string{"rm -rf", "-rf"}},
		{"订单数据库每天凌晨备份。", []string{"备份", "数据库", "什么时候备份数据库？"}},
		{"認証トークンは十五分で失効します。", []string{"認証", "トークン", "ﾄｰｸﾝ", "失効"}},
	}
	inBoth(t, func(t *testing.T, s *shop) {
		for _, c := range cases {
			s.note(c.gist)
		}
		for _, c := range cases {
			for _, query := range c.queries {
				if got := gists(s.search(query)); len(got) == 0 || got[0] != c.gist {
					t.Errorf("%q found %q, want first %q", query, got, c.gist)
				}
			}
		}
		wantGists(t, "C++", s.search("C++"), "The codec is C++.")
		wantGists(t, "a word that is nowhere", s.search("zeppelin"))
	})
}

func TestNoQueryIsASyntaxError(t *testing.T) {
	inBoth(t, func(t *testing.T, s *shop) {
		const gist = "The ledger is append-only."
		s.note(gist)
		for _, junk := range []string{`"`, "'; DROP TABLE memories; --", "NEAR(", "* OR AND NOT", "tokens:", "^{}[]", `\%_?$1`, "\x00\xff", strings.Repeat("x", 1<<20)} {
			wantGists(t, fmt.Sprintf("%.30q", junk), s.search(junk))
			wantGists(t, fmt.Sprintf("%.30q with a word", junk), s.search(junk+" ledger"), gist)
		}
	})
}

func TestFullMatchesRankAbovePartialOnes(t *testing.T) {
	inBoth(t, func(t *testing.T, s *shop) {
		const full, partial = "An old and minor remark on the test of Kafka.", "Kafka, Kafka and Kafka."
		s.put(
			memory.Memory{Gist: full, Content: full + strings.Repeat(" padding", 200), Importance: 0.1, CreatedAt: today.Add(-900 * day)},
			memory.Memory{Gist: partial, Importance: 1},
		)
		hits := s.search("kafka test")
		wantGists(t, "search", hits, full, partial)
		if hits[0].Score <= 0.5 || hits[0].Score > 1 || hits[1].Score > 0.5 || hits[1].Why != "matches kafka" {
			t.Errorf("scores %v and %v, because %q", hits[0].Score, hits[1].Score, hits[1].Why)
		}
	})
}

func TestAnOldFullMatchIsFoundBehindManyPartialOnes(t *testing.T) {
	inBoth(t, func(t *testing.T, s *shop) {
		const full = "The gateway throttles the exporter."
		s.note(full)
		s.put(slices.Repeat([]memory.Memory{{Gist: "A gateway."}, {Gist: "An exporter."}}, 300)...)
		wantGists(t, "search", s.query(recall.Query{Text: "gateway exporter", Filter: store.Filter{Limit: 1}}), full)
	})
}

func TestNewMemoriesWithCommonWordsDoNotCrowdOutAnOldOne(t *testing.T) {
	inBoth(t, func(t *testing.T, s *shop) {
		const common = "apple birch cedar daisy elder fennel ginger hazel iris juniper kale lemon maple nettle olive"
		const old = common + " zanzibar"
		s.note(old)
		s.put(slices.Repeat([]memory.Memory{{Gist: common}}, 2001)...)
		s.note("zeppelin") // so that no memory is a full match
		wantGists(t, "search", s.query(recall.Query{Text: old + " zeppelin", Filter: store.Filter{Limit: 1}}), old)
	})
}

func TestHitsAreHighlighted(t *testing.T) {
	marked := func(spans []recall.Span) (text string) {
		for _, span := range spans {
			if span.Match {
				span.Text = "[" + span.Text + "]"
			}
			text += span.Text
		}
		return text
	}
	for query, want := range map[string]string{
		"retry":         "[Retried] in parseURL: café, 数据库备份",
		"url cafe":      "Retried in parse[URL]: [café], 数据库备份",
		"parse_url 数据库": "Retried in [parseURL]: café, [数据库]备份",
	} {
		if got := marked(recall.Highlight("Retried in parseURL: café, 数据库备份", query)); got != want {
			t.Errorf("%q marks %q, want %q", query, got, want)
		}
	}
	inBoth(t, func(t *testing.T, s *shop) {
		padding := strings.Repeat("padding ", 100)
		s.put(memory.Memory{Gist: "A long story.", Content: padding + "the\nscheduler stalled " + padding})
		hit := s.search("schedluer stalls")[0]
		wantText(t, marked(hit.Snippet), "…padding", "the [scheduler] [stalled] padding", "…")
		if !hit.MatchesBeyondGist() {
			t.Error("the snippet is said to add nothing to the gist")
		}
	})
}

func TestSearchKeepsToItsFilterAndProject(t *testing.T) {
	inBoth(t, func(t *testing.T, s *shop) {
		newShop(t, s.Store, "blog").note("ledger elsewhere")
		s.put(
			memory.Memory{Gist: "ledger decided", Type: memory.TypeDecision, Tags: []string{"money"}},
			memory.Memory{Gist: "ledger replaced", Status: memory.StatusSuperseded},
			memory.Memory{Gist: "ledger drafted", Status: memory.StatusDraft, CreatedAt: today.Add(-90 * day)},
		)
		with := func(filter store.Filter) []recall.Hit { return s.query(recall.Query{Text: "ledger", Filter: filter}) }
		wantGists(t, "no filter", with(store.Filter{}), "ledger decided", "ledger drafted")
		wantGists(t, "a type", with(store.Filter{Types: []memory.Type{memory.TypeDecision}}), "ledger decided")
		wantGists(t, "a status", with(store.Filter{Statuses: []memory.Status{memory.StatusSuperseded}}), "ledger replaced")
		wantGists(t, "a time", with(store.Filter{Since: today.Add(-7 * day)}), "ledger decided")
		wantGists(t, "the second page", with(store.Filter{Limit: 1, Offset: 1}), "ledger drafted")
		wantGists(t, "a tag as a word", s.search("money"), "ledger decided")
		wantGists(t, "a month", s.search("ledger in March"), "ledger drafted", "ledger decided")
		wantGists(t, "half a word", s.query(recall.Query{Text: "mon", Prefix: true}), "ledger decided")
		if hits, err := s.Search(t.Context(), recall.Query{Text: "ledger"}); err != nil || len(hits) != 3 {
			t.Errorf("all projects gave %q, %v", gists(hits), err)
		}
	})
}

func TestAFilterReachesOldMemoriesOfACommonWord(t *testing.T) {
	inBoth(t, func(t *testing.T, s *shop) {
		old := today.Add(-400 * day)
		s.put(slices.Repeat([]memory.Memory{{Gist: "The ledger.", CreatedAt: old}, {Gist: "The cart.", CreatedAt: old}}, 120)...)
		s.put(slices.Repeat([]memory.Memory{{Gist: "The ledger."}}, 2000)...)
		for _, c := range []struct {
			filter store.Filter
			want   int
		}{{store.Filter{Until: old.Add(day)}, 120}, {store.Filter{Tags: []string{"absent"}}, 0}, {store.Filter{}, 2120}} {
			if hits := s.query(recall.Query{Text: "ledger", Filter: c.filter}); len(hits) != c.want {
				t.Errorf("%+v gave %d hits, want %d", c.filter, len(hits), c.want)
			}
		}
	})
}

func TestPagesCoverEveryMatchOnce(t *testing.T) {
	inBoth(t, func(t *testing.T, s *shop) {
		const count, page = 450, 100
		s.put(slices.Repeat([]memory.Memory{{Gist: "The ledger."}}, count)...)
		seen, listed := map[string]bool{}, 0
		for offset := 0; offset < count; offset += page {
			for _, hit := range s.query(recall.Query{Text: "ledger", Filter: store.Filter{Limit: page, Offset: offset}}) {
				seen[hit.Memory.ID] = true
				listed++
			}
		}
		if len(seen) != count || listed != count {
			t.Errorf("%d hits, %d distinct, want %d", listed, len(seen), count)
		}
	})
}

func TestTheIndexFollowsEditsAndErasure(t *testing.T) {
	inBoth(t, func(t *testing.T, s *shop) {
		m := s.put(memory.Memory{Gist: "It is Redis."})
		s.put(memory.Memory{ID: m.ID, Gist: "It is Postgres."})
		wantGists(t, "the old word", s.search("redis"))
		wantGists(t, "the new word", s.search("postgres"), "It is Postgres.")
		if err := s.Store.Write(t.Context(), func(tx *store.Tx) error { return tx.DeleteMemory(t.Context(), m.ID) }); err != nil {
			t.Fatal(err)
		}
		wantGists(t, "an erased word", s.search("postgres"))
	})
}

func TestAgeAndImportanceOrderEqualMatches(t *testing.T) {
	inBoth(t, func(t *testing.T, s *shop) {
		old := today.Add(-200 * day)
		s.put(
			memory.Memory{Gist: "ledger alpha", Importance: 0.9},
			memory.Memory{Gist: "ledger bravo"},
			memory.Memory{Gist: "ledger delta", CreatedAt: old, Type: memory.TypeDecision},
			memory.Memory{Gist: "ledger hotel", CreatedAt: old.Add(30 * day)},
		)
		want := []string{"ledger alpha", "ledger bravo", "ledger delta", "ledger hotel"}
		wantGists(t, "search", s.search("ledger"), want...)
		wantGists(t, "the brief", s.brief().Hits, want...)
	})
}

func TestATurnIsMarkedIfItMatchesByARetiredNote(t *testing.T) {
	inBoth(t, func(t *testing.T, s *shop) {
		const limit = "The proxy caps uploads at one megabyte."
		turn := s.put(memory.Memory{Form: memory.FormTurn, Gist: limit, Content: limit + " Thumbnails are made by a worker."})
		note := s.put(memory.Memory{Form: memory.FormNote, Gist: limit, KeptTurnID: turn.ID, Status: memory.StatusRetired})
		for words, want := range map[string]string{"proxy uploads": "its note " + memory.ShortID(note.ID) + " is retired", "thumbnails": ""} {
			hits, err := s.Search(t.Context(), recall.Query{Text: words, Filter: store.Filter{Scope: store.In(s.project)}})
			if err != nil || len(hits) != 1 || hits[0].Memory.Stale != want {
				t.Errorf("%q finds %+v, %v", words, hits, err)
			}
		}
	})
}
