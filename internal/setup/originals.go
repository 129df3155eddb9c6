package setup

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/tacit/tacit/internal/agent"
	"github.com/tacit/tacit/internal/atomicfile"
	"github.com/tacit/tacit/internal/memory"
)

// An agent's uninstall cannot tell which files, empty lists and entries for Tacit the user had before.
// So an install saves such a file's original, under a name made of what the uninstall would leave.
// If the user changes anything else in the file, that name no longer fits.
func (s *Setup) originalPath(removal agent.Edit) string {
	return filepath.Join(s.Paths.DataDir, "settings-originals", memory.DeriveID(removal.Path, string(removal.After)))
}

// noFile is saved as the original of a file that the install made in a repository, where an empty one would show as a change.
// Elsewhere the file stays, since scripts may go on reading it.
const noFile = "\x00"

// unregister is [agent.Installer.Unregister], with the saved originals put back.
func (s *Setup) unregister(in agent.Installer, scope agent.Scope) (agent.Plan, error) {
	plan, err := in.Unregister(scope)
	for i, edit := range plan.Edits {
		original, err := os.ReadFile(s.originalPath(edit))
		switch {
		case err != nil || same(edit.Before, edit.After):
		case string(original) != noFile:
			plan.Edits[i].After = original
		case isRegular(edit.Path): // a link is the user's doing
			plan.Edits[i].After = nil
		}
	}
	return plan, err
}

func isRegular(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.Mode().IsRegular()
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
	originals := s.originals(plan, options.Scope)
	err := s.apply(plan.Plan, Registered, options, result)
	after, _ := plan.installer.Unregister(options.Scope)
	for _, edit := range after.Edits {
		original := originals[edit.Path]
		if original == nil && edit.After != nil && options.Scope == agent.ScopeProject {
			original = []byte(noFile)
		}
		if original != nil && !same(original, edit.After) {
			err = errors.Join(err, atomicfile.Write(s.originalPath(edit), original, 0o600))
		} else if removeErr := os.Remove(s.originalPath(edit)); !errors.Is(removeErr, fs.ErrNotExist) { // that of an earlier install
			err = errors.Join(err, removeErr)
		}
	}
	return err
}

// originals returns, by path, what an uninstall should leave of the files that a plan is about to change.
func (s *Setup) originals(plan registration, scope agent.Scope) map[string][]byte {
	originals := map[string][]byte{}
	removal, _ := s.unregister(plan.installer, scope) // the plan was made of the same files, so they can be read
	for _, edit := range removal.Edits {
		originals[edit.Path] = edit.After
	}
	found, _ := plan.installer.Registrations()
	if slices.ContainsFunc(found, func(r agent.Registration) bool { return r.Scope == scope && len(r.Programs) > 0 }) {
		return originals
	}
	// Without hooks, what names Tacit is the user's. Only an entry with this binary's own path is taken for the rest of an earlier install.
	for _, edit := range plan.Edits {
		if scope == agent.ScopeProject || !same(edit.Before, edit.After) {
			originals[edit.Path] = edit.Before
		}
	}
	return originals
}

// same tells an empty file from none.
func same(a, b []byte) bool { return bytes.Equal(a, b) && (a == nil) == (b == nil) }
