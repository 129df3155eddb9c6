package project

import (
	"cmp"
	"encoding/hex"
	"path/filepath"
	"strings"

	"github.com/tacit/tacit/internal/memory"
)

// mercurial is the backend of a Mercurial repository.
type mercurial struct {
	dir       string // this checkout's .hg
	sharedDir string // the .hg that holds the history: another one after hg share
}

func openMercurial(root string) (repository, bool) {
	dir := filepath.Join(root, ".hg")
	if !isDir(dir) {
		return repository{}, false
	}
	m := mercurial{dir, dir}
	if shared := firstLine(filepath.Join(dir, "sharedpath")); shared != "" {
		m.sharedDir = relativeTo(dir, shared)
	}
	return repository{root, filepath.Dir(m.sharedDir), m}, true
}

func (m mercurial) origin() string {
	address, _, _ := strings.Cut(configValue(filepath.Join(m.sharedDir, "hgrc"), "paths", "default"), "#") // a branch may follow
	return address
}

func (m mercurial) branch() string {
	return cmp.Or(firstLine(filepath.Join(m.dir, "bookmarks.current")), firstLine(filepath.Join(m.dir, "branch")))
}

func (m mercurial) fingerprints() []string {
	// Outside the store, this file is a stub for very old clients.
	fingerprints := createdAt(filepath.Join(m.sharedDir, "00changelog.i"))
	if first := m.firstCommit(); first != "" {
		fingerprints = append(fingerprints, memory.AliasCommit+first)
	}
	return fingerprints
}

func (m mercurial) hasCommit(id string) bool { return id == m.firstCommit() }

// firstCommit reads the id from the first entry of the changelog's index.
func (m mercurial) firstCommit() string {
	const start, end = 32, 52
	index := head(filepath.Join(m.sharedDir, "store", "00changelog.i"))
	if len(index) < end {
		return ""
	}
	return hex.EncodeToString(index[start:end])
}
