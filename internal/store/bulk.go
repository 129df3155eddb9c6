package store

import (
	"context"
	"errors"
	"slices"
	"time"
)

// What one step of a [Job] handles at most, so that it takes a few milliseconds.
const (
	stepMemories  = 100
	stepTermBytes = 128 << 10
	stepRows      = 500
)

// takeFromIndex unindexes a step's worth of a project's memories, oldest change first, and returns their entries.
func (tx *Tx) takeFromIndex(ctx context.Context, projectID int64) ([]indexed, error) {
	ids, err := all(ctx, tx.Reader, column[string], "SELECT id FROM memories WHERE project_id = ? ORDER BY seq"+
		tx.dialect.page(stepMemories, 0), projectID)
	if err != nil {
		return nil, err
	}
	var entries []indexed
	size := 0
	for _, id := range ids {
		entry, err := tx.indexEntry(ctx, id)
		if err != nil {
			return nil, err
		}
		entries = append(entries, entry)
		size += len(entry.terms)
		if size > stepTermBytes {
			break
		}
	}
	// FTS5 writes a segment each time that the row numbers stop rising.
	slices.SortFunc(entries, func(a, b indexed) int { return int(a.num - b.num) })
	for _, entry := range entries {
		if err := tx.unindex(ctx, entry); err != nil {
			return nil, err
		}
	}
	return entries, nil
}

func numbered(entries []indexed) *conditions {
	nums := make([]int64, len(entries))
	for i, entry := range entries {
		nums[i] = entry.num
	}
	where := &conditions{}
	oneOf(where, "num", nums)
	return where
}

// EraseSomeMemories deletes a step's worth of one project's memories with their
// history, leaves their tombstones in another, and returns how many they were.
func (tx *Tx) EraseSomeMemories(ctx context.Context, from, into int64, at time.Time) (int, error) {
	entries, err := tx.takeFromIndex(ctx, from)
	if err != nil || len(entries) == 0 {
		return 0, err
	}
	seq, err := tx.reserveChanges(ctx, into, len(entries))
	if err != nil {
		return 0, err
	}
	where := numbered(entries)
	chosen := " FROM memories WHERE " + where.String()
	err = tx.run(ctx, `INSERT INTO tombstones (id, project_id, seq, at, kept_local, content_hash)
		SELECT id, CAST(? AS BIGINT), ? + ROW_NUMBER() OVER (ORDER BY num), CAST(? AS BIGINT), CAST(? AS BOOLEAN), content_hash`+chosen+" ON CONFLICT DO NOTHING",
		append([]any{into, seq, micros(at), tx.local}, where.args...)...)
	if err != nil {
		return 0, err
	}
	tx.PurgeEverywhere()
	ofChosen := " WHERE memory_id IN (SELECT id" + chosen + ")"
	return len(entries), tx.runAll(ctx, []string{
		"DELETE FROM revisions" + ofChosen, "DELETE FROM reinforcements" + ofChosen, "DELETE FROM injections" + ofChosen, "DELETE" + chosen,
	}, where.args...)
}

// MoveSomeMemories moves a step's worth of one project's memories into another,
// as new changes of that one, and returns how many they were.
func (tx *Tx) MoveSomeMemories(ctx context.Context, from, into int64) (int, error) {
	entries, err := tx.takeFromIndex(ctx, from)
	if err != nil || len(entries) == 0 {
		return 0, err
	}
	for _, entry := range entries {
		entry.projectID = into
		if err := tx.index(ctx, entry); err != nil {
			return 0, err
		}
	}
	return len(entries), tx.moveChanges(ctx, "memories", into, numbered(entries))
}

// MoveSomeRemovals is [Tx.MoveSomeMemories] for tombstones and withdrawals. It reports whether there were any.
func (tx *Tx) MoveSomeRemovals(ctx context.Context, from, into int64) (bool, error) {
	for _, table := range [...]string{"tombstones", "withdrawals"} {
		ids, err := all(ctx, tx.Reader, column[string], "SELECT id FROM "+table+" WHERE project_id = ? ORDER BY seq"+
			tx.dialect.page(stepRows, 0), from)
		if err != nil {
			return false, err
		}
		if len(ids) > 0 {
			where := &conditions{}
			oneOf(where, "id", ids)
			return true, tx.moveChanges(ctx, table, into, where)
		}
	}
	return false, nil
}

// moveChanges gives the chosen rows, one for each argument of the condition, another project and its next change numbers.
func (tx *Tx) moveChanges(ctx context.Context, table string, into int64, chosen *conditions) error {
	seq, err := tx.reserveChanges(ctx, into, len(chosen.args))
	if err != nil {
		return err
	}
	return tx.run(ctx, "UPDATE "+table+" SET project_id = ?, seq = ? + moved.n FROM (SELECT id, ROW_NUMBER() OVER (ORDER BY seq) AS n FROM "+
		table+" WHERE "+chosen.String()+") moved WHERE moved.id = "+table+".id", append([]any{into, seq}, chosen.args...)...)
}

// UnindexLazily runs change with SQLite's search index only marking what is deleted, which is many
// times cheaper than cutting it out. The tokens stay in the file until [Tx.CompactIndexStep] has finished.
func (tx *Tx) UnindexLazily(ctx context.Context, change func() error) error {
	if tx.dialect != sqlite {
		return change()
	}
	const secureDelete = "INSERT INTO search (search, rank) VALUES ('secure-delete', ?)"
	if err := tx.run(ctx, secureDelete, 0); err != nil {
		return err
	}
	if err := change(); err != nil {
		return err
	}
	return tx.run(ctx, secureDelete, 1)
}

// CompactIndexStep does a step of merging SQLite's search index into one segment, and reports whether there may be more.
func (tx *Tx) CompactIndexStep(ctx context.Context, first bool) (more bool, err error) {
	if tx.dialect != sqlite {
		return false, nil
	}
	pages := 20
	if first {
		pages = -pages // tells FTS5 to merge all segments, whatever their sizes
	}
	const changes = "SELECT total_changes()"
	before, beforeErr := one(ctx, tx.Reader, column[int64], changes)
	mergeErr := tx.run(ctx, "INSERT INTO search (search, rank) VALUES ('merge', ?)", pages)
	after, afterErr := one(ctx, tx.Reader, column[int64], changes)
	return after-before > 1, errors.Join(beforeErr, mergeErr, afterErr) // FTS5's own sign that there was work
}
