package retain

import (
	"context"
	"time"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/store"
)

// RewindTurn undoes what a turn did to the memories, for one that the user took out of the conversation.
// Its own are retired, so that they can be restored; what they superseded comes back; and its repeats
// no longer count. What a person has since vouched for stays, and so do drafts: the tools did run.
func RewindTurn(ctx context.Context, tx *store.Tx, sessionID, turnID string, at time.Time) error {
	own, err := tx.MemoriesOfTurn(ctx, sessionID, turnID)
	if err != nil {
		return err
	}
	for _, m := range own {
		if m.Vouched || !m.Live() || promoted(m) {
			continue
		}
		if err := release(ctx, tx, m); err != nil {
			return err
		}
		retired := m
		retired.Status = memory.StatusRetired
		revision := store.Revision{At: at, Action: store.ActionRetire, Actor: "rewind", Step: turnID}
		if _, err := changeState(ctx, tx, m, retired, revision); err != nil {
			return err
		}
	}
	repeats, err := tx.ReinforcementsFrom(ctx, turnID)
	if err != nil {
		return err
	}
	return takeBack(ctx, tx, repeats)
}
