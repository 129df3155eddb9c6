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

// This file has what is done when a turn changes its state.

func (t *turn) change(change memory.TurnChange) {
	t.eventsChanged = t.eventsChanged || t.State == memory.TurnOpen && change == memory.Stop // an open turn's are not counted
	t.State = t.State.After(change)
	if !t.State.HoldsText() {
		t.dropText()
	}
}

// switchTo finishes with the current turn, judging it if it has ended, and makes another current.
func (r *recorder) switchTo(ctx context.Context, next *turn) error {
	if t := r.turn; t != nil {
		if err := r.noteWatched(ctx, t); err != nil {
			return err
		}
		if err := r.judgeIfEnded(ctx, t); err != nil {
			return err
		}
		if err := r.put(ctx, t); err != nil {
			return err
		}
	}
	r.turn = next
	return nil
}

// noteWatched dates a turn by the store's clock, if it is about to be judged for the first time and its end is what this hook reports.
func (r *recorder) noteWatched(ctx context.Context, t *turn) (err error) {
	if r.stop == nil || t.State != memory.TurnEnded || t.JudgedHash != "" {
		return nil
	}
	if alias := r.stop.TurnAlias; alias == "" || t.Alias == "" || alias == t.Alias {
		t.WatchedAt, err = r.tx.StoringTime(ctx, r.record.ProjectID)
	}
	return err
}

// settle judges the current turn for good and drops its text.
func (r *recorder) settle(ctx context.Context) error {
	if t := r.turn; t != nil {
		t.change(memory.Stop)
		if err := r.judgeIfEnded(ctx, t); err != nil {
			return err
		}
		t.change(memory.Settle)
	}
	return r.switchTo(ctx, nil)
}

func (r *recorder) judgeIfEnded(ctx context.Context, t *turn) error {
	if t.eventsChanged && t.State != memory.TurnOpen && t.State != memory.TurnSkipped {
		if err := r.summarize(ctx, t); err != nil {
			return err
		}
	}
	t.eventsChanged = false
	if t.State != memory.TurnEnded {
		return nil
	}
	t.change(memory.Judge)
	return r.judgeTurn(ctx, t)
}

func (r *recorder) put(ctx context.Context, t *turn) error {
	if reflect.DeepEqual(t.TurnRecord, t.stored) {
		return nil
	}
	// Text that was stored before privacy objected to it must leave the log as well.
	if t.stored.State != "" && (t.Withheld && !t.stored.Withheld || len(r.learned) > 0) {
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
	if slices.Equal(before, t.Turn.FilesModified) {
		return nil
	}
	memories, err := r.tx.MemoriesOfTurn(ctx, r.record.ID, t.Turn.ID)
	for _, m := range memories {
		if err == nil && !m.Vouched && !m.Type.Promoted() && m.Type != memory.TypeRule && m.Trigger != memory.TriggerManual {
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
	if t.State == memory.TurnSkipped {
		return nil
	}
	t.TurnRecord = store.TurnRecord{
		Turn:      memory.Turn{ID: t.Turn.ID, SessionID: t.Turn.SessionID, StartedAt: t.Turn.StartedAt},
		TurnMarks: store.TurnMarks{ProjectID: t.ProjectID, Key: t.Key, Alias: t.Alias, State: t.State.After(memory.Skip), Reply: store.Reply{FinalHash: t.FinalHash}},
	}
	r.judgements = append(r.judgements, Judgement{TurnID: t.Turn.ID, Reason: "the user asked to skip it"})
	r.tally.Withheld++
	r.debugf("Skipped by user override")
	if t.stored.State != "" {
		r.tx.Purge()
	}
	if err := r.tx.DeleteTurnEvents(ctx, r.record.ID, t.Turn.ID); err != nil {
		return err
	}
	return retain.WithdrawTurn(ctx, r.tx, r.record.ID, t.Turn.ID)
}

// followsRef is the reference of the turn that follows a point of the conversation.
func followsRef(parent string) string { return "after " + parent }

// rewind takes out the turns that followed the point at which a step takes the conversation up again, if any did.
func (r *recorder) rewind(ctx context.Context, st *step) error {
	current := r.turn
	if err := r.switchTo(ctx, current); err != nil {
		return err
	}
	first, err := loaded(r.tx.TurnByRef(ctx, r.record.ID, followsRef(st.Parent)))
	if first == nil {
		return err
	}
	if current != nil && current.State == memory.TurnOpen { // it had ended, though not every transcript says so
		current.change(memory.Stop)
		if err := r.switchTo(ctx, current); err != nil {
			return err
		}
	}
	abandoned, err := r.tx.KeyedTurnsBetween(ctx, r.record.ID, first.Turn.StartedAt, st.At)
	if err != nil {
		return err
	}
	for _, record := range abandoned { // newest first, so that each releases what it superseded before that is retired
		t := &turn{TurnRecord: record, stored: record}
		if current != nil && current.Turn.ID == t.Turn.ID {
			t = current
		}
		t.change(memory.Rewind)
		if t.State == memory.TurnRewound {
			t.Turn.Gist, t.Turn.Handover, t.Turn.Verdict = "", memory.Handover{}, "it was taken out of the conversation"
		}
		if err := retain.RewindTurn(ctx, r.tx, r.record.ID, t.Turn.ID, st.At); err != nil {
			return err
		}
		if err := r.put(ctx, t); err != nil {
			return err
		}
	}
	return nil
}
