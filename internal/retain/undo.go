package retain

import (
	"context"
	"slices"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/store"
)

// ErrNothingToUndo reports a change that is not one that can be taken back.
const ErrNothingToUndo = memory.InvalidError("the memory has no review step to undo")

func undoable(action store.Action) bool {
	return slices.Contains([]store.Action{store.ActionApprove, store.ActionReject, store.ActionRetire, store.ActionRestore}, action)
}

// Undo takes back the approval, rejection, retirement or restoring that last changed a memory,
// for all of its project that the same step changed, and returns those.
func (s Service) Undo(ctx context.Context, id string) ([]memory.Memory, error) {
	var changed []memory.Memory
	_, err := s.withMemory(ctx, id, func(tx *store.Tx, asked memory.Memory) (memory.Memory, error) {
		history, err := tx.Revisions(ctx, id)
		if err != nil {
			return asked, err
		}
		if len(history) == 0 || !undoable(history[len(history)-1].Action) {
			return asked, ErrNothingToUndo
		}
		changed, err = s.undoStep(ctx, tx, history[len(history)-1].Step, func(projectID int64) bool { return projectID == asked.ProjectID })
		return asked, err
	})
	return changed, err
}

// UndoStep takes back what the request with this [Service.Step] did, in the projects that the caller allows.
// It returns the memories that it changed, and how many it left because they have changed again. Forgotten ones are in neither.
func (s Service) UndoStep(ctx context.Context, step string, allowed func(projectID int64) bool) (changed []memory.Memory, left int, err error) {
	err = s.Store.Write(ctx, func(tx *store.Tx) error {
		actions, err := tx.StepActions(ctx, step)
		if err != nil || !slices.ContainsFunc(actions, undoable) {
			return err
		}
		changed, err = s.undoStep(ctx, tx, step, allowed)
		left = len(actions) - len(changed)
		return err
	})
	return changed, left, err
}

func (s Service) undoStep(ctx context.Context, tx *store.Tx, step string, allowed func(projectID int64) bool) ([]memory.Memory, error) {
	revisions, err := tx.StepRevisions(ctx, step)
	if err != nil {
		return nil, err
	}
	var changed []memory.Memory
	undo := s.revision(store.ActionUndo)
	for _, r := range revisions {
		old, err := lockedMemory(ctx, tx, r.MemoryID)
		if err != nil {
			return nil, err
		}
		if !allowed(old.ProjectID) {
			continue
		}
		m := old
		m.Status, m.SupersededBy, m.Vouched = r.Previous.Status, r.Previous.SupersededBy, r.Previous.Vouched
		if err := s.checkActivation(old, m); err != nil {
			return nil, err
		}
		if m, err = changeState(ctx, tx, old, m, undo); err != nil {
			return nil, err
		}
		changed = append(changed, m)
	}
	return changed, nil
}
