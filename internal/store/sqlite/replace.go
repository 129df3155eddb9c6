package sqlite

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"

	modernc "modernc.org/sqlite"

	"github.com/tacit/tacit/internal/store/dberr"
)

// Replace gives the database at path the content of the one at source, in one transaction. Unlike
// renaming a file, that is safe while other processes have it open, and they see the new content.
// The old content may be damaged. prepare runs first, with other writers kept out, and may still change source.
func Replace(ctx context.Context, path, source string, prepare func() error) error {
	// SQLite would delete the write-ahead log of an empty file on opening it.
	if info, err := os.Stat(path); err != nil || info.Size() > 0 {
		prepared := false
		err := overwrite(ctx, path, source, func() error {
			prepared = true
			return prepare()
		})
		if prepared || CauseOf(err) != dberr.Corrupt {
			return err
		}
	}
	// Without a header no process can open the file, so none is writing. Any sound first page lets SQLite in.
	if err := prepare(); err != nil {
		return err
	}
	if err := copyFirstPage(path, source); err != nil {
		return err
	}
	return overwrite(ctx, path, source, func() error { return nil })
}

type restorer interface {
	NewRestore(source string) (*modernc.Backup, error)
}

// overwrite uses SQLite's backup interface. writable_schema makes SQLite accept a file that is cut short.
func overwrite(ctx context.Context, path, source string, prepare func() error) (err error) {
	path, pathErr := filepath.Abs(path)
	source, sourceErr := filepath.Abs(source)
	connector, err := modernc.NewConnector(uri(path, "_pragma=busy_timeout(15000)&_pragma=writable_schema(1)"))
	if err := errors.Join(pathErr, sourceErr, err); err != nil {
		return err
	}
	conn, err := connector.Connect(ctx)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, conn.Close()) }()
	target, ok := conn.(restorer)
	if !ok {
		return errors.ErrUnsupported
	}
	copying, err := target.NewRestore(uri(source, "_pragma=busy_timeout(15000)"))
	if err != nil {
		return err
	}
	_, err = copying.Step(0) // takes the write lock
	if err == nil {
		err = prepare()
	}
	if err == nil {
		_, err = copying.Step(-1)
	}
	return cmp.Or(err, copying.Finish())
}

func copyFirstPage(path, source string) error {
	from, err := os.Open(source)
	if err != nil {
		return err
	}
	defer from.Close()
	to, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	_, err = io.CopyN(to, from, pageSize)
	return errors.Join(err, to.Close())
}
