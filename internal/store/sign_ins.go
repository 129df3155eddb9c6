package store

import (
	"context"
	"time"

	"github.com/tacit/tacit/internal/memory"
)

// SignIn returns the sealed token of a sign-in that has not expired. One that has
// more than its whole life ahead of it was made by a wrong clock, and counts as expired.
func (r Reader) SignIn(ctx context.Context, hash string, now time.Time, life time.Duration) ([]byte, error) {
	return one(ctx, r, column[[]byte], "SELECT sealed FROM sign_ins WHERE hash = ? AND expires_at > ? AND expires_at <= ?",
		hash, micros(now), micros(memory.Future(now).Add(life)))
}

// AddSignIn stores a sign-in, and removes those that have expired.
func (tx *Tx) AddSignIn(ctx context.Context, hash string, sealed []byte, now time.Time, life time.Duration) error {
	if err := tx.run(ctx, "DELETE FROM sign_ins WHERE expires_at <= ?", micros(now)); err != nil {
		return err
	}
	return tx.run(ctx, "INSERT INTO sign_ins (hash, expires_at, sealed) VALUES (?, ?, ?)", hash, micros(now.Add(life)), sealed)
}

// DeleteSignIn ends a sign-in, if there is one.
func (tx *Tx) DeleteSignIn(ctx context.Context, hash string) error {
	return tx.run(ctx, "DELETE FROM sign_ins WHERE hash = ?", hash)
}
