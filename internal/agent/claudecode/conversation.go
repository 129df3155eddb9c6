package claudecode

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tacit/tacit/internal/memory"
)

// A conversation turns a transcript's entries into observations. What it holds
// back between entries it can rebuild by reading again from [conversation.resumeAt].
type conversation struct {
	path     string
	now      time.Time // of the last entry that had a time
	observed []memory.Observation

	requests []openRequest
	// command is a slash command that may be local to the client, and then opens no turn.
	command []memory.Observation
	// lastWords are subagents' latest texts, each a report unless its subagent goes on.
	lastWords []lastWord
}

type openRequest struct {
	request
	offset    int64
	messageID string
}

type lastWord struct {
	speaker string // the subagent, or the line itself where subagents have no ids
	report  memory.Observation
}

// resumeAt returns the offset of the first entry that is held back, or else end.
func (c *conversation) resumeAt(end int64) int64 {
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

// abandon gives up on the results of calls made before an offset.
func (c *conversation) abandon(before int64) {
	c.requests = slices.DeleteFunc(c.requests, func(r openRequest) bool { return r.offset < before })
}

func (c *conversation) observe(o ...memory.Observation) { c.observed = append(c.observed, o...) }

func (c *conversation) read(e *entry, offset int64) {
	if at := e.time(); !at.IsZero() {
		c.now = at
	}
	o := memory.Observation{At: c.now, Order: offset, Dir: e.Cwd, Branch: e.branch(), TurnAlias: e.PromptID}
	if e.IsSidechain {
		o.AgentID = cmp.Or(e.AgentID, "inline")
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
			c.hear(o, shaped[content](e.Attachment.Prompt.in(e.document)).text())
		}
	case "system":
		if e.Subtype == "local_command" {
			c.command = nil
		} else if (e.Subtype == "stop_hook_summary" || e.Subtype == "turn_duration") && !e.IsSidechain {
			c.stop(o)
		}
	}
}

func (c *conversation) stop(o memory.Observation) {
	o.Kind = memory.Stopped
	c.observe(o)
}

func (c *conversation) readUser(e *entry, o memory.Observation) {
	results := 0
	for _, b := range e.Message.Content {
		if b.Type == "tool_result" {
			results++
			c.readResult(e, b, o)
		}
	}
	text := strings.TrimSpace(e.Message.Content.text())
	switch {
	case strings.HasPrefix(text, "[Request interrupted"):
		c.lastWords = nil
		if !e.IsSidechain {
			c.stop(o)
		}
	case strings.HasPrefix(text, "<local-command-"):
		c.command = nil
	case results > 0, e.IsMeta, e.IsCompactSummary, hasAnyPrefix(text, "<bash-input>", "<bash-stdout>", "<bash-stderr>"):
	case e.IsSidechain:
		if e.AgentID != "" && text != "Warmup" {
			c.endSubagents()
			o.Kind = memory.Briefed
			c.observe(o)
		}
	default:
		o.TurnKey = cmp.Or(e.UUID, e.SessionID+"@"+strconv.FormatInt(o.Order, 10))
		if c.command = nil; strings.HasPrefix(text, "<command-name>") {
			c.command = heard(o, text)
		} else {
			c.hear(o, text)
		}
	}
}

func (c *conversation) hear(o memory.Observation, text string) {
	for _, one := range heard(o, text) {
		report := one.Call.Output
		one.Call.Output = ""
		c.observe(one)
		c.relayReport(o, one.Launched, report)
	}
}

// relayReport takes a subagent's report from its parent's transcript when it has none of its own.
func (c *conversation) relayReport(o memory.Observation, agentID, text string) {
	if agentID != "" && text != "" && !hasOwnTranscript(c.path, agentID) {
		o.Kind, o.TurnKey, o.AgentID, o.Text = memory.Reported, "", agentID, text
		c.observe(o)
	}
}

func (c *conversation) readResult(e *entry, b block, o memory.Observation) {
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
		failed: b.IsError, response: e.ToolUseResult.in(e.document),
		message: func() string { return shaped[content](b.Content.in(e.document)).text() },
	}
	c.observe(asked.finish(o, end)...)
	if isAgentTool(asked.call.Tool) && !end.failed {
		response := shaped[agentResponse](end.response)
		if texts := response.Content.texts(); len(texts) > 0 {
			c.relayReport(o, response.AgentID, texts[len(texts)-1]) // the client's own notes come first
		}
	}
}

func (c *conversation) readAssistant(e *entry, o memory.Observation) {
	if e.IsAPIError || e.Message.Model == "<synthetic>" {
		if e.IsAPIError && !e.IsSidechain {
			c.stop(o)
		}
		return
	}
	c.observe(c.command...)
	c.command = nil
	if !e.IsSidechain && e.Message.ID != "" {
		// The model speaks again only once its calls are answered, so these never will be.
		c.requests = slices.DeleteFunc(c.requests, func(r openRequest) bool { return r.messageID != e.Message.ID })
	}
	o.MessageID, o.Final = cmp.Or(e.Message.ID, e.UUID), e.Message.StopReason == "end_turn"
	for _, b := range e.Message.Content {
		if e.IsSidechain {
			c.lastWords = slices.DeleteFunc(c.lastWords, func(w lastWord) bool {
				return w.speaker == cmp.Or(e.AgentID, e.ParentUUID) || w.speaker == e.UUID
			})
		}
		switch said := o; {
		case b.Type == "tool_use":
			c.requests = append(c.requests, openRequest{newRequest(b.ID, b.Name, b.Input.in(e.document)), o.Order, e.Message.ID})
		case b.Type != "text" || strings.TrimSpace(b.Text) == "":
		case e.IsSidechain:
			said.Kind, said.Text = memory.Reported, b.Text
			c.lastWords = append(c.lastWords, lastWord{cmp.Or(e.AgentID, e.UUID), said})
		default:
			said.Kind, said.Text = memory.Said, b.Text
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
