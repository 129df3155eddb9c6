package agent

import (
	"time"

	"github.com/tacit/tacit/internal/memory"
)

// An Observation is one thing that happened in a session, as a hook or a transcript tells it. Its text is raw.
type Observation struct {
	Kind  Kind
	At    time.Time
	Order int64 // its position in the transcript

	// TurnKey is set on what opens a turn in a transcript: the id of that line, which a fork's copy must share.
	TurnKey string
	// TurnAlias is the id that hooks know the turn by. Without one, turns are paired by their prompts.
	TurnAlias  string
	SubagentID string
	// Parent names the point of the conversation that a turn follows, on what opens it. A second turn with the
	// same Parent, or a [Rewound] with it, shows that the first and all after it were taken out of the conversation.
	Parent string

	Dir, Branch string
	Attendance  Attendance

	Text        string
	MessageID   string // texts that share it are one message
	Final       bool   // the text ends the turn
	Continued   bool   // the turn had stopped once, and was made to go on
	Interrupted bool   // the user stopped the turn

	Call     memory.ToolCall
	Late     bool   // the call ended after its turn did, which is the one of TurnAlias
	Launched string // the subagent or background task that the call started; on a notice, also the alias of the turn that led to it
}

// Kind says what happened.
type Kind int

// What happens within a turn.
const (
	Prompted Kind = iota + 1 // the user typed Text; mid-turn, a transcript gives it no TurnKey
	Relayed                  // Text came as a prompt, but nobody typed it here: it is a teammate's, a channel's or a schedule's
	Garbled                  // a prompt could not be read, so nobody knows whether it said #skip
	Notified                 // the background work of Call.ID ended with Call.Ending; Text sums it up
	Said                     // the assistant wrote Text
	Acted                    // the assistant began its first tool call of the turn
	Called                   // a tool call ended
	Answered                 // the user answered a question, or refused a call, with Text
	Planned                  // the user approved the plan in Text
	Briefed                  // a subagent was given its task
	Reported                 // a subagent ended with Text
	Stopped                  // the turn ended; a hook gives its last message as Text
	Rewound                  // the conversation goes on from Parent, so any turns after that point are undone
)

// What happens to a session. Only hooks tell of these, but for a compaction that no hook follows.
const (
	Began     Kind = iota + 100 // with no history
	Resumed                     // with its own history
	Forked                      // with a copy of another session's history
	Compacted                   // its context was replaced by a summary
	Paused                      // nothing happened, but it is a good time to catch up
	Ended
)

// IsPrompt reports whether an observation of this kind can open a turn.
func (k Kind) IsPrompt() bool { return k == Prompted || k == Relayed || k == Garbled || k == Notified }
