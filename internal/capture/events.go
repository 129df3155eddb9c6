package capture

import (
	"context"
	"strings"

	"github.com/tacit/tacit/internal/activity"
	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/store"
)

func (r *recorder) recordCall(ctx context.Context, st *step, from source) error {
	t := r.turn
	t.hear(st, from, r.settings)
	if st.occurrence == nil {
		return nil
	}
	o := *st.occurrence
	o.CallID, o.At, o.Order = st.Call.ID, st.At, st.Order
	if from == fromTranscript && t.stored.State != "" && !t.unnamedDropped {
		if err := r.dropUnnamed(ctx); err != nil {
			return err
		}
	}
	_, err := r.putOccurrence(ctx, o, from == fromTranscript)
	return err
}

func (r *recorder) putOccurrence(ctx context.Context, o memory.Occurrence, overwrite bool) (store.Recorded, error) {
	o.SessionID, o.TurnID = r.record.ID, r.turn.Turn.ID
	recorded, err := r.tx.PutOccurrence(ctx, r.record.ProjectID, r.scrubber.Occurrence(o), overwrite)
	if recorded.New && o.Type != "" {
		r.tally.Events++
	}
	if !recorded.New && overwrite && r.keyed {
		r.tx.Purge() // the hook may have written before it knew of a private token
	}
	r.turn.eventsChanged = r.turn.eventsChanged || recorded.New || overwrite
	return recorded, err
}

// dropUnnamed removes the calls that hooks gave no id, which the transcript is about to tell of again.
func (r *recorder) dropUnnamed(ctx context.Context) error {
	occurrences, err := r.tx.TurnOccurrences(ctx, r.turn.Turn.ID)
	for _, o := range occurrences {
		if err == nil && strings.HasPrefix(o.CallID, memory.UnnamedCall) {
			err = r.tx.DeleteOccurrence(ctx, o.SessionID, o.CallID)
		}
	}
	r.turn.unnamedDropped = true
	return err
}

// conclude gives a background command its outcome. A turn that such a notice
// opens is skipped if the turn that started the work was.
func (r *recorder) conclude(ctx context.Context, st *step) error {
	if skipped, err := r.launchedBySkipped(ctx, st.Launched); err != nil || skipped {
		if skipped && st.opens {
			return r.skip(ctx)
		}
		return err
	}
	started, err := r.tx.Occurrence(ctx, r.record.ID, st.Call.ID)
	if found, err := present(err); !found || st.Call.Ending == memory.Interrupted {
		return err
	}
	ended, changed := activity.Conclude(started, st.Call.Ending == memory.Failed, st.Text)
	if !changed {
		return nil
	}
	return r.visit(ctx, started.TurnID, func() error {
		_, err := r.putOccurrence(ctx, ended, true)
		return err
	})
}

// applyLate records a call in the turn that made it, which is over. It is dropped if that turn is not captured.
func (r *recorder) applyLate(ctx context.Context, st *step) error {
	current := r.turn
	if err := r.switchTo(ctx, nil); err != nil {
		return err
	}
	var err error
	if r.turn, err = r.turnByAlias(ctx, st.TurnAlias); err != nil {
		return err
	}
	if err := r.apply(ctx, st, fromTranscript); err != nil {
		return err
	}
	if current != nil && r.turn != nil && current.Turn.ID == r.turn.Turn.ID {
		return nil
	}
	return r.switchTo(ctx, current)
}

// visit makes another turn the current one for the length of a call.
func (r *recorder) visit(ctx context.Context, turnID string, do func() error) error {
	home := r.turn
	if home.Turn.ID == turnID {
		return do()
	}
	other, err := loaded(r.tx.TurnRecord(ctx, turnID))
	if other == nil {
		return err
	}
	r.turn = other
	if err := do(); err != nil {
		return err
	}
	return r.switchTo(ctx, home)
}
