// Package codex is all that Tacit knows of Codex: its hook payloads, its
// transcripts and its settings. Unknown fields, events and line types are ignored.
//
// A payload leaves out much that the transcript has, such as a command's exit status,
// so a hook also reads the transcript's first line and a few of its last.
package codex

import (
	"cmp"
	"os"
	"path/filepath"

	"github.com/tacit/tacit/internal/agent"
)

const name, title = "codex", "Codex"

// Agent is Codex.
type Agent struct {
	Home string // see [Home]
}

var _ agent.Agent = Agent{}

// Home returns the folder of Codex's settings and transcripts, for a user's home folder.
func Home(userHome string) string {
	return cmp.Or(os.Getenv("CODEX_HOME"), filepath.Join(userHome, ".codex"))
}

// Info implements [agent.Agent].
func (Agent) Info() agent.Info {
	return agent.Info{Name: name, Title: title, SourceKind: name, CallMetadata: "x-codex-turn-metadata"}
}

// Caller implements [agent.Hooks]. Only the model's commands are told; an MCP server learns it from each call.
func (Agent) Caller() (sessionID string, inside bool) {
	sessionID = os.Getenv("CODEX_THREAD_ID")
	return sessionID, sessionID != "" || os.Getenv("CODEX_SANDBOX") != "" || os.Getenv("CODEX_SANDBOX_NETWORK_DISABLED") != ""
}

// ResumeCommand implements [agent.Resumer].
func (Agent) ResumeCommand(sessionID string) []string { return []string{name, "resume", sessionID} }
