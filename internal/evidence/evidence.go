// Package evidence checks a memory against the files of a worktree.
//
// [Anchors] finds, as a memory is written, which of its identifiers are in its
// files. [Stale] says later whether those files or identifiers have gone.
// What it finds in the files is not stored, so a memory recovers when they return.
package evidence

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/search"
)

// Limits that keep a check within a hook's time.
const (
	maxFiles     = 16
	maxFileBytes = 1 << 20
	maxAnchors   = 6
)

// Anchors returns the identifiers that a memory names and that its files under root hold now:
// those of its gist, or if there are none, those of its content. They are stored with it.
func Anchors(root string, m memory.Memory) []string {
	files := localFiles(root, m)
	if len(files) == 0 {
		return nil
	}
	const maxNames = 24
	inGist := search.Identifiers(m.Gist)
	names := search.Identifiers(m.Gist + "\n" + m.Content)
	names = names[:min(len(names), maxNames)]
	absent, _ := absentFrom(root, files, names)
	seen := slices.DeleteFunc(names, func(name string) bool { return slices.Contains(absent, name) })
	if len(seen) > 0 && slices.Contains(inGist, seen[0]) {
		seen = slices.DeleteFunc(seen, func(name string) bool { return !slices.Contains(inGist, name) })
	}
	if len(seen) == 0 {
		return nil
	}
	return seen[:min(len(seen), maxAnchors)]
}

// Stale returns, in words, the evidence under root that a memory is out of date, or "" if there is none:
// its session changed what it describes, all its files are gone, one that its gist names is gone, or half its anchors have left them.
func Stale(root string, m memory.Memory) string {
	if m.Overtaken() {
		return "its session went on to change this code"
	}
	files := localFiles(root, m)
	var gone []string
	for _, file := range files {
		_, err := os.Lstat(filepath.Join(root, file))
		if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
			gone = append(gone, file)
		}
	}
	if len(gone) == 0 || len(gone) < len(files) {
		gone = slices.DeleteFunc(gone, func(file string) bool { return !strings.Contains(m.Gist, path.Base(file)) })
	}
	if len(gone) > 0 {
		if _, err := os.Stat(root); err != nil { // with the whole worktree away, nothing is known of its files
			return ""
		}
		return nameList(gone) + " gone"
	}
	if len(files) == 0 || len(m.Anchors) == 0 {
		return ""
	}
	if left, sure := absentFrom(root, files, m.Anchors); sure && 2*len(left) >= len(m.Anchors) {
		where := "its files"
		if len(files) == 1 {
			where = files[0]
		}
		return nameList(left) + " no longer in " + where
	}
	return ""
}

func nameList(names []string) string {
	switch len(names) {
	case 1:
		return names[0] + " is"
	case 2:
		return names[0] + " and " + names[1] + " are"
	}
	return names[0] + ", " + names[1] + " and more are"
}

// localFiles returns the memory's first files that lie inside the worktree.
func localFiles(root string, m memory.Memory) []string {
	if m.Scope == memory.ScopePersonal { // its files are those of another repository
		return nil
	}
	var files []string
	for _, file := range m.Files {
		if root != "" && len(files) < maxFiles && filepath.IsLocal(file) && !strings.HasPrefix(file, "~") {
			files = append(files, file)
		}
	}
	return files
}

// absentFrom returns the names that none of the files holds. It is not sure if one that exists went unread.
func absentFrom(root string, files, names []string) (absent []string, sure bool) {
	absent, sure = slices.Clone(names), true
	for _, file := range files {
		if len(absent) == 0 {
			break
		}
		text, err := readSmall(filepath.Join(root, file))
		sure = sure && (err == nil || errors.Is(err, fs.ErrNotExist))
		absent = slices.DeleteFunc(absent, func(name string) bool { return holdsName(text, name) })
	}
	return absent, sure
}

// readSmall refuses large files, and pipes and devices, on which a hook would wait.
func readSmall(file string) ([]byte, error) {
	info, err := os.Stat(file)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() || info.Size() > maxFileBytes {
		return nil, fs.ErrInvalid
	}
	return os.ReadFile(file)
}

// holdsName reports whether text has name whole, and not only inside a longer one.
func holdsName(text []byte, name string) bool {
	for from := 0; ; {
		i := bytes.Index(text[from:], []byte(name))
		if i < 0 {
			return false
		}
		start, end := from+i, from+i+len(name)
		if (start == 0 || !search.IsNameByte(text[start-1])) && (end == len(text) || !search.IsNameByte(text[end])) {
			return true
		}
		from = start + 1
	}
}
