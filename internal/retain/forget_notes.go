package retain

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/tacit/tacit/internal/extract"
	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/internal/text"
)

// WithNotes adds to some memories the notes that forgetting them would erase too.
func (s Service) WithNotes(ctx context.Context, memories []memory.Memory) ([]memory.Memory, error) {
	all, listed := slices.Clone(memories), map[string]bool{}
	for _, m := range memories {
		listed[m.ID] = true
	}
	for _, m := range memories {
		notes, err := ownNotes(ctx, s.Store.Reader, m)
		if err != nil {
			return nil, err
		}
		all = append(all, slices.DeleteFunc(notes, func(note memory.Memory) bool { return listed[note.ID] })...)
	}
	return all, nil
}

func ownNotes(ctx context.Context, db store.Reader, turn memory.Memory) ([]memory.Memory, error) {
	notes, err := db.NotesOf(ctx, turn.ID)
	return slices.DeleteFunc(notes, func(note memory.Memory) bool { return !isNoteOf(note, turn) }), err
}

// isNoteOf checks a note's claim to a turn, since another project's row may name any id.
func isNoteOf(note, turn memory.Memory) bool {
	return note.ProjectID == turn.ProjectID || note.Scope == memory.ScopePersonal && note.SourceRef == turn.SourceRef
}

// eraseWithTurn erases the notes of a kept turn that is being erased, or takes a note's words out of its turn.
func eraseWithTurn(ctx context.Context, tx *store.Tx, m memory.Memory, tombstone store.Tombstone) error {
	notes, err := ownNotes(ctx, tx.Reader, m)
	if err != nil {
		return err
	}
	for _, note := range notes {
		own := tombstone
		own.ID, own.ProjectID, own.ContentHash = note.ID, note.ProjectID, memory.ContentHash(note.Content)
		if err := blankRepeats(ctx, tx, note, own.At); err != nil {
			return err
		}
		if err := replaceWithTombstone(ctx, tx, note, own); err != nil {
			return err
		}
	}
	if m.KeptTurnID == "" {
		return nil
	}
	turn, err := tx.Memory(ctx, m.KeptTurnID)
	if errors.Is(err, store.ErrNotFound) || err == nil && !isNoteOf(m, turn) {
		return nil
	}
	if err != nil {
		return err
	}
	history, err := tx.Revisions(ctx, m.ID)
	if err != nil {
		return err
	}
	said := m.Gist
	for _, r := range history { // an edited note no longer has its turn's words
		said += "\n\n" + r.Previous.Gist
	}
	return rewrite(ctx, tx, turn, tombstone.At, tx.PutRedacted, func(turn memory.Memory) memory.Memory {
		content := WithoutSentences(turn.Content, said, forgottenMask)
		if content != turn.Content || WithoutSentences(turn.Gist, said, forgottenMask) != turn.Gist {
			described := extract.Describe(content)
			turn.Content, turn.Title, turn.Gist = content, described.Title, described.Gist
		}
		return turn
	})
}

// WithoutSentences puts mask in place of the sentences of a turn that a note was made of. They are matched by their words, since a note has no markup.
func WithoutSentences(content, note, mask string) string {
	var wanted [][]string
	for _, s := range text.Sentences(note) {
		wanted = append(wanted, wordsOf(s.Text))
	}
	for _, s := range slices.Backward(text.Sentences(content)) {
		words := wordsOf(s.Text)
		if !slices.ContainsFunc(wanted, func(other []string) bool { return mostlyIn(other, words) || mostlyIn(words, other) }) {
			continue
		}
		start := s.Start
		for _, label := range [...]string{memory.PromptLabel, memory.ReplyLabel} {
			if strings.HasPrefix(s.Text, label) {
				start += len(label)
			}
		}
		rest := content[s.End():]
		if mask == "" {
			rest = strings.TrimLeft(rest, " ")
		}
		content = content[:start] + mask + rest
	}
	return content
}

func wordsOf(s string) []string {
	return strings.FieldsFunc(strings.ToLower(s), func(r rune) bool { return !text.IsWordRune(r) })
}

func mostlyIn(part, whole []string) bool {
	found := 0
	for _, word := range part {
		if slices.Contains(whole, word) {
			found++
		}
	}
	return found >= min(3, len(whole)) && found > 0 && 5*found >= 4*len(part)
}
