package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tacit/tacit/internal/agent"
	"github.com/tacit/tacit/internal/extract"
	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/privacy"
	"github.com/tacit/tacit/internal/project"
	"github.com/tacit/tacit/internal/retain"
	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/internal/text"
)

// AgentNotes counts what an import took from the agents' own memory folders.
type AgentNotes struct {
	Folders int `json:"folders"`
	Kept    int `json:"kept"` // notes that are new
}

// An AgentImport says which of the agents' own memory folders to read.
type AgentImport struct {
	Paths   []string // absolute; none: all of the user's
	Agents  []string // none: all
	Project string   // for a folder whose project is not known
	Warn    func(error)
}

// ImportAgentMemories keeps what agents wrote into memory folders of their own as notes, so that it reaches other agents
// and the team. Reading a folder again follows its changes, but for notes that a person has since vouched for or forgotten.
func (a App) ImportAgentMemories(ctx context.Context, request AgentImport) (total AgentNotes, err error) {
	if len(request.Paths) == 0 {
		request.Paths = []string{""}
	}
	for _, owner := range a.Agents {
		keeper, ok := owner.(agent.MemoryKeeper)
		if !ok || len(request.Agents) > 0 && !slices.Contains(request.Agents, owner.Info().Name) {
			continue
		}
		for _, path := range request.Paths {
			for _, folder := range keeper.MemoryFolders(path) {
				reader := folderReader{App: a, keeper: keeper, owner: owner.Info(), folder: folder, warn: request.Warn}
				if err := reader.read(ctx, request.Project); err != nil {
					return total, fmt.Errorf("import %s: %w", folder.Path, err)
				}
				total.Folders, total.Kept = total.Folders+1, total.Kept+reader.kept
			}
		}
	}
	return total, nil
}

type folderReader struct {
	App
	keeper agent.MemoryKeeper
	owner  agent.Info
	folder agent.MemoryFolder
	warn   func(error)

	ids  []string // of all that the folder has now
	kept int
}

func (r *folderReader) read(ctx context.Context, projectName string) error {
	var place memory.Place
	switch {
	case r.folder.Dir != "":
		place, projectName = project.Find(r.folder.Dir), ""
	case projectName == "":
		r.warn(fmt.Errorf("the project of %s is not on this machine; import that folder with --project NAME", r.folder.Path))
		return nil
	}
	settings := r.Settings(place.Root)
	if whyCaptureIsOff(settings, r.folder.Dir) != "" {
		return nil
	}
	home, err := r.ProjectFor(ctx, memory.LocalOrg, place, projectName)
	if err != nil {
		return err
	}
	forgottenAt, err := r.Store.ProjectForgottenAt(ctx, home.ID)
	if err != nil {
		return err
	}
	scrubber, err := r.Capture().Scrubber(ctx, home.ID, store.SessionRecord{})
	if err != nil {
		return err
	}
	if scrubber == nil {
		scrubber = &privacy.Scrubber{}
	}
	written, readErr := r.keeper.ReadMemories(r.folder.Path, func(file string) string { return scrubber.Text(file).Value() })
	for _, own := range written {
		r.ids = append(r.ids, r.noteID(own))
		if own.Modified.After(forgottenAt) && !settings.Pauses.Cover(own.Modified) {
			if err := r.keep(ctx, home, own); err != nil {
				return err
			}
		}
	}
	if readErr != nil { // what could not be read may still be there
		r.warn(readErr)
		return nil
	}
	return r.withdrawRest(ctx)
}

func (r *folderReader) noteID(own agent.OwnMemory) string {
	return memory.DeriveID("agent memory", memory.AgentMemoryRef(r.folder.Path, own.File), own.Key)
}

// keep stores a memory as a note. One that is too long for that goes to the archive, and its opening is the note.
func (r *folderReader) keep(ctx context.Context, home memory.Project, own agent.OwnMemory) (err error) {
	const fewestChars = 20
	opening, complete := noteOf(own.Text)
	if text.Length(opening) < fewestChars {
		return nil
	}
	if own.AboutUser {
		home, err = r.PersonalProject(ctx)
		if err != nil {
			return err
		}
	}
	note := memory.Memory{
		ID: r.noteID(own), ProjectID: home.ID, Project: home.Name, Form: memory.FormNote, WrittenBy: memory.ByAgent, Agent: r.owner.Name,
		Content: opening, Gist: opening, Type: extract.Describe(opening).Type, Reason: r.owner.Title + " wrote it in its own memory",
		SourceKind: memory.SourceAgentMemory, SourceRef: memory.AgentMemoryRef(r.folder.Path, own.File), Origin: memory.OriginImport,
		CreatedAt: own.Modified.UTC().Truncate(time.Microsecond),
	}
	if note.Type == memory.TypeRule { // only the user's own words are
		note.Type = memory.TypeContext
	}
	memories := []memory.Memory{note}
	if !complete {
		archived := note
		archived.ID, archived.Form, archived.Content = archiveID(note.ID), memory.FormTurn, own.Text
		memories[0].KeptTurnID = archived.ID
		memories = append(memories, archived)
	}
	return r.store(ctx, memories)
}

func archiveID(noteID string) string { return memory.DeriveID("whole", noteID) }

func (r *folderReader) store(ctx context.Context, memories []memory.Memory) error {
	isNew := false
	err := r.Store.Write(ctx, func(tx *store.Tx) error {
		for i, m := range memories {
			clean, err := retain.Prepare(m, m.CreatedAt)
			if err != nil {
				return err
			}
			result, err := retain.Retain(ctx, tx, clean)
			if err != nil || result.Decision == retain.Forgotten { // the whole text has the words of a forgotten note too
				return err
			}
			isNew = isNew || i == 0 && result.Decision != retain.Noop
		}
		if len(memories) == 1 { // it may have been longer before
			return retain.Withdraw(ctx, tx, archiveID(memories[0].ID))
		}
		return nil
	})
	if err == nil && isNew {
		r.kept++
	}
	if errors.As(err, new(memory.InvalidError)) {
		r.warn(fmt.Errorf("%s in %s: %w", memories[0].SourceRef, r.folder.Path, err))
		return nil
	}
	return err
}

// noteOf returns as many of a text's first sentences and blocks of code as fit into a note, and whether that is all of it.
func noteOf(markdown string) (note string, complete bool) {
	var parts []string
	complete = true
	for _, block := range text.Blocks(markdown) {
		if block.Kind == text.Code {
			parts = append(parts, block.CodeSpans())
			complete = complete && !strings.Contains(block.Text, "\n") // the archive keeps its layout
		}
		for _, sentence := range block.Sentences() {
			if block.Kind != text.Heading {
				parts = append(parts, text.Plain(sentence.Text))
			}
		}
	}
	for _, part := range parts {
		longer := strings.TrimSpace(note + " " + part)
		if text.Length(longer) > memory.MaxNoteChars {
			return cmp.Or(note, text.Clip(longer, memory.MaxNoteChars)), false
		}
		note = longer
	}
	return note, complete
}

// withdrawRest takes back what the agent has deleted from the folder since it was last read.
func (r *folderReader) withdrawRest(ctx context.Context) error {
	current := map[string]bool{}
	for _, id := range r.ids {
		current[id], current[archiveID(id)] = true, true
	}
	stored, err := r.Store.ImportedFrom(ctx, memory.AgentMemoryRef(r.folder.Path, ""))
	for _, id := range stored {
		if err == nil && !current[id] {
			err = r.Store.Write(ctx, func(tx *store.Tx) error { return retain.Withdraw(ctx, tx, id) })
		}
	}
	return err
}
