package store

import (
	"context"
	"errors"

	"github.com/tacit/tacit/internal/privacy"
)

// A RoutedTurn is a turn that was captured while a remote was set to get it.
type RoutedTurn struct {
	Remote, TurnID, SessionID string
	Namespace, Agent          string // as the environment had them

	Sent      string // a digest of the events that the remote has of it
	Finalized bool   // the remote has been told of the end of its session
}

// PartlySent is [RoutedTurn.Sent] while the remote may have any part of a turn.
const PartlySent = "-"

const selectRoutedTurns = "SELECT remote, turn_id, session_id, namespace, agent, sent, finalized FROM routed_turns WHERE "

func routedTurnFields(t *RoutedTurn) []any {
	return []any{&t.Remote, &t.TurnID, &t.SessionID, &t.Namespace, &t.Agent, &t.Sent, &t.Finalized}
}

// RouteTurn notes that a remote is to get a turn. The first note of a turn stands.
func (tx *Tx) RouteTurn(ctx context.Context, remote, sessionID, turnID string, namespace, agent privacy.Clean[string]) error {
	return tx.run(ctx, "INSERT INTO routed_turns (remote, turn_id, session_id, namespace, agent) VALUES (?, ?, ?, ?, ?) ON CONFLICT DO NOTHING",
		remote, turnID, sessionID, namespace.Value(), agent.Value())
}

// RoutedTurn returns a turn's note for a remote, or the zero value.
func (r Reader) RoutedTurn(ctx context.Context, remote, turnID string) (RoutedTurn, error) {
	t, err := one(ctx, r, routedTurnFields, selectRoutedTurns+"remote = ? AND turn_id = ?", remote, turnID)
	if errors.Is(err, ErrNotFound) {
		return t, nil
	}
	return t, err
}

// RoutedTurns returns a session's turns that a remote is to get, in order.
func (r Reader) RoutedTurns(ctx context.Context, remote, sessionID string) ([]RoutedTurn, error) {
	return all(ctx, r, routedTurnFields, selectRoutedTurns+
		"remote = ? AND session_id = ? ORDER BY (SELECT started_at FROM turns WHERE id = turn_id), turn_id", remote, sessionID)
}

// SessionsToReport returns a link's sessions whose end the remote has not been told of, and those forgotten since it heard of them.
func (r Reader) SessionsToReport(ctx context.Context, l Link) ([]SessionRecord, error) {
	return all(ctx, r, sessionFields, selectSessions+`s.project_id = ? AND EXISTS (SELECT 1 FROM routed_turns
		WHERE remote = ? AND session_id = s.id AND (NOT finalized OR s.state = 'off')) ORDER BY s.started_at`, l.ProjectID, l.Remote)
}

// SetTurnReported records what a remote has of a turn.
func (tx *Tx) SetTurnReported(ctx context.Context, t RoutedTurn) error {
	return tx.run(ctx, "UPDATE routed_turns SET sent = ?, finalized = ? WHERE remote = ? AND turn_id = ?", t.Sent, t.Finalized, t.Remote, t.TurnID)
}

// UnrouteSession drops a session's notes for a remote.
func (tx *Tx) UnrouteSession(ctx context.Context, remote, sessionID string) error {
	return tx.run(ctx, "DELETE FROM routed_turns WHERE remote = ? AND session_id = ?", remote, sessionID)
}
