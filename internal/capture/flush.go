package capture

import (
	"context"
	"reflect"
	"slices"

	"github.com/tacit/tacit/internal/activity/insight"
	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/retain"
	"github.com/tacit/tacit/internal/store"
)

// switchTo finishes with the current turn, judging it if it is due, and makes another current.
func (r *recorder) switchTo(ctx context.Context, next *turn) error {
	t := r.turn
	if t != nil {
		if err := r.close(ctx, t); err != nil {
			return err
		}
		if err := r.put(ctx, t); err != nil {
			return err
		}
	}
	r.turn = next
	return nil
}

// settle judges the current turn for good and drops its text.
func (r *recorder) settle(ctx context.Context) error {
	t := r.turn
	if t != nil && t.takesText() {
		t.due = true
		if err := r.close(ctx, t); err != nil {
			return err
		}
		t.Stage = store.TurnSettled
		t.dropText()
	}
	return r.switchTo(ctx, nil)
}

func (r *recorder) close(ctx context.Context, t *turn) error {
	judging := t.due && t.takesText()
	if judging && t.Stage == store.TurnOpen {
		t.Stage, t.recount = store.TurnClosed, true
	}
	if t.recount && t.Stage != store.TurnOpen && t.Stage != store.TurnSkipped {
		if err := r.summarize(ctx, t); err != nil {
			return err
		}
	}
	t.due, t.recount = false, false
	if judging {
		return r.judgeTurn(ctx, t)
	}
	return nil
}

func (r *recorder) put(ctx context.Context, t *turn) error {
	if reflect.DeepEqual(t.TurnRecord, t.stored) {
		return nil
	}
	// Text that was stored before privacy objected to it must leave the log as well.
	if t.stored.Stage != "" && (t.Withheld && !t.stored.Withheld || len(r.learned) > 0) {
		r.tx.Purge()
	}
	t.stored = t.TurnRecord
	return r.tx.PutTurn(ctx, t.TurnMarks, r.scrubber.Turn(t.Turn), t.Pending(r.scrubber))
}

// summarize counts the turn's events, and keeps the files of its memories in step.
func (r *recorder) summarize(ctx context.Context, t *turn) error {
	occurrences, err := r.tx.TurnOccurrences(ctx, t.Turn.ID)
	if err != nil {
		return err
	}
	before := t.Turn.FilesModified
	t.Turn.TurnSummary = insight.SummarizeTurn(occurrences)
	r.mayHaveFixed = r.mayHaveFixed || slices.ContainsFunc(occurrences, func(o memory.Occurrence) bool {
		return len(o.Checks) > 0 && o.Outcome != memory.OutcomeFail
	})
	if slices.Equal(before, t.Turn.FilesModified) || t.JudgedHash == "" && !t.Reports {
		return nil
	}
	memories, err := r.tx.MemoriesOfTurn(ctx, r.record.ID, t.Turn.ID)
	for _, m := range memories {
		if err == nil && !m.Vouched && !m.Type.Promoted() {
			m.Files = t.Turn.FilesModified
			r.witness(&m)
			err = r.tx.PutMemory(ctx, r.scrubber.Memory(m))
		}
	}
	return err
}

// skip erases all that the current turn has left, and keeps anything more of it out.
func (r *recorder) skip(ctx context.Context) error {
	t := r.turn
	if t.Stage == store.TurnSkipped {
		return nil
	}
	t.TurnRecord = store.TurnRecord{
		Turn:      memory.Turn{ID: t.Turn.ID, SessionID: t.Turn.SessionID, StartedAt: t.Turn.StartedAt},
		TurnMarks: store.TurnMarks{ProjectID: t.ProjectID, Key: t.Key, Alias: t.Alias, Stage: store.TurnSkipped, FinalHash: t.FinalHash},
	}
	r.tally.Withheld++
	r.debugf("Skipped by user override")
	if t.stored.Stage != "" {
		r.tx.Purge()
	}
	if err := r.tx.DeleteTurnEvents(ctx, r.record.ID, t.Turn.ID); err != nil {
		return err
	}
	return retain.WithdrawTurn(ctx, r.tx, r.record.ID, t.Turn.ID)
}
