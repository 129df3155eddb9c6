// Package store keeps Tacit's data in SQLite or PostgreSQL, with one set of
// queries for both. It takes only text that has passed through package privacy.
//
// [Open] a store, read through its methods, and write inside [Store.Write].
// A [Tx] has the same reading methods, and sees its own writes.
//
// # Queries
//
// Queries use ? for their arguments and times are microseconds since 1970.
// What differs between the two databases is in dialect.go and in the search index.
package store

import (
	"context"
	"database/sql"
	"errors"
	"strings"
	"time"
)

// DefaultLockWait is how long a store waits for another writer, unless the context ends first.
const DefaultLockWait = 15 * time.Second

// Options tune [Open]. The zero value suits a command.
type Options struct {
	// Durable syncs each SQLite commit to disk. A server needs that; a hook can
	// do without, because the transcript replays what a power cut loses.
	Durable  bool
	LockWait time.Duration
	// Brief suits a process that lives for milliseconds, to which fresh memory is dearer than reading a page again.
	Brief bool
}

// A Store is safe for concurrent use, also by several processes.
type Store struct {
	Reader
	db      *sql.DB
	path    string // of a SQLite file
	options Options
	writer  chan struct{} // queues this process's SQLite writers, so that they need not poll
}

// Open opens the store at a file path or a postgres:// URL, creating or migrating it as needed.
func Open(ctx context.Context, location string, options Options) (*Store, error) {
	if options.LockWait == 0 {
		options.LockWait = DefaultLockWait
	}
	s := &Store{options: options, writer: make(chan struct{}, 1)}
	var err error
	if IsPostgres(location) {
		s.dialect = postgres
		s.db, err = openPostgres(location)
	} else {
		s.path = location
		s.db, err = openSQLite(location, options)
	}
	if err != nil {
		return nil, explain(err)
	}
	s.conn = s.db
	if err := s.whileLocked(ctx, func() error { return s.migrate(ctx) }); err != nil {
		return nil, errors.Join(err, s.db.Close())
	}
	return s, nil
}

// IsPostgres reports whether location names a PostgreSQL database rather than a file.
func IsPostgres(location string) bool {
	return strings.HasPrefix(location, "postgres://") || strings.HasPrefix(location, "postgresql://")
}

// Path returns the SQLite file, or "" for PostgreSQL.
func (s *Store) Path() string { return s.path }

// Close releases the store.
func (s *Store) Close() error { return explain(s.db.Close()) }

// Ping reports whether the database answers.
func (s *Store) Ping(ctx context.Context) error { return explain(s.db.PingContext(ctx)) }

// A Tx is a transaction in progress. It is not safe for concurrent use.
type Tx struct {
	Reader
	purge        bool
	purgeBackups bool
}

// Write runs change in one transaction, and commits it unless change fails.
// change may run again after a conflict, so it must start from scratch each time.
func (s *Store) Write(ctx context.Context, change func(*Tx) error) error {
	if s.dialect == sqlite {
		select {
		case s.writer <- struct{}{}:
			defer func() { <-s.writer }()
		case <-ctx.Done():
			return errors.Join(ErrLocked, ctx.Err())
		}
	}
	var tx *Tx
	err := s.whileLocked(ctx, func() error {
		sqlTx, err := s.db.BeginTx(ctx, nil)
		if err != nil {
			return explain(err)
		}
		defer sqlTx.Rollback() //nolint:errcheck // a no-op after the commit
		tx = &Tx{Reader: Reader{conn: sqlTx, dialect: s.dialect}}
		if err := change(tx); err != nil {
			return err
		}
		if err := tx.notePurge(ctx); err != nil {
			return err
		}
		return explain(sqlTx.Commit())
	})
	if err == nil && tx.purge {
		return s.FinishPurge(ctx)
	}
	return err
}

// whileLocked repeats attempt for as long as another writer is in its way.
func (s *Store) whileLocked(ctx context.Context, attempt func() error) error {
	giveUp := time.Now().Add(s.options.LockWait)
	var locked error
	for {
		err := attempt()
		if locked != nil && err != nil && ctx.Err() != nil {
			return locked
		}
		if !errors.Is(err, ErrLocked) || time.Now().After(giveUp) {
			return err
		}
		locked = err
		time.Sleep(lockPoll)
	}
}

const lockPoll = 200 * time.Microsecond
