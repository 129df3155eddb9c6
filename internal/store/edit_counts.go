package store

import "context"

// EditCounts says what a [Filter] does about the drafts that only count a file's edits. The zero value includes them.
type EditCounts int

// The choices.
const (
	WithoutEditCounts EditCounts = iota + 1
	OnlyEditCounts
)

// isEditCount is [memory.Memory.IsEditCount] in SQL.
const isEditCount = "(m.type = 'pattern' AND m.status = 'draft' AND NOT m.vouched)"

func (e EditCounts) addTo(c *conditions) {
	switch e {
	case WithoutEditCounts:
		c.add("NOT " + isEditCount)
	case OnlyEditCounts:
		c.add(isEditCount)
	}
}

// CountEditCounts counts the edit counts among what the filter's other fields select.
func (r Reader) CountEditCounts(ctx context.Context, filter Filter) (int, error) {
	filter.EditCounts = OnlyEditCounts
	return r.CountUpTo(ctx, filter, 0)
}
