package recall_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/tacit/tacit/internal/extract"
	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/recall"
	"github.com/tacit/tacit/internal/store"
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

func TestALaterMemoryOnTheSameIdentifierReplacesNothing(t *testing.T) {
	s := newShop(t, storetest.SQLite(t), "shop")
	const (
		rounding    = "We decided that `computeTotal` rounds half to even, because the auditors require it."
		connections = "`computeTotal` opens two database connections."
	)
	s.scene.DryRun = true
	s.put(
		memory.Memory{Gist: rounding, SourceRef: "then", CreatedAt: today.Add(-2 * time.Hour), Importance: 0.8},
		memory.Memory{Gist: connections, SourceRef: "then", CreatedAt: today.Add(-time.Hour)},
	)
	wantGists(t, "the prompt", s.prompt("why do the auditors want us to round half to even?").Hits, rounding)
	wantGists(t, "the brief", s.brief().Hits, rounding, connections)
}

func TestTheTagsOfCaptureMatchNothing(t *testing.T) {
	s := newShop(t, storetest.SQLite(t), "shop")
	const gist = "Uploads are retried three times."
	s.put(memory.Memory{Gist: gist, Tags: append(extract.Tags(memory.TypeLearning, memory.TriggerImplementation, "shop"), "gateway")})
	for _, query := range []string{"add smart ingest", "auto-captured", "shop", "learning implementation"} {
		wantText(t, s.prompt(query).Text)
		wantGists(t, query, s.search(query))
	}
	wantGists(t, "a tag of the user's", s.search("gateway"), gist)
}

func TestMemoriesThatCannotBeInjectedHideNone(t *testing.T) {
	inBoth(t, func(t *testing.T, s *shop) {
		s.scene.DryRun = true
		live := memory.Memory{
			Gist: "The Kafka consumer in queue.go rebalances whenever a commit is slow.", Type: memory.TypeDecision, Signature: "rebalance",
		}
		s.put(live)
		others := make([]memory.Memory, 200)
		for i := range others {
			others[i] = live
			others[i].ID, others[i].Gist = fmt.Sprint("other ", i), fmt.Sprint("The Kafka consumer in queue.go rebalances, case ", i)
			others[i].Status = []memory.Status{memory.StatusRetired, memory.StatusActive}[i%2]
		}
		s.put(others...)
		storetest.Write(t, s.Store, func(tx *store.Tx) (err error) { // half are taken back only later
			for _, m := range others {
				m.ProjectID, m.Status = s.project.ID, memory.StatusSuperseded
				err = errors.Join(err, tx.SetMemoryState(t.Context(), m))
			}
			return err
		})
		wantGists(t, "the prompt", s.prompt("why does the Kafka consumer rebalance?").Hits, live.Gist)
		wantGists(t, "the edit", s.edit("queue.go").Hits, live.Gist)
		wantGists(t, "the failure", s.fail("rebalance").Hits, live.Gist)
		if hits := s.query(recall.Query{Text: "kafka", Filter: store.Filter{Statuses: memory.Statuses()}}); len(hits) != 1+len(others) {
			t.Errorf("a search of every status found %d", len(hits))
		}

		s.fill(300, 12)
		for range 20 {
			s.put(memory.Memory{Gist: "Kafka consumer rebalance", Type: memory.TypePattern, Status: memory.StatusDraft})
		}
		wantGists(t, "the prompt, behind patterns", s.prompt("why does the Kafka consumer rebalance when a commit is slow?").Hits, live.Gist)
	})
}
