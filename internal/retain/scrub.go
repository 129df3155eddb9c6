package retain

import (
	"context"
	"errors"
	"reflect"
	"strings"

	"github.com/tacit/tacit/internal/extract"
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

// Scrub applies today's privacy rules to all stored text in scope, and leaves no copy of
// what they mask. A dry run only reports. It writes a memory or a session at a time.
func (s Service) Scrub(ctx context.Context, scope store.Scope, dryRun bool) (Scrubbed, error) {
	found := Scrubbed{Memories: []string{}}
	err := s.Store.EachMemory(ctx, store.Filter{Scope: scope, Statuses: memory.Statuses()}, func(m memory.Memory) error {
		dirty, err := s.holdsSecret(ctx, m)
		if err != nil || !dirty {
			return err
		}
		if found.Memories = append(found.Memories, m.ID); dryRun {
			return nil
		}
		_, err = s.withMemory(ctx, m.ID, func(tx *store.Tx, m memory.Memory) (memory.Memory, error) {
			tx.PurgeEverywhere()
			if err := dropCutExcerpts(ctx, tx, m); err != nil {
				return m, err
			}
			return m, rewrite(ctx, tx, m, s.now(), rescrubbed)
		})
		if errors.Is(err, store.ErrNotFound) { // forgotten meanwhile
			return nil
		}
		return err
	})
	if err != nil {
		return found, err
	}
	sessions, err := s.Store.SessionIDs(ctx, scope, "")
	for _, id := range sessions {
		if err := s.scrubSession(ctx, id, dryRun, &found); err != nil {
			return found, err
		}
	}
	return found, err
}

func (s Service) holdsSecret(ctx context.Context, m memory.Memory) (bool, error) {
	history, err := s.Store.Revisions(ctx, m.ID)
	dirty := !sameText(scrubbed(m).Value(), m)
	for _, r := range history {
		dirty = dirty || !sameText(scrubbed(r.Previous).Value(), r.Previous)
	}
	return dirty, err
}

// rescrubbed also renews a title or gist that was cut off inside a secret, where no rule would know it.
func rescrubbed(old memory.Memory) memory.Memory {
	m := scrubbed(old).Value()
	if m.Content == old.Content {
		return m
	}
	d := extract.Describe(m.Content)
	if cutInside(m.Title, old, m) {
		m.Title = d.Title
	}
	if cutInside(m.Gist, old, m) {
		m.Gist = d.Gist
	}
	return m
}

// cutInside reports whether a scrubbed excerpt still has words that scrubbing took out of the whole.
func cutInside(excerpt string, old, clean memory.Memory) bool {
	excerpt = strings.TrimSuffix(excerpt, "…")
	return strings.Contains(old.Content, excerpt) && !strings.Contains(clean.Content, excerpt)
}

// dropCutExcerpts does for a memory's turn what [rescrubbed] does for the memory, while the whole text is still there to tell by.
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

// scrubSession takes the write lock only for a session that needs it, and reads it afresh then.
func (s Service) scrubSession(ctx context.Context, id string, dryRun bool, found *Scrubbed) error {
	repairs, err := sessionRepairs(ctx, s.Store.Reader, id, found)
	if err != nil || len(repairs) == 0 || dryRun {
		return err
	}
	return s.Store.Write(ctx, func(tx *store.Tx) error {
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
	if err := errors.Join(sessionErr, turnsErr, occurrencesErr, fixesErr); err != nil {
		return nil, err
	}
	var (
		scrubber privacy.Scrubber
		repairs  []func(*store.Tx) error
	)
	need := func(count *int, repair func(*store.Tx) error) { *count, repairs = *count+1, append(repairs, repair) }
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
