package replica

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/retain"
	"github.com/tacit/tacit/internal/store"
)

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
	agreed, err := r.take(ctx, *link, c, &known)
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
	if agreed {
		known = known.Delivered(last.Seq)
	} else {
		known.Seq, link.Settled = 0, min(link.Settled, last.Seq-1)
	}
	return r.Tx.PutCopy(ctx, known)
}

// take applies a change and brings known up to date. It reports whether the client then has nothing to tell the server of the memory.
func (r Receiver) take(ctx context.Context, link store.Link, c Change, known *store.Copy) (agreed bool, err error) {
	last, err := r.Last(ctx, c.ID)
	switch {
	case err != nil:
		return false, err
	case c.Kind == store.ChangeErased:
		known.Shared, known.Base, known.Allowed = true, store.BaseErased, nil
		return true, r.Erase(ctx, c.ID)
	case last.Kind == store.ChangeErased:
		return r.takeErased(ctx, link, c, last, known)
	case c.Kind == store.ChangeWithdrawn:
		return r.takeWithdrawal(ctx, last, known)
	case last.Kind == store.ChangeWithdrawn && known.Shared && known.Seq != last.Seq && !c.Memory.Vouched:
		return false, nil // the server has yet to hear that it was withdrawn
	}
	return r.takeStored(ctx, link, c, known, false)
}

// takeErased is for a memory that was erased here and not on the server. An erasure that was made while the server
// was known to hold it either follows or is withheld. Any other was of this store's copy only, which now comes back.
func (r Receiver) takeErased(ctx context.Context, link store.Link, c Change, last store.Change, known *store.Copy) (agreed bool, err error) {
	madeWhileLinked, err := r.Tx.HasCopy(ctx, known.Remote, c.ID)
	if err != nil || madeWhileLinked || c.Kind != store.ChangeStored {
		return last.Local || !known.Shared, err
	}
	if err := r.Tx.DeleteTombstone(ctx, c.ID); err != nil {
		return false, err
	}
	return r.takeStored(ctx, link, c, known, true)
}

func (r Receiver) takeWithdrawal(ctx context.Context, last store.Change, known *store.Copy) (agreed bool, err error) {
	cameBackSince := known.Base == ""
	known.Shared, known.Base = true, ""
	if last.Kind != store.ChangeStored || cameBackSince {
		return last.Kind != store.ChangeStored, nil
	}
	if err := retain.Withdraw(ctx, r.Tx, last.ID); err != nil {
		return false, err
	}
	last, err = r.Last(ctx, last.ID) // it stays if a person has vouched for it
	return last.Kind == store.ChangeWithdrawn, err
}

func (r Receiver) takeStored(ctx context.Context, link store.Link, c Change, known *store.Copy, returning bool) (agreed bool, err error) {
	theirs := c.versioned()
	old, found, err := r.find(ctx, theirs.Memory)
	if err != nil {
		return false, err
	}
	if !found {
		theirs.Origin = memory.OriginSync
		// Several people may use one token, so its name alone makes nothing the user's own.
		if r.wrote(theirs) && (returning || r.Personal) {
			theirs.Origin, theirs.Author = memory.OriginImport, ""
		}
		known.Shared, known.Base, known.Allowed = true, newBase(theirs).encode(), theirs.Versions
		return true, r.put(ctx, theirs)
	}
	b := baseOf(*known)
	ours, arrived := b.rebase(old), b.rebase(theirs)
	if c.Detail == nil {
		theirs = b.inferVersions(theirs.Memory, ours)
		if theirs.Versions, err = r.withoutReplacedText(ctx, *known, theirs, old.Memory); err != nil {
			return false, err
		}
		arrived = theirs
	}
	ours = unredacted(ours, arrived, *known, link)
	merged := Merge(b.fingerprint(), arrived, ours)
	claimOwn(merged, arrived, ours)

	unsent := merged.Versions.Ahead(theirs.Versions)
	allowed := maps.Clone(merged.Versions)
	for _, f := range unsent {
		allowed[f] = known.Allowed[f]
	}
	known.Shared, known.Base, known.Allowed = true, newBase(theirs).encode(), allowed
	return len(unsent) == 0, r.update(ctx, old, merged, theirs.Author)
}

// withoutReplacedText returns the versions of a memory from a server of protocol 1. After a restore there is no base to compare it with,
// and its time may be that of a later pin. So a text that has been replaced here is taken for the older, and gets no version.
func (r Receiver) withoutReplacedText(ctx context.Context, known store.Copy, theirs store.Versioned, own memory.Memory) (memory.Versions, error) {
	if !known.Shared || known.Base != "" || theirs.Content == own.Content {
		return theirs.Versions, nil
	}
	history, err := r.Tx.Revisions(ctx, own.ID)
	versions := maps.Clone(theirs.Versions)
	if slices.ContainsFunc(history, func(earlier store.Revision) bool { return earlier.Previous.Content == theirs.Content }) {
		for _, f := range []memory.Field{memory.FieldContent, memory.FieldTitle, memory.FieldGist} {
			delete(versions, f)
		}
	}
	return versions, err
}

// wrote reports whether a memory, and every change to its words, is by this client's token.
func (r Receiver) wrote(m store.Versioned) bool {
	return r.Self != "" && m.Author == r.Self && !slices.ContainsFunc(ruleFields(), func(f memory.Field) bool {
		return m.Versions[f].Number != 0 && m.Versions[f].By != r.Self
	})
}

// claimOwn settles the versions of a merge that both copies had. The client's say when it made the
// change. Where its value has won all the same, that gets a higher version, which takes it to the others.
func claimOwn(merged, server, client store.Versioned) {
	won := sharedValues(server.Memory).Changed(sharedValues(merged.Memory))
	lost := sharedValues(client.Memory).Changed(sharedValues(merged.Memory))
	for f, own := range client.Versions {
		if merged.Versions[f].Number == own.Number && !slices.Contains(lost, f) {
			merged.Versions[f] = own
		}
	}
	won = slices.DeleteFunc(won, func(f memory.Field) bool {
		return merged.Versions[f].Number != server.Versions[f].Number || f == memory.FieldForm && (merged.Vouched || merged.Pinned)
	})
	edited := releasedValues(server.Memory).Changed(releasedValues(merged.Memory))
	timed := merged.Versions.Advanced(won, client.Memory, memory.Version{MadeAt: client.UpdatedAt.UnixMicro()})
	for _, f := range won {
		version := merged.Versions[f]
		version.Number++
		if version.Number == 1 && slices.Contains(edited, f) { // a release made the change, and noted only its time
			version = timed[f]
		}
		merged.Versions[f] = version
	}
}
