// Package memory is Tacit's vocabulary: the memories it keeps, and the
// sessions, turns and events they come from. It imports nothing else of Tacit.
package memory

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"
)

// MaxContentBytes is the size past which a memory is refused.
const MaxContentBytes = 1 << 20

// ErrTooLarge reports a memory over [MaxContentBytes].
var ErrTooLarge = InvalidError("the memory is over the limit of 1 MiB")

// InvalidError is a refusal of the caller's input, as opposed to a fault of Tacit's.
type InvalidError string

func (e InvalidError) Error() string { return string(e) }

// A Memory is one thing worth knowing in a later session.
// Its JSON form is the public one: what --json prints and export writes.
type Memory struct {
	ID         string    `json:"id"`
	Project    string    `json:"project"`
	ProjectID  int64     `json:"-"`
	Type       Type      `json:"type"`
	Trigger    Trigger   `json:"trigger"`
	Status     Status    `json:"status"`
	Form       Form      `json:"form"`
	WrittenBy  Writer    `json:"written_by"`
	Scope      Scope     `json:"scope"` // follows from its project
	Title      string    `json:"title"`
	Gist       string    `json:"gist"` // what is injected; the content is what is searched
	Content    string    `json:"content"`
	Tags       []string  `json:"tags"`
	Files      []string  `json:"files"` // slash-separated, relative to the repository when inside it
	Branch     string    `json:"branch"`
	Importance float64   `json:"importance"`
	SourceKind string    `json:"source_kind"`
	SourceRef  string    `json:"source_ref"`
	Agent      string    `json:"agent"` // the name of the agent whose session it came from, if any
	CreatedAt  time.Time `json:"created_at"`
	UpdatedAt  time.Time `json:"updated_at"`

	Reason string `json:"reason,omitempty"` // why it was kept, in words
	TurnID string `json:"turn_id,omitempty"`
	// KeptTurnID is set on a note that was taken from a turn: the id that the turn has as a memory, if it was kept too.
	KeptTurnID   string `json:"kept_turn_id,omitempty"`
	Author       string `json:"author,omitempty"`
	Origin       Origin `json:"origin,omitempty"`
	Pinned       bool   `json:"pinned,omitempty"`
	Vouched      bool   `json:"vouched,omitempty"` // a person wrote, edited or approved it
	SupersededBy string `json:"superseded_by,omitempty"`
	Reinforced   int    `json:"reinforced,omitempty"`
	Helpful      int    `json:"helpful,omitempty"`
	Unhelpful    int    `json:"unhelpful,omitempty"`
	Signature    string `json:"error_signature,omitempty"`
	Stale        string `json:"stale,omitempty"` // the evidence that it is out of date

	// Anchors are the identifiers it names that were seen in its files when it was written.
	Anchors []string `json:"anchors,omitempty"`

	// Cues are other words in which someone might ask for it. They are searched and never shown.
	Cues []string `json:"-"`
	// Replaces is what a new note says that it takes the place of. It is acted on, and not stored.
	Replaces []Replacement `json:"-"`
	// Wording is the version of the gist, which any change of the text advances. It is read only for a memory with an author.
	Wording Version `json:"-"`
	// CapturedAt is set on a new memory from a session: the time of its turn, which decides whether it leaves unasked. It is not read back.
	CapturedAt time.Time `json:"-"`
	// Unnoted is set on a kept turn that no notes were looked for in. Until they are, it can stand in the brief itself.
	Unnoted bool `json:"-"`
	// Metadata is a client's own JSON object, kept for it and never interpreted.
	Metadata json.RawMessage `json:"metadata,omitempty"`
}

// Live reports whether the memory may be found and injected.
func (m Memory) Live() bool { return m.Status == StatusActive || m.Status == StatusDraft }

// Byline says whose words a memory with an author now has, and is empty for any other.
func (m Memory) Byline() string {
	switch editor := m.Wording.By; {
	case m.Author == "":
		return ""
	case editor == "" || editor == m.Author:
		return "by " + m.Author
	case m.Wording.MadeAt != 0:
		return "reworded here"
	default:
		return "reworded by " + editor
	}
}

// Labels that open the two halves of a captured turn's content.
const (
	PromptLabel = "User: "
	ReplyLabel  = "Assistant: "
)

// Reply returns the content without the prompt of a captured turn.
// When the label is ambiguous it returns too little rather than any of the prompt.
func (m Memory) Reply() string {
	if !strings.HasPrefix(m.Content, PromptLabel) {
		return strings.TrimPrefix(m.Content, ReplyLabel)
	}
	const divider = "\n\n" + ReplyLabel
	if i := strings.LastIndex(m.Content, divider); i >= 0 {
		return m.Content[i+len(divider):]
	}
	return ""
}

// Type says what kind of knowledge a memory holds.
type Type string

// The types of judged turns, then those of promoted insights.
const (
	TypeDecision Type = "decision"
	TypeError    Type = "error"
	TypeLearning Type = "learning"
	TypeContext  Type = "context"
	TypeRule     Type = "rule" // a standing instruction or preference of the user
	TypePattern  Type = "pattern"
	TypeSolution Type = "solution"
	TypePitfall  Type = "pitfall"
)

// Types lists every [Type].
func Types() []Type {
	return []Type{TypeDecision, TypeError, TypeLearning, TypeContext, TypeRule, TypePattern, TypeSolution, TypePitfall}
}

// Promoted reports whether memories of this type come from events rather than from text.
func (t Type) Promoted() bool { return t == TypePattern || t == TypeSolution || t == TypePitfall }

// ParseType reads a type's name in any letter case.
func ParseType(name string) (Type, error) { return parseName("type", name, Types()) }

// Trigger names the rule that kept a memory.
type Trigger string

// The six patterns in priority order, then the other ways in.
const (
	TriggerDecision       Trigger = "decision"
	TriggerError          Trigger = "error"
	TriggerLearning       Trigger = "learning"
	TriggerImplementation Trigger = "implementation"
	TriggerImportant      Trigger = "important"
	TriggerCode           Trigger = "code"
	TriggerMarker         Trigger = "marker"
	TriggerRemember       Trigger = "remember"
	TriggerManual         Trigger = "manual"
	TriggerIterativeEdits Trigger = "iterative_edits"
	TriggerTestFix        Trigger = "test_fix"
	TriggerRecurringError Trigger = "recurring_error"
)

// Patterns lists the six pattern triggers in priority order.
func Patterns() []Trigger {
	return []Trigger{TriggerDecision, TriggerError, TriggerLearning, TriggerImplementation, TriggerImportant, TriggerCode}
}

// ParseTrigger reads a trigger's name in any letter case.
func ParseTrigger(name string) (Trigger, error) {
	return parseName("trigger", name, append(Patterns(), TriggerMarker, TriggerRemember, TriggerManual,
		TriggerIterativeEdits, TriggerTestFix, TriggerRecurringError))
}

// Status says where a memory stands in its life.
type Status string

// Only active memories and drafts are recalled.
const (
	StatusActive     Status = "active"
	StatusDraft      Status = "draft"
	StatusSuperseded Status = "superseded"
	StatusRejected   Status = "rejected"
	StatusRetired    Status = "retired"
)

// Statuses lists every [Status].
func Statuses() []Status {
	return []Status{StatusActive, StatusDraft, StatusSuperseded, StatusRejected, StatusRetired}
}

// ParseStatus reads a status's name in any letter case.
func ParseStatus(name string) (Status, error) { return parseName("status", name, Statuses()) }

// Origin says how a memory reached this store, which decides whether it leaves unasked.
type Origin string

// The ways into a store.
const (
	OriginLive   Origin = "live"   // captured or written here, as it happened
	OriginImport Origin = "import" // read from history or from an export
	OriginSync   Origin = "sync"   // received from another copy
)

// Source kinds that Tacit itself writes.
const (
	SourceClaudeCode  = "claude_code"
	SourceManual      = "manual"
	SourceAgentMemory = "agent_memory" // a file of an agent's own memory
	SourceMCP         = "mcp"
)

func parseName[T ~string](what, name string, known []T) (T, error) {
	if value := T(strings.ToLower(strings.TrimSpace(name))); slices.Contains(known, value) {
		return value, nil
	}
	names := make([]string, len(known))
	for i, k := range known {
		names[i] = string(k)
	}
	return "", InvalidError(fmt.Sprintf("unknown %s %q: use one of %s", what, name, strings.Join(names, ", ")))
}
