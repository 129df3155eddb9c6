package web

import (
	"cmp"
	"errors"
	"net/http"
	"strconv"
	"strings"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/retain"
	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/internal/team/access"
)

const errChangedMeanwhile = memory.InvalidError(
	"nothing is saved, because the memory was changed while you edited it; save again to replace that version with yours")

// An editor is the fields of a memory as a form holds them.
type editor struct {
	ID                                            string
	Title, Gist, Content, Importance, Tags, Files string
	Type                                          memory.Type

	Version string // of the memory that the form was filled from
	Problem string
}

// editorOf gives each field the value that a browser sends back when it is left alone.
func editorOf(m memory.Memory) editor {
	area := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace
	line := strings.NewReplacer("\r", "", "\n", "").Replace
	e := editor{
		ID: m.ID, Title: visible(line(m.Title)), Gist: visible(area(m.Gist)), Content: visible(area(m.Content)), Type: m.Type,
		Importance: strconv.FormatFloat(m.Importance, 'f', 2, 64), Tags: visible(line(strings.Join(m.Tags, ", "))),
		Files: visible(area(strings.Join(m.Files, "\n"))),
	}
	e.Version = memory.DeriveID(e.Title, e.Gist, e.Content, string(e.Type), e.Tags, e.Files)
	return e
}

func (v *visit) editor(id string) editor {
	return editor{
		ID: id, Title: v.text("title"), Gist: v.text("gist"), Content: v.text("content"), Type: memory.Type(v.text("type")),
		Importance: v.text("importance"), Tags: v.text("tags"), Files: v.text("files"),
		Version: v.Field("version"),
	}
}

// changeFrom names only the fields that were touched, so that the others stay exactly as they are stored.
func (e editor) changeFrom(old editor) (retain.Change, error) {
	change := retain.Change{
		Title: touched(e.Title, old.Title), Gist: touched(e.Gist, old.Gist),
		Content: touched(e.Content, old.Content), Type: touched(e.Type, old.Type),
	}
	if e.Tags != old.Tags {
		change.Tags = new(list(e.Tags, ","))
	}
	if e.Files != old.Files {
		change.Files = new(list(e.Files, "\n"))
	}
	if e.Importance != old.Importance {
		importance, err := strconv.ParseFloat(e.Importance, 64)
		if err != nil {
			return change, retain.ErrImportance
		}
		change.Importance = &importance
	}
	if e.Version != old.Version {
		return change, errChangedMeanwhile
	}
	return change, nil
}

func touched[T comparable](value, old T) *T {
	if value == old {
		return nil
	}
	return &value
}

// withEdited is [Dashboard.withMemory] for a sent editor. If the memory has been forgotten, what was typed is offered as a new one.
func (d *Dashboard) withEdited(page func(*visit, memory.Memory) error) func(*visit) error {
	return func(v *visit) error {
		err := d.withMemory(access.Write, page)(v)
		if !errors.Is(err, store.ErrNotFound) || v.Field("content") == "" || !v.CanAdd() {
			return err
		}
		if forgotten, findErr := d.store.ForgottenIn(v.ctx, v.Who.Scope(), v.r.PathValue("id")); !forgotten {
			return cmp.Or(findErr, err)
		}
		return renderNewMemory(v, http.StatusNotFound, "nothing is saved, because the memory was forgotten while you edited it; you can keep your text as a new one")
	}
}

// save stores the form's changes, and says so in a notice.
// If they are refused it returns the form, to be shown again with all that was typed.
func (d *Dashboard) save(v *visit, m memory.Memory) (notice string, refused *editor, err error) {
	form, old := v.editor(m.ID), editorOf(m)
	change, err := form.changeFrom(old)
	if err == nil {
		notice, err = d.apply(v, m, change)
	}
	if statusOf(err) != http.StatusBadRequest {
		return notice, nil, err
	}
	form.Version, form.Problem = old.Version, err.Error()
	return "", &form, nil
}

const maskedNotice = " A secret or private text in it was masked."

// apply edits a memory, and returns the notice that says so.
func (d *Dashboard) apply(v *visit, m memory.Memory, typed retain.Change) (notice string, err error) {
	change := typed
	if typed.Content != nil {
		change.Content = new(d.moveSecrets(v, v.project(m.ProjectID), *typed.Content, m.SourceRef))
	}
	saved, err := d.retain(v).Edit(v.ctx, m.ID, change)
	if err == nil && typed.Masked(saved) {
		return "Saved." + maskedNotice, nil
	}
	return "Saved.", err
}

// moveSecrets puts a text's secrets in the server's vault, if there is one. Otherwise storing the text masks them.
func (d *Dashboard) moveSecrets(v *visit, project memory.Project, text, source string) string {
	if d.vault == nil || len(text) > memory.MaxContentBytes {
		return text
	}
	text, _, err := d.vault.Extract(v.ctx, v.Who, project, text, source)
	if err != nil {
		d.options.Log.WarnContext(v.ctx, "masked a secret that the vault could not take", "error", err)
	}
	return text
}

func (d *Dashboard) showEditor(v *visit, m memory.Memory) error {
	return v.render(http.StatusOK, "edit", "Edit a memory", editorOf(m))
}

func (d *Dashboard) edit(v *visit, m memory.Memory) error {
	notice, refused, err := d.save(v, m)
	switch {
	case err != nil:
		return err
	case refused != nil:
		return v.render(http.StatusBadRequest, "edit", "Edit a memory", refused)
	}
	return v.done(notice, v.Onward(memoryPath(m.ID)))
}
