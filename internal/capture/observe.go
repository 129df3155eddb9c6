package capture

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/tacit/tacit/internal/activity"
	"github.com/tacit/tacit/internal/agent"
	"github.com/tacit/tacit/internal/config"
	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/project"
	"github.com/tacit/tacit/internal/store"
)

// An Outcome is what a hook may want to act on, also after an error.
type Outcome struct {
	Project   memory.Project     // zero if nothing was ever kept of it
	Place     memory.Place       // the worktree that the session is in
	Failure   *memory.Occurrence // the tool call, if it failed
	Prompt    string             // what the user typed, scrubbed
	TurnID    string             // of the turn that was recorded, if any
	Recorded  bool               // the payload is in the store, or was not to be
	Compacted bool               // the transcript told of a compaction that no hook did
	Off       bool               // the session is not to be captured or recalled for
	Ask       Ask

	Judgements []Judgement // of this session's turns, in order
}

// Trivial reports whether a hook need not even open the store: it tells of a
// command that is no event, and which the transcript will tell of anyway.
func Trivial(owner agent.Agent, p agent.Payload, settings config.Config) bool {
	observations := p.Observations
	if len(observations) != 1 || observations[0].Kind != agent.Called || observations[0].Launched != "" {
		return false
	}
	o := observations[0]
	if o.Call.Kind != memory.ToolShell || o.Call.Ending != memory.Succeeded || settings.AutoCapture.Mode == memory.ModePatterns {
		return false
	}
	if _, recorded := activity.Classify(o.Call, "", o.Dir); recorded {
		return false
	}
	return agent.HasTranscript(owner, p.Transcript.Path)
}

// Observe records what one hook was told, and catches up with its session where that is due. With no
// observations it only says where the session is. A project, if given, takes the place of the folder's.
func (s *Service) Observe(ctx context.Context, owner agent.Agent, p agent.Payload, in memory.Project) (Outcome, error) {
	ses, err := s.load(ctx, Source{owner, p.Transcript}, memory.OriginLive)
	if err != nil {
		return Outcome{Off: true}, err
	}
	ses.place, ses.attendance = project.Renamed(ses.place), p.Attendance
	ses.briefsLate = p.Brief == agent.BriefNow || p.Brief == agent.BriefIfEmptied
	if ses.record.ProjectID == 0 {
		ses.record.ProjectID, ses.record.Project = in.ID, in.Name
	}
	outcome := Outcome{Place: s.worktree(ses, p.Dir), Off: ses.record.State == store.SessionOff}
	for i := range p.Observations {
		p.Observations[i].Branch = outcome.Place.Branch
	}
	if len(p.Observations) > 0 {
		err = s.observe(ctx, ses, p.Observations, &outcome)
		outcome.Recorded = err == nil || outcome.TurnID != ""
	}
	outcome.Judgements, outcome.Compacted = ses.judgements, ses.compacted
	outcome.Ask = ses.ask
	outcome.Project = memory.Project{ID: ses.record.ProjectID, OrgID: cmp.Or(in.OrgID, memory.LocalOrg), Name: ses.record.Project}
	if outcome.Project.ID == 0 {
		outcome.Project, _ = s.Store.FindProject(ctx, memory.LocalOrg, ses.place) // none, if nothing was ever kept of it
	}
	return outcome, errors.Join(err, s.key.err)
}

func (s *Service) observe(ctx context.Context, ses *session, observations []agent.Observation, outcome *Outcome) error {
	first := observations[0]
	if err := s.loadPrivate(ctx, ses); err != nil {
		return err
	}
	var err error
	if !ses.capturable() {
		outcome.note(s.prepare(ctx, ses, observations))
		err = s.skipUntil(ctx, ses, first.At)
	} else if err = s.honourGuards(ctx, ses, first.At); err == nil {
		err = s.record(ctx, ses, observations, outcome)
	}
	if err != nil || s.DryRun || !slices.ContainsFunc(observations, func(o agent.Observation) bool { return takesMarkers(o.Kind) }) {
		return err
	}
	return s.dropGuard(ses.record.ID, first.At)
}

func (s *Service) record(ctx context.Context, ses *session, observations []agent.Observation, outcome *Outcome) error {
	first := observations[0]
	switch first.Kind {
	case agent.Began, agent.Resumed, agent.Forked, agent.Compacted:
		return s.begin(ctx, ses, first)
	case agent.Ended:
		return s.end(ctx, ses, first.At)
	case agent.Paused:
		_, err := s.catchUp(ctx, ses, ses.record.Transcript, readOptions{})
		return err
	case agent.Stopped:
		ses.stop = &first
		return s.recordAfterCatchUp(ctx, ses, observations, outcome)
	case agent.Reported:
		return s.recordAfterCatchUp(ctx, ses, observations, outcome)
	default:
		err := s.recordHook(ctx, ses, observations, outcome, first.Kind.IsPrompt())
		if errors.Is(err, errTurnUnknown) {
			return s.recordAfterCatchUp(ctx, ses, observations, outcome)
		}
		return err
	}
}

// recordAfterCatchUp reads the transcript first: it has the earlier text of the
// turn, and its prompt, which may hold a skip marker that no hook has seen.
func (s *Service) recordAfterCatchUp(ctx context.Context, ses *session, observations []agent.Observation, outcome *Outcome) error {
	done, readErr := s.catchUp(ctx, ses, ses.record.Transcript, readOptions{})
	if errors.Is(readErr, store.ErrLocked) {
		return readErr
	}
	mayOpen := done || readErr != nil
	if stop := observations[0]; !mayOpen && stop.Kind == agent.Stopped {
		var prompts []agent.Observation
		prompts, mayOpen, readErr = promptsAtEnd(ses, stop.TurnAlias)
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
func promptsAtEnd(ses *session, alias string) (prompts []agent.Observation, complete bool, err error) {
	tail, err := ses.agent.Tail(ses.record.Transcript)
	ours := false
	for _, o := range tail {
		if o.TurnKey != "" {
			prompts, complete, ours = nil, true, alias == "" || o.TurnAlias == "" || o.TurnAlias == alias
		}
		if ours && o.Kind.IsPrompt() {
			o.TurnKey, o.TurnAlias = "", alias
			prompts = append(prompts, o)
		}
	}
	return prompts, complete, err
}

func (s *Service) recordHook(ctx context.Context, ses *session, observations []agent.Observation, outcome *Outcome, mayOpen bool) error {
	steps := s.prepare(ctx, ses, observations)
	outcome.note(steps)
	var turnID string
	err := s.write(ctx, ses, func(r *recorder) error {
		if err := r.applyFromHook(ctx, steps, mayOpen); err != nil {
			return err
		}
		turnID = r.turn.Turn.ID
		if steps[0].Kind == agent.Prompted {
			r.askAtPrompt()
		}
		if err := r.switchTo(ctx, nil); err != nil || !ses.mayHaveFixed {
			return err
		}
		return r.learnFixes(ctx)
	})
	if err == nil {
		outcome.TurnID = turnID
	}
	return err
}

// applyFromHook applies the steps of one hook to their turn, and leaves that the current one.
func (r *recorder) applyFromHook(ctx context.Context, steps []step, mayOpen bool) (err error) {
	if r.turn, err = r.findHookTurn(ctx, &steps[0]); err != nil {
		return err
	}
	if r.turn == nil && !mayOpen {
		return errTurnUnknown
	}
	if r.turn == nil {
		r.turn = r.newHookTurn(&steps[0])
	}
	r.touch(steps[0].At)
	for i := range steps {
		if err := r.apply(ctx, &steps[i], fromHook); err != nil {
			return err
		}
	}
	return nil
}

func (o *Outcome) note(steps []step) {
	for _, st := range steps {
		if st.Kind == agent.Prompted || st.Kind == agent.Planned {
			o.Prompt = st.Text
		}
		if st.occurrence != nil && st.occurrence.Outcome == memory.OutcomeFail {
			o.Failure = st.occurrence
		}
	}
}

// skipUntil makes sure that what happens while capture is switched off is not caught up with later.
func (s *Service) skipUntil(ctx context.Context, ses *session, now time.Time) error {
	if ses.settings.AutoCapture.Enabled || ses.settings.CaptureBlocked != "" || ses.settings.Excludes(ses.record.Dir) {
		return nil
	}
	return s.write(ctx, ses, func(r *recorder) error {
		r.record.Since = now
		if r.stored.State == "" {
			r.record.State = store.SessionFinalized
		}
		if ses.record.Transcript == "" {
			return nil
		}
		// The turn being read must not take the lines that follow either.
		return r.leaveTurn(ctx, ses.record.Transcript)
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

func (s *Service) begin(ctx context.Context, ses *session, o agent.Observation) error {
	ses.askAtStart(o.Kind)
	if err := s.noteReturn(ctx, o.At); err != nil {
		return err
	}
	empty := o.Kind == agent.Began && ses.record.State == ""
	if empty && ses.record.Transcript != "" {
		transcript, _ := ses.agent.Identify(ses.record.Transcript) // no file is the usual case
		empty = transcript.SessionID == ""
	}
	err := s.write(ctx, ses, func(r *recorder) error {
		if r.stored.State != store.SessionFinalized { // it stays so until something happens in it
			r.touch(o.At)
		}
		if err := r.noteHook(ctx, o.At); err != nil {
			return err
		}
		r.record.Fresh, r.record.Asked = r.record.Fresh || empty, r.record.Asked || ses.ask == AskForLines
		if ses.attendance != "" {
			r.record.Unattended = ses.attendance == agent.Unattended
		}
		if o.Kind == agent.Forked && r.stored.State == "" {
			r.record.Since = o.At.Truncate(time.Millisecond)
		}
		if r.stored.State == "" || ses.place.Named || ses.record.Dir == "" {
			return nil
		}
		_, err := r.tx.EnsureProject(ctx, memory.LocalOrg, ses.place) // it may have a new remote
		return err
	})
	if err != nil {
		return err
	}
	_, err = s.catchUp(ctx, ses, ses.record.Transcript, readOptions{})
	return err
}

func (s *Service) end(ctx context.Context, ses *session, now time.Time) error {
	done, readErr := s.catchUp(ctx, ses, ses.record.Transcript, readOptions{finished: true})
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
		return s.finalizeOrPostpone(ctx, r, true)
	})
	if err == nil {
		err = s.expire(ctx, ses.settings)
	}
	return errors.Join(readErr, err)
}
