package recall

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/internal/terms"
)

// recordWait is how long an injection waits for another writer before it goes unrecorded.
const recordWait = 150 * time.Millisecond

// A moment is one of the occasions on which an agent is handed context.
type moment struct {
	kind    store.InjectionKind
	budget  memory.Budget
	heading string
}

// held is what an agent's context already holds.
type held struct {
	ids     map[string]bool
	briefed time.Time // when it last got a brief
	session string    // whose own turns it holds; none for a subagent
	since   time.Time
}

func (h held) has(id, session string, at time.Time) bool {
	return h.ids[id] || session != "" && session == h.session && !at.Before(h.since)
}

func (s Service) held(ctx context.Context, scene Scene) (held, error) {
	h := held{ids: map[string]bool{}}
	if scene.SessionID == "" {
		return h, nil
	}
	if scene.AgentID == "" {
		h.session = scene.SessionID
	}
	injections, since, err := s.Store.InContext(ctx, scene.SessionID, scene.AgentID)
	for _, i := range injections {
		h.ids[i.ItemID] = true
		if i.Kind == store.InjectedBrief {
			h.briefed = i.At
		}
	}
	h.since = since
	return h, err
}

// Reset records that a session's context was compacted or cleared, so that all it held may be shown again.
func (s Service) Reset(ctx context.Context, sessionID string) error {
	return s.Store.Write(ctx, func(tx *store.Tx) error { return tx.ResetContext(ctx, sessionID, s.now()) })
}

// offer injects the best of the picks that the scene's context lacks.
func (s Service) offer(ctx context.Context, scene Scene, at moment, picks []pick) (Injection, error) {
	if len(picks) == 0 {
		return Injection{}, nil
	}
	held, err := s.held(ctx, scene)
	if err != nil {
		return Injection{}, err
	}
	if picks, err = s.choose(ctx, scene, held, picks, at.budget.MaxMemories); err != nil {
		return Injection{}, err
	}
	page := newPage(at, scene, s.now())
	for _, p := range picks {
		page.addMemory(p)
	}
	return s.deliver(ctx, page)
}

// choose returns, whole and in order, those of the best count picks that the context lacks.
// What it holds keeps its place among them, so that asking again does not bring ever weaker memories.
func (s Service) choose(ctx context.Context, scene Scene, held held, picks []pick, count int) ([]pick, error) {
	const spare = 2 // to take the place of one that proves stale or outdated
	if count <= 0 {
		return nil, nil
	}
	slices.SortFunc(picks, byRank)
	picks, err := s.load(ctx, first(picks, count+spare))
	if err != nil {
		return nil, err
	}
	if picks, err = s.latest(ctx, scene, picks); err != nil {
		return nil, err
	}
	var chosen []pick
	for _, p := range demoteStale(scene.Root, picks) {
		repeat := slices.ContainsFunc(chosen, func(other pick) bool { return other.ID == p.ID || other.Gist == p.Gist && p.Gist != "" })
		if p.Live() && !repeat {
			chosen = append(chosen, p)
		}
	}
	return slices.DeleteFunc(first(chosen, count), func(p pick) bool { return held.has(p.ID, p.SourceRef, p.CreatedAt) }), nil
}

// latest puts in each pick's place its session's last word on the same identifier,
// since a session often corrects itself without saying so.
func (s Service) latest(ctx context.Context, scene Scene, picks []pick) ([]pick, error) {
	const lookAhead = 64
	replaced := false
	for i, p := range picks {
		names := terms.Identifiers(p.Gist)
		if len(names) == 0 || p.SourceRef == "" || p.Vouched || p.Pinned || p.Type.Promoted() {
			continue
		}
		later, err := s.Store.LaterInSession(ctx, scene.ProjectID, p.SourceRef, p.CreatedAt, lookAhead)
		if err != nil {
			return nil, err
		}
		for _, c := range later {
			if slices.ContainsFunc(terms.Identifiers(c.Gist), func(name string) bool { return slices.Contains(names, name) }) {
				picks[i].Candidate, picks[i].why, replaced = c, "its session's last word on the subject", true
				break
			}
		}
	}
	if !replaced {
		return picks, nil
	}
	return s.load(ctx, picks)
}

// deliver records a page and returns it. The agent gets its context even if the record cannot be made.
func (s Service) deliver(ctx context.Context, page *page) (Injection, error) {
	injection := page.injection()
	if injection.Text == "" || page.scene.DryRun {
		return injection, nil
	}
	wait := recordWait
	if deadline, ok := ctx.Deadline(); ok {
		wait = min(wait, time.Until(deadline)/2)
	}
	ctx, cancel := context.WithTimeout(ctx, wait)
	defer cancel()
	err := s.Store.Write(ctx, func(tx *store.Tx) error { return tx.AddInjections(ctx, page.records...) })
	if ctx.Err() != nil || errors.Is(err, store.ErrLocked) || errors.Is(err, store.ErrReadOnly) || errors.Is(err, store.ErrFull) {
		err = nil
	}
	return injection, err
}
