// Package setup installs Tacit, removes it, and lists the checks that say whether it works.
//
// It knows no particular agent. Each [agent.Installer] plans the edits to its own
// settings, and a [Setup] puts the binary in place and backs up and saves those files.
package setup

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/tacit/tacit/internal/agent"
	"github.com/tacit/tacit/internal/config"
	"github.com/tacit/tacit/internal/store"
)

// A Setup is Tacit's installation for one user, as seen from one repository. It is not safe for concurrent use.
type Setup struct {
	Paths      config.Paths
	ProjectDir string // the repository's top
	Version    string // of the running binary
	Installers []agent.Installer
	// OnChange is told of each change once it is made, or in a dry run of each that would be.
	OnChange func(Change)
}

// Options choose what [Setup.Install] and [Setup.Uninstall] do.
type Options struct {
	// Agents are names of installers. With none, Install takes those that it detects, and Uninstall all.
	Agents []string
	// Scope is by default the user's for Install, and every one for Uninstall.
	Scope  agent.Scope
	DryRun bool
}

// A Change is one file that was written.
type Change struct {
	Action Action
	What   string // such as "hooks"
	Path   string
	Backup string // where the file's earlier content is, if it had any
}

// An Action is a kind of [Change].
type Action int

// The actions.
const (
	InstalledBinary Action = iota
	Registered
	Removed
)

// A Result is what the user should be told. It is worth showing even beside an error.
type Result struct {
	Changed  bool
	Agents   []string // the names of those that an install registered with
	Notes    []string // what was found
	Warnings []string
	Advice   []string // what is left to know or do
}

// named returns the installers of these names, or all if there are no names.
func (s *Setup) named(names []string) ([]agent.Installer, error) {
	var known []string
	var chosen []agent.Installer
	for _, in := range s.Installers {
		known = append(known, in.Name())
		if len(names) == 0 || slices.Contains(names, in.Name()) {
			chosen = append(chosen, in)
		}
	}
	for _, name := range names {
		if !slices.Contains(known, name) {
			return nil, fmt.Errorf("unknown agent %q; choose from: %s", name, strings.Join(known, ", "))
		}
	}
	return chosen, nil
}

// detected returns the installers of the agents on this machine, or else the first: Tacit may be installed before its agent.
func (s *Setup) detected() []agent.Installer {
	found := slices.DeleteFunc(slices.Clone(s.Installers), func(in agent.Installer) bool { return !in.Detect() })
	if len(found) == 0 {
		return s.Installers[:1]
	}
	return found
}

// registrations lists those of all agents, in the files that can be read.
func (s *Setup) registrations() []agent.Registration {
	var all []agent.Registration
	for _, in := range s.Installers {
		found, _ := in.Registrations()
		all = append(all, found...)
	}
	return all
}

// unregistered names the agents that do not have Tacit in their settings.
func (s *Setup) unregistered() []string {
	var names []string
	for _, in := range s.Installers {
		if found, _ := in.Registrations(); len(found) == 0 {
			names = append(names, in.Name())
		}
	}
	return names
}

// updateStore opens the store, creating it if need be, for one job.
func (s *Setup) updateStore(ctx context.Context, update func(*store.Store) error) error {
	db, err := store.Open(ctx, s.Paths.Database, store.Options{Durable: true})
	if err != nil {
		return fmt.Errorf("open %s: %w; `tacit doctor` says what to do", s.Paths.Database, err)
	}
	return cmp.Or(update(db), db.Close())
}
