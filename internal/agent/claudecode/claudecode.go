// Package claudecode is all that Tacit knows of Claude Code: its hook payloads,
// its transcripts and its settings. Unknown fields, events and line types are ignored.
package claudecode

import (
	"os"

	"github.com/tacit/tacit/internal/agent"
	"github.com/tacit/tacit/internal/memory"
)

// Agent is Claude Code.
type Agent struct {
	ConfigDir string // CLAUDE_CONFIG_DIR, or ~/.claude
}

var _ interface {
	agent.Agent
	agent.Resumer
	agent.InstructionLoader
	agent.MemoryKeeper
} = Agent{}

// Info implements [agent.Agent].
func (Agent) Info() agent.Info {
	return agent.Info{Name: "claude", Title: "Claude Code", SourceKind: memory.SourceClaudeCode, DirVariable: "CLAUDE_PROJECT_DIR"}
}

// Caller implements [agent.Hooks]. Older clients set only CLAUDECODE.
func (Agent) Caller() (sessionID string, inside bool) {
	sessionID = os.Getenv("CLAUDE_CODE_SESSION_ID")
	return sessionID, sessionID != "" || os.Getenv("CLAUDECODE") == "1"
}

// hookAttendance reads a hook's environment, since no payload says whether the session is a `claude -p`.
func hookAttendance() agent.Attendance {
	switch os.Getenv("CLAUDE_CODE_SESSION_ATTENDED") {
	case "1":
		return agent.Attended
	case "0":
		return agent.Unattended
	}
	return attendanceOf(os.Getenv("CLAUDE_CODE_ENTRYPOINT"))
}

// attendanceOf is unknown for the SDKs, which serve both scripts and other people's terminals, and
// for the editors, whose entry point a `claude -p` inherits.
func attendanceOf(entrypoint string) agent.Attendance {
	switch entrypoint {
	case "cli":
		return agent.Attended
	case "sdk-cli":
		return agent.Unattended
	}
	return ""
}

// ResumeCommand implements [agent.Resumer].
func (Agent) ResumeCommand(sessionID string) []string {
	return []string{"claude", "--resume", sessionID}
}
