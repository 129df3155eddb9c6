// Package replica keeps the copies of a memory in agreement. It has what the two
// ends of a sync share: the messages, the merge, and the storing of what arrives.
//
// A client pulls a project's changes by their numbers and pushes its own. With each
// memory it names the base: the version that it last saw on the server. Both ends
// combine what they have with what arrives by the same [Merge].
//
// # Why it converges
//
// The server's copy is the one that all others merge with, and a client that has no
// change of its own takes it as it is. A change is sent only while the client's
// [Version] differs from its base, so nothing that was received is echoed.
// An erasure is final on both ends, whatever arrives later.
package replica

import (
	"encoding/json"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/store"
)

// The routes.
const (
	PullPath = "/api/v1/sync/pull"
	PushPath = "/api/v1/sync/push"
)

// Limits of one message. A single change may be larger than BatchBytes.
const (
	BatchChanges = 100
	BatchBytes   = 2 << 20
)

// A ProjectRef says which project a client means.
type ProjectRef struct {
	Name    string   `json:"name"`
	Named   bool     `json:"named,omitempty" jsonschema:"the name alone selects the project"`
	Aliases []string `json:"aliases,omitempty" jsonschema:"its git remotes, as remote:host/path"`
}

// A Change is what last became of one memory.
type Change struct {
	ID     string           `json:"id"`
	Kind   store.ChangeKind `json:"kind" jsonschema:"stored, erased or withdrawn"`
	Memory *memory.Memory   `json:"memory,omitempty"`
	Base   *Version         `json:"base,omitempty" jsonschema:"in a push: the version that the client last saw on the server"`
}

// Size is the number of bytes that the change takes in a message.
func (c Change) Size() int {
	encoded, _ := json.Marshal(c) // what cannot be encoded is refused when it is sent
	return len(encoded)
}

// A PullRequest asks for a project's changes.
type PullRequest struct {
	Project    ProjectRef `json:"project"`
	After      int64      `json:"after,omitempty" jsonschema:"next, from the last pull"`
	Checkpoint string     `json:"checkpoint,omitempty" jsonschema:"from the last pull or push"`
}

// A PullResponse is one page of changes.
type PullResponse struct {
	Server     string             `json:"server" jsonschema:"identifies the database and the organisation; a restore keeps it"`
	Project    string             `json:"project" jsonschema:"empty if it does not exist yet"`
	Writable   bool               `json:"writable"`
	Rewound    bool               `json:"rewound,omitempty" jsonschema:"the checkpoint is unknown: pull from the start and push everything again"`
	Changes    []Change           `json:"changes"`
	Next       int64              `json:"next"`
	More       bool               `json:"more"`
	Checkpoint string             `json:"checkpoint"`
	Thresholds *memory.Thresholds `json:"thresholds,omitempty" jsonschema:"the organisation's, if it has set any"`
}

// A PushRequest hands over a client's changes, and creates the project if need be.
type PushRequest struct {
	Project        ProjectRef `json:"project"`
	Checkpoint     string     `json:"checkpoint,omitempty" jsonschema:"from the last pull or push; one that is unknown is refused with 409"`
	Changes        []Change   `json:"changes,omitempty"`
	ErasedSessions []string   `json:"erased_sessions,omitempty"`
}

// A PushResponse acknowledges every change that it does not refuse.
// Where the server's version now differs from the one sent, the next pull has it.
type PushResponse struct {
	Project    string    `json:"project"`
	Refused    []Refusal `json:"refused"`
	Checkpoint string    `json:"checkpoint"`
}

// A Refusal says why one change was not taken.
type Refusal struct {
	ID     string `json:"id"`
	Reason string `json:"reason"`
}
