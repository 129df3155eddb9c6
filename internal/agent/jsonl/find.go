package jsonl

import (
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
)

// Suffix ends the name of a file of JSON lines.
const Suffix = ".jsonl"

// Under lists the files of JSON lines in a folder and below it. The folder may be a link.
// It returns what it found together with the errors of the folders that it could not read.
func Under(dir string) ([]string, error) { return EndingIn(dir, Suffix) }

// EndingIn is [Under] for the files whose names have any of some endings.
func EndingIn(dir string, suffixes ...string) ([]string, error) {
	var paths []string
	var faults error
	err := filepath.WalkDir(dir+string(filepath.Separator), func(path string, entry fs.DirEntry, err error) error {
		faults = errors.Join(faults, err)
		if err == nil && !entry.IsDir() && slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(path, suffix) }) {
			paths = append(paths, path)
		}
		return nil
	})
	return paths, errors.Join(faults, err)
}
