package web

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"github.com/tacit/tacit/internal/app"
	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/recall"
	"github.com/tacit/tacit/internal/retain"
	"github.com/tacit/tacit/internal/store"
)

type briefPage struct {
	trial
	Project memory.Project
	Branch  string
	Unsaved *editor // a refused correction of a line that has left the brief meanwhile
	Lines   []briefLine
}

// A briefLine is a line of the brief, with the memory that it gives, if it gives one.
type briefLine struct {
	Text   string
	Hit    *recall.Hit
	Turn   *memory.Turn // for the hand-over: the last of the work
	Editor editor       // its gist is what can be corrected
	Open   bool
}

func (d *Dashboard) brief(v *visit) error { return d.showBrief(v, http.StatusOK, nil) }

// showBrief shows what a session that began now would be told. A refused correction is shown again as it was typed.
func (d *Dashboard) showBrief(v *visit, status int, refused *editor) error {
	page := briefPage{Project: v.oneProject()}
	if page.Project.ID == 0 {
		return v.render(status, "brief", "Brief", page)
	}
	workspace := d.options.Workspace(page.Project)
	result, err := d.app(workspace).Try(v.ctx, app.Trial{Dir: workspace.Root, Project: page.Project, Attended: true, Unanswered: true})
	if err != nil {
		return err
	}
	page.trial = trial{Injection: result.Brief, Silence: result.Silence}
	page.Branch, page.Lines = workspace.Branch, linesOf(result.Brief)
	if rules := result.Settings.Recall; !rules.Enabled || !rules.Brief.Enabled {
		page.Silence = "the brief is switched off in the settings"
	}
	if refused != nil {
		i := slices.IndexFunc(page.Lines, func(l briefLine) bool { return l.Editor.ID == refused.ID })
		if i >= 0 {
			page.Lines[i].Editor, page.Lines[i].Open = *refused, true
		} else {
			page.Unsaved = refused
		}
	}
	return v.render(status, "brief", "Brief", page)
}

// linesOf ties each line of a brief to the hand-over, or to the memory whose id it shows first.
func linesOf(brief recall.Injection) []briefLine {
	var lines []briefLine
	for text := range strings.Lines(brief.Text) {
		line := briefLine{Text: strings.TrimSuffix(text, "\n")}
		_, labelled, _ := strings.Cut(text, "[")
		i := slices.IndexFunc(brief.Hits, func(hit recall.Hit) bool { return strings.HasPrefix(labelled, memory.ShortID(hit.Memory.ID)+"]") })
		switch handover := brief.Handover; {
		case handover.Text != "" && strings.HasPrefix(text, "- "+recall.HandoverLabel):
			line.Turn, line.Editor = &handover.Turn, editor{ID: handover.Turn.ID, Gist: handover.Text}
		case i >= 0:
			line.Hit, line.Editor = &brief.Hits[i], editorOf(brief.Hits[i].Memory)
		}
		lines = append(lines, line)
	}
	return lines
}

// correctLine rewords what the brief says of a memory: the whole of a note, or else the gist.
func (d *Dashboard) correctLine(v *visit, m memory.Memory) (err error) {
	form, notice := editorOf(m), ""
	line := strings.TrimSpace(v.text("line"))
	change := retain.Change{Gist: touched(line, form.Gist)}
	if m.Gist == m.Content && change.Gist != nil {
		change = retain.Change{Content: &line}
	}
	kind := cmp.Or(memory.Type(v.Field("type")), m.Type)
	change.Type = touched(kind, m.Type)
	switch {
	case v.Field("version") != form.Version:
		err = errChangedMeanwhile
	case line == "":
		err = memory.InvalidError("the line is empty; to take it out of the brief, retire it")
	default:
		notice, err = d.apply(v, m, change)
	}
	if statusOf(err) == http.StatusBadRequest {
		form.Gist, form.Type, form.Problem = line, kind, err.Error()
		return d.showBrief(v, http.StatusBadRequest, &form)
	}
	if err != nil {
		return err
	}
	return v.done(notice, v.Link("/brief", "in", v.Field("in")))
}

// correctHandover rewords the hand-over, leaves it out, or has it made from the work again.
func (d *Dashboard) correctHandover(v *visit) error {
	record, err := d.store.TurnRecord(v.ctx, v.Field("turn"))
	if err != nil {
		return err
	}
	if v.project(record.ProjectID).ID == 0 {
		return store.ErrNotFound
	}
	if err := v.mustWrite(record.ProjectID); err != nil {
		return err
	}
	correction, notice := memory.Correction{Text: strings.TrimSpace(v.text("line"))}, "Saved. It stands until there is newer work."
	switch {
	case v.Field("do") == "reset":
		correction, notice = memory.Correction{}, "It is made from the session again."
	case v.Field("do") == "leave" || correction.Text == "":
		correction, notice = memory.Correction{LeftOut: true}, "Left out, until there is newer work."
	}
	masked, err := d.retain(v).CorrectHandover(v.ctx, record.Turn.ID, correction)
	if statusOf(err) == http.StatusBadRequest {
		return d.showBrief(v, http.StatusBadRequest, &editor{ID: record.Turn.ID, Gist: correction.Text, Problem: err.Error()})
	}
	if err != nil {
		return err
	}
	if masked {
		notice += maskedNotice
	}
	return v.done(notice, v.Link("/brief", "in", v.Field("in")))
}
