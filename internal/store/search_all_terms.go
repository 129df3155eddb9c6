package store

import (
	"context"
	"slices"
	"strings"

	"github.com/tacit/tacit/internal/text"
)

// WithAll returns the last depth memories that hold every one of the terms, none of which is a prefix.
// It is quickest with the rarest first.
func (c Corpus) WithAll(ctx context.Context, terms []string, depth int) ([]int64, error) {
	if c.Memories == 0 || len(terms) == 0 {
		return nil, nil
	}
	if c.cached != nil {
		return c.Between(0, 0).cachedWithAll(terms, depth), nil
	}
	if err := c.r.writeIndex(ctx); err != nil {
		return nil, err
	}
	if c.r.dialect == sqlite {
		return c.matchNarrowed(ctx, terms, depth)
	}
	where := c.holding(terms[0])
	for i, term := range terms[1:] {
		const mostJoins = 4
		fence := ""
		if i >= mostJoins { // planning a join of dozens takes far longer than running it
			fence = " OFFSET 0"
		}
		holds := c.holding(term)
		where.add("EXISTS (SELECT 1 FROM search WHERE "+holds.String()+" AND num = s.num"+fence+")", holds.args...)
	}
	return all(ctx, c.r, column[int64], "SELECT num FROM search s WHERE "+where.String()+" ORDER BY num DESC"+c.r.dialect.page(depth, 0), where.args...)
}

// matchNarrowed is [Corpus.matchAll], which is slow with a common term among many: FTS5 walks its whole list.
// The first two terms mostly leave so few memories that it is cheaper to look for the others in their rows.
func (c Corpus) matchNarrowed(ctx context.Context, terms []string, depth int) ([]int64, error) {
	const leading, few = 2, 24
	if len(terms) <= leading {
		return c.matchAll(ctx, terms, depth)
	}
	narrowed, err := c.matchAll(ctx, terms[:leading], few+1)
	if err != nil || len(narrowed) == 0 {
		return nil, err
	}
	if len(narrowed) > few {
		return c.matchAll(ctx, terms, depth)
	}
	entries, err := all(ctx, c.r, func(e *indexed) []any { return []any{&e.num, &e.terms} },
		"SELECT num, terms FROM memories WHERE num IN (SELECT value FROM json_each(?)) ORDER BY num DESC", toJSON(narrowed))
	var nums []int64
	for _, e := range entries {
		lacksOne := slices.ContainsFunc(terms, func(term string) bool { return !text.OneOf(term, e.terms) })
		if !lacksOne && (depth == 0 || len(nums) < depth) {
			nums = append(nums, e.num)
		}
	}
	return nums, err
}

// matchAll is [Corpus.WithAll] in SQLite.
func (c Corpus) matchAll(ctx context.Context, terms []string, depth int) ([]int64, error) {
	matches := make([]string, len(terms))
	for i, term := range terms {
		matches[i] = "(" + c.match(term) + ")"
	}
	return all(ctx, c.r, column[int64], "SELECT rowid FROM search WHERE search MATCH ? ORDER BY rowid DESC"+c.r.dialect.page(depth, 0),
		strings.Join(matches, " AND "))
}

// holding selects a term's rows in PostgreSQL. Only a single token's come in order, so that the earlier ones can be left unread.
func (c Corpus) holding(term string) *conditions {
	where := &conditions{}
	if tokens := c.tokens(term); len(tokens) == 1 {
		where.add("token = ?", tokens[0])
	} else {
		where.add("token = ANY (?)", tokens)
	}
	return where
}
