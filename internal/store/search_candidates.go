package store

import (
	"context"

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
	m.created_at, m.source_ref, m.turn_id, m.origin, m.author, ` + formColumns + `, m.written_by, m.kept_turn_id`

func candidateFields(c *Candidate) []any {
	return []any{
		&c.Num, &c.ID, &c.Type, &c.Trigger, &c.Status, &c.Importance, &c.Pinned, &c.Vouched,
		timeField{&c.CreatedAt}, &c.SourceRef, &c.TurnID, &c.Origin, &c.Author, &c.Form, &c.Unnoted, &c.WrittenBy, &c.KeptTurnID, &c.Terms,
	}
}

// Candidates returns those of the numbered memories that the filter selects, whatever its limit and offset.
func (r Reader) Candidates(ctx context.Context, filter Filter, nums []int64) ([]Candidate, error) {
	if len(nums) == 0 {
		return nil, nil
	}
	where := filter.conditionsOn(r.dialect, "m.project_id + 0") // "+ 0" keeps the planner on the numbers
	oneOf(where, "m.num", nums)
	return appendAll(ctx, r, make([]Candidate, 0, len(nums)), candidateFields,
		"SELECT "+candidateColumns+", m.terms FROM memories m WHERE "+where.String(), where.args...)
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
