package retain

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/tacit/tacit/internal/activity/insight"
	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/store"
)

// PromoteEvent drafts a memory from one of a session's events, or from one tool call of it,
// whatever the thresholds. If that has its draft already, the draft is returned.
func (s Service) PromoteEvent(ctx context.Context, sessionID, eventID string) (memory.Memory, error) {
	var draft memory.Memory
	if s.ByAgent {
		return draft, ErrPersonsOnly
	}
	err := s.Store.Write(ctx, func(tx *store.Tx) error {
		session, err := tx.SessionRecord(ctx, sessionID)
		if err != nil {
			return fmt.Errorf("session %q: %w", sessionID, err)
		}
		h := insight.History{SessionID: sessionID}
		if h.Turns, err = tx.Turns(ctx, sessionID); err != nil {
			return err
		}
		if h.Occurrences, err = tx.Occurrences(ctx, sessionID); err != nil {
			return err
		}
		m, ok := insight.PromoteOne(h, eventID)
		if !ok {
			return fmt.Errorf("event %q: %w", eventID, store.ErrNotFound)
		}
		// Vouched, so that finalizing the session again does not withdraw it for missing the thresholds.
		m.ProjectID, m.SourceKind, m.Origin = session.ProjectID, cmp.Or(session.SourceKind, memory.SourceClaudeCode), memory.OriginLive
		m.Vouched, m.UpdatedAt = true, s.now()
		if err := PutDraft(ctx, tx, scrubbed(m)); err != nil {
			return err
		}
		if draft, err = tx.Memory(ctx, m.ID); errors.Is(err, store.ErrNotFound) {
			return memory.InvalidError("the memory of this event was forgotten, and does not come back")
		}
		return err
	})
	return draft, err
}
