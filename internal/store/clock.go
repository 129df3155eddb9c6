package store

import (
	"context"
	"time"
)

// A Span is the time from one moment to another. Both are zero if there is none.
type Span struct{ First, Last time.Time }

func spanFields(s *Span) []any { return []any{timeField{&s.First}, timeField{&s.Last}} }

// ActivityAround returns the last time up to at, and the first time after it, at which a session was last active.
func (r Reader) ActivityAround(ctx context.Context, at time.Time) (Span, error) {
	return one(ctx, r, spanFields, "SELECT MAX(active_at) FILTER (WHERE active_at <= ?), MIN(active_at) FILTER (WHERE active_at > ?) FROM sessions",
		micros(at), micros(at))
}

// ActivityAfter returns the span of the sessions that were last active after a time.
func (r Reader) ActivityAfter(ctx context.Context, at time.Time) (Span, error) {
	return one(ctx, r, spanFields, "SELECT MIN(active_at), MAX(active_at) FROM sessions WHERE active_at > ?", micros(at))
}

// StoredBetween returns when a project's first and last memories were stored.
func (r Reader) StoredBetween(ctx context.Context, projectID int64) (Span, error) {
	return one(ctx, r, spanFields, "SELECT MIN(stored_at), MAX(stored_at) FROM memories WHERE project_id = ?", projectID)
}

// StoringTime is the time to record for a memory that is stored now. It is never before the
// start of one of the project's links, so that the memory is sent even if the clock has been set back.
func (r Reader) StoringTime(ctx context.Context, projectID int64) (time.Time, error) {
	at := time.Now()
	links, err := r.ProjectLinks(ctx, projectID)
	for _, link := range links {
		if link.Since.After(at) {
			at = link.Since
		}
	}
	return at, err
}

// A cut-off is a time before which nothing is captured: that of an install, of a folder's
// last sweep, or of forgetting a project. Times in meta are RFC 3339 in UTC, and so sort as text.
const (
	installsAfter = "(name IN ('" + MetaInstalledAt + "', '" + MetaReinstalledAt + "') OR name LIKE 'agent % " + MetaInstalledAt + "') AND value > ?"
	sweepsAfter   = "name LIKE 'swept %' AND value > ?"
)

// HasCutoffAfter reports whether any cut-off is after a time.
func (r Reader) HasCutoffAfter(ctx context.Context, at time.Time) (bool, error) {
	return r.exists(ctx, "SELECT 1 FROM meta WHERE "+installsAfter+" OR "+sweepsAfter+" UNION ALL SELECT 1 FROM projects WHERE forgotten_at > ?",
		metaTime(at), metaTime(at), micros(at))
}

// ResetTimesAfter sets the cut-offs, and the sessions' last activity, that are after one time back to another.
func (tx *Tx) ResetTimesAfter(ctx context.Context, after, to time.Time) error {
	if err := tx.run(ctx, "DELETE FROM meta WHERE "+sweepsAfter, metaTime(after)); err != nil {
		return err
	}
	if err := tx.run(ctx, "UPDATE meta SET value = ? WHERE "+installsAfter, metaTime(to), metaTime(after)); err != nil {
		return err
	}
	return tx.runAll(ctx, []string{
		"UPDATE projects SET forgotten_at = ? WHERE forgotten_at > ?", "UPDATE sessions SET active_at = ? WHERE active_at > ?",
	}, micros(to), micros(after))
}
