package setup

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/tacit/tacit/internal/agent"
	"github.com/tacit/tacit/internal/atomicfile"
)

// apply carries out a plan and adds it to result. A file that cannot be written does not hold up the others.
func (s *Setup) apply(plan agent.Plan, action Action, options Options, result *Result) error {
	var failures []error
	for _, edit := range plan.Edits {
		if same(edit.Before, edit.After) {
			continue
		}
		change := Change{Action: action, What: edit.What, Path: edit.Path}
		err := checkWritable(edit.Path)
		if err == nil && !options.DryRun {
			change.Backup, err = s.save(edit, options.Scope)
		}
		switch {
		case errors.Is(err, errChangedMeanwhile):
			failures = append(failures, fmt.Errorf("write %s: %w", edit.Path, err))
		case err != nil:
			failures = append(failures, fmt.Errorf("cannot change %s: %w.\n%s", edit.Path, err, s.readOnlyAdvice(edit, action, options)))
		default:
			result.Changed = true
			s.OnChange(change)
		}
	}
	result.Advice = append(result.Advice, plan.Advice...)
	return errors.Join(failures...)
}

var (
	errReadOnly         = errors.New("it is read-only")
	errChangedMeanwhile = errors.New("another program changed it meanwhile; try again")
)

// checkWritable respects a file's own protection, which replacing it by a rename would get around.
func checkWritable(path string) error {
	info, err := os.Stat(path)
	if err != nil {
		return nil //nolint:nilerr // whether it can be created is found out by trying
	}
	if info.Mode().Perm()&0o222 == 0 {
		return errReadOnly
	}
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return errors.Unwrap(err)
	}
	return file.Close()
}

// save backs a file up and then replaces or removes it. It keeps its permissions, and a link stays a link.
func (s *Setup) save(edit agent.Edit, scope agent.Scope) (backup string, err error) {
	if current, _ := os.ReadFile(edit.Path); !bytes.Equal(current, edit.Before) {
		return "", errChangedMeanwhile
	}
	if edit.Before != nil {
		backup = s.settingsBackupPath(edit, scope)
		if err := atomicfile.Write(backup, edit.Before, 0o600); err != nil {
			return "", fmt.Errorf("back it up: %w", err)
		}
	}
	if edit.After == nil {
		return backup, os.Remove(edit.Path)
	}
	return backup, atomicfile.Write(edit.Path, edit.After, 0o600)
}

// settingsBackupPath is beside the file, but for a repository's and one that is removed: those folders get no stray files.
func (s *Setup) settingsBackupPath(edit agent.Edit, scope agent.Scope) string {
	path := edit.Path
	if scope != agent.ScopeUser || edit.After == nil {
		path = filepath.Join(s.Paths.DataDir, "settings-backups", filepath.Base(path))
	}
	return path + ".tacit-" + time.Now().UTC().Format("20060102-150405.000") + ".bak"
}

// readOnlyAdvice says how to make a change to a file that something else manages, such as Nix or a container's mount.
// It leaves the wanted content in the data folder.
func (s *Setup) readOnlyAdvice(edit agent.Edit, action Action, options Options) string {
	if edit.After == nil {
		return "Remove it by hand."
	}
	advice := "Make it writable, or make the change by hand in whatever manages it"
	wanted := filepath.Join(s.Paths.DataDir, "settings-wanted", filepath.Base(edit.Path))
	if !options.DryRun && atomicfile.Write(wanted, edit.After, 0o600) == nil {
		advice += ": " + wanted + " is the file as it should be"
	}
	advice += ". Then run this again."
	if action == Registered && options.Scope == agent.ScopeUser {
		advice += "\nOr register in single repositories, with `tacit install --scope local`."
	}
	return advice
}
