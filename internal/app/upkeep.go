package app

import (
	"context"

	"github.com/tacit/tacit/internal/filelock"
)

// UpkeepDue reports whether [App.Upkeep] has anything to do. It is cheap enough for a hook.
func (a App) UpkeepDue(context.Context) (bool, error) {
	return len(a.Capture().SetAsides()) > 0, nil
}

// Upkeep does the work that is too long for a hook, in short transactions. It leaves it to another process that is at it already.
func (a App) Upkeep(ctx context.Context) error {
	release, err := filelock.Try(a.DataDir, "upkeep.lock")
	if release == nil {
		return err
	}
	defer release() //nolint:errcheck // nothing was written to the file
	return a.Capture().ReadSetAside(ctx)
}
