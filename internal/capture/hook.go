package capture

import (
	"context"
	"errors"
	"os"
	"time"

	"github.com/tacit/tacit/internal/activity"
	"github.com/tacit/tacit/internal/config"
	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/store"
)

// An Outcome is what a hook may want to act on, also after an error.
type Outcome struct {
	Project memory.Project     // zero if nothing was ever kept of it
	Place   memory.Place       // the worktree that the session is in
	Failure *memory.Occurrence // the tool call, if it failed
	Prompt  string             // what the user typed, scrubbed
	TurnID  string             // of the turn that was recorded, if any
	Off     bool               // the session is not to be captured or recalled for
}

// Trivial reports whether a hook need not even open the store: it tells of a
// command that is no event, and which the transcript will tell of anyway.
func Trivial(journal memory.Journal, observations []memory.Observation, settings config.Config) bool {
	if len(observations) != 1 || observations[0].Kind != memory.Called || observations[0].Launched != "" {
		return len(observations) == 0
	}
	o := observations[0]
	if o.Call.Kind != memory.ToolShell || o.Call.Ending != memory.Succeeded || settings.AutoCapture.Mode == memory.ModePatterns {
		return false
	}
	if _, recorded := activity.Classify(o.Call, "", o.Dir); recorded {
		return false
	}
	_, err := os.Stat(journal.Path)
	return err == nil
}

// Observe records what one hook was told in a working directory, and catches up
// where that is due. With no observations it only says where the session is.
func (s *Service) Observe(ctx context.Context, journal memory.Journal, dir string, observations []memory.Observation) (Outcome, error) {
	ses, err := s.load(ctx, journal, memory.OriginLive)
	if err != nil || ses.record.State == store.SessionOff {
		return Outcome{Off: true}, err
	}
	outcome := Outcome{Place: s.worktree(ses, dir)}
	for i := range observations {
		observations[i].Branch = outcome.Place.Branch
	}
	if len(observations) > 0 {
		err = s.observe(ctx, ses, observations, &outcome)
	}
	outcome.Project = memory.Project{ID: ses.record.ProjectID, OrgID: memory.LocalOrg, Name: ses.record.Project}
	if outcome.Project.ID == 0 {
		outcome.Project, _ = s.Store.FindProject(ctx, memory.LocalOrg, ses.place) // none, if nothing was ever kept of it
	}
	return outcome, err
}

func (s *Service) observe(ctx context.Context, ses *session, observations []memory.Observation, outcome *Outcome) error {
	first := observations[0]
	if err := s.recallPrivate(ctx, ses); err != nil {
		return err
	}
	if !ses.capturable() {
		steps, err := s.prepare(ses, observations)
		outcome.note(steps)
		return errors.Join(err, s.lookAway(ctx, ses, first.At))
	}
	switch first.Kind {
	case memory.Began, memory.Resumed, memory.Forked, memory.Compacted:
		return s.begin(ctx, ses, first)
	case memory.Ended:
		return s.end(ctx, ses, first.At)
	case memory.Paused:
		_, err := s.catchUp(ctx, ses, ses.record.Journal, reading{})
		return err
	case memory.Stopped, memory.Reported:
		return s.recordAfterCatchUp(ctx, ses, observations, outcome)
	default:
		err := s.recordHook(ctx, ses, observations, outcome, first.Kind == memory.Prompted || first.Kind == memory.Notified)
		if errors.Is(err, errTurnUnknown) {
			return s.recordAfterCatchUp(ctx, ses, observations, outcome)
		}
		return err
	}
}

// recordAfterCatchUp reads the transcript first: it has the earlier text of the
// turn, and its prompt, which may hold a skip marker that no hook has seen.
func (s *Service) recordAfterCatchUp(ctx context.Context, ses *session, observations []memory.Observation, outcome *Outcome) error {
	done, readErr := s.catchUp(ctx, ses, ses.record.Journal, reading{})
	if errors.Is(readErr, store.ErrLocked) {
		return readErr
	}
	mayOpen := done || readErr != nil
	if stop := observations[0]; !mayOpen && stop.Kind == memory.Stopped {
		var prompts []memory.Observation
		prompts, mayOpen, readErr = s.promptsAtEnd(ses.record.Journal, stop.TurnAlias)
		observations = append(prompts, observations...)
	}
	err := s.recordHook(ctx, ses, observations, outcome, mayOpen)
	if errors.Is(err, errTurnUnknown) {
		err = nil // its prompt is in the part still unread, and so is the rest of it
	}
	return errors.Join(readErr, err)
}

// promptsAtEnd looks for a turn's prompts at the end of a transcript that is too
// long to catch up with now. It reports whether the turn can have had no others.
func (s *Service) promptsAtEnd(path, alias string) (prompts []memory.Observation, complete bool, err error) {
	tail, err := s.Journals.Tail(path)
	ours := false
	for _, o := range tail {
		if o.TurnKey != "" {
			prompts, complete, ours = nil, true, alias == "" || o.TurnAlias == "" || o.TurnAlias == alias
		}
		if ours && (o.Kind == memory.Prompted || o.Kind == memory.Notified) {
			o.TurnKey, o.TurnAlias = "", alias
			prompts = append(prompts, o)
		}
	}
	return prompts, complete, err
}

func (s *Service) recordHook(ctx context.Context, ses *session, observations []memory.Observation, outcome *Outcome, mayOpen bool) error {
	steps, err := s.prepare(ses, observations)
	if err != nil {
		return err
	}
	outcome.note(steps)
	return s.write(ctx, ses, func(r *recorder) (err error) {
		if r.turn, err = r.findHookTurn(ctx, &steps[0]); err != nil {
			return err
		}
		if r.turn == nil && !mayOpen {
			return errTurnUnknown
		}
		if r.turn == nil {
			r.turn = r.newHookTurn(&steps[0])
		}
		outcome.TurnID = r.turn.Turn.ID
		r.touch(steps[0].At)
		for i := range steps {
			if err := r.apply(ctx, &steps[i], byHook); err != nil {
				return err
			}
		}
		if err := r.switchTo(ctx, nil); err != nil || !ses.mayHaveFixed {
			return err
		}
		return r.learnFixes(ctx)
	})
}

func (o *Outcome) note(steps []step) {
	for _, st := range steps {
		if st.Kind == memory.Prompted || st.Kind == memory.Planned {
			o.Prompt = st.Text
		}
		if st.occurrence != nil && st.occurrence.Outcome == memory.OutcomeFail {
			o.Failure = st.occurrence
		}
	}
}

// lookAway makes sure that what happens while capture is switched off is not caught up with later.
func (s *Service) lookAway(ctx context.Context, ses *session, now time.Time) error {
	if ses.settings.AutoCapture.Enabled || ses.settings.CaptureBlocked != "" ||
		ses.settings.Excludes(ses.record.Dir) {
		return nil
	}
	return s.write(ctx, ses, func(r *recorder) error {
		r.record.Since = now
		if r.stored.State == "" {
			r.record.State = store.SessionFinalized
		}
		if ses.record.Journal == "" {
			return nil
		}
		// The turn being read must not take the lines that follow either.
		return r.leaveTurn(ctx, ses.record.Journal)
	})
}

// TurnOff records that a session is not to be captured, now or by any later import.
func (s *Service) TurnOff(ctx context.Context, sessionID string) error {
	record, err := s.Store.SessionRecord(ctx, sessionID)
	if _, err := present(err); err != nil || record.State == store.SessionOff {
		return err
	}
	record.ID, record.State = sessionID, store.SessionOff
	return s.Store.Write(ctx, func(tx *store.Tx) error { return tx.PutSession(ctx, record) })
}

func (s *Service) begin(ctx context.Context, ses *session, o memory.Observation) error {
	if err := s.noteReturn(ctx, o.At); err != nil {
		return err
	}
	empty := false
	if o.Kind == memory.Began && ses.record.State == "" {
		journal, _ := s.Journals.Identify(ses.record.Journal) // no file is the usual case
		empty = journal.SessionID == ""
	}
	err := s.write(ctx, ses, func(r *recorder) error {
		if r.stored.State != store.SessionFinalized { // it stays so until something happens in it
			r.touch(o.At)
		}
		r.record.Fresh = r.record.Fresh || empty
		if o.Kind == memory.Forked && r.stored.State == "" {
			r.record.Since = o.At.Truncate(time.Millisecond)
		}
		if r.stored.State == "" || ses.place.Named {
			return nil
		}
		_, err := r.tx.EnsureProject(ctx, memory.LocalOrg, ses.place) // it may have a new remote
		return err
	})
	if err != nil {
		return err
	}
	_, err = s.catchUp(ctx, ses, ses.record.Journal, reading{})
	return errors.Join(err, s.sweep(ctx, ses), s.Store.FinishPurge(ctx))
}

func (s *Service) end(ctx context.Context, ses *session, now time.Time) error {
	done, readErr := s.catchUp(ctx, ses, ses.record.Journal, reading{finished: true})
	if errors.Is(readErr, store.ErrLocked) {
		return readErr
	}
	err := s.write(ctx, ses, func(r *recorder) error {
		if idle, err := r.unchangedSinceFinalized(ctx); err != nil || idle && done {
			r.record.EndedAt = &now
			return err
		}
		r.touch(now)
		r.record.EndedAt = &now
		if !done && readErr == nil {
			return nil // the next session's start reads on, and finalizes it
		}
		return r.finalize(ctx, true)
	})
	if err == nil {
		err = s.expire(ctx, ses.settings)
	}
	return errors.Join(readErr, err)
}
