package main

import (
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/tacit/tacit/internal/memory"
)

// A codexClient writes as much as the real one does: about 90 kB of instructions before the first prompt, and most steps twice.
type codexClient struct {
	*stage
	id, turn, transcript string
	ordinal              int
	started              bool // the session's first hook has run, which it does only with the first prompt
}

func newCodexClient(s *stage) client { return &codexClient{stage: s} }

func (c *codexClient) fire(event string, payload fields) {
	payload["hook_event_name"], payload["session_id"], payload["turn_id"] = event, c.id, c.turn
	payload["transcript_path"], payload["cwd"] = c.transcript, c.repo
	c.runHook(c.encode(payload))
}

// write keeps the order of the real client's fields, with each type first.
func (c *codexClient) write(lineType, payloadType string, payload fields) {
	rest := strings.TrimSpace(string(c.encode(payload)))[1:]
	if payloadType != "" {
		rest = `"type":"` + payloadType + `",` + rest
	}
	c.check(appendTo(c.transcript, fmt.Appendf(nil, `{"timestamp":%q,"ordinal":%d,"type":%q,"payload":{%s}`+"\n", now(), c.ordinal, lineType, rest)))
	c.ordinal++
}

func (c *codexClient) item(kind string, item fields) {
	item["type"] = kind
	c.write("event_msg", "item_completed", fields{"turn_id": c.turn, "item": item})
}

func (c *codexClient) message(role, text string) {
	c.write("response_item", "message", fields{"role": role, "content": []fields{{"type": "input_text", "text": text}}})
}

func (c *codexClient) countTokens() {
	usage := fields{"input_tokens": 100, "cached_input_tokens": 0, "output_tokens": 20, "reasoning_output_tokens": 0, "total_tokens": 120}
	c.write("token_usage_record", "", fields{"turn_id": c.turn, "usage": usage, "turn_token_usage": usage, "thread_token_usage": usage})
	c.write("event_msg", "token_count", fields{"info": fields{"total_token_usage": usage, "last_token_usage": usage}})
}

func instructions(bytes int) string {
	const line = "Follow the \"rules\" of the repository, and say what you have changed and why you changed it.\n"
	return strings.Repeat(line, bytes/len(line))
}

// start files twenty sessions under each day, which is a busy one.
func (c *codexClient) start(session int) {
	day := time.Now().AddDate(0, 0, session/20-c.runs/20)
	c.id, c.ordinal, c.started = fmt.Sprintf("%08d-0000-7000-8000-000000000000", session), 0, false
	c.transcript = filepath.Join(c.dir, ".codex", "sessions", day.Format("2006/01/02"), "rollout-"+time.Now().Format("2006-01-02T15-04-05-")+c.id+".jsonl")
	c.check(appendTo(c.transcript, fmt.Appendf(nil,
		`{"timestamp":%q,"ordinal":0,"type":"session_meta","payload":{"session_id":%q,"id":%[2]q,"cwd":%q,"source":"cli","base_instructions":{"text":%q},"git":{"branch":"main"}}}`+"\n",
		now(), c.id, c.repo, instructions(22_000))))
	c.ordinal++
}

func (c *codexClient) prompt(text string) {
	c.turn = memory.NewID()
	c.write("event_msg", "task_started", fields{"turn_id": c.turn, "turn_attribution": fields{"turn_trigger": "user"}})
	if !c.started {
		c.write("response_item", "additional_tools", fields{"tools": instructions(30_000)})
		c.message("developer", instructions(30_000))
		c.write("world_state", "", fields{"state": instructions(8_000)})
	}
	c.write("turn_context", "", fields{"turn_id": c.turn, "cwd": c.repo, "permission_profile": instructions(1_500)})
	if !c.started {
		c.fire("SessionStart", fields{"source": "startup"})
		c.started = true
	}
	c.fire("UserPromptSubmit", fields{"prompt": text})
	c.message("user", text)
	c.item("UserMessage", fields{"id": memory.NewID(), "content": []fields{{"type": "text", "text": text}}})
}

func (c *codexClient) call(tool, input, output, kind string, item fields) {
	id := "exec-" + memory.NewID()
	payload := fields{"tool_name": tool, "tool_use_id": id, "tool_input": fields{"command": input}}
	c.write("response_item", "custom_tool_call", fields{"call_id": id, "name": "exec", "input": input})
	if tool == "apply_patch" {
		c.fire("PreToolUse", payload)
	}
	item["id"], payload["tool_response"] = id, output
	c.item(kind, item)
	c.fire("PostToolUse", payload)
	c.write("response_item", "custom_tool_call_output", fields{"call_id": id, "output": output})
	c.countTokens()
}

func (c *codexClient) run(command, output string, exitCode int) {
	c.call("Bash", command, output, "CommandExecution", fields{
		"command": []string{"/bin/bash", "-lc", command}, "cwd": "file://" + c.repo, "exit_code": exitCode,
		"stdout": output, "aggregated_output": output, "formatted_output": output,
	})
}

func (c *codexClient) edit(path, before, after string) {
	diff := "@@\n-" + before + "\n+" + after + "\n"
	c.call("apply_patch", "*** Begin Patch\n*** Update File: "+path+"\n"+diff+"*** End Patch\n", "Success.", "FileChange",
		fields{"changes": fields{path: fields{"type": "update", "unified_diff": diff}}})
}

func (c *codexClient) reply(text string) {
	c.item("AgentMessage", fields{"id": memory.NewID(), "phase": "final_answer", "content": []fields{{"type": "Text", "text": text}}})
	c.message("assistant", text)
	c.countTokens()
	c.fire("Stop", fields{"last_assistant_message": text})
	c.write("event_msg", "task_complete", fields{"turn_id": c.turn, "last_agent_message": text})
}

func (c *codexClient) end() { c.fire("SessionEnd", fields{"reason": "other"}) }
