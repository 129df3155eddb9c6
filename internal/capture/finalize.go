package capture

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/tacit/tacit/internal/activity/insight"
	"github.com/tacit/tacit/internal/config"
	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/retain"
	"github.com/tacit/tacit/internal/store"
)

// finalize judges what is left, sums the session up and promotes its drafts. Doing
// so again updates them. Unless the session is over, an unfinished turn may yet go on.
func (r *recorder) finalize(ctx context.Context, over bool) error {
	if err := r.switchTo(ctx, nil); err != nil {
		return err
	}
	unsettled, err := r.tx.UnsettledTurns(ctx, r.record.ID)
	if err != nil {
		return err
	}
	for _, record := range unsettled {
		r.turn = &turn{TurnRecord: record, stored: record}
		r.turn.change(memory.Stop)
		if over || record.Stopped || record.Key == "" && record.FinalHash != "" {
			err = r.settle(ctx)
		} else {
			err = r.switchTo(ctx, nil)
		}
		if err != nil {
			return err
		}
	}
	history, err := r.history(ctx)
	if err != nil {
		return err
	}
	if err := r.promote(ctx, history); err != nil {
		return err
	}
	if err := retain.Settle(ctx, r.tx, r.record.ID, history.Turns); err != nil {
		return err
	}
	if r.agent != nil && !r.record.Unattended {
		if err := retain.RetireWithdrawnRules(ctx, r.tx, r.record.ProjectID, history.Turns); err != nil {
			return err
		}
	}
	if err := r.replaceFixes(ctx, history); err != nil {
		return err
	}
	if err := r.queueForDistiller(ctx); err != nil {
		return err
	}
	r.record.State = store.SessionFinalized
	if r.record.EndedAt == nil && !r.record.ActiveAt.IsZero() {
		r.record.EndedAt = new(r.record.ActiveAt)
	}
	if err := r.tx.PutSession(ctx, r.record); err != nil {
		return err
	}
	r.stored = r.record
	r.record.Summary = insight.SummarizeSession(history.Turns)
	r.stored.Summary = r.record.Summary
	return r.tx.SetSessionSummary(ctx, r.record.ID, r.scrubber.Text(r.record.Summary))
}

func (r *recorder) unchangedSinceFinalized(ctx context.Context) (bool, error) {
	if r.stored.State != store.SessionFinalized {
		return false, nil
	}
	last, err := r.tx.RecentTurns(ctx, r.record.ID, 1)
	return len(last) == 0 || !last[0].State.HoldsText(), err
}

// maxHistory bounds the time and memory that promoting one enormous session can take.
const maxHistory = 20000

func (r *recorder) history(ctx context.Context) (insight.History, error) {
	turns, err := r.tx.Turns(ctx, r.record.ID)
	if err != nil {
		return insight.History{}, err
	}
	occurrences, err := r.tx.LastOccurrences(ctx, r.record.ID, maxHistory)
	return insight.History{SessionID: r.record.ID, Turns: turns, Occurrences: occurrences}, err
}

// covers reports whether the history still has the events of a time; older ones may have expired.
func covers(history insight.History, at time.Time) bool {
	return len(history.Occurrences) > 0 && !at.Before(history.Occurrences[0].At)
}

// thresholds are those of the organisation that the project is shared with, if it has set any.
func (r *recorder) thresholds(ctx context.Context) (memory.Thresholds, error) {
	if len(r.settings.Remotes) == 0 {
		return r.settings.Promotion, nil
	}
	links, err := r.tx.ProjectLinks(ctx, r.record.ProjectID)
	for _, link := range links {
		if _, set := r.settings.Remotes[link.Remote]; set && link.Thresholds != nil {
			return *link.Thresholds, nil
		}
	}
	return r.settings.Promotion, err
}

func (r *recorder) promote(ctx context.Context, history insight.History) error {
	earlier, err := r.tx.SessionDrafts(ctx, r.record.ID)
	if err != nil {
		return err
	}
	thresholds, err := r.thresholds(ctx)
	if err != nil {
		return err
	}
	drafts := insight.Promote(history, thresholds)
	for _, draft := range drafts {
		if err := r.putDraft(ctx, draft); err != nil {
			return err
		}
	}
	for _, old := range earlier {
		if covers(history, old.CreatedAt) && !slices.ContainsFunc(drafts, func(m memory.Memory) bool { return m.ID == old.ID }) {
			if err := retain.Withdraw(ctx, r.tx, old.ID); err != nil {
				return err
			}
		}
	}
	now, err := r.tx.SessionDrafts(ctx, r.record.ID)
	r.tally.Drafts += max(0, len(now)-len(earlier))
	r.tally.EditCounts += max(0, countEditCounts(now)-countEditCounts(earlier))
	return err
}

func (r *recorder) putDraft(ctx context.Context, draft memory.Memory) error {
	t, err := r.tx.TurnRecord(ctx, draft.TurnID)
	if _, err := present(err); err != nil {
		return err
	}
	draft.CapturedAt = cmp.Or(t.WatchedAt, draft.CreatedAt)
	return retain.PutDraft(ctx, r.tx, r.scrubber.Memory(r.stamp(draft)))
}

func countEditCounts(drafts []memory.Memory) (n int) {
	for _, m := range drafts {
		if m.IsEditCount() {
			n++
		}
	}
	return n
}

func (r *recorder) replaceFixes(ctx context.Context, history insight.History) error {
	earlier, err := r.tx.SessionFixes(ctx, r.record.ID)
	if err != nil {
		return err
	}
	fixes := insight.Fixes(history)
	if err := r.putFixes(ctx, fixes); err != nil {
		return err
	}
	for _, old := range earlier {
		if covers(history, old.At) && !slices.ContainsFunc(fixes, func(f memory.Fix) bool { return f.ID == old.ID }) {
			if err := r.tx.DeleteFix(ctx, old.ID); err != nil {
				return err
			}
		}
	}
	return nil
}

// fixWindow is how many turns back a fix is looked for at the end of each, so that
// long sessions cost no more. Finalizing looks at all, and corrects what this finds.
const fixWindow = 4

// learnFixes makes a fix known at the end of its turn, since the error may return before the session ends.
func (r *recorder) learnFixes(ctx context.Context) error {
	occurrences, err := r.tx.RecentOccurrencesIfFailed(ctx, r.record.ID, fixWindow)
	if err != nil || len(occurrences) == 0 {
		return err
	}
	recent, err := r.tx.RecentTurns(ctx, r.record.ID, fixWindow)
	if err != nil {
		return err
	}
	history := insight.History{SessionID: r.record.ID, Occurrences: occurrences}
	for _, t := range slices.Backward(recent) {
		history.Turns = append(history.Turns, t.Turn)
	}
	return r.putFixes(ctx, insight.Fixes(history))
}

func (r *recorder) putFixes(ctx context.Context, fixes []memory.Fix) error {
	for _, fix := range fixes {
		fix.ProjectID, fix.SessionID = r.record.ProjectID, r.record.ID
		if err := r.tx.PutFix(ctx, r.scrubber.Fix(fix)); err != nil {
			return err
		}
	}
	return nil
}

// expire removes old events, a few at a time so that no hook waits long.
func (s *Service) expire(ctx context.Context, settings config.Config) error {
	const batch = 500
	before := time.Now().AddDate(0, 0, -settings.Retention.EventDays)
	for settings.Retention.EventDays > 0 && !s.outOfTime() {
		if due, err := s.Store.HasEventsStoredBefore(ctx, before); err != nil || !due {
			return err
		}
		err := s.Store.Write(ctx, func(tx *store.Tx) error {
			_, err := tx.ExpireEvents(ctx, before, batch)
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}
