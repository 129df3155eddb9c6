// Package retain decides what becomes of each new memory, and looks after it from then on.
//
// Capture calls [Retain] and [PutDraft] inside its own transaction. People and agents
// go through a [Service], which also edits, reviews, forgets, exports and restores.
//
// # The write decision
//
// A new memory is added, is found to be known already, supersedes an earlier one or
// retracts one. What was said later wins, in whatever order the two arrive. In doubt both are kept.
//
// # Replays
//
// Hooks and transcripts tell of a turn more than once, so every function that
// takes a transaction is idempotent.
package retain

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/privacy"
	"github.com/tacit/tacit/internal/store"
)

// A Decision is what became of a new memory.
type Decision string

// The decisions.
const (
	Add        Decision = "add"
	Noop       Decision = "noop"       // already known
	Update     Decision = "update"     // stored, in place of what it supersedes
	Invalidate Decision = "invalidate" // stored, and what it retracts is out of use
	Forgotten  Decision = "forgotten"  // not stored: it was erased, and must not come back
)

// A Result is the outcome of the write decision.
type Result struct {
	Decision   Decision        `json:"decision"`
	Memory     memory.Memory   `json:"memory"` // the new one, or the one already known
	Superseded []memory.Memory `json:"superseded,omitempty"`
}

// Retain makes the write decision for a memory and carries it out. The memory needs
// its id, project, status and times. One whose id is already stored is revised in
// place, which is a [Noop] unless its new text supersedes something.
func Retain(ctx context.Context, tx *store.Tx, clean privacy.Clean[memory.Memory]) (Result, error) {
	return (*Claims)(nil).Retain(ctx, tx, clean)
}

// RetainExact is [Retain] for a client that asks for no comparison of meaning: only the same text is a repeat.
func RetainExact(ctx context.Context, tx *store.Tx, clean privacy.Clean[memory.Memory]) (Result, error) {
	return retain(ctx, tx, clean, decideExactly)
}

// A decider says how a memory stands to those that are stored.
type decider func(context.Context, store.Reader, memory.Memory, store.Precedents) (verdict, error)

func retain(ctx context.Context, tx *store.Tx, clean privacy.Clean[memory.Memory], decide decider) (Result, error) {
	m := clean.Value().Classified()
	if len(m.Content) > memory.MaxContentBytes {
		return Result{}, memory.ErrTooLarge
	}
	if err := tx.LockProject(ctx, m.ProjectID); err != nil {
		return Result{}, err
	}
	before, err := tx.Precedents(ctx, m)
	switch {
	case err != nil:
		return Result{}, err
	case before.Stored:
		return revise(ctx, tx, m, before, decide)
	case before.Forgotten:
		return Result{Decision: Forgotten}, nil
	}
	v, err := decide(ctx, tx.Reader, m, before)
	if err != nil {
		return Result{}, err
	}
	if v.known != nil {
		return reinforce(ctx, tx, *v.known, m)
	}
	if before.Repeated {
		if err := takeBackRepeat(ctx, tx, m.ID, ""); err != nil {
			return Result{}, err
		}
	}
	if err := tx.AddMemory(ctx, clean); err != nil {
		return Result{}, err
	}
	return carryOut(ctx, tx, m, v)
}

// carryOut puts a memory that was just stored in order with those it contradicts.
func carryOut(ctx context.Context, tx *store.Tx, m memory.Memory, v verdict) (Result, error) {
	result := Result{Decision: Add, Memory: m}
	for _, earlier := range v.replaces {
		replaced, err := supersede(ctx, tx, earlier.Memory, m, earlier.decision)
		if err != nil {
			return Result{}, err
		}
		result.Superseded = append(result.Superseded, replaced)
		if result.Decision != Invalidate {
			result.Decision = earlier.decision
		}
	}
	var err error
	if later := v.replacedBy; later != nil && m.Live() {
		result.Memory, err = supersede(ctx, tx, m, later.Memory, later.decision)
	}
	return result, err
}

// revise brings a stored memory up to date with a later telling of it.
func revise(ctx context.Context, tx *store.Tx, m memory.Memory, before store.Precedents, decide decider) (Result, error) {
	old, err := tx.Memory(ctx, m.ID)
	if err != nil {
		return Result{}, err
	}
	if old.ProjectID != m.ProjectID || old.Vouched && !m.Vouched || sameTelling(old, m) {
		return Result{Decision: Noop, Memory: old}, nil
	}
	revised := retold(old, m)
	if old.Content == m.Content {
		return Result{Decision: Noop, Memory: revised}, tx.PutMemory(ctx, scrubbed(revised))
	}
	tx.Purge() // the correction may be that something was private
	if err := release(ctx, tx, old); err != nil {
		return Result{}, err
	}
	var v verdict
	if revised.Live() {
		if v, err = decide(ctx, tx.Reader, revised, before); err != nil {
			return Result{}, err
		}
	}
	if v.known != nil && !old.Vouched && !old.Pinned {
		if err := remove(ctx, tx, old); err != nil {
			return Result{}, err
		}
		return reinforce(ctx, tx, *v.known, m)
	}
	clean := scrubbed(revised)
	if err := tx.PutMemory(ctx, clean); err != nil {
		return Result{}, err
	}
	result, err := carryOut(ctx, tx, clean.Value().Classified(), v)
	if result.Decision == Add {
		result.Decision = Noop
	}
	return result, err
}

// sameTelling reports whether two versions of a memory agree in all that capture knows of it.
func sameTelling(a, b memory.Memory) bool {
	return a.Content == b.Content && a.Title == b.Title && a.Gist == b.Gist && a.Reason == b.Reason &&
		a.Type == b.Type && a.Trigger == b.Trigger && a.Branch == b.Branch && a.Signature == b.Signature &&
		a.Form == b.Form && a.KeptTurnID == b.KeptTurnID && slices.Equal(a.Cues, b.Cues) &&
		a.TurnID == b.TurnID && slices.Equal(a.Tags, b.Tags) && slices.Equal(a.Files, b.Files) &&
		a.CreatedAt.UnixMicro() == b.CreatedAt.UnixMicro()
}

// retold returns m with all that has happened to old since it was stored.
func retold(old, m memory.Memory) memory.Memory {
	m.Project, m.Origin = old.Project, old.Origin
	m.Status, m.SupersededBy = old.Status, old.SupersededBy
	m.Pinned, m.Vouched = old.Pinned, old.Vouched || m.Vouched
	m.Reinforced, m.Helpful, m.Unhelpful = old.Reinforced, old.Helpful, old.Unhelpful
	if len(m.Anchors) == 0 { // only the first telling may have had the worktree at hand
		m.Anchors = old.Anchors
	}
	m.Importance = bounded(m.Importance + earned(old))
	m.UpdatedAt = after(old.UpdatedAt, m.UpdatedAt)
	return m
}

// PutDraft stores a promoted insight, or brings it up to date, with no write decision.
// One that is unchanged, reviewed or forgotten is left alone.
func PutDraft(ctx context.Context, tx *store.Tx, clean privacy.Clean[memory.Memory]) error {
	m := clean.Value().Classified()
	if err := tx.LockProject(ctx, m.ProjectID); err != nil {
		return err
	}
	old, err := tx.Memory(ctx, m.ID)
	if errors.Is(err, store.ErrNotFound) {
		if forgotten, err := tx.Forgotten(ctx, m.ID); err != nil || forgotten {
			return err
		}
		if m.UpdatedAt.IsZero() {
			m.UpdatedAt = m.CreatedAt
			clean = scrubbed(m)
		}
		return tx.PutMemory(ctx, clean)
	}
	if err != nil || old.Status != memory.StatusDraft || old.Vouched || old.ProjectID != m.ProjectID || sameTelling(old, m) {
		return err
	}
	return tx.PutMemory(ctx, scrubbed(retold(old, m)))
}

// Put stores a memory as it is given, in place of any with its id and with no
// write decision, as syncing does. It reports false, and stores nothing, if the id was forgotten.
func Put(ctx context.Context, tx *store.Tx, clean privacy.Clean[memory.Memory]) (bool, error) {
	m := clean.Value()
	if err := tx.LockProject(ctx, m.ProjectID); err != nil {
		return false, err
	}
	if forgotten, err := tx.Forgotten(ctx, m.ID); err != nil || forgotten {
		return false, err
	}
	return true, tx.PutMemory(ctx, clean)
}

// scrubbed passes a memory through the privacy step. Text that has passed it before comes out the same.
func scrubbed(m memory.Memory) privacy.Clean[memory.Memory] { return new(privacy.Scrubber).Memory(m) }

// after returns now, or else the first time past last: copies of a memory agree on its latest change by this time.
func after(last, now time.Time) time.Time {
	if now = now.UTC().Truncate(time.Microsecond); now.After(last) {
		return now
	}
	return last.Add(time.Microsecond)
}
