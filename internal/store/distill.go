package store

import (
	"context"
	"encoding/json"
	"time"
)

// A QueuedSession waits for the distiller.
type QueuedSession struct {
	SessionID string
	DueAt     time.Time
	Failures  int // in a row
}

// DistillQueue returns the sessions that wait, the longest due first.
func (r Reader) DistillQueue(ctx context.Context) ([]QueuedSession, error) {
	return all(ctx, r, func(q *QueuedSession) []any { return []any{&q.SessionID, timeField{&q.DueAt}, &q.Failures} },
		"SELECT session_id, due_at, failures FROM distill_queue ORDER BY due_at, session_id")
}

// DistillDue reports whether a session's time has come.
func (r Reader) DistillDue(ctx context.Context, now time.Time) (bool, error) {
	return r.exists(ctx, "SELECT 1 FROM distill_queue WHERE due_at <= ?", micros(now))
}

// QueueDistill has a session wait, in place of any earlier entry for it.
func (tx *Tx) QueueDistill(ctx context.Context, q QueuedSession) error {
	return tx.run(ctx, `INSERT INTO distill_queue (session_id, due_at, failures) VALUES (?, ?, ?)
		ON CONFLICT (session_id) DO UPDATE SET due_at = excluded.due_at, failures = excluded.failures`, q.SessionID, micros(q.DueAt), q.Failures)
}

// UnqueueDistill removes a session's entry, if it has one.
func (tx *Tx) UnqueueDistill(ctx context.Context, sessionID string) error {
	return tx.run(ctx, "DELETE FROM distill_queue WHERE session_id = ?", sessionID)
}

// DistillUsage is what the distiller has spent, and how its last request went.
type DistillUsage struct {
	Day       string `json:"day"`       // the local date that Today and Automatic count
	Today     int    `json:"today"`     // tokens, in and out
	Automatic int    `json:"automatic"` // those of Today that count towards the cap
	Total     int    `json:"total"`

	LastError   string    `json:"last_error,omitempty"` // cleared by the next good answer
	LastErrorAt time.Time `json:"last_error_at,omitzero"`
}

const metaDistillUsage = "distill_usage"

// DistillUsage returns the usage as it stands on the day of now.
func (r Reader) DistillUsage(ctx context.Context, now time.Time) (DistillUsage, error) {
	var usage DistillUsage
	stored, err := r.Meta(ctx, metaDistillUsage)
	if err == nil && stored != "" {
		err = json.Unmarshal([]byte(stored), &usage)
	}
	if today := now.Format(time.DateOnly); usage.Day != today {
		usage.Day, usage.Today, usage.Automatic = today, 0, 0
	}
	return usage, err
}

// PutDistillUsage stores the usage.
func (tx *Tx) PutDistillUsage(ctx context.Context, usage DistillUsage) error {
	return tx.SetMeta(ctx, metaDistillUsage, toJSON(usage))
}
