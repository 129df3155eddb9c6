package retain

import (
	"context"
	"slices"

	"github.com/tacit/tacit/internal/activity/insight"
	"github.com/tacit/tacit/internal/extract/claim"
	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/store"
)

// overtakenWithin is how many turns before a change are taken to be about it.
const overtakenWithin = 5

// markOvertaken marks, in the store and in earlier, the notes that the last of the turns may have made false.
// An agent that only looks at code says "the walker compares only hashes", and is then asked to mend that.
// Wording cannot tell whether it did, so such a note stays in use, and is given as stale.
func markOvertaken(ctx context.Context, tx *store.Tx, earlier []claim.Claim, turns []memory.Turn, own []memory.Memory) error {
	last, recent := turns[len(turns)-1], turns[max(0, len(turns)-1-overtakenWithin):len(turns)-1]
	mayBeOvertaken := func(note claim.Claim) bool {
		return note.WrittenBy == memory.ByReply && note.Type != memory.TypeDecision && !note.Overtaken() &&
			slices.ContainsFunc(recent, func(t memory.Turn) bool { return t.ID == note.TurnID && !changedCode(t) })
	}
	if !changedCode(last) || !slices.ContainsFunc(earlier, mayBeOvertaken) {
		return nil
	}
	said := last.Request + "\n\n" + last.Gist
	for _, m := range own {
		said += "\n\n" + m.Gist
	}
	work := claim.ReadWork(said)
	for i, note := range earlier {
		if !mayBeOvertaken(note) || !work.MayMend(note) {
			continue
		}
		m, err := lockedMemory(ctx, tx, note.ID)
		if err != nil {
			return err
		}
		if !picked(m) { // a person has just taken it over
			continue
		}
		m.Tags, m.UpdatedAt = append(m.Tags, memory.TagOvertaken), after(m.UpdatedAt, last.StartedAt)
		if err := tx.PutMemory(ctx, scrubbed(m)); err != nil {
			return err
		}
		earlier[i].Memory = m
	}
	return nil
}

func changedCode(t memory.Turn) bool { return slices.ContainsFunc(t.FilesModified, insight.IsCode) }
