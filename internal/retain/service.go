package retain

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/store"
)

// A Service does what people and agents ask of the memories, each request in one transaction unless it is a long job.
// It takes whole ids and checks no access: callers first find the memory in their scope.
// Refused input is a [memory.InvalidError].
type Service struct {
	Store *store.Store
	Actor string           // who is asking, for the history
	Now   func() time.Time // nil: the clock
	Local bool             // what it forgets stays on the remotes
	Step  string           // names the request in the history, for [Service.UndoStep]; empty: each gets a new name

	ByAgent   bool // an agent is asking, so nothing is vouched for
	Ungrouped bool // a review changes the drafts that it names, and not the rest of their groups

	Progress func(done, total int64) // if set, is told how far a long job has come
}

// ErrPersonsOnly refuses an agent what only a person may do.
const ErrPersonsOnly = memory.InvalidError("only the user can do this, in `tacit ui` or in a terminal outside the agent's session")

// checkActivation keeps an agent from putting into use what would pass for the user's word.
func (s Service) checkActivation(old, m memory.Memory) error {
	if s.ByAgent && old.Status != memory.StatusActive && m.Status == memory.StatusActive && (old.IsPersons() || old.Unsupported()) {
		return ErrPersonsOnly
	}
	return nil
}

func (s Service) now() time.Time {
	if s.Now == nil {
		return time.Now().UTC().Truncate(time.Microsecond)
	}
	return s.Now().UTC().Truncate(time.Microsecond)
}

// revision starts the history entries of one request.
func (s Service) revision(action store.Action) store.Revision {
	return store.Revision{At: s.now(), Action: action, Actor: s.Actor, Step: cmp.Or(s.Step, memory.NewID())}
}

func (s Service) withMemory(ctx context.Context, id string, change func(*store.Tx, memory.Memory) (memory.Memory, error)) (memory.Memory, error) {
	var changed memory.Memory
	err := s.Store.Write(ctx, func(tx *store.Tx) error {
		m, err := lockedMemory(ctx, tx, id)
		if err != nil {
			return fmt.Errorf("memory %q: %w", id, err)
		}
		changed, err = change(tx, m)
		return err
	})
	return changed, err
}
