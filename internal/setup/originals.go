package setup

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/tacit/tacit/internal/agent"
	"github.com/tacit/tacit/internal/atomicfile"
	"github.com/tacit/tacit/internal/memory"
)

// An agent's uninstall drops the lists and files that it empties, and cannot tell if the user had them, empty, before.
// So an install saves such a file's original, under a name made of what the uninstall would leave.
// If the user changes anything else in the file, that name no longer fits.
func (s *Setup) originalPath(removal agent.Edit) string {
	return filepath.Join(s.Paths.DataDir, "settings-originals", memory.DeriveID(removal.Path, string(removal.After)))
}

// unregister is [agent.Installer.Unregister], with the saved originals put back.
func (s *Setup) unregister(in agent.Installer, scope agent.Scope) (agent.Plan, error) {
	plan, err := in.Unregister(scope)
	for i, edit := range plan.Edits {
		if original, err := os.ReadFile(s.originalPath(edit)); err == nil && !same(edit.Before, edit.After) {
			plan.Edits[i].After = original
		}
	}
	return plan, err
}

// A registration is a plan that adds Tacit to an agent's files.
type registration struct {
	agent.Plan
	installer agent.Installer
}

// applyRegistration carries out a plan, and saves the originals that an uninstall will need.
func (s *Setup) applyRegistration(plan registration, options Options, result *Result) error {
	if options.DryRun {
		return s.apply(plan.Plan, Registered, options, result)
	}
	originals := map[string][]byte{}
	before, _ := s.unregister(plan.installer, options.Scope) // the plan was made of the same files, so they can be read
	for _, edit := range before.Edits {
		originals[edit.Path] = edit.After
	}
	err := s.apply(plan.Plan, Registered, options, result)
	after, _ := plan.installer.Unregister(options.Scope)
	for _, edit := range after.Edits {
		if original := originals[edit.Path]; original != nil && !same(original, edit.After) {
			err = errors.Join(err, atomicfile.Write(s.originalPath(edit), original, 0o600))
		} else if removeErr := os.Remove(s.originalPath(edit)); !errors.Is(removeErr, fs.ErrNotExist) { // that of an earlier install
			err = errors.Join(err, removeErr)
		}
	}
	return err
}

// same tells an empty file from none.
func same(a, b []byte) bool { return bytes.Equal(a, b) && (a == nil) == (b == nil) }
