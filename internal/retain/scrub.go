package retain

import (
	"context"
	"encoding/json"
	"errors"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/privacy"
	"github.com/tacit/tacit/internal/store"
)

// Scrubbed says where today's privacy rules found something to mask.
type Scrubbed struct {
	Memories []string `json:"memories"` // ids; the find may be in an earlier version
	Turns    int      `json:"turns"`
	Events   int      `json:"events"`
	Fixes    int      `json:"fixes"`
	Sessions int      `json:"sessions"` // their summaries
}

func (s Scrubbed) any() bool { return len(s.Memories)+s.Turns+s.Events+s.Fixes+s.Sessions > 0 }

// Scrub applies today's privacy rules to all stored text in scope, and leaves no copy of
// what they mask. A dry run only reports. It writes a memory or a session at a time.
func (s Service) Scrub(ctx context.Context, scope store.Scope, dryRun bool) (Scrubbed, error) {
	run := scrubRun{Service: s, scope: scope, dryRun: dryRun, found: Scrubbed{Memories: []string{}}}
	err := run.walk(ctx, func() bool { return true })
	return run.found, err
}

// RescrubStep carries on for about a budget of time with [Service.Scrub] of the whole store, if the
// rules have changed since that was last finished. It reports whether it is finished now, which
// then costs one query. Any process may call it at any time, and a kill loses only the step.
func (s Service) RescrubStep(ctx context.Context, budget time.Duration) (done bool, err error) {
	began := time.Now()
	at, err := s.rescrubPosition(ctx)
	if err != nil || at.Done {
		return at.Done, err
	}
	run := scrubRun{Service: s, at: at}
	if err := run.walk(ctx, func() bool { return time.Since(began) < budget }); err != nil {
		return false, err
	}
	position, err := json.Marshal(run.at)
	if err != nil {
		return false, err
	}
	err = s.Store.Write(ctx, func(tx *store.Tx) error { return tx.SetMeta(ctx, store.MetaScrubbed, string(position)) })
	return run.at.Done && err == nil, err
}

// Rescrub repeats [Service.RescrubStep] until it is finished.
func (s Service) Rescrub(ctx context.Context) error {
	for {
		done, err := s.RescrubStep(ctx, time.Second)
		if done || err != nil {
			return err
		}
	}
}

// HoldsOldSecrets reports whether [Service.Rescrub] would change any row.
func (s Service) HoldsOldSecrets(ctx context.Context) (bool, error) {
	at, err := s.rescrubPosition(ctx)
	if err != nil || at.Done {
		return false, err
	}
	run := scrubRun{Service: s, at: at, dryRun: true}
	err = run.walk(ctx, func() bool { return !run.found.any() })
	return run.found.any(), err
}

func (s Service) rescrubPosition(ctx context.Context) (at scrubPosition, err error) {
	saved, err := s.Store.Meta(ctx, store.MetaScrubbed)
	if json.Unmarshal([]byte(saved), &at) != nil || at.Rules < privacy.RulesVersion {
		return scrubPosition{Rules: privacy.RulesVersion}, err
	}
	at.Done = at.Done || at.Rules > privacy.RulesVersion // a newer Tacit has taken it on
	return at, nil
}

// A scrubPosition is how far a walk has come. It goes through the memories and then the sessions, by id.
type scrubPosition struct {
	Rules   int    `json:"rules"`
	Memory  string `json:"memory,omitempty"`
	Session string `json:"session,omitempty"`
	Done    bool   `json:"done,omitempty"`
}

type scrubRun struct {
	Service
	scope  store.Scope
	dryRun bool
	at     scrubPosition
	found  Scrubbed
}

// walk scrubs one memory or session, and more for as long as goOn allows.
func (r *scrubRun) walk(ctx context.Context, goOn func() bool) error {
	const page = 50
	for r.at.Session == "" {
		memories, err := r.Store.AsStored().MemoriesAfter(ctx, r.scope, r.at.Memory, page)
		if err != nil {
			return err
		}
		if len(memories) == 0 {
			break
		}
		for _, m := range memories {
			if err := r.scrubMemory(ctx, m); err != nil {
				return err
			}
			r.at.Memory = m.ID
			if !goOn() {
				return nil
			}
		}
	}
	for !r.at.Done {
		sessions, err := r.Store.SessionIDsAfter(ctx, r.scope, r.at.Session, page)
		if err != nil {
			return err
		}
		r.at.Done = len(sessions) == 0
		for _, id := range sessions {
			if err := r.scrubSession(ctx, id); err != nil {
				return err
			}
			r.at.Session = id
			if !goOn() {
				return nil
			}
		}
	}
	return nil
}

// scrubMemory takes the write lock only for a memory that needs it, and reads it afresh then.
func (r *scrubRun) scrubMemory(ctx context.Context, m memory.Memory) error {
	history, err := r.Store.AsStored().Revisions(ctx, m.ID)
	if err != nil {
		return err
	}
	if !holdsSecret(m) && !slices.ContainsFunc(history, func(r store.Revision) bool { return holdsSecret(r.Previous) }) {
		return nil
	}
	r.found.Memories = append(r.found.Memories, m.ID)
	if r.dryRun {
		return nil
	}
	err = r.Store.Write(ctx, func(tx *store.Tx) error {
		tx.Reader = tx.AsStored()
		tx.PurgeEverywhere()
		m, err := lockedMemory(ctx, tx, m.ID)
		if err != nil {
			return err
		}
		if err := dropCutExcerpts(ctx, tx, m); err != nil {
			return err
		}
		// Dated just after the version that it masks, it loses to any edit that a teammate has made since.
		return rewrite(ctx, tx, m, m.UpdatedAt, tx.PutMemory, func(m memory.Memory) memory.Memory { return m })
	})
	if errors.Is(err, store.ErrNotFound) { // forgotten meanwhile
		return nil
	}
	return err
}

func holdsSecret(m memory.Memory) bool { return !sameText(scrubbed(m).Value(), m) }

// cutInside reports whether a scrubbed excerpt still has words that scrubbing took out of the whole.
func cutInside(excerpt string, old, clean memory.Memory) bool {
	excerpt = strings.TrimSuffix(excerpt, "…")
	return strings.Contains(old.Content, excerpt) && !strings.Contains(clean.Content, excerpt)
}

// dropCutExcerpts blanks a turn's excerpts that were cut off inside a secret, where no rule would know it.
// Only the memory's whole text can tell, so this comes before that is masked.
func dropCutExcerpts(ctx context.Context, tx *store.Tx, old memory.Memory) error {
	t, err := tx.TurnRecord(ctx, old.TurnID)
	if errors.Is(err, store.ErrNotFound) {
		return nil
	}
	if err != nil || t.ProjectID != old.ProjectID {
		return err
	}
	var scrubber privacy.Scrubber
	clean, before := scrubbed(old).Value(), t.Turn
	for _, excerpt := range [...]*string{&t.Turn.Request, &t.Turn.Gist} {
		if cutInside(privacy.Mask(*excerpt), old, clean) {
			*excerpt = ""
		}
	}
	if reflect.DeepEqual(t.Turn, before) {
		return nil
	}
	return tx.PutTurn(ctx, t.TurnMarks, scrubber.Turn(t.Turn), t.Pending(&scrubber))
}

// scrubSession is scrubMemory for a session, with its turns, events and fixes.
func (r *scrubRun) scrubSession(ctx context.Context, id string) error {
	repairs, err := sessionRepairs(ctx, r.Store.AsStored(), id, &r.found)
	if err != nil || len(repairs) == 0 || r.dryRun {
		return err
	}
	return r.Store.Write(ctx, func(tx *store.Tx) error {
		tx.Reader = tx.AsStored()
		tx.PurgeEverywhere()
		repairs, err := sessionRepairs(ctx, tx.Reader, id, new(Scrubbed))
		for _, repair := range repairs {
			if err := repair(tx); err != nil {
				return err
			}
		}
		return err
	})
}

// sessionRepairs returns the writes that would scrub a session, and counts them in found.
func sessionRepairs(ctx context.Context, r store.Reader, id string, found *Scrubbed) ([]func(*store.Tx) error, error) {
	session, sessionErr := r.SessionRecord(ctx, id)
	turns, turnsErr := r.RecentTurns(ctx, id, 0)
	occurrences, occurrencesErr := r.Occurrences(ctx, id)
	fixes, fixesErr := r.SessionFixes(ctx, id)
	if errors.Is(sessionErr, store.ErrNotFound) { // its project was forgotten meanwhile
		return nil, nil
	}
	if err := errors.Join(sessionErr, turnsErr, occurrencesErr, fixesErr); err != nil {
		return nil, err
	}
	var (
		scrubber privacy.Scrubber
		repairs  []func(*store.Tx) error
	)
	need := func(count *int, repair func(*store.Tx) error) {
		*count++
		repairs = append(repairs, repair)
	}
	if summary := scrubber.Text(session.Summary); differs(summary, session.Summary) {
		need(&found.Sessions, func(tx *store.Tx) error { return tx.SetSessionSummary(ctx, id, summary) })
	}
	for _, t := range turns {
		turn, text := scrubber.Turn(t.Turn), t.Pending(&scrubber)
		if differs(turn, t.Turn) || differs(text.Exchange, t.Exchange) || differs(text.Latest, t.Latest) || differs(text.Final, t.Final) {
			need(&found.Turns, func(tx *store.Tx) error { return tx.PutTurn(ctx, t.TurnMarks, turn, text) })
		}
	}
	for _, o := range occurrences {
		if clean := scrubber.Occurrence(o); differs(clean, o) {
			need(&found.Events, func(tx *store.Tx) error {
				_, err := tx.PutOccurrence(ctx, session.ProjectID, clean, true)
				return err
			})
		}
	}
	for _, fix := range fixes {
		if clean := scrubber.Fix(fix); differs(clean, fix) {
			need(&found.Fixes, func(tx *store.Tx) error { return tx.PutFix(ctx, clean) })
		}
	}
	return repairs, nil
}

func differs[T any](clean privacy.Clean[T], stored T) bool {
	return !reflect.DeepEqual(clean.Value(), stored)
}
