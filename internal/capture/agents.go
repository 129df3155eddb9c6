package capture

import (
	"context"
	"slices"
	"time"

	"github.com/tacit/tacit/internal/agent"
	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/store"
)

// noteHook records that the agent's hooks fire. Where it was off that counts as an install, as from a plugin.
func (r *recorder) noteHook(ctx context.Context, at time.Time) error {
	marks, err := r.tx.AgentMarks(ctx, r.record.Agent)
	if err == nil && marks.Off() {
		err = r.tx.MarkAgent(ctx, r.record.Agent, store.AgentInstalled, at)
	}
	if err != nil {
		return err
	}
	return r.tx.MarkAgent(ctx, r.record.Agent, store.AgentHooked, at)
}

// watchedSince returns the time from which an agent's sessions are caught up with, and false if the user has not put Tacit in it.
func (s *Service) watchedSince(ctx context.Context, owner agent.Agent) (since time.Time, watched bool, err error) {
	name := owner.Info().Name
	marks, err := s.Store.AgentMarks(ctx, name)
	if err != nil || !marks.Watched(name == s.Agents[0].Info().Name) {
		return since, false, err
	}
	since, err = s.Store.MetaTime(ctx, store.MetaInstalledAt)
	return later(since, marks.Installed), true, err
}

func later(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}

// startSlack is how long after its transcript begins a session's first hook may come, or before.
const startSlack = time.Minute

// An Unhooked is the sessions of one agent that have begun since its hooks last fired, or were installed.
type Unhooked struct {
	Sessions []agent.Transcript // oldest first
	LastHook time.Time          // zero if none has fired since the install
}

// Unhooked finds the sessions that show an agent's hooks not to be firing.
func (s *Service) Unhooked(ctx context.Context, name string) (Unhooked, error) {
	var found Unhooked
	owner := s.agentNamed(name)
	marks, err := s.Store.AgentMarks(ctx, name)
	since := marks.Installed
	if !marks.Hooked.Before(since) && !marks.Hooked.IsZero() {
		found.LastHook, since = marks.Hooked, marks.Hooked.Add(startSlack)
	}
	if err != nil || owner == nil || since.IsZero() {
		return found, err
	}
	paths, _ := owner.Find("") // an import reports what cannot be read
	for _, path := range paths {
		if stamp, err := owner.Stat(path); err != nil || stamp.Modified.Before(since.Add(-time.Second)) {
			continue
		}
		transcript, err := owner.Identify(path)
		if err != nil || transcript.SessionID == "" || transcript.Subagent || !transcript.Began.After(since) {
			continue
		}
		ses, err := s.load(ctx, Source{owner, transcript}, memory.OriginLive)
		if err != nil {
			return found, err
		}
		if ses.capturable() && !ses.record.Fresh {
			found.Sessions = append(found.Sessions, transcript)
		}
	}
	slices.SortFunc(found.Sessions, func(a, b agent.Transcript) int { return a.Began.Compare(b.Began) })
	return found, nil
}
