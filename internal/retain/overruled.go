package retain

import (
	"context"
	"errors"
	"slices"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/store"
)

// OverruledTurns returns the ids of a session's turns that have a note which was rejected, retired or corrected from outside the session.
func OverruledTurns(ctx context.Context, r store.Reader, sessionID string) (map[string]bool, error) {
	notes, err := r.Memories(ctx, store.Filter{SourceRef: sessionID, Form: memory.FormNote, Statuses: []memory.Status{
		memory.StatusActive, memory.StatusRejected, memory.StatusRetired, memory.StatusSuperseded,
	}})
	turns := map[string]bool{}
	for _, m := range notes {
		if err == nil && !turns[m.TurnID] {
			turns[m.TurnID], err = isOverruled(ctx, r, m)
		}
	}
	return turns, err
}

func isOverruled(ctx context.Context, r store.Reader, m memory.Memory) (bool, error) {
	switch {
	case m.Status == memory.StatusRejected:
		return true, nil
	case m.Status == memory.StatusActive && !m.Vouched:
		return false, nil
	case m.Status == memory.StatusSuperseded:
		successor, err := r.Memory(ctx, m.SupersededBy)
		if errors.Is(err, store.ErrNotFound) {
			return false, nil
		}
		return successor.SourceRef != m.SourceRef && successor.WrittenBy.Outranks(memory.ByDistiller), err
	}
	history, err := r.Revisions(ctx, m.ID)
	return slices.ContainsFunc(history, func(step store.Revision) bool {
		byHand := !slices.Contains([]string{byUsersWords, byLaterWork, store.ActorDistiller}, step.Actor)
		return step.Action == store.ActionEdit && step.Previous.Gist != m.Gist || step.Action == store.ActionRetire && !m.Live() && byHand
	}), err
}
