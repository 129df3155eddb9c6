package store

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/privacy"
)

const selectOccurrences = `SELECT session_id, call_id, turn_id, event_id, at, ord, tool, type, activity, outcome,
	signature, summary, detail FROM occurrences WHERE `

func occurrenceFields(o *memory.Occurrence) []any {
	return []any{
		&o.SessionID, &o.CallID, &o.TurnID, &o.EventID, timeField{&o.At}, &o.Order, &o.Tool, &o.Type, &o.Activity, &o.Outcome,
		&o.Signature, &o.Summary, asJSON(&o.Detail),
	}
}

// Occurrence returns what a tool call did.
func (r Reader) Occurrence(ctx context.Context, sessionID, callID string) (memory.Occurrence, error) {
	return one(ctx, r, occurrenceFields, selectOccurrences+"session_id = ? AND call_id = ?", sessionID, callID)
}

// Occurrences returns a session's occurrences in order, the quiet ones included.
func (r Reader) Occurrences(ctx context.Context, sessionID string) ([]memory.Occurrence, error) {
	return r.LastOccurrences(ctx, sessionID, 0)
}

// LastOccurrences returns the end of [Reader.Occurrences]. A limit of 0 is none.
func (r Reader) LastOccurrences(ctx context.Context, sessionID string, limit int) ([]memory.Occurrence, error) {
	found, err := all(ctx, r, occurrenceFields, selectOccurrences+"session_id = ? ORDER BY at DESC, ord DESC, num DESC"+
		r.dialect.page(limit, 0), sessionID)
	slices.Reverse(found)
	return found, err
}

// RecentOccurrencesIfFailed returns the occurrences of a session's last turns in order, if an error with a signature is among them.
func (r Reader) RecentOccurrencesIfFailed(ctx context.Context, sessionID string, turns int) ([]memory.Occurrence, error) {
	const recent = "turn_id IN (SELECT id FROM turns WHERE session_id = ? ORDER BY started_at DESC LIMIT ?)"
	if failed, err := r.exists(ctx, "SELECT 1 FROM occurrences WHERE "+recent+" AND signature <> ''", sessionID, turns); err != nil || !failed {
		return nil, err
	}
	return all(ctx, r, occurrenceFields, selectOccurrences+recent+" ORDER BY at, ord, num", sessionID, turns)
}

// TurnOccurrences returns a turn's occurrences in order, the quiet ones included.
func (r Reader) TurnOccurrences(ctx context.Context, turnID string) ([]memory.Occurrence, error) {
	return all(ctx, r, occurrenceFields, selectOccurrences+"turn_id = ? ORDER BY at, ord, num", turnID)
}

// Events returns a session's events in the order they first occurred.
func (r Reader) Events(ctx context.Context, sessionID string) ([]memory.Event, error) {
	return all(ctx, r, func(e *memory.Event) []any {
		return []any{&e.ID, &e.Type, &e.Activity, &e.Outcome, &e.Summary, &e.ContentHash, &e.Tool, &e.Count, timeField{&e.CreatedAt}}
	}, `SELECT e.id, e.type, e.activity, e.outcome, e.summary, e.content_hash, e.tool, o.n, o.first_at
		FROM events e JOIN (SELECT event_id, COUNT(*) AS n, MIN(at) AS first_at, MIN(ord) AS first_ord
			FROM occurrences WHERE session_id = ? GROUP BY event_id) o ON o.event_id = e.id
		WHERE e.session_id = ? ORDER BY o.first_at, o.first_ord, e.id`, sessionID, sessionID)
}

// Recorded is the result of [Tx.PutOccurrence].
type Recorded struct {
	EventID     string // empty for a quiet occurrence
	ContentHash string
	NewEvent    bool // no earlier occurrence in the session had this hash
	New         bool // the call had no occurrence yet
}

// PutOccurrence records a tool call under its event, which it shares with all of
// the session's calls of the same tool and summary. A call counts once: when it is
// reported again, its occurrence is replaced if overwrite is set, and else kept.
func (tx *Tx) PutOccurrence(ctx context.Context, projectID int64, clean privacy.Clean[memory.Occurrence], overwrite bool) (Recorded, error) {
	o := clean.Value()
	result := recordOf(o)
	values := []any{o.TurnID, result.EventID, micros(o.At), o.Order, o.Tool, o.Type, o.Activity, o.Outcome,
		o.Signature, o.Summary, toJSON(o.Detail), o.SessionID, o.CallID}
	const columns = "turn_id, event_id, at, ord, tool, type, activity, outcome, signature, summary, detail"
	added, err := tx.exec(ctx, "INSERT INTO occurrences ("+columns+", session_id, call_id, project_id, stored_at) VALUES ("+
		placeholders(len(values)+2)+") ON CONFLICT DO NOTHING", append(values, projectID, micros(time.Now()))...)
	if err != nil {
		return result, err
	}
	result.New = added > 0
	if !result.New {
		old, err := tx.Occurrence(ctx, o.SessionID, o.CallID)
		if err != nil || !overwrite {
			return recordOf(old), err
		}
		err = tx.run(ctx, "UPDATE occurrences SET ("+columns+") = ("+placeholders(len(values)-2)+
			") WHERE session_id = ? AND call_id = ?", values...)
		if err != nil || old.EventID == result.EventID {
			return result, err
		}
		if err := tx.dropUnusedEvent(ctx, old); err != nil {
			return result, err
		}
	}
	if result.EventID == "" {
		return result, nil
	}
	added, err = tx.exec(ctx, `INSERT INTO events (session_id, content_hash, id, tool, type, activity, outcome, summary)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING`,
		o.SessionID, result.ContentHash, result.EventID, o.Tool, o.Type, o.Activity, o.Outcome, o.Summary)
	result.NewEvent = added > 0
	return result, err
}

func recordOf(o memory.Occurrence) Recorded {
	if o.Type == "" {
		return Recorded{}
	}
	hash := memory.EventHash(o.SessionID, o.Tool, o.Summary)
	return Recorded{EventID: memory.DeriveID("event", hash), ContentHash: hash}
}

// DeleteOccurrence removes what was recorded of a call, if anything was.
func (tx *Tx) DeleteOccurrence(ctx context.Context, sessionID, callID string) error {
	old, err := tx.Occurrence(ctx, sessionID, callID)
	if errors.Is(err, ErrNotFound) {
		return nil
	}
	if err != nil {
		return err
	}
	if err := tx.run(ctx, "DELETE FROM occurrences WHERE session_id = ? AND call_id = ?", sessionID, callID); err != nil {
		return err
	}
	return tx.dropUnusedEvent(ctx, old)
}

func (tx *Tx) dropUnusedEvent(ctx context.Context, of memory.Occurrence) error {
	return tx.run(ctx, `DELETE FROM events WHERE session_id = ? AND content_hash = ?
		AND NOT EXISTS (SELECT 1 FROM occurrences WHERE session_id = ? AND event_id = ?)`,
		of.SessionID, recordOf(of).ContentHash, of.SessionID, of.EventID)
}

func (tx *Tx) dropUnusedEvents(ctx context.Context, sessionID string) error {
	return tx.run(ctx, `DELETE FROM events WHERE session_id = ?
		AND id NOT IN (SELECT event_id FROM occurrences WHERE session_id = ?)`, sessionID, sessionID)
}

// DeleteTurnEvents removes a turn's occurrences, the events that only it had, and the fixes learned from it.
func (tx *Tx) DeleteTurnEvents(ctx context.Context, sessionID, turnID string) error {
	deleted, err := tx.exec(ctx, "DELETE FROM occurrences WHERE turn_id = ?", turnID)
	if err != nil || deleted == 0 {
		return err
	}
	tx.Purge()
	if err := tx.run(ctx, "DELETE FROM fixes WHERE session_id = ? AND turn_id = ?", sessionID, turnID); err != nil {
		return err
	}
	return tx.dropUnusedEvents(ctx, sessionID)
}

// HasEventsStoredBefore reports whether [Tx.ExpireEvents] has anything to do.
func (r Reader) HasEventsStoredBefore(ctx context.Context, at time.Time) (bool, error) {
	return r.exists(ctx, "SELECT 1 FROM occurrences WHERE num = (SELECT MIN(num) FROM occurrences) AND stored_at < ?", micros(at))
}

// ExpireEvents removes up to limit of the occurrences stored before a time, with
// the events that they leave empty, and returns how many it removed.
func (tx *Tx) ExpireEvents(ctx context.Context, storedBefore time.Time, limit int) (int, error) {
	// Rows are numbered as they are stored, so the oldest come first and no index is needed.
	sessions, err := all(ctx, tx.Reader, column[string], `DELETE FROM occurrences WHERE stored_at < ?
		AND num IN (SELECT num FROM occurrences ORDER BY num LIMIT ?) RETURNING session_id`, micros(storedBefore), limit)
	if err != nil {
		return 0, err
	}
	done := map[string]bool{}
	for _, id := range sessions {
		if !done[id] {
			done[id] = true
			if err := tx.dropUnusedEvents(ctx, id); err != nil {
				return 0, err
			}
		}
	}
	return len(sessions), nil
}

// Rows are numbered as they are stored, so the oldest come first and no index is needed.
// Those that a wrong clock has dated in the future expire with the next one after them.
const firstDatedEvent = "(SELECT num FROM occurrences WHERE stored_at <= ? ORDER BY num LIMIT 1)"

// HasEventsToExpire reports whether [Tx.ExpireSomeEvents] has anything to do.
func (r Reader) HasEventsToExpire(ctx context.Context, storedBefore, future time.Time) (bool, error) {
	return r.exists(ctx, "SELECT 1 FROM occurrences WHERE num = "+firstDatedEvent+" AND stored_at < ?", micros(future), micros(storedBefore))
}

// ExpireSomeEvents removes a step's worth of the occurrences stored before a time, with the events that they leave empty.
func (tx *Tx) ExpireSomeEvents(ctx context.Context, storedBefore, future time.Time) error {
	sessions, err := all(ctx, tx.Reader, column[string], "DELETE FROM occurrences WHERE (stored_at < ? OR num < "+firstDatedEvent+
		") AND num IN (SELECT num FROM occurrences ORDER BY num"+tx.dialect.page(stepRows, 0)+") RETURNING session_id",
		micros(storedBefore), micros(future))
	if err != nil {
		return err
	}
	slices.Sort(sessions)
	for _, id := range slices.Compact(sessions) {
		if err := tx.dropUnusedEvents(ctx, id); err != nil {
			return err
		}
	}
	return nil
}
