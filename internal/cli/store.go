package cli

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/tacit/tacit/internal/app"
	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/retain"
	"github.com/tacit/tacit/internal/store"
)

// openStore returns the user's own store, creating it if need be. It is closed when the command ends.
func (a *env) openStore(ctx context.Context) (*store.Store, error) { return a.openStoreWith(ctx, true) }

// openStoreWith is openStore with a choice: what transcripts can tell again need not be synced at each commit.
func (a *env) openStoreWith(ctx context.Context, durable bool) (*store.Store, error) {
	if a.store != nil {
		return a.store, nil
	}
	paths, err := a.paths()
	if err != nil {
		return nil, err
	}
	a.store, err = store.Open(ctx, paths.Database, store.Options{Durable: durable})
	if err != nil {
		return nil, fmt.Errorf("open %s: %w; `tacit doctor` says what to do", paths.Database, err)
	}
	a.onExit(a.store.Close)
	return a.store, nil
}

// longJob returns the service for a job of many transactions, and the bar that shows its progress.
// The job syncs to disk once, at its end.
func (a *env) longJob(ctx context.Context, label string) (retain.Service, *progress, error) {
	db, err := a.openStoreWith(ctx, false)
	bar := a.newProgress(label)
	return retain.Service{Store: db, Actor: "user", Progress: bar.update}, bar, err
}

// currentProject returns the project of the working directory, or [store.ErrNotFound] if nothing was ever kept there.
func (a *env) currentProject(ctx context.Context) (memory.Project, error) {
	db, err := a.openStore(ctx)
	if err != nil {
		return memory.Project{}, err
	}
	return db.FindProject(ctx, memory.LocalOrg, a.place())
}

// app returns the use cases of the user's own store.
func (a *env) app(ctx context.Context) (app.App, error) {
	db, err := a.openStore(ctx)
	if err != nil {
		return app.App{}, err
	}
	paths, err := a.paths()
	return app.Local(db, paths), err
}

// temporaryStore returns an empty store in a folder that is removed when the command ends.
func (a *env) temporaryStore(ctx context.Context) (db *store.Store, dir string, err error) {
	if dir, err = os.MkdirTemp("", "tacit-"); err != nil {
		return nil, "", err
	}
	a.onExit(func() error { return os.RemoveAll(dir) })
	if db, err = store.Open(ctx, filepath.Join(dir, "tacit.db"), store.Options{}); err == nil {
		a.onExit(db.Close)
	}
	return db, dir, err
}
