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

// noteProbeDepth is less, since a turn has several notes and all are decided in one hook.
const noteProbeDepth = 6

func (cs *Claims) decide(ctx context.Context, r store.Reader, m memory.Memory, before store.Precedents) (verdict, error) {
	v, err := decideExactly(ctx, r, m, before)
	if err != nil || v.known != nil || promoted(m) {
		return v, err
	}
	c := cs.read(m)
	earlier, later, err := cs.neighbours(ctx, r, c, before.Later)
	if err != nil {
		return v, err
	}
	for _, other := range slices.Concat(earlier, later) {
		if other.Live() && standsFor(other.Memory, m) && c.Repeats(other) {
			return verdict{known: &other.Memory}, nil
		}
	}
	for _, d := range displacedByForm(c, inUseBefore(c, earlier)) {
		if mayDisplace(m, d.Memory) {
			v.replaces = append(v.replaces, rival{d.Memory, decisionFor(d)})
		}
	}
	if m.Form == memory.FormNote && (picked(m) || m.Type == memory.TypeRule) {
		v = compareNotes(c, slices.Concat(earlier, later), v)
		if v.known != nil || v.replacedBy != nil {
			return v, nil
		}
	}
	for _, successor := range later {
		// An import can bring a memory after its successor. The successor may have meant another, so all are offered to it.
		for _, d := range displacedByForm(successor, append([]claim.Claim{c}, inUseBefore(successor, slices.Concat(earlier, later))...)) {
			if d.ID == m.ID && mayDisplace(successor.Memory, m) {
				v.replacedBy = &rival{successor.Memory, decisionFor(d)}
				return v, nil
			}
		}
	}
	return v, nil
}

// standsFor reports whether a known memory makes a repeat of it needless. A kept turn is not told to
// later sessions, so it does not stand for a note, unless a person's repeat makes it one. Nor does the agent's word stand for the user's.
func standsFor(known, repeat memory.Memory) bool {
	if known.Unsupported() && !repeat.Unsupported() {
		return false
	}
	if repeat.Vouched || repeat.Form == memory.FormTurn {
		return true
	}
	weightier := repeat.WrittenBy.Outranks(known.WrittenBy) || repeat.Type == memory.TypeRule && known.Type != memory.TypeRule
	return known.Form == memory.FormNote && (!weightier || !picked(known))
}

// displacedByForm offers the notes and the kept turns apart, or a turn and its own note would make every change look ambiguous.
func displacedByForm(c claim.Claim, earlier []claim.Claim) []claim.Displacement {
	var displaced []claim.Displacement
	for _, form := range [...]memory.Form{memory.FormNote, memory.FormTurn} {
		displaced = append(displaced, c.Displaces(slices.DeleteFunc(slices.Clone(earlier), func(old claim.Claim) bool { return old.Form != form }))...)
	}
	return displaced
}

// inUseBefore returns those that a successor could displace, or has displaced.
func inUseBefore(successor claim.Claim, others []claim.Claim) []claim.Claim {
	return slices.DeleteFunc(slices.Clone(others), func(c claim.Claim) bool {
		return c.ID == successor.ID || saidAfter(c.Memory, successor.Memory) || !c.Live() && c.SupersededBy != successor.ID
	})
}

// neighbours returns the memories that may bear on a new one, oldest first, parted by when they were said.
func (cs *Claims) neighbours(ctx context.Context, r store.Reader, c claim.Claim, late bool) (earlier, later []claim.Claim, err error) {
	corpus, err := r.Corpus(ctx, projectScope(c.Memory))
	if err != nil {
		return nil, nil, err
	}
	probes := c.Probes()
	if late {
		probes = append(probes, c.SuccessorProbes()...)
	} else { // a superseded memory matters only if it was said after this one
		corpus = corpus.Live()
	}
	nums, err := recentRules(ctx, r, c.Memory)
	if err != nil {
		return nil, nil, err
	}
	for i, probe := range slices.Concat(probes, nearCopyProbes(c)) {
		depth := probeDepth
		if i >= len(probes) || c.KeptTurnID != "" {
			depth = noteProbeDepth
		}
		found, err := corpus.WithAll(ctx, probe, depth)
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
		case picked(c.Memory) && c.KeptTurnID != "" && m.Form == memory.FormTurn && !m.Unnoted: // its own turn is compared with those
		case saidAfter(m, c.Memory):
			later = append(later, cs.read(m))
		default:
			earlier = append(earlier, cs.read(m))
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

// mayDisplace lets only a person overrule a person. What they pinned, or asked to have remembered, takes more than a remark in passing.
func mayDisplace(successor, old memory.Memory) bool {
	switch {
	case successor.Status == memory.StatusDraft:
		return false
	case old.Vouched || old.Pinned:
		return successor.Vouched || !old.Pinned && old.Type == memory.TypeRule && successor.Type == memory.TypeRule && successor.WrittenBy == memory.ByUser
	case old.Trigger == memory.TriggerRemember:
		return successor.Vouched || successor.Trigger == memory.TriggerRemember || successor.WrittenBy == memory.ByUser
	case old.WrittenBy == memory.ByUser:
		return successor.Vouched || successor.WrittenBy == memory.ByUser
	}
	return true
}

func decisionFor(d claim.Displacement) Decision {
	if d.Retracted {
		return Invalidate
	}
	return Update
}

func decideExactly(ctx context.Context, r store.Reader, m memory.Memory, before store.Precedents) (verdict, error) {
	if !before.SameText {
		return verdict{}, nil
	}
	same, err := r.MemoriesByHash(ctx, projectScope(m), memory.ContentHash(m.Content))
	for _, other := range same {
		if other.Live() && distinctFrom(m, other) && standsFor(other, m) {
			return verdict{known: &other}, nil
		}
	}
	return verdict{}, err
}

func projectScope(m memory.Memory) store.Scope { return store.Scope{ProjectIDs: []int64{m.ProjectID}} }
