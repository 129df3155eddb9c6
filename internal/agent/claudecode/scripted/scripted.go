// Package scripted writes made-up sessions as Claude Code would: their transcript
// lines and their hook payloads, with the transcript lagging behind the hooks.
// The demo, the tests and the benchmarks play them.
package scripted

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"strings"
	"time"

	"github.com/tacit/tacit/internal/memory"
)

// Fields are the members of a JSON object.
type Fields = map[string]any

// A Step is either a line that is appended to a file, or a hook's payload.
type Step struct {
	File    string
	Line    []byte // with its newline
	Event   string
	Payload []byte
}

// A Session gathers steps. Its fields may be changed between them.
type Session struct {
	ID, Dir, Branch, Transcript string

	Now  time.Time
	Tick time.Duration // between lines

	Steps []Step

	// Last is the id of the line that the next one follows. Setting it back is what /rewind does.
	Last string

	serial   int
	promptID string
	callID   string
	agentID  string // while a subagent is at work
}

// New starts a session in dir whose transcript will be in the folder transcripts. It has no steps yet.
func New(name, dir, transcripts string, start time.Time) *Session {
	id := memory.DeriveID("session", name)
	return &Session{ID: id, Dir: dir, Branch: "main", Transcript: filepath.Join(transcripts, id+".jsonl"), Now: start, Tick: time.Millisecond}
}

func (s *Session) nextID() string {
	s.serial++
	return memory.DeriveID(s.ID, fmt.Sprint(s.serial))
}

func encode(base, more Fields) []byte {
	maps.Copy(base, more)
	encoded, err := json.Marshal(base)
	if err != nil {
		panic(err) // a script is wrong
	}
	return append(encoded, '\n')
}

// Hook adds a payload.
func (s *Session) Hook(event string, fields Fields) *Session {
	base := Fields{"hook_event_name": event, "session_id": s.ID, "transcript_path": s.Transcript, "cwd": s.Dir, "prompt_id": s.promptID}
	if s.agentID != "" {
		base["agent_id"], base["agent_type"] = s.agentID, "general-purpose"
	}
	s.Steps = append(s.Steps, Step{Event: event, Payload: encode(base, fields)})
	return s
}

// Line adds a transcript line.
func (s *Session) Line(kind string, fields Fields) *Session {
	s.Now = s.Now.Add(s.Tick)
	id := s.nextID()
	base := Fields{
		"type": kind, "uuid": id, "parentUuid": nil, "sessionId": s.ID, "cwd": s.Dir, "gitBranch": s.Branch,
		"timestamp": s.Now.UTC().Format("2006-01-02T15:04:05.000Z"),
	}
	if kind == "user" {
		base["promptId"] = s.promptID
	}
	if s.Last != "" {
		base["parentUuid"] = s.Last
	}
	s.Last = id
	file := s.Transcript
	if s.agentID != "" {
		base["isSidechain"], base["agentId"] = true, s.agentID
		file = filepath.Join(strings.TrimSuffix(file, ".jsonl"), "subagents", "agent-"+s.agentID+".jsonl")
	}
	s.Steps = append(s.Steps, Step{File: file, Line: encode(base, fields)})
	return s
}

func (s *Session) assistant(stopReason string, block Fields) *Session {
	return s.Line("assistant", Fields{"message": Fields{"id": s.nextID(), "role": "assistant", "stop_reason": stopReason, "content": []Fields{block}}})
}

// Start adds the SessionStart hook; source is startup, resume, fork, clear or compact.
func (s *Session) Start(source string) *Session {
	return s.Hook("SessionStart", Fields{"source": source})
}

// End adds the SessionEnd hook.
func (s *Session) End() *Session { return s.Hook("SessionEnd", Fields{"reason": "other"}) }

// Prompt opens a turn.
func (s *Session) Prompt(text string) *Session { return s.PromptAs(text, text) }

// PromptAs opens a turn whose prompt the transcript records in another form, as it does a slash command.
func (s *Session) PromptAs(typed, recorded string) *Session {
	s.promptID = s.nextID()
	return s.Hook("UserPromptSubmit", Fields{"prompt": typed}).Line("user", Fields{"message": Fields{"role": "user", "content": recorded}})
}

// PromptWith opens a turn whose transcript line has more fields, such as isMeta.
func (s *Session) PromptWith(text string, fields Fields) *Session {
	s.promptID = s.nextID()
	fields["message"] = Fields{"role": "user", "content": text}
	return s.Hook("UserPromptSubmit", Fields{"prompt": text}).Line("user", fields)
}

// Interject adds a prompt that is typed mid-turn.
func (s *Session) Interject(text string) *Session {
	return s.Hook("UserPromptSubmit", Fields{"prompt": text}).
		Line("attachment", Fields{"attachment": Fields{"type": "queued_command", "prompt": text}})
}

// Say adds text between tool calls.
func (s *Session) Say(text string) *Session {
	return s.assistant("tool_use", Fields{"type": "text", "text": text})
}

// Reply ends the turn.
func (s *Session) Reply(text string) *Session {
	return s.Hook("Stop", Fields{"last_assistant_message": text}).
		assistant("end_turn", Fields{"type": "text", "text": text}).Line("system", Fields{"subtype": "stop_hook_summary"})
}

// Interrupt ends the turn as the Escape key does, with no hook.
func (s *Session) Interrupt() *Session {
	return s.Line("user", Fields{"message": Fields{"role": "user", "content": []Fields{{"type": "text", "text": "[Request interrupted by user]"}}}})
}

// LastCallID returns the id of the latest tool call.
func (s *Session) LastCallID() string { return s.callID }

// Call adds a tool call and its result. With no event, no hook tells of it. A response that is a string is a failure.
func (s *Session) Call(event, tool string, input Fields, response any) *Session {
	s.callID = "toolu_" + s.nextID()
	s.assistant("tool_use", Fields{"type": "tool_use", "id": s.callID, "name": tool, "input": input})
	return s.finish(event, tool, input, response)
}

func (s *Session) finish(event, tool string, input Fields, response any) *Session {
	payload := Fields{"tool_name": tool, "tool_use_id": s.callID, "tool_input": input}
	message, failed := response.(string)
	if failed {
		payload["error"] = message
	} else {
		payload["tool_response"] = response
	}
	if event != "" {
		s.Hook(event, payload)
	}
	return s.Line("user", Fields{"toolUseResult": response, "message": Fields{"role": "user", "content": []Fields{
		{"type": "tool_result", "tool_use_id": s.callID, "is_error": failed, "content": message},
	}}})
}

// Run adds a command that succeeds.
func (s *Session) Run(command, output string) *Session {
	return s.Call("PostToolUse", "Bash", Fields{"command": command}, Fields{"stdout": output, "stderr": ""})
}

// Fail adds a command that exits 1.
func (s *Session) Fail(command, output string) *Session {
	return s.Call("PostToolUseFailure", "Bash", Fields{"command": command}, "Exit code 1\n"+output)
}

// Edit adds an edit of a file, given relative to the session's directory.
func (s *Session) Edit(file, before, after string) *Session {
	input := Fields{"file_path": filepath.Join(s.Dir, file), "old_string": before, "new_string": after}
	return s.Call("PostToolUse", "Edit", input, Fields{"filePath": input["file_path"]})
}

// Write adds the writing of a file, given relative to the session's directory.
func (s *Session) Write(file, content string) *Session {
	return s.Call("PostToolUse", "Write", Fields{"file_path": filepath.Join(s.Dir, file), "content": content}, Fields{"type": "create"})
}

// Subagent adds a subagent, in a transcript of its own: the steps that work adds, and then its report.
func (s *Session) Subagent(id string, work func(), report string) *Session {
	callID, input := "toolu_"+s.nextID(), Fields{"prompt": "Look into it."}
	s.assistant("tool_use", Fields{"type": "tool_use", "id": callID, "name": "Agent", "input": input})
	s.agentID = id
	s.Line("user", Fields{"message": Fields{"role": "user", "content": input["prompt"]}})
	work()
	said := Fields{"type": "text", "text": report}
	s.Hook("SubagentStop", Fields{"last_assistant_message": report}).assistant("end_turn", said)
	s.agentID, s.callID = "", callID
	return s.finish("PostToolUse", "Agent", input, Fields{"status": "completed", "agentId": id, "content": []Fields{said}})
}

// Lines returns the main transcript.
func (s *Session) Lines() []byte {
	var transcript bytes.Buffer
	for _, step := range s.Steps {
		if step.File == s.Transcript {
			transcript.Write(step.Line)
		}
	}
	return transcript.Bytes()
}
