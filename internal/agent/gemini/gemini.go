// Package gemini is all that Tacit knows of Gemini CLI: its hook payloads, its
// transcripts and its settings. Unknown fields, events and line types are ignored.
//
// Its hooks name neither turns nor tool calls. Package capture therefore pairs turns by
// their prompts, so a hook and a transcript must give a prompt's text alike.
package gemini

import (
	"cmp"
	"os"
	"path/filepath"

	"github.com/tacit/tacit/internal/agent"
)

const (
	name  = "gemini"
	title = "Gemini CLI"
)

// Agent is Gemini CLI.
type Agent struct {
	ConfigDir string // see [ConfigDir]
}

var _ agent.Agent = Agent{}

// ConfigDir returns the folder of the client's settings and transcripts. GEMINI_CLI_HOME stands for the home, not for that folder.
func ConfigDir(home string) string {
	return filepath.Join(cmp.Or(os.Getenv("GEMINI_CLI_HOME"), home), ".gemini")
}

// Info implements [agent.Agent].
func (Agent) Info() agent.Info { return agent.Info{Name: name, Title: title, SourceKind: "gemini_cli"} }

// Caller implements [agent.Hooks]. The client does not tell its commands and MCP servers which session they are in.
func (Agent) Caller() (sessionID string, inside bool) { return "", os.Getenv("GEMINI_CLI") == "1" }

// ResumeCommand returns the command that resumes a session, when run in its launch folder.
func (Agent) ResumeCommand(sessionID string) []string { return []string{name, "--resume", sessionID} }
