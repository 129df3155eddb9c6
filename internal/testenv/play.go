package testenv

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/tacit/tacit/internal/agent/claudecode/scripted"
)

// An Answer is what one hook gave back.
type Answer struct {
	Event   string
	Context string // for the model
	Message string // for the user
	Stderr  string
}

// NewSession begins the script of a session in dir, now, with its transcript where Claude Code would put it.
func (h *Home) NewSession(name, dir string) *scripted.Session {
	dir = h.Path(dir)
	return scripted.New(name, dir, filepath.Join(h.ClaudeDir, "projects", filepath.Base(dir)), time.Now())
}

// Play acts out the steps that a session has gathered since it was last played.
func (h *Home) Play(session *scripted.Session) []Answer {
	h.t.Helper()
	answers := h.PlaySteps(session.Steps)
	session.Steps = nil
	if time.Now().After(session.Now) {
		session.Now = time.Now()
	}
	return answers
}

// PlaySteps appends each line to its transcript and gives each payload to a hook.
func (h *Home) PlaySteps(steps []scripted.Step) []Answer {
	h.t.Helper()
	var answers []Answer
	for _, step := range steps {
		if step.File != "" {
			h.Append(step.File, step.Line)
			continue
		}
		answer := h.Hook(step.Payload)
		if answer.Event != "" && answer.Event != step.Event {
			h.t.Errorf("the hook for %s answered as %s", step.Event, answer.Event)
		}
		answer.Event = step.Event
		answers = append(answers, answer)
	}
	return answers
}

// Append adds to a file, making it and its folders if need be.
func (h *Home) Append(path string, data []byte) {
	h.t.Helper()
	path = h.Path(path)
	err := os.MkdirAll(filepath.Dir(path), 0o700)
	file, openErr := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	_, writeErr := file.Write(data)
	if err := errors.Join(err, openErr, writeErr, file.Close()); err != nil {
		h.t.Fatal(err)
	}
}

// Hook runs one hook, which must exit 0 and print nothing but one valid answer.
func (h *Home) Hook(payload []byte) Answer {
	h.t.Helper()
	result := h.Run(".", string(payload), "hook")
	var printed struct {
		SystemMessage      string
		HookSpecificOutput struct{ HookEventName, AdditionalContext string }
	}
	if result.ExitCode != 0 || result.Stdout != "" && json.Unmarshal([]byte(result.Stdout), &printed) != nil {
		h.t.Fatalf("the hook misbehaved: %+v", result)
	}
	specific := printed.HookSpecificOutput
	return Answer{Event: specific.HookEventName, Context: specific.AdditionalContext, Message: printed.SystemMessage, Stderr: result.Stderr}
}

// FilesHolding lists those of Tacit's own files that have text among their bytes, in any letter case.
func (h *Home) FilesHolding(text string) []string {
	h.t.Helper()
	var holding []string
	err := filepath.WalkDir(h.TacitDir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || filepath.Base(filepath.Dir(path)) == "bin" {
			return err
		}
		data, err := os.ReadFile(path)
		if bytes.Contains(bytes.ToLower(data), bytes.ToLower([]byte(text))) {
			holding = append(holding, entry.Name())
		}
		return err
	})
	if err != nil {
		h.t.Fatal(err)
	}
	return holding
}
