package memory

import "time"

// A ToolCall is one finished use of a tool, in no agent's own terms.
// Its text is raw, and it never holds the body of an edit or a write.
type ToolCall struct {
	ID   string
	Tool string // the agent's name for it, such as "Bash"
	Kind ToolKind

	Path               string // of an edit, a write or a read
	OldChars, NewChars int

	Command string
	Output  string // what a command printed, or a failed tool's message
	Commit  string // the commit it made, when the agent reports one

	Ending Ending
}

// UnnamedCall starts the made-up id of a call whose hook gave none. The transcript's account replaces such calls.
const UnnamedCall = "unnamed-"

// ToolKind says what a tool does.
type ToolKind int

// The kinds of tool.
const (
	ToolOther ToolKind = iota // an extension's tool: only its failures are events
	ToolReadOnly
	ToolEdit
	ToolWrite
	ToolShell
)

// Ending says how a tool call ended, as far as the agent knows.
type Ending int

// The ways a call ends.
const (
	Succeeded    Ending = iota // exit status 0, which the output may belie
	Failed                     // the tool ran and reported a failure
	Backgrounded               // still running; its ending arrives later
	Refused                    // the user or a permission rule said no
	Interrupted                // the user stopped it
	Invalid                    // the agent's client rejected the call before it ran
)

// An Event is something a session did, however many times it did it.
type Event struct {
	ID          string    `json:"id"`
	Type        EventType `json:"type"`
	Activity    Activity  `json:"activity"`
	Outcome     Outcome   `json:"outcome"`
	Summary     string    `json:"summary"`
	ContentHash string    `json:"content_hash"`
	Count       int       `json:"count"`
	Tool        string    `json:"tool"`
	CreatedAt   time.Time `json:"created_at"`
}

// EventType is one of the seven kinds of event.
type EventType string

// A failing test stays [EventTest]; any other failure is [EventError].
const (
	EventEdit      EventType = "edit"
	EventWrite     EventType = "write"
	EventTest      EventType = "test"
	EventBuild     EventType = "build"
	EventGit       EventType = "git"
	EventMigration EventType = "migration"
	EventError     EventType = "error"
)

// Activity is what a command was for, whether or not it worked.
type Activity string

// The activities.
const (
	ActivityTest      Activity = "test"
	ActivityBuild     Activity = "build"
	ActivityGit       Activity = "git"
	ActivityMigration Activity = "migration"
	ActivityOther     Activity = "other"
)

// Outcome is how an activity went.
type Outcome string

// The outcomes.
const (
	OutcomePass    Outcome = "pass"
	OutcomeFail    Outcome = "fail"
	OutcomeUnknown Outcome = "unknown"
)

// An Occurrence is one time that an [Event] happened. Occurrences keep the
// order and the repeats that deduplicating events would hide.
type Occurrence struct {
	SessionID string    `json:"session_id"`
	CallID    string    `json:"call_id"`
	TurnID    string    `json:"turn_id"`
	EventID   string    `json:"event_id"`
	At        time.Time `json:"at"`
	Order     int64     `json:"order"` // breaks ties in At

	Tool     string    `json:"tool"`
	Type     EventType `json:"type"` // empty for a quiet success that is no event, but may show that an error is gone
	Activity Activity  `json:"activity"`
	Outcome  Outcome   `json:"outcome"`
	Summary  string    `json:"summary"`

	// Signature is the same for the same diagnostic, whatever its line numbers, times and temporary paths.
	Signature string `json:"error_signature,omitempty"`
	Detail
}

// Detail is what promotion needs to know of an occurrence. It is stored as JSON.
type Detail struct {
	Files      []string `json:"files,omitempty"`
	Command    string   `json:"command,omitempty"`    // bounded, without heredoc bodies
	Diagnostic string   `json:"diagnostic,omitempty"` // the line that names the error
	Excerpt    string   `json:"excerpt,omitempty"`
	Failing    []string `json:"failing,omitempty"` // names of failed tests
	Commit     string   `json:"commit,omitempty"`
	Incidental bool     `json:"incidental,omitempty"` // refused, interrupted, invalid or provoked: never promoted

	Checks     []Check  `json:"checks,omitempty"`
	Suites     []string `json:"suites,omitempty"`   // the test files that failed
	Packages   []string `json:"packages,omitempty"` // the import paths of Go packages that failed
	Mentions   []string `json:"mentions,omitempty"` // the files that an error names; Files are those changed
	Remedies   []Remedy `json:"remedies,omitempty"`
	Background bool     `json:"background,omitempty"` // it was left running
	Masked     bool     `json:"masked,omitempty"`     // in the background, and its exit status will not be that of its checks

	// Stashes made (positive) or restored (negative), before and after the command's main part.
	StashBefore int `json:"stash_before,omitempty"`
	StashAfter  int `json:"stash_after,omitempty"`
}

// A Check is a part of a command that can fail, and later show that the failure is gone.
type Check struct {
	Runner   string   `json:"runner"`            // such as "go test", "pytest" or "task lint"
	Command  string   `json:"command,omitempty"` // its own part of the command, if it failed
	Activity Activity `json:"activity"`
	Outcome  Outcome  `json:"outcome"`
	Purpose  Purpose  `json:"purpose,omitempty"`
	Language string   `json:"language,omitempty"` // empty if it could be any
	Task     string   `json:"task,omitempty"`     // the name of a project's own script, whose contents are unknown

	Dir     string   `json:"dir,omitempty"`     // relative to the repository when inside it
	Targets []string `json:"targets,omitempty"` // the files, folders or packages it was limited to
	Filter  string   `json:"filter,omitempty"`  // the test names it was limited to
	Limits  []string `json:"limits,omitempty"`  // other options that leave something out
	Modes   []string `json:"modes,omitempty"`   // options that bring something in, such as -race
	Setup   []string `json:"setup,omitempty"`   // names of the variables, wrappers and options that it ran with
}

// A Remedy is a part of a command that changed something, and so may have cured an error.
type Remedy struct {
	Command string `json:"command"`
	Effect  Effect `json:"effect"`
}

// Effect says what a [Remedy] changed.
type Effect string

// The effects.
const (
	EffectEnvironment Effect = "environment" // packages, generated code, services, caches or the checkout
	EffectSource      Effect = "source"      // a script rewrote files
	EffectFiles       Effect = "files"       // it copied, moved, removed or gave rights to files
	EffectFormat      Effect = "format"      // a formatter or a linter's own fixes
)

// Purpose tells apart the checks whose activity is [ActivityBuild].
type Purpose string

// The purposes.
const (
	PurposeCompile Purpose = "compile"
	PurposeTypes   Purpose = "types"
	PurposeLint    Purpose = "lint"
)

// A Fix records how an error was got rid of, to be offered when it returns.
type Fix struct {
	ID        string    `json:"id"`
	ProjectID int64     `json:"-"`
	SessionID string    `json:"session_id"`
	TurnID    string    `json:"turn_id"`
	MemoryID  string    `json:"memory_id,omitempty"` // the draft that tells the same story, if one is promoted
	Signature string    `json:"error_signature"`
	Problem   string    `json:"problem"`
	Remedy    string    `json:"remedy"`
	Files     []string  `json:"files"`
	At        time.Time `json:"at"`
}
