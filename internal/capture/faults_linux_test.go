package capture_test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/tacit/tacit/internal/testenv"
)

// wrap makes the user's tacit run under a shell prefix, such as a limit.
func (u *user) wrap(prefix string) {
	u.t.Helper()
	u.Binary = u.WriteFile("wrapped/tacit", "#!/bin/sh\n"+prefix+" '"+testenv.Binary(u.t)+`' "$@"`)
	if err := os.Chmod(u.Binary, 0o700); err != nil {
		u.t.Fatal(err)
	}
}

// These tests are not parallel: a script that is still open for writing in a forked child cannot be run.

func TestAReadOnlyStoreIsCaughtUpLater(t *testing.T) {
	u := registered(t)
	if os.Geteuid() == 0 { // who may write to anything, until it gives that up
		u.wrap("exec " + testenv.Require(t, "setpriv") + " --bounding-set -dac_override --inh-caps -dac_override")
	}
	chmod := func(mode fs.FileMode) {
		files, err := filepath.Glob(u.Path(".tacit/tacit.db*"))
		for _, file := range files {
			err = errors.Join(err, os.Chmod(file, mode))
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	chmod(0o400)
	u.wantDiagnosis(decide(u), "read-only")
	chmod(0o600)
	u.catchUp()
	u.wantMemories(queueDecision)
}

func TestAFullDiskIsCaughtUpLater(t *testing.T) {
	u := registered(t)
	u.wrap("ulimit -f 8; exec") // room for the log, but for no page of the database
	u.wantDiagnosis(decide(u), "disk is full")
	u.Binary = ""
	u.catchUp()
	u.wantMemories(queueDecision)
}
