package remote

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"slices"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/internal/team/replica"
)

// bothWays syncs with a Tacit server. It pulls before it pushes, so that it knows what
// the server has, and again afterwards, for what the server made of the changes.
func (r *run) bothWays(ctx context.Context) error {
	if err := r.pull(ctx); err != nil || r.link.ReadOnly {
		return err
	}
	sent := r.result.Sent
	err := r.drain(ctx, r.pushAll)
	if err == nil && r.result.Sent > sent {
		err = r.pull(ctx)
	}
	if err != nil {
		return err
	}
	return r.reportSessions(ctx)
}

func (r *run) ref() replica.ProjectRef {
	ref := replica.RefOf(r.project)
	if name := r.to.NameThere(r.link, r.project); name != "" {
		ref.Name, ref.Named = name, true
	}
	return ref
}

func (r *run) pull(ctx context.Context) error {
	for {
		var page replica.PullResponse
		request := replica.PullRequest{Project: r.ref(), After: r.link.Pulled, Checkpoint: r.link.Checkpoint}
		if err := r.client.call(ctx, http.MethodPost, replica.PullPath, request, &page); err != nil {
			r.noteRefusal(err)
			return err
		}
		page.Protocol = cmp.Or(page.Protocol, replica.ProtocolUnversioned)
		if page.Server == "" || page.Rewound && request.Checkpoint == "" || page.More && page.Next <= request.After {
			return errStrangeAnswer
		}
		if page.Rewound || r.link.Server != "" && r.link.Server != page.Server {
			if err := r.startOver(ctx, page); err != nil {
				return err
			}
			continue
		}
		if err := r.noteAccess(ctx, page); err != nil {
			return err
		}
		if err := r.refetchDropped(ctx); err != nil {
			return err
		}
		// After an upgrade of either end, what was received before may lack fields that it can now have.
		if r.link.Protocol != page.Protocol {
			r.link.Protocol, r.link.Pulled = page.Protocol, 0
		}
		if r.link.Pulled != request.After {
			continue
		}
		if err := r.receive(ctx, page); err != nil || !page.More {
			return err
		}
	}
}

// startOver is for a server that lacks what it had. One restored from a backup gets all that was
// shared again, erasures too. Another server or organisation gets none of the first one's memories.
func (r *run) startOver(ctx context.Context, page replica.PullResponse) error {
	return r.write(ctx, func(tx *store.Tx, link *store.Link) error {
		restored := link.Server == page.Server
		link.Server, link.Pulled, link.Checkpoint, link.Settled = page.Server, 0, "", 0
		if err := tx.ResendLink(ctx, *link); err != nil || restored {
			return err
		}
		link.WritableSince = page.WritableSince // its grant is new, and what the last one allowed is not withheld for that
		return tx.ForgetCopies(ctx, *link)
	})
}

// changesPerCommit keeps the store's lock short enough for hooks.
const changesPerCommit = 25

// receive stores a page. Storing a change twice does nothing, so the cursor moves only at the end.
func (r *run) receive(ctx context.Context, page replica.PullResponse) error {
	var admitted []replica.Change
	for _, change := range page.Changes {
		if change, err := replica.Admit(change, r.now()); err == nil {
			admitted = append(admitted, change)
		} else {
			r.result.report(r.project.Name + ": passed over a memory from the server: " + r.client.quote(err.Error(), nil))
		}
	}
	// The checkpoint comes first: whatever is stored from this page, a restore from before it must be noticed.
	r.link.Server, r.link.Checkpoint, r.link.RemoteProject = page.Server, page.Checkpoint, page.Project
	if t, old := page.Thresholds, r.link.Thresholds; t == nil || t.Valid() && (old == nil || *old != *t) {
		r.link.Thresholds = t
	}
	for changes := range slices.Chunk(admitted, changesPerCommit) {
		received := 0
		err := r.write(ctx, func(tx *store.Tx, link *store.Link) (err error) {
			receiver := replica.Receiver{
				Tx: tx, ProjectID: r.project.ID, Personal: r.project.Name == memory.PersonalProject,
				Actor: "somebody on " + r.to.Name, Self: page.Caller, Now: r.now(),
			}
			received, err = receiver.AcceptPull(ctx, link, changes)
			return err
		})
		if err != nil {
			return err
		}
		r.result.Received += received
	}
	r.link.Pulled = page.Next
	return r.write(ctx, nil)
}

func (r *run) pushAll(ctx context.Context, due []store.Unsent) error {
	var batch []replica.Offer
	size := 0
	for _, u := range due {
		next, err := replica.OfferOf(ctx, r.Store.Reader, r.link, u.Change)
		if errors.Is(err, store.ErrNotFound) {
			continue
		}
		if err != nil {
			return err
		}
		settled, isSettled := r.settleUnsent(next)
		if isSettled {
			if err := r.putCopies(ctx, settled); err != nil {
				return err
			}
			continue
		}
		grows := next.Size()
		if len(batch) == replica.BatchChanges || size+grows > replica.BatchBytes {
			if err := r.pushBatch(ctx, batch); err != nil {
				return err
			}
			batch, size = nil, 0
		}
		batch, size = append(batch, next), size+grows
	}
	return r.pushBatch(ctx, batch)
}

// settleUnsent returns what is to be noted of an offer that is not going to be sent, and whether it is one.
func (r *run) settleUnsent(o replica.Offer) (store.Copy, bool) {
	if len(o.Withheld) > 0 && !o.Needed {
		r.link.Withheld++
	}
	if o.Needed && len(o.Redacted) > 0 && r.link.Protocol == replica.ProtocolUnversioned {
		return r.refuse(o.Before, "it lacks words that you erased only here, and this older server takes a memory only whole; "+
			"`tacit remote add` brings them back"), true
	}
	if o.Needed && len(o.Withheld) > 0 && r.link.Protocol == replica.ProtocolUnversioned {
		return r.refuse(o.Before, "it also has changes from when you could not write, and this older server takes a memory only whole; "+
			"`tacit remote send "+r.to.Name+" "+memory.ShortID(o.ID)+"` sends them too"), true
	}
	return o.After, !o.Needed
}

// pushBatch halves a batch that is refused whole, as by a proxy's size limit, until it has the change that is to blame.
func (r *run) pushBatch(ctx context.Context, batch []replica.Offer) error {
	if len(batch) == 0 {
		return nil
	}
	changes, copies := make([]replica.Change, len(batch)), make([]store.Copy, len(batch))
	for i, o := range batch {
		changes[i], copies[i] = o.Change, o.Sending
	}
	if err := r.putCopies(ctx, copies...); err != nil {
		return err
	}
	refusals, err := r.push(ctx, replica.PushRequest{Changes: changes})
	switch {
	case ownFault(err) && len(batch) > 1:
		if err := r.pushBatch(ctx, batch[:len(batch)/2]); err != nil {
			return err
		}
		return r.pushBatch(ctx, batch[len(batch)/2:])
	case ownFault(err):
		if stored := r.putCopies(ctx, r.refuse(copies[0], err.Error())); stored != nil || !r.broken(err) {
			return stored
		}
		return err
	case err != nil:
		return err
	}
	r.faults = 0
	for i, o := range batch {
		if at := slices.IndexFunc(refusals, func(refusal replica.Refusal) bool { return refusal.ID == o.ID }); at >= 0 {
			copies[i] = r.refuse(o.Before, r.client.quote(refusals[at].Reason, nil))
		} else {
			copies[i] = o.After
			r.result.Sent++
		}
	}
	return r.putCopies(ctx, copies...)
}

func (r *run) push(ctx context.Context, request replica.PushRequest) ([]replica.Refusal, error) {
	var answer replica.PushResponse
	request.Project, request.Checkpoint = r.ref(), r.link.Checkpoint
	if err := r.client.call(ctx, http.MethodPost, replica.PushPath, request, &answer); err != nil {
		return nil, err
	}
	if answer.Project == "" {
		return nil, errStrangeAnswer
	}
	r.link.RemoteProject, r.link.Checkpoint = answer.Project, answer.Checkpoint
	return answer.Refused, nil
}
