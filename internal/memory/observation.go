package memory

import "time"

// An Observation is one thing that happened in a session, as a hook or a
// transcript tells it, in no agent's own terms. Its text is raw.
type Observation struct {
	Kind  ObservationKind
	At    time.Time
	Order int64 // its place in the transcript

	TurnKey   string // the id of the transcript line, when that opens a turn
	TurnAlias string // the id that hooks know the turn by
	AgentID   string // of the subagent that it concerns

	Dir, Branch string

	Text      string
	MessageID string // texts that share it are one message
	Final     bool   // the text ends the turn
	Continued bool   // the turn had stopped once, and was made to go on

	Call     ToolCall
	Launched string // the subagent or background task that the call started
}

// ObservationKind says what happened.
type ObservationKind int

// What happens within a turn, then what happens to a session.
const (
	Prompted ObservationKind = iota + 1 // the user typed Text; mid-turn, a transcript gives it no TurnKey
	Notified                            // the background work of Call.ID ended with Call.Ending; Text sums it up
	Said                                // the assistant wrote Text
	Called                              // a tool call ended
	Answered                            // the user answered a question, or refused a call, with Text
	Planned                             // the user approved the plan in Text
	Briefed                             // a subagent was given its task
	Reported                            // a subagent ended with Text
	Stopped                             // the turn ended; a hook gives its last message as Text

	Began     // with no history
	Resumed   // with its own history
	Forked    // with a copy of another session's history
	Compacted // its context was replaced by a summary
	Paused    // nothing happened, but it is a good time to catch up
	Ended
)

// A Journal is a transcript file, and the session that it tells of.
type Journal struct {
	Path      string
	SessionID string
	Dir       string // where the session was launched
	Subagent  bool
	Began     time.Time
	Lines     LineCount // of a file that turns out to tell of no session
}

// A Bookmark says how far a journal has been read. It holds none of its text.
type Bookmark struct {
	// Seen is where the unread lines start. Reading resumes at Offset, which
	// is earlier while a tool call awaits its result.
	Offset int64 `json:"offset"`
	Seen   int64 `json:"seen"`
	// Anchor is a checksum of the bytes before Seen, which shows a replaced file.
	Anchor uint32 `json:"anchor"`
	// Size and Modified describe the file when it was last read to its end.
	Size     int64 `json:"size"`
	Modified int64 `json:"modified"`

	TurnID string `json:"turn_id,omitempty"` // the turn that the next line belongs to, if it is captured
	Gaps   bool   `json:"gaps,omitempty"`    // turns from before the install were passed over
}

// A Passage is the next stretch of a journal.
type Passage struct {
	Observations []Observation
	Mark         Bookmark // just after it
	Restarted    bool     // the file had shrunk or been replaced, so this is its start
	Last         bool
	Lines        LineCount
}

// LineCount tallies the lines of journals.
type LineCount struct {
	Read       int `json:"read"`
	Unknown    int `json:"unknown"`    // of a type that Tacit does not know
	Unreadable int `json:"unreadable"` // not JSON
	Oversized  int `json:"oversized"`  // over [MaxLineBytes]
}

// Add adds other to the count.
func (c *LineCount) Add(other LineCount) {
	c.Read += other.Read
	c.Unknown += other.Unknown
	c.Unreadable += other.Unreadable
	c.Oversized += other.Oversized
}

// MaxLineBytes is the size past which a payload or a transcript line is refused.
const MaxLineBytes = 64 << 20

// A JournalReader reads a journal a passage at a time.
type JournalReader interface {
	Next() (Passage, error)
	Close() error
}
