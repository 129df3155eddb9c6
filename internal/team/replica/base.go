package replica

import (
	"encoding/json"
	"maps"
	"slices"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/store"
)

// A base is a memory as a client last knew the server to hold it. It holds no text.
// One that was noted under protocol 1 has only the fingerprint.
type base struct {
	Fingerprint
	Digests  memory.Values   `json:"digests,omitempty"`
	Versions memory.Versions `json:"versions,omitempty"`
}

func newBase(m store.Versioned) base {
	return base{Fingerprint: FingerprintOf(m.Memory), Digests: digests(m.Memory), Versions: maps.Clone(m.Versions)}
}

// after returns the base once the server has taken a memory but for some fields.
func (b base) after(m store.Versioned, omitted []memory.Field) base {
	next := newBase(m)
	for _, f := range omitted {
		next.Versions[f] = b.Versions[f]
		delete(next.Digests, f)
		if digest, ok := b.Digests[f]; ok {
			next.Digests[f] = digest
		}
	}
	return next
}

func (b base) encode() string {
	encoded, _ := json.Marshal(b) // its importance was checked, and nothing else can fail
	return string(encoded)
}

func digests(m memory.Memory) memory.Values {
	values := releasedValues(m)
	for f, value := range values {
		if len(value) > memory.ShortIDLength {
			values[f] = memory.ShortID(memory.DeriveID(value))
		}
	}
	return values
}

// baseOf returns a copy's base, or the zero value if the server is not known to hold the memory.
func baseOf(known store.Copy) base {
	var b base
	if json.Unmarshal([]byte(known.Base), &b) != nil {
		return base{}
	}
	return b
}

func (b base) fingerprint() *Fingerprint {
	if b.Text == "" {
		return nil
	}
	return &b.Fingerprint
}

// changedIn returns the fields in which a memory differs from the base, as far as the base can tell.
func (b base) changedIn(m memory.Memory) []memory.Field {
	if b.Digests == nil {
		return nil
	}
	return b.Digests.Changed(digests(m))
}

// rebase returns a descendant of the base with versions that say so. They do already, unless they
// were lost: as when capture withdraws a memory and stores it anew, or a server that kept none is upgraded.
func (b base) rebase(m store.Versioned) store.Versioned {
	versions := memory.Versions{}
	maps.Copy(versions, m.Versions)
	for _, f := range b.Versions.Ahead(m.Versions) {
		versions[f] = b.Versions[f]
	}
	for _, f := range b.changedIn(m.Memory) {
		if versions[f].Number == b.Versions[f].Number {
			versions[f] = memory.Version{Number: versions[f].Number + 1}
		}
	}
	return store.Versioned{Memory: m.Memory, Versions: versions.Trimmed()}
}

// inferVersions gives versions to a memory from a server of protocol 1, which keeps none, by taking it for an edit of the base.
func (b base) inferVersions(m memory.Memory, own store.Versioned) store.Versioned {
	m = completed(m, own.Memory)
	if b.Digests == nil { // at equal versions the fingerprints decide
		return store.Versioned{Memory: m, Versions: own.Versions}
	}
	changed := b.changedIn(m)
	if slices.Contains(changed, memory.FieldContent) && m.Vouched {
		m.WrittenBy, changed = memory.ByUser, append(changed, memory.FieldWriter)
	}
	versions := b.Versions.Advanced(changed, m, memory.Version{})
	for _, f := range changed {
		if b.Versions[f].Number > m.UpdatedAt.UnixMicro() { // an earlier push has arrived after the one that took it back
			delete(versions, f)
		}
	}
	return store.Versioned{Memory: m, Versions: versions}
}
