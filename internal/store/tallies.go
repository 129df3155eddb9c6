package store

import (
	"context"
	"time"
)

// A LiveTally counts a project's active memories and drafts.
type LiveTally struct {
	Project  string
	Memories int
	Last     time.Time // when the newest was created
}

// LiveTallies returns a tally for each project in scope that has a live memory, by name.
func (r Reader) LiveTallies(ctx context.Context, scope Scope) ([]LiveTally, error) {
	where := Filter{Scope: scope}.conditions(r.dialect)
	return all(ctx, r, func(t *LiveTally) []any { return []any{&t.Project, &t.Memories, timeField{&t.Last}} },
		"SELECT p.name, COUNT(*), MAX(m.created_at) FROM memories m JOIN projects p ON p.id = m.project_id WHERE "+where.String()+
			" GROUP BY p.name ORDER BY p.name", where.args...)
}
