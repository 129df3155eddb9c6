package store

import (
	"context"
	"time"
)

// Uninstalled reports whether the user has taken Tacit out of the agent, and not put it back.
func (r Reader) Uninstalled(ctx context.Context) (bool, error) {
	at, err := r.MetaTime(ctx, MetaUninstalledAt)
	return !at.IsZero(), err
}

// MarkInstalled notes that capture begins at a time, so that catching up leaves alone what happened while it was off.
func (tx *Tx) MarkInstalled(ctx context.Context, at time.Time) error {
	last, err := tx.LastCapture(ctx)
	if err != nil {
		return err
	}
	if !last.IsZero() {
		if err := tx.SetMetaTime(ctx, MetaReinstalledAt, at); err != nil {
			return err
		}
	}
	if err := tx.SetMeta(ctx, MetaUninstalledAt, ""); err != nil {
		return err
	}
	return tx.SetMetaTime(ctx, MetaInstalledAt, at)
}
