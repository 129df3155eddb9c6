package store

import (
	"context"
	"database/sql"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// A Corpus is the part of the search index that a scope may see. It finds
// memories by their terms, whatever their status unless it is [Corpus.Live].
type Corpus struct {
	Memories int
	Bytes    int64 // of all their indexed documents
	Outdated bool  // some are indexed by an earlier analysis: see [Store.Reindex]

	r           Reader
	projectIDs  []int64
	liveOnly    bool
	numSum      float64
	lastNum     int64
	first, last int64          // the range of numbers; 0 is no bound
	cached      []*memoryIndex // nil: the database is asked
}

// An indexedProject is what a project's row says of its index.
type indexedProject struct {
	id, last int64
	indexState
}

// indexedProjectColumns are those of [indexedProject.fields], and then the value of metaIndex.
const indexedProjectColumns = "id, seq, indexed_count, indexed_bytes, indexed_num_sum, indexed_last, (SELECT value FROM meta WHERE name = '" + metaIndex + "')"

func (p *indexedProject) fields() []any {
	return []any{&p.id, &p.seq, &p.count, &p.bytes, &p.numSum, &p.last}
}

// indexedProjects returns the projects that have memories, and whether some are indexed by an earlier analysis.
func (r Reader) indexedProjects(ctx context.Context, where *conditions) (projects []indexedProject, outdated bool, err error) {
	if err := r.writeHeld(ctx); err != nil {
		return nil, false, err
	}
	var version sql.NullString
	projects, err = all(ctx, r, func(p *indexedProject) []any { return append(p.fields(), &version) },
		"SELECT "+indexedProjectColumns+" FROM projects WHERE indexed_count > 0 AND "+where.String(), where.args...)
	return projects, len(projects) > 0 && outdatedBelow(version.String) > 0, err
}

// indexedIn is [Reader.indexedProjects] for a scope. It spares a writer the query for its own project.
func (r Reader) indexedIn(ctx context.Context, scope Scope) (projects []indexedProject, outdated bool, err error) {
	if len(scope.ProjectIDs) == 1 {
		if p := r.held(scope.ProjectIDs[0]); p != nil && p.count > 0 {
			return []indexedProject{p.indexedProject}, p.outdated, nil
		}
	}
	return r.indexedProjects(ctx, scope.conditions("id"))
}

// Corpus returns the part of the search index that is in scope.
func (r Reader) Corpus(ctx context.Context, scope Scope) (Corpus, error) {
	projects, outdated, err := r.indexedIn(ctx, scope)
	c := Corpus{r: r, Outdated: outdated}
	for _, p := range projects {
		c.projectIDs = append(c.projectIDs, p.id)
		c.Memories += int(p.count)
		c.Bytes += p.bytes
		c.numSum += float64(p.numSum)
		c.lastNum = max(c.lastNum, p.last)
	}
	if err == nil && !outdated {
		c.cached, err = r.cachedIndexes(ctx, projects)
	}
	return c, err
}

// Live returns the corpus with its postings confined to live memories. While it is outdated, others may be among them.
func (c Corpus) Live() Corpus {
	c.liveOnly = true
	return c
}

// Projects counts the projects of the corpus: each is one more look-up for every term.
func (c Corpus) Projects() int { return len(c.projectIDs) }

// Postings are the memories that hold a term.
type Postings struct {
	Nums  []int64 // the last stored first
	Cut   bool    // there may be earlier ones
	Count float64 // of them all: an estimate if the list is cut
}

// Postings looks up each term, reading no more than depth memories of it; a depth of 0 is no limit.
// A term that ends in "*" stands for those that start that way, and may find a few more.
func (c Corpus) Postings(ctx context.Context, terms []string, depth int) ([]Postings, error) {
	postings := make([]Postings, len(terms))
	if c.Memories == 0 || len(terms) == 0 {
		return postings, nil
	}
	lists, err := c.lists(ctx, terms, depth)
	if err != nil {
		return nil, err
	}
	for i, nums := range lists {
		p := &postings[i]
		p.Nums = nums
		p.Count = float64(len(p.Nums))
		p.Cut = depth > 0 && len(p.Nums) == depth && depth < c.Memories
		if p.Cut {
			p.Count = c.extrapolate(p.Nums)
		}
	}
	return postings, nil
}

// extrapolate estimates a term's count from how far back its last memories reach.
// The corpus's own reach comes from its mean number, which a few early memories hardly move.
func (c Corpus) extrapolate(nums []int64) float64 {
	found, total := float64(len(nums)), float64(c.Memories)
	reach := 2*(float64(c.lastNum)-c.numSum/total) + 1
	return min(total, max(found, found*reach/math.Max(1, float64(c.lastNum-nums[len(nums)-1]+1))))
}

// lists returns the last depth memories of each term. The cache has no order of terms, and so knows no prefixes.
func (c Corpus) lists(ctx context.Context, terms []string, depth int) ([][]int64, error) {
	lists := make([][]int64, len(terms))
	if c.cached != nil && !slices.ContainsFunc(terms, func(term string) bool { return strings.HasSuffix(term, "*") }) {
		for i := range terms {
			lists[i] = c.cachedWithAll(terms[i:i+1], depth)
		}
		return lists, nil
	}
	if err := c.r.writeIndex(ctx); err != nil {
		return nil, err
	}
	joined, err := c.lookUp(ctx, terms, depth)
	for i := 0; i < len(joined) && err == nil; i++ {
		lists[i], err = parseNums(joined[i])
	}
	return lists, err
}

// lookUp returns a comma-separated list for each term: one row a posting would cost several times as much.
func (c Corpus) lookUp(ctx context.Context, terms []string, depth int) ([]sql.NullString, error) {
	page := c.r.dialect.page(depth, 0)
	if c.r.dialect == sqlite {
		matches := make([]string, len(terms))
		for i, term := range terms {
			matches[i] = c.match(term)
		}
		return all(ctx, c.r, column[sql.NullString], `SELECT (SELECT group_concat(rowid) FROM
			(SELECT rowid FROM search WHERE search MATCH t.value`+c.inRange("rowid")+` ORDER BY rowid DESC`+page+`))
			FROM json_each(?) t`, toJSON(matches))
	}
	var tokens []string
	for _, term := range terms {
		tokens = append(tokens, strings.Join(c.tokens(term), " "))
	}
	last := func(where string) string {
		return "(SELECT num FROM search WHERE " + where + c.inRange("num") + " ORDER BY num DESC" + page + ")"
	}
	// A prefix steps from token to token. Once one has filled the depth, no earlier memory is read of the rest.
	walk := `(WITH RECURSIVE walk (start, floor, nums) AS (
		SELECT rtrim(wanted, '*') COLLATE "C", 0::bigint, '{}'::bigint[] WHERE wanted LIKE '%*' UNION ALL
		SELECT step.token || chr(1), COALESCE(held.nums[` + strconv.Itoa(depth) + `], floor), held.nums FROM walk,
			LATERAL (SELECT token FROM search WHERE token >= start AND token < rtrim(wanted, '*') || chr(1114111) ORDER BY token LIMIT 1) step,
			LATERAL (SELECT ARRAY` + last("token = step.token AND num > floor") + ` AS nums OFFSET 0) held
		) SELECT unnest(nums) FROM walk)`
	// One token's rows are read from the end of its range of the index; several tokens' have to be sorted.
	return all(ctx, c.r, column[sql.NullString], `SELECT CASE WHEN t.tokens !~ '[ *]'
		THEN NULLIF(array_to_string(ARRAY`+last("token = t.tokens")+`, ','), '')
		ELSE (SELECT string_agg(num::text, ',' ORDER BY num DESC) FROM
			(SELECT DISTINCT found.num FROM unnest(string_to_array(t.tokens, ' ')) wanted,
			LATERAL (`+last("token = wanted")+` UNION ALL `+walk+`) found ORDER BY num DESC`+page+`) nums) END
		FROM unnest(?::text[]) WITH ORDINALITY t (tokens, place) ORDER BY place`, tokens)
}

// Between returns the corpus with its postings confined to a range of numbers.
func (c Corpus) Between(first, last int64) Corpus {
	c.first, c.last = first, last
	return c
}

func (c Corpus) inRange(column string) string {
	if c.last == 0 {
		return ""
	}
	return fmt.Sprintf(" AND %s BETWEEN %d AND %d", column, c.first, c.last)
}

// tokens returns a term's token in each partition.
func (c Corpus) tokens(term string) []string {
	var tokens []string
	start, isPrefix := strings.CutSuffix(term, "*")
	for _, id := range c.projectIDs {
		for _, p := range [...]partition{{id, true}, {id, false}} {
			switch {
			case c.liveOnly && !p.live:
			case isPrefix:
				tokens = append(tokens, p.tokenStart(start)+"*")
			default:
				tokens = append(tokens, p.token(term))
			}
		}
	}
	return tokens
}

// match is the FTS5 expression for a term. Quoting keeps it from being read as syntax.
func (c Corpus) match(term string) string {
	tokens := c.tokens(term)
	for i, token := range tokens {
		start, isPrefix := strings.CutSuffix(token, "*")
		tokens[i] = `"` + strings.ReplaceAll(start, `"`, "") + `"`
		if isPrefix {
			tokens[i] += "*"
		}
	}
	return strings.Join(tokens, " OR ")
}

func parseNums(list sql.NullString) ([]int64, error) {
	if !list.Valid {
		return nil, nil
	}
	nums := make([]int64, 0, strings.Count(list.String, ",")+1)
	for field := range strings.SplitSeq(list.String, ",") {
		num, err := strconv.ParseInt(field, 10, 64)
		if err != nil {
			return nil, fmt.Errorf("%w: the search index lists %q", ErrCorrupt, field)
		}
		nums = append(nums, num)
	}
	return nums, nil
}
