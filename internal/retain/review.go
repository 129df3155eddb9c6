package retain

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/store"
)

// PatternReviewTime is how long a pattern draft waits in the review queue.
const PatternReviewTime = 30 * 24 * time.Hour

// ErrNothingToUndo reports that a memory's last change is not one that [Service.Undo] takes back.
const ErrNothingToUndo = memory.InvalidError("the memory has no review step to undo")

// A ReviewItem is one question of the review: a draft, or all the pattern drafts about one file.
type ReviewItem struct {
	memory.Memory          // the newest member
	Members       []string `json:"members"`  // the ids of all, that one's first
	Sessions      int      `json:"sessions"` // how many sessions they come from
}

// ReviewQueue returns the drafts in scope: solutions, pitfalls, other drafts, and last the recent patterns.
func (s Service) ReviewQueue(ctx context.Context, scope store.Scope) ([]ReviewItem, error) {
	drafts, err := s.Store.Memories(ctx, store.Filter{Scope: scope, Statuses: []memory.Status{memory.StatusDraft}})
	if err != nil {
		return nil, err
	}
	return s.queueOf(drafts), nil
}

// queueOf groups and ranks drafts that come newest first.
func (s Service) queueOf(drafts []memory.Memory) []ReviewItem {
	queue, positions, counted := []ReviewItem{}, map[string]int{}, map[[2]string]bool{}
	oldest := s.now().Add(-PatternReviewTime)
	for _, m := range drafts {
		if m.Type == memory.TypePattern && m.CreatedAt.Before(oldest) {
			continue
		}
		group := groupOf(m)
		i, ok := positions[group]
		if !ok {
			i, positions[group] = len(queue), len(queue)
			queue = append(queue, ReviewItem{Memory: m})
		}
		queue[i].Members = append(queue[i].Members, m.ID)
		if session := [2]string{group, m.SourceRef}; !counted[session] {
			counted[session] = true
			queue[i].Sessions++
		}
	}
	slices.SortStableFunc(queue, func(a, b ReviewItem) int {
		return cmp.Or(cmp.Compare(reviewRank(a.Type), reviewRank(b.Type)), cmp.Compare(b.Sessions, a.Sessions))
	})
	return queue
}

func reviewRank(t memory.Type) int {
	switch t {
	case memory.TypeSolution:
		return 0
	case memory.TypePitfall:
		return 1
	case memory.TypePattern:
		return 3
	default:
		return 2
	}
}

// groupOf returns a key that the drafts reviewed together share.
func groupOf(m memory.Memory) string {
	if m.Status == memory.StatusDraft && m.Type == memory.TypePattern && len(m.Files) > 0 {
		return fmt.Sprint(m.ProjectID, " ", m.Files[0])
	}
	return m.ID
}

// Approve makes drafts active, each with the rest of its group, and returns all that it changed.
// Approving a memory that is already active vouches for it.
func (s Service) Approve(ctx context.Context, ids ...string) ([]memory.Memory, error) {
	return s.review(ctx, ids, store.ActionApprove, memory.StatusActive)
}

// Reject takes drafts out of use, each with the rest of its group, and returns all that it changed.
func (s Service) Reject(ctx context.Context, ids ...string) ([]memory.Memory, error) {
	return s.review(ctx, ids, store.ActionReject, memory.StatusRejected)
}

func (s Service) review(ctx context.Context, ids []string, action store.Action, status memory.Status) ([]memory.Memory, error) {
	var changed []memory.Memory
	err := s.Store.Write(ctx, func(tx *store.Tx) error {
		changed = []memory.Memory{}
		revision := s.revision(action)
		for _, id := range ids {
			members, err := s.group(ctx, tx, id)
			if err != nil {
				return err
			}
			for _, old := range members {
				m := old
				m.Status, m.SupersededBy, m.Vouched = status, "", old.Vouched || action == store.ActionApprove
				if m.Status == old.Status && m.Vouched == old.Vouched {
					continue
				}
				if m, err = changeState(ctx, tx, old, m, revision); err != nil {
					return err
				}
				changed = append(changed, m)
			}
		}
		return nil
	})
	return changed, err
}

// group returns a memory, then those that the queue shows with it.
func (s Service) group(ctx context.Context, tx *store.Tx, id string) ([]memory.Memory, error) {
	m, err := lockedMemory(ctx, tx, id)
	if err != nil {
		return nil, fmt.Errorf("memory %q: %w", id, err)
	}
	if s.Ungrouped || groupOf(m) == m.ID {
		return []memory.Memory{m}, nil
	}
	others, err := tx.Memories(ctx, store.Filter{
		Scope: projectScope(m), Types: []memory.Type{memory.TypePattern}, Statuses: []memory.Status{memory.StatusDraft},
		Since: s.now().Add(-PatternReviewTime),
	})
	others = slices.DeleteFunc(others, func(other memory.Memory) bool { return other.ID == id || groupOf(other) != groupOf(m) })
	return append([]memory.Memory{m}, others...), err
}

// Undo takes back the approval, rejection, retirement or restoring that last
// changed a memory, for all that the same step changed, and returns those.
func (s Service) Undo(ctx context.Context, id string) ([]memory.Memory, error) {
	var changed []memory.Memory
	_, err := s.withMemory(ctx, id, func(tx *store.Tx, asked memory.Memory) (memory.Memory, error) {
		history, err := tx.Revisions(ctx, id)
		if err != nil {
			return asked, err
		}
		undoable := []store.Action{store.ActionApprove, store.ActionReject, store.ActionRetire, store.ActionRestore}
		if len(history) == 0 || !slices.Contains(undoable, history[len(history)-1].Action) {
			return asked, ErrNothingToUndo
		}
		changed, err = s.undoStep(ctx, tx, asked.ProjectID, history[len(history)-1].Step)
		return asked, err
	})
	return changed, err
}

// undoStep stays within one project, which is all that the caller is known to have access to.
func (s Service) undoStep(ctx context.Context, tx *store.Tx, projectID int64, step string) ([]memory.Memory, error) {
	revisions, err := tx.StepRevisions(ctx, step)
	if err != nil {
		return nil, err
	}
	var changed []memory.Memory
	undo := s.revision(store.ActionUndo)
	for _, r := range revisions {
		old, err := tx.Memory(ctx, r.MemoryID)
		if err != nil {
			return nil, err
		}
		if old.ProjectID != projectID {
			continue
		}
		m := old
		m.Status, m.SupersededBy, m.Vouched = r.Previous.Status, r.Previous.SupersededBy, r.Previous.Vouched
		if m, err = changeState(ctx, tx, old, m, undo); err != nil {
			return nil, err
		}
		changed = append(changed, m)
	}
	return changed, nil
}
