package recall

import (
	"context"
	"slices"
	"strings"

	"github.com/tacit/tacit/internal/memory"
)

// nearMiss is how far below the bar a memory may be pointed to.
const nearMiss = 1.5

// pointTo names the best near misses in one line, for the agent to fetch if a title fits. It is for a prompt that nothing matches well.
func (s Service) pointTo(ctx context.Context, scene Scene, at moment, near []pick) (Injection, error) {
	held, err := heldIn(ctx, s.Store.Reader, scene)
	if err != nil {
		return Injection{}, err
	}
	near = slices.DeleteFunc(near, func(p pick) bool { return held.ids[pointerID(p)] })
	if near, err = s.choose(ctx, scene, held, near, at.budget.MaxMemories); err != nil || len(near) == 0 {
		return Injection{}, err
	}
	titles := make([]string, len(near))
	for i, p := range near {
		titles[i] = memory.ShortID(p.ID) + " “" + asLabel(p.Title) + "”"
	}
	page := newPage(at, scene, s.now())
	if page.add(referenceSection, pointerID(near[0]), "Perhaps related", strings.Join(titles, "; ")) {
		for _, p := range near {
			page.hits[referenceSection] = append(page.hits[referenceSection], Hit{Memory: p.Memory, Why: "pointed to as a near miss"})
		}
	}
	return s.deliver(ctx, page)
}

// pointerID differs from the memory's own, which the context does not hold yet.
func pointerID(p pick) string { return memory.DeriveID("pointer", p.ID) }
