package retain

import (
	"context"
	"fmt"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/privacy"
	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/internal/text"
)

// maxHandoverChars is as much as a line of the brief holds.
const maxHandoverChars = 600

// CorrectHandover stores a person's correction of the hand-over that ends with a turn, and reports whether any of it was masked.
func (s Service) CorrectHandover(ctx context.Context, turnID string, correction memory.Correction) (masked bool, err error) {
	if text.Length(correction.Text) > maxHandoverChars {
		return false, memory.InvalidError(fmt.Sprintf("a hand-over may have %d characters", maxHandoverChars))
	}
	err = s.Store.Write(ctx, func(tx *store.Tx) error {
		record, err := tx.TurnRecord(ctx, turnID)
		if err != nil {
			return err
		}
		var scrubber privacy.Scrubber
		record.Turn.Correction = correction
		turn := scrubber.Turn(record.Turn)
		masked = turn.Value().Correction != correction
		return tx.PutTurn(ctx, record.TurnMarks, turn, record.Pending(&scrubber))
	})
	return masked, err
}
