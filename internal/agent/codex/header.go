package codex

import (
	"cmp"
	"path/filepath"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/tacit/tacit/internal/agent"
	"github.com/tacit/tacit/internal/agent/jsonl"
)

// A header is a transcript's first line. A thread is a session or one of its subagents.
type header struct {
	ThreadID   string         `json:"id"`
	SessionID  string         `json:"session_id"`
	ParentID   string         `json:"parent_thread_id"`
	ForkedFrom string         `json:"forked_from_id"`
	Cwd        string         `json:"cwd"`
	Originator string         `json:"originator"`
	Source     jsontext.Value `json:"source"` // a word, or an object for a thread that no user started
	Git        struct {
		Branch string `json:"branch"`
	} `json:"git"`
	// Base is the point of another file that this one goes on from.
	Base struct {
		FileID  string `json:"thread_id"`
		Ordinal int64  `json:"end_ordinal_exclusive"`
	} `json:"history_base"`
}

// parseHeader reports false for any other line.
func parseHeader(text []byte) (header, bool) {
	var first struct {
		Type         string         `json:"type"`
		Payload      header         `json:"payload"`
		Instructions jsonl.Deferred `json:"instructions"`
	}
	switch {
	case jsonl.Decode(text, &first) != nil:
		return header{}, false
	case first.Type == "" && len(first.Instructions.In(text)) > 0: // the earliest form has no wrapper
		first.Payload = jsonl.Shaped[header](text)
	case first.Type != "session_meta":
		return header{}, false
	}
	return first.Payload, first.Payload.ThreadID != ""
}

// readHeader reports false for a file that is missing, or is not Codex's.
func readHeader(path string) (h header, ok bool) {
	_ = jsonl.Scan(path, new(agent.LineCount), func(line []byte) bool {
		h, ok = parseHeader(line)
		return false
	})
	return h, ok
}

type threadKind int

const (
	userThread   threadKind = iota
	subagent                // the model gave it a task
	housekeeping            // the client runs it for itself, to review, compact or approve
)

// origin says who started the thread, and which session it belongs to.
func (h header) origin() (kind threadKind, sessionID string) {
	if h.Source.Kind() != '{' {
		return userThread, h.ThreadID
	}
	source := jsonl.Shaped[struct {
		Subagent jsontext.Value `json:"subagent"`
		Internal jsontext.Value `json:"internal"`
	}](h.Source)
	parent := jsonl.Shaped[struct {
		Spawn header `json:"thread_spawn"`
	}](source.Subagent).Spawn.ParentID
	switch {
	case parent != "":
		return subagent, cmp.Or(h.SessionID, parent)
	case source.Subagent != nil || source.Internal != nil:
		return housekeeping, ""
	}
	return userThread, h.ThreadID
}

// attendance is unknown for other programs that drive Codex, which serve both scripts and people.
func (h header) attendance() agent.Attendance {
	switch source := string(h.Source); {
	case source == `"exec"` || source == `"mcp"`:
		return agent.Unattended
	case source == `"cli"` || h.Originator == "codex-tui" || h.Originator == "codex_vscode":
		return agent.Attended
	}
	return ""
}

// launchDir keeps a folder that is missing or of another system from being read as relative to ours.
func launchDir(cwd string) string {
	if filepath.IsAbs(cwd) {
		return cwd
	}
	return filepath.Join(string(filepath.Separator), cmp.Or(strings.ReplaceAll(cwd, `\`, "/"), name))
}

// A turnStart is the line that begins a turn.
type turnStart struct {
	TurnID      string `json:"turn_id"`
	RootTurnID  string `json:"root_turn_id"` // for a subagent, the user's turn that it works for
	Attribution struct {
		Trigger string `json:"turn_trigger"`
	} `json:"turn_attribution"`
}

// attendance overrules the header's, since `codex exec resume` can go on with a session that a person began.
func (t turnStart) attendance() agent.Attendance {
	switch t.Attribution.Trigger {
	case "user":
		return agent.Attended
	case "exec":
		return agent.Unattended
	}
	return ""
}
