package replica

import (
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/privacy"
	"github.com/tacit/tacit/internal/retain"
	"github.com/tacit/tacit/internal/store"
)

// onThisMachine reports whether a path is absolute on any system, or leads out of its repository.
func onThisMachine(path string) bool {
	return path != "" && strings.ContainsRune(`/\~`, rune(path[0])) || strings.HasPrefix(path, "../") ||
		len(path) > 2 && path[1] == ':' && (path[2] == '/' || path[2] == '\\')
}

// SharedFiles returns the files that are inside the repository, and never nil.
func SharedFiles(files []string) []string {
	return slices.DeleteFunc(append([]string{}, files...), onThisMachine)
}

// Outgoing returns a memory as it may leave a store: scrubbed again, and without the paths of this machine.
func Outgoing(m memory.Memory) memory.Memory {
	m.Files, m.Stale = SharedFiles(m.Files), ""
	return new(privacy.Scrubber).Memory(m).Value()
}

// Admit checks a change that has arrived, and returns it scrubbed. A refusal is a [memory.InvalidError].
func Admit(c Change, now time.Time) (Change, error) {
	switch {
	case !isUUID(c.ID):
		return c, memory.InvalidError("the id must be a UUID in lower case")
	case c.Kind == store.ChangeErased || c.Kind == store.ChangeWithdrawn:
		return Change{ID: c.ID, Kind: c.Kind}, nil
	case c.Kind != store.ChangeStored || c.Memory == nil:
		return c, memory.InvalidError("a change must be erased, withdrawn, or stored with its memory")
	}
	m := *c.Memory
	m.ID, m.Project, m.TurnID, m.Stale = c.ID, "", privacy.Mask(m.TurnID), ""
	m.CreatedAt, m.UpdatedAt = m.CreatedAt.UTC().Truncate(time.Microsecond), m.UpdatedAt.UTC().Truncate(time.Microsecond)
	if m.SupersededBy != "" && !isUUID(m.SupersededBy) {
		return c, memory.InvalidError("superseded_by must be a UUID in lower case")
	}
	clean, err := retain.Prepare(m, now)
	admitted := clean.Value()
	admitted.Importance = m.Importance // to Prepare, 0 means "not given"
	c.Memory = &admitted
	return c, err
}

func isUUID(id string) bool {
	parsed, err := uuid.Parse(id)
	return err == nil && parsed.String() == id
}
