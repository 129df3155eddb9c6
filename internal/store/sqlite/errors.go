package sqlite

import (
	"database/sql/driver"
	"errors"
	"io/fs"
	"syscall"

	modernc "modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"

	"github.com/tacit/tacit/internal/store/dberr"
)

// CauseOf classifies an error of SQLite, or of the files beside it. It returns "" for any other.
func CauseOf(err error) dberr.Cause {
	if e, ok := errors.AsType[*modernc.Error](err); ok {
		return causeOfCode(e.Code())
	}
	switch {
	case errors.Is(err, fs.ErrPermission), errors.Is(err, syscall.EROFS):
		return dberr.ReadOnly
	case errors.Is(err, syscall.ENOSPC):
		return dberr.Full
	case errors.Is(err, driver.ErrBadConn):
		return dberr.Unavailable
	}
	return ""
}

func causeOfCode(code int) dberr.Cause {
	switch code {
	case codes.SQLITE_CONSTRAINT_UNIQUE, codes.SQLITE_CONSTRAINT_PRIMARYKEY:
		return dberr.Conflict
	case codes.SQLITE_IOERR_WRITE, codes.SQLITE_IOERR_SHMSIZE: // how a quota or a file-size limit shows
		return dberr.Full
	}
	switch code & 0xff {
	case codes.SQLITE_BUSY, codes.SQLITE_LOCKED, codes.SQLITE_PROTOCOL:
		return dberr.Locked
	case codes.SQLITE_READONLY, codes.SQLITE_PERM:
		return dberr.ReadOnly
	case codes.SQLITE_FULL:
		return dberr.Full
	case codes.SQLITE_CORRUPT, codes.SQLITE_NOTADB:
		return dberr.Corrupt
	case codes.SQLITE_CANTOPEN, codes.SQLITE_IOERR:
		return dberr.Unavailable
	}
	return ""
}
