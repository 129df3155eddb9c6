package project_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/project"
	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/internal/store/storetest"
	"github.com/tacit/tacit/internal/testenv"
)

// A machine is a home with a store, in which folders are visited as sessions visit them.
type machine struct {
	*testenv.Home
	t     *testing.T
	store *store.Store
}

func newMachine(t *testing.T) machine { return machine{newHome(t), t, storetest.SQLite(t)} }

func (m machine) check(err error) {
	m.t.Helper()
	if err != nil {
		m.t.Fatal(err)
	}
}

func (m machine) want(dir, name string) {
	m.t.Helper()
	var p memory.Project
	storetest.Write(m.t, m.store, func(tx *store.Tx) (err error) {
		p, err = tx.EnsureProject(m.t.Context(), memory.LocalOrg, project.Locate(m.Path(dir)))
		return err
	})
	if p.Name != name {
		m.t.Errorf("%s is project %q, want %q", dir, p.Name, name)
	}
}

// visitWithRelease lets the last release record the folder, and carries on with its store.
func (m *machine) visitWithRelease(dir string) {
	m.t.Helper()
	if result := m.Finish(m.Program(dir, testenv.Release(m.t), "remember", "Deploy on Tuesdays.")); result.ExitCode != 0 {
		m.t.Fatalf("%+v", result)
	}
	m.store = storetest.Open(m.t, filepath.Join(m.TacitDir, "tacit.db"))
}

func (m machine) move(from, to string) { m.check(os.Rename(m.Path(from), m.Path(to))) }

func (m machine) expireReflog(dir string) {
	m.Git(dir, "commit", "-qm", "More", "--allow-empty")
	m.Git(dir, "reflog", "delete", "HEAD@{1}")
}

// forEachStart runs a test on a repository that this version met first, and on one that the release did, with a remote and without.
func forEachStart(t *testing.T, test func(m machine, remote func(dir, name string))) {
	for _, start := range []string{"new", "new, with a remote", "released", "released, with a remote"} {
		t.Run(start, func(t *testing.T) {
			m := newMachine(t)
			remote := func(dir, name string) {
				if strings.HasSuffix(start, "remote") {
					m.Git(dir, "config", "remote.origin.url", "https://example.com/"+name)
				}
			}
			remote(m.Repo("work"), "billing")
			if strings.HasPrefix(start, "released") {
				m.visitWithRelease("work")
			} else {
				m.want("work", "work")
			}
			test(m, remote)
		})
	}
}

func TestRepositoriesInTurnAtOnePath(t *testing.T) {
	forEachStart(t, func(m machine, remote func(dir, name string)) {
		remote(m.Repo("game"), "game")
		for round := range 3 {
			m.move("work", "billing")
			m.move("game", "work")
			m.want("work", "work-2")
			if round == 0 {
				m.expireReflog("work")
				remote("work", "renamed-game")
			}
			m.move("work", "game")
			m.move("billing", "work")
			m.want("work", "work")
		}
	})
}

func TestARepositoryKeepsItsProject(t *testing.T) {
	for name, change := range map[string]func(m machine) (dir string){
		"new remote": func(m machine) string {
			m.Git("work", "config", "remote.origin.url", "https://example.com/moved")
			return "work"
		},
		"expired reflog": func(m machine) string {
			m.expireReflog("work")
			return "work"
		},
		"moved, and replaced": func(m machine) string {
			m.move("work", "elsewhere")
			m.Repo("other")
			m.move("other", "work")
			return "elsewhere"
		},
		"cloned": func(m machine) string {
			m.Git(".", "clone", "-q", "work", "copy")
			return "copy"
		},
		"restored without file times": func(m machine) string {
			m.check(os.Chtimes(m.Path("work/.git/description"), time.Time{}, time.Unix(1e9, 5e8)))
			return "work"
		},
	} {
		t.Run(name, func(t *testing.T) {
			forEachStart(t, func(m machine, _ func(dir, name string)) { m.want(change(m), "work") })
		})
	}
}

func TestCloningAgainFromANewAddress(t *testing.T) {
	for _, objects := range []string{"--local", "--no-local"} { // loose, and packed
		m := newMachine(t)
		m.Git(m.Repo("work"), "remote", "add", "origin", "https://example.com/old")
		m.want("work", "work")
		m.move("work", "hub")
		m.Git("hub", "commit", "-qm", "More", "--allow-empty")
		m.Git(".", "clone", "-q", objects, "hub", "work")
		m.Git("work", "remote", "set-url", "origin", "https://example.com/new")
		m.want("work", "work")

		m.check(os.RemoveAll(m.Path("work")))
		m.Git(".", "clone", "-q", objects, m.Repo("unrelated"), "work")
		m.Git("work", "remote", "set-url", "origin", "https://example.com/unrelated")
		m.want("work", "work-2")
	}
}

func TestAFolderKeepsItsProjectAsItBecomesARepository(t *testing.T) {
	m := newMachine(t)
	m.WriteFile("work/a", "")
	m.want("work", "work")
	for _, command := range []string{"init -q", "commit -qm Start --allow-empty", "remote add origin https://example.com/work"} {
		m.Git("work", strings.Fields(command)...)
		m.want("work", "work")
	}
}

func TestACopyIsAnotherProject(t *testing.T) {
	m := newMachine(t)
	m.want(m.Repo("work"), "work")
	m.check(os.CopyFS(m.Path("copy"), os.DirFS(m.Path("work"))))
	m.want("copy", "copy")
	m.check(os.RemoveAll(m.Path("work")))
	m.want("copy", "copy")
}

// The files are those that jj 0.40 and hg 7.1 write.
func TestJujutsuAndMercurial(t *testing.T) {
	const remote = "https://example.com/team/app"
	for name, files := range map[string]map[string]string{
		"jj": {
			"app/.jj/repo/store/git_target": "git", "app/.jj/repo/store/git/config": "[remote \"origin\"]\n\turl = " + remote,
			"second/.jj/repo": "../../app/.jj/repo",
		},
		"jj beside git": {
			"app/.jj/repo/store/git_target": "../../../.git", "app/.git/config": "[remote \"origin\"]\n\turl = " + remote,
			"second/.jj/repo": "../../app/.jj/repo",
		},
		"hg": {"app/.hg/hgrc": "[paths]\n# a comment\ndefault = " + remote + "#stable", "second/.hg/sharedpath": "../../app/.hg"},
	} {
		t.Run(name, func(t *testing.T) {
			m := newMachine(t)
			for path, content := range files {
				m.WriteFile(path, content)
			}
			for _, dir := range []string{"second/api", "second", "app/api/v1", "app"} {
				m.want(dir, "app")
			}
			if place := project.Locate(m.Path("second/api")); place.Root != m.Path("second") || place.Aliases[0] != memory.AliasRemote+"example.com/team/app" {
				t.Errorf("got %+v", place)
			}
		})
	}
}

func TestASubfolderOfMercurialKeepsWhatTheReleaseStored(t *testing.T) {
	m := newMachine(t)
	m.WriteFile("app/.hg/branch", "stable\n")
	m.WriteFile("app/api/a", "")
	m.visitWithRelease("app/api")
	m.want("app/api", "api")
	m.want("app", "api")
	if got := project.Branch(m.Path("app/api")); got != "stable" {
		t.Errorf("on branch %q", got)
	}
}
