// Package store keeps Tacit's data in SQLite or PostgreSQL, with one set of
// queries for both. It takes only text that has passed through package privacy.
//
// [Open] a store, read through its methods, and write inside [Store.Write].
// A [Tx] has the same reading methods, and sees its own writes.
//
// # Queries
//
// Queries use ? for their arguments and times are microseconds since 1970.
// What differs between the two databases' SQL is in dialect.go and in the search index.
// Their drivers are in the packages sqlite and postgres.
// SQLite plans a query without its arguments, so one that wants a partial index spells out the index's condition.
package store

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"os"
	"time"

	sqlitefile "github.com/tacit/tacit/internal/store/sqlite"
)

// DefaultLockWait is how long a store waits for another writer, unless the context ends first.
const DefaultLockWait = 15 * time.Second

// Options tune [Open]. The zero value suits a command.
type Options struct {
	// Durable syncs each SQLite commit to disk. A server needs that; a hook can
	// do without, because the transcript replays what a power cut loses.
	Durable  bool
	LockWait time.Duration
	// ShortLived suits a process that lives for milliseconds: it keeps SQLite's page cache small.
	ShortLived bool
}

// A Store is safe for concurrent use, also by several processes.
type Store struct {
	Reader
	db      *sql.DB
	path    string // of a SQLite file
	options Options
	dryRun  bool
	writer  chan struct{} // queues this process's SQLite writers, so that they need not poll

	lockHeld *time.Duration // in this time slice; set only in a [Store.Paced] job
}

// Open opens the store in a SQLite file, creating or migrating it as needed.
func Open(ctx context.Context, path string, options Options) (*Store, error) {
	s := &Store{Reader: Reader{dialect: sqlite, causeOf: sqlitefile.CauseOf}, path: path}
	db, err := sqlitefile.Open(path, sqlitefile.Options{Durable: options.Durable, SmallCache: options.ShortLived})
	if err != nil {
		return nil, s.mapError(err)
	}
	return s.start(ctx, db, options)
}

// OnPostgres is [Open] for package postgres, which brings the connection and classifies its errors. The store owns db.
func OnPostgres(ctx context.Context, db *sql.DB, causeOf func(error) Error, options Options) (*Store, error) {
	s := &Store{Reader: Reader{dialect: postgres, causeOf: causeOf}}
	return s.start(ctx, db, options)
}

func (s *Store) start(ctx context.Context, db *sql.DB, options Options) (*Store, error) {
	options.LockWait = cmp.Or(options.LockWait, DefaultLockWait)
	s.db, s.conn, s.options, s.writer = db, db, options, make(chan struct{}, 1)
	s.cache = &indexCache{wanted: make(chan struct{}, 1)}
	if err := s.whileLocked(ctx, func() error { return s.migrate(ctx) }); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return s, nil
}

// Path returns the SQLite file, or "" for PostgreSQL.
func (s *Store) Path() string { return s.path }

// Close releases the store.
func (s *Store) Close() error { return s.mapError(s.db.Close()) }

// maxIdleWAL bounds the log that [Store.CloseForExit] leaves: the next process has to read it all.
const maxIdleWAL = 512 << 10

// CloseForExit is Close for a process that is about to exit. It spares a hook the
// closing checkpoint and its syncs until the write-ahead log has grown.
func (s *Store) CloseForExit() error {
	if info, err := os.Stat(s.path + "-wal"); err == nil && info.Size() < maxIdleWAL {
		return nil
	}
	return s.Close()
}

// Ping reports whether the database answers.
func (s *Store) Ping(ctx context.Context) error { return s.mapError(s.db.PingContext(ctx)) }

// A Tx is a transaction in progress. It is not safe for concurrent use.
type Tx struct {
	Reader
	purge        bool
	purgeBackups bool
	locked       []int64 // the projects whose locks it holds
	local        bool    // see [Tx.KeepLocal]
	redacting    bool    // see [Tx.PutRedacted]
	lastRevision Revision
}

type transaction interface {
	connection
	Commit() error
	Rollback() error
}

func (s *Store) begin(ctx context.Context) (transaction, error) {
	if s.dialect == sqlite {
		return sqlitefile.Begin(ctx, s.db)
	}
	return s.db.BeginTx(ctx, nil)
}

// unwritten is what a transaction gathers, to do its work in fewer statements.
type unwritten struct {
	// The entries for PostgreSQL's table search. FTS5 gathers its own.
	nums   []int64
	tokens []string

	projects []*heldProject
	expected []Expected
}

// flush writes all that is unwritten.
func (r Reader) flush(ctx context.Context) error { return cmp.Or(r.writeIndex(ctx), r.writeHeld(ctx)) }

func (s *Store) newTx(sqlTx transaction) *Tx {
	tx := &Tx{Reader: s.Reader}
	tx.conn, tx.cache, tx.unwritten = sqlTx, nil, &unwritten{}
	if s.cache.on.Load() {
		tx.cache, tx.own = s.cache, &ownChanges{projects: map[int64]indexState{}, entries: map[int64]indexed{}}
	}
	return tx
}

// Write runs change in one transaction, and commits it unless change fails.
// change may run again after a conflict, so it must start from scratch each time.
func (s *Store) Write(ctx context.Context, change func(*Tx) error) error {
	return s.write(ctx, ctx, change)
}

// TryWrite is [Store.Write] that waits only so long for another writer.
func (s *Store) TryWrite(ctx context.Context, wait time.Duration, change func(*Tx) error) error {
	waiting, cancel := context.WithTimeout(ctx, wait)
	defer cancel()
	if s.dialect == postgres { // it waits inside the statements
		ctx = waiting
	}
	err := s.write(ctx, waiting, change)
	if err != nil && ctx.Err() != nil {
		return errors.Join(ErrLocked, err)
	}
	return err
}

// write stops waiting for its turn when waiting ends, and stops working when ctx does.
func (s *Store) write(ctx, waiting context.Context, change func(*Tx) error) error {
	if s.dryRun {
		return s.writeInDryRun(ctx, change)
	}
	if s.dialect == sqlite {
		select {
		case s.writer <- struct{}{}:
			defer func() { <-s.writer }()
		case <-waiting.Done():
			return errors.Join(ErrLocked, waiting.Err())
		}
	}
	var (
		tx    *Tx
		began time.Time
	)
	err := s.whileLocked(waiting, func() error {
		began = time.Now()
		sqlTx, err := s.begin(ctx)
		if err != nil {
			return s.mapError(err)
		}
		defer sqlTx.Rollback() //nolint:errcheck // a no-op after the commit
		tx = s.newTx(sqlTx)
		if err := change(tx); err != nil {
			return err
		}
		if err := cmp.Or(tx.flush(ctx), tx.notePurge(ctx)); err != nil {
			return err
		}
		return s.mapError(sqlTx.Commit())
	})
	if err != nil {
		return err
	}
	s.refreshCache(ctx, tx.own)
	switch {
	case s.lockHeld != nil:
		s.yieldLock(time.Since(began))
	case tx.purge:
		return s.FinishPurge(ctx)
	}
	return nil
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
		if !errors.Is(err, ErrLocked) || time.Now().After(giveUp) || ctx.Err() != nil {
			return err
		}
		locked = err
		time.Sleep(lockPoll)
	}
}

const lockPoll = 200 * time.Microsecond
