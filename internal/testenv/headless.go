package testenv

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"slices"
	"strings"
)

// A Headless is the real Codex, Gemini CLI or OpenCode, living in a [Home] and talking only to a scripted model on loopback.
type Headless struct {
	home  *Home
	path  string
	env   []string
	model *model
	// args returns the arguments that answer one prompt and print JSON lines, in a new session or in the one named.
	args func(prompt, sessionID string) []string
}

func (h *Home) newHeadless(variable string, routes func(*model, *http.ServeMux)) *Headless {
	h.t.Helper()
	path := os.Getenv(variable)
	if path == "" {
		Missing(h.t, "set %s to the client's program to run this test", variable)
	}
	m, mux := &model{}, http.NewServeMux()
	routes(m, mux)
	server := httptest.NewServer(mux)
	h.t.Cleanup(server.Close)
	m.url = server.URL
	return &Headless{home: h, path: path, model: m}
}

// Command prepares the client to run in dir.
func (c *Headless) Command(dir string, args ...string) *exec.Cmd {
	command := c.home.Program(dir, c.path, args...)
	command.Env = slices.Concat(command.Env, c.env, []string{"SHELL=/bin/bash", "PWD=" + command.Dir})
	return command
}

// Prompt starts a session in dir, in which the model gives the replies of script.
func (c *Headless) Prompt(dir, prompt string, script ...Reply) Session {
	c.home.t.Helper()
	return c.Resume(Session{}, dir, prompt, script...)
}

// Resume is [Headless.Prompt] in an earlier session.
func (c *Headless) Resume(earlier Session, dir, prompt string, script ...Reply) Session {
	c.home.t.Helper()
	c.model.swap(script)
	result := c.home.Finish(c.Command(dir, c.args(prompt, earlier.ID)...))
	requests, unused := c.model.swap(nil)
	if result.ExitCode != 0 || len(unused) > 0 {
		c.home.t.Fatalf("the client exited with %d, and %d replies unused:\n%s%s", result.ExitCode, len(unused), result.Stdout, result.Stderr)
	}
	var first struct {
		Gemini   string `json:"session_id"`
		OpenCode string `json:"sessionID"`
		Codex    string `json:"thread_id"`
	}
	if err := json.NewDecoder(strings.NewReader(result.Stdout)).Decode(&first); err != nil {
		c.home.t.Fatalf("the client printed %q: %v", result.Stdout, err)
	}
	return Session{ID: first.Gemini + first.OpenCode + first.Codex, Requests: requests}
}

// advance records a request's text, and returns the script's next reply with a number that no other has.
func (m *model) advance(request any) (Reply, int) {
	m.mu.Lock()
	defer m.mu.Unlock()
	reply := Say("The script has ended.")
	if len(m.script) > 0 {
		reply, m.script = m.script[0], m.script[1:]
	}
	m.requests = append(m.requests, allText(request))
	m.answered++
	return reply, m.answered
}

// sendData writes values as unnamed server-sent events.
func sendData(w http.ResponseWriter, events ...any) {
	w.Header().Set("Content-Type", "text/event-stream")
	for _, event := range events {
		data, _ := json.Marshal(event)
		_, _ = w.Write(slices.Concat([]byte("data: "), data, []byte("\n\n")))
	}
}
