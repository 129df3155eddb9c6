package recall

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/store"
)

// recordWait is how long an injection waits for another writer before it goes unrecorded.
const recordWait = 150 * time.Millisecond

// spare is how many more memories are considered than can be shown, in case one proves stale or outdated.
const spare = 2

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

func heldIn(ctx context.Context, db store.Reader, scene Scene) (held, error) {
	h := held{ids: map[string]bool{}}
	if scene.SessionID == "" {
		return h, nil
	}
	if scene.AgentID == "" {
		h.session = scene.SessionID
	}
	injections, since, err := db.InContext(ctx, scene.SessionID, scene.AgentID)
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
	held, err := heldIn(ctx, s.Store.Reader, scene)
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
	if count <= 0 {
		return nil, nil
	}
	slices.SortFunc(picks, byRank)
	picks, err := s.load(ctx, first(picks, count+spare))
	if err != nil {
		return nil, err
	}
	var chosen []pick
	for _, p := range demoteStale(scene.Root, picks) {
		repeat := slices.ContainsFunc(chosen, func(other pick) bool { return other.ID == p.ID || other.shown() == p.shown() || p.restates(other) })
		if p.Live() && !p.Unsupported() && !repeat {
			chosen = append(chosen, p)
		}
	}
	chosen = slices.DeleteFunc(first(chosen, count), func(p pick) bool {
		return held.has(p.ID, p.SourceRef, p.CreatedAt) || scene.Loaded.Has(p.Memory)
	})
	return byTurn(chosen), nil
}

// byTurn brings the picks of one turn together at the place of their best, the turn's own words before its drafts.
func byTurn(picks []pick) []pick {
	place := func(p pick) int {
		at := 2 * slices.IndexFunc(picks, func(other pick) bool { return other.ID == p.ID || p.TurnID != "" && other.TurnID == p.TurnID })
		if p.Type.Promoted() {
			at++
		}
		return at
	}
	return slices.SortedStableFunc(slices.Values(picks), func(a, b pick) int { return place(a) - place(b) })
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
	err := s.Store.TryWrite(ctx, wait, func(tx *store.Tx) error {
		// The hooks of parallel tool calls run at once, and another may have said the same meanwhile.
		if err := tx.Lock(ctx, "context "+page.scene.SessionID); err != nil {
			return err
		}
		held, err := heldIn(ctx, tx.Reader, page.scene)
		if err != nil {
			return err
		}
		if !slices.ContainsFunc(page.records, func(i store.Injection) bool { return !held.ids[i.ItemID] }) {
			injection = Injection{}
			return nil
		}
		return tx.AddInjections(ctx, page.records...)
	})
	if errors.Is(err, store.ErrLocked) || errors.Is(err, store.ErrReadOnly) || errors.Is(err, store.ErrFull) {
		err = nil
	}
	return injection, err
}
