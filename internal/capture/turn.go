package capture

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tacit/tacit/internal/agent"
	"github.com/tacit/tacit/internal/config"
	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/store"
)

// maxPieces bounds the lists of statements, messages and earlier texts that one turn gathers.
const maxPieces = 40

// maxPieceBytes bounds each of the texts that it gathers beside its prompt and its reply.
const maxPieceBytes = 4 << 10

// A turn is a stored turn being worked on.
type turn struct {
	store.TurnRecord
	stored store.TurnRecord // zero for a new turn

	eventsChanged  bool // since they were last counted
	unnamedDropped bool // in this transaction
}

// loaded wraps the result of looking a turn up; one that is not there is nil.
func loaded(record store.TurnRecord, err error) (*turn, error) {
	if found, err := present(err); !found {
		return nil, err
	}
	return &turn{TurnRecord: record, stored: record}, nil
}

// hear adds what was said or done, by either side, to what will be judged.
func (t *turn) hear(st *step, from source, settings config.Config) {
	if !t.State.HoldsText() {
		return
	}
	x, limit := &t.Exchange, textLimit(settings.AutoCapture.CaptureRules)
	x.Remember = x.Remember || st.screened.Remember
	if st.Kind == agent.Stopped && !t.stop(st, from) {
		return
	}
	// The user who asks for a turn to be kept has it kept, with its credentials masked.
	t.Pass(st.screened, st.Kind == agent.Prompted && t.PromptHash == "", x.Remember || settings.Privacy.OnSecret != config.OnSecretDrop)
	t.Begun = t.Begun || !st.Kind.IsPrompt() && !st.Interrupted
	switch st.Kind {
	case agent.Prompted:
		if t.PromptHash != st.hash {
			x.Prompt = extend(x.Prompt, st.Text, limit)
		}
		t.PromptHash = cmp.Or(t.PromptHash, st.hash)
	case agent.Relayed:
		if st.opens { // a hook cannot always tell, and may have taken it for the user's
			x.Remember = false
		}
		t.PromptHash = cmp.Or(t.PromptHash, st.hash)
	case agent.Answered:
		x.Statements = gather(x.Statements, st.Text)
	case agent.Planned:
		x.Plan = st.Text
	case agent.Called:
		t.call(st)
	case agent.Said:
		t.say(st, limit)
	case agent.Stopped:
		if from == fromHook {
			t.Final = extend(t.Final, st.Text, limit)
		} else {
			t.endReply(limit)
		}
	default:
	}
	if t.Withheld {
		t.dropText()
	}
}

func (t *turn) call(st *step) {
	for _, message := range st.messages {
		t.Exchange.Messages = gather(t.Exchange.Messages, message)
	}
	t.Exchange.Commit = cmp.Or(st.commit, t.Exchange.Commit)
	if st.SubagentID != "" {
		return
	}
	acts := st.Call.Kind == memory.ToolEdit || st.Call.Kind == memory.ToolWrite || st.Call.Kind == memory.ToolShell
	t.Stopped = false
	t.Exchange.UsedTools = t.Exchange.UsedTools || acts && st.Call.Ending != memory.Refused && st.Call.Ending != memory.Invalid
}

// stop marks the turn as due, and reports whether the step may add to its text.
func (t *turn) stop(st *step, from source) bool {
	t.change(memory.Stop)
	if from == fromTranscript {
		t.Stopped = true
		return true
	}
	// The final message counts once, and as the transcript has it.
	repeated := t.FinalHash == st.hash || t.Stopped && t.Exchange.Reply != "" && !st.Continued
	t.FinalHash = cmp.Or(st.hash, "-")
	return !repeated
}

func (t *turn) say(st *step, limit int) {
	if st.MessageID != t.MessageID {
		t.Exchange.Earlier = gather(t.Exchange.Earlier, clip(t.Latest, maxPieceBytes))
		t.Latest = ""
	}
	t.Latest, t.MessageID, t.Stopped = extend(t.Latest, st.Text, limit), st.MessageID, st.Final
	if st.Final {
		t.Final = ""
		t.change(memory.Stop)
		t.endReply(limit)
	}
}

// endReply takes the latest text as final, unless a hook reported a later message that the transcript lacks.
func (t *turn) endReply(limit int) {
	if t.Final == "" || includes(t.Latest, t.Final) {
		t.Exchange.Reply, t.Latest, t.Final = extend(t.Exchange.Reply, t.Latest, limit), "", ""
	}
}

// exchange returns the turn's text as it is to be judged now.
func (t *turn) exchange(limit int) memory.Exchange {
	x := t.Exchange
	if t.Final == "" {
		x.Reply = extend(x.Reply, t.Latest, limit)
		return x
	}
	if !includes(t.Final, t.Latest) {
		x.Earlier = gather(x.Earlier, clip(t.Latest, maxPieceBytes))
	}
	x.Reply = extend(x.Reply, t.Final, limit)
	return x
}

// withdrawn reports whether the user took the prompt back before any reply. A turn that just breaks off
// looks the same, so one that was to be remembered must have been interrupted.
func (t *turn) withdrawn() bool {
	replied := t.Begun || t.FinalHash != "" || t.Latest+t.Exchange.Reply != "" || t.Exchange.UsedTools
	return !replied && (!t.Exchange.Remember || t.Stopped)
}

// restart forgets the text that hooks gave, as the transcript is about to give it all.
func (t *turn) restart() {
	t.change(memory.Reread)
	if !t.State.HoldsText() {
		return
	}
	final := t.Final
	t.dropText()
	t.Final, t.PromptHash, t.MessageID, t.Stopped = final, "", "", false
}

func (t *turn) dropText() {
	t.Exchange = memory.Exchange{UsedTools: t.Exchange.UsedTools, Remember: t.Exchange.Remember}
	t.Latest, t.Final = "", ""
}

func includes(text, part string) bool { return strings.Contains(squeeze(text), squeeze(part)) }

// extend appends a paragraph, unless the text has it already.
func extend(text, paragraph string, limit int) string {
	switch {
	case text == "":
		return paragraph
	case paragraph == "" || includes(text, paragraph):
		return text
	}
	return clip(text+"\n\n"+paragraph, 2*limit)
}

// gather appends a new piece; of too many, the latest are kept.
func gather(pieces []string, piece string) []string {
	if piece == "" || slices.Contains(pieces, piece) {
		return pieces
	}
	return append(slices.Clip(pieces[max(0, len(pieces)+1-maxPieces):]), piece)
}
