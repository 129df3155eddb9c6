package project_test

import (
	"os"
	"slices"
	"testing"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/project"
	"github.com/tacit/tacit/internal/testenv"
)

func newHome(t *testing.T) *testenv.Home {
	home := testenv.NewHome(t)
	home.Enter()
	return home
}

func related(a, b string) bool {
	return slices.ContainsFunc(project.Locate(a).Aliases, func(alias string) bool { return slices.Contains(project.Locate(b).Aliases, alias) })
}

func TestOneRepositoryIsOneProject(t *testing.T) {
	home := newHome(t)
	repo := home.Repo("Shop")
	home.WriteFile("Shop/api/x", "")
	home.Git(repo, "worktree", "add", "-qb", "feature/x", home.Path("tree"))
	dirs := []string{"Shop", "Shop/api", "Shop/gone/deep", "tree"}
	if os.Symlink(home.Path("Shop/api"), home.Path("link")) == nil {
		dirs = append(dirs, "link")
	}
	for _, dir := range dirs {
		if place := project.Locate(home.Path(dir)); place.Name != "shop" || !related(repo, home.Path(dir)) {
			t.Errorf("%s: %+v", dir, place)
		}
	}
	if place := project.Locate(home.Path("tree")); place.Root != home.Path("tree") || place.Branch != "feature/x" {
		t.Errorf("worktree: %+v", place)
	}
}

func TestWorktreesOfADeletedRepositoryAreStillOneProject(t *testing.T) {
	home := newHome(t)
	for _, dir := range []string{"shop/.worktrees/1", "shop/.claude/worktrees/fix"} {
		if place := project.Locate(home.Path(dir)); place.Name != "shop" || place.Root != home.Path(dir) || !related(home.Path("shop"), home.Path(dir)) {
			t.Errorf("%s: %+v", dir, place)
		}
	}
}

func TestClones(t *testing.T) {
	home := newHome(t)
	home.Repo("source")
	home.Git(".", "clone", "-q", "source", "copy")
	home.Git(".", "clone", "-q", "--bare", "source", "hub one.git")
	home.Git(".", "clone", "-q", "hub one.git", "a")
	home.Git(".", "clone", "-q", "hub one.git", "b")
	home.Git("b", "remote", "set-url", "origin", "../hub one.git/")
	if !related(home.Path("source"), home.Path("copy")) || !related(home.Path("a"), home.Path("b")) {
		t.Errorf("clones differ: %+v, %+v", project.Locate(home.Path("a")), project.Locate(home.Path("b")))
	}
}

func TestUnrelatedFoldersDiffer(t *testing.T) {
	home := newHome(t)
	home.Git(".", "init", "-q") // dotfiles
	fork, upstream := home.Repo("a/app"), home.Repo("b/app")
	home.Git(upstream, "remote", "add", "origin", "https://example.com/them/app")
	home.Git(fork, "remote", "add", "upstream", "https://example.com/them/app")
	home.Git(fork, "remote", "add", "origin", "https://example.com/me/app")
	home.Git(fork, "submodule", "add", "-q", upstream, "lib")
	home.WriteFile("c/app/x", "")
	for _, pair := range [][2]string{{"a/app", "b/app"}, {"a/app", "a/app/lib"}, {"c/app", "d/app"}, {"c/app", "."}} {
		if related(home.Path(pair[0]), home.Path(pair[1])) {
			t.Errorf("%v are one project", pair)
		}
	}
}

func TestRemotesAreNormalised(t *testing.T) {
	home := newHome(t)
	repo := home.Repo("app")
	for _, url := range []string{
		"https://example.com/team/app", "https://Example.com/Team/app.git/", "git@example.com:team/app.git", "example.com:/team/app",
		"ssh://git@example.com:2222/team/app.git", "https://me:p@ss/w#rd@example.com/team/app.git", "https://example.com/team/app?token=x",
	} {
		home.Git(repo, "config", "remote.origin.url", url)
		if got := project.Locate(repo).Aliases[0]; got != memory.AliasRemote+"example.com/team/app" {
			t.Errorf("%s: %s", url, got)
		}
	}
}

func TestFingerprintSurvivesAMove(t *testing.T) {
	home := newHome(t)
	before := project.Locate(home.Repo("old")).Fingerprints
	if err := os.Rename(home.Path("old"), home.Path("new")); err != nil {
		t.Fatal(err)
	}
	home.Git("new", "commit", "-qm", "More", "--allow-empty")
	after, other := project.Locate(home.Path("new")).Fingerprints, project.Locate(home.Repo("other")).Fingerprints
	if len(before) == 0 || !slices.Equal(before, after) || slices.Equal(before, other) {
		t.Errorf("before %v, after %v, other %v", before, after, other)
	}
}

func TestBranch(t *testing.T) {
	home := newHome(t)
	repo := home.Repo("app")
	if got := project.Branch(repo); got != "main" {
		t.Errorf("on main: %q", got)
	}
	home.Git(repo, "checkout", "-q", "--detach")
	if got := project.Branch(repo) + project.Branch(home.Dir); got != "" {
		t.Errorf("detached, and outside a repository: %q", got)
	}
}

func TestNameFromTheEnvironment(t *testing.T) {
	repo := newHome(t).Repo("app")
	t.Setenv("TACIT_PROJECT", "Billing")
	if place := project.Locate(repo); place.Name != "billing" || !place.Named || place.Root != repo {
		t.Errorf("got %+v", place)
	}
}
