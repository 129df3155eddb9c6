package project

import (
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/tacit/tacit/internal/memory"
)

// A repository is one worktree and the folders behind it.
type repository struct {
	root string // this worktree
	main string // the main worktree, or the repository itself if it is bare
	backend
}

// A backend reads what a version control system keeps. What it cannot read is empty.
type backend interface {
	origin() string
	branch() string
	// fingerprints are the aliases that tell this repository from others, wherever it lies.
	fingerprints() []string
	hasCommit(id string) bool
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

// openRepository tries git first, since Jujutsu can share a folder with it.
func openRepository(root string) (repository, bool) {
	for _, open := range [...]func(string) (repository, bool){openGit, openJujutsu, openMercurial} {
		if repo, ok := open(root); ok {
			return repo, true
		}
	}
	return repository{}, false
}

// placeOf describes a folder of the repository.
func (r repository) placeOf(dir string) memory.Place {
	place := memory.Place{Name: folderName(r.main), Root: r.root, Branch: r.branch()}
	place.Aliases, place.Fingerprints = r.identify()
	if _, isGit := r.backend.(git); !isGit {
		place.FormerAliases = []string{pathAlias(dir), pathAlias(r.root)}
	}
	return place
}

// identify returns the aliases of the repository's origin and folder, and its fingerprints.
// Other remotes say nothing: a fork's upstream is another project.
func (r repository) identify() (aliases, fingerprints []string) {
	origin, own := r.origin(), pathAlias(r.main)
	fingerprints = r.fingerprints()
	if origin == "" {
		return []string{own}, fingerprints
	}
	if remote := hostAndPath(origin); remote != "" {
		return []string{memory.AliasRemote + remote, own}, fingerprints
	}
	dir := relativeTo(r.main, localPath(origin))
	if filepath.Base(dir) == ".git" {
		dir = filepath.Dir(dir)
	}
	aliases = []string{memory.AliasRemote + filepath.ToSlash(FoldCase(strings.TrimSuffix(dir, ".git"))), own}
	if source, ok := openRepository(dir); ok && source.main != r.main { // a clone of a checkout is that checkout's project
		aliases = append(aliases, pathAlias(source.main))
		fingerprints = append(fingerprints, source.fingerprints()...)
		if remote := hostAndPath(source.origin()); remote != "" {
			aliases = append(aliases, memory.AliasRemote+remote)
		}
	}
	return aliases, fingerprints
}

// createdAt is the fingerprint of a file that is written once, when its repository is made.
// A time in whole seconds was set by an archive or an image, and many repositories may share it.
func createdAt(file string) []string {
	info, err := os.Stat(file)
	if err != nil || info.ModTime().Nanosecond() == 0 {
		return nil
	}
	// Some file systems and copying tools keep no more than microseconds.
	return []string{memory.AliasCreated + strconv.FormatInt(info.ModTime().UnixMicro(), 10)}
}

func isDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func relativeTo(base, path string) string {
	if !filepath.IsAbs(path) {
		path = filepath.Join(base, path)
	}
	return Resolve(path)
}

// firstLine returns "" for a file that cannot be read.
func firstLine(path string) string {
	line, _, _ := strings.Cut(string(head(path)), "\n")
	return strings.TrimSpace(line)
}

// head returns the start of a file, or nothing.
func head(path string) []byte {
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	data, _ := io.ReadAll(io.LimitReader(file, 4096))
	return data
}
