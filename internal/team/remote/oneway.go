package remote

import (
	"context"
	"errors"
	"net/http"

	"github.com/tacit/tacit/internal/config"
	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/internal/team/replica"
)

// A sink is a server that takes memories and gives none back.
type sink interface {
	// text returns what the server is to have of a memory, which may be nothing.
	text(m memory.Memory, known store.Copy) string
	// put stores a memory, and notes in known the server's reference to it, unless the server had it from somebody else.
	// If it fails, it notes the reference that the memory would have, where that can be known and the server may have taken it.
	put(ctx context.Context, m memory.Memory, known *store.Copy) error
	// retract takes out what put has stored.
	retract(ctx context.Context, known store.Copy) error
}

// A replacer is a sink that may refuse a correction, and so is offered it while it still has the old text.
type replacer interface {
	// replace is put and then retract. If it is not done and has not failed, the old text has to go first.
	replace(ctx context.Context, m memory.Memory, known *store.Copy) (done bool, err error)
}

// sendEach sends to a sink, one memory at a time.
func (r *run) sendEach(ctx context.Context, due []store.Unsent) error {
	var to sink = mcpMemory{r}
	if r.to.Kind == config.RemoteZekra {
		to = zekra{r}
	}
	due, err := r.removalsFirst(ctx, due)
	if err != nil {
		return err
	}
	for _, u := range due {
		known, err := r.Store.Copy(ctx, r.to.Name, u.ID)
		if err != nil {
			return err
		}
		change, err := replica.Load(ctx, r.Store.Reader, u.Change)
		if errors.Is(err, store.ErrNotFound) {
			continue
		}
		if err != nil {
			return err
		}
		// Zekra's grants are by brain, and the turns of one project may go to several.
		failure := r.sendOne(ctx, to, change.Memory, &known)
		own := ownFault(failure) || statusOf(failure) == http.StatusConflict || r.to.Routed && statusOf(failure) == http.StatusForbidden
		switch {
		case failure == nil:
			known, r.faults = known.Delivered(u.Seq), 0
		case own:
			known = r.refuse(known, failure.Error())
		default:
			known.Refusals++ // in case it is this one that takes the server too long, the others go first next time
		}
		// What the server has taken is noted, even if this sync is being cut short.
		if err := r.putCopies(context.WithoutCancel(ctx), known); err != nil {
			return err
		}
		if failure != nil && (!own || r.broken(failure)) {
			return failure
		}
	}
	return nil
}

// removalsFirst moves what has gone out of use to the front. While a server
// holds a text, it may take the correction for a duplicate, and keep neither.
func (r *run) removalsFirst(ctx context.Context, due []store.Unsent) ([]store.Unsent, error) {
	var removals, others []store.Unsent
	for _, u := range due {
		m, err := r.Store.Memory(ctx, u.ID)
		if err != nil && !errors.Is(err, store.ErrNotFound) {
			return nil, err
		}
		if m.Status != memory.StatusActive && u.Refusals == 0 {
			removals = append(removals, u)
		} else {
			others = append(others, u)
		}
	}
	return append(removals, others...), nil
}

// unanswered starts the base of a copy that the server may or may not hold.
const unanswered = "?"

// sendOne makes the server hold a memory's text as it now is, or none if it is gone or out of use.
func (r *run) sendOne(ctx context.Context, to sink, m *memory.Memory, known *store.Copy) error {
	digest := ""
	if m != nil && m.Status == memory.StatusActive && to.text(*m, *known) != "" {
		digest = memory.DeriveID(to.text(*m, *known))
	}
	if digest == known.Base {
		return nil
	}
	if digest != "" && known.Base != "" {
		own, err := r.Store.Versioned(ctx, m.ID)
		if err == nil && own.Versions[memory.FieldContent].MadeAt == memory.BeforeAnyLink { // words of it were erased only here
			return nil
		}
		if err != nil && !errors.Is(err, store.ErrNotFound) {
			return err
		}
	}
	done := false
	var err error
	if server, ok := to.(replacer); ok && digest != "" && known.Ref != "" && known.Base != unanswered+digest {
		done, err = server.replace(ctx, *m, known)
	}
	if err == nil && !done {
		err = retractAndPut(ctx, to, m, digest, known)
	}
	if err != nil {
		return err
	}
	known.Base, known.Shared = digest, true
	r.result.Sent++
	return nil
}

// retractAndPut takes out the text that a server has, and stores the memory's if it has a digest.
func retractAndPut(ctx context.Context, to sink, m *memory.Memory, digest string, known *store.Copy) error {
	if known.Base != unanswered+digest {
		if known.Ref != "" {
			if err := to.retract(ctx, *known); err != nil && statusOf(err) != http.StatusNotFound {
				return err
			}
		}
		known.Base, known.Ref = "", ""
	}
	if digest == "" {
		return nil
	}
	err := to.put(ctx, *m, known)
	if err != nil && known.Ref != "" { // an edit or an erasure must still follow
		known.Base, known.Shared = unanswered+digest, true
	}
	return err
}
