package gemini

import (
	"bytes"
	"cmp"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/tacit/tacit/internal/agent"
	"github.com/tacit/tacit/internal/agent/jsonl"
	"github.com/tacit/tacit/internal/memory"
)

// A conversation is the [jsonl.Parser] of Gemini CLI's transcripts. A message is written again whenever
// it gains a tool call; it is then observed again, which changes nothing that was known.
type conversation struct {
	path, dir string
	observed  []agent.Observation

	progress
}

// progress is what a conversation must remember from one reading to the next.
type progress struct {
	Now      time.Time `json:"now,omitzero"`      // of the last message
	Subagent string    `json:"subagent,omitzero"` // whose transcript it is
	Replied  bool      `json:"replied,omitzero"`  // the last message was text alone, which may have ended the turn
	// Copying is set while the client writes the whole history again under new ids, as it does after a refused call.
	Copying bool `json:"copying,omitzero"`
}

// copyPause is longer than the client ever takes between two lines of a copy of the history.
const copyPause = 2 * time.Second

func newConversation(path, dir string) jsonl.NewParser {
	return func(_ agent.Stamp, state string) jsonl.Parser {
		return &conversation{path: path, dir: dir, progress: jsonl.Shaped[progress]([]byte(state))}
	}
}

func (c *conversation) State() string {
	state, _ := json.Marshal(c.progress, jsonl.Lenient()) // a parsed time, a string and booleans cannot fail to encode
	return string(state)
}

func (c *conversation) HeldFrom(_, end int64) int64 { return end }

func (c *conversation) Take() []agent.Observation {
	observed := c.observed
	c.observed = nil
	return observed
}

// Finish ends the last turn, since no line ever does.
func (c *conversation) Finish() {
	if c.Replied {
		c.Replied = false
		c.observe(agent.Stopped, agent.Observation{At: c.Now, Dir: c.dir})
	}
}

func (c *conversation) observe(kind agent.Kind, o agent.Observation) {
	o.Kind = kind
	c.observed = append(c.observed, o)
}

func (c *conversation) Parse(line []byte, offset int64) jsonl.LineKind {
	r, kind := parseRecord(line)
	if kind == jsonl.Known {
		c.read(&r, offset)
	}
	return kind
}

// Torn keeps the replies to a prompt that cannot be read from passing for those to the prompt before.
func (c *conversation) Torn(start []byte, offset int64) {
	has := func(part string) bool { return bytes.Contains(start, []byte(part)) }
	if has(`"type":"user"`) && !has(`"functionResponse"`) && !has(`"$set"`) && !c.Copying && c.Subagent == "" {
		key := memory.DeriveID(filepath.Base(c.path), strconv.FormatInt(offset, 10))
		c.observe(agent.Garbled, agent.Observation{At: c.Now, Order: offset, TurnKey: key})
	}
}

func (c *conversation) read(r *record, offset int64) {
	switch {
	case r.isHeader():
		c.Now = cmp.Or(c.Now, parseTime(r.StartTime))
		if r.isSubagent() {
			c.Subagent = r.SessionID
			c.observe(agent.Briefed, agent.Observation{At: c.Now, Order: offset, SubagentID: c.Subagent})
		}
	case r.RewindTo != "":
		c.observe(agent.Rewound, agent.Observation{At: c.Now.Add(time.Millisecond), Order: offset, Parent: originalPrompt(c.path, r.RewindTo)})
	case len(r.history()) > 0:
		if !c.Copying && c.Subagent == "" && c.isCompressed(r.history()) {
			c.observe(agent.Compacted, agent.Observation{At: c.Now, Order: offset})
		}
		c.Copying = false
	case r.Set == nil:
		c.readMessage(r, offset)
	}
}

// isCompressed reports whether a history has a summary that is new, and not that of an earlier compression.
func (c *conversation) isCompressed(history []byte) bool {
	const summary = "<state_snapshot>"
	return bytes.Contains(history, []byte(summary)) && slices.ContainsFunc(jsonl.Shaped[[]record](history), func(r record) bool {
		return r.Type == "user" && strings.Contains(r.Content.text, summary) && parseTime(r.Timestamp).After(c.Now)
	})
}

// skipsCopy moves on to a message's time, and reports whether it only repeats an earlier one.
func (p *progress) skipsCopy(r *record) bool {
	at := cmp.Or(parseTime(r.Timestamp), p.Now)
	p.Copying = r.isCopy() || p.Copying && r.Model == "" && at.Sub(p.Now) < copyPause
	p.Now = at
	return p.Copying
}

func (c *conversation) readMessage(r *record, offset int64) {
	if c.skipsCopy(r) {
		return
	}
	o := agent.Observation{At: c.Now, Order: offset, Dir: c.dir, SubagentID: c.Subagent}
	switch {
	case r.Type == "gemini":
		c.readReply(r, o)
	case c.Subagent != "":
	case r.Type == "user":
		c.readPrompt(r, o)
	case r.Type == "error", r.Type == "info" && r.Content.text == "Request cancelled.":
		c.Replied, o.Interrupted = false, r.Type == "info"
		c.observe(agent.Stopped, o)
	}
}

func (c *conversation) readPrompt(r *record, o agent.Observation) {
	sent, typed := asTyped(r.Content.text), asTyped(r.Display.text)
	o.Text = sent
	if r.Content.hasResults {
		if strings.HasPrefix(r.Content.text, steeringPreamble) {
			c.observe(agent.Prompted, o)
		}
		return
	}
	if sent == "" || sent == continuation && typed != "" && typed != sent {
		return
	}
	c.Replied = false
	opening := o
	opening.TurnKey, opening.Parent = cmp.Or(r.ID, r.Timestamp), r.ID
	if typed == "" || typed == sent {
		c.observe(agent.Prompted, opening)
		return
	}
	// A custom command's expansion is not the user's words, but it is all that hooks know the turn by.
	c.observe(agent.Relayed, opening)
	o.Text = typed
	c.observe(agent.Prompted, o)
}

// readReply leaves a subagent's words out, because its report is in its parent's transcript.
func (c *conversation) readReply(r *record, o agent.Observation) {
	if c.Subagent == "" {
		said := o
		said.Text, said.MessageID = strings.TrimSpace(r.Content.text), r.ID
		if said.Text != "" {
			c.observe(agent.Said, said)
		}
		if len(r.ToolCalls) > 0 {
			c.observe(agent.Acted, o)
		}
		c.Replied = said.Text != "" && len(r.ToolCalls) == 0
	}
	for _, call := range r.ToolCalls {
		if call.Status != "success" && call.Status != "error" && call.Status != "cancelled" {
			continue
		}
		ended := endedCall{
			id: call.ID, tool: call.Name, input: call.Args.In(r.document), display: call.Display.In(r.document), transcript: c.path,
			failed: call.Status == "error", cancelled: call.Status == "cancelled",
			shown: func() string { return call.shown(r.document) },
		}
		o.At, o.Order = cmp.Or(parseTime(call.Timestamp), o.At), o.Order+1
		c.observed = append(c.observed, ended.observe(o)...)
	}
}

// originalPrompt returns the id that a prompt was first written under, given the id of any
// copy of it. Of several prompts with the same text it takes the last, so that it withdraws the least.
func originalPrompt(path, id string) string {
	var reading progress
	latest := map[string]string{} // by the prompt's digest
	original := id
	_ = jsonl.Scan(path, new(agent.LineCount), func(line []byte) (more bool) { // what cannot be read is not withdrawn
		r, _ := parseRecord(line)
		copies := jsonl.Shaped[[]record](r.history())
		switch {
		case len(copies) > 0:
			reading.Copying = false
		case r.Type == "":
		case reading.skipsCopy(&r):
			copies = []record{r}
		case r.Type == "user":
			latest[promptDigest(r)] = r.ID
			return r.ID != id
		}
		i := slices.IndexFunc(copies, func(r record) bool { return r.ID == id })
		if i >= 0 {
			original = cmp.Or(latest[promptDigest(copies[i])], id)
		}
		return i < 0
	})
	return original
}

// promptDigest is the same for a prompt and its copy, which may have been joined to the client's opening context.
func promptDigest(r record) string {
	prompt := r.Content.text
	if _, rest, found := strings.Cut(prompt, "</session_context>"); found {
		prompt = rest
	}
	return memory.DeriveID(asTyped(prompt))
}
