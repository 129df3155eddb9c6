package store

import (
	"context"
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/search"
)

// metaIndex holds a [search.Version] and a number: memories below it are indexed by an earlier version.
// Version 1 did not set it.
const metaIndex = "search_index"

// outdatedBelow reads metaIndex. An index of a later version is left as it is.
func outdatedBelow(state string) int64 {
	var version, below int64
	_, _ = fmt.Sscan(state, &version, &below)
	switch {
	case version < search.Version:
		return math.MaxInt64
	case version > search.Version:
		return 0
	}
	return below
}

func (tx *Tx) setIndexState(ctx context.Context, outdatedBelow int64) error {
	if err := tx.writeHeld(ctx); err != nil {
		return err
	}
	return tx.SetMeta(ctx, metaIndex, fmt.Sprint(search.Version, outdatedBelow))
}

// ReindexDue reports whether [Store.Reindex] has work to do. It is cheap enough for a hook.
func (r Reader) ReindexDue(ctx context.Context) (bool, error) {
	state, err := r.Meta(ctx, metaIndex)
	if err != nil || outdatedBelow(state) == 0 {
		return false, err
	}
	return one(ctx, r, column[bool], "SELECT EXISTS (SELECT 1 FROM memories)")
}

// Reindex indexes anew, newest first, the memories that an earlier analysis indexed. It stops after about limit, if that is not 0,
// and reports whether it is done. Its transactions are short, and the next call goes on from the last of them, in any process.
// Search works meanwhile.
func (s *Store) Reindex(ctx context.Context, limit time.Duration) (done bool, err error) {
	due, err := s.ReindexDue(ctx)
	if err != nil || !due {
		return err == nil, err
	}
	began := time.Now()
	err = s.WriteSteps(ctx, func(tx *Tx) (more bool, err error) {
		done, err = tx.reindexNext(ctx)
		return !done && (limit == 0 || time.Since(began) < limit), err
	})
	return done && err == nil, err
}

// reindexNext indexes one outdated memory anew, or reports that none is left.
func (tx *Tx) reindexNext(ctx context.Context) (done bool, err error) {
	if err := tx.Lock(ctx, metaIndex); err != nil {
		return false, err
	}
	state, err := tx.Meta(ctx, metaIndex)
	if err != nil || outdatedBelow(state) == 0 {
		return true, err
	}
	old, err := one(ctx, tx.Reader, func(e *indexed) []any { return []any{&e.num, &e.projectID} },
		"SELECT num, project_id FROM memories WHERE num < ? ORDER BY num DESC LIMIT 1", outdatedBelow(state))
	if errors.Is(err, ErrNotFound) {
		return true, tx.setIndexState(ctx, 0)
	}
	if err != nil {
		return false, err
	}
	if err := tx.LockProject(ctx, old.projectID); err != nil {
		return false, err
	}
	m, err := one(ctx, tx.Reader, func(m *memory.Memory) []any { return append(memoryFields(m), &old.terms) },
		"SELECT "+memoryColumns+", m.terms FROM memories m WHERE m.num = ? AND m.project_id + 0 = ?", old.num, old.projectID)
	if errors.Is(err, ErrNotFound) { // it was erased or moved before the lock was taken
		return false, nil
	}
	if err != nil {
		return false, err
	}
	if err := tx.rewriteEntry(ctx, old, entryOf(m)); err != nil {
		return false, err
	}
	return false, tx.setIndexState(ctx, old.num)
}
