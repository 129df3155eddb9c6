package replica

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/privacy"
	"github.com/tacit/tacit/internal/retain"
	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/internal/text"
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
	m.ID, m.Project, m.TurnID, m.Stale, m.Files = c.ID, "", privacy.Mask(m.TurnID), "", SharedFiles(m.Files)
	if c.Detail != nil {
		detail, err := admitDetail(*c.Detail)
		if err != nil {
			return c, err
		}
		c.Detail = &detail
		m.Type, m.Cues, m.Unnoted = cmp.Or(detail.Type, m.Type), detail.Cues, detail.Unnoted
	}
	m.CreatedAt, m.UpdatedAt = m.CreatedAt.UTC().Truncate(time.Microsecond), m.UpdatedAt.UTC().Truncate(time.Microsecond)
	if m.SupersededBy != "" && !isUUID(m.SupersededBy) || m.KeptTurnID != "" && !isUUID(m.KeptTurnID) {
		return c, memory.InvalidError("superseded_by and kept_turn_id must be UUIDs in lower case")
	}
	clean, err := retain.Prepare(m, now)
	admitted := clean.Value()
	admitted.Importance = m.Importance // to Prepare, 0 means "not given"
	if c.Detail == nil {
		admitted = asReleased(admitted)
	}
	c.Memory = &admitted
	return c, err
}

// admitDetail drops the versions of fields that only a later release knows.
func admitDetail(d Detail) (Detail, error) {
	const highest = 1 << 60
	known, versions := memory.Memory{}.Values(), memory.Versions{}
	for f, version := range d.Versions {
		if version.Number < 0 || version.Number > highest || len(version.By) > retain.MaxLabelBytes {
			return d, memory.InvalidError("a version must be between 0 and 2^60, and its name may have 1000 bytes")
		}
		if _, ok := known[f]; ok || f.IsTag() {
			versions[f] = memory.Version{Number: version.Number, By: text.OneLine(privacy.Mask(version.By))}
		}
	}
	d.Versions = versions.Trimmed()
	return d, nil
}

// changeOf returns the change that stores a memory, in a form that peers of every protocol read.
func changeOf(m store.Versioned) Change {
	detail := Detail{Versions: memory.Versions{}, Type: m.Type, Cues: m.Cues, Unnoted: m.Unnoted}
	for f, version := range m.Versions {
		version.MadeAt, version.Redacts = 0, false
		detail.Versions[f] = version
	}
	m.Type = m.Type.Released()
	return Change{ID: m.ID, Kind: store.ChangeStored, Memory: &m.Memory, Detail: &detail}
}

// versioned returns the memory of a change that has passed [Admit], with versions of its own.
func (c Change) versioned() store.Versioned {
	m := store.Versioned{Memory: *c.Memory}
	if c.Detail != nil {
		m.Versions = maps.Clone(c.Detail.Versions)
	}
	return m
}

func isUUID(id string) bool {
	parsed, err := uuid.Parse(id)
	return err == nil && parsed.String() == id
}
