package replica

import (
	"maps"
	"slices"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/store"
)

// Merge combines the server's copy of a memory with a client's. Each field comes from the copy that has its higher version,
// so merging a copy again, or an older one, changes nothing.
//
// Copies can differ at equal versions, mostly where one was changed by a release that kept none.
// There base, which both descend from, decides as in protocol 1. It may be nil.
func Merge(base *Fingerprint, server, client store.Versioned) store.Versioned {
	server.Files, client.Files = SharedFiles(server.Files), SharedFiles(client.Files)
	merged := store.Versioned{Memory: server.Memory, Versions: memory.Versions{}}
	maps.Copy(merged.Versions, server.Versions)
	newer := client.Versions.Ahead(server.Versions)
	for _, f := range newer {
		merged.Versions[f] = client.Versions[f]
	}
	tied := slices.DeleteFunc(server.Values().Changed(client.Values()), func(f memory.Field) bool {
		return server.Versions[f].Number != client.Versions[f].Number
	})
	merged.Memory = merged.With(client.Memory, append(newer, clientWins(base, server.Memory, client.Memory, tied)...)...).Classified()
	if sameSet(merged.Tags, client.Tags) && !sameSet(merged.Tags, server.Tags) {
		merged.Tags = client.Tags // in the order that they were given
	}
	if client.UpdatedAt.After(merged.UpdatedAt) {
		merged.UpdatedAt = client.UpdatedAt
	}
	merged.Versions = merged.Versions.Trimmed()
	return merged
}

// clientWins returns those of the fields that differ at equal versions in which the client's value is to stand.
func clientWins(base *Fingerprint, server, client memory.Memory, tied []memory.Field) []memory.Field {
	if len(tied) == 0 {
		return nil
	}
	var (
		settled            = releasedValues(mergeUnversioned(base, server, client))
		theirs, ours       = releasedValues(server), releasedValues(client)
		guessedOnTheServer = isGuessed(server)
		guessedOnTheClient = isGuessed(client)
	)
	return slices.DeleteFunc(tied, func(f memory.Field) bool {
		switch {
		case theirs[f] != ours[f]:
			return settled[f] != ours[f]
		case f == memory.FieldForm && (server.Vouched || server.Pinned): // it reads as a note, whatever it is
			return false
		}
		// They differ in something that protocol 1 loses, and the copy that still has it is right.
		return !guessedOnTheServer(f) || guessedOnTheClient(f)
	})
}

// isGuessed returns a test of whether a field is just what a peer of protocol 1 would have left of it.
func isGuessed(m memory.Memory) func(memory.Field) bool {
	known := m.Values().Changed(asReleased(m).Values())
	return func(f memory.Field) bool { return !slices.Contains(known, f) }
}

func sameSet(a, b []string) bool {
	return slices.Equal(slices.Sorted(slices.Values(a)), slices.Sorted(slices.Values(b)))
}
