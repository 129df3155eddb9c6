package store

import (
	"context"
	"strings"
	"time"
)

// InjectionKind names the moment at which something was handed to an agent.
type InjectionKind string

// The moments.
const (
	InjectedBrief   InjectionKind = "brief"
	InjectedPrompt  InjectionKind = "prompt"
	InjectedFailure InjectionKind = "failure"
	InjectedEdit    InjectionKind = "edit"
)

// contextReset is the kind of the row that marks where a session's context was emptied.
const contextReset InjectionKind = "reset"

// An Injection records that one item was handed to an agent. It holds no text.
type Injection struct {
	ProjectID int64         `json:"-"`
	SessionID string        `json:"session_id"`
	AgentID   string        `json:"agent_id,omitempty"`
	ItemID    string        `json:"id"` // of a memory, a fix, or the turn where work last stopped
	Kind      InjectionKind `json:"kind"`
	Chars     int           `json:"chars"` // the first item of an injection also carries the wrapper's
	At        time.Time     `json:"at"`
}

const injectionColumns = "project_id, session_id, agent_id, memory_id, kind, chars, at"

func injectionFields(i *Injection) []any {
	return []any{&i.ProjectID, &i.SessionID, &i.AgentID, &i.ItemID, &i.Kind, &i.Chars, timeField{&i.At}}
}

// AddInjections records the items of an injection.
func (tx *Tx) AddInjections(ctx context.Context, injections ...Injection) error {
	if len(injections) == 0 {
		return nil
	}
	var args []any
	for _, i := range injections {
		args = append(args, i.ProjectID, i.SessionID, i.AgentID, i.ItemID, i.Kind, i.Chars, micros(i.At))
	}
	rows := strings.Repeat(",(?,?,?,?,?,?,?)", len(injections))[1:]
	return tx.run(ctx, "INSERT INTO injections ("+injectionColumns+") VALUES "+rows, args...)
}

// ResetContext records that a session's context no longer holds what came before.
func (tx *Tx) ResetContext(ctx context.Context, sessionID string, at time.Time) error {
	return tx.AddInjections(ctx, Injection{SessionID: sessionID, Kind: contextReset, At: at})
}

// InContext returns what one agent of a session has been handed since
// its context was last reset, and when that was: the zero time if never.
func (r Reader) InContext(ctx context.Context, sessionID, agentID string) (held []Injection, since time.Time, err error) {
	rows, err := all(ctx, r, injectionFields, "SELECT "+injectionColumns+
		" FROM injections WHERE session_id = ? AND agent_id = ? ORDER BY num", sessionID, agentID)
	for _, row := range rows {
		if row.Kind == contextReset {
			held, since = nil, row.At
		} else {
			held = append(held, row)
		}
	}
	return held, since, err
}

// InjectionsOf returns where a memory was injected, newest first. A limit of 0 is none.
func (r Reader) InjectionsOf(ctx context.Context, memoryID string, limit int) ([]Injection, error) {
	return all(ctx, r, injectionFields, "SELECT "+injectionColumns+" FROM injections WHERE memory_id = ? AND kind <> 'reset'"+
		" ORDER BY num DESC"+r.dialect.page(limit, 0), memoryID)
}

// SessionInjections returns what a session and its subagents were handed, in order.
func (r Reader) SessionInjections(ctx context.Context, sessionID string) ([]Injection, error) {
	return all(ctx, r, injectionFields, "SELECT "+injectionColumns+
		" FROM injections WHERE session_id = ? AND kind <> 'reset' ORDER BY num", sessionID)
}

// An InjectionTotal is how much context one kind of injection has spent.
type InjectionTotal struct {
	Kind     InjectionKind `json:"kind"`
	Sessions int           `json:"sessions"`
	Items    int           `json:"items"`
	Chars    int           `json:"chars"`
}
