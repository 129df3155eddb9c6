package retain

import (
	"context"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/store"
)

// A verdict is how a new memory stands to those already stored.
type verdict struct {
	known      *memory.Memory // says the same
	replaces   []rival        // earlier, and contradicted by it
	replacedBy *rival         // later, and contradicts it
}

// A rival is a stored memory that cannot be true together with the new one.
type rival struct {
	memory.Memory
	decision Decision
}

func decide(ctx context.Context, r store.Reader, m memory.Memory) (verdict, error) {
	return decideExactly(ctx, r, m)
}

func decideExactly(ctx context.Context, r store.Reader, m memory.Memory) (verdict, error) {
	same, err := r.MemoriesByHash(ctx, projectScope(m), memory.ContentHash(m.Content))
	for _, other := range same {
		if other.Live() && other.ID != m.ID && (m.TurnID == "" || m.TurnID != other.TurnID) {
			return verdict{known: &other}, nil
		}
	}
	return verdict{}, err
}

func projectScope(m memory.Memory) store.Scope { return store.Scope{ProjectIDs: []int64{m.ProjectID}} }
