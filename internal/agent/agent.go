// Package agent says what Tacit needs from a coding agent, in no agent's own terms.
//
// An [Agent] turns its hooks' payloads and its transcripts into the same [Observation]
// values, and writes the answers that its client accepts. Each agent is a package
// below this one, and only package registry imports them.
package agent

import (
	"time"
)

// An Agent is one coding agent, such as Claude Code.
type Agent interface {
	Info() Info
	Hooks
	Transcripts
}

// Info names an agent.
type Info struct {
	Name       string // as --agent takes it, and as memories and sessions record it
	Title      string // as people know it
	SourceKind string // of the memories that are captured from it
	// DirVariable names the variable, if any, in which an MCP server is told its session's folder.
	DirVariable string
	// CallMetadata names the object, if any, in an MCP call's _meta that has the call's session_id.
	CallMetadata string
}

// Hooks is an agent's side of `tacit hook`.
type Hooks interface {
	// ReadPayload decodes one JSON document. An event that is of no interest gives a payload with no moment and no observations.
	ReadPayload(document []byte, run HookRun) (Payload, error)
	// WriteAnswer returns what the hook prints, which is nothing for an answer that the client would not take.
	WriteAnswer(Payload, Answer) []byte
	// Caller says whether this process was started from within a session of the agent, as its
	// shell commands and MCP servers are, and which session that is, if the environment tells.
	Caller() (sessionID string, inside bool)
}

// A HookRun is how a hook was started.
type HookRun struct {
	Args []string // those after "hook"
	At   time.Time
}

// A Moment is a point in a session at which a hook may answer.
type Moment int

// The moments. The zero value is any other event.
const (
	AtStart Moment = iota + 1
	AtPrompt
	BeforeEdit
	AfterCall
	AtSubagentStart
	AtStop
	AtEnd
	AtCommand    // the user typed /tacit
	BeforeForget // the agent is about to ask the user whether it may forget a memory
)

// A Payload is what one run of a hook is told.
type Payload struct {
	Event        string // the agent's own name for it
	Moment       Moment
	Transcript   Transcript
	Dir          string // the working directory
	SubagentID   string
	Attendance   Attendance
	EditedPaths  []string // before an edit, or after it if the client passes nothing on before
	Emptied      bool     // the context was compacted or cleared
	Brief        BriefTiming
	Argument     string // what follows /tacit, or the id of the memory to forget
	Observations []Observation
}

// A BriefTiming moves the brief from a session's start to a prompt, for a client that cannot always take it there.
type BriefTiming int

// The timings. The zero value gives the brief at each start, and never with a prompt.
const (
	BriefLater     BriefTiming = iota + 1 // not with this start
	BriefNow                              // with this prompt
	BriefIfEmptied                        // with this prompt, if the context was compacted after the last brief
)

// An Answer is what a hook has to say.
type Answer struct {
	Context string // for the model
	Notice  string // for the user; the model does not get it
	// Reply is for the user: the output of /tacit, or the text of the memory that is to be forgotten.
	Reply string
}

// Attendance says whether a person is at the keyboard. The zero value is unknown.
type Attendance string

// What an agent can say of a session.
const (
	Attended   Attendance = "attended"
	Unattended Attendance = "unattended"
)

// MaxLineBytes is the size past which a payload or a transcript's line is refused.
const MaxLineBytes = 64 << 20

// A PayloadError says why a payload was refused. It never quotes the payload.
type PayloadError string

func (e PayloadError) Error() string { return string(e) }

// The reasons for refusing a payload.
const (
	ErrPayloadTooLarge PayloadError = "the hook's payload is over the limit of 64 MiB"
	ErrPayloadInvalid  PayloadError = "the hook's payload is not one JSON object with an event and a session id"
)
