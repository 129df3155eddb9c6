package replica

import (
	"context"
	"encoding/json"
	"errors"

	"github.com/tacit/tacit/internal/retain"
	"github.com/tacit/tacit/internal/store"
)

// Encode returns a version as a [store.Copy] keeps its base.
func (v Version) Encode() string {
	encoded, _ := json.Marshal(v) // its importance was checked, and nothing else can fail
	return string(encoded)
}

// BaseOf returns the version that the server was last known to hold, or nil.
func BaseOf(known store.Copy) *Version {
	var base Version
	if json.Unmarshal([]byte(known.Base), &base) != nil {
		return nil
	}
	return &base
}

// AcceptPull stores the server's changes on a client, and returns how many changes that made here.
func (r Receiver) AcceptPull(ctx context.Context, link *store.Link, changes []Change) (int, error) {
	before, err := r.Tx.LastChange(ctx, r.ProjectID)
	for _, change := range changes {
		if err == nil {
			err = r.follow(ctx, link, change)
		}
	}
	if err != nil {
		return 0, err
	}
	after, err := r.Tx.LastChange(ctx, r.ProjectID)
	return int(after - before), err
}

// follow stores a change, and notes what the server now has.
// Where the client is still ahead of that, the link is set to send the memory again.
func (r Receiver) follow(ctx context.Context, link *store.Link, c Change) error {
	known, err := r.Tx.Copy(ctx, link.Remote, c.ID)
	if err != nil {
		return err
	}
	agreed, err := r.take(ctx, c, known)
	if errors.Is(err, ErrTaken) { // two projects here share one on the server, and the other has it
		return nil
	}
	if err != nil {
		return err
	}
	last, err := r.Tx.ChangeOf(ctx, c.ID)
	if err != nil || last.Kind == "" {
		return err
	}
	if known.Shared, known.Base = true, ""; c.Memory != nil {
		known.Base = VersionOf(*c.Memory).Encode()
	}
	if agreed {
		known = known.Delivered(last.Seq)
	} else {
		known.Seq, link.Settled = 0, min(link.Settled, last.Seq-1)
	}
	return r.Tx.PutCopy(ctx, known)
}

// take applies a change, and reports whether the client then has just what the server has.
func (r Receiver) take(ctx context.Context, c Change, known store.Copy) (agreed bool, err error) {
	last, err := r.Last(ctx, c.ID)
	switch {
	case err != nil:
		return false, err
	case last.Kind == store.ChangeErased:
		return c.Kind == store.ChangeErased, nil
	case c.Kind == store.ChangeErased:
		return true, r.Erase(ctx, c.ID)
	case c.Kind == store.ChangeWithdrawn && last.Kind != store.ChangeStored:
		return true, nil
	case c.Kind == store.ChangeWithdrawn && known.Base == "":
		return false, nil // it has come back here since
	case c.Kind == store.ChangeWithdrawn:
		if err := retain.Withdraw(ctx, r.Tx, c.ID); err != nil {
			return false, err
		}
		last, err = r.Last(ctx, c.ID) // it stays if a person has vouched for it
		return last.Kind == store.ChangeWithdrawn, err
	case last.Kind == store.ChangeWithdrawn && known.Shared && known.Seq != last.Seq && !c.Memory.Vouched:
		return false, nil // the server has yet to hear that it was withdrawn
	}
	stored, err := r.Store(ctx, *c.Memory, BaseOf(known))
	return VersionOf(stored) == VersionOf(*c.Memory), err
}
