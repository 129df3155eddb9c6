package retain

import (
	"context"
	"slices"
	"strings"

	"github.com/tacit/tacit/internal/extract/claim"
	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/store"
)

// settledNotes is how many of a session's last notes are settled, which bounds the cost of its end.
const settledNotes = 120

// Settle leaves a session's final truth: it takes out of use the picked notes that the user went on to call
// false, and those that chose something which a later turn gave up. The turns are the session's last, in order.
func Settle(ctx context.Context, tx *store.Tx, sessionID string, turns []memory.Turn) error {
	notes, err := tx.SessionNotes(ctx, sessionID, settledNotes)
	if err != nil || len(notes) == 0 {
		return err
	}
	var earlier []claim.Claim
	for i, turn := range turns {
		own := slices.DeleteFunc(slices.Clone(notes), func(m memory.Memory) bool { return m.TurnID != turn.ID })
		if len(earlier) > 0 {
			if earlier, err = settleBy(ctx, tx, earlier, turns[i-1].ID, turn, own); err != nil {
				return err
			}
		}
		for _, m := range own {
			if picked(m) && m.WrittenBy != memory.ByUser {
				earlier = append(earlier, claim.Read(m))
			}
		}
	}
	return nil
}

// retireDenied retires a note that the user called false, and its kept turn if that has the same words for a gist.
func retireDenied(ctx context.Context, tx *store.Tx, note memory.Memory, by memory.Turn) error {
	denied := []memory.Memory{note}
	if turn, err := tx.Memory(ctx, note.KeptTurnID); err == nil && turn.Live() && turn.Form == memory.FormTurn && strings.HasPrefix(turn.Gist, note.Gist) {
		denied = append(denied, turn)
	}
	for _, m := range denied {
		retired := m
		retired.Status = memory.StatusRetired
		revision := store.Revision{At: by.StartedAt, Action: store.ActionRetire, Actor: "the user's next words", Step: by.ID}
		if _, err := changeState(ctx, tx, m, retired, revision); err != nil {
			return err
		}
	}
	return nil
}

// settleBy applies one turn, with its own notes, to the earlier notes, and returns those that still stand.
func settleBy(ctx context.Context, tx *store.Tx, earlier []claim.Claim, previousTurnID string, turn memory.Turn, own []memory.Memory) ([]claim.Claim, error) {
	typed := claim.ReadRemark(strings.TrimSuffix(turn.Request, "…"), true)
	remarks := make([]claim.Remark, len(own))
	for i, m := range own {
		remarks[i] = claim.ReadRemark(m.Gist, false)
	}
	var standing []claim.Claim
	for _, note := range earlier {
		var err error
		successor := slices.IndexFunc(remarks, func(r claim.Remark) bool { return r.Drops(note) })
		switch {
		case successor >= 0:
			_, err = supersede(ctx, tx, note.Memory, own[successor], Update)
		case typed.Drops(note) || note.WrittenBy != memory.ByCommit && typed.Denies(note, note.TurnID == previousTurnID):
			err = retireDenied(ctx, tx, note.Memory, turn)
		default:
			standing = append(standing, note)
		}
		if err != nil {
			return nil, err
		}
	}
	return standing, nil
}
