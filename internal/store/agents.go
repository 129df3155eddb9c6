package store

import (
	"context"
	"errors"
	"time"
)

// An AgentMark names a time that the store keeps for each agent.
type AgentMark string

// The marks.
const (
	AgentInstalled   AgentMark = MetaInstalledAt
	AgentUninstalled AgentMark = MetaUninstalledAt
	AgentHooked      AgentMark = "hooked_at" // a hook last told of a session's start
)

func (m AgentMark) of(agent string) string { return "agent " + agent + " " + string(m) }

// AgentMarks are the times of one agent's marks. The first release kept none.
type AgentMarks struct{ Installed, Uninstalled, Hooked time.Time }

// Off reports whether the user has left Tacit out of the agent, or taken it out.
func (m AgentMarks) Off() bool { return m.Uninstalled.After(m.Installed) }

// Watched reports whether the user has put Tacit in the agent. With no marks, that holds for the first agent, which earlier releases had.
func (m AgentMarks) Watched(first bool) bool { return !m.Off() && (first || m != AgentMarks{}) }

// AgentMarks returns an agent's marks.
func (r Reader) AgentMarks(ctx context.Context, agent string) (AgentMarks, error) {
	installed, installedErr := r.AgentMark(ctx, agent, AgentInstalled)
	uninstalled, uninstalledErr := r.AgentMark(ctx, agent, AgentUninstalled)
	hooked, hookedErr := r.AgentMark(ctx, agent, AgentHooked)
	return AgentMarks{installed, uninstalled, hooked}, errors.Join(installedErr, uninstalledErr, hookedErr)
}

// AgentMark returns one of an agent's marks, or the zero time.
func (r Reader) AgentMark(ctx context.Context, agent string, mark AgentMark) (time.Time, error) {
	return r.MetaTime(ctx, mark.of(agent))
}

// MarkAgent sets one of an agent's marks.
func (tx *Tx) MarkAgent(ctx context.Context, agent string, mark AgentMark, at time.Time) error {
	return tx.SetMetaTime(ctx, mark.of(agent), at)
}

// AgentMarkNames lists the names under which [Reader.MetaTime] has the marks of all agents.
func (r Reader) AgentMarkNames(ctx context.Context) ([]string, error) {
	return all(ctx, r, column[string], "SELECT name FROM meta WHERE name LIKE 'agent %'")
}
