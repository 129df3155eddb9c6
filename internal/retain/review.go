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

// EditCountReviewTime is how long a draft that only counts edits stays in the review queue.
const EditCountReviewTime = 30 * 24 * time.Hour

// A ReviewItem is one question of the review: a draft, or all the edit counts of one file.
type ReviewItem struct {
	memory.Memory          // the newest member
	Members       []string `json:"members"`  // the ids of all, that one's first
	Sessions      int      `json:"sessions"` // how many sessions they come from
}

// ReviewQueue returns the drafts in scope: solutions, pitfalls, other drafts, and last the recent edit counts.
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
	oldest := s.now().Add(-EditCountReviewTime)
	for _, m := range drafts {
		if m.IsEditCount() && m.CreatedAt.Before(oldest) {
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
		return cmp.Or(cmp.Compare(reviewRank(a.Memory), reviewRank(b.Memory)), cmp.Compare(b.Sessions, a.Sessions))
	})
	return queue
}

// The order of the review queue.
const (
	rankSolution = iota
	rankPitfall
	rankOther
	rankEditCount
)

func reviewRank(m memory.Memory) int {
	switch {
	case m.Type == memory.TypeSolution:
		return rankSolution
	case m.Type == memory.TypePitfall:
		return rankPitfall
	case m.IsEditCount():
		return rankEditCount
	}
	return rankOther
}

// groupOf returns a key that the drafts reviewed together share.
func groupOf(m memory.Memory) string {
	if m.IsEditCount() && len(m.Files) > 0 {
		return fmt.Sprint(m.ProjectID, " ", m.Files[0])
	}
	return m.ID
}

// Approve makes drafts active, each with the rest of its group, and returns all that it changed.
// A pattern that a person has reworded supersedes its group instead. A person who approves a memory vouches for it.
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
		step := s.revision(action)
		for _, id := range ids {
			members, err := s.group(ctx, tx, id)
			if err != nil {
				return err
			}
			ownWords := members[0].Vouched
			if ownWords && action == store.ActionReject { // the queue shows it alone
				members = members[:1]
			}
			for i, old := range members {
				m, revision := old, step
				m.Status, m.SupersededBy, m.Vouched = status, "", old.Vouched || action == store.ActionApprove && !s.ByAgent
				if i > 0 && ownWords {
					m.Status, m.SupersededBy, m.Vouched, revision.Action = memory.StatusSuperseded, id, false, store.ActionSupersede
				}
				if m.Status == old.Status && m.Vouched == old.Vouched {
					continue
				}
				if m, err = s.putReviewed(ctx, tx, old, m, revision); err != nil {
					return err
				}
				changed = append(changed, m)
			}
			if action == store.ActionApprove && !s.ByAgent {
				replaced, err := carryOutProposal(ctx, tx, members[0], step)
				if err != nil {
					return err
				}
				changed = append(changed, replaced...)
			}
		}
		return nil
	})
	return changed, err
}

func (s Service) putReviewed(ctx context.Context, tx *store.Tx, old, m memory.Memory, revision store.Revision) (memory.Memory, error) {
	if err := s.checkActivation(old, m); err != nil {
		return old, err
	}
	m, err := changeState(ctx, tx, old, m, revision)
	if err != nil || m.Status != memory.StatusActive || m.Vouched {
		return m, err
	}
	m.Form = memory.FormNote // as it would be if it were vouched for
	return m, tx.PutMemory(ctx, scrubbed(m))
}

// group returns a memory and, if it is a draft about a much-edited file, the recent edit counts of that file.
func (s Service) group(ctx context.Context, tx *store.Tx, id string) ([]memory.Memory, error) {
	m, err := lockedMemory(ctx, tx, id)
	if err != nil {
		return nil, fmt.Errorf("memory %q: %w", id, err)
	}
	aboutEdits := m.Type == memory.TypePattern || m.Trigger == memory.TriggerIterativeEdits // its type may have been corrected
	if s.Ungrouped || m.Status != memory.StatusDraft || !aboutEdits || len(m.Files) == 0 {
		return []memory.Memory{m}, nil
	}
	others, err := tx.Memories(ctx, s.recentEditCounts(projectScope(m)))
	others = slices.DeleteFunc(others, func(other memory.Memory) bool {
		return other.ID == id || len(other.Files) == 0 || other.Files[0] != m.Files[0]
	})
	return append([]memory.Memory{m}, others...), err
}

func (s Service) recentEditCounts(scope store.Scope) store.Filter {
	return store.Filter{Scope: scope, EditCounts: store.OnlyEditCounts, Since: s.now().Add(-EditCountReviewTime)}
}
