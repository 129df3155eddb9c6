package store

import (
	"context"
	"slices"
	"time"

	"github.com/tacit/tacit/internal/memory"
)

// sharingTime returns the time that links compare with their start, for a memory that is being added.
// A note that is made later than its turn takes the turn's, and is also due to the remotes that were sent the turn on request.
func (tx *Tx) sharingTime(ctx context.Context, m memory.Memory) (at time.Time, err error) {
	at = time.Now()
	if tx.held(m.ProjectID).linked {
		at, err = tx.StoringTime(ctx, m.ProjectID)
	}
	if err != nil || m.CapturedAt.IsZero() {
		return at, err
	}
	turn, err := tx.keptOfTurn(ctx, m)
	switch {
	case err != nil:
		return at, err
	case len(turn) > 0:
		return turn[0].at, tx.requestWith(ctx, m.ID, turn)
	case m.CapturedAt.Before(at):
		return m.CapturedAt, nil
	}
	return at, nil
}

type storedRow struct {
	id string
	at time.Time
}

// keptOfTurn returns what stands for a note's turn in its project, oldest first: the kept turn, or else its other notes.
func (r Reader) keptOfTurn(ctx context.Context, note memory.Memory) ([]storedRow, error) {
	if note.KeptTurnID == "" {
		return nil, nil
	}
	// The "+ 0" keeps the planner on the indexes of ids.
	rows, err := all(ctx, r, func(s *storedRow) []any { return []any{&s.id, timeField{&s.at}} },
		`SELECT id, stored_at FROM memories WHERE id = ? AND project_id + 0 = ?
		UNION ALL SELECT id, stored_at FROM memories WHERE kept_turn_id = ? AND kept_turn_id <> '' AND project_id + 0 = ? ORDER BY 2`,
		note.KeptTurnID, note.ProjectID, note.KeptTurnID, note.ProjectID)
	if i := slices.IndexFunc(rows, func(s storedRow) bool { return s.id == note.KeptTurnID }); i >= 0 {
		rows = rows[i : i+1]
	}
	return rows, err
}

// requestWith asks for a memory to be sent to each remote that has, or is to get, all of some others.
func (tx *Tx) requestWith(ctx context.Context, id string, others []storedRow) error {
	args := []any{id}
	for _, other := range others {
		args = append(args, other.id)
	}
	return tx.run(ctx, `INSERT INTO copies (remote, memory_id) SELECT remote, ? FROM copies
		WHERE remote IN (SELECT name FROM remotes) AND memory_id IN (`+placeholders(len(others))+`)
		GROUP BY remote HAVING COUNT(*) = ? ON CONFLICT DO NOTHING`, append(args, len(others))...)
}
