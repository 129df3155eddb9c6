package store

import (
	"context"
	"errors"

	"github.com/tacit/tacit/internal/memory"
)

// A Bookmark says how far a transcript has been read. It holds none of its text.
type Bookmark struct {
	Position string `json:"-"` // in a form that only the transcript's agent knows

	// Size and Modified describe the transcript when it was last read to its end.
	Size     int64 `json:"size"`
	Modified int64 `json:"modified"`

	HoldsBack bool   `json:"holds_back,omitempty"` // there is more to tell once the session is finished
	TurnID    string `json:"turn_id,omitempty"`    // the turn that the next line belongs to, if it is captured
	Gaps      bool   `json:"gaps,omitempty"`       // turns from before the install were passed over
}

// Bookmark returns how far a transcript has been read: the zero value if not at all.
func (r Reader) Bookmark(ctx context.Context, path string) (Bookmark, error) {
	mark, err := one(ctx, r, func(b *Bookmark) []any { return []any{&b.Position, asJSON(b)} },
		"SELECT agent_mark, mark FROM bookmarks WHERE journal = ?", transcriptKey(path))
	if errors.Is(err, ErrNotFound) {
		err = nil
	}
	return mark, err
}

// PutBookmark records how far a transcript has been read.
func (tx *Tx) PutBookmark(ctx context.Context, path string, mark Bookmark) error {
	return tx.run(ctx, `INSERT INTO bookmarks (journal, agent_mark, mark) VALUES (?, ?, ?)
		ON CONFLICT (journal) DO UPDATE SET agent_mark = excluded.agent_mark, mark = excluded.mark`, transcriptKey(path), mark.Position, toJSON(mark))
}

// transcriptKey stands for a path, which names the folder of a project that may be forgotten later.
func transcriptKey(path string) string { return memory.DeriveID("journal", path) }
