package store

import "context"

// IndexAsVersion1 gives a memory a document of the first analysis, in a store that has no record of its index's version.
func (tx *Tx) IndexAsVersion1(ctx context.Context, id, document string) error {
	old, err := tx.indexEntry(ctx, id)
	if err != nil {
		return err
	}
	if err := tx.rewriteEntry(ctx, old, indexed{projectID: old.projectID, terms: document}); err != nil {
		return err
	}
	return tx.run(ctx, "DELETE FROM meta WHERE name = ?", metaIndex)
}
