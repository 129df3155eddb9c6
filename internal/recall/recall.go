// Package recall gets memories out of the store: as results for someone who
// searches, and as context for an agent that did not ask.
//
// [Service.Search] answers a query. [Service.Brief], [Service.ForPrompt],
// [Service.ForFailure], [Service.ForEdit] and [Service.ForSubagent] each return the text for one moment
// of a session, which is most often none.
//
// # What is injected
//
// An injection keeps to its budget, repeats nothing that its context holds, and
// is recorded. If the record fails, the injection comes with the error and is
// still good; a store that is merely locked, full or read-only is no error.
package recall

import (
	"time"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/store"
)

// A Service recalls from one store. It is safe for concurrent use.
type Service struct {
	Store *store.Store
	Now   func() time.Time // nil: the wall clock
}

func (s Service) now() time.Time {
	if s.Now == nil {
		return time.Now()
	}
	return s.Now()
}

// A Hit is a memory that was found.
type Hit struct {
	Memory  memory.Memory `json:"memory"`
	Score   float64       `json:"score"` // from 0 to 1; comparable within one answer
	Why     string        `json:"why"`
	Snippet []Span        `json:"snippet,omitempty"` // the excerpt that matches best, on one line
}

// Stored reports whether the hit is a memory that its id leads to, and not a fix that has none.
func (h Hit) Stored() bool { return h.Memory.Trigger != "" }

// A Scene is where an agent is at work.
type Scene struct {
	SessionID string
	AgentID   string // of a subagent, whose context is its own
	ProjectID int64
	Project   string
	Root      string // the worktree to check memories against, or ""
	Branch    string
	Rules     memory.RecallRules
	Loaded    *Loaded
	Personal  bool // the store is the user's own, so their personal memories apply
	Compacted bool // the context was just replaced by a summary, which says where work stands
	DryRun    bool // record nothing
}

func (s Scene) scope() store.Scope { return store.Scope{ProjectIDs: []int64{s.ProjectID}} }

func (s Scene) allows(budget memory.Budget) bool {
	return s.Rules.Enabled && budget.Enabled && budget.MaxChars > 0 && budget.MaxMemories > 0
}

// An Injection is context for an agent.
type Injection struct {
	Text     string   // "" for silence
	Hits     []Hit    // what the text shows, in its order
	Handover Handover // of a brief that has one
}
