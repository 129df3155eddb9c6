package claudecode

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

// A conversation is the [jsonl.Parser] of Claude Code's transcripts.
type conversation struct {
	path     string
	now      time.Time // of the last entry that had a time
	observed []agent.Observation

	progress

	requests []openRequest
	queue    queue
	// command is a slash command that may be local to the client, and then opens no turn.
	command []agent.Observation
	// lastWords are subagents' latest texts, each a report unless its subagent goes on.
	lastWords []lastWord
}

// progress is what a conversation must remember from one reading to the next.
type progress struct {
	PromptID string `json:"prompt,omitzero"`   // of the last user line
	Acted    bool   `json:"acted,omitzero"`    // the turn's first tool call has been told
	Unlinked bool   `json:"unlinked,omitzero"` // replies name no parent, so a prompt without one is no new start
}

func newConversation(path string) jsonl.NewParser {
	return func(stamp agent.Stamp, state string) jsonl.Parser {
		return &conversation{path: path, now: stamp.Modified, progress: jsonl.Shaped[progress]([]byte(state))}
	}
}

func (c *conversation) State() string {
	state, _ := json.Marshal(c.progress, jsonl.Lenient()) // a string and booleans cannot fail to encode
	return string(state)
}

type openRequest struct {
	request
	offset    int64
	messageID string
}

type lastWord struct {
	speaker string // the subagent, or the line itself where subagents have no ids
	report  agent.Observation
}

func (c *conversation) HeldFrom(floor, end int64) int64 {
	c.requests = slices.DeleteFunc(c.requests, func(r openRequest) bool { return r.offset < floor })
	end = c.queue.heldFrom(floor, end)
	if len(c.requests) > 0 {
		end = min(end, c.requests[0].offset)
	}
	if len(c.command) > 0 {
		end = min(end, c.command[0].Order)
	}
	if len(c.lastWords) > 0 {
		end = min(end, c.lastWords[0].report.Order)
	}
	return end
}

func (c *conversation) Take() []agent.Observation {
	observed := c.observed
	c.observed = nil
	return observed
}

func (c *conversation) Finish() {
	c.hearQueue()
	c.queue = queue{}
	c.endSubagents()
}

func (c *conversation) Parse(record []byte, offset int64) jsonl.LineKind {
	e, kind := parseEntry(record)
	if kind == jsonl.Known {
		c.read(&e, offset)
	}
	return kind
}

// Torn keeps the replies to a prompt that cannot be read from passing for those to the prompt before.
func (c *conversation) Torn(start []byte, offset int64) {
	has := func(part string) bool { return bytes.Contains(start, []byte(part)) }
	o := agent.Observation{At: c.now, Order: offset}
	switch {
	case has(`"type":"user"`) && !has(`"tool_use_id"`) && !has(`"tool_result"`) && !has(`"isSidechain":true`):
		o.Kind, o.TurnKey = agent.Garbled, memory.DeriveID(filepath.Base(c.path), strconv.FormatInt(offset, 10))
		c.observe(o)
	case has(`"queued_command"`) || has(`"queue-operation"`): // what is left of it may still say #skip
		o.Kind, o.Text = agent.Relayed, string(start)
		c.observe(o)
	}
}

func (c *conversation) observe(o ...agent.Observation) { c.observed = append(c.observed, o...) }

func (c *conversation) read(e *entry, offset int64) {
	if at := e.time(); !at.IsZero() {
		c.now = at
	}
	o := agent.Observation{At: c.now, Order: offset, Dir: e.Cwd, Branch: e.branch(), TurnAlias: e.PromptID, Attendance: attendanceOf(e.Entrypoint)}
	if e.IsSidechain {
		o.SubagentID = cmp.Or(e.AgentID, "inline")
	} else if e.isConversation() {
		c.endSubagents()
	}
	switch e.Type {
	case "user":
		c.readUser(e, o)
	case "assistant":
		c.readAssistant(e, o)
	case "attachment":
		if e.Attachment.Type == "queued_command" && !e.IsSidechain {
			text := jsonl.Shaped[content](e.Attachment.Prompt.In(e.document)).text()
			c.queue.drop(text)
			c.hear(o, text, e.Attachment.typed())
		}
	case "queue-operation":
		o.Text = jsonl.Shaped[content](e.Content.In(e.document)).text()
		c.queue.apply(e.Operation, o)
	case "system":
		if e.Subtype == "local_command" {
			c.command = nil
			c.branch(e, o)
		} else if (e.Subtype == "stop_hook_summary" || e.Subtype == "turn_duration") && !e.IsSidechain {
			c.stop(o)
		}
	}
}

func (c *conversation) stop(o agent.Observation) {
	c.hearQueue()
	o.Kind = agent.Stopped
	c.observe(o)
}

func (c *conversation) readUser(e *entry, o agent.Observation) {
	results := 0
	for _, b := range e.Message.Content {
		if b.Type == "tool_result" {
			results++
			c.readResult(e, b, o)
		}
	}
	text := strings.TrimSpace(e.Message.Content.text())
	sameTurn := e.PromptID == c.PromptID || e.PromptID == ""
	if !e.IsSidechain && e.PromptID != "" {
		c.PromptID = e.PromptID
	}
	switch {
	case strings.HasPrefix(text, "[Request interrupted"):
		c.lastWords = nil
		if !e.IsSidechain {
			o.Interrupted = true
			c.stop(o)
		}
	case results > 0, e.IsCompactSummary:
	case agent.HasAnyPrefix(text, "<local-command-", "<bash-input>", "<bash-stdout>", "<bash-stderr>", "Caveat: The messages below"):
		c.command = nil
		c.branch(e, o)
	case e.IsMeta && (sameTurn || e.IsSidechain): // a command's expansion, a skill, or a hook's feedback
	case e.IsSidechain:
		if e.AgentID != "" && text != "Warmup" {
			c.endSubagents()
			o.Kind = agent.Briefed
			c.observe(o)
		}
	default:
		c.openTurn(e, o, text)
	}
}

func (c *conversation) openTurn(e *entry, o agent.Observation, text string) {
	c.queue.drop(text)
	c.hearQueue()
	c.queue = queue{} // what is still waiting was lost with its client, or becomes a turn of its own
	c.command, c.Acted = nil, false
	o.TurnKey, o.Parent = cmp.Or(e.UUID, e.SessionID+"@"+strconv.FormatInt(o.Order, 10)), e.parent()
	if c.Unlinked {
		o.Parent = ""
	}
	if strings.HasPrefix(text, "<command-name>") {
		c.command = heard(o, text, e.typed())
	} else {
		c.hear(o, text, e.typed())
	}
}

// branch tells which line a local command follows. /rewind leaves no other trace than
// the parent of the next line, which need not be a prompt.
func (c *conversation) branch(e *entry, o agent.Observation) {
	o.Kind, o.Parent = agent.Rewound, e.parent()
	if o.Parent != "" && o.Parent != noParent && !e.IsSidechain {
		c.observe(o)
	}
}

// hearQueue tells of the prompts that the turn took in, and that no attachment has recorded.
func (c *conversation) hearQueue() {
	for _, o := range c.queue.taken {
		c.hear(o, o.Text, true)
	}
	c.queue.taken = nil
}

func (c *conversation) hear(o agent.Observation, text string, typed bool) {
	for _, one := range heard(o, text, typed) {
		report := one.Call.Output
		one.Call.Output = ""
		c.observe(one)
		c.relayReport(o, one.Launched, report)
	}
}

// relayReport takes a subagent's report from its parent's transcript when it has none of its own.
func (c *conversation) relayReport(o agent.Observation, agentID, text string) {
	if agentID != "" && text != "" && !hasOwnTranscript(c.path, agentID) {
		o.Kind, o.TurnKey, o.SubagentID, o.Text = agent.Reported, "", agentID, text
		c.observe(o)
	}
}

func (c *conversation) readResult(e *entry, b block, o agent.Observation) {
	i := slices.IndexFunc(c.requests, func(r openRequest) bool { return r.call.ID == b.ToolUseID })
	if i < 0 {
		return
	}
	asked := c.requests[i].request
	c.requests = slices.Delete(c.requests, i, i+1)
	if !strings.ContainsAny(asked.call.ID, "0123456789_-") { // blanked out by a tool that redacts transcripts
		asked.call.ID += "@" + e.UUID
	}
	end := result{
		failed: b.IsError, response: e.ToolUseResult.In(e.document),
		message: func() string { return jsonl.Shaped[content](b.Content.In(e.document)).text() },
	}
	c.observe(asked.finish(o, end)...)
	if isAgentTool(asked.call.Tool) && !end.failed {
		response := jsonl.Shaped[agentResponse](end.response)
		if texts := response.Content.texts(); len(texts) > 0 {
			c.relayReport(o, response.AgentID, texts[len(texts)-1]) // the client's own notes come first
		}
	}
}

func (c *conversation) readAssistant(e *entry, o agent.Observation) {
	if e.IsAPIError || e.Message.Model == "<synthetic>" {
		if e.IsAPIError && !e.IsSidechain {
			c.stop(o)
		}
		return
	}
	c.observe(c.command...)
	c.command, c.Unlinked = nil, !e.IsSidechain && e.parent() == noParent
	c.hearQueue()
	if !e.IsSidechain && e.Message.ID != "" {
		// The model speaks again only once its calls are answered, so these never will be.
		c.requests = slices.DeleteFunc(c.requests, func(r openRequest) bool { return r.messageID != e.Message.ID })
	}
	o.MessageID, o.Final = cmp.Or(e.Message.ID, e.UUID), e.Message.StopReason == "end_turn"
	for _, b := range e.Message.Content {
		if e.IsSidechain {
			c.lastWords = slices.DeleteFunc(c.lastWords, func(w lastWord) bool {
				return w.speaker == cmp.Or(e.AgentID, e.parent()) || w.speaker == e.UUID
			})
		}
		said := o
		switch {
		case b.Type == "tool_use":
			if !c.Acted && !e.IsSidechain {
				said.Kind, c.Acted = agent.Acted, true
				c.observe(said)
			}
			c.requests = append(c.requests, openRequest{newRequest(b.ID, b.Name, b.Input.In(e.document)), o.Order, e.Message.ID})
		case b.Type != "text" || strings.TrimSpace(b.Text) == "":
		case e.IsSidechain:
			said.Kind, said.Text = agent.Reported, b.Text
			c.lastWords = append(c.lastWords, lastWord{cmp.Or(e.AgentID, e.UUID), said})
		default:
			said.Kind, said.Text = agent.Said, b.Text
			c.observe(said)
		}
	}
	if e.IsSidechain && o.Final {
		c.endSubagents()
	}
}

// endSubagents takes each subagent's last text as its report.
func (c *conversation) endSubagents() {
	for _, w := range c.lastWords {
		c.observe(w.report)
	}
	c.lastWords = nil
}
