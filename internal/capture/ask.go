package capture

import (
	"github.com/tacit/tacit/internal/agent"
	"github.com/tacit/tacit/internal/memory"
)

// An Ask is what the agent is to be told about Memory: lines. The zero value is nothing.
type Ask int

// The asks.
const (
	AskForLines Ask = iota + 1
	AskAgain        // its last turn settled something and had no line
)

const maxReminders = 2

// mayAsk reports whether a person is known to read the replies. A script's output must not change.
func (ses *session) mayAsk() bool {
	settings := ses.settings
	return ses.attendance == agent.Attended && settings.Notes.AskAgent && settings.Recall.Enabled && settings.AutoCapture.Mode == memory.ModeAuto
}

// askAtStart makes the request, unless a resumed conversation still holds it.
func (ses *session) askAtStart(how agent.Kind) {
	if ses.mayAsk() && (how != agent.Resumed || !ses.record.Asked) {
		ses.ask = AskForLines
	}
}

// askAtPrompt repeats the request after a compaction that no hook told of, or uses up the reminder that the last turn left.
func (r *recorder) askAtPrompt() {
	switch {
	case !r.mayAsk():
	case r.briefsLate && !r.record.Asked:
		r.ask, r.record.Asked = AskForLines, true
	case r.record.LineMissed && r.record.Reminders < maxReminders:
		r.ask = AskAgain
		r.record.Reminders++
	}
	r.record.LineMissed = false
}
