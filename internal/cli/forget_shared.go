package cli

import (
	"context"
	"slices"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/team/outbox"
)

// An erasure is how far `tacit forget` is to reach, and tells the user of that before anything is erased.
type erasure struct {
	*env
	local bool
}

// announce says what erasing some memories does to a team, and reports whether any of them is taken from others.
func (e erasure) announce(ctx context.Context, memories []memory.Memory) (grave bool, err error) {
	reaches, err := outbox.ReachOf(ctx, e.store.Reader, memories)
	return e.tell(reaches), err
}

func (e erasure) announceProject(ctx context.Context, p memory.Project) error {
	reaches, err := outbox.ReachOfProject(ctx, e.store.Reader, p)
	e.tell(reaches)
	return err
}

// tell reports whether memories that others wrote are erased for everybody.
func (e erasure) tell(reaches []outbox.Reach) bool {
	for _, reach := range reaches {
		if e.local {
			reach.Barred = "of --local"
		}
		e.notef("%s", oneLine(reach.String()))
	}
	hitsOthers := !e.local && slices.ContainsFunc(reaches, outbox.Reach.HitsOthers)
	if hitsOthers {
		e.notef("`tacit forget --local` drops only your own copy.")
	}
	return hitsOthers
}
