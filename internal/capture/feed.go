package capture

import (
	"cmp"
	"context"
	"time"

	"github.com/tacit/tacit/internal/agent"
	"github.com/tacit/tacit/internal/config"
	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/privacy"
	"github.com/tacit/tacit/internal/store"
)

// A Feed records a session that a client tells a server of, inside the caller's
// transaction. The caller has checked that the session's id is this project's alone.
type Feed struct {
	Project   memory.Project
	SessionID string
	Agent     string // if the client names it
	// Turn is the client's name for the turn. Without one, events belong to a
	// turn that lasts until the next summary.
	Turn   string
	At     time.Time
	Branch string
}

// Classify is what a hook makes of a tool call, for clients that send calls as they are.
func Classify(call memory.ToolCall, root string) (memory.Occurrence, bool) {
	if o := classify(&privacy.Scrubber{}, call, root, root); o != nil {
		return *o, true
	}
	return memory.Occurrence{}, false
}

// feed runs do with a recorder. A session that was forgotten is [store.ErrNotFound].
func (f Feed) feed(ctx context.Context, tx *store.Tx, settings config.Config, do func(*recorder) error) error {
	if err := tx.Lock(ctx, "session "+f.SessionID); err != nil {
		return err
	}
	ses := &session{settings: settings, origin: memory.OriginLive, scrubber: &privacy.Scrubber{}}
	ses.record.Session = memory.Session{ID: f.SessionID, ProjectID: f.Project.ID, Project: f.Project.Name, Agent: f.Agent}
	r, err := newRecorder(ctx, tx, ses)
	if err != nil {
		return err
	}
	if r.record.State == store.SessionOff || r.record.ProjectID != f.Project.ID {
		return store.ErrNotFound
	}
	r.touch(f.At)
	if err := do(r); err != nil {
		return err
	}
	return r.finish(ctx)
}

func (f Feed) enterTurn(ctx context.Context, r *recorder) (err error) {
	st := &step{Observation: agent.Observation{Kind: agent.Called, At: f.At, TurnAlias: f.Turn}}
	if r.turn, err = r.findHookTurn(ctx, st); err != nil {
		return err
	}
	if r.turn == nil {
		r.turn = r.newHookTurn(st)
	}
	r.turn.Turn.Branch = cmp.Or(f.Branch, r.turn.Turn.Branch)
	return nil
}

// Record adds an occurrence. One whose call id is known counts once, and is corrected if overwrite is set.
func (f Feed) Record(ctx context.Context, tx *store.Tx, o memory.Occurrence, overwrite bool) (recorded store.Recorded, err error) {
	if o.At.IsZero() {
		o.At = f.At
	}
	err = f.feed(ctx, tx, config.Config{}, func(r *recorder) (err error) {
		if err := f.enterTurn(ctx, r); err != nil {
			return err
		}
		recorded, err = r.putOccurrence(ctx, o, overwrite)
		return err
	})
	return recorded, err
}

// SummarizeTurn ends a turn and sums up its events. cause is a root cause that the assistant stated in it, if any.
func (f Feed) SummarizeTurn(ctx context.Context, tx *store.Tx, cause string) (summed memory.Turn, err error) {
	err = f.feed(ctx, tx, config.Config{}, func(r *recorder) error {
		if err := f.enterTurn(ctx, r); err != nil {
			return err
		}
		t := r.turn
		t.eventsChanged, t.Turn.Cause = true, cmp.Or(cause, t.Turn.Cause)
		t.State = t.State.After(memory.Stop).After(memory.Judge).After(memory.Settle) // it has no text to judge
		if err := r.switchTo(ctx, nil); err != nil {
			return err
		}
		turns, err := tx.Turns(ctx, f.SessionID)
		for _, numbered := range turns {
			if numbered.ID == t.Turn.ID {
				summed = numbered
			}
		}
		return err
	})
	return summed, err
}

// Finalize ends the session at f.At, sums it up and promotes its drafts, which it returns with the session.
func (f Feed) Finalize(ctx context.Context, tx *store.Tx, thresholds memory.Thresholds) (memory.Session, []memory.Memory, error) {
	settings := config.Default()
	settings.Promotion = thresholds
	var ended memory.Session
	err := f.feed(ctx, tx, settings, func(r *recorder) error {
		r.record.EndedAt = &f.At
		err := r.finalize(ctx, true)
		ended = r.record.Session
		return err
	})
	if err != nil {
		return ended, nil, err
	}
	drafts, err := tx.SessionDrafts(ctx, f.SessionID)
	return ended, drafts, err
}
