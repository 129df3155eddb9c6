package config

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tacit/tacit/internal/project"
)

const excludeKey = "privacy.exclude"

// Excludes reports whether nothing may be captured in dir: it is, or is inside, an excluded folder,
// under any of its names, or belongs to a linked worktree of an excluded repository.
func (c Config) Excludes(dir string) bool {
	if len(c.Privacy.Exclude) == 0 || dir == "" {
		return false
	}
	names := []string{filepath.Clean(dir), project.Resolve(dir), project.InMainWorktree(dir)}
	for _, pattern := range c.Privacy.Exclude {
		for _, pattern := range []string{pattern, project.Resolve(pattern)} {
			if slices.ContainsFunc(names, func(name string) bool { return within(project.FoldCase(name), project.FoldCase(pattern)) }) {
				return true
			}
		}
	}
	return false
}

// within reports whether dir or a folder above it is, or matches, pattern.
func within(dir, pattern string) bool {
	for {
		if matched, _ := filepath.Match(pattern, dir); matched || dir == pattern {
			return true
		}
		parent := filepath.Dir(dir)
		if parent == dir {
			return false
		}
		dir = parent
	}
}

// addExclusions makes the folders just read absolute, and adds them to the earlier ones: no file lifts an exclusion.
func (l *loader) addExclusions(earlier []string) error {
	all := slices.Clone(earlier)
	for _, path := range l.config.Privacy.Exclude {
		path = expandHome(path, l.home)
		if !filepath.IsAbs(path) {
			if l.layer != repoLayer || path == "" {
				return errors.New("must list absolute folders, or ones that start with ~/")
			}
			path = filepath.Join(filepath.Dir(l.file.Path), path)
		}
		path = strings.TrimSuffix(filepath.Clean(path), string(filepath.Separator)+"**")
		if strings.Contains(path, "**") {
			return errors.New("takes * for one folder name, and ** only at the end")
		}
		all = append(all, path)
	}
	l.config.Privacy.Exclude = all
	return nil
}
