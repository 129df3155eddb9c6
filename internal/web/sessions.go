package web

import (
	"errors"
	"net/http"
	"slices"

	"github.com/tacit/tacit/internal/activity/insight"
	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/store"
)

const (
	lastSessionPage = 10000
	sessionMemories = 500
	summarisedFixes = 8
)

type sessionsPage struct {
	Sessions []store.SessionDigest
	Filtered bool
	Agents   []string // to filter by
	Pager    pager
}

func (d *Dashboard) sessions(v *visit) error {
	number, err := v.pageNumber(lastSessionPage)
	if err != nil {
		return err
	}
	filter := store.SessionFilter{
		Scope: v.scope(), Text: v.Field("q"), Agent: v.Field("agent"), Limit: pageSize + 1, Offset: (number - 1) * pageSize,
		WithMemories: v.Field("with") == "memories", WithFixes: v.Field("with") == "fixes",
	}
	if v.Field("with") != "" && !filter.WithMemories && !filter.WithFixes {
		return memory.InvalidError("sessions can be listed with memories, or with fixes")
	}
	if filter.Since, filter.Until, err = v.days(); err != nil {
		return err
	}
	found, err := d.store.SessionDigests(v.ctx, filter)
	if err != nil {
		return err
	}
	page := sessionsPage{
		Sessions: found[:min(len(found), pageSize)], Filtered: v.filtered() || filter.Text != "", Pager: v.pager(number, len(found) > pageSize),
	}
	if page.Agents, err = d.agents(v, nil); err != nil {
		return err
	}
	return v.render(http.StatusOK, "sessions", "Sessions", page)
}

type sessionPage struct {
	memory.Session
	Steps       []step
	Repairs     []repair
	MoreRepairs int    // that only the timeline shows
	Found       *event // the one that the address asks for
	Writable    bool
	Pager       pager

	visit *visit
}

// Reach is the address of an event, on this page or another.
func (p sessionPage) Reach(e *event) string {
	if e.Page == p.Pager.Number {
		return "#" + e.Anchor
	}
	return p.visit.Link(sessionPath(p.ID), "page", e.Page, "back", p.visit.Field("back")) + "#" + e.Anchor
}

func (d *Dashboard) session(v *visit) error {
	session, err := d.store.FindSession(v.ctx, v.Who.Scope(), v.r.PathValue("id"))
	if err != nil {
		return err
	}
	h, err := d.history(v, session)
	if err != nil {
		return err
	}
	steps, pages := h.timeline(), 1
	if len(steps) > 0 {
		pages = steps[len(steps)-1].Page
	}
	number, err := v.pageNumber(pages)
	if err != nil {
		return err
	}
	session.Title = insight.Title(h.Turns[:min(len(h.Turns), insight.TitleTurns)])
	page := sessionPage{Session: session, Writable: v.CanWrite(session.ProjectID), visit: v}
	for _, s := range steps {
		if s.ID != "" && s.ID == v.Field("turn") && !s.Continued {
			number = s.Page
		}
		for _, e := range s.Events {
			if e.CallID == v.Field("call") {
				number, page.Found = e.Page, e
			}
			page.Repairs = append(page.Repairs, e.Repairs...)
		}
	}
	page.MoreRepairs = max(0, len(page.Repairs)-summarisedFixes)
	page.Repairs = page.Repairs[:len(page.Repairs)-page.MoreRepairs]
	page.Steps, page.Pager = slices.DeleteFunc(steps, func(s step) bool { return s.Page != number }), v.pager(number, number < pages)
	return v.render(http.StatusOK, "session", "Session "+memory.ShortSessionID(session.ID), page)
}

func (d *Dashboard) history(v *visit, session memory.Session) (h history, err error) {
	var errs [4]error
	h.SessionID = session.ID
	h.Turns, errs[0] = d.store.Turns(v.ctx, session.ID)
	h.Occurrences, errs[1] = d.store.Occurrences(v.ctx, session.ID)
	h.memories, errs[2] = d.store.MemoriesOfSession(v.ctx, session, sessionMemories)
	h.injections, errs[3] = d.store.SessionInjections(v.ctx, session.ID)
	return h, errors.Join(errs[:]...)
}

func (d *Dashboard) promote(v *visit) error {
	session, err := d.store.FindSession(v.ctx, v.Who.Scope(), v.r.PathValue("id"))
	if err != nil {
		return err
	}
	if err := v.mustWrite(session.ProjectID); err != nil {
		return err
	}
	draft, err := d.retain(v).PromoteEvent(v.ctx, session.ID, v.Field("event"))
	if err != nil {
		return err
	}
	notice := "This is the event's draft. Correct it if need be, then approve it."
	if draft.Status != memory.StatusDraft {
		notice = "The event has been promoted before. This is its memory."
	}
	return v.done(notice, v.Link(memoryPath(draft.ID)))
}
