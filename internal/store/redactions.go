package store

import (
	"context"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/privacy"
)

// PutRedacted is [Tx.PutMemory] for a memory that has lost the words of another, which was erased. Its new versions say so.
func (tx *Tx) PutRedacted(ctx context.Context, clean privacy.Clean[memory.Memory]) error {
	tx.redacting = true
	defer func() { tx.redacting = false }()
	return tx.PutMemory(ctx, clean)
}

// Redacted returns the versions of a project's memories in which a field was last changed by [Tx.PutRedacted], by id.
func (r Reader) Redacted(ctx context.Context, projectID int64) (map[string]memory.Versions, error) {
	rows, err := all(ctx, r, func(v *Versioned) []any { return []any{&v.ID, asJSON(&v.Versions)} },
		`SELECT id, versions FROM memories WHERE project_id = ? AND versions LIKE '%"redacts":true%'`, projectID)
	redacted := map[string]memory.Versions{}
	for _, row := range rows {
		redacted[row.ID] = row.Versions
	}
	return redacted, err
}
