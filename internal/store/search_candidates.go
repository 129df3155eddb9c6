package store

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tacit/tacit/internal/memory"
)

// A Candidate is as much of a memory as ranking needs: its id, its standing and
// its source, but none of its text. [Reader.Numbered] has the rest.
type Candidate struct {
	Num int64
	memory.Memory
	Terms string // its indexed document
}

const candidateColumns = `m.num, m.id, m.type, m.trigger_name, m.status, m.importance, m.pinned, m.vouched,
	m.created_at, m.source_ref`

func candidateFields(c *Candidate) []any {
	return []any{
		&c.Num, &c.ID, &c.Type, &c.Trigger, &c.Status, &c.Importance, &c.Pinned, &c.Vouched,
		timeField{&c.CreatedAt}, &c.SourceRef, &c.Terms,
	}
}

// Candidates returns those of the numbered memories that the filter selects, whatever its limit and offset.
func (r Reader) Candidates(ctx context.Context, filter Filter, nums []int64) ([]Candidate, error) {
	if len(nums) == 0 {
		return nil, nil
	}
	where := filter.conditionsOn(r.dialect, "m.project_id + 0") // "+ 0" keeps the planner on the numbers
	oneOf(where, "m.num", nums)
	return all(ctx, r, candidateFields, "SELECT "+candidateColumns+", m.terms FROM memories m WHERE "+where.String(), where.args...)
}

// Numbered returns the memories with these numbers, by number. One that has been erased meanwhile is left out.
func (r Reader) Numbered(ctx context.Context, nums []int64) (map[int64]memory.Memory, error) {
	const batch = 500
	found := make(map[int64]memory.Memory, len(nums))
	for ; len(nums) > 0; nums = nums[min(batch, len(nums)):] {
		where := &conditions{}
		oneOf(where, "m.num", nums[:min(batch, len(nums))])
		rows, err := all(ctx, r, func(c *Candidate) []any { return append(memoryFields(&c.Memory), &c.Num) },
			"SELECT "+memoryColumns+", m.num FROM memories m WHERE "+where.String(), where.args...)
		if err != nil {
			return nil, err
		}
		for _, row := range rows {
			found[row.Num] = row.Memory
		}
	}
	return found, nil
}

// Foremost returns, without their terms, a project's pinned and most important memories and its newest:
// count of each. All may be injected, so none is a pattern that awaits review.
func (r Reader) Foremost(ctx context.Context, projectID int64, count int) ([]Candidate, error) {
	// The condition is that of the index memories_by_worth.
	const shown = "SELECT num FROM memories WHERE project_id = ? AND (status = 'active' OR status = 'draft' AND type <> 'pattern')"
	limit := " DESC LIMIT " + strconv.Itoa(count)
	return all(ctx, r, candidateFields, "SELECT "+candidateColumns+", '' FROM memories m WHERE m.num IN ("+
		"SELECT num FROM ("+shown+" ORDER BY pinned DESC, importance DESC, created_at"+limit+") worthiest UNION ALL "+
		"SELECT num FROM ("+shown+" ORDER BY created_at"+limit+") newest)", projectID, projectID)
}

// FromSessions returns, with their gists but not their terms, the active memories that some sessions' turns gave
// and whose gists hold one of the names, newest first. It reads no more than limit of those sessions' memories.
func (r Reader) FromSessions(ctx context.Context, projectID int64, sessionIDs, names []string, limit int) ([]Candidate, error) {
	if len(sessionIDs) == 0 || len(names) == 0 {
		return nil, nil
	}
	var inSessions, naming conditions
	oneOf(&inSessions, "source_ref", sessionIDs)
	for _, name := range names {
		naming.add(r.dialect.contains("m.gist"), name)
	}
	found, err := all(ctx, r, func(c *Candidate) []any { return append(candidateFields(c), &c.Gist) },
		"SELECT "+candidateColumns+", '', m.gist FROM memories m WHERE m.num IN (SELECT num FROM memories WHERE "+inSessions.String()+
			r.dialect.page(limit, 0)+") AND m.project_id + 0 = ? AND m.status = 'active' AND ("+strings.Join(naming.clauses, " OR ")+")",
		slices.Concat(inSessions.args, []any{projectID}, naming.args)...)
	found = slices.DeleteFunc(found, func(c Candidate) bool { return c.Type.Promoted() })
	slices.SortFunc(found, func(a, b Candidate) int { return b.CreatedAt.Compare(a.CreatedAt) })
	return found, err
}

// LastWork returns a project's last substantive turn on a branch, or else on any.
func (r Reader) LastWork(ctx context.Context, projectID int64, branch string) (memory.Turn, error) {
	const last = "SELECT id FROM turns WHERE project_id = ? AND started_at < ? AND gist <> '' AND stage <> 'skipped'"
	const first = " ORDER BY started_at DESC LIMIT 1"
	future := micros(memory.Future(time.Now())) // a turn that a wrong clock has dated would stay the last
	return one(ctx, r, func(t *memory.Turn) []any { return []any{asJSON(t), &t.Gist} },
		"SELECT detail, gist FROM turns WHERE id = COALESCE(("+last+" AND branch = ?"+first+"), ("+last+first+"))",
		projectID, future, branch, projectID, future)
}
