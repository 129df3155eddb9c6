package recall_test

import (
	"fmt"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/store/storetest"
)

const (
	queueNote   = "We chose Postgres for the job queue because jobs and orders must commit together."
	queuePrompt = "should the job queue leave Postgres?"
	ramble      = "Good morning. I spent yesterday with the marketing people, who have plenty of wishes for the spring campaign, " +
		"mostly banners and a newsletter. None of that is urgent, although their manager keeps telephoning. " +
		"Afterwards the designers showed me sketches for a friendlier welcome screen with illustrations of animals. " +
		"Our intern leaves on Thursday, so somebody should organise a cake and collect his badge.\n"
)

func TestPromptIsConfidentInStoresOfAnySize(t *testing.T) {
	const german, chinese = "Rechnungsnummern müssen lückenlos sein, deshalb keine Sequenz.", "订单数据库每天凌晨三点备份。"
	inBoth(t, func(t *testing.T, s *shop) {
		s.scene.DryRun = true
		s.note(queueNote, german, chinese, "Fix the tests before you commit a change to the code.")
		for _, more := range []int{0, 6, 500} {
			s.fill(more, 8)
			for prompt, want := range map[string]string{
				queuePrompt: queueNote, ramble + queuePrompt: queueNote, queuePrompt + " " + ramble: queueNote,
				strings.Repeat(ramble, 500) + queuePrompt:      queueNote,
				"Reicht eine Sequenz für die Rechnungsnummer?": german, "数据库什么时候备份？": chinese,
			} {
				wantGists(t, fmt.Sprintf("%.50q among %d", prompt, s.added), s.prompt(prompt).Hits, want)
			}
			for _, prompt := range []string{"", "thanks!", "commit", "ok, go on", "sort the orders by date on the admin page", ramble} {
				wantGists(t, fmt.Sprintf("%.50q among %d", prompt, s.added), s.prompt(prompt).Hits)
			}
		}
	})
}

func TestPromptKeepsToItsBudget(t *testing.T) {
	inBoth(t, func(t *testing.T, s *shop) {
		s.scene.DryRun = true
		s.fill(100, 60)
		for i := range 5 {
			s.note(fmt.Sprint(queueNote, " Case ", i, strings.Repeat(" ü", 100)))
		}
		for _, c := range []struct{ chars, memories, want int }{{1200, 3, 3}, {1200, 1, 1}, {400, 3, 1}, {100, 3, 0}, {1200, 0, 0}} {
			s.scene.Rules.Prompt.MaxChars, s.scene.Rules.Prompt.MaxMemories = c.chars, c.memories
			got := s.prompt(queuePrompt)
			if len(got.Hits) != c.want || utf8.RuneCountInString(got.Text) > c.chars || !utf8.ValidString(got.Text) {
				t.Errorf("%+v gave %d memories:\n%s", c, len(got.Hits), got.Text)
			}
		}
	})
}

func TestOfOneSessionsMemoriesOnAnIdentifierTheLatestIsInjected(t *testing.T) {
	inBoth(t, func(t *testing.T, s *shop) {
		const (
			early = "The exporter stalls because `flushBatch` holds the mutex."
			late  = "In the end `flushBatch` was innocent: the disk was full."
		)
		s.scene.DryRun = true
		s.put( // arrival is not what counts
			memory.Memory{Gist: late, SourceRef: "then", CreatedAt: today.Add(-time.Hour), Importance: 0.2},
			memory.Memory{Gist: early, SourceRef: "then", CreatedAt: today.Add(-2 * time.Hour)},
			memory.Memory{Gist: "Also `flushBatchLater` is new.", SourceRef: "then", CreatedAt: today, Importance: 0.1},
		)
		wantGists(t, "the prompt", s.prompt("why does the exporter stall on the mutex?").Hits, late)
		wantGists(t, "the brief", s.brief().Hits, late, "Also `flushBatchLater` is new.")
		wantGists(t, "search", s.search("exporter"), early)
	})
}

func TestAnotherSessionsMemoryOnAnIdentifierReplacesNothing(t *testing.T) {
	s := newShop(t, storetest.SQLite(t), "shop")
	const early = "The exporter stalls because `flushBatch` holds the mutex."
	s.put(
		memory.Memory{Gist: early, SourceRef: "first"},
		memory.Memory{Gist: "`flushBatch` now logs.", SourceRef: "second", CreatedAt: today},
	)
	wantGists(t, "the prompt", s.prompt("why does the exporter stall on the mutex?").Hits, early)
}
