package store

import (
	"cmp"
	"context"
	"errors"
)

var errDryRun = errors.New("the dry run is over")

// DryRun gives try a view of the store whose writes are seen by itself alone, and then undone.
// Other writers wait meanwhile, so try must be quick. The view is not safe for concurrent use.
func (s *Store) DryRun(ctx context.Context, try func(view *Store) error) error {
	err := s.Write(ctx, func(tx *Tx) error {
		tx.cache = nil // its savepoints undo changes that the cache would count
		if err := try(&Store{Reader: tx.Reader, dryRun: true}); err != nil {
			return err
		}
		return errDryRun
	})
	if errors.Is(err, errDryRun) {
		return nil
	}
	return err
}

// writeInDryRun makes a savepoint stand for the transaction.
func (s *Store) writeInDryRun(ctx context.Context, change func(*Tx) error) error {
	if err := cmp.Or(s.flush(ctx), s.run(ctx, "SAVEPOINT dry_run")); err != nil {
		return err
	}
	err := change(&Tx{Reader: s.Reader})
	if err != nil {
		*s.unwritten = unwritten{}
		return errors.Join(err, s.run(context.WithoutCancel(ctx), "ROLLBACK TO dry_run"))
	}
	return nil
}
