package store

import (
	"context"
	"fmt"

	"github.com/tacit/tacit/internal/memory"
)

// An Org is an organisation: the owner of projects and tokens, which sees nothing of another.
type Org struct {
	ID         int64             `json:"id"`
	Name       string            `json:"name"`
	Thresholds memory.Thresholds `json:"thresholds"`
	Tuned      bool              `json:"tuned"` // its thresholds were set, and are not just the defaults
}

const selectOrgs = "SELECT id, name, thresholds, thresholds <> '' FROM orgs "

func orgFields(o *Org) []any {
	o.Thresholds = memory.DefaultThresholds()
	return []any{&o.ID, &o.Name, asJSON(&o.Thresholds), &o.Tuned}
}

// Org returns the organisation with this id.
func (r Reader) Org(ctx context.Context, id int64) (Org, error) {
	return one(ctx, r, orgFields, selectOrgs+"WHERE id = ?", id)
}

// Orgs returns all organisations.
func (r Reader) Orgs(ctx context.Context) ([]Org, error) {
	return all(ctx, r, orgFields, selectOrgs+"ORDER BY id")
}

// OrgNamed returns the organisation of this name.
func (r Reader) OrgNamed(ctx context.Context, name string) (Org, error) {
	org, err := one(ctx, r, orgFields, selectOrgs+"WHERE name = ?", name)
	if err != nil {
		return org, fmt.Errorf("organisation %q: %w", name, err)
	}
	return org, nil
}

// EnsureOrg returns the organisation of this name, creating it if needed.
func (tx *Tx) EnsureOrg(ctx context.Context, name string) (Org, error) {
	if err := tx.run(ctx, "INSERT INTO orgs (name) VALUES (?) ON CONFLICT DO NOTHING", name); err != nil {
		return Org{}, err
	}
	return tx.OrgNamed(ctx, name)
}

// SetOrgThresholds replaces an organisation's promotion thresholds.
func (tx *Tx) SetOrgThresholds(ctx context.Context, orgID int64, thresholds memory.Thresholds) error {
	return tx.run(ctx, "UPDATE orgs SET thresholds = ? WHERE id = ?", toJSON(thresholds), orgID)
}
