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
// false, those that chose something which a later turn gave up, and to-dos that it did. It marks those that
// describe code as it was before a later turn changed it. The turns are the session's last, in order.
func Settle(ctx context.Context, tx *store.Tx, sessionID string, turns []memory.Turn) error {
	notes, err := tx.SessionNotes(ctx, sessionID, settledNotes)
	if err != nil || len(notes) == 0 {
		return err
	}
	var earlier []claim.Claim
	for i, turn := range turns {
		own := slices.DeleteFunc(slices.Clone(notes), func(m memory.Memory) bool { return m.TurnID != turn.ID })
		if len(earlier) > 0 {
			if earlier, err = settleBy(ctx, tx, earlier, turns[:i+1], own); err != nil {
				return err
			}
			if err := markOvertaken(ctx, tx, earlier, turns[:i+1], own); err != nil {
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

// What the history names as having retired a note.
const (
	byUsersWords = "the user's next words"
	byLaterWork  = "later work"
)

// retireBy retires a note, and its kept turn if that has the same words for a gist.
func retireBy(ctx context.Context, tx *store.Tx, note memory.Memory, by memory.Turn, actor string) error {
	denied := []memory.Memory{note}
	if turn, err := tx.Memory(ctx, note.KeptTurnID); err == nil && turn.Live() && turn.Form == memory.FormTurn && strings.HasPrefix(turn.Gist, note.Gist) {
		denied = append(denied, turn)
	}
	for _, m := range denied {
		retired := m
		retired.Status = memory.StatusRetired
		revision := store.Revision{At: by.StartedAt, Action: store.ActionRetire, Actor: actor, Step: by.ID}
		if _, err := changeState(ctx, tx, m, retired, revision); err != nil {
			return err
		}
	}
	return nil
}

// settleBy applies the last of the turns, with its own notes, to the earlier notes, and returns those that still stand.
func settleBy(ctx context.Context, tx *store.Tx, earlier []claim.Claim, turns []memory.Turn, own []memory.Memory) ([]claim.Claim, error) {
	turn, previous := turns[len(turns)-1], turns[len(turns)-2]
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
		case typed.Drops(note) || typed.Undoes(note, note.TurnID == previous.ID) || note.WrittenBy != memory.ByCommit && typed.Denies(note, note.TurnID == previous.ID):
			err = retireBy(ctx, tx, note.Memory, turn, byUsersWords)
		case isDone(note.Memory, turns):
			err = retireBy(ctx, tx, note.Memory, turn, byLaterWork)
		default:
			standing = append(standing, note)
		}
		if err != nil {
			return nil, err
		}
	}
	return standing, nil
}

// isDone reports whether a note is what its turn left to do, and the last of the turns edited files for that.
func isDone(note memory.Memory, turns []memory.Turn) bool {
	last := turns[len(turns)-1]
	if len(last.FilesModified) == 0 {
		return false
	}
	own := slices.IndexFunc(turns, func(t memory.Turn) bool { return t.ID == note.TurnID })
	toDo := turns[own].Handover.Open
	return toDo != "" && strings.HasSuffix(note.Gist, toDo) && claim.Mentions(last.Gist, toDo) && !claim.Mentions(last.Handover.Open, toDo)
}
