package hook

import (
	"context"
	"errors"
	"os"
	"slices"
	"time"

	"github.com/tacit/tacit/internal/agent"
	"github.com/tacit/tacit/internal/capture"
	"github.com/tacit/tacit/internal/faultlog"
	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/internal/team/outbox"
	"github.com/tacit/tacit/internal/text"
)

// A fault that may pass by itself, such as a lock, persists once hooks have failed this often in this time.
const (
	persistentFaults = 3
	persistentWithin = time.Hour
)

// warning returns the message that tells the user of a fault that persists, once a session.
func (h *hook) warning(fault error) string {
	p, log := h.payload, h.paths.Log
	if p.Moment != agent.AtStart && p.Moment != agent.AtPrompt && p.Moment != agent.AtStop {
		return ""
	}
	problem := h.persistentProblem(fault)
	if problem == "" {
		if p.Moment == agent.AtStart && h.service.Settings(h.service.Place(p.Transcript.Dir).Root).Pauses.Cover(h.began) {
			return "Tacit is paused. `tacit resume` turns it back on."
		}
		return ""
	}
	warned, _ := faultlog.Read(log, faultlog.Warned, time.Time{})
	if slices.ContainsFunc(warned, func(e faultlog.Entry) bool { return e.Session == p.Transcript.SessionID }) {
		return ""
	}
	err := faultlog.Append(log, h.entry(faultlog.Warned, problem))
	// With no way to remember having said it, say it only at the one event that a session has once.
	if err != nil && (p.Moment != agent.AtStart || p.Observations[0].Kind != agent.Began) {
		return ""
	}
	return "Tacit: " + text.OneLine(problem) + ". Run `tacit doctor`."
}

func (h *hook) persistentProblem(fault error) string {
	for _, cause := range []store.Error{store.ErrCorrupt, store.ErrNewer, store.ErrReadOnly, store.ErrFull} {
		if errors.Is(fault, cause) {
			return "nothing is being remembered, because " + cause.Error()
		}
	}
	if errors.Is(fault, capture.ErrKeyLost) {
		return capture.ErrKeyLost.Error()
	}
	for _, problem := range h.problems {
		if problem.BlocksCapture {
			return "capture is paused until a setting is mended: " + problem.String()
		}
	}
	if fault != nil {
		recent, err := faultlog.Read(h.paths.Log, faultlog.Fault, time.Now().Add(-persistentWithin))
		if err != nil || len(recent) >= persistentFaults {
			return "hooks keep failing: " + text.Clip(fault.Error(), 200)
		}
	}
	if len(h.problems) > 0 {
		return "a setting is being ignored: " + h.problems[0].String()
	}
	return h.refusedKey()
}

// refusedKey says what to do about a token that a team's server has refused at the last sync, if there is one.
func (h *hook) refusedKey() string {
	if h.app.Store == nil {
		return ""
	}
	states, _ := h.app.Store.RemoteStates(context.Background()) // a store that fails has its own warning
	for _, state := range states {
		if state.KeyRefusedAt.IsZero() {
			continue
		}
		for _, d := range outbox.Destinations(h.service.Settings(""), os.Getenv) {
			if d.Name == state.Name {
				return "nothing is shared with " + d.Name + ", because your token is unknown or revoked. " + d.NewKeyAdvice()
			}
		}
	}
	return ""
}
