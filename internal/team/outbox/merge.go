package outbox

import (
	"context"
	"errors"
	"fmt"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/internal/text"
)

// MergeEffects says, in a sentence for each destination that it affects, how merging two projects changes what is shared.
// The destinations must have been through [Adopt].
func MergeEffects(ctx context.Context, db store.Reader, destinations []Destination, from, into memory.Project) ([]string, error) {
	var effects []string
	for _, d := range destinations {
		effect, err := d.mergeEffect(ctx, db, from, into)
		if err != nil {
			return nil, err
		}
		if effect != "" {
			effects = append(effects, effect)
		}
	}
	return effects, nil
}

func (d Destination) mergeEffect(ctx context.Context, db store.Reader, from, into memory.Project) (string, error) {
	if d.Routed { // it goes by turns, whatever their project
		return "", nil
	}
	ending, wasShared, err := d.link(ctx, db, from)
	if err != nil {
		return "", err
	}
	staying, isShared, err := d.link(ctx, db, into)
	switch {
	case err != nil:
		return "", err
	case isShared && !wasShared:
		staying.ProjectID, staying.Settled = from.ID, 0
		unsent, err := db.Unsent(ctx, staying, d.Offer())
		return fmt.Sprintf("%s is shared with %s, which gets %s of %s at the next sync, and what is kept there from now on",
			into.Name, d.Name, text.Count(len(unsent), "memory", "memories"), from.Name), err
	case wasShared && !isShared:
		return fmt.Sprintf("the sharing of %s with %s ends, since %s is not shared; merging the other way round keeps it",
			from.Name, d.Name, into.Name), nil
	case wasShared && ending.RemoteProject != "" && ending.RemoteProject != staying.RemoteProject:
		return fmt.Sprintf("%s keeps its project %s, which no longer syncs with this machine; its admin can merge the two there too",
			d.Name, ending.RemoteProject), nil
	}
	return "", nil
}

func (d Destination) link(ctx context.Context, db store.Reader, p memory.Project) (link store.Link, found bool, err error) {
	link, err = db.Link(ctx, d.Name, p.ID)
	if errors.Is(err, store.ErrNotFound) {
		return link, false, nil
	}
	return link, err == nil, err
}
