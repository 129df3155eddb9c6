package codex

import (
	"bytes"
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/tacit/tacit/internal/agent"
	"github.com/tacit/tacit/internal/agent/jsonl"
)

// A conversation is the [jsonl.Parser] of Codex's transcripts, in all their formats.
type conversation struct {
	path     string
	observed []agent.Observation

	progress
	here mark // the line being read

	requests []request // calls that await their output
	plan     *proposal
}

// progress is what a conversation must remember from one reading to the next.
type progress struct {
	Now        time.Time        `json:"now"`
	Thread     string           `json:"thread,omitzero"`
	File       string           `json:"file,omitzero"` // the id by which a later file names this one
	Kind       threadKind       `json:"kind,omitzero"`
	Dir        string           `json:"dir,omitzero"`
	Branch     string           `json:"branch,omitzero"`
	Attendance agent.Attendance `json:"attendance,omitzero"`
	// CopiedAt is set while the lines are a copy of another thread's, with which a fork or a subagent can start.
	CopiedAt time.Time `json:"copied_at,omitzero"`

	Turn     string `json:"turn,omitzero"`   // the id of the latest turn to start
	RootTurn string `json:"root,omitzero"`   // in a subagent, the user's turn that it works for
	Opened   string `json:"opened,omitzero"` // the key of the latest turn to be told of
	Acted    bool   `json:"acted,omitzero"`  // that turn's first tool call has been told of
	Point    string `json:"point,omitzero"`  // where the latest turn started, as a file that goes on from there names it
	// Points has those of the last turns in an older file, which takes turns back by their number.
	Points []string `json:"points,omitempty"`
}

const maxPoints = 20

// A mark is a line at which reading can resume.
type mark struct {
	offset int64
	before progress
}

// A proposal is a plan that the next prompt may approve.
type proposal struct {
	mark
	planned agent.Observation
}

func newConversation(path string) jsonl.NewParser {
	return func(stamp agent.Stamp, state string) jsonl.Parser {
		c := &conversation{path: path, progress: jsonl.Shaped[progress]([]byte(state))}
		if c.Now.IsZero() {
			c.Now = stamp.Modified
		}
		return c
	}
}

// firstHeld returns the earliest line that awaits a later one.
func (c *conversation) firstHeld() (first mark, held bool) {
	if len(c.requests) > 0 {
		first, held = c.requests[0].mark, true
	}
	if c.plan != nil && (!held || c.plan.offset < first.offset) {
		first, held = c.plan.mark, true
	}
	return first, held
}

func (c *conversation) HeldFrom(floor, end int64) int64 {
	c.requests = slices.DeleteFunc(c.requests, func(r request) bool { return r.offset < floor })
	if first, held := c.firstHeld(); held {
		return first.offset
	}
	return end
}

func (c *conversation) State() string {
	state := c.progress
	if first, held := c.firstHeld(); held {
		state = first.before
	}
	encoded, _ := json.Marshal(state, jsonl.Lenient()) // strings and times that were parsed cannot fail to encode
	return string(encoded)
}

func (c *conversation) Take() []agent.Observation {
	observed := c.observed
	c.observed = nil
	return observed
}

func (c *conversation) Finish() {
	c.abandonRequests()
	c.plan = nil
}

func (c *conversation) observe(o ...agent.Observation) { c.observed = append(c.observed, o...) }

// base is what all observations of the current line share.
func (c *conversation) base() agent.Observation {
	o := agent.Observation{At: c.Now, Order: c.here.offset, Dir: c.Dir, Branch: c.Branch, Attendance: c.Attendance, TurnAlias: c.Turn}
	if c.Kind == subagent {
		o.SubagentID, o.TurnAlias = c.Thread, c.RootTurn
	}
	return o
}

func (c *conversation) copying() bool { return !c.CopiedAt.IsZero() }

func (c *conversation) Parse(record []byte, offset int64) jsonl.LineKind {
	l := line{text: record}
	if jsonl.Decode(record, &l) != nil {
		return jsonl.Unreadable
	}
	c.here = mark{offset, c.progress}
	if at, err := time.Parse(time.RFC3339, l.Timestamp); err == nil {
		c.Now = at
	} else {
		c.Now = c.Now.Add(time.Millisecond) // the earliest format has no times, and turns must stay in order
	}
	switch l.Type {
	case "session_meta", "":
		h, isHeader := parseHeader(record)
		if !isHeader && l.RecordType == "" {
			return jsonl.Unknown
		}
		if isHeader && c.Thread == "" { // a second one is part of a copy
			c.begin(h)
		}
	case "event_msg":
		c.readEvent(&l)
	case "turn_context":
		c.Dir = cmp.Or(payloadOf[struct {
			Cwd string `json:"cwd"`
		}](record).Cwd, c.Dir)
	case "response_item":
		c.readResponse(&l)
	case "message", "reasoning", "function_call", "function_call_output", "local_shell_call", "custom_tool_call", "custom_tool_call_output":
		c.readUnwrapped(jsonl.Shaped[response](record))
	default:
		if !isIgnored(l.Type) {
			return jsonl.Unknown
		}
	}
	return jsonl.Known
}

// Torn keeps the replies to a prompt that cannot be read from passing for those to a turn that may be kept.
func (c *conversation) Torn(start []byte, offset int64) {
	if !bytes.Contains(start, []byte(`"UserMessage"`)) && !bytes.Contains(start, []byte(`"user_message"`)) || c.copying() || c.Kind != userThread {
		return
	}
	c.here = mark{offset, c.progress}
	o := c.open()
	o.Kind = agent.Garbled
	c.observe(o)
}

func (c *conversation) begin(h header) {
	c.Kind, _ = h.origin()
	c.Thread, c.Dir, c.Branch, c.Attendance = h.ThreadID, h.Cwd, h.Git.Branch, h.attendance()
	if h.ForkedFrom != "" && h.Base.FileID == "" {
		c.CopiedAt = c.Now
	}
	// Editing an earlier prompt moves a session to a new file, which goes on from a point of the old one.
	c.File = continuationID(c.path)
	rewound := c.base()
	rewound.Kind, rewound.Parent = agent.Rewound, point(cmp.Or(h.Base.FileID, c.Thread), h.Base.Ordinal)
	if c.File == "" && h.Base.FileID != c.Thread {
		c.File = c.Thread
		return
	}
	c.observe(rewound)
}

// point names a line of a file. The header is no point of the conversation, so it counts as the line after it.
func point(file string, position int64) string {
	return file + ":" + strconv.FormatInt(max(position, 1), 10)
}

func (c *conversation) readEvent(l *line) {
	if l.Payload.Type == "task_started" || l.Payload.Type == "turn_started" {
		c.startTurn(payloadOf[turnStart](l.text), l.Ordinal)
		return
	}
	if l.Payload.Type == "user_message" && c.Turn == "" && c.Now.Sub(c.CopiedAt) > time.Second {
		c.CopiedAt = time.Time{} // with no turn ids to go by, a copy is what was written all at once
	}
	if c.copying() || c.Kind == housekeeping {
		return
	}
	switch l.Payload.Type {
	case "item_completed":
		c.readItem(l)
	case "task_complete", "turn_complete", "turn_aborted":
		c.endTurn(l)
	default:
		if l.Ordinal == nil {
			c.readOlderEvent(l)
		}
	}
}

func (c *conversation) startTurn(start turnStart, ordinal *int64) {
	c.abandonRequests()
	c.Turn, c.Attendance = start.TurnID, cmp.Or(start.attendance(), c.Attendance)
	if c.Turn > c.Thread { // ids sort by time, and a copied turn is older than the thread that holds the copy
		c.CopiedAt = time.Time{}
	}
	if ordinal != nil {
		c.Point = point(c.File, *ordinal)
	}
	if c.Kind == subagent && !c.copying() {
		c.RootTurn = start.RootTurnID
		o := c.base()
		o.Kind = agent.Briefed
		c.observe(o)
	}
}

func (c *conversation) endTurn(l *line) {
	c.abandonRequests()
	o := c.base()
	switch {
	case c.Kind == subagent:
		o.Kind, o.Text = agent.Reported, payloadOf[struct {
			Text string `json:"last_agent_message"`
		}](l.text).Text
	case c.Turn == "" || c.Turn == c.Opened: // `!command` and /compact make turns that were never told of
		o.Kind, o.Interrupted = agent.Stopped, l.Payload.Type == "turn_aborted"
	default:
		return
	}
	c.observe(o)
}

// open returns the base of a prompt. It opens a turn, unless it was typed in the middle of one.
func (c *conversation) open() agent.Observation {
	if c.Turn != "" && c.Turn == c.Opened {
		return c.base()
	}
	c.abandonRequests()
	o, offset := c.base(), strconv.FormatInt(c.here.offset, 10)
	o.TurnKey, o.Parent = cmp.Or(c.Turn, c.Thread+"@"+offset), c.Point
	if c.Point == "" {
		o.Parent = offset
		c.Points = append(slices.Clone(c.Points[max(0, len(c.Points)+1-maxPoints):]), offset)
	}
	c.Opened, c.Acted, c.plan = o.TurnKey, false, nil
	return o
}

func (c *conversation) prompt(text string) {
	if c.Kind == subagent {
		return
	}
	if c.plan != nil && strings.TrimSpace(text) == planApproval {
		c.observe(c.plan.planned) // before the new turn opens: it belongs to the one that made it, which may have been skipped
	}
	c.observe(heard(c.open(), text)...)
}

// work returns the base of something that the model said or did. A turn that it began
// by itself has no prompt, and is told of as following from the one before.
func (c *conversation) work() agent.Observation {
	if c.Kind == userThread && c.Turn != "" && c.Turn != c.Opened {
		previous := c.Opened
		o := c.open()
		o.Kind, o.Launched = agent.Notified, previous
		c.observe(o)
	}
	return c.base()
}

func (c *conversation) say(id, text, phase string) {
	if c.Kind == userThread && strings.TrimSpace(text) != "" {
		o := c.work()
		o.Kind, o.Text, o.MessageID, o.Final = agent.Said, text, cmp.Or(id, strconv.FormatInt(o.Order, 10)), phase == "final_answer"
		c.observe(o)
	}
}

// act notes that the model has begun on the turn, so that its prompt does not pass for withdrawn.
func (c *conversation) act() {
	o := c.work()
	if !c.Acted && c.Kind == userThread {
		o.Kind, c.Acted = agent.Acted, true
		c.observe(o)
	}
}

func (c *conversation) readItem(l *line) {
	text := l.Payload.Item.In(l.text)
	it := jsonl.Shaped[item](text)
	if l.Ordinal == nil && it.Type != "Plan" { // an older file tells of all else in other lines
		return
	}
	switch it.Type {
	case "UserMessage":
		c.Turn = cmp.Or(l.Payload.TurnID, c.Turn)
		c.prompt(it.Content.text())
	case "AgentMessage":
		c.say(it.ID, it.Content.text(), it.Phase)
	case "Plan":
		c.act()
		c.plan = &proposal{c.here, c.base()}
		c.plan.planned.Kind, c.plan.planned.Text = agent.Planned, strings.TrimSpace(it.Text)
	case "CommandExecution", "FileChange":
		if it.Source.Value != "user_shell" {
			c.observe(it.calls(c.callBase(l.Payload.TurnID))...)
		}
	case "McpToolCall":
		c.observe(jsonl.Shaped[mcpCall](text).failure(c.callBase(l.Payload.TurnID))...)
	case "SubAgentActivity":
		if it.Kind == "started" {
			c.observe(launched(c.callBase(l.Payload.TurnID), it.ID, it.SubagentID))
		}
	}
}

// callBase is [conversation.work] for a call, which may end after its turn has.
func (c *conversation) callBase(turnID string) agent.Observation {
	if c.Kind == subagent || turnID == "" || turnID == c.Turn {
		return c.work()
	}
	o := c.base()
	o.TurnAlias, o.Late = turnID, true
	return o
}
