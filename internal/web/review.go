package web

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"strings"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/retain"
	"github.com/tacit/tacit/internal/team/access"
)

// The steps that can be undone travel in the address, the latest last, so that no server has to remember them.
// A step is a memory of each project that it changed.
const (
	undoSteps     = 20
	stepSeparator = " "
	idSeparator   = ","
)

type reviewPage struct {
	Items    []retain.ReviewItem
	Total    int
	Open     int // the position of the draft that is shown in full
	Editor   *editor
	Writable bool // some of the items are
	Pager    pager
}

// Act is the address of a change that leads back to this place in the queue.
func (p reviewPage) Act(v *visit, path string, at int) string {
	return v.Link(path, "page", p.Pager.Number, "at", at, "undo", v.Field("undo"))
}

func (d *Dashboard) review(v *visit) error { return d.showReview(v, http.StatusOK, nil) }

func (d *Dashboard) showReview(v *visit, status int, form *editor) error {
	number, err := v.pageNumber(lastPage)
	if err != nil {
		return err
	}
	page := reviewPage{Editor: form}
	if page.Items, page.Total, err = d.retain(v).ReviewPage(v.ctx, v.scope(), pageSize, (number-1)*pageSize); err != nil {
		return err
	}
	if len(page.Items) == 0 && number > 1 { // its last draft has just gone
		return v.redirect(v.Here("page", max(1, (page.Total+pageSize-1)/pageSize), "at", ""))
	}
	page.Pager = v.pager(number, number*pageSize < page.Total && number < lastPage)
	at, _ := strconv.Atoi(v.Field("at")) // the first, unless it is a number
	page.Open = max(0, min(at, len(page.Items)-1))
	for i, item := range page.Items {
		writable := v.CanWrite(item.ProjectID)
		page.Writable = page.Writable || writable
		if form == nil && writable && item.ID == v.Field("edit") {
			page.Editor = new(editorOf(item.Memory))
		}
		if item.ID == v.Field("open") || page.Editor != nil && item.ID == page.Editor.ID {
			page.Open = i
		}
	}
	if form != nil && (len(page.Items) == 0 || page.Items[page.Open].ID != form.ID) { // somebody else has reviewed it
		return v.render(status, "edit", "Edit a memory", form)
	}
	return v.render(status, "review", "Review", page)
}

func (d *Dashboard) approve(v *visit) error {
	return d.decide(v, "Approved", d.retain(v).Approve, v.r.PostForm["id"])
}

func (d *Dashboard) reject(v *visit) error {
	return d.decide(v, "Rejected", d.retain(v).Reject, v.r.PostForm["id"])
}

type decision func(ctx context.Context, ids ...string) ([]memory.Memory, error)

func (d *Dashboard) decide(v *visit, verb string, decide decision, asked []string) error {
	if len(asked) > pageSize {
		return memory.InvalidError(fmt.Sprintf("at most %d drafts can be reviewed at once", pageSize))
	}
	var ids []string
	for _, id := range asked {
		m, err := d.findMemory(v, access.Write, id)
		if err != nil {
			return err
		}
		if m.Status == memory.StatusDraft { // a page left open must not overturn a later decision
			ids = append(ids, m.ID)
		}
	}
	steps := strings.Fields(v.Field("undo"))
	if len(ids) == 0 {
		return d.backToQueue(v, "Nothing changed: no draft was selected, or it has been reviewed already.", steps, "")
	}
	changed, err := decide(v.ctx, ids...)
	if err != nil {
		return err
	}
	var step []string
	seen := map[int64]bool{}
	for _, m := range changed {
		if !seen[m.ProjectID] {
			seen[m.ProjectID], step = true, append(step, m.ID)
		}
	}
	return d.backToQueue(v, verb+" "+subjectOf(changed), append(steps, strings.Join(step, idSeparator)), "")
}

// subjectOf quotes no text: a notice is a cookie, which other ports of the host can read.
func subjectOf(changed []memory.Memory) string { return count(len(changed), "draft.", "drafts.") }

func (d *Dashboard) backToQueue(v *visit, notice string, steps []string, open string) error {
	undo := strings.Join(steps[max(0, len(steps)-undoSteps):], stepSeparator)
	return v.done(notice, v.Link("/review", "page", v.Field("page"), "at", v.Field("at"), "undo", undo, "open", open)+"#current")
}

func (d *Dashboard) undo(v *visit) error {
	steps := strings.Fields(v.Field("undo"))
	if len(steps) == 0 {
		return retain.ErrNothingToUndo
	}
	var undone []memory.Memory
	for _, id := range list(steps[len(steps)-1], idSeparator) {
		m, err := d.findMemory(v, access.Write, id)
		if err != nil {
			return err
		}
		changed, err := d.retain(v).Undo(v.ctx, m.ID)
		if err != nil && !errors.Is(err, retain.ErrNothingToUndo) {
			return err
		}
		undone = append(undone, changed...)
	}
	if steps = steps[:len(steps)-1]; len(undone) == 0 {
		return d.backToQueue(v, "That step cannot be undone, because its memory has changed since.", steps, "")
	}
	return d.backToQueue(v, "Brought back "+subjectOf(undone), steps, undone[0].ID)
}

// editDraft saves a draft's corrections, and approves it if asked to.
func (d *Dashboard) editDraft(v *visit, m memory.Memory) error {
	refused, err := d.save(v, m)
	switch {
	case err != nil:
		return err
	case refused != nil:
		return d.showReview(v, http.StatusBadRequest, refused)
	case v.Field("approve") != "" && m.Status == memory.StatusDraft:
		return d.decide(v, "Saved and approved", d.retain(v).Approve, []string{m.ID})
	}
	return d.backToQueue(v, "Saved.", strings.Fields(v.Field("undo")), m.ID)
}
