package store

import (
	"context"
	"fmt"
	"strings"
	"time"
)

// CheckIntegrity returns [ErrCorrupt], with SQLite's findings, if the file is damaged.
func (s *Store) CheckIntegrity(ctx context.Context) error {
	if s.dialect != sqlite {
		return s.Ping(ctx)
	}
	findings, err := all(ctx, s.Reader, column[string], "PRAGMA integrity_check(3)")
	if err != nil || len(findings) == 1 && findings[0] == "ok" {
		return err
	}
	return fmt.Errorf("%w: %s", ErrCorrupt, strings.Join(findings, "; "))
}

// CheckWritable commits a small write, to learn whether the store is locked, read-only or full.
func (s *Store) CheckWritable(ctx context.Context) error {
	return s.Write(ctx, func(tx *Tx) error { return tx.SetMetaTime(ctx, "checked_at", time.Now()) })
}

// LastCapture returns when a session was last active, or the zero time if none ever was.
func (r Reader) LastCapture(ctx context.Context) (time.Time, error) {
	return one(ctx, r, func(at *time.Time) []any { return []any{timeField{at}} }, "SELECT MAX(active_at) FROM sessions")
}
