// Package remote shares memories with servers: both ways with Tacit's own, and one way with
// MCP Memory Service and Zekra. A [Syncer] sends what package outbox has chosen, and may be killed at any point.
package remote

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/tacit/tacit/internal/config"
	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/internal/team/outbox"
)

// A Syncer sends what is unsent and receives what is new. Only one may run on a store at a time; see [Lock].
type Syncer struct {
	Store *store.Store
	// Patient leaves alone what has failed until its wait is over.
	Patient bool
	// Probe makes a patient syncer try a destination that has failed all the same.
	Probe bool
	// OwedOnly sends just the changes to what a remote holds already.
	OwedOnly bool
	// Projects, if set, are the only ones that are synced.
	Projects []int64
	// Here is the project that the environment belongs to, or 0.
	Here int64
	Now  func() time.Time // nil: the clock
	// Timeout, if set, replaces the time that one request to each kind of remote may take.
	Timeout time.Duration
}

// A Result is what one sync did with one destination.
type Result struct {
	Name     string `json:"name"`
	Sent     int    `json:"sent"`
	Received int    `json:"received"`
	Refused  int    `json:"refused"`
	Turns    int    `json:"turns"` // of sessions, reported
	// Withheld counts the memories whose changes stay here, because they were made while the key could not write.
	// What a patient sync withholds is counted by the next one that is not.
	Withheld int    `json:"withheld,omitempty"`
	Error    string `json:"error,omitempty"` // all of Problems, in one line

	Problems   []string `json:"-"`
	KeyRefused bool     `json:"-"`
}

// report adds a problem, unless it is known.
func (r *Result) report(problem string) {
	if problem != "" && !slices.Contains(r.Problems, problem) {
		r.Problems = append(r.Problems, problem)
		r.Error = strings.Join(r.Problems, "; ")
	}
}

func (s Syncer) now() time.Time {
	if s.Now == nil {
		return time.Now().UTC().Truncate(time.Microsecond)
	}
	return s.Now().UTC().Truncate(time.Microsecond)
}

// Sync works on destinations that have been through [Adopt], all at once, so that a slow one holds up no other.
// A destination's failure is in its result and in the store; the error is the store's own.
func (s Syncer) Sync(ctx context.Context, destinations []outbox.Destination) ([]Result, error) {
	results, faults := make([]Result, len(destinations)), make([]error, len(destinations))
	var running sync.WaitGroup
	for i, d := range destinations {
		results[i].Name = d.Name
		running.Go(func() { faults[i] = s.syncOne(ctx, d, &results[i]) })
	}
	running.Wait()
	return results, cmp.Or(ctx.Err(), errors.Join(faults...))
}

func (s Syncer) syncOne(ctx context.Context, d outbox.Destination, result *Result) error {
	state, err := s.Store.RemoteState(ctx, d.Name)
	result.report(d.Fault)
	if err != nil || d.Fault != "" || s.Patient && !s.Probe && outbox.Waiting(s.now(), state.RetryAt) {
		return err
	}
	if !s.awaitServer(ctx, state) {
		return nil
	}
	failure := s.syncLinks(ctx, d, result)
	if ctx.Err() != nil {
		return nil //nolint:nilerr // being cut short is no failure of the destination, and Sync reports it
	}
	return s.Store.Write(ctx, func(tx *store.Tx) error {
		state, err := tx.RemoteState(ctx, d.Name)
		if err != nil {
			return err
		}
		state.NotBefore = notBefore(s.now(), failure)
		if failure == nil {
			state.SyncedAt, state.Failures, state.RetryAt, state.LastError = s.now(), 0, time.Time{}, ""
		} else {
			state.Failures, state.LastError = state.Failures+1, explain(d, failure)
			state.RetryAt = outbox.RetryAt(s.now(), state.Failures)
			if _, reported := errors.AsType[projectError](failure); !reported {
				result.report(state.LastError)
			}
		}
		result.KeyRefused = d.Kind == config.RemoteTacit && statusOf(failure) == http.StatusUnauthorized
		if result.KeyRefused && state.KeyRefusedAt.IsZero() {
			state.KeyRefusedAt = s.now()
		}
		return tx.PutRemoteState(ctx, state)
	})
}

// explain adds what to do to the refusals that a mistake in setting a remote up brings.
func explain(d outbox.Destination, failure error) string {
	switch status := statusOf(failure); {
	case d.CarriedOver:
	case status == http.StatusUnauthorized && d.Key == "":
		return fmt.Sprintf("the server needs a key; in a shared project, run `tacit remote add %s %s --key -`", d.Name, d.URL)
	case status == http.StatusUnauthorized && d.Kind == config.RemoteTacit:
		return "401 Unauthorized: the token is unknown or revoked. " + d.NewKeyAdvice()
	case status == http.StatusNotFound:
		return fmt.Sprintf("404 Not Found: no server of the kind %s is at %s; check the remote's URL and --kind", d.Kind, d.URL)
	}
	return failure.Error()
}

// A projectError is a fault of the server with one project. The others are tried all the same, and then the remote waits.
type projectError struct{ error }

func (e projectError) Unwrap() error { return e.error }

// syncLinks stops at a failure that every project would meet. One that is a project's own is noted in its link.
func (s Syncer) syncLinks(ctx context.Context, d outbox.Destination, result *Result) error {
	projects, err := s.Store.Projects(ctx, store.Scope{})
	if err != nil {
		return err
	}
	c := newClient(d, s.Timeout)
	var fault error
	for _, p := range projects {
		if len(s.Projects) > 0 && !slices.Contains(s.Projects, p.ID) {
			continue
		}
		link, err := s.Store.Link(ctx, d.Name, p.ID)
		// Another project's environment may hold another account's key for the same server.
		if errors.Is(err, store.ErrNotFound) || err == nil && d.Routed && link.KeyDigest != d.KeyDigest() && p.ID != s.Here {
			continue
		}
		if err != nil {
			return err
		}
		r := &run{Syncer: s, to: d, client: c, project: p, link: link, saved: link, result: result, refused: map[string]bool{}}
		if d.Kind == config.RemoteTacit {
			err = r.bothWays(ctx)
		} else {
			err = r.drain(ctx, r.sendEach)
		}
		r.link.LastError = ""
		if !s.Patient { // a person is there to be told
			result.Withheld += r.link.Withheld
			r.link.Withheld = 0
		}
		status := statusOf(err)
		faulty := d.Kind == config.RemoteTacit && (status == http.StatusInternalServerError || status == http.StatusConflict)
		if faulty {
			fault = projectError{err}
		}
		if faulty || status == http.StatusForbidden || status == http.StatusBadRequest {
			result.report(p.Name + ": " + err.Error())
			r.link.LastError, err = err.Error(), nil
		}
		if err := cmp.Or(err, r.write(ctx, nil)); err != nil {
			return err
		}
	}
	return fault
}

// A run is the syncing of one project with one destination.
type run struct {
	Syncer
	to          outbox.Destination
	client      client
	project     memory.Project
	link, saved store.Link
	result      *Result

	refused map[string]bool // in this run, by id
	faults  int             // answers of 500 since the last success
}

// write commits a change, which may be nil, together with the link as the change leaves it.
func (r *run) write(ctx context.Context, change func(*store.Tx, *store.Link) error) error {
	if change == nil && r.link == r.saved {
		return nil
	}
	var link store.Link
	err := r.Store.Write(ctx, func(tx *store.Tx) error {
		if link = r.link; change != nil {
			if err := change(tx, &link); err != nil {
				return err
			}
		}
		return tx.PutLink(ctx, link)
	})
	if err == nil {
		r.link, r.saved = link, link
	}
	return err
}

func (r *run) putCopies(ctx context.Context, copies ...store.Copy) error {
	return r.write(ctx, func(tx *store.Tx, _ *store.Link) error {
		for _, c := range copies {
			if err := tx.PutCopy(ctx, c); err != nil {
				return err
			}
		}
		return nil
	})
}

// drain sends what is due until nothing is: sending one memory may release another that waited for it.
func (r *run) drain(ctx context.Context, send func(context.Context, []store.Unsent) error) error {
	offer := r.to.Offer()
	for {
		settled, err := r.Store.LastChange(ctx, r.project.ID)
		if err != nil {
			return err
		}
		unsent, err := r.Store.Unsent(ctx, r.link, offer)
		if err != nil {
			return err
		}
		if len(unsent) > 0 {
			settled = min(settled, unsent[0].Seq-1)
		}
		if !offer.RoutedOnly { // a turn is routed after its memory is stored
			r.link.Settled = settled
		}
		due := slices.DeleteFunc(unsent, func(u store.Unsent) bool {
			return u.Held || r.OwedOnly && !u.Shared || r.refused[u.ID] || r.Patient && outbox.Waiting(r.now(), u.RetryAt)
		})
		if len(due) == 0 {
			return nil
		}
		slices.SortStableFunc(due, func(a, b store.Unsent) int { return cmp.Compare(a.Refusals, b.Refusals) })
		if err := send(ctx, due); err != nil {
			return err
		}
	}
}

// refuse sets one memory aside, to be tried again later and after the others.
func (r *run) refuse(known store.Copy, reason string) store.Copy {
	r.refused[known.MemoryID] = true
	r.result.Refused++
	known.Refusals++
	known.RetryAt, known.Reason = outbox.RetryAt(r.now(), known.Refusals), reason
	return known
}

// broken reports whether so many memories in a row have made the server fail that they are hardly the cause.
func (r *run) broken(err error) bool {
	const tooMany = 5
	if statusOf(err) == http.StatusInternalServerError {
		r.faults++
	}
	return r.faults >= tooMany
}
