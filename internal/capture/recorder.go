package capture

import (
	"context"
	"fmt"
	"time"

	"github.com/tacit/tacit/internal/extract"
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

	verdicts map[string]extract.Verdict // that a rehearsal has reached

	tally Tally
	debug []string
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
	if r.record = r.stored; found {
		r.record.Journal = ses.record.Journal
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

// A teller is who tells of a step: a hook is quick, a journal is right.
type teller int

const (
	byHook teller = iota
	byJournal
)

// apply adds a step to the current turn.
func (r *recorder) apply(ctx context.Context, st *step, by teller) error {
	t := r.turn
	if t == nil {
		return nil
	}
	if st.Launched != "" && st.Kind == memory.Called {
		if err := r.tx.PutLauncher(ctx, r.record.ID, st.Launched, t.Turn.ID); err != nil {
			return err
		}
	}
	if skipped, err := r.launchedBySkipped(ctx, st.AgentID); err != nil || skipped {
		return err
	}
	if st.skip {
		return r.skip(ctx)
	}
	if st.Kind == memory.Notified {
		return r.conclude(ctx, st)
	}
	if t.Stage == store.TurnSkipped {
		if st.Kind == memory.Stopped {
			t.stop(st, by)
		}
		return nil
	}
	if st.Branch != "" && st.AgentID == "" && t.Stage != store.TurnSettled && (by == byJournal || t.Key == "") {
		t.Turn.Branch = st.Branch
	}
	switch st.Kind {
	case memory.Called:
		return r.recordCall(ctx, st, by)
	case memory.Reported:
		return r.judgeReport(ctx, st)
	default:
		t.hear(st, by, r.settings)
		return nil
	}
}

// launchedBySkipped reports whether a subagent or a background task was started by a skipped turn.
func (r *recorder) launchedBySkipped(ctx context.Context, ref string) (bool, error) {
	launcher, err := r.launcher(ctx, ref)
	if launcher != nil && r.turn != nil && launcher.Turn.ID == r.turn.Turn.ID {
		launcher = r.turn // which may be ahead of the store
	}
	return launcher != nil && launcher.Stage == store.TurnSkipped, err
}

func (r *recorder) launcher(ctx context.Context, ref string) (*turn, error) {
	if ref == "" {
		return nil, nil
	}
	id, err := r.tx.Launcher(ctx, r.record.ID, ref)
	if found, err := present(err); !found {
		return nil, err
	}
	return loaded(r.tx.TurnRecord(ctx, id))
}
