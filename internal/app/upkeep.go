package app

import (
	"context"
	"errors"
	"time"

	"github.com/tacit/tacit/internal/filelock"
	"github.com/tacit/tacit/internal/retain"
)

// UpkeepDue reports whether [App.Upkeep] has anything to do. It is cheap enough for a hook.
// After the privacy rules have changed it begins to rewrite the rows, which is all that a small store needs.
func (a App) UpkeepDue(ctx context.Context) (bool, error) {
	scrubbed, err := retain.Service{Store: a.Store}.RescrubStep(ctx, 50*time.Millisecond)
	if err != nil {
		return true, err
	}
	unnoted, notesErr := a.Capture().BackfillDue(ctx)
	outdated, indexErr := a.Store.ReindexDue(ctx)
	return !scrubbed || unnoted || outdated || len(a.Capture().SetAsides()) > 0, errors.Join(notesErr, indexErr)
}

// Upkeep does the work that is too long for a hook, in short transactions. It leaves it to another process that is at it already.
func (a App) Upkeep(ctx context.Context) error {
	release, err := filelock.Try(a.DataDir, "upkeep.lock")
	if release == nil {
		return err
	}
	defer release() //nolint:errcheck // nothing was written to the file
	_, indexErr := a.Store.Reindex(ctx, 0)
	return errors.Join(indexErr, a.Capture().ReadSetAside(ctx), retain.Service{Store: a.Store}.Rescrub(ctx), a.Capture().Backfill(ctx),
		a.Capture().FinalizeLong(ctx))
}
