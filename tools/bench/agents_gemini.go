package main

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/tacit/tacit/internal/agent/claudecode/scripted"
	"github.com/tacit/tacit/internal/memory"
)

type fields = scripted.Fields

func (s *stage) encode(value fields) []byte {
	encoded, err := json.Marshal(value)
	s.check(err)
	return append(encoded, '\n')
}

type geminiClient struct {
	*stage
	id, transcript string
}

func newGeminiClient(s *stage) client {
	s.check(appendTo(filepath.Join(s.dir, ".gemini", "tmp", "shop", ".project_root"), []byte(s.repo)))
	return &geminiClient{stage: s}
}

func now() string { return time.Now().UTC().Format(time.RFC3339Nano) }

func (c *geminiClient) fire(event string, payload fields) {
	payload["hook_event_name"], payload["session_id"], payload["transcript_path"], payload["cwd"], payload["timestamp"] = event, c.id, c.transcript, c.repo, now()
	c.runHook(c.encode(payload))
}

func (c *geminiClient) write(lines ...fields) {
	for _, line := range lines {
		c.check(appendTo(c.transcript, c.encode(line)))
	}
}

func (c *geminiClient) message(kind string, content any) fields {
	m := fields{"id": memory.NewID(), "timestamp": now(), "type": kind, "content": content}
	if kind == "gemini" {
		m["model"] = "flash"
	}
	c.write(m, fields{"$set": fields{"lastUpdated": now()}})
	return m
}

func (c *geminiClient) start(session int) {
	c.id = fmt.Sprintf("%08d-session", session)
	c.transcript = filepath.Join(c.dir, ".gemini", "tmp", "shop", "chats", "session-"+c.id+".jsonl")
	opening := fields{"id": "0", "type": "user", "content": []fields{{"text": "<session_context>" + strings.Repeat("├── file.go\n", 200) + "</session_context>"}}}
	c.write(fields{"sessionId": c.id, "projectHash": "0", "startTime": now(), "kind": "main"}, fields{"$set": fields{"messages": []fields{opening}}})
	c.fire("SessionStart", fields{"source": "startup"})
}

func (c *geminiClient) prompt(text string) {
	c.fire("BeforeAgent", fields{"prompt": text})
	c.message("user", []fields{{"text": text}})
}

func (c *geminiClient) call(tool string, args fields, account, display string) {
	m := c.message("gemini", "")
	c.fire("AfterTool", fields{"tool_name": tool, "tool_input": args, "tool_response": fields{"llmContent": account, "returnDisplay": display}})
	result := []fields{{"functionResponse": fields{"name": tool, "response": fields{"output": account}}}}
	m["toolCalls"] = []fields{{"id": memory.NewID(), "name": tool, "args": args, "result": result, "resultDisplay": display, "status": "success", "timestamp": now()}}
	c.write(m)
	c.message("user", result)
}

func (c *geminiClient) run(command, output string, exitCode int) {
	account := "<untrusted_context>\nOutput: " + output
	if exitCode != 0 {
		account += fmt.Sprint("\nExit Code: ", exitCode)
	}
	c.call("run_shell_command", fields{"command": command}, account+"\nProcess Group PGID: 7\n</untrusted_context>", output)
}

func (c *geminiClient) edit(path, before, after string) {
	c.call("replace", fields{"file_path": path, "old_string": before, "new_string": after}, "Successfully modified file: "+path, before+after)
}

func (c *geminiClient) reply(text string) {
	c.message("gemini", text)
	c.fire("AfterAgent", fields{"prompt_response": text})
}

func (c *geminiClient) end() { c.fire("SessionEnd", fields{"reason": "exit"}) }
