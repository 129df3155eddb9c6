package web

import (
	"errors"
	"net/http"
	"slices"
	"strings"

	"github.com/tacit/tacit/internal/app"
	"github.com/tacit/tacit/internal/evidence"
	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/retain"
	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/internal/team/access"
)

const shownInjections = 8

// withMemory finds the memory that the path names, if the visitor may see it and has the right on it.
func (d *Dashboard) withMemory(right access.Right, page func(*visit, memory.Memory) error) func(*visit) error {
	return func(v *visit) error {
		m, err := d.findMemory(v, right, v.r.PathValue("id"))
		if err != nil {
			return err
		}
		return page(v, m)
	}
}

func (d *Dashboard) findMemory(v *visit, right access.Right, id string) (memory.Memory, error) {
	m, err := d.store.FindMemory(v.ctx, v.Who.Scope(), id)
	if err == nil && right == access.Write {
		err = v.mustWrite(m.ProjectID)
	}
	return m, err
}

type memoryPage struct {
	memory.Memory
	Prompt, Text string // the two halves of a captured turn; only Text for anything else
	Checked      bool   // there is a worktree to tell staleness by

	Repeated *retain.RepeatedRule // if it is a rule that other projects have too

	HasSession     bool
	Turn           memory.Turn
	Successor      []memory.Memory // at most one
	KeptTurn       []memory.Memory // at most one
	Notes          []memory.Memory
	Replaced       []memory.Memory
	Injections     []store.Injection
	MoreInjections bool
	History        []retain.Entry // newest first
	NotBriefed     string         // why, although it is pinned
}

func (d *Dashboard) showMemory(v *visit, m memory.Memory) (err error) {
	root := d.options.Workspace(v.project(m.ProjectID)).Root
	m.Stale = evidence.Stale(root, m)
	page := memoryPage{Memory: m, Checked: root != ""}
	page.Prompt, page.Text = halves(m)
	if err := errors.Join(d.addSource(v, &page), d.addLineage(v, &page)); err != nil {
		return err
	}
	if page.Injections, err = d.store.InjectionsOf(v.ctx, m.ID, shownInjections+1); err != nil {
		return err
	}
	page.MoreInjections = len(page.Injections) > shownInjections
	page.Injections = slices.DeleteFunc(page.Injections[:min(len(page.Injections), shownInjections)],
		func(i store.Injection) bool { return v.project(i.ProjectID).ID == 0 })
	history, err := d.retain(v).History(v.ctx, m.ID)
	if err != nil {
		return err
	}
	page.History = retain.Entries(history, m)
	slices.Reverse(page.History)
	if m.Type == memory.TypeRule && !v.Server {
		if page.Repeated, err = d.app(Workspace{}).RepeatsOf(v.ctx, m.ID); err != nil {
			return err
		}
	}
	if m.Pinned && m.Live() {
		check, err := d.checkPin(v, m)
		if err != nil {
			return err
		}
		page.NotBriefed = check.WhyNot
	}
	return v.render(http.StatusOK, "memory", m.Title, page)
}

// halves parts what the user asked from what was answered, so that each is Markdown of its own.
func halves(m memory.Memory) (prompt, text string) {
	text = m.Reply()
	if text == "" {
		return "", m.Content
	}
	prompt = strings.TrimSuffix(strings.TrimSuffix(m.Content, text), memory.ReplyLabel)
	return strings.TrimSpace(strings.TrimPrefix(prompt, memory.PromptLabel)), text
}

// addSource looks only in the memory's own project, because a client may name any source.
func (d *Dashboard) addSource(v *visit, page *memoryPage) error {
	session, err := d.store.SessionRecord(v.ctx, page.SourceRef)
	if err != nil || session.ProjectID != page.ProjectID || session.State == store.SessionOff {
		return unlessNotFound(err)
	}
	turns, err := d.store.Turns(v.ctx, session.ID)
	if i := slices.IndexFunc(turns, func(t memory.Turn) bool { return t.ID == page.TurnID }); i >= 0 {
		page.Turn = turns[i]
	}
	page.HasSession = true
	return err
}

func (d *Dashboard) addLineage(v *visit, page *memoryPage) error {
	if err := d.addKin(v, page); err != nil {
		return err
	}
	replaced, err := d.store.SupersededBy(v.ctx, page.ID)
	page.Replaced = slices.DeleteFunc(replaced, func(m memory.Memory) bool { return v.project(m.ProjectID).ID == 0 })
	if err != nil || page.SupersededBy == "" {
		return err
	}
	successor, err := d.findMemory(v, access.Read, page.SupersededBy)
	if err == nil {
		page.Successor = []memory.Memory{successor}
	}
	return unlessNotFound(err)
}

// addKin finds the archived turn that a note was taken from, or the notes taken from a turn.
func (d *Dashboard) addKin(v *visit, page *memoryPage) error {
	notes, err := d.store.NotesOf(v.ctx, page.ID)
	page.Notes = slices.DeleteFunc(notes, func(m memory.Memory) bool { return v.project(m.ProjectID).ID == 0 })
	if err != nil || page.KeptTurnID == "" {
		return err
	}
	turn, err := d.findMemory(v, access.Read, page.KeptTurnID)
	if err == nil {
		page.KeptTurn = []memory.Memory{turn}
	}
	return unlessNotFound(err)
}

func unlessNotFound(err error) error {
	if errors.Is(err, store.ErrNotFound) {
		return nil
	}
	return err
}

func (d *Dashboard) changeState(v *visit, m memory.Memory) (err error) {
	service, notice := d.retain(v), ""
	switch v.Field("do") {
	case "pin":
		notice, err = d.pin(v, m)
	case "unpin":
		_, err = service.Pin(v.ctx, m.ID, false)
		notice = "Unpinned."
	case "approve":
		_, err = service.Approve(v.ctx, m.ID)
		notice = "Approved."
	case "reject":
		_, err = service.Reject(v.ctx, m.ID)
		notice = "Rejected."
	case "retire":
		_, err = service.Retire(v.ctx, m.ID)
		notice = "Retired."
	case "restore":
		_, err = service.Restore(v.ctx, m.ID)
		notice = "Restored. It can be found and injected again."
	default:
		err = memory.InvalidError("a memory can be pinned, unpinned, approved, rejected, retired or restored")
	}
	if err != nil {
		return err
	}
	if v.Field("stay") != "" { // the button was in a list
		return v.done(notice, v.Back())
	}
	return v.done(notice, v.Onward(memoryPath(m.ID)))
}

// pin promises only what the next brief bears out.
func (d *Dashboard) pin(v *visit, m memory.Memory) (notice string, err error) {
	notice = "Pinned"
	if m.Status == memory.StatusDraft {
		notice = "Approved and pinned"
	}
	if m, err = d.retain(v).Pin(v.ctx, m.ID, true); err != nil {
		return "", err
	}
	check, err := d.checkPin(v, m)
	switch {
	case check.WhyNot != "":
		return notice + ", but it is not in the brief: " + check.WhyNot + ".", err
	case check.Crowded != "":
		return notice + ". It is in the brief, but there are " + check.Crowded + ".", err
	}
	return notice + ". It is in the brief that opens each session.", err
}

func (d *Dashboard) checkPin(v *visit, m memory.Memory) (app.PinCheck, error) {
	project := v.project(m.ProjectID)
	if m.Scope == memory.ScopePersonal && len(v.Workplaces()) > 0 {
		project = v.oneProject()
	}
	workspace := d.options.Workspace(project)
	return d.app(workspace).CheckPin(v.ctx, app.Trial{Dir: workspace.Root, Project: project}, m)
}

func (d *Dashboard) confirmForget(v *visit, m memory.Memory) error {
	return d.askToForget(v, "Forget a memory", []memory.Memory{m})
}

func (d *Dashboard) forget(v *visit, m memory.Memory) error {
	if err := d.retain(v).Forget(v.ctx, m.ID); err != nil {
		return err
	}
	return v.done("Forgotten. Its text is erased, and an import will not bring it back.", v.Back())
}
