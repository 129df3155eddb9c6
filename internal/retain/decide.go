package retain

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/tacit/tacit/internal/extract/claim"
	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/store"
)

// A verdict is how a new memory stands to those already stored.
type verdict struct {
	known      *memory.Memory // says the same
	replaces   []rival        // earlier, and contradicted by it
	replacedBy *rival         // later, and contradicts it
}

// A rival is a stored memory that cannot be true together with the new one.
type rival struct {
	memory.Memory
	decision Decision
}

// probeDepth is how many memories, the last stored first, one probe brings in.
// It keeps the cost of a decision independent of the size of the store.
const probeDepth = 16

func decide(ctx context.Context, r store.Reader, m memory.Memory) (verdict, error) {
	v, err := decideExactly(ctx, r, m)
	if err != nil || v.known != nil || promoted(m) {
		return v, err
	}
	c := claim.Read(m)
	earlier, later, err := neighbours(ctx, r, c)
	if err != nil {
		return v, err
	}
	for _, other := range slices.Concat(earlier, later) {
		if other.Live() && c.Repeats(other) {
			return verdict{known: &other.Memory}, nil
		}
	}
	for _, d := range c.Displaces(inUseBefore(c, earlier)) {
		if mayDisplace(m, d.Memory) {
			v.replaces = append(v.replaces, rival{d.Memory, decisionFor(d)})
		}
	}
	for _, successor := range later {
		// It is weighed among the others that the successor might have meant, as it would have been in time.
		for _, d := range successor.Displaces(append([]claim.Claim{c}, inUseBefore(successor, slices.Concat(earlier, later))...)) {
			if d.ID == m.ID && mayDisplace(successor.Memory, m) {
				v.replacedBy = &rival{successor.Memory, decisionFor(d)}
				return v, nil
			}
		}
	}
	return v, nil
}

// inUseBefore returns those that a successor could displace, or has displaced.
func inUseBefore(successor claim.Claim, others []claim.Claim) []claim.Claim {
	return slices.DeleteFunc(slices.Clone(others), func(c claim.Claim) bool {
		return c.ID == successor.ID || saidAfter(c.Memory, successor.Memory) || !c.Live() && c.SupersededBy != successor.ID
	})
}

// neighbours returns the memories that may bear on a new one, oldest first, parted by when they were said.
func neighbours(ctx context.Context, r store.Reader, c claim.Claim) (earlier, later []claim.Claim, err error) {
	probes := c.Probes()
	late, err := r.HasMemoryAfter(ctx, c.ProjectID, c.CreatedAt)
	if err != nil {
		return nil, nil, err
	}
	if late {
		probes = append(probes, c.SuccessorProbes()...)
	}
	corpus, err := r.Corpus(ctx, projectScope(c.Memory))
	if err != nil {
		return nil, nil, err
	}
	var nums []int64
	for _, probe := range probes {
		found, err := corpus.WithAll(ctx, probe, probeDepth)
		if err != nil {
			return nil, nil, err
		}
		nums = append(nums, found...)
	}
	slices.Sort(nums)
	found, err := r.Numbered(ctx, slices.Compact(nums))
	for _, m := range slices.SortedFunc(maps.Values(found), byAge) {
		switch {
		case !distinctFrom(c.Memory, m) || promoted(m) || !m.Live() && m.Status != memory.StatusSuperseded:
		case saidAfter(m, c.Memory):
			later = append(later, claim.Read(m))
		default:
			earlier = append(earlier, claim.Read(m))
		}
	}
	return earlier, later, err
}

func byAge(a, b memory.Memory) int {
	return cmp.Or(a.CreatedAt.Compare(b.CreatedAt), cmp.Compare(a.ID, b.ID))
}

// distinctFrom reports whether other is neither m itself nor of its turn.
func distinctFrom(m, other memory.Memory) bool {
	return other.ID != m.ID && (m.TurnID == "" || m.TurnID != other.TurnID)
}

// mayDisplace keeps what a person stands behind from all but a person, and a turn
// kept with #remember from all but that or a person.
func mayDisplace(successor, old memory.Memory) bool {
	switch {
	case successor.Status == memory.StatusDraft:
		return false
	case old.Vouched || old.Pinned:
		return successor.Vouched
	case old.Trigger == memory.TriggerRemember:
		return successor.Vouched || successor.Trigger == memory.TriggerRemember
	}
	return true
}

func decisionFor(d claim.Displacement) Decision {
	if d.Retracted {
		return Invalidate
	}
	return Update
}

func decideExactly(ctx context.Context, r store.Reader, m memory.Memory) (verdict, error) {
	same, err := r.MemoriesByHash(ctx, projectScope(m), memory.ContentHash(m.Content))
	for _, other := range same {
		if other.Live() && distinctFrom(m, other) {
			return verdict{known: &other}, nil
		}
	}
	return verdict{}, err
}

func projectScope(m memory.Memory) store.Scope { return store.Scope{ProjectIDs: []int64{m.ProjectID}} }
