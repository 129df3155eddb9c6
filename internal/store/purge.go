package store

import (
	"context"
	"fmt"
	"strings"

	"github.com/tacit/tacit/internal/memory"
)

// Purge asks that what this transaction deletes or overwrites also leaves the
// write-ahead log. SQLite itself zeroes it in the database file.
func (tx *Tx) Purge() { tx.purge = true }

// PurgeEverywhere is [Tx.Purge] for text old enough to be in a migration's backup too.
func (tx *Tx) PurgeEverywhere() { tx.purge, tx.purgeBackups = true, true }

const (
	purgeLog        = "log"
	purgeEverywhere = "everywhere"
)

// notePurge records in the transaction that a purge is due, so that it is done even after a kill.
// Each record is unique, so that a process which is just finishing an earlier purge does not clear it.
func (tx *Tx) notePurge(ctx context.Context) error {
	if tx.dialect != sqlite || !tx.purge {
		return nil
	}
	due, err := tx.Meta(ctx, metaPurgeDue)
	if err != nil {
		return err
	}
	reach := purgeLog
	if tx.purgeBackups || strings.HasPrefix(due, purgeEverywhere) {
		reach = purgeEverywhere
	}
	return tx.SetMeta(ctx, metaPurgeDue, reach+" "+memory.NewID())
}

// FinishPurge carries out a purge that is due. [Store.Write] calls it; calling
// it again later completes one that a kill or a long reader cut short.
func (s *Store) FinishPurge(ctx context.Context) error {
	due, err := s.Meta(ctx, metaPurgeDue)
	if err != nil || due == "" || s.dryRun {
		return err
	}
	if strings.HasPrefix(due, purgeEverywhere) {
		if err := s.removeBackups(); err != nil {
			return fmt.Errorf("remove backups that hold erased text: %w", err)
		}
	}
	return s.whileLocked(ctx, func() error {
		blocked, err := one(ctx, s.Reader, func(blocked *bool) []any { return []any{blocked, new(int), new(int)} },
			"PRAGMA wal_checkpoint(TRUNCATE)")
		if err != nil {
			return err
		}
		if blocked {
			return fmt.Errorf("clear erased text from the write-ahead log: %w", ErrLocked)
		}
		return s.run(ctx, "DELETE FROM meta WHERE name = ? AND value = ?", metaPurgeDue, due)
	})
}
