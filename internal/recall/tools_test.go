package recall_test

import (
	"testing"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/privacy"
	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/internal/store/storetest"
)

func (s *shop) fixed(fix memory.Fix) {
	fix.ID, fix.ProjectID, fix.SessionID = memory.NewID(), s.project.ID, "then"
	storetest.Write(s.t, s.Store, func(tx *store.Tx) error { return tx.PutFix(s.t.Context(), new(privacy.Scrubber).Fix(fix)) })
}

func TestFailureGetsTheLatestFixesOfTheSameErrorInThisProject(t *testing.T) {
	inBoth(t, func(t *testing.T, s *shop) {
		s.fixed(memory.Fix{Signature: "undefined", Remedy: "Long ago.", At: today.Add(-9 * day)})
		s.fixed(memory.Fix{Signature: "undefined", Remedy: "Edit the query.", At: today.Add(-3 * day)})
		s.fixed(memory.Fix{Signature: "undefined", Remedy: "Run sqlc.", At: today.Add(-2 * day)})
		s.fixed(memory.Fix{Signature: "undefined", Remedy: "Run sqlc.", At: today.Add(-day)})
		wantText(t, s.fail("another").Text)
		wantText(t, s.fail("").Text)
		wantText(t, newShop(t, s.Store, "blog").fail("undefined").Text)
		refused := memory.Occurrence{Signature: "undefined"}
		refused.Incidental = true
		wantText(t, s.must(s.ForFailure(t.Context(), s.scene, refused)).Text)
		wantGists(t, "the failure", s.fail("undefined").Hits, "Run sqlc.", "Edit the query.")
		wantText(t, s.fail("undefined").Text)
	})
}

func TestAFixFollowsItsDraft(t *testing.T) {
	inBoth(t, func(t *testing.T, s *shop) {
		s.scene.DryRun = true
		draft := s.put(memory.Memory{Gist: "It failed.", Type: memory.TypeSolution, Status: memory.StatusDraft, Signature: "total"})
		s.fixed(memory.Fix{Signature: "total", Remedy: "Round first.", MemoryID: draft.ID, At: draft.CreatedAt})
		wantText(t, s.fail("total").Text, "["+memory.ShortID(draft.ID)+"] solution, unreviewed, 1 day ago: Round first.\n"+memory.WrapperClose)

		draft.Gist, draft.Status, draft.Vouched = "Use cents.", memory.StatusActive, true
		s.put(draft)
		wantText(t, s.fail("total").Text, "solution, 1 day ago: Use cents.\n"+memory.WrapperClose)

		draft.Status = memory.StatusRejected
		s.put(draft)
		wantText(t, s.fail("total").Text)
	})
}

func TestEditGetsWhatIsTiedToItsFile(t *testing.T) {
	inBoth(t, func(t *testing.T, s *shop) {
		const touched, named, rule, pitfall = "Jobs are rows.", "ledger.go stays append-only.", "Never edit db/models.go by hand.", "It broke twice."
		s.scene.DryRun, s.scene.Root = true, ""
		s.put(
			memory.Memory{Gist: touched, Type: memory.TypeDecision, Files: []string{"jobs/queue.go"}},
			memory.Memory{Gist: "A sweep.", Type: memory.TypeDecision, Files: []string{"jobs/queue.go", "a.go", "b.go", "c.go"}},
			memory.Memory{Gist: named, Type: memory.TypeDecision, Files: []string{"books/ledger.go"}},
			memory.Memory{Gist: rule, Type: memory.TypeContext, Trigger: memory.TriggerImportant},
			memory.Memory{Gist: pitfall, Type: memory.TypePitfall, Status: memory.StatusDraft, Files: []string{"my docs/Größe.md"}},
			memory.Memory{Gist: "cart.go sums prices.", Files: []string{"cart.go"}},
		)
		for file, want := range map[string][]string{
			"jobs/queue.go": {touched}, `jobs\queue.go`: {touched}, "books/ledger.go": {named}, "db/models.go": {rule}, "my docs/Größe.md": {pitfall},
			"mail/queue.go": nil, "old/ledger.go": nil, "api/models.go": nil, "cart.go": nil, "": nil,
		} {
			wantGists(t, file, s.edit(file).Hits, want...)
		}
	})
}
