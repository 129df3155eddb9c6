package backup

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/tacit/tacit/internal/atomicfile"
)

// What follows the database's name in that of a file that is set aside, and of the folder in which a copy is prepared.
const (
	replacedInfix = ".replaced-"
	damagedInfix  = ".damaged-"
	workInfix     = ".work-"
)

func asideName(path, infix string) string {
	return path + infix + time.Now().UTC().Format("20060102-150405.000")
}

func newWorkDir(database string) (string, error) {
	if err := os.MkdirAll(filepath.Dir(database), 0o700); err != nil {
		return "", err
	}
	return os.MkdirTemp(filepath.Dir(database), filepath.Base(database)+workInfix)
}

// SetAside lists the copies of a store that [Restore] and [Salvage] have kept, or that a killed run has left.
// Tacit never changes or deletes them, so they keep what is forgotten or scrubbed later.
func SetAside(database string) []string {
	dir, name := filepath.Split(database)
	entries, _ := os.ReadDir(filepath.Clean(dir)) // a folder that cannot be read is another check's finding
	var paths []string
	for _, entry := range entries {
		for _, infix := range [...]string{replacedInfix, damagedInfix, workInfix} {
			if strings.HasPrefix(entry.Name(), name+infix) {
				paths = append(paths, dir+entry.Name())
			}
		}
	}
	return paths
}

// copyDatabase copies a database byte for byte, with its write-ahead log. It takes
// an open file because closing one drops all of the process's locks on it, SQLite's too.
func copyDatabase(from *os.File, to string) error {
	file, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, from)
	if err := errors.Join(err, file.Sync(), file.Close()); err != nil {
		return errors.Join(err, os.Remove(to))
	}
	log := from.Name() + "-wal"
	if info, err := os.Stat(log); errors.Is(err, fs.ErrNotExist) || err == nil && info.Size() == 0 {
		return nil
	}
	return atomicfile.Copy(to+"-wal", log, 0o600)
}
