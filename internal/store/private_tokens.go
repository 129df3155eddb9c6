package store

import (
	"context"
	"slices"

	"github.com/tacit/tacit/internal/privacy"
)

// MaxPrivateTokens is how many digests are read of one session, and of a project's other sessions together.
const MaxPrivateTokens = 2 * privacy.MaxTextTokens

// PrivateTokens returns the digests of what a session has marked private. If there are
// more than [MaxPrivateTokens], [privacy.Overflow] stands for the rest.
//
// With an empty id it returns as many of the whole project's, from the sessions that were
// active last. It leaves out Overflow, so that one session does not spoil all the others.
func (r Reader) PrivateTokens(ctx context.Context, projectID int64, sessionID string) ([]privacy.Digest, error) {
	if sessionID == "" {
		return r.projectPrivateTokens(ctx, projectID)
	}
	digests, err := r.sessionPrivateTokens(ctx, projectID, sessionID, MaxPrivateTokens+1)
	if len(digests) > MaxPrivateTokens {
		digests[MaxPrivateTokens] = privacy.Overflow
	}
	return digests, err
}

// InheritedPrivateTokens returns a session's digests together with its project's.
// It is for a session that may have been forked from another.
func (r Reader) InheritedPrivateTokens(ctx context.Context, projectID int64, sessionID string) ([]privacy.Digest, error) {
	inherited, err := r.projectPrivateTokens(ctx, projectID)
	if err != nil || sessionID == "" {
		return inherited, err
	}
	own, err := r.PrivateTokens(ctx, projectID, sessionID)
	return append(own, inherited...), err
}

func (r Reader) sessionPrivateTokens(ctx context.Context, projectID int64, sessionID string, limit int) ([]privacy.Digest, error) {
	return all(ctx, r, column[privacy.Digest],
		"SELECT digest FROM private_tokens WHERE project_id = ? AND session_id = ? LIMIT ?", projectID, sessionID, limit)
}

func (r Reader) projectPrivateTokens(ctx context.Context, projectID int64) ([]privacy.Digest, error) {
	digests, err := all(ctx, r, column[privacy.Digest], "SELECT digest FROM private_tokens WHERE project_id = ? LIMIT ?", projectID, MaxPrivateTokens+1)
	if len(digests) > MaxPrivateTokens {
		digests, err = r.latestPrivateTokens(ctx, projectID)
	}
	return slices.DeleteFunc(digests, func(d privacy.Digest) bool { return d == privacy.Overflow }), err
}

// latestPrivateTokens reads session by session, since one ordered query would sort every digest of the project.
// No session gets more than half of the room.
func (r Reader) latestPrivateTokens(ctx context.Context, projectID int64) ([]privacy.Digest, error) {
	const maxSessions = 128
	sessions, err := all(ctx, r, column[string], `SELECT id FROM sessions s WHERE project_id = ?
		AND EXISTS (SELECT 1 FROM private_tokens t WHERE t.project_id = s.project_id AND t.session_id = s.id)
		ORDER BY active_at DESC LIMIT ?`, projectID, maxSessions)
	if err != nil {
		return nil, err
	}
	var digests []privacy.Digest
	for _, id := range sessions {
		room := min(MaxPrivateTokens-len(digests), MaxPrivateTokens/2)
		if room == 0 {
			break
		}
		more, err := r.sessionPrivateTokens(ctx, projectID, id, room)
		if err != nil {
			return nil, err
		}
		digests = append(digests, more...)
	}
	return digests, nil
}

// AddPrivateTokens records more of a session's private tokens. Of more than
// [MaxPrivateTokens] at once, [privacy.Overflow] is recorded for the rest.
func (tx *Tx) AddPrivateTokens(ctx context.Context, projectID int64, sessionID string, digests []privacy.Digest) error {
	if len(digests) == 0 {
		return nil
	}
	digests = slices.Compact(slices.Sorted(slices.Values(digests)))
	if len(digests) > MaxPrivateTokens {
		digests = append(digests[:MaxPrivateTokens], privacy.Overflow)
	}
	list := tx.dialect.pick("json_each(?)", "json_array_elements_text(CAST(CAST(? AS TEXT) AS JSON))")
	// SQLite needs a WHERE to tell ON CONFLICT from a join.
	return tx.run(ctx, `INSERT INTO private_tokens (project_id, session_id, digest)
		SELECT CAST(? AS BIGINT), CAST(? AS TEXT), CAST(value AS BIGINT) FROM `+list+` WHERE true ON CONFLICT DO NOTHING`,
		projectID, sessionID, toJSON(digests))
}

// HasPrivateTokens reports whether any digest is stored that only its key can make use of.
func (r Reader) HasPrivateTokens(ctx context.Context) (bool, error) {
	return r.exists(ctx, "SELECT 1 FROM private_tokens WHERE digest <> ?", privacy.Overflow)
}

// DropPrivateTokens puts [privacy.Overflow] in place of each session's digests.
func (tx *Tx) DropPrivateTokens(ctx context.Context) error {
	return tx.runAll(ctx, []string{
		`INSERT INTO private_tokens (project_id, session_id, digest)
			SELECT DISTINCT project_id, session_id, CAST(? AS BIGINT) FROM private_tokens WHERE true ON CONFLICT DO NOTHING`,
		"DELETE FROM private_tokens WHERE digest <> ?",
	}, privacy.Overflow)
}
