package retain

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/store"
)

// What moves a memory's importance after it is stored.
const (
	repeatGain    = 0.02
	typedGain     = 0.12 // what the user has to say twice matters most
	helpfulGain   = 0.05
	unhelpfulLoss = 0.1
)

func gainOf(m memory.Memory) float64 {
	if m.Type == memory.TypeRule || m.WrittenBy == memory.ByUser && m.Trigger != memory.TriggerManual {
		return typedGain
	}
	return repeatGain
}

// earned is the importance that a memory owes to repeats and ratings.
func earned(m memory.Memory) float64 {
	return gainOf(m)*float64(m.Reinforced) + helpfulGain*float64(m.Helpful) - unhelpfulLoss*float64(m.Unhelpful)
}

// bounded keeps an importance within 0 and 1, and free of the dust of adding fractions.
func bounded(importance float64) float64 { return math.Round(min(max(importance, 0), 1)*1e6) / 1e6 }

// reinforce counts repeat towards the memory that already says it, once for each source.
func reinforce(ctx context.Context, tx *store.Tx, known, repeat memory.Memory) (Result, error) {
	if err := takeBackRepeat(ctx, tx, repeat.ID, known.ID); err != nil {
		return Result{}, err
	}
	raised := bounded(known.Importance + gainOf(known))
	added, err := tx.AddReinforcement(ctx, store.Reinforcement{
		MemoryID: known.ID, Source: cmp.Or(repeat.TurnID, repeat.ID), RepeatID: repeat.ID, Gain: raised - known.Importance,
	})
	if err != nil || !added {
		return Result{Decision: Noop, Memory: known}, err
	}
	known.Importance, known.UpdatedAt = raised, after(known.UpdatedAt, repeat.CreatedAt)
	known.Reinforced++
	if !repeat.Vouched {
		return Result{Decision: Noop, Memory: known}, tx.SetMemoryState(ctx, known)
	}
	// A person who says it again stands behind it, and keeps the labels that they gave.
	known.Vouched, known.Status, known.Pinned = true, memory.StatusActive, known.Pinned || repeat.Pinned
	known.Importance = max(known.Importance, repeat.Importance)
	known.Tags, known.Files = distinct(slices.Concat(known.Tags, repeat.Tags)), distinct(slices.Concat(known.Files, repeat.Files))
	return Result{Decision: Noop, Memory: known}, tx.PutMemory(ctx, scrubbed(known))
}

// takeBackRepeat undoes the reinforcement that an earlier telling of a memory made, unless it was of keepID.
func takeBackRepeat(ctx context.Context, tx *store.Tx, repeatID, keepID string) error {
	made, err := tx.ReinforcementsAs(ctx, repeatID)
	if err != nil {
		return err
	}
	return takeBack(ctx, tx, slices.DeleteFunc(made, func(r store.Reinforcement) bool { return r.MemoryID == keepID }))
}

func takeBack(ctx context.Context, tx *store.Tx, made []store.Reinforcement) error {
	for _, r := range made {
		if err := tx.DeleteReinforcement(ctx, r); err != nil {
			return err
		}
		m, err := lockedMemory(ctx, tx, r.MemoryID)
		if errors.Is(err, store.ErrNotFound) {
			continue
		}
		if err != nil {
			return err
		}
		m.Importance, m.Reinforced = bounded(m.Importance-r.Gain), max(m.Reinforced-1, 0)
		m.UpdatedAt = after(m.UpdatedAt, m.UpdatedAt)
		if err := tx.SetMemoryState(ctx, m); err != nil {
			return err
		}
	}
	return nil
}

// Rate records whether a memory helped, and moves its importance accordingly.
func (s Service) Rate(ctx context.Context, id string, helpful bool) (memory.Memory, error) {
	return s.withMemory(ctx, id, func(tx *store.Tx, m memory.Memory) (memory.Memory, error) {
		if helpful {
			m.Helpful++
			m.Importance = bounded(m.Importance + helpfulGain)
		} else {
			m.Unhelpful++
			m.Importance = bounded(m.Importance - unhelpfulLoss)
		}
		m.UpdatedAt = after(m.UpdatedAt, s.now())
		return m, tx.SetMemoryState(ctx, m)
	})
}
