package retain

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/store"
)

// Supersede takes a memory out of use in favour of another, whatever the two say, and returns it as it now is.
func Supersede(ctx context.Context, tx *store.Tx, old, successor memory.Memory) (memory.Memory, error) {
	return supersede(ctx, tx, old, successor, Update)
}

// supersede names the successor as the step, so that release finds the entry again.
func supersede(ctx context.Context, tx *store.Tx, old, successor memory.Memory, decision Decision) (memory.Memory, error) {
	revision := store.Revision{At: successor.CreatedAt, Action: store.ActionSupersede, Actor: successor.Author, Step: successor.ID}
	if decision == Invalidate {
		revision.Action = store.ActionInvalidate
	}
	changed := old
	changed.Status, changed.SupersededBy = memory.StatusSuperseded, successor.ID
	return changeState(ctx, tx, old, changed, revision)
}

// changeState stores a change that touches no text, and enters it in the history.
func changeState(ctx context.Context, tx *store.Tx, old, changed memory.Memory, revision store.Revision) (memory.Memory, error) {
	changed.UpdatedAt = after(old.UpdatedAt, revision.At)
	if err := NoteState(ctx, tx, old, revision); err != nil {
		return changed, err
	}
	return changed, tx.SetMemoryState(ctx, changed)
}

// release brings back what a memory superseded, as if it never had.
func release(ctx context.Context, tx *store.Tx, successor memory.Memory) error {
	return releaseWhere(ctx, tx, successor, func(memory.Memory) bool { return true })
}

func releaseWhere(ctx context.Context, tx *store.Tx, successor memory.Memory, wanted func(memory.Memory) bool) error {
	replaced, err := tx.SupersededBy(ctx, successor.ID)
	if err != nil {
		return err
	}
	for _, m := range slices.DeleteFunc(replaced, func(m memory.Memory) bool { return !wanted(m) }) {
		history, err := tx.Revisions(ctx, m.ID)
		if err != nil {
			return err
		}
		m.Status, m.SupersededBy, m.UpdatedAt = memory.StatusActive, "", after(m.UpdatedAt, m.UpdatedAt)
		if i := slices.IndexFunc(history, func(r store.Revision) bool { return r.Step == successor.ID }); i >= 0 {
			m.Status = history[i].Previous.Status
		}
		if err := tx.DeleteRevisions(ctx, m.ID, successor.ID); err != nil {
			return err
		}
		if err := tx.SetMemoryState(ctx, m); err != nil {
			return err
		}
	}
	return nil
}

// Withdraw takes back a memory that capture wrote: it leaves no tombstone, and what it
// superseded comes back. A memory that is not stored, or that a person vouched for, is left alone.
func Withdraw(ctx context.Context, tx *store.Tx, id string) error {
	m, err := lockedMemory(ctx, tx, id)
	if errors.Is(err, store.ErrNotFound) {
		return takeBackRepeat(ctx, tx, id, "")
	}
	if err != nil || m.Vouched {
		return err
	}
	if err := release(ctx, tx, m); err != nil {
		return err
	}
	return remove(ctx, tx, m)
}

func remove(ctx context.Context, tx *store.Tx, m memory.Memory) error {
	repeats, err := tx.ReinforcementsOf(ctx, m.ID)
	if err != nil {
		return err
	}
	for _, r := range repeats {
		if err := tx.DeleteReinforcement(ctx, r); err != nil {
			return err
		}
	}
	if err := tx.PutWithdrawal(ctx, m.ProjectID, m.ID); err != nil {
		return err
	}
	return tx.DeleteMemory(ctx, m.ID)
}

// tiedRef starts the reference that ties a memory to a turn.
const tiedRef = "remembered "

// TieToTurn has [WithdrawTurn] take back a memory of which it is not known whether that turn or another wrote it.
func TieToTurn(ctx context.Context, tx *store.Tx, sessionID, turnID, memoryID string) error {
	return tx.PutTurnRef(ctx, sessionID, tiedRef+memoryID, turnID)
}

func withdrawTied(ctx context.Context, tx *store.Tx, sessionID, turnID string) error {
	refs, err := tx.TurnRefs(ctx, sessionID, turnID)
	for _, ref := range refs {
		if id, tied := strings.CutPrefix(ref, tiedRef); tied && err == nil {
			err = Withdraw(ctx, tx, id)
		}
	}
	return err
}

// WithdrawTurn undoes all that a turn did to the memories, for a turn that turns out to be
// skipped: its own are erased, what they superseded comes back, and its repeats no longer count.
func WithdrawTurn(ctx context.Context, tx *store.Tx, sessionID, turnID string) error {
	if err := withdrawTied(ctx, tx, sessionID, turnID); err != nil {
		return err
	}
	own, err := tx.MemoriesOfTurn(ctx, sessionID, turnID)
	if err != nil {
		return err
	}
	for _, m := range slices.Backward(own) { // newest first, since one may have superseded another
		if err := tx.LockProject(ctx, m.ProjectID); err != nil {
			return err
		}
		if err := release(ctx, tx, m); err != nil {
			return err
		}
		// A draft may be promoted again from the session's other turns, so it gets no tombstone.
		if promoted(m) {
			err = remove(ctx, tx, m)
		} else {
			err = replaceWithTombstone(ctx, tx, m, store.Tombstone{ID: m.ID, ProjectID: m.ProjectID, At: m.CreatedAt})
		}
		if err != nil {
			return err
		}
	}
	repeats, err := tx.ReinforcementsFrom(ctx, turnID)
	if err != nil {
		return err
	}
	return takeBack(ctx, tx, repeats)
}

// promoted reports whether a memory was drafted from events, and not from what somebody said.
func promoted(m memory.Memory) bool {
	return m.Trigger == memory.TriggerTestFix || m.Trigger == memory.TriggerRecurringError || m.Trigger == memory.TriggerIterativeEdits
}

// lockedMemory reads a memory that no other writer can change before the transaction ends.
func lockedMemory(ctx context.Context, tx *store.Tx, id string) (memory.Memory, error) {
	m, err := tx.Memory(ctx, id)
	if err != nil {
		return m, err
	}
	if err := tx.LockProject(ctx, m.ProjectID); err != nil {
		return m, err
	}
	return tx.Memory(ctx, id)
}
