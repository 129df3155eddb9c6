package web_test

import (
	"fmt"
	"net/http"
	"slices"
	"testing"
	"time"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/retain"
	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/internal/store/storetest"
)

func (a answer) undo() answer {
	a.v.Helper()
	return a.v.post(a.find(`class="toast" method="post" action="([^"]*)"`)).follow()
}

func TestUndoTakesBackAStepAcrossProjects(t *testing.T) {
	onBoth(t, func(_ *testing.T, s *site) {
		ids := append(s.drafts("shop", "One", "Two"), s.drafts("blog", "Three", "Four")...)
		v := s.owner()
		page := v.post("/review/reject", "id", ids[3]).follow().shows("Rejected 1 draft.")
		page = v.post(page.find(`id="bulk"[^>]* action="([^"]*)"`), "id", ids[0], "id", ids[1], "id", ids[2]).follow().shows("Approved 3 drafts.", "Nothing to review")
		v.post("/review/reject", "id", ids[0]).follow().shows("Nothing changed") // from a page that was left open
		s.wantStatuses(ids, "active active active rejected")
		page = page.undo().shows("Brought back 3 drafts.")
		s.wantStatuses(ids, "draft draft draft rejected")
		page.undo().hides("undo=")
		s.wantStatuses(ids, "draft draft draft draft")
		v.post("/review/undo").is(http.StatusBadRequest)
	})
}

func TestUndoLeavesALaterChangeAlone(t *testing.T) {
	onBoth(t, func(_ *testing.T, s *site) {
		ids, v := s.drafts("shop", "One", "Two", "Three"), s.owner()
		page := v.post("/review/approve", "id", ids[0]).follow()
		v.post("/memories/"+ids[0]+"/state", "do", "pin").follow()
		page.undo().shows("cannot be undone")
		s.wantStatuses(ids, "active draft draft")
	})
}

func TestPagesOfTheQueueAreTheCommandsQueue(t *testing.T) {
	onBoth(t, func(t *testing.T, s *site) {
		var drafts []memory.Memory
		for i := range 56 {
			drafts = append(drafts, memory.Memory{
				Content: fmt.Sprint("Draft ", i), Type: memory.Types()[i%7], Status: memory.StatusDraft, SourceRef: fmt.Sprint("session-", i),
				Files: []string{fmt.Sprint("file", i%3)}, CreatedAt: time.Now().AddDate(0, 0, -i),
			})
		}
		s.put("shop", drafts...)
		service, v := retain.Service{Store: s.store}, s.owner()
		queue, err := service.ReviewQueue(t.Context(), store.Scope{})
		s.must(err)
		editCounts := slices.IndexFunc(queue, retain.ReviewItem.IsEditCount)
		v.get("/review?edits=1").shows(fmt.Sprint(len(queue)-editCounts, " files")).find(`name="id" value="(` + queue[editCounts].ID + `)`)
		queue = queue[:editCounts]
		for i, part := range slices.Collect(slices.Chunk(queue, 25)) {
			pattern := "(?s)(queue)"
			for _, item := range part {
				pattern += `.*form="bulk" name="id" value="` + item.ID
			}
			v.get(fmt.Sprint("/review?page=", i+1)).shows(fmt.Sprintf("Review %d ", len(queue)), fmt.Sprintf("%d drafts are waiting", len(queue))).find(pattern)
		}
		v.get("/review?page=9").follow().shows("Page 2")
	})
}

func TestUndoBringsBackWhatHasNotChangedSince(t *testing.T) {
	onBoth(t, func(_ *testing.T, s *site) {
		ids, v := s.drafts("shop", "One", "Two", "Three"), s.owner()
		page := v.post("/review/approve", "id", ids[0], "id", ids[1], "id", ids[2]).follow()
		v.post("/memories/"+ids[0]+"/state", "do", "retire").follow()
		page.undo().shows("Brought back 2 drafts. Left alone: 1 draft")
		s.wantStatuses(ids, "retired draft draft")
	})
}

func TestUndoPassesOverAForgottenDraft(t *testing.T) {
	onBoth(t, func(_ *testing.T, s *site) {
		ids, v := s.drafts("shop", "One", "Two", "Three"), s.owner()
		page := v.post("/review/approve", "id", ids[0]).follow()
		page = v.post(page.find(`formaction="([^"]*)"`), "id", ids[1]).follow().shows("Rejected 1 draft.")
		v.post("/memories/" + ids[1] + "/forget").follow()
		page.undo().shows("Brought back 1 draft.", "now forgotten").hides("undo=")
		s.wantStatuses(ids[:1], "draft")
		v.post("/review/approve", "id", ids[1], "id", ids[2]).follow().shows("Approved 1 draft.")
	})
}

func TestSavingADraftThatWasReviewedMeanwhileSaysSo(t *testing.T) {
	s := newSite(t, storetest.SQLite(t))
	ids, v := s.drafts("shop", "One", "Two"), s.owner()
	first, second := v.editing(ids[0], "title", "Mine", "approve", "1"), v.editing(ids[1], "title", "Mine too", "approve", "1")
	v.post("/review/reject", "id", ids[0])
	v.post("/review/approve", "id", ids[1])
	v.post("/review/edit/"+ids[0], first...).follow().shows("it was rejected meanwhile, and is not approved", "Mine", "Restore", "← Review")
	v.post("/review/edit/"+ids[1], second...).follow().shows("It had been approved meanwhile")
	s.wantStatuses(ids, "rejected active")
}

func TestSavingAForgottenDraftKeepsWhatWasTyped(t *testing.T) {
	s := newSite(t, storetest.SQLite(t))
	id, v := s.drafts("shop", "One", "Two")[0], s.owner()
	form := v.editing(id, "gist", "My own gist", "content", "My careful words", "approve", "1")
	v.post("/memories/" + id + "/forget")
	for _, path := range []string{"/review/edit/" + id, "/memories/" + id + "/edit"} {
		v.post(path, form...).is(http.StatusNotFound).shows("was forgotten while you edited it", "My careful words", "My own gist", "Remember")
	}
}

// editCounts stores a draft for each file that says only that it was edited, each a day older than the last.
func (s *site) editCounts(project string, daysAgo int, files ...string) []string {
	drafts := make([]memory.Memory, len(files))
	for i, file := range files {
		drafts[i] = memory.Memory{
			Content: fmt.Sprintf("%s was edited %d times.", file, 3+i), Type: memory.TypePattern, Trigger: memory.TriggerIterativeEdits,
			Status: memory.StatusDraft, Files: []string{file}, SourceRef: fmt.Sprint("session ", i), CreatedAt: time.Now().AddDate(0, 0, -daysAgo-i),
		}
	}
	return s.put(project, drafts...)
}

func TestEditingAndApprovingAGroupLeavesOneMemory(t *testing.T) {
	onBoth(t, func(_ *testing.T, s *site) {
		ids, v := s.editCounts("shop", 0, "cart.go", "cart.go", "cart.go"), s.owner()
		page := v.post("/review/edit/"+ids[0]+"?edits=1", v.editing(ids[0], "content", "cart.go rounds once, at the end.", "approve", "1")...).follow()
		page.shows("Saved and approved 1 draft.")
		v.get("/memories").shows("1 memory", "rounds once").hides("was edited")
		page.undo()
		s.wantStatuses(ids, "draft draft draft")
	})
}

func TestEditCountsAreFoldedAndTheCountsAgree(t *testing.T) {
	onBoth(t, func(_ *testing.T, s *site) {
		s.editCounts("shop", 0, "cart.go", "cart.go", "tax.go")
		s.editCounts("shop", 40, "old.go")
		s.drafts("shop", "Rounding in cart.go")
		s.put("shop", memory.Memory{Content: "Old", Type: memory.TypeSolution, CreatedAt: time.Now().AddDate(0, 0, -50)})
		const folded = "Left out: 4 drafts only say how often a file was edited."
		v := s.owner()
		overview := v.get("/").shows("Review 1 ", "Memories 2 1 from this period", "Drafts waiting 1 besides 4 that only count edits", "by day solution 1 ")
		v.get(overview.find(`class="type solution" href="([^"]*)"`)).shows("1 memory,")
		v.get("/memories").shows("2 memories", folded).hides("edited 3 times")
		v.get("/memories?q=cart").shows("1 memory", "Left out: 2 drafts")
		list := v.get("/memories?status=draft").shows("1 memory", folded)
		v.get(list.find(`href="([^"]*)">List them`)).shows("4 memories", "old.go was edited").hides("Left out")
		review := v.get("/review").shows("1 draft is waiting", folded).hides("edited 3 times")
		v.get(review.find(`href="([^"]*)">Go through the 2 files`)).shows("cart.go was edited", "2 sessions", "tax.go").hides("old.go")
	})
}

func TestManyEditCountsAreSearchedOnlyOnRequest(t *testing.T) {
	s := newSite(t, storetest.SQLite(t))
	files := []string{"cart.go"}
	for i := range 200 {
		files = append(files, fmt.Sprintf("part%d.go", i))
	}
	s.editCounts("shop", 0, files...)
	v := s.owner()
	list := v.get("/memories?q=cart").shows("Not searched: 201 drafts")
	v.get(list.find(`href="([^"]*)">Search them`)).shows("1 memory", "cart.go was edited")
}
