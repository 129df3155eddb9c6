// Package opencode is all that Tacit knows of OpenCode: the plugin that stands in for
// hooks, and the database and the older files that hold its sessions.
//
// A session in a database has no file of its own, so its transcript is named DATABASE/SESSION.
package opencode

import (
	"cmp"
	"os"
	"path/filepath"

	"github.com/tacit/tacit/internal/agent"
)

const (
	name  = "opencode"
	title = "OpenCode"
)

// Agent is OpenCode.
type Agent struct {
	DataDir string // see [DataDir]
}

var _ agent.Agent = Agent{}

// DataDir returns the folder of the client's sessions. It follows the XDG rules on every system.
func DataDir(home string) string {
	return filepath.Join(cmp.Or(os.Getenv("XDG_DATA_HOME"), filepath.Join(home, ".local", "share")), name)
}

// ConfigDir returns the folder of the user's settings and plugins. One that OPENCODE_CONFIG_DIR names is read as well, not instead.
func ConfigDir(home string) string {
	return filepath.Join(cmp.Or(os.Getenv("XDG_CONFIG_HOME"), filepath.Join(home, ".config")), name)
}

// Info implements [agent.Agent].
func (Agent) Info() agent.Info { return agent.Info{Name: name, Title: title, SourceKind: name} }

// Caller implements [agent.Hooks]. The client does not tell its commands and MCP servers which session they are in.
func (Agent) Caller() (sessionID string, inside bool) { return "", os.Getenv("OPENCODE") == "1" }

// databaseFile returns the database that a client with this environment writes to.
func (a Agent) databaseFile() string {
	file := cmp.Or(os.Getenv("OPENCODE_DB"), "opencode.db")
	if filepath.IsAbs(file) {
		return file
	}
	return filepath.Join(a.DataDir, file)
}

// ResumeCommand returns the command that resumes a session, when run in its launch folder.
func (Agent) ResumeCommand(sessionID string) []string { return []string{name, "--session", sessionID} }
