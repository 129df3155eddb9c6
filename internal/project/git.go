package project

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"os"
	"path/filepath"
	"sort"
	"strings"

	"github.com/tacit/tacit/internal/memory"
)

// git is the backend of a git repository.
type git struct {
	dir       string // holds this worktree's HEAD
	commonDir string // holds what worktrees share
}

func openGit(root string) (repository, bool) {
	dotGit := filepath.Join(root, ".git")
	info, err := os.Stat(dotGit)
	if err != nil {
		return repository{}, false
	}
	if info.IsDir() {
		return repository{root, root, git{dotGit, dotGit}}, true
	}
	link, ok := strings.CutPrefix(firstLine(dotGit), "gitdir: ")
	if !ok {
		return repository{}, false
	}
	dir := relativeTo(root, link)
	common := firstLine(filepath.Join(dir, "commondir"))
	if common == "" {
		return repository{root, root, git{dir, dir}}, true
	}
	g := git{dir, relativeTo(dir, common)}
	return repository{root, g.mainWorktree(), g}, true
}

func (g git) mainWorktree() string {
	if strings.HasPrefix(filepath.Base(g.commonDir), ".") { // .git, or a bare .bare beside its worktrees
		return filepath.Dir(g.commonDir)
	}
	if worktree := g.config("core", "worktree"); worktree != "" { // a submodule
		return relativeTo(g.commonDir, worktree)
	}
	return g.commonDir
}

func (g git) config(section, key string) string {
	return unquote(configValue(filepath.Join(g.commonDir, "config"), section, key))
}

func (g git) origin() string { return g.config(`remote "origin"`, "url") }

func (g git) branch() string {
	ref, ok := strings.CutPrefix(firstLine(filepath.Join(g.dir, "HEAD")), "ref: ")
	if !ok { // A rebase detaches HEAD, but the work still belongs to its branch.
		ref = firstLine(filepath.Join(g.dir, "rebase-merge", "head-name"))
	}
	name, ok := strings.CutPrefix(ref, "refs/heads/")
	if !ok || name == ".invalid" { // the placeholder of a reftable repository
		return ""
	}
	return name
}

// fingerprints include a hash of the reflog's first line: who made or cloned the repository, when, and at which commit.
func (g git) fingerprints() []string {
	fingerprints := createdAt(filepath.Join(g.commonDir, "description"))
	line := g.firstReflogLine()
	fields := strings.Fields(line)
	if len(fields) < 2 {
		return fingerprints
	}
	sum := sha256.Sum256([]byte(line))
	return append(fingerprints, memory.AliasReflog+hex.EncodeToString(sum[:16]), memory.AliasCommit+fields[1])
}

func (g git) firstReflogLine() string { return firstLine(filepath.Join(g.commonDir, "logs", "HEAD")) }

// reflogExpired reports whether git has dropped the reflog's first entries, as it does after 90 days.
// The very first one leads from no commit, which is written as zeros.
func (g git) reflogExpired() bool { return !strings.HasPrefix(g.firstReflogLine(), "0000000000") }

func (g git) hasCommit(id string) bool {
	hash, err := hex.DecodeString(id)
	if err != nil || len(hash) < 2 {
		return false
	}
	objects := filepath.Join(g.commonDir, "objects")
	if _, err := os.Stat(filepath.Join(objects, id[:2], id[2:])); err == nil {
		return true
	}
	packs, _ := os.ReadDir(filepath.Join(objects, "pack"))
	for _, pack := range packs {
		if strings.HasSuffix(pack.Name(), ".idx") && packHas(filepath.Join(objects, "pack", pack.Name()), hash) {
			return true
		}
	}
	return false
}

// packHas searches a pack's index. Version 2 has a header of 8 bytes, then
// 256 running counts, of which the last is the total, and then the sorted hashes.
func packHas(index string, hash []byte) bool {
	const hashesAt = 8 + 256*4
	file, err := os.Open(index)
	if err != nil {
		return false
	}
	defer file.Close()
	var total [4]byte
	if _, err := file.ReadAt(total[:], hashesAt-4); err != nil {
		return false
	}
	entry := make([]byte, len(hash))
	_, found := sort.Find(int(binary.BigEndian.Uint32(total[:])), func(i int) int {
		if _, err := file.ReadAt(entry, hashesAt+int64(i)*int64(len(entry))); err != nil {
			return -1
		}
		return bytes.Compare(hash, entry)
	})
	return found
}
