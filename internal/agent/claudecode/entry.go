package claudecode

import (
	"strings"
	"time"

	"github.com/tacit/tacit/internal/agent/jsonl"
)

// An entry is one line of a transcript.
type entry struct {
	Type       string         `json:"type"`
	Subtype    string         `json:"subtype"`
	UUID       string         `json:"uuid"`
	ParentUUID jsonl.Deferred `json:"parentUuid"`
	PromptID   string         `json:"promptId"`
	SessionID  string         `json:"sessionId"`
	AgentID    string         `json:"agentId"`
	Cwd        string         `json:"cwd"`
	GitBranch  string         `json:"gitBranch"`
	Timestamp  string         `json:"timestamp"`
	Entrypoint string         `json:"entrypoint"`
	author

	IsSidechain      bool `json:"isSidechain"`
	IsCompactSummary bool `json:"isCompactSummary"`
	IsAPIError       bool `json:"isApiErrorMessage"`

	Message struct {
		ID         string  `json:"id"`
		Model      string  `json:"model"`
		StopReason string  `json:"stop_reason"`
		Content    content `json:"content"`
	} `json:"message"`
	ToolUseResult jsonl.Deferred `json:"toolUseResult"`
	Attachment    struct {
		Type   string         `json:"type"`
		Prompt jsonl.Deferred `json:"prompt"`
		author
	} `json:"attachment"`

	Operation string         `json:"operation"`
	Content   jsonl.Deferred `json:"content"` // of a queue operation

	document []byte
}

// author holds the marks by which the client tells what nobody typed.
type author struct {
	IsMeta bool `json:"isMeta"`
	Origin jsonl.Loose[struct {
		Kind string `json:"kind"`
	}] `json:"origin"`
}

func (a author) typed() bool {
	return !a.IsMeta && (a.Origin.Value.Kind == "" || a.Origin.Value.Kind == "human")
}

func parseEntry(line []byte) (entry, jsonl.LineKind) {
	e := entry{document: line}
	if jsonl.Decode(line, &e) != nil {
		// Another type of line may give our field names other meanings.
		var other struct {
			Type string `json:"type"`
		}
		err := jsonl.Decode(line, &other)
		e = entry{Type: other.Type}
		if err != nil || e.isConversation() {
			return entry{}, jsonl.Unreadable
		}
	}
	if !e.isKnown() {
		return e, jsonl.Unknown
	}
	return e, jsonl.Known
}

// noParent is the parent of a conversation's first line.
const noParent = "null"

// parent returns the id of the line that this one follows, or "" if it does not say.
func (e *entry) parent() string { return strings.Trim(string(e.ParentUUID.In(e.document)), `"`) }

func (e *entry) isConversation() bool { return e.Type == "user" || e.Type == "assistant" }

// isKnown reports whether the line is of a type that clients are known to write.
func (e *entry) isKnown() bool {
	switch e.Type {
	case "user", "assistant", "system", "attachment", "summary", "progress", "file-history-snapshot", "queue-operation",
		"last-prompt", "mode", "permission-mode", "ai-title", "custom-title", "agent-name", "pr-link", "bridge-session",
		"api-request", "api-request-blob", "api-request-shape", "tools-used", "cost-state", "atis-latch":
		return true
	}
	return false
}

func (e *entry) time() time.Time {
	at, _ := time.Parse(time.RFC3339Nano, e.Timestamp)
	return at
}

func (e *entry) branch() string {
	if e.GitBranch == "HEAD" { // detached
		return ""
	}
	return e.GitBranch
}
