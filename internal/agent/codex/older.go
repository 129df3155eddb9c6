package codex

import (
	"strings"

	"github.com/tacit/tacit/internal/agent"
	"github.com/tacit/tacit/internal/agent/jsonl"
)

// readOlderEvent reads the events that files without ordinals have in place of items.
func (c *conversation) readOlderEvent(l *line) {
	type event struct {
		Message string `json:"message"`
		Phase   string `json:"phase"`
		Kind    string `json:"kind"`
		Turns   int    `json:"num_turns"`
	}
	switch l.Payload.Type {
	case "user_message":
		if e := payloadOf[event](l.text); e.Kind == "" || e.Kind == "plain" { // the other kinds are the client's own text
			c.prompt(e.Message)
		}
	case "agent_message":
		e := payloadOf[event](l.text)
		c.say("", e.Message, e.Phase)
	case "thread_rolled_back":
		c.rollBack(payloadOf[event](l.text).Turns)
	case "mcp_tool_call_end":
		end := payloadOf[struct {
			ID     string  `json:"call_id"`
			Call   mcpCall `json:"invocation"`
			Result struct {
				Ok  jsonl.Deferred
				Err string
			} `json:"result"`
		}](l.text)
		end.Call.ID, end.Call.Error.Message = end.ID, end.Result.Err
		_ = jsonl.Decode(end.Result.Ok.In(l.text), &end.Call.Result) // there is none beside an error
		c.observe(end.Call.failure(c.work())...)
	}
}

// rollBack takes the last turns out of the conversation.
func (c *conversation) rollBack(turns int) {
	kept := max(0, len(c.Points)-turns)
	if kept < len(c.Points) {
		o := c.base()
		o.Kind, o.Parent = agent.Rewound, c.Points[kept]
		c.observe(o)
		c.Points = c.Points[:kept]
	}
}

// readUnwrapped reads a line of the earliest format, which has only what the model saw.
func (c *conversation) readUnwrapped(r response) {
	text := strings.TrimSpace(r.Content.text())
	switch {
	case r.Type == "reasoning":
	case strings.HasSuffix(r.Type, "_output"):
		c.readOutput(r)
	case r.Type != "message":
		c.act()
		c.readCall(r, false)
	case r.Role == "assistant":
		c.say("", text, "")
	case r.Role != "user" || strings.HasPrefix(text, "<user_instructions>"):
	case strings.HasPrefix(text, "<environment_context>"):
		for _, label := range [...]string{"<cwd>", "Current working directory: "} {
			if _, rest, found := strings.Cut(text, label); found {
				dir, _, _ := strings.Cut(rest, "\n")
				c.Dir, _, _ = strings.Cut(dir, "</cwd>")
			}
		}
	default:
		c.prompt(text)
	}
}
