package retain

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/privacy"
	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/internal/text"
)

// History returns what has been done to a memory, oldest first.
func (s Service) History(ctx context.Context, id string) ([]store.Revision, error) {
	return s.Store.Revisions(ctx, id)
}

// An Entry is a revision with what it changed.
type Entry struct {
	store.Revision
	Was []OldValue // of an edit
}

// An OldValue is what a field held before an edit.
type OldValue struct{ Field, Value string }

// Entries compares each edit in a memory's history with the version that followed it.
func Entries(history []store.Revision, current memory.Memory) []Entry {
	entries, next := make([]Entry, len(history)), editableFields(current)
	for i, r := range slices.Backward(history) {
		entries[i].Revision = r
		if r.Action != store.ActionEdit {
			continue
		}
		previous := editableFields(r.Previous)
		for j, old := range previous {
			repeatsText := old.Field == "gist" && text.OneLine(old.Value) == text.OneLine(r.Previous.Content) && previous[0] != next[0]
			if old != next[j] && !repeatsText {
				entries[i].Was = append(entries[i].Was, old)
			}
		}
		next = previous
	}
	return entries
}

func editableFields(m memory.Memory) []OldValue {
	return []OldValue{
		{"text", m.Content}, {"gist", m.Gist}, {"title", m.Title}, {"type", string(m.Type)},
		{"tags", strings.Join(m.Tags, ", ")}, {"files", strings.Join(m.Files, ", ")},
		{"importance", strconv.FormatFloat(m.Importance, 'f', 2, 64)},
	}
}

// NoteState enters in a memory's history a change that touches no text.
func NoteState(ctx context.Context, tx *store.Tx, old memory.Memory, revision store.Revision) error {
	revision.MemoryID = old.ID
	state := memory.Memory{Status: old.Status, SupersededBy: old.SupersededBy, Pinned: old.Pinned, Vouched: old.Vouched}
	return tx.AddRevision(ctx, revision, scrubbed(state))
}

// NoteRewording is for a memory whose text is being replaced by that of another copy. What a
// person's edit replaces is kept in the history, as it is where the edit was made, so the loser of a
// conflict loses nothing. Text that capture revised, or that was masked since, may have been private, and goes.
func NoteRewording(ctx context.Context, tx *store.Tx, old, m memory.Memory, actor string, at time.Time) error {
	switch {
	case masks(m) > masks(old):
		return dropEdits(ctx, tx, old.ID)
	case m.Vouched || old.Vouched:
		revision := store.Revision{MemoryID: old.ID, At: at, Action: store.ActionEdit, Actor: actor, Step: memory.NewID()}
		return tx.AddRevision(ctx, revision, scrubbed(old))
	}
	tx.Purge()
	return nil
}

// masks counts the places where text was taken out of a memory. The title and the gist
// count only where they have words of their own, since an edit may move an excerpt onto an old mask.
func masks(m memory.Memory) int {
	texts := slices.Concat([]string{m.Content, m.Reason, m.Branch, m.SourceRef, string(m.Metadata)}, m.Tags, m.Files)
	for _, excerpt := range [...]string{m.Title, m.Gist} {
		if !strings.Contains(m.Content, strings.TrimRight(excerpt, ".…")) {
			texts = append(texts, excerpt)
		}
	}
	return masksIn(strings.Join(texts, "\n"))
}

func masksIn(s string) (n int) {
	for _, mask := range [...]string{privacy.SecretMask, privacy.PrivateMask, forgottenMask, "[secret:"} {
		n += strings.Count(s, mask)
	}
	return n
}

func dropEdits(ctx context.Context, tx *store.Tx, id string) error {
	tx.PurgeEverywhere()
	history, err := tx.Revisions(ctx, id)
	for _, revision := range history {
		if err == nil && revision.Action == store.ActionEdit {
			err = tx.DeleteRevisions(ctx, id, revision.Step)
		}
	}
	return err
}
