package store

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/tacit/tacit/internal/search"
)

// indexTotals are what a project's row says of its part of the search index.
type indexTotals struct{ count, bytes, numSum int64 }

func (t *indexTotals) add(entry indexed, sign int64) {
	t.count += sign
	t.bytes += sign * int64(search.Size(entry.terms))
	t.numSum += sign * entry.num
}

func (t indexTotals) plus(other indexTotals) indexTotals {
	return indexTotals{t.count + other.count, t.bytes + other.bytes, t.numSum + other.numSum}
}

// An indexState tells one state of a project's index from another. An erasure may show only in the totals.
type indexState struct {
	seq int64
	indexTotals
}

// A memoryIndex is one project's search index in memory. Its caller holds the lock.
type memoryIndex struct {
	sync.RWMutex
	indexState
	termIDs  map[string]uint32
	postings [][]uint32 // by term id: the numbers of its memories, ascending
	entries  map[uint32]memoryEntry
	gone     map[uint32]bool // the memories that are not live
}

// A memoryEntry is what it takes to remove a memory from the index again.
type memoryEntry struct {
	termIDs []uint32
	bytes   int64
}

func newMemoryIndex() *memoryIndex {
	return &memoryIndex{
		indexState: indexState{seq: -1}, termIDs: map[string]uint32{}, entries: map[uint32]memoryEntry{}, gone: map[uint32]bool{},
	}
}

// put indexes a memory, in place of what the index has under its number.
func (x *memoryIndex) put(entry indexed) {
	num := uint32(entry.num) //nolint:gosec // a project with larger numbers is not cached
	x.remove(num)
	document, gone := strings.CutSuffix(entry.terms, notLive)
	termIDs := make([]uint32, 0, 128)
	for term := range search.Terms(document) {
		id, known := x.termIDs[term]
		if !known {
			id = uint32(len(x.postings)) //nolint:gosec // memory runs out long before
			x.termIDs[strings.Clone(term)], x.postings = id, append(x.postings, nil)
		}
		nums := x.postings[id]
		at, held := len(nums), false
		if at > 0 && nums[at-1] >= num {
			at, held = slices.BinarySearch(nums, num)
		}
		if !held {
			x.postings[id], termIDs = slices.Insert(nums, at, num), append(termIDs, id)
		}
	}
	before := x.bytes
	x.add(entry, 1)
	x.entries[num] = memoryEntry{slices.Clone(termIDs), x.bytes - before}
	if gone {
		x.gone[num] = true
	}
}

func (x *memoryIndex) remove(num uint32) {
	old, ok := x.entries[num]
	if !ok {
		return
	}
	for _, id := range old.termIDs {
		at, _ := slices.BinarySearch(x.postings[id], num)
		x.postings[id] = slices.Delete(x.postings[id], at, at+1)
	}
	x.indexTotals = x.plus(indexTotals{-1, -old.bytes, -int64(num)})
	delete(x.entries, num)
	delete(x.gone, num)
}

// withAll returns the last depth memories that hold all the terms and are wanted, the last first. A depth of 0 is no limit.
func (x *memoryIndex) withAll(terms []string, depth int, wanted func(num int64, live bool) bool) []int64 {
	lists := make([][]uint32, len(terms))
	for i, term := range terms {
		id, known := x.termIDs[term]
		if !known {
			return nil
		}
		lists[i] = x.postings[id]
	}
	slices.SortFunc(lists, func(a, b []uint32) int { return cmp.Compare(len(a), len(b)) })
	var found []int64
	if len(lists) == 1 && depth > 0 {
		found = make([]int64, 0, min(depth, len(lists[0])))
	}
candidates:
	for _, num := range slices.Backward(lists[0]) {
		for i := 1; i < len(lists); i++ {
			lists[i] = upTo(lists[i], num)
			if len(lists[i]) == 0 || lists[i][len(lists[i])-1] != num {
				continue candidates
			}
		}
		if wanted(int64(num), !x.gone[num]) {
			found = append(found, int64(num))
		}
		if depth > 0 && len(found) == depth {
			break
		}
	}
	return found
}

// upTo cuts the numbers above num off an ascending list. They are few, so it searches from the end.
func upTo(nums []uint32, num uint32) []uint32 {
	from := len(nums)
	for step := 1; from > 0 && nums[from-1] > num; step *= 2 {
		nums, from = nums[:from-1], max(0, from-1-step)
	}
	at, held := slices.BinarySearch(nums[from:], num)
	if held {
		at++
	}
	return nums[:from+at]
}
