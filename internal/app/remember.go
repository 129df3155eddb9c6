package app

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/tacit/tacit/internal/capture"
	"github.com/tacit/tacit/internal/evidence"
	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/privacy"
	"github.com/tacit/tacit/internal/retain"
	"github.com/tacit/tacit/internal/store"
)

// A Caller is who asks for something.
type Caller struct {
	Person bool   // a person at the keyboard, whose words outrank an agent's
	Author string // their name on a server; empty on the user's own machine

	InSession bool   // it is an agent in a session on this machine
	SessionID string // of that session, if the agent tells
}

// LocalCaller says who is running this process: the user, or an agent through its shell or as an MCP client.
func (a App) LocalCaller() Caller {
	for _, owner := range a.Agents {
		if sessionID, inside := owner.Caller(); inside {
			return Caller{InSession: true, SessionID: sessionID}
		}
	}
	return Caller{Person: true}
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

// A Request asks for a text to be kept.
type Request struct {
	Memory  memory.Memory // it needs only its content
	Project memory.Project
	Place   memory.Place // the worktree that it was written in, if any
	By      Caller
	// MoveSecrets, if set, takes the secrets out of the memory for a vault, where they would otherwise be masked.
	MoveSecrets func(memory.Memory) memory.Memory
}

const errSkipped = memory.InvalidError("not kept: the user asked for this turn to be skipped")

// Remember keeps a text, unless it is known already. What an agent writes belongs to the turn that it is in, so a #skip erases it.
func (a App) Remember(ctx context.Context, request Request) (result retain.Result, err error) {
	clean, err := a.Prepare(ctx, request)
	if err != nil {
		return result, err
	}
	err = a.Store.Write(ctx, func(tx *store.Tx) (err error) {
		if turn, err := tx.TurnRecord(ctx, clean.Value().TurnID); err == nil && turn.State == memory.TurnSkipped {
			return errSkipped
		}
		result, err = retain.Retain(ctx, tx, clean)
		if err != nil || result.Decision == retain.Forgotten {
			return err
		}
		result.Memory, err = tx.Memory(ctx, result.Memory.ID)
		return err
	})
	return result, err
}

// Prepare is the first half of [App.Remember], for a server that commits many memories together.
func (a App) Prepare(ctx context.Context, request Request) (clean privacy.Clean[memory.Memory], err error) {
	m, by := request.Memory, request.By
	if len(m.Content) > memory.MaxContentBytes {
		return clean, memory.ErrTooLarge
	}
	m.ProjectID, m.Project, m.Author, m.Vouched = request.Project.ID, request.Project.Name, by.Author, m.Vouched || by.Person
	session, turnID, err := a.turnOf(ctx, by, request.Project)
	if err != nil {
		return clean, err
	}
	if session.State == store.SessionOpen {
		m.SourceRef, m.TurnID, m.Agent = session.ID, turnID, session.Agent
	}
	if a.DataDir != "" && !by.Person { // an agent may well repeat what the user marked private
		scrubber, err := a.Capture().Scrubber(ctx, m.ProjectID, session)
		if err != nil {
			return clean, err
		}
		if scrubber != nil {
			m = scrubber.Memory(m).Value()
		}
	}
	if request.MoveSecrets != nil {
		m = request.MoveSecrets(m)
	}
	if request.Place.Root != "" {
		m.Branch, m.Anchors = request.Place.Branch, evidence.Anchors(request.Place.Root, m)
	}
	return retain.Prepare(m, time.Now().UTC().Truncate(time.Microsecond))
}

// turnOf finds the session and the turn that a caller is in. After /clear an MCP server still has the id of
// the session before, and some agents give none, so it falls back on the project's one running turn.
func (a App) turnOf(ctx context.Context, by Caller, p memory.Project) (session store.SessionRecord, turnID string, err error) {
	if !by.InSession {
		return session, "", nil
	}
	open, err := a.Store.OpenSessions(ctx)
	if err != nil {
		return session, "", err
	}
	named := slices.IndexFunc(open, func(s store.SessionRecord) bool { return s.ID == by.SessionID })
	running := 0
	for i, s := range open {
		if i != named && (named >= 0 || s.ProjectID != p.ID) {
			continue
		}
		last, err := a.Store.RecentTurns(ctx, s.ID, 1)
		if err != nil {
			return session, "", err
		}
		switch {
		case i == named && len(last) == 0:
			return s, "", nil
		case i == named:
			return s, last[0].Turn.ID, nil
		case len(last) > 0 && last[0].Running() && !last[0].Stopped && time.Since(s.ActiveAt) < capture.IdleAfter:
			session, turnID = s, last[0].Turn.ID
			running++
		}
	}
	if running != 1 {
		return store.SessionRecord{}, "", nil
	}
	return session, turnID, nil
}

// ProjectFor returns the project that a name selects, or without one that of a place, and creates it if need be.
func (a App) ProjectFor(ctx context.Context, orgID int64, place memory.Place, name string) (p memory.Project, err error) {
	if strings.TrimSpace(name) != "" {
		place = memory.Place{Name: name, Named: true}
	}
	if place.Named {
		if place.Name, err = retain.ProjectName(place.Name); err != nil {
			return p, err
		}
	}
	if place.Name == memory.PersonalProject && place.Named && a.DataDir != "" {
		place = memory.PersonalPlace()
	}
	err = a.Store.Write(ctx, func(tx *store.Tx) (err error) {
		p, err = tx.EnsureProject(ctx, orgID, place)
		return err
	})
	return p, err
}
