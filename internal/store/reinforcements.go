package store

import "context"

// A Reinforcement records that a source repeated what a memory already said.
type Reinforcement struct {
	MemoryID string
	Source   string  // the turn that repeated it, or else RepeatID
	RepeatID string  // the id that the repeat would have had as a memory
	Gain     float64 // the importance that it added
}

const selectReinforcements = "SELECT memory_id, source, repeat_id, gain FROM reinforcements WHERE "

func reinforcementFields(r *Reinforcement) []any {
	return []any{&r.MemoryID, &r.Source, &r.RepeatID, &r.Gain}
}

// ReinforcementsOf returns the repeats of a memory.
func (r Reader) ReinforcementsOf(ctx context.Context, memoryID string) ([]Reinforcement, error) {
	return all(ctx, r, reinforcementFields, selectReinforcements+"memory_id = ?", memoryID)
}

// ReinforcementsFrom returns what a turn reinforced.
func (r Reader) ReinforcementsFrom(ctx context.Context, turnID string) ([]Reinforcement, error) {
	return all(ctx, r, reinforcementFields, selectReinforcements+"source = ?", turnID)
}

// SessionReinforcements returns what a session's turns reinforced.
func (r Reader) SessionReinforcements(ctx context.Context, sessionID string) ([]Reinforcement, error) {
	return all(ctx, r, reinforcementFields, selectReinforcements+"source IN (SELECT id FROM turns WHERE session_id = ?)", sessionID)
}

// ReinforcementsAs returns what was reinforced in place of storing a memory with this id.
func (r Reader) ReinforcementsAs(ctx context.Context, repeatID string) ([]Reinforcement, error) {
	return all(ctx, r, reinforcementFields, selectReinforcements+"repeat_id = ?", repeatID)
}

// AddReinforcement records a repeat, and reports false if its source already reinforced that memory.
func (tx *Tx) AddReinforcement(ctx context.Context, r Reinforcement) (bool, error) {
	added, err := tx.exec(ctx, `INSERT INTO reinforcements (memory_id, source, repeat_id, gain) VALUES (?, ?, ?, ?)
		ON CONFLICT DO NOTHING`, r.MemoryID, r.Source, r.RepeatID, r.Gain)
	return added > 0, err
}

// DeleteReinforcement removes the record of a repeat.
func (tx *Tx) DeleteReinforcement(ctx context.Context, r Reinforcement) error {
	return tx.run(ctx, "DELETE FROM reinforcements WHERE memory_id = ? AND source = ?", r.MemoryID, r.Source)
}
