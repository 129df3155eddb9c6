package sqlite

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
)

// A Tx is a write transaction. It does the job of [sql.Tx], which starts a goroutine for each
// query to watch its context: waking a thread for that costs as much as a small query does.
// It is not safe for concurrent use.
type Tx struct {
	conn  *sql.Conn
	ended func() error // says why, once the context of [Begin] has ended
}

// Begin takes the write lock. Once ctx has ended, the transaction can only be rolled back.
func Begin(ctx context.Context, db *sql.DB) (*Tx, error) {
	conn, err := db.Conn(ctx)
	if err != nil {
		return nil, err
	}
	tx := &Tx{conn, ctx.Err}
	if err := tx.control("BEGIN IMMEDIATE"); err != nil {
		return nil, errors.Join(err, conn.Close())
	}
	return tx, nil
}

// control runs a statement that must not be interrupted, or nobody would know whether it took effect.
func (tx *Tx) control(statement string) error {
	_, err := tx.conn.ExecContext(context.Background(), statement)
	return err
}

// ExecContext runs a statement.
func (tx *Tx) ExecContext(ctx context.Context, query string, args ...any) (sql.Result, error) {
	// SQLite rolls back when a write is interrupted, and would commit each later one by itself.
	if err := tx.ended(); err != nil {
		return nil, err
	}
	return tx.conn.ExecContext(ctx, query, args...)
}

// QueryContext runs a query, whose rows must be closed before the transaction ends.
func (tx *Tx) QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error) {
	if err := tx.ended(); err != nil {
		return nil, err
	}
	return tx.conn.QueryContext(ctx, query, args...)
}

// Commit ends the transaction. If it fails, [Tx.Rollback] is still due.
func (tx *Tx) Commit() error {
	if err := tx.ended(); err != nil {
		return err
	}
	if err := tx.control("COMMIT"); err != nil {
		return err
	}
	return tx.conn.Close()
}

// Rollback undoes the transaction, unless it has ended.
func (tx *Tx) Rollback() error {
	if err := tx.control("ROLLBACK"); err != nil {
		_ = tx.conn.Raw(func(any) error { return driver.ErrBadConn }) // closes a connection that may still hold the lock
		return err
	}
	return tx.conn.Close()
}
