package store

import (
	"context"
	"math"
	"time"

	"github.com/tacit/tacit/internal/memory"
)

// A Tombstone stands where a memory was forgotten, so that it does not come back. It holds no text.
type Tombstone struct {
	ID          string
	ProjectID   int64
	At          time.Time
	ContentHash string // empty if the memory never reached this store
	Local       bool   // no remote is to hear of it
}

// PutTombstone records an erasure and numbers it as a change of its project. The first record of an id stands,
// but stays local only if the later one is local too.
func (tx *Tx) PutTombstone(ctx context.Context, t Tombstone) error {
	local := t.Local || tx.local
	recorded, err := tx.exec(ctx, "UPDATE tombstones SET kept_local = (kept_local AND ?) WHERE id = ?", local, t.ID)
	if err != nil || recorded > 0 {
		return err
	}
	seq, err := tx.nextChange(ctx, t.ProjectID)
	if err != nil {
		return err
	}
	return tx.run(ctx, "INSERT INTO tombstones (id, project_id, seq, at, content_hash, kept_local) VALUES (?, ?, ?, ?, ?, ?)",
		t.ID, t.ProjectID, seq, micros(t.At), t.ContentHash, local)
}

// Forgotten reports whether this id has a tombstone.
func (r Reader) Forgotten(ctx context.Context, id string) (bool, error) {
	return r.exists(ctx, "SELECT 1 FROM tombstones WHERE id = ?", id)
}

// ForgottenIn is [Reader.Forgotten] for someone who may see only some projects.
func (r Reader) ForgottenIn(ctx context.Context, scope Scope, id string) (bool, error) {
	where := scope.conditions("project_id")
	where.add("id = ?", id)
	return r.exists(ctx, "SELECT 1 FROM tombstones WHERE "+where.String(), where.args...)
}

// ForgottenSince reports whether a memory's id was ever forgotten, or its content in its project at or after a time.
// A tombstone that a wrong clock has dated in the future counts as a little before now.
func (r Reader) ForgottenSince(ctx context.Context, m memory.Memory, since time.Time) (bool, error) {
	return r.exists(ctx, selectTombstones, tombstoneArgs(m, memory.ContentHash(m.Content), since)...)
}

const selectTombstones = `SELECT 1 FROM tombstones WHERE id = ?
	UNION ALL SELECT 1 FROM tombstones WHERE content_hash = ? AND project_id = ? AND at BETWEEN ? AND ?`

func tombstoneArgs(m memory.Memory, hash string, since time.Time) []any {
	until := int64(math.MaxInt64)
	if now := time.Now(); memory.Future(since).After(now) {
		until = micros(memory.Future(now))
	}
	return []any{m.ID, hash, m.ProjectID, micros(since), until}
}

// ProjectForgottenAt returns when a project was last forgotten, or the zero time. Nothing older may be captured into it.
func (r Reader) ProjectForgottenAt(ctx context.Context, projectID int64) (time.Time, error) {
	return one(ctx, r, func(at *time.Time) []any { return []any{timeField{at}} },
		"SELECT forgotten_at FROM projects WHERE id = ?", projectID)
}

// MemoryIDs returns the ids of what the filter selects, whatever its limit and offset.
func (r Reader) MemoryIDs(ctx context.Context, filter Filter) ([]string, error) {
	where := filter.conditions(r.dialect)
	return all(ctx, r, column[string], "SELECT m.id FROM memories m WHERE "+where.String()+" ORDER BY m.num", where.args...)
}

// TurnsQuoting returns a project's turns that hold this text, letter for letter.
func (r Reader) TurnsQuoting(ctx context.Context, projectID int64, text string) ([]TurnRecord, error) {
	encoded := toJSON(text)
	encoded = encoded[1 : len(encoded)-1]
	d := r.dialect
	return all(ctx, r, turnFields, selectTurns+"project_id = ? AND ("+d.contains("gist")+" OR "+d.contains("detail")+
		" OR "+d.contains("pending")+")", projectID, text, encoded, encoded)
}

// DeleteDependents removes what hangs on a memory in other tables: the fixes that tell its story, and its repeats.
func (tx *Tx) DeleteDependents(ctx context.Context, m memory.Memory) error {
	if err := tx.run(ctx, "DELETE FROM fixes WHERE session_id = ? AND memory_id = ?", m.SourceRef, m.ID); err != nil {
		return err
	}
	return tx.run(ctx, "DELETE FROM reinforcements WHERE memory_id = ?", m.ID)
}

// Blank turns keep their keys and times, by which a fork of their session is known.
const (
	blankTurns = `UPDATE turns SET stage = 'skipped', branch = '', gist = '', pending = '', marks = '{}',
		detail = '{"id":"' || id || '","session_id":' || ? || '}' WHERE session_id = ?`
	blankSessions = "UPDATE sessions SET state = 'off', summary = '' WHERE "
)

// BlankSession turns a session off for good, and removes all of it but its memories and its events.
func (tx *Tx) BlankSession(ctx context.Context, sessionID string) error {
	tx.PurgeEverywhere()
	if err := tx.run(ctx, blankTurns, toJSON(sessionID), sessionID); err != nil {
		return err
	}
	if tx.local {
		if err := tx.run(ctx, "DELETE FROM routed_turns WHERE remote IN (SELECT name FROM remotes) AND session_id = ?", sessionID); err != nil {
			return err
		}
	}
	return tx.runAll(ctx, []string{
		blankSessions + "id = ?",
		"DELETE FROM fixes WHERE session_id = ?",
		"DELETE FROM launches WHERE session_id = ?",
		"DELETE FROM injections WHERE session_id = ?",
	}, sessionID)
}

// DeleteSomeEvents removes a step's worth of a session's events, and reports whether there may be more.
func (tx *Tx) DeleteSomeEvents(ctx context.Context, sessionID string) (more bool, err error) {
	tx.PurgeEverywhere()
	for _, rows := range [...]struct{ table, key string }{{"occurrences", "call_id"}, {"events", "content_hash"}} {
		ofSession := " FROM " + rows.table + " WHERE session_id = ?"
		deleted, err := tx.exec(ctx, "DELETE"+ofSession+" AND "+rows.key+" IN (SELECT "+rows.key+ofSession+tx.dialect.page(stepRows, 0)+")",
			sessionID, sessionID)
		if err != nil || deleted == stepRows {
			return true, err
		}
	}
	return false, nil
}

// RetireSessionMemories takes a session's memories out of use at one stroke, for a caller
// that goes on to erase them. It numbers no change, and returns how many they are.
func (tx *Tx) RetireSessionMemories(ctx context.Context, projectID int64, sessionID string) (int, error) {
	n, err := tx.exec(ctx, "UPDATE memories SET status = 'retired' WHERE "+fromSession, sessionID, projectID)
	return int(n), err
}
