package project

import (
	"crypto/sha256"
	"encoding/hex"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/tacit/tacit/internal/memory"
)

// A repository is one worktree and the git folders behind it.
type repository struct {
	root      string // this worktree
	main      string // the main worktree, or the repository itself if it is bare
	gitDir    string // holds this worktree's HEAD
	commonDir string // holds what worktrees share
}

// findRepository looks in dir and above it. It does not climb into the home folder:
// a repository there holds dotfiles, and would make one project of every plain folder.
func findRepository(dir string) (repository, bool) {
	for root := dir; ; {
		if repo, ok := openRepository(root); ok {
			home, err := os.UserHomeDir()
			return repo, root == dir || err != nil || FoldCase(root) != FoldCase(Resolve(home))
		}
		parent := filepath.Dir(root)
		if parent == root {
			return repository{}, false
		}
		root = parent
	}
}

func openRepository(root string) (repository, bool) {
	dotGit := filepath.Join(root, ".git")
	repo := repository{root: root, main: root, gitDir: dotGit, commonDir: dotGit}
	info, err := os.Stat(dotGit)
	if err != nil {
		return repo, false
	}
	if info.IsDir() {
		return repo, true
	}
	link, ok := strings.CutPrefix(firstLine(dotGit), "gitdir: ")
	if !ok {
		return repo, false
	}
	repo.gitDir = relativeTo(root, link)
	repo.commonDir = repo.gitDir
	if common := firstLine(filepath.Join(repo.gitDir, "commondir")); common != "" {
		repo.commonDir = relativeTo(repo.gitDir, common)
		repo.main = mainWorktree(repo.commonDir)
	}
	return repo, true
}

func mainWorktree(commonDir string) string {
	if strings.HasPrefix(filepath.Base(commonDir), ".") { // .git, or a bare .bare beside its worktrees
		return filepath.Dir(commonDir)
	}
	if worktree := configValue(commonDir, "core", "worktree"); worktree != "" { // a submodule
		return relativeTo(commonDir, worktree)
	}
	return commonDir
}

func (r repository) branch() string {
	ref, ok := strings.CutPrefix(firstLine(filepath.Join(r.gitDir, "HEAD")), "ref: ")
	if !ok { // A rebase detaches HEAD, but the work still belongs to its branch.
		ref = firstLine(filepath.Join(r.gitDir, "rebase-merge", "head-name"))
	}
	name, ok := strings.CutPrefix(ref, "refs/heads/")
	if !ok || name == ".invalid" { // the placeholder of a reftable repository
		return ""
	}
	return name
}

// aliases names the repository by its origin and its folder. Other remotes say nothing:
// a fork's upstream is another project.
func (r repository) aliases() []string {
	origin, own := r.origin(), pathAlias(r.main)
	if origin == "" {
		return []string{own}
	}
	if remote := hostAndPath(origin); remote != "" {
		return []string{memory.AliasRemote + remote, own}
	}
	dir := relativeTo(r.main, localPath(origin))
	if filepath.Base(dir) == ".git" {
		dir = filepath.Dir(dir)
	}
	aliases := []string{memory.AliasRemote + filepath.ToSlash(FoldCase(strings.TrimSuffix(dir, ".git"))), own}
	if source, ok := openRepository(dir); ok && source.main != r.main { // a clone of a checkout is that checkout's project
		aliases = append(aliases, pathAlias(source.main))
		if remote := hostAndPath(source.origin()); remote != "" {
			aliases = append(aliases, memory.AliasRemote+remote)
		}
	}
	return aliases
}

func (r repository) origin() string { return configValue(r.commonDir, `remote "origin"`, "url") }

// fingerprints hashes the reflog's first line: who made or cloned the repository, when, and at which commit.
func (r repository) fingerprints() []string {
	line := firstLine(filepath.Join(r.commonDir, "logs", "HEAD"))
	if line == "" {
		return nil
	}
	sum := sha256.Sum256([]byte(line))
	return []string{memory.AliasFingerprint + hex.EncodeToString(sum[:16])}
}

func relativeTo(base, path string) string {
	if !filepath.IsAbs(path) {
		path = filepath.Join(base, path)
	}
	return Resolve(path)
}

// firstLine returns "" for a file that cannot be read.
func firstLine(path string) string {
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	head, _ := io.ReadAll(io.LimitReader(file, 4096))
	line, _, _ := strings.Cut(string(head), "\n")
	return strings.TrimSpace(line)
}
