package retain

import (
	"context"
	"slices"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/store"
)

// waiting selects the drafts that are worth a person's time.
func waiting(scope store.Scope) store.Filter {
	return store.Filter{Scope: scope, Statuses: []memory.Status{memory.StatusDraft}, EditCounts: store.WithoutEditCounts}
}

// CountWaiting counts the drafts that await review, without the edit counts. It stops at enough, unless that is 0.
func (s Service) CountWaiting(ctx context.Context, scope store.Scope, enough int) (int, error) {
	return s.Store.CountUpTo(ctx, waiting(scope), enough)
}

// ReviewPage returns a part of [Service.ReviewQueue] before its edit counts, and how many such items there are.
// It reads the text of that part alone.
func (s Service) ReviewPage(ctx context.Context, scope store.Scope, limit, offset int) (page []ReviewItem, total int, err error) {
	for rank := range rankEditCount {
		filter := waiting(scope)
		filter.Types = slices.DeleteFunc(memory.Types(), func(t memory.Type) bool { return reviewRank(memory.Memory{Type: t}) != rank })
		count, err := s.Store.CountUpTo(ctx, filter, 0)
		if err != nil {
			return nil, 0, err
		}
		filter.Limit, filter.Offset = limit-len(page), max(offset-total, 0)
		total += count
		if filter.Limit == 0 || filter.Offset >= count {
			continue
		}
		drafts, err := s.Store.Browse(ctx, filter)
		if err != nil {
			return nil, 0, err
		}
		page = append(page, s.queueOf(drafts)...)
	}
	return page, total, nil
}

// EditCountPage is [Service.ReviewPage] for the rest of the queue, which has an item for each much-edited file.
func (s Service) EditCountPage(ctx context.Context, scope store.Scope, limit, offset int) (page []ReviewItem, total int, err error) {
	outlines, err := s.Store.Outlines(ctx, s.recentEditCounts(scope))
	if err != nil {
		return nil, 0, err
	}
	groups := s.queueOf(outlines)
	page = groups[min(offset, len(groups)):min(offset+limit, len(groups))]
	for i := range page {
		if page[i].Memory, err = s.Store.Memory(ctx, page[i].ID); err != nil {
			return nil, 0, err
		}
	}
	return page, len(groups), nil
}
