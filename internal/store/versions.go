package store

import (
	"context"

	"github.com/tacit/tacit/internal/memory"
)

// Versioned is a memory with the versions of its fields.
type Versioned struct {
	memory.Memory
	Versions memory.Versions
}

// Versioned is [Reader.Memory] with the versions.
func (r Reader) Versioned(ctx context.Context, id string) (Versioned, error) {
	return one(ctx, r, func(v *Versioned) []any { return append(memoryFields(&v.Memory), asJSON(&v.Versions)) },
		"SELECT "+memoryColumns+", m.versions FROM memories m WHERE m.id = ?", id)
}

// SetVersions replaces the versions of a memory's fields, for a change that was made in another store.
func (tx *Tx) SetVersions(ctx context.Context, id string, versions memory.Versions) error {
	return tx.run(ctx, "UPDATE memories SET versions = ? WHERE id = ?", versionsJSON(versions), id)
}

func versionsJSON(versions memory.Versions) string {
	if len(versions) == 0 {
		return ""
	}
	return toJSON(versions)
}

// KeepLocal keeps the erasures and changes that the transaction goes on to make from reaching any remote.
func (tx *Tx) KeepLocal() { tx.local = true }

// advanceVersions gives a new version to each field that is about to change: to any of m's, or to those named.
// It credits them to the actor of the revision that the transaction has just added to the memory's history.
func (tx *Tx) advanceVersions(ctx context.Context, m memory.Memory, only ...memory.Field) error {
	old, err := tx.Versioned(ctx, m.ID)
	if err != nil {
		return err
	}
	next := m
	if len(only) > 0 {
		next = old.With(m, only...)
	}
	changed := old.Values().Changed(next.Values())
	if len(changed) == 0 {
		return nil
	}
	change := memory.Version{MadeAt: memory.BeforeAnyLink, Redacts: tx.redacting}
	if tx.lastRevision.MemoryID == m.ID {
		change.By = tx.lastRevision.Actor
	}
	if !tx.local {
		now, err := tx.StoringTime(ctx, m.ProjectID)
		if err != nil {
			return err
		}
		change.MadeAt = micros(now)
	}
	return tx.SetVersions(ctx, m.ID, old.Versions.Advanced(changed, m, change))
}
