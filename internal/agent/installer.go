package agent

import (
	"context"
	"errors"
)

// An Installer knows one agent's settings files, as a session in one repository sees them. It writes
// nothing: it plans edits, and package setup shows, backs up and saves them. It is not safe for concurrent use.
type Installer interface {
	// Name is the agent's name as --agent takes it, and Title as people know it.
	Name() string
	Title() string
	// Detect reports whether the agent seems to be on this machine.
	Detect() bool
	// Register plans the edits after which the agent runs binary as its hook and its MCP server. It mends what
	// earlier releases registered. It refuses a scope that the agent lacks with [ErrNoScope], and a client that the edits would harm.
	Register(ctx context.Context, scope Scope, binary Binary) (Plan, error)
	// Unregister plans the edits that take Tacit, and nothing else, out of a scope. For a scope that the agent lacks there are none.
	Unregister(scope Scope) (Plan, error)
	// Registrations lists where Tacit is registered. If a file cannot be read, the error comes with those in the other files.
	Registrations() ([]Registration, error)
	// Check lists what is wrong with the registrations, or gets in their way. Their programs are setup's to check.
	Check(ctx context.Context) []Finding
	// SessionEnv returns the variables that the agent's settings give to its sessions, and so to hooks.
	SessionEnv() map[string]string
}

// A Scope is whose settings Tacit is registered in.
type Scope string

// The scopes.
const (
	ScopeUser    Scope = "user"    // this user, everywhere
	ScopeLocal   Scope = "local"   // this user, in one repository
	ScopeProject Scope = "project" // everybody who works in one repository; its files are committed
)

// ErrNoScope is wrapped by an agent's refusal of a scope that it lacks. An install for all agents passes such a one over.
var ErrNoScope = errors.New("no such scope")

// Scopes lists the scopes. Where Tacit is registered in several, the first does the work.
func Scopes() []Scope { return []Scope{ScopeUser, ScopeLocal, ScopeProject} }

// A Binary is the installed tacit that an agent is to run.
type Binary struct {
	Path string // absolute
	// Portable names it without this user's folders, for a file that is committed: "tacit", or a path that starts with a ${VARIABLE}.
	Portable string
}

// A Plan is a change to an agent's settings that has not been made yet.
type Plan struct {
	Edits []Edit // at most one for each file; those that change nothing are passed over
	// Advice is what the user must know or still do, in whole sentences, such as to trust the hooks.
	Advice []string
}

// An Edit is one file's whole content before and after a change, so it suits any format.
// Nil content means that there is no file: such an edit creates or removes one.
type Edit struct {
	Path          string
	What          string // as in "Registered the hooks in …": "hooks", "MCP server", "plugin"
	Before, After []byte
}

// A Registration is one place from which an agent starts Tacit.
type Registration struct {
	Scope Scope
	Where string // the file, or words such as "the plugin"
	// Programs are the binaries that it runs on this machine, or would run if they were there.
	Programs []string
}

// A Finding is something wrong in an agent's settings.
type Finding struct {
	Fault   bool // something is not captured or recalled, or the client is harmed; otherwise it is a warning
	Message string
	// Either registering again in the scope Reregister mends it, or Remedy says what the user must do.
	Reregister Scope
	Remedy     string
}
