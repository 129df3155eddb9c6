package store

import (
	"context"
	"time"
)

// CountSessions counts the sessions in scope that were active at since or later.
func (r Reader) CountSessions(ctx context.Context, scope Scope, since time.Time) (int, error) {
	where := scope.conditions("project_id")
	where.add("state <> 'off' AND started_at <> 0 AND active_at >= ?", micros(since))
	return one(ctx, r, column[int], "SELECT COUNT(*) FROM sessions WHERE "+where.String(), where.args...)
}

// An EditOrFailure is a tool call, with only what is needed to count it.
type EditOrFailure struct {
	ProjectID int64
	SessionID string
	CallID    string
	At        time.Time
	Signature string // of a failure
	File      string // of an edit
}

// EditsAndFailures returns up to limit of the edits and failures of some sessions, the latest sessions first.
// Failures that were refusals or interruptions are left out.
func (r Reader) EditsAndFailures(ctx context.Context, sessionIDs []string, limit int) ([]EditOrFailure, error) {
	query := "SELECT project_id, session_id, call_id, at, signature, CASE WHEN signature = '' THEN COALESCE(" +
		r.dialect.pick("detail ->> '$.files[0]'", "detail::json #>> '{files,0}'") + ", '') ELSE '' END FROM occurrences" +
		" WHERE session_id = ? AND (type IN ('edit', 'write') OR signature <> '' AND NOT " + r.dialect.contains("detail") + ")"
	var calls []EditOrFailure
	for _, id := range sessionIDs {
		found, err := all(ctx, r, func(t *EditOrFailure) []any {
			return []any{&t.ProjectID, &t.SessionID, &t.CallID, timeField{&t.At}, &t.Signature, &t.File}
		}, query+r.dialect.page(limit-len(calls), 0), id, `"incidental":true`)
		calls = append(calls, found...)
		if err != nil || len(calls) == limit {
			return calls, err
		}
	}
	return calls, nil
}

// InjectedInto returns how much context some sessions were handed, by kind.
func (r Reader) InjectedInto(ctx context.Context, sessionIDs []string) ([]InjectionTotal, error) {
	if len(sessionIDs) == 0 {
		return nil, nil
	}
	where := &conditions{}
	oneOf(where, "session_id", sessionIDs)
	return all(ctx, r, func(t *InjectionTotal) []any { return []any{&t.Kind, &t.Sessions, &t.Items, &t.Chars} },
		"SELECT kind, COUNT(DISTINCT session_id), COUNT(*), SUM(chars) FROM injections WHERE "+where.String()+
			" AND kind <> 'reset' GROUP BY kind ORDER BY 4 DESC", where.args...)
}
