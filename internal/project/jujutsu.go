package project

import (
	"cmp"
	"path/filepath"
)

// jujutsu keeps its history in a git repository, and is on no branch.
type jujutsu struct{ git }

// openJujutsu reads .jj/repo, which in a second workspace is a file that names the first one's.
func openJujutsu(root string) (repository, bool) {
	main, repo := root, filepath.Join(root, ".jj", "repo")
	if !isDir(repo) {
		link := firstLine(repo)
		if link == "" {
			return repository{}, false
		}
		repo = relativeTo(filepath.Dir(repo), link)
		main = filepath.Dir(filepath.Dir(repo))
	}
	store := filepath.Join(repo, "store")
	gitDir := relativeTo(store, cmp.Or(firstLine(filepath.Join(store, "git_target")), "git"))
	return repository{root, main, jujutsu{git{gitDir, gitDir}}}, true
}

func (jujutsu) branch() string { return "" }
