package store

import (
	"context"
	"math"
	"reflect"
	"slices"
	"time"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/privacy"
)

// An Expected is a memory that a transaction is likely to add, with the work on it that needs no lock done.
// Expecting changes no result: it only shortens the time for which a server's other writers wait.
type Expected struct {
	memory memory.Memory
	hash   string
	entry  indexed

	unprecedented bool  // it has none of the [Precedents], except perhaps Later
	newest        int64 // when the last of its project's memories was said
}

// Expect prepares a memory for [Tx.Expect]. It may yet be given other times.
func Expect(clean privacy.Clean[memory.Memory]) Expected {
	m := clean.Value().Classified()
	return Expected{memory: m, hash: memory.ContentHash(m.Content), entry: entryOf(m)}
}

// Expect locks the memories' projects in their order, and in PostgreSQL looks for the precedents of all in one statement.
func (tx *Tx) Expect(ctx context.Context, expected []Expected) error {
	tx.unwritten.expected = slices.Clone(expected)
	if tx.dialect == sqlite || len(expected) == 0 {
		return nil
	}
	var ids, hashes []string
	var projectIDs []int64
	for _, e := range expected {
		if err := tx.LockProject(ctx, e.memory.ProjectID); err != nil {
			return err
		}
		ids, hashes, projectIDs = append(ids, e.memory.ID), append(hashes, e.hash), append(projectIDs, e.memory.ProjectID)
	}
	// Unlike EXISTS, a subquery with a limit is never planned as a scan of the whole table.
	found, err := all(ctx, tx.Reader, func(e *Expected) []any { return []any{&e.unprecedented, &e.newest} }, `SELECT COALESCE(
			(SELECT FALSE FROM memories WHERE id = e.id), (SELECT FALSE FROM memories WHERE content_hash = e.hash LIMIT 1),
			(SELECT FALSE FROM tombstones WHERE id = e.id), (SELECT FALSE FROM tombstones WHERE content_hash = e.hash LIMIT 1),
			(SELECT FALSE FROM reinforcements WHERE repeat_id = e.id LIMIT 1), TRUE),
		COALESCE((SELECT MAX(created_at) FROM memories WHERE project_id = e.project_id), ?)
		FROM unnest(?::text[], ?::text[], ?::bigint[]) WITH ORDINALITY e (id, hash, project_id, place) ORDER BY place`,
		int64(math.MinInt64), ids, hashes, projectIDs)
	for i, e := range found {
		tx.unwritten.expected[i].unprecedented, tx.unwritten.expected[i].newest = e.unprecedented, e.newest
	}
	return err
}

// expectation returns what was expected of a memory, or nil if none was expected just so.
func (u *unwritten) expectation(m memory.Memory) *Expected {
	if u == nil {
		return nil
	}
	i := slices.IndexFunc(u.expected, func(e Expected) bool { return e.memory.ID == m.ID })
	if i < 0 {
		return nil
	}
	e := &u.expected[i]
	sameDate := m.CreatedAt.Truncate(time.Minute).Equal(e.memory.CreatedAt.Truncate(time.Minute)) // the date is among its terms
	m.CreatedAt, m.UpdatedAt = e.memory.CreatedAt, e.memory.UpdatedAt
	if !sameDate || !reflect.DeepEqual(m, e.memory) {
		return nil
	}
	return e
}

// noteAdded makes a new memory a precedent of those that are expected.
func (u *unwritten) noteAdded(m memory.Memory) {
	if len(u.expected) == 0 {
		return
	}
	hash := memory.ContentHash(m.Content)
	for i := range u.expected {
		e := &u.expected[i]
		e.unprecedented = e.unprecedented && e.memory.ID != m.ID && e.hash != hash
		if e.memory.ProjectID == m.ProjectID {
			e.newest = max(e.newest, micros(m.CreatedAt))
		}
	}
}

// noteWritten gives up what is known of precedents, since any other write may make one.
func (u *unwritten) noteWritten() {
	if u != nil {
		for i := range u.expected {
			u.expected[i].unprecedented = false
		}
	}
}
