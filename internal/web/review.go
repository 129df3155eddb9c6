package web

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/retain"
	"github.com/tacit/tacit/internal/store"
)

// The ids of the steps that can be undone travel in the address, the latest last, so that no server has to remember them.
const undoSteps = 20

type reviewPage struct {
	Items []retain.ReviewItem
	Total int
	// The drafts that only count edits are folded into a line. The recent ones have a queue of their own, with an item for each file.
	EditCounts, EditedFiles int

	Open     int // the position of the draft that is shown in full
	Editor   *editor
	Writable bool // some of the items are
	Pager    pager
}

// Act is the address of a change that leads back to this place in the queue.
func (p reviewPage) Act(v *visit, path string, at int) string {
	return v.Link(path, "page", p.Pager.Number, "at", at, "edits", v.Field("edits"), "undo", v.Field("undo"))
}

func (d *Dashboard) review(v *visit) error { return d.showReview(v, http.StatusOK, nil) }

func (d *Dashboard) showReview(v *visit, status int, form *editor) error {
	number, err := v.pageNumber(lastPage)
	if err != nil {
		return err
	}
	page := reviewPage{Editor: form}
	if err := d.addQueue(v, &page, (number-1)*pageSize); err != nil {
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

func (d *Dashboard) addQueue(v *visit, page *reviewPage, offset int) (err error) {
	service := d.retain(v)
	if v.Field("edits") != "" {
		page.Items, page.Total, err = service.EditCountPage(v.ctx, v.scope(), pageSize, offset)
		return err
	}
	if page.Items, page.Total, err = service.ReviewPage(v.ctx, v.scope(), pageSize, offset); err != nil {
		return err
	}
	if page.EditCounts, err = d.store.CountEditCounts(v.ctx, store.Filter{Scope: v.scope()}); err != nil {
		return err
	}
	_, page.EditedFiles, err = service.EditCountPage(v.ctx, v.scope(), 0, 0)
	return err
}

func (d *Dashboard) approve(v *visit) error {
	return d.decide(v, "Approved", retain.Service.Approve, v.r.PostForm["id"], "")
}

func (d *Dashboard) reject(v *visit) error {
	return d.decide(v, "Rejected", retain.Service.Reject, v.r.PostForm["id"], "")
}

type decision func(retain.Service, context.Context, ...string) ([]memory.Memory, error)

// decide approves or rejects drafts in one step. The notice opens with verb and ends with remark.
func (d *Dashboard) decide(v *visit, verb string, decide decision, asked []string, remark string) error {
	selected, err := d.selected(v, asked)
	if err != nil {
		return err
	}
	var ids []string
	for _, m := range selected {
		if m.Status == memory.StatusDraft { // a page left open must not overturn a later decision
			ids = append(ids, m.ID)
		}
	}
	steps := strings.Fields(v.Field("undo"))
	if len(ids) == 0 {
		return d.backToQueue(v, "Nothing changed: no draft was selected, or it has been reviewed already.", steps, "")
	}
	service := d.retain(v)
	service.Step = memory.NewID()
	changed, err := decide(service, v.ctx, ids...)
	if err != nil {
		return err
	}
	decided := slices.DeleteFunc(changed, func(m memory.Memory) bool { return m.Status == memory.StatusSuperseded })
	return d.backToQueue(v, verb+" "+drafts(len(decided))+"."+remark, append(steps, service.Step), "")
}

// drafts is all that a notice says of them: it is a cookie, which other ports of the host can read.
func drafts(n int) string { return count(n, "draft", "drafts") }

func (d *Dashboard) backToQueue(v *visit, notice string, steps []string, open string) error {
	undo := strings.Join(steps[max(0, len(steps)-undoSteps):], " ")
	return v.done(notice, v.Link("/review", "edits", v.Field("edits"), "page", v.Field("page"), "at", v.Field("at"), "undo", undo, "open", open)+"#current")
}

// undo takes back the latest step. One whose drafts have all been forgotten is passed over.
func (d *Dashboard) undo(v *visit) error {
	steps := strings.Fields(v.Field("undo"))
	if len(steps) == 0 {
		return retain.ErrNothingToUndo
	}
	steps = steps[max(0, len(steps)-undoSteps):]
	remark := ""
	for i, step := range slices.Backward(steps) {
		undone, left, err := d.retain(v).UndoStep(v.ctx, step, v.CanWrite)
		switch {
		case err != nil:
			return err
		case len(undone) > 0 && left > 0:
			remark += " Left alone: " + drafts(left) + " that changed since."
			fallthrough
		case len(undone) > 0:
			return d.backToQueue(v, "Brought back "+drafts(len(undone))+"."+remark, steps[:i], undone[0].ID)
		case left > 0:
			return d.backToQueue(v, "That step cannot be undone, because its memory has changed since.", steps[:i], "")
		}
		remark = " The step after it was about a memory that is now forgotten."
	}
	return d.backToQueue(v, "There is nothing to undo: that memory has been forgotten.", nil, "")
}

// editDraft saves a draft's corrections, and approves it if asked to.
func (d *Dashboard) editDraft(v *visit, m memory.Memory) error {
	notice, refused, err := d.save(v, m)
	switch {
	case err != nil:
		return err
	case refused != nil:
		return d.showReview(v, http.StatusBadRequest, refused)
	case m.Status == memory.StatusActive:
		return d.backToQueue(v, notice+" It had been approved meanwhile.", strings.Fields(v.Field("undo")), "")
	case m.Status != memory.StatusDraft:
		notice += fmt.Sprintf(" But it was %s meanwhile, and is not approved. Restore it if you want it after all.", m.Status)
		return v.done(notice, v.Link(memoryPath(m.ID), "back", v.Link("/review", "undo", v.Field("undo"))))
	case v.Field("approve") != "":
		return d.decide(v, "Saved and approved", retain.Service.Approve, []string{m.ID}, strings.TrimPrefix(notice, "Saved."))
	}
	v.r.Form.Del("edits") // in a person's words, it is an edit count no longer
	return d.backToQueue(v, notice, strings.Fields(v.Field("undo")), m.ID)
}
