package capture

import (
	"context"
	"io/fs"
	"slices"
	"time"

	"github.com/tacit/tacit/internal/agent"
	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/store"
)

// A TurnText is a stored turn with the text that its transcript still has.
type TurnText struct {
	Turn     memory.Turn
	Exchange memory.Exchange // scrubbed by today's rules
}

// Reread reads a session's transcript from its start, and gives visit each turn whose text may be kept: none
// that was skipped, withheld, rewound, forgotten or never captured. It writes nothing. Without a transcript it is [fs.ErrNotExist].
func (s *Service) Reread(ctx context.Context, record store.SessionRecord, visit func(TurnText) error) error {
	owner := s.agentNamed(record.Agent)
	if owner == nil || record.Transcript == "" {
		return fs.ErrNotExist
	}
	ses, err := s.load(ctx, Source{owner, agent.Transcript{SessionID: record.ID}}, memory.OriginImport)
	if err != nil || !ses.capturable() {
		return err
	}
	if err := s.loadPrivate(ctx, ses); err != nil {
		return err
	}
	turns, err := s.Store.RecentTurns(ctx, record.ID, 0)
	if err != nil {
		return err
	}
	for _, t := range slices.Backward(turns) { // oldest first
		if t.State == memory.TurnForgotten {
			visit = withoutMessagesSince(t.Turn.StartedAt, visit)
			break
		}
	}
	for _, path := range append(earlierTranscripts(owner, record.Transcript), record.Transcript) {
		if err := s.rereadTranscript(ctx, ses, path, visit); err != nil {
			return err
		}
	}
	return nil
}

// withoutMessagesSince leaves out the messages of commits and pull requests from a time on. One turn often
// drafts what a later one commits, and nothing is left of a forgotten turn to compare them with.
func withoutMessagesSince(since time.Time, visit func(TurnText) error) func(TurnText) error {
	return func(t TurnText) error {
		if !t.Turn.StartedAt.Before(since) {
			t.Exchange.Messages = nil
		}
		return visit(t)
	}
}

func (s *Service) rereadTranscript(ctx context.Context, ses *session, path string, visit func(TurnText) error) error {
	reader, err := ses.agent.Open(path, "", true)
	if err != nil {
		return err
	}
	defer reader.Close()
	r := rereader{session: ses, store: s.Store.Reader, visit: visit}
	for {
		batch, err := reader.Next()
		if err != nil {
			return err
		}
		for _, st := range s.prepare(ctx, ses, batch.Observations) {
			if err := r.take(ctx, &st); err != nil {
				return err
			}
		}
		if batch.Last {
			return r.finishTurn()
		}
	}
}

type rereader struct {
	*session
	store store.Reader
	visit func(TurnText) error
	turn  *turn // nil while the lines belong to no turn that may be kept

	unattended bool // as the turn's own line says; a released store did not record it
}

func (r *rereader) take(ctx context.Context, st *step) error {
	if st.Late {
		return nil
	}
	if st.TurnKey != "" && !r.turn.continuedBy(st) {
		if err := r.finishTurn(); err != nil {
			return err
		}
		r.unattended = st.Attendance == agent.Unattended
		stored, err := loaded(r.store.TurnByKey(ctx, st.TurnKey))
		if stored == nil && err == nil && st.Kind == agent.Relayed { // format 2 knew such a turn from its hooks alone
			stored, err = loaded(r.store.TurnRecord(ctx, aliasID(r.record.ID, st.TurnAlias)))
		}
		if stored == nil {
			return err
		}
		if stored.Turn.SessionID == r.record.ID && !stored.Withheld && (stored.State == memory.TurnJudged || stored.State == memory.TurnSettled) {
			marks := store.TurnMarks{State: memory.TurnOpen, Key: stored.Key, Alias: stored.Alias}
			r.turn, st.opens = &turn{TurnRecord: store.TurnRecord{Turn: stored.Turn, TurnMarks: marks}}, true
		}
	}
	if st.screened.Skip {
		r.turn = nil
	}
	if r.turn != nil && st.Kind != agent.Reported && st.Kind != agent.Briefed && st.Kind != agent.Rewound && st.Kind != agent.Notified {
		r.turn.hear(st, fromTranscript, r.settings)
	}
	return nil
}

func (r *rereader) finishTurn() error {
	t := r.turn
	r.turn = nil
	if t == nil || t.Withheld || t.withdrawn() {
		return nil
	}
	x := t.exchange(textLimit(r.settings.AutoCapture.CaptureRules))
	x.Unattended = r.record.Unattended || r.unattended
	return r.visit(TurnText{Turn: t.Turn, Exchange: x})
}
