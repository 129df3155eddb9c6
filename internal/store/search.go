package store

import "context"

// index adds a memory to SQLite's search table. PostgreSQL indexes the terms column by itself.
func (tx *Tx) index(ctx context.Context, entry indexed) error {
	if tx.dialect == postgres {
		return nil
	}
	return tx.run(ctx, "INSERT INTO search (rowid, terms) VALUES (?, ?)", entry.num, entry.terms)
}

// unindex takes out exactly what index put in.
func (tx *Tx) unindex(ctx context.Context, entry indexed) error {
	if tx.dialect == postgres {
		return nil
	}
	return tx.run(ctx, "INSERT INTO search (search, rowid, terms) VALUES ('delete', ?, ?)", entry.num, entry.terms)
}
