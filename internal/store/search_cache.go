package store

import (
	"context"
	"errors"
	"maps"
	"math"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tacit/tacit/internal/text"
)

// A server keeps the search index in memory too, where a look-up costs a fraction of a query.
//
// The database stays the truth. Every [Corpus] compares the cached state with the project's row, and
// first reads the memories that any process has changed since. If the totals still differ, as after
// an erasure, the project is loaded anew, and until then its look-ups go to the database.

const (
	maxCachedMemories = 1_000_000 // of all projects together
	maxCatchUp        = 1000      // changes that a request reads by itself
	maxOwnEntries     = 200       // that a transaction has changed, and still uses the cache
)

// An indexCache holds the projects' indexes while [Store.CacheIndex] runs.
type indexCache struct {
	on       atomic.Bool
	projects sync.Map      // of *memoryIndex, by project id
	wanted   chan struct{} // some project needs loading
}

func (c *indexCache) project(id int64) *memoryIndex {
	value, _ := c.projects.Load(id)
	x, _ := value.(*memoryIndex)
	return x
}

// drop gives up an index, which may be nil, and asks for it to be loaded anew.
func (c *indexCache) drop(id int64, x *memoryIndex) {
	c.projects.CompareAndDelete(id, x)
	select {
	case c.wanted <- struct{}{}:
	default:
	}
}

// CacheIndex keeps the search index in memory until ctx ends. It tells loaded of each round of
// loading, and of its error, after which look-ups still work. It is for a process that runs for long.
func (s *Store) CacheIndex(ctx context.Context, loaded func(error)) {
	s.cache.on.Store(true)
	defer s.cache.projects.Clear()
	defer s.cache.on.Store(false)
	for ctx.Err() == nil {
		began := time.Now()
		loaded(s.loadIndexes(ctx))
		// However often memories are erased, loading takes no more than a tenth of the time.
		const restPerWork, leastRest = 9, time.Second
		select {
		case <-ctx.Done():
		case <-time.After(max(leastRest, restPerWork*time.Since(began))):
		}
		select {
		case <-ctx.Done():
		case <-s.cache.wanted:
		}
	}
}

// loadIndexes loads the projects that are missing, the largest first, and drops those that are gone.
func (s *Store) loadIndexes(ctx context.Context) error {
	projects, outdated, err := s.indexedProjects(ctx, &conditions{clauses: []string{"TRUE"}})
	if err != nil || outdated {
		return err
	}
	slices.SortFunc(projects, func(a, b indexedProject) int { return int(b.count - a.count) })
	fitting, room := map[int64]indexedProject{}, int64(maxCachedMemories)
	for _, p := range projects {
		if p.count <= room && p.last < math.MaxInt32 {
			fitting[p.id], room = p, room-p.count
		}
	}
	s.cache.projects.Range(func(id, _ any) bool {
		if _, fits := fitting[id.(int64)]; !fits { //nolint:forcetypeassert // the keys are ours
			s.cache.projects.Delete(id)
		}
		return true
	})
	for p := range maps.Values(fitting) {
		if s.cache.project(p.id) != nil {
			continue
		}
		x := newMemoryIndex()
		for more := true; more; {
			more, err = s.readChanges(ctx, x, p.id, x.seq, math.MaxInt64)
			if err != nil {
				return err
			}
		}
		s.cache.projects.Store(p.id, x)
	}
	return nil
}

// readChanges puts a page of the memories that were changed after one number and up to another into an index.
// It reports whether there may be more.
func (r Reader) readChanges(ctx context.Context, x *memoryIndex, projectID, after, upTo int64) (more bool, err error) {
	type changed struct {
		indexed
		seq int64
	}
	rows, err := all(ctx, r.AsStored(), func(c *changed) []any { return []any{&c.num, &c.seq, &c.terms} },
		"SELECT num, seq, terms FROM memories WHERE project_id = ? AND seq > ? AND seq <= ? ORDER BY seq"+r.dialect.page(maxCatchUp+1, 0),
		projectID, after, upTo)
	if err != nil {
		return false, err
	}
	x.Lock()
	defer x.Unlock()
	for _, row := range rows {
		if row.seq > x.seq { // another request may have read it meanwhile
			x.put(row.indexed)
			x.seq = row.seq
		}
	}
	return len(rows) > maxCatchUp, nil
}

func (x *memoryIndex) state() indexState {
	x.RLock()
	defer x.RUnlock()
	return x.indexState
}

// cachedIndexes returns the projects' indexes if each is as new as its row, and otherwise nil.
func (r Reader) cachedIndexes(ctx context.Context, projects []indexedProject) ([]*memoryIndex, error) {
	if r.cache == nil || !r.cache.on.Load() {
		return nil, nil
	}
	var indexes []*memoryIndex
	for _, p := range projects {
		x := r.cache.project(p.id)
		if r.own != nil {
			if r.own.canUse(x, p) {
				indexes = append(indexes, x)
			}
			continue
		}
		current, err := r.catchUp(ctx, x, p)
		if err != nil {
			return nil, err
		}
		if current {
			indexes = append(indexes, x)
		} else {
			r.cache.drop(p.id, x)
		}
	}
	if len(indexes) < len(projects) {
		return nil, nil
	}
	return indexes, nil
}

// catchUp brings an index, which may be nil, up to a project's row, or reports that it cannot.
func (r Reader) catchUp(ctx context.Context, x *memoryIndex, p indexedProject) (bool, error) {
	if x == nil {
		return false, nil
	}
	cached := x.state()
	if cached.seq > p.seq {
		// Either another request has come further since the row was read, or the database has been restored.
		seq, err := r.LastChange(ctx, p.id)
		if errors.Is(err, ErrNotFound) {
			err = nil
		}
		return seq >= cached.seq, err
	}
	if cached.seq < p.seq {
		more, err := r.readChanges(ctx, x, p.id, cached.seq, p.seq)
		if err != nil || more {
			return false, err
		}
	}
	x.Lock()
	defer x.Unlock()
	x.seq = max(x.seq, p.seq)
	return x.seq > p.seq || x.indexTotals == p.indexTotals, nil
}

// ownChanges are what a transaction has done to the index. The cache learns of them only after the commit.
type ownChanges struct {
	projects map[int64]indexState // the differences
	entries  map[int64]indexed    // by number; one that was removed has no terms
	searched []int64              // the projects in which it has looked terms up
}

func (o *ownChanges) noteChange(projectID int64) {
	if o != nil {
		state := o.projects[projectID]
		state.seq++
		o.projects[projectID] = state
	}
}

func (o *ownChanges) noteEntry(entry indexed, sign int64) {
	if o == nil || len(o.entries) > maxOwnEntries {
		return
	}
	state := o.projects[entry.projectID]
	state.add(entry, sign)
	o.projects[entry.projectID] = state
	if sign < 0 {
		entry.terms = ""
	}
	o.entries[entry.num] = entry
}

// canUse reports whether an index, which may be nil, lacks nothing but these changes.
func (o *ownChanges) canUse(x *memoryIndex, p indexedProject) bool {
	if !slices.Contains(o.searched, p.id) {
		o.searched = append(o.searched, p.id)
	}
	if x == nil || len(o.entries) > maxOwnEntries {
		return false
	}
	cached, own := x.state(), o.projects[p.id]
	return cached.seq+own.seq == p.seq && cached.plus(own.indexTotals) == p.indexTotals
}

// refreshCache reads what a transaction has just committed, so that the next one finds the cache current.
func (s *Store) refreshCache(ctx context.Context, own *ownChanges) {
	if own != nil && len(own.searched) > 0 {
		_, _ = s.Corpus(ctx, Scope{ProjectIDs: own.searched}) // without it, the next one asks the database
	}
}

// cachedWithAll is [Corpus.WithAll] on the cache.
func (c Corpus) cachedWithAll(terms []string, depth int) []int64 {
	var own map[int64]indexed
	if c.r.own != nil {
		own = c.r.own.entries
	}
	wanted := func(num int64, live bool) bool {
		return (live || !c.liveOnly) && c.first <= num && (num <= c.last || c.last == 0)
	}
	var nums []int64
	for num, entry := range own {
		document, gone := strings.CutSuffix(entry.terms, notLive)
		lacks := func(term string) bool { return !text.OneOf(term, document) }
		if slices.Contains(c.projectIDs, entry.projectID) && wanted(num, !gone) && !slices.ContainsFunc(terms, lacks) {
			nums = append(nums, num)
		}
	}
	mixed := false
	for _, x := range c.cached {
		x.RLock()
		found := x.withAll(terms, depth, func(num int64, live bool) bool {
			_, changed := own[num]
			return !changed && wanted(num, live)
		})
		x.RUnlock()
		if len(nums) == 0 {
			nums = found
		} else {
			nums, mixed = append(nums, found...), true
		}
	}
	if mixed || len(own) > 0 {
		slices.Sort(nums)
		slices.Reverse(nums)
	}
	if depth > 0 {
		return nums[:min(len(nums), depth)]
	}
	return nums
}
