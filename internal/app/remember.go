package app

import (
	"context"
	"strings"
	"time"

	"github.com/tacit/tacit/internal/evidence"
	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/privacy"
	"github.com/tacit/tacit/internal/retain"
	"github.com/tacit/tacit/internal/store"
)

// A Request asks for a text to be kept.
type Request struct {
	Memory  memory.Memory // it needs only its content
	Project memory.Project
	Place   memory.Place // the worktree that it was written in, if any
	By      Caller
	// MoveSecrets, if set, takes the secrets out of the memory for a vault, where they would otherwise be masked.
	MoveSecrets func(memory.Memory) memory.Memory
}

// Remember keeps a text, unless it is known already. What an agent writes belongs to the turn that it is in, so a #skip erases it.
func (a App) Remember(ctx context.Context, request Request) (result retain.Result, err error) {
	turns, err := a.turnsOf(ctx, request.By, request.Project)
	if err != nil {
		return result, err
	}
	clean, err := a.prepare(ctx, request, turns)
	if err != nil {
		return result, err
	}
	err = a.Store.Write(ctx, func(tx *store.Tx) (err error) {
		if err := refuseSkipped(ctx, tx.Reader, turns); err != nil {
			return err
		}
		if len(turns) > 1 {
			for _, t := range turns {
				if err := retain.TieToTurn(ctx, tx, t.session.ID, t.id, clean.Value().ID); err != nil {
					return err
				}
			}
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

// Prepare is the first half of [App.Remember], for a server that commits many memories together. Its callers are in no session.
func (a App) Prepare(ctx context.Context, request Request) (privacy.Clean[memory.Memory], error) {
	return a.prepare(ctx, request, nil)
}

func (a App) prepare(ctx context.Context, request Request, turns []callerTurn) (clean privacy.Clean[memory.Memory], err error) {
	m, by := request.Memory, request.By
	if len(m.Content) > memory.MaxContentBytes {
		return clean, memory.ErrTooLarge
	}
	m.ProjectID, m.Project, m.Author, m.Vouched = request.Project.ID, request.Project.Name, by.Author, m.Vouched || by.Person
	if len(turns) == 1 {
		m.SourceRef, m.TurnID, m.Agent = turns[0].session.ID, turns[0].id, turns[0].session.Agent
	}
	if a.DataDir != "" && !by.Person {
		mask, err := a.masker(ctx, request.Project, turns)
		if err != nil {
			return clean, err
		}
		m = mask(m)
	}
	if request.MoveSecrets != nil {
		m = request.MoveSecrets(m)
	}
	if request.Place.Root != "" {
		m.Branch, m.Anchors = request.Place.Branch, evidence.Anchors(request.Place.Root, m)
	}
	return retain.Prepare(m, time.Now().UTC().Truncate(time.Microsecond))
}

// Correct is an agent's edit. It remembers the new version in the place of the old, which a #skip can then bring back.
func (a App) Correct(ctx context.Context, by Caller, old memory.Memory, change retain.Change) (memory.Memory, error) {
	m, changed, err := change.Successor(old)
	if err != nil || !changed {
		return old, err
	}
	request := Request{Memory: m, Project: memory.Project{ID: old.ProjectID, Name: old.Project}, By: by}
	if here, err := a.Store.FindProject(ctx, memory.LocalOrg, by.Place); err == nil && here.ID == old.ProjectID {
		request.Place = by.Place
	}
	result, err := a.Remember(ctx, request)
	if err == nil && result.Decision == retain.Forgotten {
		err = memory.InvalidError("not kept: the user had this text erased")
	}
	return result.Memory, err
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
