package store

import (
	"context"
	"errors"
	"time"
)

// Names of the facts that a store keeps about itself.
const (
	MetaInstalledAt   = "installed_at"   // catching up reads nothing older
	MetaReinstalledAt = "reinstalled_at" // the same, even for sessions that were watched from their start
	MetaUninstalledAt = "uninstalled_at" // set until the next install
	MetaNotesDue      = "notes_due"      // set while there may be turns that no notes were looked for in
	metaStoreID       = "store_id"
	metaPurgeDue      = "purge_due"
)

// Meta returns one of the store's own facts, or "" if it is not set. They never hold users' text.
func (r Reader) Meta(ctx context.Context, name string) (string, error) {
	value, err := one(ctx, r, column[string], "SELECT value FROM meta WHERE name = ?", name)
	if errors.Is(err, ErrNotFound) {
		return "", nil
	}
	return value, err
}

// SetMeta sets one of the store's own facts.
func (tx *Tx) SetMeta(ctx context.Context, name, value string) error {
	return tx.run(ctx, "INSERT INTO meta (name, value) VALUES (?, ?) ON CONFLICT (name) DO UPDATE SET value = excluded.value", name, value)
}

// MetaTime is [Reader.Meta] for a time; unset is the zero time.
func (r Reader) MetaTime(ctx context.Context, name string) (time.Time, error) {
	value, err := r.Meta(ctx, name)
	if err != nil || value == "" {
		return time.Time{}, err
	}
	return time.Parse(time.RFC3339Nano, value)
}

// SetMetaTime is [Tx.SetMeta] for a time.
func (tx *Tx) SetMetaTime(ctx context.Context, name string, at time.Time) error {
	return tx.SetMeta(ctx, name, metaTime(at))
}

func metaTime(at time.Time) string { return at.UTC().Format(time.RFC3339Nano) }

// ID returns the random id that this store got when it was created.
func (r Reader) ID(ctx context.Context) (string, error) { return r.Meta(ctx, metaStoreID) }
