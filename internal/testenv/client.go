package testenv

import (
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// A Client is the real Claude Code, living in a [Home] and talking only to a scripted model on loopback.
type Client struct {
	// Flags are added to every session, such as --plugin-dir.
	Flags []string

	home  *Home
	path  string
	model *model
	old   bool // it gives no account of its hooks
}

// NewClient prepares the client that TACIT_TEST_CLAUDE names, or else calls [Missing].
func (h *Home) NewClient() *Client {
	h.t.Helper()
	path := os.Getenv("TACIT_TEST_CLAUDE")
	if path == "" {
		Missing(h.t, "set TACIT_TEST_CLAUDE to a Claude Code binary to run this test")
	}
	return &Client{home: h, path: path, model: startModel(h.t)}
}

// NewOldClient prepares an earlier version of the client and makes it the home's `claude`, or else calls [Missing].
// It is claude-VERSION/bin/claude in the folder that TACIT_TEST_OLD_CLAUDES names.
func (h *Home) NewOldClient(version string) *Client {
	h.t.Helper()
	dir := os.Getenv("TACIT_TEST_OLD_CLAUDES")
	path := filepath.Join(dir, "claude-"+version, "bin", "claude")
	if _, err := os.Stat(path); err != nil || dir == "" {
		Missing(h.t, "set TACIT_TEST_OLD_CLAUDES to a folder with claude-%s/bin/claude to run this test", version)
	}
	h.AddToPath(filepath.Dir(path))
	m := startModel(h.t)
	m.skipSideRequests = true
	return &Client{home: h, path: path, model: m, old: true}
}

// AddToPath puts a folder first on the home's PATH.
func (h *Home) AddToPath(dir string) {
	for _, entry := range slices.Backward(h.Env) {
		if path, ok := strings.CutPrefix(entry, "PATH="); ok {
			h.Env = append(h.Env, "PATH="+dir+string(filepath.ListSeparator)+path)
			return
		}
	}
}

// hideOwnClient returns a PATH on which Tacit cannot reach the developer's own client: dir comes first, with one that only fails.
// The client's folder has to stay, since it often holds git or node.
func hideOwnClient(path, dir string) (string, error) {
	if _, err := exec.LookPath("claude"); errors.Is(err, exec.ErrNotFound) {
		return path, nil
	}
	return dir + string(filepath.ListSeparator) + path, errors.Join(
		os.MkdirAll(dir, 0o700),
		os.WriteFile(filepath.Join(dir, "claude"), []byte("#!/bin/sh\nexit 1\n"), 0o700),
		os.WriteFile(filepath.Join(dir, "claude.cmd"), []byte("@exit /b 1\r\n"), 0o700))
}

// Run runs any of the client's commands, such as "plugin validate", in dir.
func (c *Client) Run(dir string, args ...string) Result {
	c.home.t.Helper()
	command := c.home.Program(dir, c.path, args...)
	command.Env = slices.Concat(command.Env, c.environ())
	return c.home.Finish(command)
}

// environ points the client at the scripted model, and at nothing else.
func (c *Client) environ() []string {
	return []string{
		"SHELL=/bin/bash", "ANTHROPIC_API_KEY=dummy", "ANTHROPIC_BASE_URL=" + c.model.url,
		"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", "DISABLE_AUTOUPDATER=1",
	}
}

// A Session is one prompt, answered to its end.
type Session struct {
	ID string
	// Requests has the text of the messages in each request to the model: the first got the first reply, and so on.
	Requests []string
	// Hooks has what each hook that ran gave back. Old clients tell of few or none.
	Hooks []HookResponse
}

// A HookResponse is the client's account of one hook.
type HookResponse struct {
	Event   string `json:"hook_event"`
	Stdout  string `json:"stdout"`
	Stderr  string `json:"stderr"`
	Outcome string `json:"outcome"`
}

// Prompt starts a session in dir, in which the model gives the replies of script. No hook may fail.
func (c *Client) Prompt(dir, prompt string, script ...Reply) Session {
	c.home.t.Helper()
	return c.converse(dir, prompt, nil, script)
}

// Fork is [Client.Prompt] in a copy of an earlier session.
func (c *Client) Fork(earlier Session, dir, prompt string, script ...Reply) Session {
	c.home.t.Helper()
	return c.converse(dir, prompt, []string{"--resume", earlier.ID, "--fork-session"}, script)
}

func (c *Client) converse(dir, prompt string, flags []string, script []Reply) Session {
	t := c.home.t
	t.Helper()
	var tools []string
	for _, reply := range script {
		if reply.Tool != "" {
			tools = append(tools, "--allowedTools", reply.Tool)
		}
	}
	if !c.old {
		flags = append(flags, "--include-hook-events")
	}
	c.model.swap(script)
	result := c.Run(dir, slices.Concat([]string{"-p", prompt, "--output-format", "stream-json", "--verbose"}, c.Flags, flags, tools)...)
	requests, unused := c.model.swap(nil)
	if result.ExitCode != 0 || len(unused) > 0 {
		t.Fatalf("the client exited with %d, and %d replies unused:\n%s%s", result.ExitCode, len(unused), result.Stdout, result.Stderr)
	}
	session := Session{Requests: requests}
	for line := range strings.Lines(result.Stdout) {
		var message struct {
			HookResponse
			Type, Subtype string
			SessionID     string `json:"session_id"`
		}
		if err := json.Unmarshal([]byte(line), &message); err != nil {
			t.Fatalf("the client printed %q: %v", line, err)
		}
		switch {
		case message.Type == "result":
			session.ID = message.SessionID
		case message.Subtype == "hook_response":
			session.Hooks = append(session.Hooks, message.HookResponse)
			if message.Outcome != "success" && !c.old {
				t.Errorf("a hook failed: %+v", message.HookResponse)
			}
		}
	}
	return session
}
