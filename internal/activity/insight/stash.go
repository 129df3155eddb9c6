package insight

import "github.com/tacit/tacit/internal/memory"

// underStash reports which occurrences ran while the work was stashed, and so say nothing about it.
// A stash that is never restored lasts until the next edit, when work has evidently moved on.
func underStash(occurrences []memory.Occurrence) []bool {
	var open []int // where each stash that is not yet restored took effect
	delta := make([]int, len(occurrences)+2)
	move := func(stashes, at int) {
		for ; stashes > 0; stashes-- {
			open = append(open, at)
		}
		for ; stashes < 0 && len(open) > 0; stashes++ {
			delta[open[len(open)-1]]++
			delta[at]--
			open = open[:len(open)-1]
		}
	}
	for i, o := range occurrences {
		move(o.StashBefore, i)
		move(o.StashAfter, i+1)
	}
	stashed := make([]bool, len(occurrences))
	depth, abandoned := 0, false
	for i, o := range occurrences {
		depth += delta[i]
		for len(open) > 0 && open[0] == i {
			open, abandoned = open[1:], true
		}
		if o.Type == memory.EventEdit || o.Type == memory.EventWrite {
			abandoned = false
		}
		stashed[i] = depth > 0 || abandoned
	}
	return stashed
}
