package retain

import (
	"context"
	"slices"
	"strings"

	"github.com/tacit/tacit/internal/extract/claim"
	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/store"
)

// RetireWithdrawnRules retires those of the user's rules that their prompts took back. It is for the user's own store.
func RetireWithdrawnRules(ctx context.Context, tx *store.Tx, projectID int64, turns []memory.Turn) error {
	for _, turn := range turns {
		typed := turn.Request
		if strings.HasSuffix(typed, "…") { // the sentence that is cut may have gone on to a condition
			typed = typed[:strings.LastIndex(typed, ". ")+1]
		}
		for _, withdrawal := range claim.Withdrawals(typed) {
			if err := retireWithdrawn(ctx, tx, projectID, turn, withdrawal); err != nil {
				return err
			}
		}
	}
	return nil
}

func retireWithdrawn(ctx context.Context, tx *store.Tx, projectID int64, turn memory.Turn, withdrawal claim.Withdrawal) error {
	record, err := tx.TurnRecord(ctx, turn.ID)
	if err != nil || record.State == memory.TurnRewound {
		return err
	}
	scope := store.Scope{ProjectIDs: []int64{projectID}}
	if withdrawal.NamesRule() { // leave that is given in one project does not end a rule for all
		if scope, err = tx.WithPersonal(ctx, scope); err != nil {
			return err
		}
	}
	nums, err := ruleNums(ctx, tx.Reader, scope.ProjectIDs)
	if err != nil {
		return err
	}
	found, err := tx.Numbered(ctx, nums)
	if err != nil {
		return err
	}
	var rules []claim.Claim
	for _, m := range found {
		if m.IsUsersRule() && m.CreatedAt.Before(turn.StartedAt) {
			rules = append(rules, claim.Read(m))
		}
	}
	// One that was said again or restored since then stands.
	for _, rule := range slices.DeleteFunc(withdrawal.Targets(rules), func(c claim.Claim) bool { return c.Pinned || c.UpdatedAt.After(turn.StartedAt) }) {
		if err := retireBy(ctx, tx, rule.Memory, turn, byUsersWords); err != nil {
			return err
		}
	}
	return nil
}
