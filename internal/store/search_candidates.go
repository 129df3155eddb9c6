package store

import (
	"context"
	"strconv"
	"time"

	"github.com/tacit/tacit/internal/memory"
)

// A Candidate is as much of a memory as ranking needs: its id, its importance and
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

// TopByImportance returns, without their terms, a project's pinned and most important memories and its newest:
// count of each. All may be injected, so none is a pattern that awaits review.
func (r Reader) TopByImportance(ctx context.Context, projectID int64, count int) ([]Candidate, error) {
	// The condition is that of the index memories_by_worth.
	const shown = "SELECT num FROM memories WHERE project_id = ? AND (status = 'active' OR status = 'draft' AND type <> 'pattern')"
	limit := " DESC LIMIT " + strconv.Itoa(count)
	return all(ctx, r, candidateFields, "SELECT "+candidateColumns+", '' FROM memories m WHERE m.num IN ("+
		"SELECT num FROM ("+shown+" ORDER BY pinned DESC, importance DESC, created_at"+limit+") important UNION ALL "+
		"SELECT num FROM ("+shown+" ORDER BY created_at"+limit+") newest)", projectID, projectID)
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
