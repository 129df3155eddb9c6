package project

import (
	"path/filepath"
)

// Relative returns a file's name as memories keep it: with slashes, and relative
// to root if it is inside. A name that is not absolute is taken to start at root.
func Relative(root, file string) string {
	if root != "" && filepath.IsAbs(file) {
		if inside, err := filepath.Rel(Resolve(root), Resolve(file)); err == nil && filepath.IsLocal(inside) {
			file = inside
		}
	}
	if file == "" {
		return ""
	}
	return filepath.ToSlash(filepath.Clean(file))
}
