package store

import (
	"context"
	"errors"

	"github.com/tacit/tacit/internal/memory"
)

// Bookmark returns how far a journal has been read: the zero value if not at all.
func (r Reader) Bookmark(ctx context.Context, path string) (memory.Bookmark, error) {
	mark, err := one(ctx, r, func(b *memory.Bookmark) []any { return []any{asJSON(b)} },
		"SELECT mark FROM bookmarks WHERE journal = ?", journalKey(path))
	if errors.Is(err, ErrNotFound) {
		err = nil
	}
	return mark, err
}

// PutBookmark records how far a journal has been read.
func (tx *Tx) PutBookmark(ctx context.Context, path string, mark memory.Bookmark) error {
	return tx.run(ctx, "INSERT INTO bookmarks (journal, mark) VALUES (?, ?) ON CONFLICT (journal) DO UPDATE SET mark = excluded.mark",
		journalKey(path), toJSON(mark))
}

// journalKey stands for a path, which names the folder of a project that may be forgotten later.
func journalKey(path string) string { return memory.DeriveID("journal", path) }
