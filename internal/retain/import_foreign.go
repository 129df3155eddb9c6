package retain

import (
	"bufio"
	"context"
	"io"
	"slices"
	"strings"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/internal/upstream/exports"
)

// addDocument imports a file that is one JSON document: another tool's export, or a list.
func (im *importer) addDocument(ctx context.Context, r *bufio.Reader, progress func(done, total int)) error {
	data, err := io.ReadAll(io.LimitReader(r, exports.MaxDocumentBytes+1))
	if err != nil {
		return err
	}
	rows, err := exports.ReadDocument(data)
	if err != nil {
		return err
	}
	im.inList = true
	for i, row := range rows {
		progress(i, len(rows))
		if err := im.note(row.Line, im.addRow(ctx, row.Line, row)); err != nil {
			return err
		}
	}
	return nil
}

// addForeign imports another tool's row. Nobody has vouched for it.
func (im *importer) addForeign(ctx context.Context, foreign exports.Row) error {
	m, err := restored(im.options.Mask(foreign.Memory), im.now)
	if err != nil {
		return err
	}
	project, err := im.project(ctx, row{Memory: foreign.Memory})
	if err != nil {
		return err
	}
	// The id leaves out where a row that names no project lands, so that another folder or a later export adds nothing either.
	named := strings.ToLower(foreign.Memory.Project)
	unplaced := named == "" && !im.options.Force
	if im.options.Force {
		named = project.Name
	} else if foreign.Guessed {
		named = ""
	}
	m.ID, m.ProjectID = memory.DeriveID("foreign", named, foreign.Key), project.ID
	return im.queue(ctx, pendingRow{clean: scrubbed(m.Classified()), foreign: true, unplaced: unplaced})
}

// takesForeignUpdate reports whether a later export may change a memory. What was decided about it here stands.
func takesForeignUpdate(old memory.Memory) bool { return old.Live() && !old.Vouched && !old.Pinned }

// holdsAlready reports whether the project has another tool's row under another id, as it does if Tacit sent it there.
func holdsAlready(ctx context.Context, tx *store.Tx, m memory.Memory) (bool, error) {
	same, err := tx.MemoriesByHash(ctx, projectScope(m), memory.ContentHash(m.Content))
	if err != nil {
		return false, err
	}
	if m.SourceKind == memory.SourceClaudeCode && m.SourceRef != "" { // Zekra gets the reply alone, and a number after the session
		const mostOfSession = 200
		session, _, _ := strings.Cut(m.SourceRef, "#")
		said, err := tx.MemoriesOfSession(ctx, memory.Session{ID: session, ProjectID: m.ProjectID}, mostOfSession)
		if err != nil {
			return false, err
		}
		same = append(same, slices.DeleteFunc(said, func(other memory.Memory) bool { return strings.TrimSpace(other.Reply()) != m.Content })...)
	}
	// An export may have a text twice: out of use, and said again since.
	return slices.ContainsFunc(same, func(other memory.Memory) bool {
		return other.Live() || !m.Live() || other.Origin != memory.OriginImport
	}), nil
}
