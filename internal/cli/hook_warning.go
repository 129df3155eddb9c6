package cli

import (
	"errors"
	"slices"
	"time"

	"github.com/tacit/tacit/internal/agent/claudecode"
	"github.com/tacit/tacit/internal/faultlog"
	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/store"
)

// A fault that may pass by itself, such as a lock, persists once hooks have failed this often in this time.
const (
	persistentFaults = 3
	persistentWithin = time.Hour
)

// warning returns the message that tells the user of a fault that persists, once a session.
func (h *hook) warning(fault error) string {
	p, log := h.payload, h.settings.paths.Log
	if p.Moment != claudecode.AtStart && p.Moment != claudecode.AtPrompt && p.Moment != claudecode.AtStop {
		return ""
	}
	problem := h.persistentProblem(fault)
	if problem == "" {
		return ""
	}
	warned, _ := faultlog.Read(log, faultlog.Warned, time.Time{})
	if slices.ContainsFunc(warned, func(e faultlog.Entry) bool { return e.Session == p.Journal.SessionID }) {
		return ""
	}
	err := faultlog.Append(log, faultlog.Entry{Level: faultlog.Warned, Session: p.Journal.SessionID, Event: p.Event, Message: problem})
	// With no way to remember having said it, say it only at the one event that a session has once.
	if err != nil && (p.Moment != claudecode.AtStart || p.Observations[0].Kind != memory.Began) {
		return ""
	}
	return "Tacit: " + oneLine(problem) + ". Run `tacit doctor`."
}

func (h *hook) persistentProblem(fault error) string {
	for _, cause := range []store.Error{store.ErrCorrupt, store.ErrNewer, store.ErrReadOnly, store.ErrFull} {
		if errors.Is(fault, cause) {
			return "nothing is being remembered, because " + cause.Error()
		}
	}
	for _, problem := range h.settings.problems {
		if problem.BlocksCapture {
			return "capture is paused until a setting is mended: " + problem.String()
		}
	}
	if fault != nil {
		recent, err := faultlog.Read(h.settings.paths.Log, faultlog.Fault, time.Now().Add(-persistentWithin))
		if err != nil || len(recent) >= persistentFaults {
			return "hooks keep failing: " + shorten(fault.Error(), 200)
		}
	}
	if len(h.settings.problems) > 0 {
		return "a setting is being ignored: " + h.settings.problems[0].String()
	}
	return ""
}
