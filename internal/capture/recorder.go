package capture

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/tacit/tacit/internal/agent"
	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/store"
)

// A recorder applies steps to one session, within one transaction.
type recorder struct {
	*session
	tx *store.Tx

	record store.SessionRecord // as it is to be stored
	stored store.SessionRecord
	turn   *turn // the one that steps now belong to; nil if they are not captured
	gaps   bool  // a turn was passed over that an import would take

	tally      Tally
	judgements []Judgement
	debug      []string
}

// newRecorder reads the session afresh, since another hook may have changed it.
func newRecorder(ctx context.Context, tx *store.Tx, ses *session) (*recorder, error) {
	r := &recorder{session: ses, tx: tx}
	var err error
	r.stored, err = tx.SessionRecord(ctx, ses.record.ID)
	found, err := present(err)
	if err != nil {
		return nil, err
	}
	if found {
		r.record = r.stored
		r.record.Transcript = ses.record.Transcript
		return r, nil
	}
	r.record = ses.record
	r.record.State = store.SessionOpen
	if r.record.ProjectID == 0 {
		p, err := tx.EnsureProject(ctx, memory.LocalOrg, ses.place)
		if err != nil {
			return nil, err
		}
		r.record.ProjectID, r.record.Project = p.ID, p.Name
	}
	return r, nil
}

// activityGrain spares most hooks the write of the session's row.
const activityGrain = time.Minute

// touch notes that the session was at work at a time.
func (r *recorder) touch(at time.Time) {
	s := &r.record
	s.State = store.SessionOpen
	if s.StartedAt.IsZero() || at.Before(s.StartedAt) {
		s.StartedAt = at
	}
	if at.After(s.ActiveAt) {
		s.ActiveAt = at
	}
	if s.EndedAt != nil && at.After(*s.EndedAt) {
		s.EndedAt = nil
	}
}

// finish writes what is still only in memory.
func (r *recorder) finish(ctx context.Context) error {
	if err := r.switchTo(ctx, nil); err != nil {
		return err
	}
	if err := r.tx.AddPrivateTokens(ctx, r.record.ProjectID, r.record.ID, r.learned); err != nil {
		return err
	}
	same := r.record
	if r.origin == memory.OriginLive && same.ActiveAt.Sub(r.stored.ActiveAt).Abs() < activityGrain {
		same.ActiveAt = r.stored.ActiveAt
	}
	if same == r.stored {
		return nil
	}
	return r.tx.PutSession(ctx, r.record)
}

func (r *recorder) debugf(format string, args ...any) {
	if r.settings.AutoCapture.DebugMode {
		r.debug = append(r.debug, fmt.Sprintf(format, args...))
	}
}

// A source is who tells of a step: a hook is quick, a transcript is right.
type source int

const (
	fromHook source = iota
	fromTranscript
)

// apply adds a step to the current turn.
func (r *recorder) apply(ctx context.Context, st *step, from source) error {
	t := r.turn
	if t == nil {
		return nil
	}
	if st.Launched != "" && st.Kind == agent.Called {
		if err := r.tx.PutTurnRef(ctx, r.record.ID, st.Launched, t.Turn.ID); err != nil {
			return err
		}
	}
	if skipped, err := r.launchedBySkipped(ctx, st.SubagentID); err != nil || skipped {
		return err
	}
	if attendance := cmp.Or(r.attendance, st.Attendance); attendance != "" && st.Kind.IsPrompt() {
		r.record.Unattended = attendance == agent.Unattended
	}
	if st.screened.Skip {
		return r.skip(ctx)
	}
	if st.Kind == agent.Notified {
		return r.conclude(ctx, st)
	}
	if t.State == memory.TurnSkipped {
		if st.Kind == agent.Stopped {
			t.stop(st, from)
		}
		return nil
	}
	if st.Branch != "" && st.SubagentID == "" && t.State.HoldsText() && (from == fromTranscript || t.Key == "") {
		t.Turn.Branch = st.Branch
	}
	switch st.Kind {
	case agent.Called:
		return r.recordCall(ctx, st, from)
	case agent.Reported:
		return r.judgeReport(ctx, st)
	default:
		t.hear(st, from, r.settings)
		return nil
	}
}

// launchedBySkipped reports whether a subagent or a background task was started by a skipped turn.
func (r *recorder) launchedBySkipped(ctx context.Context, ref string) (bool, error) {
	if ref == "" {
		return false, nil
	}
	launcher, err := loaded(r.tx.TurnByRef(ctx, r.record.ID, ref))
	if launcher == nil && err == nil { // a turn that the agent began by itself names the turn before it
		launcher, err = r.turnByAlias(ctx, ref)
	}
	if launcher != nil && launcher.Turn.ID == r.turn.Turn.ID {
		launcher = r.turn // which may be ahead of the store
	}
	return launcher != nil && launcher.State == memory.TurnSkipped, err
}
