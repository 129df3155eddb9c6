package capture

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"unicode"

	"github.com/tacit/tacit/internal/config"
	"github.com/tacit/tacit/internal/extract"
	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/retain"
)

// noNotes stands in a turn's marks for an empty list, which differs from a turn that no notes were looked for in.
const noNotes = "-"

// storedAsNotes reports whether a turn needs no memory beside its notes. An upstream server gets whole turns.
func (r *recorder) storedAsNotes(v extract.Verdict) bool {
	for _, remote := range r.settings.Remotes {
		if remote.Kind != config.RemoteTacit && v.Keep {
			return false
		}
	}
	return len(v.Notes) > 0 && (v.Whole || !v.Keep)
}

// notesOf makes memories of a turn's notes. source has the id, the branch and the time of the turn as a memory.
// A note that is all there is of its turn has the turn's id, so that what is forgotten or synced stays one thing.
func (r *recorder) notesOf(ctx context.Context, notes []extract.Note, source memory.Memory, alone bool) ([]memory.Memory, error) {
	made := make([]memory.Memory, len(notes))
	for i, note := range notes {
		m := source
		if !alone || len(notes) > 1 {
			m.ID, m.KeptTurnID = memory.DeriveID("note", source.ID, note.Text), source.ID
		}
		m.Form, m.WrittenBy, m.Type, m.Trigger, m.Reason = memory.FormNote, note.WrittenBy, note.Type, note.Trigger, note.Reason
		m.Title, m.Gist, m.Content, m.Importance = note.Title, note.Text, note.Text, note.Importance
		m.Cues = note.Cues
		m.Status, m.Tags = memory.StatusActive, extract.Tags(m.Type, m.Trigger, m.Project)
		if m.Type == memory.TypeRule { // it holds beyond the files and the branch at hand
			m.Files, m.Branch = nil, ""
		}
		if r.isPersonal(note) {
			personal, err := r.tx.EnsureProject(ctx, memory.LocalOrg, memory.PersonalPlace())
			if err != nil {
				return nil, err
			}
			m.ID, m.KeptTurnID = memory.DeriveID("note", source.ID, note.Text), source.ID
			m.ProjectID, m.Project = personal.ID, personal.Name
		}
		made[i] = m
	}
	return made, nil
}

// isPersonal reports whether a note goes to the user's personal memories, which a server's sessions do not have.
func (r *recorder) isPersonal(note extract.Note) bool { return note.Personal && r.agent != nil }

// withoutNote takes a personal note's sentences out of all that stays with the project, which may be shared.
func withoutNote(v extract.Verdict, note extract.Note) extract.Verdict {
	without := func(said string) string { return strings.TrimSpace(retain.WithoutSentences(said, note.Text, "")) }
	v.Content, v.Cause = without(v.Content), without(v.Cause)
	v.Handover.Task, v.Handover.Open = without(v.Handover.Task), without(v.Handover.Open)
	if without(v.Gist) != v.Gist || without(v.Title) != v.Title {
		rest := extract.Describe(cmp.Or(v.Content, without(v.Gist)))
		v.Title, v.Gist = rest.Title, rest.Gist
	}
	return v
}

// withdrawOthers takes back what an earlier judgement of the turn made and this one does not, and records what this one makes.
func (r *recorder) withdrawOthers(ctx context.Context, t *turn, made []memory.Memory, ownID string, again bool) error {
	before := append(strings.Fields(strings.TrimPrefix(t.Notes, noNotes)), ownID)
	ids := make([]string, len(made))
	for i, m := range made {
		ids[i] = m.ID
	}
	t.Notes = noNotes + strings.Join(slices.DeleteFunc(slices.Clone(ids), func(id string) bool { return id == ownID }), " ")
	for _, id := range before {
		if again && !slices.Contains(ids, id) {
			if err := retain.Withdraw(ctx, r.tx, id); err != nil {
				return err
			}
		}
	}
	return nil
}

// routineImportance is below the brief's bar.
const routineImportance = 0.3

// discountRoutine lets a job that a script runs again and again have one line in the brief: the best note of its last run.
func (r *recorder) discountRoutine(ctx context.Context, t *turn, notes []extract.Note) error {
	const lookBack = 20
	if !r.record.Unattended || len(notes) == 0 {
		return nil
	}
	last, err := r.tx.LastTurns(ctx, r.record.ProjectID, "", lookBack)
	if err != nil {
		return err
	}
	for _, run := range last {
		if !run.Unattended || run.SessionID == r.record.ID || !run.StartedAt.Before(t.Turn.StartedAt) || !looksAlike(run.Request, t.Turn.Request) {
			continue
		}
		for i := range notes[1:] {
			notes[i+1].Importance = min(notes[i+1].Importance, routineImportance)
		}
		earlier, err := r.tx.MemoriesOfTurn(ctx, run.SessionID, run.ID)
		for _, m := range earlier {
			if err == nil && m.Trigger != memory.TriggerRemember && m.Trigger != memory.TriggerManual {
				err = retain.SetImportance(ctx, r.tx, m, min(m.Importance, routineImportance))
			}
		}
		return err
	}
	return nil
}

// looksAlike reports whether two prompts could come from one template.
func looksAlike(a, b string) bool {
	split := func(s string) []string {
		return strings.FieldsFunc(s, func(r rune) bool { return !unicode.IsLetter(r) })
	}
	words, others := split(a), split(b)
	longer := max(len(words), len(others))
	shared := len(slices.DeleteFunc(words, func(word string) bool { return !slices.Contains(others, word) }))
	return shared > 0 && 4*shared >= 3*longer
}
