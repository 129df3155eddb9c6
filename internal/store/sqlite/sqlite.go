// Package sqlite connects to a SQLite file, and does what only a file needs. It knows nothing of Tacit's tables.
package sqlite

import (
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	modernc "modernc.org/sqlite"
)

// Options tune [Open].
type Options struct {
	Durable    bool // sync each commit to disk
	SmallCache bool // for a process so short that reading a page again is cheaper than allocating memory for it
}

// Open connects to the file at path, which it creates owner-only if there is none.
func Open(path string, options Options) (*sql.DB, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	if err := createOwnerOnly(path); err != nil {
		return nil, fmt.Errorf("create the database: %w", err)
	}
	synchronous := "NORMAL"
	if options.Durable {
		synchronous = "FULL"
	}
	// The busy timeout is short because the caller does the waiting, and heeds the context.
	location := url.URL{
		Scheme:   "file",
		Path:     "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"),
		RawQuery: "_txlock=immediate&_pragma=busy_timeout(3)&_pragma=secure_delete(1)&_pragma=synchronous(" + synchronous + ")",
	}
	if options.SmallCache {
		location.RawQuery += "&_pragma=cache_size(24)&_pragma=cache_spill(2000)"
	}
	connector, err := modernc.NewConnector(location.String())
	if err != nil {
		return nil, err
	}
	db := sql.OpenDB(compileOnce{connector})
	const connections = 8
	db.SetMaxOpenConns(connections)
	db.SetMaxIdleConns(connections)
	return db, nil
}

// createOwnerOnly makes the file before SQLite does; its log and index take the same mode.
func createOwnerOnly(path string) error {
	if _, err := os.Stat(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL, 0o600)
	if errors.Is(err, fs.ErrExist) {
		return nil
	}
	if err != nil {
		return err
	}
	return file.Close()
}
