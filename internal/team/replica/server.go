package replica

import (
	"context"
	"errors"
	"slices"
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

// Load returns a change as it is sent. A memory that has left its project since is
// [store.ErrNotFound], for a later change tells of that. So is an erasure that is meant for this store alone.
func Load(ctx context.Context, db store.Reader, last store.Change) (Change, error) {
	if last.Local {
		return Change{}, store.ErrNotFound
	}
	if last.Kind != store.ChangeStored {
		return Change{ID: last.ID, Kind: last.Kind}, nil
	}
	m, err := loadOutgoing(ctx, db, last)
	return changeOf(m), err
}

func loadOutgoing(ctx context.Context, db store.Reader, last store.Change) (store.Versioned, error) {
	m, err := db.Versioned(ctx, last.ID)
	if err == nil && m.ProjectID != last.ProjectID {
		err = store.ErrNotFound
	}
	m.Memory = Outgoing(m.Memory)
	return m, err
}

// AcceptPush stores a client's changes on the server, and returns those that name another project's ids.
// seen is the number of the last change that the client knew of, or 0 if it may not read.
func (r Receiver) AcceptPush(ctx context.Context, changes []Change, seen int64) ([]Refusal, error) {
	if err := r.Tx.LockProject(ctx, r.ProjectID); err != nil {
		return nil, err
	}
	var refused []Refusal
	for _, change := range changes {
		if err := r.accept(ctx, change, seen); errors.Is(err, ErrTaken) {
			refused = append(refused, Refusal{ID: change.ID, Reason: err.Error()})
		} else if err != nil {
			return nil, err
		}
	}
	return refused, nil
}

func (r Receiver) accept(ctx context.Context, c Change, seen int64) error {
	last, err := r.Last(ctx, c.ID)
	// A withdrawal has no version, so a push that arrives late is known by what its client had seen.
	overtaken := seen != 0 && last.Seq > seen
	switch {
	case err != nil:
		return err
	case c.Kind == store.ChangeErased:
		return r.Erase(ctx, c.ID)
	case last.Kind == store.ChangeErased:
		return nil
	case c.Kind == store.ChangeWithdrawn && last.Kind == store.ChangeStored && !overtaken:
		return retain.Withdraw(ctx, r.Tx, c.ID)
	case c.Kind == store.ChangeWithdrawn:
		return nil
	case last.Kind == store.ChangeWithdrawn && (c.Base != nil || overtaken) && !c.Memory.Vouched:
		return nil // the client has yet to hear that it was withdrawn
	}
	return r.acceptStored(ctx, c)
}

func (r Receiver) acceptStored(ctx context.Context, c Change) error {
	in := c.versioned()
	for f, version := range in.Versions {
		version.By = r.credit(version.By)
		in.Versions[f] = version
	}
	old, found, err := r.find(ctx, in.Memory)
	switch {
	case err != nil:
		return err
	case !found && c.Detail != nil && len(c.Detail.Omitted) > 0:
		return nil // a restore has lost it, and somebody who has all of it will send it again
	case !found:
		in.Origin, in.Author = memory.OriginSync, r.credit(in.Author)
		return r.put(ctx, in)
	case c.Detail == nil:
		in = r.asEdit(c.Base, old, in.Memory)
	default:
		in.Memory = in.With(old.Memory, c.Detail.Omitted...)
	}
	return r.update(ctx, old, Merge(c.Base, old, in), old.Author)
}

// asEdit merges what a client of protocol 1 sends as that client expects, and takes the result for its edit of the server's copy.
func (r Receiver) asEdit(base *Fingerprint, old store.Versioned, in memory.Memory) store.Versioned {
	m := completed(mergeUnversioned(base, old.Memory, in), old.Memory)
	if m.Content != old.Content && m.Vouched {
		m.WrittenBy = memory.ByUser
	}
	changed := sharedValues(old.Memory).Changed(sharedValues(m))
	changed = slices.DeleteFunc(changed, func(f memory.Field) bool { return f == memory.FieldForm }) // it only follows from a vouch
	return store.Versioned{Memory: m, Versions: old.Versions.Advanced(changed, m, memory.Version{By: r.Actor})}
}

// credit names who wrote or changed something, given who the client says did. Only the token's name is
// known to be true, so another's work, as when it is sent again after a restore, also says who brought it.
func (r Receiver) credit(claimed string) string {
	name := AuthorName(claimed)
	if name == "" || name == r.Actor {
		return r.Actor
	}
	return name + via + r.Actor
}

const via = " via "

// AuthorName returns an author without who brought their work to the server.
func AuthorName(author string) string {
	name, _, _ := strings.Cut(author, via)
	return name
}
