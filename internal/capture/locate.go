package capture

import (
	"context"
	"errors"
	"slices"

	"github.com/tacit/tacit/internal/agent"
	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/store"
)

// This file works out which turn a step belongs to. Hooks know a turn by its
// alias and transcripts by its key; either may come first, and old clients have no alias.

// errTurnUnknown ends a transaction whose steps belong to a turn of which nothing is known yet.
var errTurnUnknown = errors.New("the turn is unknown")

// lookBack is how many turns a transcript may lag behind hooks that give no alias.
const lookBack = 20

func aliasID(sessionID, alias string) string { return memory.DeriveID("turn", sessionID, alias) }

func (r *recorder) turnByAlias(ctx context.Context, alias string) (*turn, error) {
	if alias == "" {
		return nil, nil
	}
	return loaded(r.tx.TurnRecord(ctx, aliasID(r.record.ID, alias)))
}

func (r *recorder) newTurn(id string, st *step) *turn {
	st.opens = true
	return &turn{TurnRecord: store.TurnRecord{
		Turn:      memory.Turn{ID: id, SessionID: r.record.ID, StartedAt: st.At.UTC()},
		TurnMarks: store.TurnMarks{ProjectID: r.record.ProjectID, Alias: st.TurnAlias, State: memory.TurnOpen},
	}}
}

// findHookTurn returns the turn that a hook speaks of, or nil if it is the first word of it.
func (r *recorder) findHookTurn(ctx context.Context, st *step) (*turn, error) {
	recent, err := r.tx.RecentTurns(ctx, r.record.ID, 1)
	if err != nil || len(recent) == 0 {
		return nil, err
	}
	last := &turn{TurnRecord: recent[0], stored: recent[0]}
	if st.TurnAlias != "" && st.TurnAlias == last.Alias {
		return last, nil
	}
	if t, err := r.turnByAlias(ctx, st.TurnAlias); t != nil || err != nil {
		return t, err
	}
	running := last.Running()
	switch {
	case st.TurnAlias != "" && last.Alias != "":
		return nil, nil
	case st.Kind.IsPrompt():
		if running && st.hash != "" && st.hash == last.PromptHash {
			break
		}
		return nil, nil
	case !running && st.SubagentID == "" && (st.Kind != agent.Stopped || !st.Continued && st.hash != last.FinalHash):
		return nil, nil
	}
	if last.Alias == "" {
		last.Alias = st.TurnAlias
	}
	return last, nil
}

func (r *recorder) newHookTurn(st *step) *turn {
	if st.TurnAlias == "" {
		return r.newTurn(memory.NewID(), st)
	}
	return r.newTurn(aliasID(r.record.ID, st.TurnAlias), st)
}

// continuedBy reports whether a line that would open a turn was delivered together with this one's prompt.
func (t *turn) continuedBy(st *step) bool {
	return t != nil && st.TurnAlias != "" && st.TurnAlias == t.Alias && !t.Stopped && st.TurnKey != t.Key
}

// enterTranscriptTurn makes current the turn that a transcript's line opens, or none if it is not to be captured.
func (r *recorder) enterTranscriptTurn(ctx context.Context, st *step) error {
	if r.turn.continuedBy(st) {
		return nil
	}
	if err := r.settle(ctx); err != nil {
		return err
	}
	t, err := loaded(r.tx.TurnByKey(ctx, st.TurnKey))
	if t != nil && (t.Turn.SessionID != r.record.ID || !t.State.HoldsText() && t.State != memory.TurnSkipped) {
		return nil // a fork's copy, or read before
	}
	if t == nil && err == nil {
		t, err = r.claimTurn(ctx, st)
	}
	if t == nil {
		return err
	}
	if t.Key == "" && st.Parent != "" {
		if err := r.rewind(ctx, st); err != nil {
			return err
		}
		if err := r.tx.PutTurnRef(ctx, r.record.ID, followsRef(st.Parent), t.Turn.ID); err != nil {
			return err
		}
	}
	t.restart()
	t.Key, t.Turn.StartedAt, st.opens = st.TurnKey, st.At.UTC(), true
	r.turn = t
	return nil
}

// claimTurn returns the turn that hooks have told of under another name, or a
// new one, or nil for history that is not to be captured.
func (r *recorder) claimTurn(ctx context.Context, st *step) (*turn, error) {
	since, importable, err := r.horizon(ctx)
	if err != nil {
		return nil, err
	}
	history := st.At.Before(since)
	aliased, err := r.turnByAlias(ctx, st.TurnAlias)
	if err != nil {
		return nil, err
	}
	// A fork gives all its copied turns the alias of its own first one, so history must match by text too.
	if aliased != nil && aliased.Key == "" && (!history || aliased.PromptHash == st.hash) {
		return aliased, nil
	}
	if aliased == nil && (st.TurnAlias == "" || r.origin == memory.OriginLive) {
		if t, err := r.findByPrompt(ctx, st, history); t != nil || err != nil {
			return t, err
		}
	}
	switch {
	case history:
		r.gaps = r.gaps || importable
		return nil, nil
	case st.TurnAlias != "" && aliased == nil:
		return r.newTurn(aliasID(r.record.ID, st.TurnAlias), st), nil
	}
	return r.newTurn(memory.DeriveID("turn", st.TurnKey), st), nil
}

// findByPrompt pairs a line with a turn that only hooks know, when one of the two has no alias.
func (r *recorder) findByPrompt(ctx context.Context, st *step, history bool) (*turn, error) {
	unclaimed, err := r.tx.UnkeyedTurns(ctx, r.record.ID, lookBack)
	unclaimed = slices.DeleteFunc(unclaimed, func(t store.TurnRecord) bool { return t.Alias != "" && st.TurnAlias != "" })
	i := slices.IndexFunc(unclaimed, func(t store.TurnRecord) bool {
		if t.State == memory.TurnSkipped {
			return st.screened.Skip
		}
		return t.PromptHash == st.hash
	})
	if i < 0 && !history {
		// Its prompt hook was missed: it is the last line to open a turn before the hook ran.
		i = slices.IndexFunc(unclaimed, func(t store.TurnRecord) bool {
			return t.PromptHash == "" && t.Alias == "" && t.State != memory.TurnSkipped && !t.Turn.StartedAt.Before(st.At)
		})
	}
	if i < 0 {
		return nil, err
	}
	return loaded(unclaimed[i], err)
}

// enterSubagentTurn makes current the turn that gave a subagent its task.
func (r *recorder) enterSubagentTurn(ctx context.Context, st *step) error {
	if err := r.switchTo(ctx, nil); err != nil {
		return err
	}
	t, err := r.turnByAlias(ctx, st.TurnAlias)
	// By time alone only when the parent's transcript is known past that time, lest it be the wrong turn.
	if t == nil && err == nil && (st.TurnAlias == "" || st.At.Before(r.stored.ActiveAt)) {
		t, err = loaded(r.tx.TurnAt(ctx, r.record.ID, st.At))
	}
	if t == nil && err == nil {
		return errTurnUnknown
	}
	r.turn = t
	return err
}
