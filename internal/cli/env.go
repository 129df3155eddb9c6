package cli

import (
	"io"
	"slices"

	"github.com/tacit/tacit/internal/config"
	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/project"
	"github.com/tacit/tacit/internal/store"
)

// An env is what commands share. It loads nothing until it is asked, and is not safe for concurrent use.
type env struct {
	stdin          io.Reader
	stdout, stderr io.Writer

	running bool // the command line was understood
	loaded  *config.Config
	store   *store.Store
	closers []func() error
}

// paths says where Tacit's files are.
func (a *env) paths() (config.Paths, error) { return config.Locate() }

// place describes the project of the working directory.
func (a *env) place() memory.Place { return project.Locate(".") }

// settings returns the effective settings in the working directory, and warns once of any that could not be used.
func (a *env) settings() (config.Config, error) {
	if a.loaded == nil {
		paths, err := a.paths()
		if err != nil {
			return config.Config{}, err
		}
		settings, problems := config.Load(paths, a.place().Root)
		for _, problem := range problems {
			a.warnf("%s", problem)
		}
		a.loaded = &settings
	}
	return *a.loaded, nil
}

// onExit has release called when the command ends.
func (a *env) onExit(release func() error) { a.closers = append(a.closers, release) }

func (a *env) close() {
	for _, release := range slices.Backward(a.closers) {
		if err := release(); err != nil {
			a.warnf("%v", err)
		}
	}
}
