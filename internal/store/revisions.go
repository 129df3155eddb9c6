package store

import (
	"context"
	"time"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/privacy"
)

// An Action is something that was done to a stored memory.
type Action string

// The actions that a memory's history records.
const (
	ActionEdit       Action = "edited"
	ActionApprove    Action = "approved"
	ActionReject     Action = "rejected"
	ActionRetire     Action = "retired"
	ActionRestore    Action = "restored"
	ActionPin        Action = "pinned"
	ActionUnpin      Action = "unpinned"
	ActionSupersede  Action = "superseded"
	ActionInvalidate Action = "invalidated"
	ActionMove       Action = "moved"
	ActionUndo       Action = "undone"
)

// A Revision is one entry of a memory's history.
type Revision struct {
	Number   int64     `json:"-"`
	MemoryID string    `json:"-"`
	At       time.Time `json:"at"`
	Action   Action    `json:"action"`
	Actor    string    `json:"actor,omitempty"`
	Step     string    `json:"-"` // shared by the revisions that one request made

	// Previous is the memory as it was. It has text only when the action is an edit.
	Previous memory.Memory `json:"previous"`
}

// ActorDistiller retires the sentences that were picked from a turn, when it writes that turn's notes.
const ActorDistiller = "the distiller"

const selectRevisions = "SELECT num, memory_id, at, action, actor, step, previous FROM revisions WHERE "

func revisionFields(r *Revision) []any {
	return []any{&r.Number, &r.MemoryID, timeField{&r.At}, &r.Action, &r.Actor, &r.Step, asJSON(&r.Previous)}
}

// Revisions returns a memory's history, oldest first.
func (r Reader) Revisions(ctx context.Context, memoryID string) ([]Revision, error) {
	return all(ctx, r, revisionFields, selectRevisions+"memory_id = ? ORDER BY num", memoryID)
}

// StepRevisions returns the revisions of one step that are still the last of their memories.
func (r Reader) StepRevisions(ctx context.Context, step string) ([]Revision, error) {
	return all(ctx, r, revisionFields, selectRevisions+`step = ? AND NOT EXISTS
		(SELECT 1 FROM revisions later WHERE later.memory_id = revisions.memory_id AND later.num > revisions.num) ORDER BY num`, step)
}

// StepActions returns what one step did, to those of its memories that have not been forgotten.
func (r Reader) StepActions(ctx context.Context, step string) ([]Action, error) {
	return all(ctx, r, column[Action], "SELECT action FROM revisions WHERE step = ?", step)
}

// AddRevision appends to a memory's history, with previous in place of the revision's own.
func (tx *Tx) AddRevision(ctx context.Context, r Revision, previous privacy.Clean[memory.Memory]) error {
	tx.lastRevision = r
	return tx.run(ctx, "INSERT INTO revisions (memory_id, at, action, actor, step, previous) VALUES (?, ?, ?, ?, ?, ?)",
		r.MemoryID, micros(r.At), r.Action, r.Actor, r.Step, toJSON(previous.Value()))
}

// RewriteRevision replaces the text that a revision holds.
func (tx *Tx) RewriteRevision(ctx context.Context, number int64, previous privacy.Clean[memory.Memory]) error {
	return tx.run(ctx, "UPDATE revisions SET previous = ? WHERE num = ?", toJSON(previous.Value()), number)
}

// DeleteRevisions removes the entries of a memory's history that one step made.
func (tx *Tx) DeleteRevisions(ctx context.Context, memoryID, step string) error {
	return tx.run(ctx, "DELETE FROM revisions WHERE memory_id = ? AND step = ?", memoryID, step)
}

// SetMemoryState stores a memory's status, successor, importance, flags, counts and time of change. It writes no text.
func (tx *Tx) SetMemoryState(ctx context.Context, m memory.Memory) error {
	seq, err := tx.nextChange(ctx, m.ProjectID)
	if err != nil {
		return err
	}
	if err := tx.advanceVersions(ctx, m, memory.StateFields()...); err != nil {
		return err
	}
	if err := tx.indexAsLive(ctx, m.ID, m.Live()); err != nil {
		return err
	}
	return tx.run(ctx, `UPDATE memories SET seq = ?, status = ?, superseded_by = ?, importance = ?, pinned = ?, vouched = ?,
		reinforced = ?, helpful = ?, unhelpful = ?, updated_at = ? WHERE id = ?`,
		seq, m.Status, m.SupersededBy, m.Importance, m.Pinned, m.Vouched, m.Reinforced, m.Helpful, m.Unhelpful,
		micros(m.UpdatedAt), m.ID)
}
