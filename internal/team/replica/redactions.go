package replica

import (
	"context"
	"maps"
	"slices"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/store"
)

// Erasing a memory redacts those that quote it, as a note's kept turn does.
// A redaction goes as far as its erasure, and is undone when the erased memory comes back.

// localRedactions returns the fields that were redacted by an erasure which the link's remote does not hear of.
func localRedactions(versions memory.Versions, b base, link store.Link) []memory.Field {
	return slices.DeleteFunc(versions.Ahead(b.Versions), func(f memory.Field) bool {
		v := versions[f]
		return !v.Redacts || !link.ReadOnly && v.MadeAt >= link.Since.UnixMicro()
	})
}

// RefetchRedacted has a pull from the start undo a link's local redactions. It returns how many memories have any.
func RefetchRedacted(ctx context.Context, tx *store.Tx, link store.Link) (n int, err error) {
	redacted, err := tx.Redacted(ctx, link.ProjectID)
	if err != nil {
		return 0, err
	}
	for id, versions := range redacted {
		known, err := tx.Copy(ctx, link.Remote, id)
		if err != nil {
			return 0, err
		}
		if !known.Shared || len(localRedactions(versions, baseOf(known), link)) == 0 {
			continue
		}
		if err := tx.DeleteCopy(ctx, known); err != nil {
			return 0, err
		}
		n++
	}
	return n, nil
}

// unredacted returns the client's copy with the server's value in place of each local redaction that gives way:
// all where nothing is known of the server's copy, and else those of the fields that the server has changed.
func unredacted(client, server store.Versioned, known store.Copy, link store.Link) store.Versioned {
	b := baseOf(known)
	fields := localRedactions(client.Versions, b, link)
	if known.Shared {
		fields = slices.DeleteFunc(fields, func(f memory.Field) bool { return server.Versions[f].Number <= b.Versions[f].Number })
	}
	client.Memory, client.Versions = client.With(server.Memory, fields...), maps.Clone(client.Versions)
	for _, f := range fields {
		delete(client.Versions, f)
	}
	return client
}
