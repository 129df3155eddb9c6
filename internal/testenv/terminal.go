package testenv

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"
)

// A Terminal is a program that runs in a tmux of its own, as a person would have it.
type Terminal struct {
	home         *Home
	tmux, socket string
}

// NewTerminal starts a program in dir, or calls [Missing] without tmux. It ends with the test.
func (h *Home) NewTerminal(dir string, command ...string) *Terminal {
	h.t.Helper()
	tmux := Require(h.t, "tmux")
	short, err := os.MkdirTemp("", "tmux") // the path of a socket has little room
	if err != nil {
		h.t.Fatal(err)
	}
	term := &Terminal{home: h, tmux: tmux, socket: filepath.Join(short, "s")}
	h.t.Cleanup(func() {
		_ = exec.Command(tmux, "-S", term.socket, "kill-server").Run() // it may have ended with its program
		_ = os.RemoveAll(short)
	})
	term.run(slices.Concat([]string{"start-server", ";", "set", "-g", "remain-on-exit", "on", ";",
		"new-session", "-d", "-x", "200", "-y", "100", "-c", h.Path(dir), "env", "LANG=C.UTF-8"}, command)...)
	return term
}

func (term *Terminal) run(args ...string) string {
	term.home.t.Helper()
	return term.home.mustRun(term.home.Program(".", term.tmux, append([]string{"-u", "-f", os.DevNull, "-S", term.socket}, args...)...))
}

// Await waits until the screen matches a pattern, and returns the match and its groups.
func (term *Terminal) Await(pattern string) []string {
	term.home.t.Helper()
	return term.await(pattern, func() {})
}

// Approve takes a dialog's first answer and waits for a pattern. It presses again, since a dialog ignores keys just after it opens.
func (term *Terminal) Approve(pattern string) {
	term.home.t.Helper()
	term.await(pattern, func() { term.Press("Enter") })
}

// AwaitExit waits until the program has closed the terminal. It asks tmux, which does not always say so on the screen.
func (term *Terminal) AwaitExit() {
	term.home.t.Helper()
	term.await(`^dead 1`, func() {}, "display-message", "-p", "dead #{pane_dead}", ";")
}

// await reads the screen, after any tmux command that is given, until it matches.
func (term *Terminal) await(pattern string, meanwhile func(), first ...string) []string {
	term.home.t.Helper()
	wanted, screen := regexp.MustCompile(pattern), ""
	for deadline := time.Now().Add(90 * time.Second); time.Now().Before(deadline); time.Sleep(100 * time.Millisecond) {
		screen = term.run(append(first, "capture-pane", "-p", "-J")...)
		if match := wanted.FindStringSubmatch(screen); match != nil {
			return match
		}
		meanwhile()
	}
	term.home.t.Fatalf("the screen never matched %s:\n%s", pattern, strings.TrimSpace(screen))
	return nil
}

// Press presses a key, by its name in tmux.
func (term *Terminal) Press(key string) {
	term.home.t.Helper()
	term.run("send-keys", key)
}

// Enter types a line, waits for it to show, and sends it.
func (term *Terminal) Enter(line string) {
	term.home.t.Helper()
	term.run("send-keys", "-l", line)
	term.Await(`(?m)` + regexp.QuoteMeta(line) + `.*\n(─|\s*\z)`)
	term.Press("Enter")
}

// Interactive starts the client's own terminal in dir, past the questions of a first start. The model gives the replies of script.
// requests returns what the model has been sent so far.
func (c *Client) Interactive(dir string, script ...Reply) (term *Terminal, requests func() string) {
	h := c.home
	h.t.Helper()
	statePath, state := filepath.Join(h.ClaudeDir, ".claude.json"), map[string]any{}
	if data, err := os.ReadFile(statePath); err == nil {
		if err := json.Unmarshal(data, &state); err != nil {
			h.t.Fatal(err)
		}
	}
	state["hasCompletedOnboarding"] = true
	state["customApiKeyResponses"] = map[string]any{"approved": []string{"dummy"}}
	state["projects"] = map[string]any{h.Path(dir): map[string]any{"hasTrustDialogAccepted": true}}
	data, _ := json.Marshal(state) //nolint:errchkjson // it was decoded from JSON
	h.WriteFile(statePath, string(data))

	c.model.skipSideRequests = true
	c.model.swap(script)
	term = h.NewTerminal(dir, slices.Concat(c.environ(), []string{c.path, "--permission-mode", "default"}, c.Flags)...)
	return term, func() string {
		c.model.mu.Lock()
		defer c.model.mu.Unlock()
		return strings.Join(c.model.requests, "\n")
	}
}
