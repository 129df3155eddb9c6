package backup

import (
	"archive/zip"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/tacit/tacit/internal/atomicfile"
	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/internal/store/sqlite"
)

// Restored says what a restore did.
type Restored struct {
	Manifest            // with the totals that the store has now
	Forgotten    int    `json:"forgotten"`           // memories of the backup that were forgotten since, and are left out
	SetAside     string `json:"set_aside,omitempty"` // the store that was replaced
	KeptSettings bool   `json:"kept_settings"`       // the backup has other settings than those in force, which stay
}

// Restore gives the store the content of a backup, or of a plain copy of a store's file, less what the present store
// knows to be forgotten. A backup that is damaged or newer than this build is refused before anything is changed.
func Restore(ctx context.Context, files Files, path string) (Restored, error) {
	var result Restored
	work, err := newWorkDir(files.Database)
	if err != nil {
		return result, err
	}
	defer os.RemoveAll(work)
	staged := filepath.Join(work, databaseEntry)
	result.Manifest, err = unpack(ctx, path, work)
	if err != nil {
		return result, fmt.Errorf("nothing was changed: %w", err)
	}
	r := &restore{files: files, work: work, staged: staged, made: result.CreatedAt}
	if err := r.replaceStore(ctx); err != nil {
		return result, err
	}
	before := result.Memories
	result.Totals, result.SetAside = r.totals, r.setAside
	result.Forgotten = before - result.Memories
	result.KeptSettings, err = restoreCompanions(files, work)
	return result, err
}

// unpack puts a backup's files into a folder, and checks them.
func unpack(ctx context.Context, path, dir string) (Manifest, error) {
	staged := filepath.Join(dir, databaseEntry)
	unpackFiles := unzip
	if _, plain := sqlite.UserVersion(path); plain {
		unpackFiles = copyPlain
	}
	manifest, err := unpackFiles(path, dir)
	if err != nil {
		return manifest, err
	}
	// Opening would make a store of an empty file, or of another program's database.
	if format, ok := sqlite.UserVersion(staged); !ok || format == 0 {
		return manifest, fmt.Errorf("%s holds no Tacit store", path)
	}
	manifest.Totals, err = inspect(ctx, staged)
	if err != nil {
		return manifest, fmt.Errorf("%s: %w", path, err)
	}
	return manifest, nil
}

func unzip(path, dir string) (Manifest, error) {
	archive, err := zip.OpenReader(path)
	if _, ofFile := errors.AsType[*fs.PathError](err); ofFile {
		return Manifest{}, err
	}
	if err != nil {
		return Manifest{}, fmt.Errorf("%s is damaged, or is not a Tacit backup; for an export, use `tacit import`", path)
	}
	defer archive.Close()
	manifest, err := readManifest(archive)
	if err != nil {
		return manifest, fmt.Errorf("%s is damaged, or is not a Tacit backup: %w", path, err)
	}
	if manifest.Format > store.Version {
		return manifest, fmt.Errorf("%s: %w (format %d): upgrade Tacit", path, store.ErrNewer, manifest.Format)
	}
	err = os.CopyFS(dir, archive) // it verifies each entry's checksum
	for _, entry := range manifest.Includes {
		_, missing := fs.Stat(archive, entry)
		err = cmp.Or(err, missing)
	}
	if err != nil {
		return manifest, fmt.Errorf("%s is damaged, or could not be unpacked: %w", path, err)
	}
	return manifest, nil
}

func copyPlain(path, dir string) (Manifest, error) {
	manifest := Manifest{Includes: []string{}}
	manifest.Format, _ = sqlite.UserVersion(path)
	file, err := os.Open(path)
	if err != nil {
		return manifest, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return manifest, err
	}
	manifest.CreatedAt = info.ModTime().UTC().Truncate(time.Second)
	return manifest, copyDatabase(file, filepath.Join(dir, databaseEntry))
}

// A restore is the replacing of the present store by the staged one.
type restore struct {
	files        Files
	work, staged string
	made         time.Time // the backup

	totals   store.Totals
	setAside string
}

func (r *restore) replaceStore(ctx context.Context) error {
	_, statErr := os.Stat(r.files.Database)
	_, err := inspect(ctx, r.files.Database) // it creates one that is missing
	switch {
	case errors.Is(err, store.ErrCorrupt):
		return r.replaceDamaged(ctx)
	case err != nil:
		return fmt.Errorf("nothing was changed: open %s: %w", r.files.Database, err)
	case errors.Is(statErr, fs.ErrNotExist):
		return store.Replace(ctx, r.files.Database, r.staged, func() error { return r.carryOver(ctx, nil) })
	}
	present, err := openFinished(ctx, r.files.Database)
	if err != nil {
		return err
	}
	defer present.Close()
	// This can take long, so it is done once while others may write, and again for what they did meanwhile.
	if err := r.carryOver(ctx, present); err != nil {
		return err
	}
	return store.Replace(ctx, r.files.Database, r.staged, func() error {
		r.setAside = asideName(r.files.Database, replacedInfix) + ".zip"
		if _, err := pack(ctx, present, r.files, r.setAside); err != nil {
			return fmt.Errorf("nothing was changed: set the present store aside: %w", err)
		}
		return r.carryOver(ctx, present)
	})
}

// replaceDamaged salvages the present store too, but only to learn what was forgotten.
func (r *restore) replaceDamaged(ctx context.Context) error {
	damaged, err := os.Open(r.files.Database)
	if err != nil {
		return err
	}
	defer damaged.Close()
	return store.Replace(ctx, r.files.Database, r.staged, func() error {
		r.setAside = asideName(r.files.Database, damagedInfix)
		if err := copyDatabase(damaged, r.setAside); err != nil {
			return err
		}
		salvaged := filepath.Join(r.work, "salvaged.db")
		if _, err := store.Salvage(ctx, r.setAside, salvaged); err != nil {
			return err
		}
		present, err := openFinished(ctx, salvaged)
		if err != nil {
			return err
		}
		defer present.Close()
		return r.carryOver(ctx, present)
	})
}

// carryOver repeats in the staged store what the present one, if there is one, has erased or revoked.
func (r *restore) carryOver(ctx context.Context, present *store.Store) error {
	staged, err := openFinished(ctx, r.staged)
	if err != nil {
		return err
	}
	if present != nil {
		err = repeatErasures(ctx, present, staged, r.made)
	}
	if err == nil {
		r.totals, err = staged.Totals(ctx)
	}
	return errors.Join(err, staged.Close())
}

// restoreCompanions puts the backup's keys in place, since its store needs them, and sets other keys aside.
// Its settings are used only where there are none: the present ones may exclude more from capture.
func restoreCompanions(files Files, dir string) (keptSettings bool, err error) {
	for _, c := range files.companions() {
		restored, err := os.ReadFile(filepath.Join(dir, c.entry))
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		present, presentErr := os.ReadFile(c.path)
		switch {
		case err != nil || errors.Is(presentErr, fs.ErrNotExist):
		case presentErr == nil && bytes.Equal(present, restored):
			continue
		case c.entry == settingsEntry:
			keptSettings = true
			continue
		default:
			err = os.Rename(c.path, asideName(c.path, replacedInfix))
		}
		if err == nil {
			err = atomicfile.Write(c.path, restored, 0o600)
		}
		if err != nil {
			return keptSettings, fmt.Errorf("the store is restored, but not %s: %w", c.path, err)
		}
	}
	return keptSettings, nil
}
