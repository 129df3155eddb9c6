package store

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/tacit/tacit/internal/activity/insight"
	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/privacy"
)

// SessionState says whether a session is captured, and whether it needs finalizing.
type SessionState string

// The states. A session that is off was disabled or forgotten, and stays out of every list.
const (
	SessionOpen      SessionState = "open"
	SessionFinalized SessionState = "finalized"
	SessionOff       SessionState = "off"
)

// A SessionRecord is a session with what capture needs to resume it.
type SessionRecord struct {
	memory.Session
	State    SessionState
	ActiveAt time.Time
	SessionMarks
}

// SessionMarks are capture's notes on a session. None holds text of the conversation.
type SessionMarks struct {
	Dir        string    `json:"dir,omitempty"`         // where it was launched
	Transcript string    `json:"journal,omitempty"`     // its path
	SourceKind string    `json:"source_kind,omitempty"` // of its agent; the first release kept none
	Fresh      bool      `json:"fresh,omitempty"`       // it was seen to start with no history
	Since      time.Time `json:"since,omitzero"`        // turns before this are not its to capture
	Unattended bool      `json:"unattended,omitempty"`  // its agent says that nobody is at the keyboard

	Asked      bool `json:"asked,omitempty"`       // the agent has been asked for Memory: lines
	LineMissed bool `json:"line_missed,omitempty"` // its last turn should have had one
	Reminders  int  `json:"reminders,omitempty"`
}

const selectSessions = `SELECT s.id, s.project_id, COALESCE((SELECT name FROM projects WHERE id = s.project_id), ''),
	s.agent, s.summary, s.started_at, s.ended_at, s.state, s.active_at, s.marks FROM sessions s WHERE `

type optionalTimeField struct{ into **time.Time }

func (f optionalTimeField) Scan(src any) error {
	var at time.Time
	err := timeField{&at}.Scan(src)
	if !at.IsZero() {
		*f.into = &at
	}
	return err
}

func sessionFields(s *SessionRecord) []any {
	return []any{
		&s.ID, &s.ProjectID, &s.Project, &s.Agent, &s.Summary, timeField{&s.StartedAt}, optionalTimeField{&s.EndedAt},
		&s.State, timeField{&s.ActiveAt}, asJSON(&s.SessionMarks),
	}
}

func publicSessionFields(s *memory.Session) []any {
	return []any{
		&s.ID, &s.ProjectID, &s.Project, &s.Agent, &s.Summary, timeField{&s.StartedAt}, optionalTimeField{&s.EndedAt},
		new(string), new(int64), new(string),
	}
}

// SessionRecord returns the session with this whole id, also one that is off.
func (r Reader) SessionRecord(ctx context.Context, id string) (SessionRecord, error) {
	return one(ctx, r, sessionFields, selectSessions+"s.id = ?", id)
}

// OpenSessions returns the sessions that have a transcript to catch up with or await finalizing.
func (r Reader) OpenSessions(ctx context.Context) ([]SessionRecord, error) {
	return all(ctx, r, sessionFields, selectSessions+"s.state = 'open' ORDER BY s.active_at DESC")
}

// RecoverableSessions returns those of the [Reader.OpenSessions] that have been idle
// since a time, and the latest few of the others. Those in between become idle soon enough.
func (r Reader) RecoverableSessions(ctx context.Context, idleSince time.Time, latest int) ([]SessionRecord, error) {
	return all(ctx, r, sessionFields, selectSessions+`s.id IN (SELECT id FROM sessions WHERE state = 'open' AND active_at < ?
		UNION ALL SELECT id FROM (SELECT id FROM sessions WHERE state = 'open' ORDER BY active_at DESC LIMIT ?) latest)
		ORDER BY s.active_at DESC`, micros(idleSince), latest)
}

// SessionLongerThan reports whether a session has more than n turns, or more than n tool calls. Its cost is bounded by n.
func (r Reader) SessionLongerThan(ctx context.Context, id string, n int) (bool, error) {
	beyond := " WHERE session_id = ?" + r.dialect.page(1, n)
	return one(ctx, r, column[bool], "SELECT EXISTS (SELECT 1 FROM turns"+beyond+") OR EXISTS (SELECT 1 FROM occurrences"+beyond+")", id, id)
}

// FindSession returns the one session in scope whose id is, or starts with, prefix. It has its title.
func (r Reader) FindSession(ctx context.Context, scope Scope, prefix string) (memory.Session, error) {
	session, err := r.findSession(ctx, scope, prefix, "s.state <> 'off'")
	if err != nil {
		return session, err
	}
	opening, err := r.firstTurns(ctx, session.ID, insight.TitleTurns)
	session.Title = insight.Title(opening)
	return session, err
}

// FindSessionToErase is [Reader.FindSession], and also finds one that was turned off after some of it had been captured.
func (r Reader) FindSessionToErase(ctx context.Context, scope Scope, prefix string) (memory.Session, error) {
	return r.findSession(ctx, scope, prefix, "(s.state <> 'off' OR EXISTS (SELECT 1 FROM turns WHERE session_id = s.id AND stage <> 'skipped'))")
}

func (r Reader) findSession(ctx context.Context, scope Scope, prefix, condition string) (memory.Session, error) {
	where := scope.conditions("s.project_id + 0")
	clause, args := r.dialect.hasPrefix("s.id", prefix)
	where.add(clause+" AND "+condition, args...)
	found, err := all(ctx, r, publicSessionFields, selectSessions+where.String()+" ORDER BY length(s.id), s.id DESC"+r.dialect.page(mostCandidates+1, 0), where.args...)
	if len(found) > 0 && found[0].ID == prefix {
		found = found[:1]
	}
	session, err := only(found, err, "session", prefix)
	if errors.Is(err, ErrAmbiguous) {
		err = fmt.Errorf("%w: %s", err, listSessions(found))
	}
	return session, err
}

const mostCandidates = 8

func listSessions(sessions []memory.Session) string {
	var names []string
	for _, s := range sessions[:min(len(sessions), mostCandidates)] {
		names = append(names, fmt.Sprintf("%s (%s, %s)", s.ID, s.Project, s.StartedAt.Local().Format("2006-01-02 15:04")))
	}
	if len(sessions) > mostCandidates {
		names = append(names, "and more")
	}
	return strings.Join(names, ", ")
}

// SessionIDs returns the ids in scope that start with prefix, also of the sessions that are off.
func (r Reader) SessionIDs(ctx context.Context, scope Scope, prefix string) ([]string, error) {
	where := scope.conditions("project_id")
	clause, args := r.dialect.hasPrefix("id", prefix)
	where.add(clause, args...)
	return all(ctx, r, column[string], "SELECT id FROM sessions WHERE "+where.String()+" ORDER BY id", where.args...)
}

// Sessions returns a page of the sessions in scope, newest first. A limit of 0 is none.
func (r Reader) Sessions(ctx context.Context, scope Scope, limit, offset int) ([]memory.Session, error) {
	return r.sessions(ctx, SessionFilter{Scope: scope, Limit: limit, Offset: offset})
}

// sessions applies all of a filter but its text.
func (r Reader) sessions(ctx context.Context, filter SessionFilter) ([]memory.Session, error) {
	where := filter.conditions("s.project_id")
	if !filter.Since.IsZero() {
		where.add("s.active_at >= ?", micros(filter.Since))
	}
	if !filter.Until.IsZero() {
		where.add("s.started_at < ?", micros(filter.Until))
	}
	if filter.WithMemories {
		where.add("EXISTS (SELECT 1 FROM memories m WHERE m.source_ref = s.id AND m.project_id + 0 = s.project_id AND NOT " + isEditCount + ")")
	}
	if filter.WithFixes {
		where.add("EXISTS (SELECT 1 FROM fixes WHERE session_id = s.id)")
	}
	if filter.Agent != "" {
		where.add("s.agent = ?", filter.Agent)
	}
	return all(ctx, r, publicSessionFields, selectSessions+where.String()+
		" AND s.state <> 'off' AND s.started_at <> 0 ORDER BY s.started_at DESC, s.id"+r.dialect.page(filter.Limit, filter.Offset), where.args...)
}

// PutSession stores all of a session but its summary.
func (tx *Tx) PutSession(ctx context.Context, s SessionRecord) error {
	var endedAt time.Time
	if s.EndedAt != nil {
		endedAt = *s.EndedAt
	}
	return tx.run(ctx, `INSERT INTO sessions (id, project_id, agent, state, started_at, ended_at, active_at, summary, marks)
		VALUES (?, ?, ?, ?, ?, ?, ?, '', ?) ON CONFLICT (id) DO UPDATE SET state = excluded.state,
		started_at = excluded.started_at, ended_at = excluded.ended_at, active_at = excluded.active_at, marks = excluded.marks`,
		s.ID, s.ProjectID, s.Agent, s.State, micros(s.StartedAt), micros(endedAt), micros(s.ActiveAt), toJSON(s.SessionMarks))
}

// SetSessionSummary replaces a session's summary.
func (tx *Tx) SetSessionSummary(ctx context.Context, id string, summary privacy.Clean[string]) error {
	return tx.run(ctx, "UPDATE sessions SET summary = ? WHERE id = ?", summary.Value(), id)
}
