package store

import (
	"context"
	"time"
)

// A Token is what is known of a key to a server. The key itself is never stored.
type Token struct {
	ID        string    `json:"id"`
	OrgID     int64     `json:"-"`
	Name      string    `json:"name"`
	Label     string    `json:"label"`
	Admin     bool      `json:"admin"`
	CreatedAt time.Time `json:"created_at"`
	RevokedAt time.Time `json:"revoked_at,omitzero"`
}

// Revoked reports whether the token has been withdrawn.
func (t Token) Revoked() bool { return !t.RevokedAt.IsZero() }

// The project of a [Grant] that covers all of an organisation's projects, present and future.
const (
	EveryProject         = "*"
	EveryProjectID int64 = 0
)

// A Grant lets the tokens of one name read or write a project.
type Grant struct {
	Name      string `json:"name"`
	Project   string `json:"project"`
	ProjectID int64  `json:"-"`
	Read      bool   `json:"read"`
	Write     bool   `json:"write"`
	// WriteSince is when Write last became true, or else when the grant was made. It is zero where that is not known.
	WriteSince time.Time `json:"-"`
}

const (
	tokenColumns = "t.id, t.org_id, t.name, t.label, t.admin, t.created_at, t.revoked_at"
	grantProject = "COALESCE((SELECT name FROM projects WHERE id = g.project_id), '" + EveryProject + "')"
)

func tokenFields(t *Token) []any {
	return []any{&t.ID, &t.OrgID, &t.Name, &t.Label, &t.Admin, timeField{&t.CreatedAt}, timeField{&t.RevokedAt}}
}

func grantFields(g *Grant) []any {
	return []any{&g.Name, &g.Project, &g.ProjectID, &g.Read, &g.Write, timeField{&g.WriteSince}}
}

// TokenByHash returns a token, revoked or not, with its grants. Every request asks, so it is one query.
func (r Reader) TokenByHash(ctx context.Context, hash string) (Token, []Grant, error) {
	type row struct {
		token Token
		grant Grant
	}
	rows, err := all(ctx, r, func(r *row) []any { return append(tokenFields(&r.token), grantFields(&r.grant)...) },
		"SELECT "+tokenColumns+", COALESCE(g.name, ''), "+grantProject+`, COALESCE(g.project_id, 0), COALESCE(g.can_read, FALSE),
		COALESCE(g.can_write, FALSE), g.write_since
		FROM tokens t LEFT JOIN grants g ON g.org_id = t.org_id AND g.name = t.name WHERE t.hash = ?`, hash)
	if err != nil {
		return Token{}, nil, err
	}
	if len(rows) == 0 {
		return Token{}, nil, ErrNotFound
	}
	var grants []Grant
	for _, row := range rows {
		if row.grant.Name != "" {
			grants = append(grants, row.grant)
		}
	}
	return rows[0].token, grants, nil
}

// Tokens returns an organisation's tokens by name, the revoked ones included.
func (r Reader) Tokens(ctx context.Context, orgID int64) ([]Token, error) {
	return all(ctx, r, tokenFields, "SELECT "+tokenColumns+" FROM tokens t WHERE t.org_id = ? ORDER BY t.name, t.created_at", orgID)
}

// HasTokens reports whether the store is a server's.
func (r Reader) HasTokens(ctx context.Context) (bool, error) {
	return r.exists(ctx, "SELECT 1 FROM tokens")
}

// Grants returns an organisation's grants by name and project.
func (r Reader) Grants(ctx context.Context, orgID int64) ([]Grant, error) {
	return all(ctx, r, grantFields, "SELECT g.name, "+grantProject+
		", g.project_id, g.can_read, g.can_write, g.write_since FROM grants g WHERE g.org_id = ? ORDER BY 1, 2", orgID)
}

// AddToken stores a token under the hash of its key.
func (tx *Tx) AddToken(ctx context.Context, t Token, hash string) error {
	return tx.run(ctx, "INSERT INTO tokens (hash, id, org_id, name, label, admin, created_at, revoked_at) VALUES (?, ?, ?, ?, ?, ?, ?, 0)",
		hash, t.ID, t.OrgID, t.Name, t.Label, t.Admin, micros(t.CreatedAt))
}

// RevokeToken withdraws a token, unless it is withdrawn already.
func (tx *Tx) RevokeToken(ctx context.Context, id string, at time.Time) error {
	return tx.run(ctx, "UPDATE tokens SET revoked_at = ? WHERE id = ? AND revoked_at = 0", micros(at), id)
}

// PutGrant stores a grant, in place of any that its name has on its project.
func (tx *Tx) PutGrant(ctx context.Context, orgID int64, g Grant) error {
	return tx.changeGrants(ctx, orgID, g.Name, `INSERT INTO grants (org_id, name, project_id, can_read, can_write, write_since) VALUES (?, ?, ?, ?, ?, ?)
		ON CONFLICT (org_id, name, project_id) DO UPDATE SET can_read = excluded.can_read, can_write = excluded.can_write,
		write_since = CASE WHEN grants.can_write THEN grants.write_since ELSE excluded.write_since END`,
		orgID, g.Name, g.ProjectID, g.Read, g.Write, micros(time.Now()))
}

// DeleteGrant removes a name's grant on a project, if it has one.
func (tx *Tx) DeleteGrant(ctx context.Context, orgID int64, name string, projectID int64) error {
	return tx.changeGrants(ctx, orgID, name, "DELETE FROM grants WHERE org_id = ? AND name = ? AND project_id = ?", orgID, name, projectID)
}

// DeleteGrants removes all of a name's grants.
func (tx *Tx) DeleteGrants(ctx context.Context, orgID int64, name string) error {
	return tx.changeGrants(ctx, orgID, name, "DELETE FROM grants WHERE org_id = ? AND name = ?", orgID, name)
}
