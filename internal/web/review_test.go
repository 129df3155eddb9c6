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
		for i, part := range slices.Collect(slices.Chunk(queue, 25)) {
			pattern := "(?s)(queue)"
			for _, item := range part {
				pattern += `.*form="bulk" name="id" value="` + item.ID
			}
			v.get(fmt.Sprint("/review?page=", i+1)).shows(fmt.Sprintf("Review %d ", len(queue)), fmt.Sprintf("%d drafts are waiting", len(queue))).find(pattern)
		}
		v.get("/review?page=9").follow().shows("Page 3")
	})
}
