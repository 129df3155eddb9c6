package testenv

import (
	"archive/zip"
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"
)

// ReleaseCommit is the last release. What its users have stored and scripted must keep working.
const ReleaseCommit = "3f11e8f"

// Release returns the path of the last release's binary, built from the git history and kept in the user's cache.
// In a checkout without that commit, such as a source archive, the test is skipped: nothing can be installed to make up for it.
func Release(t testing.TB) string {
	t.Helper()
	if _, err := git(ModuleRoot(t), "cat-file", "-e", ReleaseCommit+"^{commit}"); err != nil {
		t.Skipf("this checkout lacks the commit of release %s; `git fetch --unshallow` gets it", ReleaseCommit)
	}
	return must(t, release)
}

// startCache is from before any test changed the environment.
var startCache, errStartCache = os.UserCacheDir()

var release = sync.OnceValues(func() (string, error) {
	if errStartCache != nil {
		return "", errStartCache
	}
	dir := filepath.Join(startCache, "tacit-ci", "release-"+ReleaseCommit)
	path := filepath.Join(dir, Executable("tacit"))
	if _, err := os.Stat(path); err == nil {
		return path, nil
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return "", err
	}
	// Test packages run side by side: each builds in a folder of its own, and renames the finished file.
	work, err := os.MkdirTemp(dir, "build")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(work)
	if err := checkOut(ReleaseCommit, work); err != nil {
		return "", err
	}
	built := filepath.Join(work, Executable("tacit"))
	if out, err := Go(work, "build", "-buildvcs=false", "-o", built, "./cmd/tacit").CombinedOutput(); err != nil {
		return "", fmt.Errorf("build release %s: %w\n%s", ReleaseCommit, err, out)
	}
	return path, os.Rename(built, path)
})

func checkOut(commit, dir string) error {
	root, err := moduleRoot()
	if err != nil {
		return err
	}
	packed, err := git(root, "archive", "--format=zip", commit)
	if err != nil {
		return fmt.Errorf("git archive %s: %w", commit, err)
	}
	files, err := zip.NewReader(bytes.NewReader(packed), int64(len(packed)))
	if err != nil {
		return err
	}
	return os.CopyFS(dir, files)
}

func git(dir string, args ...string) ([]byte, error) {
	command := exec.Command("git", args...)
	command.Dir, command.Env = dir, startEnv
	return command.Output()
}
