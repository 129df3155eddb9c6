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

// IsCached reports whether the corpus is answered from memory.
func (c Corpus) IsCached() bool { return c.cached != nil }

// Uncached returns the corpus as the database answers it.
func (c Corpus) Uncached() Corpus {
	c.cached = nil
	return c
}
