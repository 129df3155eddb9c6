package doctor

import (
	"context"

	"github.com/tacit/tacit/internal/retain"
	"github.com/tacit/tacit/internal/store"
)

// OldSecrets looks for secrets that older privacy rules let in, unless the store has been rewritten with today's.
func OldSecrets(path string) Check {
	return Check{Name: "old rows", Run: func(ctx context.Context) []Finding {
		found := false
		err := WithStore(ctx, path, func(db *store.Store) (err error) {
			found, err = retain.Service{Store: db}.HoldsOldSecrets(ctx)
			return err
		})
		if err != nil || !found { // [Database] says why a store cannot be read
			return nil
		}
		return []Finding{{
			Status: Warning, Message: "the database still holds secrets that older rules let in; they are masked wherever they are read",
			Remedy: "`tacit scrub` removes them.",
			Fix: func(ctx context.Context) error {
				return WithStore(ctx, path, func(db *store.Store) error { return retain.Service{Store: db}.Rescrub(ctx) })
			},
		}}
	}}
}
