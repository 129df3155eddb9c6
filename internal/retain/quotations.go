package retain

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/tacit/tacit/internal/activity/insight"
	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/privacy"
	"github.com/tacit/tacit/internal/store"
)

// minQuotation is the length below which the same words elsewhere are chance.
const minQuotation = 16

// eraseQuotations removes a memory's words from the turns that said them, and from what was drafted from those.
func eraseQuotations(ctx context.Context, tx *store.Tx, m memory.Memory, at time.Time) error {
	if promoted(m) { // it quotes others, and nothing quotes it
		return nil
	}
	if err := blankRepeats(ctx, tx, m, at); err != nil {
		return err
	}
	if m.TurnID != "" {
		return blankTurnWithID(ctx, tx, m, m.TurnID, at)
	}
	// A memory that was written by hand has no turn, but any of its versions may have been dictated in one.
	history, err := tx.Revisions(ctx, m.ID)
	if err != nil {
		return err
	}
	gists := []string{m.Gist}
	for _, r := range history {
		gists = append(gists, r.Previous.Gist)
	}
	for _, gist := range distinct(gists) {
		if err := blankTurnsQuoting(ctx, tx, m.ProjectID, strings.TrimRight(gist, ".…"), at); err != nil {
			return err
		}
	}
	return nil
}

func blankTurnsQuoting(ctx context.Context, tx *store.Tx, projectID int64, words string, at time.Time) error {
	if len(words) < minQuotation {
		return nil
	}
	turns, err := tx.TurnsQuoting(ctx, projectID, words)
	for _, t := range turns {
		if err := blankTurn(ctx, tx, t, at); err != nil {
			return err
		}
	}
	return err
}

// blankRepeats blanks the turns that said the same as a memory, and so made none of their own.
func blankRepeats(ctx context.Context, tx *store.Tx, m memory.Memory, at time.Time) error {
	repeats, err := tx.ReinforcementsOf(ctx, m.ID)
	for _, r := range repeats {
		if err := blankTurnWithID(ctx, tx, m, r.Source, at); err != nil {
			return err
		}
	}
	return err
}

func blankTurnWithID(ctx context.Context, tx *store.Tx, m memory.Memory, id string, at time.Time) error {
	t, err := tx.TurnRecord(ctx, id)
	if errors.Is(err, store.ErrNotFound) {
		return nil
	}
	// A row may name any turn, so only the user's own personal memory reaches into another project.
	own := m.Scope == memory.ScopePersonal && m.Origin != memory.OriginSync && m.Author == ""
	if err != nil || t.ProjectID != m.ProjectID && !own {
		return err
	}
	return blankTurn(ctx, tx, t, at)
}

// blankTurn removes a turn's words and keeps the count of what its tools did.
func blankTurn(ctx context.Context, tx *store.Tx, t store.TurnRecord, at time.Time) error {
	if t.State == memory.TurnSkipped {
		return nil
	}
	if err := eraseCause(ctx, tx, t, at); err != nil {
		return err
	}
	t.Turn = t.Turn.WithoutText()
	t.Turn.Verdict = "its text was forgotten"
	t.State = t.State.After(memory.Forget)
	return tx.PutTurn(ctx, t.TurnMarks, new(privacy.Scrubber).Turn(t.Turn), store.PendingText{})
}

// eraseCause removes the cause that a turn stated from its session's drafts and fixes, which stay useful without it.
func eraseCause(ctx context.Context, tx *store.Tx, t store.TurnRecord, at time.Time) error {
	cause := t.Turn.Cause
	if cause == "" {
		return nil
	}
	fixes, err := tx.SessionFixes(ctx, t.Turn.SessionID)
	if err != nil {
		return err
	}
	for _, fix := range fixes {
		if remedy := unquote(fix.Remedy, cause); remedy != fix.Remedy {
			fix.Remedy = remedy
			if err := tx.PutFix(ctx, new(privacy.Scrubber).Fix(fix)); err != nil {
				return err
			}
		}
	}
	drafts, err := tx.Memories(ctx, store.Filter{
		Scope: store.Scope{ProjectIDs: []int64{t.ProjectID}}, SourceRef: t.Turn.SessionID, Statuses: memory.Statuses(),
	})
	if err != nil {
		return err
	}
	for _, draft := range slices.DeleteFunc(drafts, func(m memory.Memory) bool { return !promoted(m) }) {
		err := rewrite(ctx, tx, draft, at, tx.PutRedacted, func(m memory.Memory) memory.Memory {
			m.Content, m.Gist = unquote(m.Content, cause), unquote(m.Gist, cause)
			return m
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// forgottenMask stands where a memory quoted words that were forgotten.
const forgottenMask = "[forgotten]"

func unquote(text, cause string) string { return insight.Unquote(text, cause, forgottenMask) }

// rewrite passes a memory and its earlier versions through change and the
// privacy step, leaving no copy of what they were. put stores the result.
func rewrite(ctx context.Context, tx *store.Tx, m memory.Memory, at time.Time,
	put func(context.Context, privacy.Clean[memory.Memory]) error, change func(memory.Memory) memory.Memory,
) error {
	history, err := tx.Revisions(ctx, m.ID)
	if err != nil {
		return err
	}
	for _, r := range history {
		if previous := scrubbed(change(r.Previous)); !sameText(previous.Value(), r.Previous) {
			if err := tx.RewriteRevision(ctx, r.Number, previous); err != nil {
				return err
			}
		}
	}
	rewritten := scrubbed(change(m)).Value()
	if sameText(rewritten, m) {
		return nil
	}
	rewritten.UpdatedAt = after(m.UpdatedAt, at)
	return put(ctx, scrubbed(rewritten))
}

// sameText reports whether two versions of a memory agree in every field that holds users' text.
func sameText(a, b memory.Memory) bool {
	return sameTelling(a, b) && a.Author == b.Author && a.SourceKind == b.SourceKind && a.SourceRef == b.SourceRef &&
		string(a.Metadata) == string(b.Metadata)
}
