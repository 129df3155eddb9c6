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

	"github.com/tacit/tacit/internal/store/dberr"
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
	if err := ensureFile(path); err != nil {
		return nil, err
	}
	synchronous := "NORMAL"
	if options.Durable {
		synchronous = "FULL"
	}
	// The busy timeout is short because the caller does the waiting, and heeds the context.
	query := "_txlock=immediate&_pragma=busy_timeout(3)&_pragma=secure_delete(1)&_pragma=synchronous(" + synchronous + ")"
	if options.SmallCache {
		query += "&_pragma=cache_size(24)&_pragma=cache_spill(2000)"
	}
	connector, err := modernc.NewConnector(uri(path, query))
	if err != nil {
		return nil, err
	}
	db := sql.OpenDB(compileOnce{connector})
	const connections = 8
	db.SetMaxOpenConns(connections)
	db.SetMaxIdleConns(connections)
	return db, nil
}

func uri(absolutePath, query string) string {
	return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(absolutePath), "/"), RawQuery: query}).String()
}

// To SQLite an empty file is a new database. This file beside it tells that from one that has lost its content.
const createdSuffix = ".created"

// MarkCreated notes that the database at path has content, so that [Open] refuses it should it ever be empty.
func MarkCreated(path string) error { return os.WriteFile(path+createdSuffix, nil, 0o600) }

func ensureFile(path string) error {
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		if err := create(path); err != nil {
			return fmt.Errorf("create the database: %w", err)
		}
		return nil
	}
	if err != nil || info.Size() > 0 {
		return err
	}
	_, markErr := os.Stat(path + createdSuffix)
	log, logErr := os.Stat(path + "-wal")
	wasCreated := markErr == nil || logErr == nil && log.Size() > 0
	if !wasCreated {
		return nil
	}
	if info, err := os.Stat(path); err != nil || info.Size() > 0 { // another process has just created it
		return err
	}
	return fmt.Errorf("%w: the file is empty, but it held data", dberr.Corrupt)
}

// create makes the file before SQLite does, so that it is owner-only; its log and index take the same mode.
func create(path string) error {
	// What a deleted database has left beside it is no evidence about this one.
	_ = os.Remove(path + createdSuffix)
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
