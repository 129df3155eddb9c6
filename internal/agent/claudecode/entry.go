package claudecode

import (
	"bytes"
	"time"
)

// An entry is one line of a transcript.
type entry struct {
	Type       string `json:"type"`
	Subtype    string `json:"subtype"`
	UUID       string `json:"uuid"`
	ParentUUID string `json:"parentUuid"`
	PromptID   string `json:"promptId"`
	SessionID  string `json:"sessionId"`
	AgentID    string `json:"agentId"`
	Cwd        string `json:"cwd"`
	GitBranch  string `json:"gitBranch"`
	Timestamp  string `json:"timestamp"`

	IsSidechain      bool `json:"isSidechain"`
	IsMeta           bool `json:"isMeta"`
	IsCompactSummary bool `json:"isCompactSummary"`
	IsAPIError       bool `json:"isApiErrorMessage"`

	Message struct {
		ID         string  `json:"id"`
		Model      string  `json:"model"`
		StopReason string  `json:"stop_reason"`
		Content    content `json:"content"`
	} `json:"message"`
	ToolUseResult deferred `json:"toolUseResult"`
	Attachment    struct {
		Type   string   `json:"type"`
		Prompt deferred `json:"prompt"`
	} `json:"attachment"`

	document []byte
}

// parseEntry reports false for a line that is not JSON, or is a broken line of the conversation.
func parseEntry(line []byte) (entry, bool) {
	line = bytes.TrimPrefix(line, []byte("\uFEFF"))
	e := entry{document: line}
	if decode(line, &e) == nil {
		return e, true
	}
	// Another type of line may give our field names other meanings.
	var other struct {
		Type string `json:"type"`
	}
	err := decode(line, &other)
	return entry{Type: other.Type}, err == nil && other.Type != "user" && other.Type != "assistant"
}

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
