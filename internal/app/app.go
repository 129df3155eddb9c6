// Package app has the use cases that more than one edge offers, so that hooks, the command
// line, MCP, the server and the dashboard cannot disagree. The edges only parse and print.
//
// [React] is what a hook does. [App.Try] is a dry run of that very code, and
// [App.Remember] is the one way in for text that somebody asks to have kept.
package app

import (
	"github.com/tacit/tacit/internal/agent"
	"github.com/tacit/tacit/internal/agent/registry"
	"github.com/tacit/tacit/internal/capture"
	"github.com/tacit/tacit/internal/config"
	"github.com/tacit/tacit/internal/store"
)

// An App is a store with its surroundings. It is safe for concurrent use.
type App struct {
	Store *store.Store
	// DataDir is the user's data folder if the store is their own. A team's store has no private tokens.
	DataDir string
	Agents  []agent.Agent
	// Settings reads the settings in force in a repository, which may be "".
	Settings func(root string) config.Config
}

// Local returns the app of the user's own store.
func Local(db *store.Store, paths config.Paths) App {
	return App{Store: db, DataDir: paths.DataDir, Agents: registry.Agents(paths), Settings: func(root string) config.Config {
		settings, _ := config.Load(paths, root) // doctor reports the problems
		return settings
	}}
}

// Capture returns a service for one job, which reads each repository's settings once.
func (a App) Capture() *capture.Service {
	loaded := map[string]config.Config{}
	settings := func(root string) config.Config {
		if _, known := loaded[root]; !known {
			loaded[root] = a.Settings(root)
		}
		return loaded[root]
	}
	return &capture.Service{Store: a.Store, Agents: a.Agents, DataDir: a.DataDir, Settings: settings, ReloadSettings: func() { clear(loaded) }}
}
