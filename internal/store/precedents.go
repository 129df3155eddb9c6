package store

import (
	"context"

	"github.com/tacit/tacit/internal/memory"
)

// Precedents say which kinds of row bear on a memory that has just arrived. Most memories have none.
type Precedents struct {
	Stored    bool // a memory has its id
	Forgotten bool // see [Reader.ForgottenSince]; the time is the memory's own
	Repeated  bool // an earlier telling of it reinforced another memory
	SameText  bool // a memory of its project, of any status, has its content
	Later     bool // a memory of its project, of any status, was said after it
}

// Precedents asks in one statement, since a server's writers wait out each other's round trips.
func (r Reader) Precedents(ctx context.Context, m memory.Memory) (Precedents, error) {
	if e := r.unwritten.expectation(m); e != nil && e.unprecedented {
		return Precedents{Later: e.newest > micros(m.CreatedAt)}, nil
	}
	hash := memory.ContentHash(m.Content)
	return one(ctx, r, func(p *Precedents) []any { return []any{&p.Stored, &p.Repeated, &p.SameText, &p.Later, &p.Forgotten} },
		`SELECT EXISTS (SELECT 1 FROM memories WHERE id = ?), EXISTS (SELECT 1 FROM reinforcements WHERE repeat_id = ?),
		EXISTS (SELECT 1 FROM memories WHERE content_hash = ? AND project_id + 0 = ?),
		COALESCE((SELECT MAX(created_at) FROM memories WHERE project_id = ?) > ?, FALSE), EXISTS (`+selectTombstones+")",
		append([]any{m.ID, m.ID, hash, m.ProjectID, m.ProjectID, micros(m.CreatedAt)}, tombstoneArgs(m, hash, m.CreatedAt)...)...)
}
