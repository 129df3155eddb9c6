// Package project works out which project a directory belongs to.
//
// It reads git's files itself, because starting git would cost more than a whole hook.
// A repository's subfolders and worktrees, and clones of its origin, share an alias;
// a submodule is a repository of its own, and a folder outside any is its own project.
package project

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/tacit/tacit/internal/memory"
)

// Locate is [Find] for the project that this process was started for, whose name TACIT_PROJECT overrides.
func Locate(dir string) memory.Place { return Renamed(Find(dir)) }

// Renamed applies TACIT_PROJECT.
func Renamed(place memory.Place) memory.Place {
	if name := strings.TrimSpace(os.Getenv("TACIT_PROJECT")); name != "" {
		place.Name, place.Named = strings.ToLower(name), true
	}
	return place
}

// Find describes the project of dir, which need not exist any more.
func Find(dir string) memory.Place {
	dir = Resolve(dir)
	place := memory.Place{Name: folderName(dir), Root: dir, Aliases: []string{pathAlias(dir)}}
	if repo, ok := findRepository(dir); ok {
		place = repo.placeOf(dir)
	} else if main, ok := aboveWorktrees(dir); ok {
		place.Name, place.Aliases = folderName(main), []string{pathAlias(main)}
	}
	return place
}

// aboveWorktrees returns the repository that a worktree was kept in, going by its path. Old transcripts name both after they are gone.
func aboveWorktrees(dir string) (string, bool) {
	for _, folder := range []string{"/.claude/worktrees/", "/.worktrees/"} {
		if main, _, ok := strings.Cut(dir, filepath.FromSlash(folder)); ok {
			return main, true
		}
	}
	return "", false
}

// Branch returns the branch that is checked out in dir, or "" outside a repository and on a detached HEAD.
func Branch(dir string) string {
	repo, ok := findRepository(Resolve(dir))
	if !ok {
		return ""
	}
	return repo.branch()
}

// InMainWorktree returns where dir would be in its repository's main worktree: dir itself, unless it is in a linked one.
func InMainWorktree(dir string) string {
	dir = Resolve(dir)
	if repo, ok := findRepository(dir); ok {
		return filepath.Join(repo.main, strings.TrimPrefix(dir, repo.root))
	}
	return dir
}

// Resolve makes path absolute and follows the links in as much of it as exists.
func Resolve(path string) string {
	if abs, err := filepath.Abs(path); err == nil {
		path = abs
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(Resolve(parent), filepath.Base(path))
	}
	return path
}

// FoldCase returns the form in which paths are compared: lower case where file systems ignore case.
func FoldCase(path string) string {
	if runtime.GOOS == "darwin" || runtime.GOOS == "windows" {
		return strings.ToLower(path)
	}
	return path
}

// Folders returns the main worktrees of a project that still exist.
func Folders(p memory.Project) (folders []string) {
	for _, alias := range p.Aliases {
		if folder, ok := strings.CutPrefix(alias, memory.AliasPath); ok {
			if info, err := os.Stat(folder); err == nil && info.IsDir() {
				folders = append(folders, folder)
			}
		}
	}
	return folders
}

func pathAlias(dir string) string { return memory.AliasPath + FoldCase(dir) }

func folderName(dir string) string {
	if name := strings.Trim(strings.TrimSuffix(filepath.Base(dir), ".git"), `/\`); name != "" {
		return strings.ToLower(name)
	}
	return "root"
}
