package store

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tacit/tacit/internal/memory"
)

// byKind is the filter's conditions in the form that the index memories_by_kind answers alone.
func (f Filter) byKind(d dialect) *conditions {
	if len(f.Types) == 0 {
		f.Types = memory.Types()
	}
	where := f.conditions(d)
	where.add("m.type <> ''")
	return where
}

// Browse is [Reader.Memories] for a filter with a limit. It reads no row but those it returns.
func (r Reader) Browse(ctx context.Context, filter Filter) ([]memory.Memory, error) {
	const newestFirst = " ORDER BY m.created_at DESC, m.num DESC"
	where := filter.byKind(r.dialect)
	return all(ctx, r, memoryFields, selectMemories+"m.num IN (SELECT m.num FROM memories m WHERE "+where.String()+
		newestFirst+r.dialect.page(filter.Limit, filter.Offset)+")"+newestFirst, where.args...)
}

// CountUpTo counts what the filter selects, and stops at most; 0 is no limit.
func (r Reader) CountUpTo(ctx context.Context, filter Filter, most int) (int, error) {
	where := filter.byKind(r.dialect)
	return one(ctx, r, column[int], "SELECT COUNT(*) FROM (SELECT 1 FROM memories m WHERE "+where.String()+
		r.dialect.page(most, 0)+") counted", where.args...)
}

// Selected returns the numbers of up to most of the memories that the filter selects, in no order.
func (r Reader) Selected(ctx context.Context, filter Filter, most int) ([]int64, error) {
	where := filter.byKind(r.dialect)
	return all(ctx, r, column[int64], "SELECT m.num FROM memories m WHERE "+where.String()+r.dialect.page(most, 0), where.args...)
}

// A ProjectCount is how many live memories a project has, and the times between which they were made.
type ProjectCount struct {
	Project     string
	Memories    int
	EditCounts  int // among them
	First, Last time.Time
}

// Telling is how many of the memories say more than how often a file was edited.
func (c ProjectCount) Telling() int { return c.Memories - c.EditCounts }

// ProjectCounts counts the memories of each project in scope, by name.
func (r Reader) ProjectCounts(ctx context.Context, scope Scope) ([]ProjectCount, error) {
	const live = " FROM memories m WHERE m.project_id = p.id AND m.status IN ('active', 'draft')"
	where := scope.conditions("p.id")
	return all(ctx, r, func(c *ProjectCount) []any {
		return []any{&c.Project, &c.Memories, &c.EditCounts, timeField{&c.First}, timeField{&c.Last}}
	},
		"SELECT p.name, (SELECT COUNT(*)"+live+" AND m.type <> ''), (SELECT COUNT(*)"+live+" AND m.type <> '' AND "+isEditCount+"),"+
			" (SELECT m.created_at"+live+" ORDER BY m.created_at LIMIT 1),"+
			" (SELECT m.created_at"+live+" ORDER BY m.created_at DESC LIMIT 1) FROM projects p WHERE "+where.String()+
			" ORDER BY p.name", where.args...)
}

// CountOverTime counts the live memories of each type that were made between one edge and the next, without the edit counts.
func (r Reader) CountOverTime(ctx context.Context, scope Scope, edges []time.Time) (map[memory.Type][]int, error) {
	spans := make([]string, len(edges)-1)
	for i := range spans {
		spans[i] = "(" + strconv.FormatInt(edges[i].UnixMicro(), 10) + "," + strconv.FormatInt(edges[i+1].UnixMicro(), 10) + ")"
	}
	counts := map[memory.Type][]int{}
	for _, kind := range memory.Types() {
		// A range of the index for each span costs a fraction of grouping the rows.
		where := Filter{Scope: scope, Types: []memory.Type{kind}, EditCounts: WithoutEditCounts}.byKind(r.dialect)
		found, err := all(ctx, r, column[int], "WITH spans (since, until) AS (VALUES "+strings.Join(spans, ",")+
			") SELECT (SELECT COUNT(*) FROM memories m WHERE "+where.String()+
			" AND m.created_at >= since AND m.created_at < until) FROM spans ORDER BY since", where.args...)
		if err != nil {
			return nil, err
		}
		counts[kind] = found
	}
	return counts, nil
}

// SessionAgents returns the names of the agents that have had sessions in scope.
func (r Reader) SessionAgents(ctx context.Context, scope Scope) ([]string, error) {
	where := scope.conditions("project_id")
	return all(ctx, r, column[string], "SELECT DISTINCT agent FROM sessions WHERE agent <> '' AND "+where.String()+" ORDER BY agent", where.args...)
}

// MemoriesOfSession returns the memories that came from a session, whatever their status, oldest first.
func (r Reader) MemoriesOfSession(ctx context.Context, session memory.Session, limit int) ([]memory.Memory, error) {
	found, err := all(ctx, r, memoryFields, selectMemories+fromSession+" ORDER BY m.num"+
		r.dialect.page(limit, 0), session.ID, session.ProjectID)
	slices.SortStableFunc(found, func(a, b memory.Memory) int { return a.CreatedAt.Compare(b.CreatedAt) })
	return found, err
}

// Outlines is [Reader.Memories] with only each one's id, project id, type, status, time, source and files.
func (r Reader) Outlines(ctx context.Context, filter Filter) ([]memory.Memory, error) {
	where := filter.byKind(r.dialect)
	return all(ctx, r, func(m *memory.Memory) []any {
		return []any{&m.ID, &m.ProjectID, &m.Type, &m.Status, timeField{&m.CreatedAt}, &m.SourceRef, asJSON(&m.Files)}
	}, "SELECT m.id, m.project_id, m.type, m.status, m.created_at, m.source_ref, m.files FROM memories m WHERE "+where.String()+
		" ORDER BY m.created_at DESC, m.num DESC", where.args...)
}
