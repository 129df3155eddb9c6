package replica

import (
	"context"
	"maps"
	"slices"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/store"
)

// An Offer is what a client has to tell the server of one memory.
type Offer struct {
	Change
	Needed bool // the server lacks some of it
	// Withheld lists the fields that were changed while the client was not connected, or not allowed to write. The change leaves them out.
	Withheld []memory.Field
	// Redacted lists the fields that lack words which were erased only here. The change leaves them out too, even on request.
	Redacted []memory.Field

	// What is known of the server's copy before the change is sent, while it is on its way, and once it has arrived.
	Before, Sending, After store.Copy
}

// OfferOf prepares a change for a link. A memory that has left its project since is [store.ErrNotFound].
func OfferOf(ctx context.Context, db store.Reader, link store.Link, last store.Change) (Offer, error) {
	known, err := db.Copy(ctx, link.Remote, last.ID)
	if err != nil {
		return Offer{}, err
	}
	o := Offer{Change: Change{ID: last.ID, Kind: last.Kind}, Needed: true, Before: known, Sending: known}
	o.Sending.Shared = true // if only the answer gets lost, an erasure must still follow
	if last.Kind != store.ChangeStored {
		o.After = o.Sending.Delivered(last.Seq)
		o.After.Base, o.After.Allowed = "", nil
		if last.Kind == store.ChangeErased {
			o.After.Base = store.BaseErased
		}
		return o, nil
	}
	m, err := loadOutgoing(ctx, db, last)
	if err != nil {
		return o, err
	}
	b := baseOf(known)
	m = b.rebase(m)
	if known.Shared { // a memory that leaves for the first time leaves whole
		o.Redacted = localRedactions(m.Versions, b, link)
		o.Withheld = slices.DeleteFunc(withheld(m.Versions, known, link), func(f memory.Field) bool { return slices.Contains(o.Redacted, f) })
	}
	omitted := slices.Concat(o.Withheld, o.Redacted)
	o.Sending.Allowed = maps.Clone(m.Versions)
	for _, f := range o.Withheld {
		o.Sending.Allowed[f] = known.Allowed[f]
	}
	next := b.after(m, omitted)
	o.After = o.Sending.Delivered(last.Seq)
	o.After.Base = next.encode()
	o.Needed = b.fingerprint() == nil || len(next.Versions.Ahead(b.Versions)) > 0 ||
		b.Digests == nil && b.Fingerprint != next.Fingerprint && len(omitted) == 0
	if !o.Needed && len(omitted) > 0 {
		o.After.Base = known.Base
	}
	o.Change = pushOf(m, omitted)
	o.Base = b.fingerprint()
	return o, nil
}

// withheld returns the fields that were changed here before the link began.
func withheld(versions memory.Versions, known store.Copy, link store.Link) []memory.Field {
	return slices.DeleteFunc(versions.Ahead(known.Allowed), func(f memory.Field) bool {
		return versions[f].MadeAt == 0 || versions[f].MadeAt >= link.Since.UnixMicro()
	})
}

// pushOf returns the change that stores a memory, but for some fields.
func pushOf(m store.Versioned, omitted []memory.Field) Change {
	const placeholder = "(omitted)"
	m.Memory = m.With(memory.Memory{Content: placeholder}, omitted...)
	for _, f := range omitted {
		delete(m.Versions, f)
	}
	for f, version := range m.Versions {
		if version.MadeAt != 0 { // the server knows this client by its token
			m.Versions[f] = memory.Version{Number: version.Number}
		}
	}
	change := changeOf(m)
	change.Detail.Omitted = omitted
	return change
}
