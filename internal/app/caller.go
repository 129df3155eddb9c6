package app

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/tacit/tacit/internal/capture"
	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/privacy"
	"github.com/tacit/tacit/internal/store"
)

// A Caller is who asks for something.
type Caller struct {
	Person bool   // a person at the keyboard, whose words outrank an agent's
	Author string // their name on a server; empty on the user's own machine

	InSession bool         // it is an agent in a session on this machine
	SessionID string       // of that session, if the agent tells
	Place     memory.Place // where it runs
}

// LocalCaller says who is running this process: the user, or an agent through its shell or as an MCP client.
func (a App) LocalCaller(place memory.Place) Caller {
	for _, owner := range a.Agents {
		if sessionID, inside := owner.Caller(); inside {
			return Caller{InSession: true, SessionID: sessionID, Place: place}
		}
	}
	return Caller{Person: true, Place: place}
}

// Permit says why an agent that works in a folder may not read memories, or write them.
func (a App) Permit(root, dir string, write bool) error {
	settings := a.Settings(root)
	switch {
	case settings.Disabled:
		return errors.New("memory is off in this session (TACIT_DISABLE)")
	case settings.Pauses.Cover(time.Now()):
		return errors.New("memory is paused (tacit pause)")
	case settings.Excludes(dir):
		return errors.New("memory is off in this folder (privacy.exclude)")
	case write && settings.CaptureBlocked != "":
		return errors.New("nothing is kept until the settings are mended; `tacit doctor` says how")
	}
	return nil
}

const (
	errSkipped    = memory.InvalidError("not kept: the user asked for this turn to be skipped")
	errUnrecorded = memory.InvalidError("not kept: a prompt asked for privacy, and has not been recorded yet")
)

// A callerTurn is a turn that an agent may be in. It has no id in a session without turns.
type callerTurn struct {
	session store.SessionRecord
	id      string
}

// turnsOf finds the turn that a caller is in. After /clear an MCP server still has the id of the session before, and
// some agents give none. Then it may be any turn that is running in the caller's project, or in the one that it writes to.
func (a App) turnsOf(ctx context.Context, by Caller, p memory.Project) (turns []callerTurn, err error) {
	if !by.InSession {
		return nil, nil
	}
	// The guards are read before the store, since a hook removes its guard after it has written.
	guarded := a.Capture().Guarded()
	open, err := a.Store.OpenSessions(ctx)
	if err != nil {
		return nil, err
	}
	named := slices.IndexFunc(open, func(s store.SessionRecord) bool { return s.ID == by.SessionID })
	for id, at := range guarded {
		if id == by.SessionID || named < 0 && time.Since(at) < capture.IdleAfter {
			return nil, errUnrecorded
		}
	}
	own, err := a.Store.FindProject(ctx, memory.LocalOrg, by.Place)
	if err != nil && !errors.Is(err, store.ErrNotFound) {
		return nil, err
	}
	for i, s := range open {
		if i != named && (named >= 0 || s.ProjectID != p.ID && s.ProjectID != own.ID) {
			continue
		}
		last, err := a.Store.RecentTurns(ctx, s.ID, 1)
		switch {
		case err != nil:
			return nil, err
		case len(last) == 0 && i == named:
			turns = append(turns, callerTurn{session: s})
		case len(last) == 0:
		case i == named, last[0].Running() && !last[0].Stopped && time.Since(s.ActiveAt) < capture.IdleAfter:
			turns = append(turns, callerTurn{session: s, id: last[0].Turn.ID})
		}
	}
	return turns, nil
}

func refuseSkipped(ctx context.Context, r store.Reader, turns []callerTurn) error {
	for _, t := range turns {
		if record, err := r.TurnRecord(ctx, t.id); err == nil && record.State == memory.TurnSkipped {
			return errSkipped
		}
	}
	return nil
}

// masker returns what masks the private tokens of a project and of an agent's turns, since it may well repeat them.
func (a App) masker(ctx context.Context, p memory.Project, turns []callerTurn) (func(memory.Memory) memory.Memory, error) {
	if len(turns) == 0 {
		turns = []callerTurn{{}}
	}
	var scrubbers []*privacy.Scrubber
	for _, t := range turns {
		scrubber, err := a.Capture().Scrubber(ctx, p.ID, t.session)
		if err != nil {
			return nil, err
		}
		if scrubber != nil {
			scrubbers = append(scrubbers, scrubber)
		}
	}
	return func(m memory.Memory) memory.Memory {
		for _, scrubber := range scrubbers {
			m = scrubber.Memory(m).Value()
		}
		return m
	}, nil
}

// ImportMasker returns what masks the private tokens in rows that an agent imports, or why it may import none now.
func (a App) ImportMasker(ctx context.Context, by Caller) (func(memory.Memory) memory.Memory, error) {
	own, err := a.Store.FindProject(ctx, memory.LocalOrg, by.Place)
	if err != nil && !errors.Is(err, store.ErrNotFound) {
		return nil, err
	}
	turns, err := a.turnsOf(ctx, by, own)
	if err != nil {
		return nil, err
	}
	if err := refuseSkipped(ctx, a.Store.Reader, turns); err != nil {
		return nil, err
	}
	return a.masker(ctx, own, turns)
}
