// Package backup is the way back for a SQLite store, which is the only copy of memories that have outlived their transcripts.
//
// [Write] packs the store with its keys and settings, [Restore] puts such a file in the store's place, and [Salvage]
// rebuilds a damaged store from what can still be read. All three are safe while hooks and servers have the store open.
// The last two keep what they replace; [SetAside] lists those files.
package backup

import (
	"archive/zip"
	"bytes"
	"cmp"
	"compress/flate"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/tacit/tacit/internal/atomicfile"
	"github.com/tacit/tacit/internal/retain"
	"github.com/tacit/tacit/internal/store"
)

// Files says where the files are that a backup holds. Only the database has to exist.
type Files struct {
	Database, PrivateKey, VaultKey, Settings string
}

// The entries of a backup, which is a zip archive.
const (
	manifestEntry   = "tacit-backup.json"
	databaseEntry   = "tacit.db"
	privateKeyEntry = "private.key"
	vaultKeyEntry   = "vault.key"
	settingsEntry   = "config.json"
)

// A companion is a small file that goes with the database.
type companion struct{ entry, path string }

func (f Files) companions() []companion {
	return []companion{{privateKeyEntry, f.PrivateKey}, {vaultKeyEntry, f.VaultKey}, {settingsEntry, f.Settings}}
}

// A Manifest describes a backup.
type Manifest struct {
	Format    int       `json:"format"` // of the store
	CreatedAt time.Time `json:"created_at"`
	store.Totals
	Includes []string `json:"includes"` // the entries beside the database
}

// LacksVaultKey reports whether the backup has secrets that only a key kept elsewhere opens.
func (m Manifest) LacksVaultKey() bool {
	return m.Secrets > 0 && !slices.Contains(m.Includes, vaultKeyEntry)
}

// Write makes an owner-only backup at path. It replaces an earlier backup, but no other file, and not with a damaged store.
func Write(ctx context.Context, files Files, path string) (Manifest, error) {
	if err := checkDestination(path); err != nil {
		return Manifest{}, err
	}
	if _, err := os.Stat(files.Database); err != nil {
		return Manifest{}, fmt.Errorf("there is no store to back up: %w", err)
	}
	db, err := openFinished(ctx, files.Database)
	if err != nil {
		return Manifest{}, err
	}
	defer db.Close()
	return pack(ctx, db, files, path)
}

func checkDestination(path string) error {
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) || err == nil && info.Mode().IsRegular() && info.Size() == 0 {
		return nil
	}
	if err != nil {
		return err
	}
	if info.Mode().IsRegular() {
		if archive, err := zip.OpenReader(path); err == nil {
			defer archive.Close()
			if _, err := readManifest(archive); err == nil {
				return nil
			}
		}
	}
	return fmt.Errorf("%s exists and is not a Tacit backup: name a new file", path)
}

// openFinished opens a store and finishes any job in it, so that nothing half erased is copied.
func openFinished(ctx context.Context, path string) (*store.Store, error) {
	db, err := store.Open(ctx, path, store.Options{})
	if err != nil {
		return nil, err
	}
	if err := (retain.Service{Store: db}).FinishJob(ctx, time.Time{}); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return db, nil
}

func pack(ctx context.Context, db *store.Store, files Files, path string) (Manifest, error) {
	manifest := Manifest{Format: store.Version, CreatedAt: time.Now().UTC().Truncate(time.Second), Includes: []string{}}
	work, err := newWorkDir(files.Database)
	if err != nil {
		return manifest, err
	}
	defer os.RemoveAll(work)
	snapshot, packed := filepath.Join(work, databaseEntry), filepath.Join(work, "backup.zip")
	if err := db.Snapshot(ctx, snapshot); err != nil {
		return manifest, err
	}
	manifest.Totals, err = inspect(ctx, snapshot)
	if err != nil {
		return manifest, err
	}
	entries := []companion{{databaseEntry, snapshot}}
	for _, c := range files.companions() {
		if _, err := os.Stat(c.path); !errors.Is(err, fs.ErrNotExist) {
			entries = append(entries, c)
			manifest.Includes = append(manifest.Includes, c.entry)
		}
	}
	if err := writeArchive(packed, manifest, entries); err != nil {
		return manifest, err
	}
	// An existing file would keep its permissions.
	if err := os.Chmod(path, 0o600); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return manifest, err
	}
	return manifest, atomicfile.Copy(path, packed, 0o600)
}

// inspect checks the store at path, and counts what it holds.
func inspect(ctx context.Context, path string) (store.Totals, error) {
	db, err := store.Open(ctx, path, store.Options{})
	if err != nil {
		return store.Totals{}, err
	}
	soundErr := db.CheckIntegrity(ctx)
	totals, err := db.Totals(ctx)
	return totals, cmp.Or(soundErr, err, db.Close())
}

func writeArchive(path string, manifest Manifest, entries []companion) (err error) {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	archive := zip.NewWriter(file)
	defer func() { err = cmp.Or(err, archive.Close(), file.Close()) }()
	archive.RegisterCompressor(zip.Deflate, func(w io.Writer) (io.WriteCloser, error) { return flate.NewWriter(w, flate.BestSpeed) })
	add := func(name string, content io.Reader) error {
		header := &zip.FileHeader{Name: name, Method: zip.Deflate, Modified: manifest.CreatedAt}
		header.SetMode(0o600)
		w, err := archive.CreateHeader(header)
		if err == nil {
			_, err = io.Copy(w, content)
		}
		return err
	}
	for _, e := range entries {
		source, err := os.Open(e.path)
		if err != nil {
			return err
		}
		if err := errors.Join(add(e.entry, source), source.Close()); err != nil {
			return err
		}
	}
	encoded, err := json.Marshal(manifest)
	if err != nil {
		return err
	}
	return add(manifestEntry, bytes.NewReader(encoded))
}

func readManifest(archive fs.FS) (manifest Manifest, err error) {
	encoded, err := fs.ReadFile(archive, manifestEntry)
	if err == nil {
		err = json.Unmarshal(encoded, &manifest)
	}
	return manifest, err
}
