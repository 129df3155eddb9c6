package store

import (
	"context"
	"time"
)

// owedErasure holds for the copies whose remote would be told that they are gone, and has not confirmed that.
const owedErasure = "shared AND base <> '" + BaseErased + "'"

// WithholdAllRemovals keeps a link from sending any of the erasures and withdrawals that it still owes.
func (tx *Tx) WithholdAllRemovals(ctx context.Context, l Link) error {
	return tx.run(ctx, "UPDATE copies SET shared = FALSE WHERE remote = ? AND "+owedErasure+
		" AND memory_id IN (SELECT id FROM ("+removals+") gone WHERE project_id = ?)", l.Remote, l.ProjectID)
}

// WithholdErasures keeps a link from sending the erasures that were made from one time up to another.
func (tx *Tx) WithholdErasures(ctx context.Context, l Link, from, until time.Time) error {
	return tx.run(ctx, "UPDATE copies SET shared = FALSE WHERE remote = ? AND "+owedErasure+
		" AND memory_id IN (SELECT id FROM tombstones WHERE project_id = ? AND at >= ? AND at < ?)", l.Remote, l.ProjectID, micros(from), micros(until))
}

// WithholdSessions keeps a link from reporting the turns that began before a time, and the erasure of any session.
func (tx *Tx) WithholdSessions(ctx context.Context, l Link, before time.Time) error {
	return tx.run(ctx, `DELETE FROM routed_turns WHERE remote = ? AND EXISTS (SELECT 1 FROM sessions s WHERE s.id = session_id AND s.project_id = ?
		AND (s.state = 'off' OR sent = '' AND turn_id IN (SELECT id FROM turns t WHERE t.session_id = s.id AND t.started_at < ?)))`,
		l.Remote, l.ProjectID, micros(before))
}

// RefetchDropped has a pull from the start bring back the memories that were erased here and not on the link's remote. It returns how many.
func (tx *Tx) RefetchDropped(ctx context.Context, l Link) (int, error) {
	if l.ReadOnly {
		if err := tx.WithholdAllRemovals(ctx, l); err != nil {
			return 0, err
		}
	}
	dropped, err := tx.exec(ctx, "DELETE FROM copies WHERE remote = ? AND base <> '"+BaseErased+`' AND EXISTS
		(SELECT 1 FROM tombstones WHERE id = memory_id AND project_id = ? AND (kept_local OR NOT shared))`, l.Remote, l.ProjectID)
	return int(dropped), err
}

// DeleteTombstone lets a memory that was erased only here come back from a remote.
func (tx *Tx) DeleteTombstone(ctx context.Context, id string) error {
	return tx.run(ctx, "DELETE FROM tombstones WHERE id = ?", id)
}

// CountByAuthor counts a project's memories by their author, which is empty for those that were written here.
// Given a remote, it counts only those that it holds.
func (r Reader) CountByAuthor(ctx context.Context, projectID int64, remote string) (map[string]int, error) {
	type share struct {
		author   string
		memories int
	}
	where := &conditions{}
	where.add("project_id = ?", projectID)
	if remote != "" {
		where.add("EXISTS (SELECT 1 FROM copies WHERE remote = ? AND memory_id = id AND shared)", remote)
	}
	shares, err := all(ctx, r, func(s *share) []any { return []any{&s.author, &s.memories} },
		"SELECT author, COUNT(*) FROM memories WHERE "+where.String()+" GROUP BY author", where.args...)
	counts := map[string]int{}
	for _, s := range shares {
		counts[s.author] = s.memories
	}
	return counts, err
}
