// Package replica keeps the copies of a memory in agreement. It has what the two
// ends of a sync share: the messages, the merge, and the storing of what arrives.
//
// A client pulls a project's changes by their numbers and pushes its own. Each field of a
// memory has a version, and both ends keep the higher one by the same [Merge].
// So a push may be repeated, or arrive late. An erasure that the server has is final.
//
// Peers of protocol 1 keep no versions. What they send is taken for an edit of what they were last known to hold.
// docs/dev/sync.md has the whole design.
package replica

import (
	"encoding/json"
	"time"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/store"
)

// The routes.
const (
	PullPath = "/api/v1/sync/pull"
	PushPath = "/api/v1/sync/push"
)

// The protocols. They share their messages, and each peer ignores the fields that it does not know.
const (
	ProtocolUnversioned = 1 // of release 3f11e8f, which names none
	Protocol            = 2
)

// NoGrant starts the refusal of a token that has no right on a project. Servers of every protocol say it.
const NoGrant = "this token has no grant on a project"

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
	Detail *Detail          `json:"detail,omitempty" jsonschema:"with a memory, from protocol 2 on"`
	Base   *Fingerprint     `json:"base,omitempty" jsonschema:"in a push: the memory as the client last saw it on the server"`
}

// Detail is what protocol 2 adds to a memory.
type Detail struct {
	Versions memory.Versions `json:"versions" jsonschema:"of each field that has ever changed"`
	Type     memory.Type     `json:"type,omitempty" jsonschema:"in place of the memory's own, which has context for rule"`
	Cues     []string        `json:"cues,omitempty"`
	Unnoted  bool            `json:"unnoted,omitempty"`
	Omitted  []memory.Field  `json:"omitted,omitempty" jsonschema:"in a push: fields that hold placeholders, and stay as the server has them"`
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
	Server        string             `json:"server" jsonschema:"identifies the database and the organisation; a restore keeps it"`
	Project       string             `json:"project" jsonschema:"empty if it does not exist yet"`
	Protocol      int                `json:"protocol,omitempty"`
	Caller        string             `json:"caller,omitempty" jsonschema:"the name of the token"`
	Writable      bool               `json:"writable"`
	WritableSince time.Time          `json:"writable_since,omitzero" jsonschema:"when the grant began, if that is known"`
	Now           time.Time          `json:"now,omitzero" jsonschema:"by the server's clock"`
	Rewound       bool               `json:"rewound,omitempty" jsonschema:"the checkpoint is unknown: pull from the start and push everything again"`
	Changes       []Change           `json:"changes"`
	Next          int64              `json:"next"`
	More          bool               `json:"more"`
	Checkpoint    string             `json:"checkpoint"`
	Thresholds    *memory.Thresholds `json:"thresholds,omitempty" jsonschema:"the organisation's, if it has set any"`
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
