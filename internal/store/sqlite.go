package store

import (
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	driver "modernc.org/sqlite"
)

// maxIdleWAL bounds the log that [Store.Leave] lets stand: the next process has to read it all.
const maxIdleWAL = 512 << 10

func openSQLite(path string, options Options) (*sql.DB, error) {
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
	// The busy timeout is short because whileLocked does the waiting, and heeds the context.
	location := url.URL{
		Scheme:   "file",
		Path:     "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"),
		RawQuery: "_txlock=immediate&_pragma=busy_timeout(3)&_pragma=secure_delete(1)&_pragma=synchronous(" + synchronous + ")",
	}
	if options.Brief {
		location.RawQuery += "&_pragma=cache_size(24)&_pragma=cache_spill(2000)"
	}
	connector, err := driver.NewConnector(location.String())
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

// Leave is Close for a process that is about to exit. It spares a hook the
// closing checkpoint and its syncs until the write-ahead log has grown.
func (s *Store) Leave() error {
	if info, err := os.Stat(s.path + "-wal"); err == nil && info.Size() < maxIdleWAL {
		return nil
	}
	return s.Close()
}
