package main

import (
	"context"
	"database/sql"
	"fmt"
	"os"
	"path/filepath"
	"time"
)

// openCodeRecording has the real tables, and a session besides the benchmark's.
const openCodeRecording = "testdata/opencode/subagent-question/transcript.sql"

type openCodeClient struct {
	*stage
	db       *sql.DB // open throughout, as the client's is
	id, turn string
	rows     int
}

func newOpenCodeClient(s *stage) client {
	c, file := &openCodeClient{stage: s}, filepath.Join(s.dir, ".local", "share", "opencode", "opencode.db")
	s.check(appendTo(file, nil))
	dump, err := os.ReadFile(openCodeRecording)
	s.check(err)
	c.db, err = sql.Open("sqlite", file+"?_pragma=journal_mode(wal)&_pragma=synchronous(normal)")
	s.check(err)
	c.exec(string(dump) + `CREATE INDEX messages ON message (session_id, time_created, id); CREATE INDEX parts ON part (message_id, id);
		CREATE INDEX children ON session (parent_id); CREATE INDEX projects ON session (project_id)`)
	for n := range 17 { // opening a database parses every table, and the client has this many others
		c.exec(fmt.Sprintf(`CREATE TABLE other%d (id text PRIMARY KEY, a text NOT NULL, b text, c text, d integer NOT NULL, e integer NOT NULL,
			FOREIGN KEY (a) REFERENCES session (id) ON DELETE CASCADE); CREATE INDEX index%[1]d ON other%[1]d (a, b)`, n))
	}
	return c
}

func (c *openCodeClient) exec(statement string, args ...any) {
	_, err := c.db.ExecContext(context.Background(), statement, args...)
	c.check(err)
}

func (c *openCodeClient) fire(event string, payload fields) {
	payload["hook_event_name"], payload["session_id"], payload["turn_id"], payload["cwd"], payload["time"] = event, c.id, c.turn, c.repo, time.Now().UnixMilli()
	c.runHook(c.encode(payload))
}

func (c *openCodeClient) newID(kind string) string {
	c.rows++
	return fmt.Sprintf("%s_%08d", kind, c.rows)
}

func (c *openCodeClient) message(id, role string, parts ...fields) {
	at := time.Now().UnixMilli()
	c.exec("INSERT INTO message VALUES (?, ?, ?3, ?3, ?)", id, c.id, at, string(c.encode(fields{"role": role, "time": fields{"created": at, "completed": at}})))
	for _, part := range parts {
		c.exec("INSERT INTO part VALUES (?, ?, ?, ?4, ?4, ?)", c.newID("prt"), id, c.id, at, string(c.encode(part)))
	}
}

func (c *openCodeClient) step(part fields) {
	c.message(c.newID("msg"), "assistant", fields{"type": "step-start"}, part, fields{"type": "step-finish"})
}

func (c *openCodeClient) start(int) {
	c.id = c.newID("ses")
	c.exec("INSERT INTO session (id, project_id, slug, directory, title, version, time_created, time_updated) VALUES (?, 'p', '', ?, '', '', ?3, ?3)",
		c.id, c.repo, time.Now().UnixMilli())
	c.fire("start", fields{"created": true})
}

func (c *openCodeClient) prompt(text string) {
	part := fields{"type": "text", "text": text}
	c.turn = c.newID("msg")
	c.fire("prompt", fields{"parts": []fields{part}})
	c.message(c.turn, "user", part)
}

func (c *openCodeClient) call(tool string, input fields, output string, metadata fields) {
	part := fields{"type": "tool", "tool": tool, "callID": c.newID("call"), "state": fields{"status": "completed", "input": input, "output": output, "metadata": metadata}}
	c.fire("tool", fields{"call": part})
	c.step(part)
}

func (c *openCodeClient) run(command, output string, exitCode int) {
	c.call("bash", fields{"command": command}, output, fields{"output": output, "exit": exitCode})
}

func (c *openCodeClient) edit(path, before, after string) {
	c.call("edit", fields{"filePath": path, "oldString": before, "newString": after}, "Edit applied successfully.", fields{})
}

func (c *openCodeClient) reply(text string) {
	c.step(fields{"type": "text", "text": text})
	c.fire("stop", fields{"reply": text})
}

func (c *openCodeClient) end() { c.fire("end", fields{}) }
