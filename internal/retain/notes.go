package retain

import (
	"context"
	"slices"

	"github.com/tacit/tacit/internal/extract/claim"
	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/store"
)

// picked reports whether a memory is a note that nobody asked for in these very words.
func picked(m memory.Memory) bool {
	return m.Form == memory.FormNote && m.TurnID != "" && !m.Vouched && !m.Pinned && m.Trigger != memory.TriggerRemember && m.Trigger != memory.TriggerManual
}

// compareNotes adds to a verdict the notes that say the same as a new one in other words, and the rules that it reverses.
// Of two that say the same, the fuller stays, and of equals that of the higher writer.
func compareNotes(c claim.Claim, others []claim.Claim, v verdict) verdict {
	for _, other := range others {
		contradicted := slices.ContainsFunc(v.replaces, func(r rival) bool { return r.ID == other.ID })
		if other.Form != memory.FormNote || other.Status != memory.StatusActive || contradicted {
			continue
		}
		if c.Type == memory.TypeRule && other.Type == memory.TypeRule && c.Reverses(other) {
			if !saidAfter(other.Memory, c.Memory) && mayDisplace(c.Memory, other.Memory) {
				v.replaces = append(v.replaces, rival{other.Memory, Update})
			} else if saidAfter(other.Memory, c.Memory) && mayDisplace(other.Memory, c.Memory) {
				v.replacedBy = &rival{other.Memory, Update}
			}
			continue
		}
		if len(other.Displaces([]claim.Claim{c})) > 0 || len(c.Displaces([]claim.Claim{other})) > 0 {
			continue
		}
		likeness := c.Resembles(other)
		better := likeness == claim.SaysMore && !other.WrittenBy.Outranks(c.WrittenBy) || likeness >= claim.SaysAsMuch && c.WrittenBy.Outranks(other.WrittenBy)
		if c.Type == memory.TypeRule && other.Type != memory.TypeRule { // as a rule it says more
			better, likeness = better || likeness >= claim.SaysAsMuch, claim.Different
		}
		switch {
		case better && picked(other.Memory) && mayDisplace(c.Memory, other.Memory):
			v.replaces = append(v.replaces, rival{other.Memory, Update})
		case (likeness == claim.SaysLess || likeness == claim.SaysAsMuch) && picked(c.Memory) && !c.WrittenBy.Outranks(other.WrittenBy) && len(v.replaces) == 0:
			return verdict{known: &other.Memory}
		}
	}
	return v
}

// nearCopyProbes find the notes that say the same in other words. A weak note is seldom told, so it is spared the search.
func nearCopyProbes(c claim.Claim) [][]string {
	const weak = 0.55
	if !picked(c.Memory) || c.Importance < weak && c.WrittenBy == memory.ByReply {
		return nil
	}
	return c.NoteProbes()
}

// recentRules are all compared with a new rule, since one that reverses another may share a single word with it.
func recentRules(ctx context.Context, r store.Reader, m memory.Memory) ([]int64, error) {
	if m.Type != memory.TypeRule {
		return nil, nil
	}
	return ruleNums(ctx, r, []int64{m.ProjectID})
}

func ruleNums(ctx context.Context, r store.Reader, projectIDs []int64) ([]int64, error) {
	const most = 50
	rules, err := r.Rules(ctx, projectIDs, most)
	nums := make([]int64, len(rules))
	for i, rule := range rules {
		nums[i] = rule.Num
	}
	return nums, err
}

// SetImportance gives a memory that nobody has vouched for another importance.
func SetImportance(ctx context.Context, tx *store.Tx, m memory.Memory, importance float64) error {
	if m.Vouched || m.Importance == importance {
		return nil
	}
	m.Importance, m.UpdatedAt = importance, after(m.UpdatedAt, m.UpdatedAt)
	return tx.SetMemoryState(ctx, m)
}

// MarkNoted records that notes have been looked for in a kept turn, which from then on is only archive.
func MarkNoted(ctx context.Context, tx *store.Tx, id string) error {
	m, err := lockedMemory(ctx, tx, id)
	if err != nil || !m.Unnoted {
		return err
	}
	m.Unnoted = false
	return tx.PutMemory(ctx, scrubbed(m))
}
