package main_test

import (
	"os"
	"runtime"
	"slices"
	"syscall"
	"testing"

	"github.com/tacit/tacit/internal/testenv"
)

// npm runs npm offline, as a user whose global packages are in the folder "global".
func (u *user) npm(args ...string) string {
	u.t.Helper()
	options := []string{"--offline", "--no-audit", "--no-fund", "--no-update-notifier"}
	command := u.Program(u.repo, testenv.Require(u.t, "npm"), append(options, args...)...)
	command.Env = append(slices.Clone(command.Env), "npm_config_prefix="+u.Path("global"))
	return run(u.t, command)
}

func (d dist) tarballs() (launcher, binary string) {
	return d.file("tacit_%s_npm.tgz", version), d.file("tacit_%s_npm_linux_%s.tgz", version, runtime.GOARCH)
}

func (d dist) testNPM(t *testing.T) {
	u := newUser(t)
	launcher, binary := d.tarballs()
	u.npm("install", "--global", "--ignore-scripts", launcher, binary)
	u.AddToPath(u.Path("global/bin"))
	u.Binary = u.Path("global/bin/tacit")
	if result := u.Run(".", "", "show", "ffffffff"); result.ExitCode != 1 || result.Stderr == "" {
		t.Errorf("a failure came through the launcher as %+v", result)
	}
	u.Serve().Stop(syscall.SIGTERM) // returns only once the binary has ended too
	wantText(t, u.Tacit(u.repo, "install", "--scope", "project"), "`tacit` is on your PATH")
	u.Tacit(u.repo, "doctor")

	// From here on, a hook that went through the launcher would fail.
	check(t, os.Chmod(u.WriteFile("broken/node", "#!/bin/sh\nexit 1\n"), 0o700))
	u.AddToPath(u.Path("broken"))
	u.settings = "shop/.claude/settings.json"
	u.wantMemoryWorks()
}

func (d dist) testNPX(t *testing.T) {
	u := newUser(t)
	launcher, binary := d.tarballs()
	wantText(t, u.npm("exec", "--yes", "--package", launcher, "--package", binary, "--", "tacit", "install"), "`tacit` is not on your PATH")
	check(t, os.RemoveAll(u.Path(".npm")))
	u.wantMemoryWorks()
}

func (d dist) testNPMWithoutBinary(t *testing.T) {
	u := newUser(t)
	launcher, _ := d.tarballs()
	u.npm("install", "--global", "--omit=optional", launcher)
	u.Binary = u.Path("global/bin/tacit")
	wantText(t, u.Run(".", "", "version").Stderr, "@tacit/tacit-linux-", "is missing")
}
