package app

import (
	"context"
	"errors"
	"io/fs"
	"slices"

	"github.com/tacit/tacit/internal/agent"
	"github.com/tacit/tacit/internal/capture"
	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/store"
)

// A Source is the conversation that a memory came from, as far as the agent's transcript still has it.
type Source struct {
	Transcript string `json:"transcript"`
	Gone       bool   `json:"gone,omitempty"` // the agent has deleted it
	// Exchange is the memory's turn, scrubbed. It is nil if the turn may not be kept, as after it was forgotten.
	Exchange *memory.Exchange `json:"exchange,omitempty"`
	// Resume is the command that takes the session up again, when run in Dir.
	Resume []string `json:"resume,omitempty"`
	Dir    string   `json:"dir,omitempty"`
}

// SourceOf returns nil for a memory that came from no session on this machine.
func (a App) SourceOf(ctx context.Context, m memory.Memory) (*Source, error) {
	session, err := a.Store.SessionRecord(ctx, m.SourceRef)
	if errors.Is(err, store.ErrNotFound) {
		return nil, nil
	}
	owner := a.agentNamed(session.Agent)
	if err != nil || owner == nil || session.Transcript == "" {
		return nil, err
	}
	source := &Source{Transcript: session.Transcript, Dir: session.Dir}
	if _, err := owner.Stat(session.Transcript); errors.Is(err, fs.ErrNotExist) {
		source.Gone = true
		return source, nil
	}
	if resumer, ok := owner.(agent.Resumer); ok {
		source.Resume = resumer.ResumeCommand(session.ID)
	}
	if m.TurnID == "" {
		return source, nil
	}
	found := errors.New("the rest need not be read")
	err = a.Capture().Reread(ctx, session, func(t capture.TurnText) error {
		if t.Turn.ID != m.TurnID {
			return nil
		}
		source.Exchange = &t.Exchange
		return found
	})
	if errors.Is(err, found) {
		err = nil
	}
	return source, err
}

// agentNamed returns nil for an agent that this build does not know.
func (a App) agentNamed(name string) agent.Agent {
	if i := slices.IndexFunc(a.Agents, func(known agent.Agent) bool { return known.Info().Name == name }); i >= 0 {
		return a.Agents[i]
	}
	return nil
}
