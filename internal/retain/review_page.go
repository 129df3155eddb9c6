package retain

import (
	"context"
	"slices"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/store"
)

// draftsOfRank selects the drafts of one [reviewRank].
func draftsOfRank(scope store.Scope, rank int) store.Filter {
	return store.Filter{
		Scope: scope, Statuses: []memory.Status{memory.StatusDraft},
		Types: slices.DeleteFunc(memory.Types(), func(t memory.Type) bool { return reviewRank(t) != rank }),
	}
}

// ReviewPage returns a part of [Service.ReviewQueue] and the length of the whole, and reads the text of that part alone.
func (s Service) ReviewPage(ctx context.Context, scope store.Scope, limit, offset int) (page []ReviewItem, total int, err error) {
	for rank := range reviewRank(memory.TypePattern) {
		filter := draftsOfRank(scope, rank)
		count, err := s.Store.CountUpTo(ctx, filter, 0)
		if err != nil {
			return nil, 0, err
		}
		filter.Limit, filter.Offset = limit-len(page), max(offset-total, 0)
		if total += count; filter.Limit == 0 || filter.Offset >= count {
			continue
		}
		drafts, err := s.Store.Browse(ctx, filter)
		if err != nil {
			return nil, 0, err
		}
		page = append(page, s.queueOf(drafts)...)
	}
	groups, err := s.patternGroups(ctx, scope)
	if err != nil {
		return nil, 0, err
	}
	rest := groups[min(max(offset-total, 0), len(groups)):]
	for _, item := range rest[:min(limit-len(page), len(rest))] {
		if item.Memory, err = s.Store.Memory(ctx, item.ID); err != nil {
			return nil, 0, err
		}
		page = append(page, item)
	}
	return page, total + len(groups), nil
}

// CountWaiting returns the length of the review queue. It stops counting once it has reached enough.
func (s Service) CountWaiting(ctx context.Context, scope store.Scope, enough int) (int, error) {
	filter := store.Filter{
		Scope: scope, Statuses: []memory.Status{memory.StatusDraft},
		Types: slices.DeleteFunc(memory.Types(), func(t memory.Type) bool { return t == memory.TypePattern }),
	}
	count, err := s.Store.CountUpTo(ctx, filter, enough)
	if err != nil || count == enough {
		return count, err
	}
	groups, err := s.patternGroups(ctx, scope)
	return count + len(groups), err
}

func (s Service) patternGroups(ctx context.Context, scope store.Scope) ([]ReviewItem, error) {
	filter := draftsOfRank(scope, reviewRank(memory.TypePattern))
	filter.Since = s.now().Add(-PatternReviewTime)
	outlines, err := s.Store.Outlines(ctx, filter)
	return s.queueOf(outlines), err
}
