package capture

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/tacit/tacit/internal/extract"
	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/retain"
	"github.com/tacit/tacit/internal/store"
)

// UndistilledTurns returns, by id, the numbers of a session's turns that a model may read and none has.
// A turn with a note that a person overruled is left out, or a model would write that note again.
func (s *Service) UndistilledTurns(ctx context.Context, sessionID string) (map[string]int, error) {
	turns, err := s.Store.RecentTurns(ctx, sessionID, 0)
	if err != nil {
		return nil, err
	}
	overruled, err := retain.OverruledTurns(ctx, s.Store.Reader, sessionID)
	slices.Reverse(turns)
	numbers := map[string]int{}
	for i, t := range slices.DeleteFunc(turns, func(t store.TurnRecord) bool { return t.State == memory.TurnSkipped }) {
		if !t.Distilled && mayDistil(t) && !overruled[t.Turn.ID] {
			numbers[t.Turn.ID] = i + 1
		}
	}
	return numbers, err
}

// Undistilled is [Service.Reread] for the [Service.UndistilledTurns], which it numbers.
func (s *Service) Undistilled(ctx context.Context, record store.SessionRecord, visit func(TurnText) error) error {
	numbers, err := s.UndistilledTurns(ctx, record.ID)
	if err != nil || len(numbers) == 0 {
		return err
	}
	return s.Reread(ctx, record, func(t TurnText) error {
		t.Turn.Number = numbers[t.Turn.ID]
		if t.Turn.Number == 0 {
			return nil
		}
		return visit(t)
	})
}

func mayDistil(t store.TurnRecord) bool {
	return !t.Withheld && (t.State == memory.TurnJudged || t.State == memory.TurnSettled)
}

// A DistilledTurn is a turn with the notes that a model wrote of it.
type DistilledTurn struct {
	TurnText
	Notes []extract.Note
	// KeepPicked leaves the sentences that were picked from the turn in use, because the model's answer does not stand in for them.
	KeepPicked bool
}

var errTurnGone = errors.New("a turn was forgotten or rewound while the model read it, so the answer was dropped")

// KeepDistilled stores a model's notes of some turns, all or none, and marks the turns as distilled. It returns how many it kept.
func (s *Service) KeepDistilled(ctx context.Context, record store.SessionRecord, turns []DistilledTurn) (kept int, err error) {
	ses := s.storedSession(record)
	if err := s.loadPrivate(ctx, ses); err != nil {
		return 0, err
	}
	read := make([]memory.Exchange, len(turns))
	for i, t := range turns {
		read[i] = t.Exchange
	}
	err = s.Store.Write(ctx, func(tx *store.Tx) error {
		current, err := tx.SessionRecord(ctx, record.ID)
		if err != nil {
			return err
		}
		r := &recorder{session: ses, tx: tx, record: current}
		for _, t := range turns {
			if err := r.keepDistilled(ctx, t, read); err != nil {
				return err
			}
		}
		kept = r.tally.Kept
		return nil
	})
	return kept, err
}

func (r *recorder) keepDistilled(ctx context.Context, distilled DistilledTurn, read []memory.Exchange) error {
	t, err := loaded(r.tx.TurnRecord(ctx, distilled.Turn.ID))
	if err != nil {
		return err
	}
	// Any note of the answer may draw on any of its turns.
	if t == nil || !mayDistil(t.TurnRecord) || r.record.State == store.SessionOff {
		return errTurnGone
	}
	before, err := r.tx.MemoriesOfTurn(ctx, r.record.ID, t.Turn.ID)
	if err != nil {
		return err
	}
	source := r.asMemory(t)
	for _, m := range before {
		source.Origin = m.Origin // it says whether the turn's words may be shared unasked
	}
	made, err := r.notesOf(ctx, distilled.Notes, source, false)
	if err != nil {
		return err
	}
	if err := r.vet(ctx, made, distilled.Notes, read...); err != nil {
		return err
	}
	onlyDrafts := len(made) > 0 && !slices.ContainsFunc(made, func(m memory.Memory) bool { return m.Status != memory.StatusDraft })
	if !distilled.KeepPicked && !onlyDrafts {
		if err := r.unpick(ctx, before, source.ID); err != nil {
			return err
		}
	}
	for _, m := range made {
		r.witness(&m)
		result, err := retain.RetainDistilled(ctx, r.tx, r.scrubber.Memory(m))
		if err != nil {
			return err
		}
		if result.Memory.ID == m.ID {
			r.tally.Kept++
		}
		t.Notes = cmp.Or(t.Notes, noNotes) + " " + m.ID // so that they go if the turn's text changes
	}
	t.Distilled = true
	return r.tx.PutTurn(ctx, t.TurnMarks, r.scrubber.Turn(t.Turn), t.Pending(r.scrubber))
}

// unpick takes out of use what stood for a turn until a model wrote its notes. ownID is the turn's id as a memory.
func (r *recorder) unpick(ctx context.Context, ofTurn []memory.Memory, ownID string) (err error) {
	for _, m := range ofTurn {
		if m.ID == ownID && m.Unnoted {
			err = retain.MarkNoted(ctx, r.tx, m.ID)
		} else {
			err = retain.Unpick(ctx, r.tx, m)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// queueForDistiller notes that a session which hooks have watched has ended. History is distilled only when somebody asks.
func (r *recorder) queueForDistiller(ctx context.Context) error {
	if r.origin != memory.OriginLive || r.agent == nil || !r.settings.Distill.Automatic() {
		return nil
	}
	return r.tx.QueueDistill(ctx, store.QueuedSession{SessionID: r.record.ID, DueAt: time.Now()})
}
