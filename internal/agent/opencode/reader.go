package opencode

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/go-json-experiment/json"

	"github.com/tacit/tacit/internal/agent"
	"github.com/tacit/tacit/internal/agent/jsonl"
)

// A reader reads one session a message at a time. The client changes a message
// in place until it is complete, so reading stops before the first that is not.
type reader struct {
	source    source
	session   session
	finished  bool
	restarted bool
	bookmark
}

type bookmark struct {
	Last  position `json:"last"`
	Count int64    `json:"count"` // of the messages up to Last
	// TurnKey is of the last turn. Undoing deletes messages, which shows as a second turn after the same one.
	TurnKey   string  `json:"turn,omitzero"`
	RepliedAt instant `json:"replied,omitzero"` // a prompt from before then was typed into the running turn
	UserShell string  `json:"shell,omitzero"`   // the last message that stands for a command of the user's own
}

// pageSize is how many messages are fetched at once.
const pageSize = 50

func newReader(from source, mark string, finished bool) (*reader, error) {
	r := &reader{source: from, finished: finished, bookmark: jsonl.Shaped[bookmark]([]byte(mark))}
	var err error
	r.session, err = from.session()
	if err != nil || r.Last.ID == "" {
		return r, err
	}
	present, err := from.has(r.Last.ID)
	if !present {
		r.bookmark, r.restarted = bookmark{}, true
	}
	return r, err
}

func (r *reader) Close() error { return nil }

func (r *reader) Next() (agent.Batch, error) {
	batch := agent.Batch{Restarted: r.restarted}
	r.restarted = false
	page, err := r.source.messages(r.Last, pageSize, &batch.Lines)
	if err != nil {
		return batch, err
	}
	batch.Last = len(page) < pageSize
	for i, m := range page {
		// The last of a full page waits for the next, which shows what follows it.
		if i == pageSize-1 || len(batch.Observations) >= agent.BatchObservations {
			batch.Last = false
			break
		}
		var count agent.LineCount
		parts, err := r.source.parts(m.ID, &count)
		if err != nil {
			return batch, err
		}
		if !r.finished && !isComplete(m, parts, page[i+1:]) {
			batch.Last, batch.HoldsBack = true, true
			break
		}
		batch.Lines.Add(count)
		batch.Observations = append(batch.Observations, r.read(m, parts, count.Unreadable+count.Oversized > 0)...)
		r.Last, r.Count = m.position(), r.Count+1
	}
	mark, err := json.Marshal(r.bookmark, jsonl.Lenient())
	batch.Bookmark, batch.Done = string(mark), r.Count
	return batch, err
}

// isComplete reports whether a message will stay as it is. One that a killed client left is, once a later reply has begun.
func isComplete(m message, parts []part, later []message) bool {
	if slices.ContainsFunc(later, func(m message) bool { return m.Role == "assistant" }) {
		return true
	}
	if m.Role == "assistant" {
		return m.Time.Completed != 0
	}
	return m.Role != "user" || textOf(parts) != "" // its parts are saved after it, one by one
}

// read returns what a message tells. It is garbled if a part of it could not be read.
func (r *reader) read(m message, parts []part, garbled bool) []agent.Observation {
	o := agent.Observation{At: m.Time.Created.time(), Order: r.Count << 16, Dir: cmp.Or(m.Path.Cwd, r.session.Directory)}
	if r.session.ParentID != "" {
		o.SubagentID = r.session.ID
	}
	switch {
	case m.Role == "assistant":
		return r.readReply(m, parts, o)
	case o.SubagentID != "":
		o.Kind = agent.Briefed
		return []agent.Observation{o}
	}
	return r.readPrompt(m, parts, o, garbled || m.Role == "")
}

func (r *reader) readPrompt(m message, parts []part, o agent.Observation, garbled bool) []agent.Observation {
	if len(parts) == 1 && parts[0].Synthetic && parts[0].Text == "The following tool was executed by the user" {
		r.UserShell = m.ID
	}
	o.Attendance = r.session.attendance()
	observed := heard(o, parts)
	if garbled {
		o.Kind = agent.Garbled
		observed = []agent.Observation{o}
	}
	if len(observed) == 0 || m.Time.Created < r.RepliedAt {
		return observed
	}
	// A fork's copy has another id, but the same time and text.
	opening := &observed[0]
	opening.TurnKey = fmt.Sprintf("%s@%d+%d", name, int64(m.Time.Created), len(opening.Text))
	opening.TurnAlias, opening.Parent = m.ID, cmp.Or(r.TurnKey, "start")
	r.TurnKey = opening.TurnKey
	return observed
}

// readReply leaves a subagent's words out, because its report is in its parent's session.
func (r *reader) readReply(m message, parts []part, o agent.Observation) (observed []agent.Observation) {
	if m.ParentID != "" && m.ParentID == r.UserShell {
		return nil
	}
	r.RepliedAt = m.Time.Completed
	if m.Summary.Value {
		return nil
	}
	observe := func(kind agent.Kind, o agent.Observation) {
		o.Kind = kind
		if o.SubagentID == "" {
			observed = append(observed, o)
		}
	}
	acts := slices.ContainsFunc(parts, func(p part) bool { return p.Type == "tool" })
	if said := textOf(parts); said != "" {
		reply := o
		reply.Text, reply.MessageID = said, m.ID
		observe(agent.Said, reply)
	}
	if acts {
		observe(agent.Acted, o)
	}
	for _, p := range parts {
		if p.Type == "tool" {
			o.At, o.Order = cmp.Or(p.State.Time.End, m.Time.Created).time(), o.Order+1
			observed = append(observed, p.observeCall(o)...)
		}
	}
	if m.Error != nil || !acts && m.Time.Completed != 0 {
		o.At, o.Interrupted = cmp.Or(m.Time.Completed, m.Time.Created).time(), m.Error != nil && m.Error.Name == "MessageAbortedError"
		observe(agent.Stopped, o)
	}
	return observed
}
