package remote

import (
	"context"
	"net/http"
	"strings"
	"time"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/internal/team/outbox"
	"github.com/tacit/tacit/internal/team/replica"
)

// noteRefusal takes a pull that was refused for want of a grant as word that the key may not write.
// Other refusals, such as a proxy's, say nothing of that.
func (r *run) noteRefusal(err error) {
	if statusOf(err) == http.StatusForbidden && strings.Contains(err.Error(), replica.NoGrant) {
		r.link.ReadOnly, r.link.ReadOnlyAt = true, time.Now().UTC()
	}
}

// noteAccess notes what a pull says of the key's rights, and withholds what was done while it had none to write.
func (r *run) noteAccess(ctx context.Context, page replica.PullResponse) error {
	if err := r.noteKeyTaken(ctx); err != nil {
		return err
	}
	if !page.Writable {
		r.link.ReadOnly, r.link.ReadOnlyAt = true, time.Now().UTC()
		return nil
	}
	granted := r.grantedAt(page)
	if granted.IsZero() {
		return nil
	}
	return r.write(ctx, func(tx *store.Tx, link *store.Link) error {
		before, err := tx.Unsent(ctx, *link, r.to.Offer())
		if err != nil {
			return err
		}
		if err := withholdBefore(ctx, tx, link, granted); err != nil {
			return err
		}
		link.ReadOnly, link.ReadOnlyAt, link.WritableSince = false, time.Time{}, page.WritableSince
		after, err := tx.Unsent(ctx, *link, r.to.Offer())
		link.Withheld += len(before) - len(after)
		return err
	})
}

// refetchDropped does what [store.Link.Refetch] asks. It follows [run.noteAccess], which decides which erasures were only of this copy.
func (r *run) refetchDropped(ctx context.Context) error {
	if !r.link.Refetch {
		return nil
	}
	return r.write(ctx, func(tx *store.Tx, link *store.Link) error {
		dropped, err := tx.RefetchDropped(ctx, *link)
		if err != nil {
			return err
		}
		redacted, err := replica.RefetchRedacted(ctx, tx, *link)
		link.Refetch = false
		if dropped+redacted > 0 {
			link.Pulled, link.Withheld = 0, max(0, link.Withheld-dropped)
		}
		return err
	})
}

// grantedAt returns when the key was granted write, by this machine's clock, if that has happened since the last pull.
func (r *run) grantedAt(page replica.PullResponse) time.Time {
	var granted time.Time
	if !page.WritableSince.IsZero() && !page.WritableSince.Equal(r.link.WritableSince) {
		// Less than this is the time that the answer took, and no difference between the clocks.
		const leastSkew = 10 * time.Second
		granted = page.WritableSince.Add(time.Since(page.Now).Round(leastSkew))
	}
	if r.link.ReadOnly && !granted.After(r.link.ReadOnlyAt) { // the server does not say when
		return time.Now().UTC()
	}
	return granted
}

func withholdBefore(ctx context.Context, tx *store.Tx, link *store.Link, granted time.Time) error {
	if granted.After(link.Since) {
		link.Since = granted
	}
	if err := tx.WithholdSessions(ctx, *link, granted); err != nil {
		return err
	}
	if link.ReadOnly { // the user was told that these are of their own copy, even if the grant had come by then
		return tx.WithholdAllRemovals(ctx, *link)
	}
	return tx.WithholdErasures(ctx, *link, time.Time{}, granted)
}

// noteKeyTaken ends a time in which the server refused the key. What was erased in it was the user's own copy.
func (r *run) noteKeyTaken(ctx context.Context) error {
	state, err := r.Store.RemoteState(ctx, r.to.Name)
	if err != nil || state.KeyRefusedAt.IsZero() {
		return err
	}
	return r.Store.Write(ctx, func(tx *store.Tx) error {
		links, err := tx.RemoteLinks(ctx, r.to.Name)
		if err != nil {
			return err
		}
		for _, link := range links {
			if err := tx.WithholdErasures(ctx, link, state.KeyRefusedAt, memory.Future(time.Now().UTC())); err != nil {
				return err
			}
			if err := tx.WithholdSessions(ctx, link, time.Time{}); err != nil {
				return err
			}
		}
		taken := state
		taken.KeyRefusedAt = time.Time{}
		return tx.PutRemoteState(ctx, taken)
	})
}

// RefusesKey reports whether a Tacit server answers that it does not know a destination's key.
func RefusesKey(ctx context.Context, d outbox.Destination) bool {
	// The key is checked before the request, which names no project.
	const patience = 10 * time.Second
	err := newClient(d, patience).callOnce(ctx, http.MethodPost, replica.PullPath, replica.PullRequest{}, &replica.PullResponse{})
	return statusOf(err) == http.StatusUnauthorized
}
