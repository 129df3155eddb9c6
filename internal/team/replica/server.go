package replica

import (
	"context"
	"errors"
	"strings"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/retain"
	"github.com/tacit/tacit/internal/store"
)

// Page returns a project's next changes after a number, the number to go on from, and whether there may be more.
func Page(ctx context.Context, db store.Reader, projectID, after int64) (page []Change, next int64, more bool, err error) {
	changes, err := db.Changes(ctx, projectID, after, BatchChanges)
	if err != nil {
		return nil, 0, false, err
	}
	page, next = []Change{}, after
	size := 0
	for _, last := range changes {
		change, err := Load(ctx, db, last)
		if errors.Is(err, store.ErrNotFound) {
			next = last.Seq
			continue
		}
		if err != nil {
			return nil, 0, false, err
		}
		if size += change.Size(); size > BatchBytes && len(page) > 0 {
			return page, next, true, nil
		}
		page, next = append(page, change), last.Seq
	}
	return page, next, len(changes) == BatchChanges, nil
}

// Load returns a change as it is sent. A memory that has left its project
// since is [store.ErrNotFound]: a later change tells of that.
func Load(ctx context.Context, db store.Reader, last store.Change) (Change, error) {
	change := Change{ID: last.ID, Kind: last.Kind}
	if last.Kind != store.ChangeStored {
		return change, nil
	}
	m, err := db.Memory(ctx, last.ID)
	if err == nil && m.ProjectID != last.ProjectID {
		err = store.ErrNotFound
	}
	change.Memory = new(Outgoing(m))
	return change, err
}

// AcceptPush stores a client's changes on the server, and returns those that name another project's ids.
func (r Receiver) AcceptPush(ctx context.Context, changes []Change) ([]Refusal, error) {
	if err := r.Tx.LockProject(ctx, r.ProjectID); err != nil {
		return nil, err
	}
	var refused []Refusal
	for _, change := range changes {
		if err := r.accept(ctx, change); errors.Is(err, ErrTaken) {
			refused = append(refused, Refusal{ID: change.ID, Reason: err.Error()})
		} else if err != nil {
			return nil, err
		}
	}
	return refused, nil
}

func (r Receiver) accept(ctx context.Context, c Change) error {
	last, err := r.Last(ctx, c.ID)
	switch {
	case err != nil || last.Kind == store.ChangeErased:
		return err
	case c.Kind == store.ChangeErased:
		return r.Erase(ctx, c.ID)
	case c.Kind == store.ChangeWithdrawn && last.Kind == store.ChangeStored:
		return retain.Withdraw(ctx, r.Tx, c.ID)
	case c.Kind == store.ChangeWithdrawn:
		return nil
	case last.Kind == store.ChangeWithdrawn && c.Base != nil && !c.Memory.Vouched:
		return nil // the client has yet to hear that it was withdrawn
	}
	m := *c.Memory
	if m.Author = r.credit(m); last.Kind == store.ChangeStored {
		old, err := r.Tx.Memory(ctx, c.ID)
		if err != nil {
			return err
		}
		m.Author = old.Author
	}
	_, err = r.Store(ctx, m, c.Base)
	return err
}

// credit names the author of a memory that is new here. Only the token's name is known to be true,
// so another's memory, as one sent again after a restore, also says who brought it.
func (r Receiver) credit(m memory.Memory) string {
	const via = " via "
	author, _, _ := strings.Cut(m.Author, via)
	if author == "" || author == r.Actor {
		return r.Actor
	}
	return author + via + r.Actor
}
