package store

import (
	"database/sql/driver"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"strings"
	"syscall"

	"github.com/jackc/pgx/v5/pgconn"
	sqlitedriver "modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"
)

// An Error is a cause that callers branch on, with [errors.Is].
type Error string

func (e Error) Error() string { return string(e) }

// The causes.
const (
	ErrNotFound    Error = "not found"
	ErrAmbiguous   Error = "more than one id starts that way"
	ErrConflict    Error = "it already exists"
	ErrLocked      Error = "the database is locked by another process"
	ErrReadOnly    Error = "the database is read-only"
	ErrFull        Error = "the disk is full"
	ErrCorrupt     Error = "the database is corrupt"
	ErrNewer       Error = "the database was written by a newer Tacit"
	ErrUnavailable Error = "the database is unavailable"
)

// explain puts one of our causes in front of a driver's error.
func explain(err error) error {
	if err == nil {
		return nil
	}
	if cause := causeOf(err); cause != "" {
		return fmt.Errorf("%w: %w", cause, err)
	}
	return err
}

func causeOf(err error) Error {
	if e, ok := errors.AsType[*sqlitedriver.Error](err); ok {
		return sqliteCause(e.Code())
	}
	if e, ok := errors.AsType[*pgconn.PgError](err); ok {
		return postgresCause(e.Code)
	}
	_, cannotConnect := errors.AsType[*pgconn.ConnectError](err)
	_, network := errors.AsType[*net.OpError](err)
	switch {
	case errors.Is(err, fs.ErrPermission), errors.Is(err, syscall.EROFS):
		return ErrReadOnly
	case errors.Is(err, syscall.ENOSPC):
		return ErrFull
	case cannotConnect, network, errors.Is(err, driver.ErrBadConn), errors.Is(err, io.ErrUnexpectedEOF),
		errors.Is(err, pgconn.ErrConnClosed):
		return ErrUnavailable
	}
	return ""
}

func sqliteCause(code int) Error {
	switch code {
	case codes.SQLITE_CONSTRAINT_UNIQUE, codes.SQLITE_CONSTRAINT_PRIMARYKEY:
		return ErrConflict
	case codes.SQLITE_IOERR_WRITE, codes.SQLITE_IOERR_SHMSIZE: // how a quota or a file-size limit shows
		return ErrFull
	}
	switch code & 0xff {
	case codes.SQLITE_BUSY, codes.SQLITE_LOCKED, codes.SQLITE_PROTOCOL:
		return ErrLocked
	case codes.SQLITE_READONLY, codes.SQLITE_PERM:
		return ErrReadOnly
	case codes.SQLITE_FULL:
		return ErrFull
	case codes.SQLITE_CORRUPT, codes.SQLITE_NOTADB:
		return ErrCorrupt
	case codes.SQLITE_CANTOPEN, codes.SQLITE_IOERR:
		return ErrUnavailable
	}
	return ""
}

func postgresCause(state string) Error {
	switch {
	case state == "23505":
		return ErrConflict
	case state == "40001", state == "40P01": // a serialisation failure or a deadlock: try again
		return ErrLocked
	case state == "25006":
		return ErrReadOnly
	case state == "53100":
		return ErrFull
	case strings.HasPrefix(state, "08"), strings.HasPrefix(state, "57P"), state == "53300":
		return ErrUnavailable
	}
	return ""
}
