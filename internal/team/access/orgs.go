package access

import (
	"context"
	"strings"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/store"
)

// DefaultOrg is the name of the organisation that every store starts with.
const DefaultOrg = "default"

// EnsureOrg returns the organisation of this name, creating it if needed.
// It takes no principal, because only the holder of the database may call it.
func (s *Service) EnsureOrg(ctx context.Context, name string) (org store.Org, err error) {
	if name, err = CheckName("organisation's name", name); err != nil {
		return org, err
	}
	err = s.Store.Write(ctx, func(tx *store.Tx) (err error) {
		org, err = tx.EnsureOrg(ctx, strings.ToLower(name))
		return err
	})
	return org, err
}

// Thresholds returns the promotion thresholds of p's organisation.
func (s *Service) Thresholds(ctx context.Context, p Principal) (memory.Thresholds, error) {
	org, err := s.Store.Org(ctx, p.OrgID)
	if !org.Tuned && s.Promotion != nil {
		return *s.Promotion, err
	}
	return org.Thresholds, err
}

// SetThresholds replaces the promotion thresholds of an admin's organisation.
func (s *Service) SetThresholds(ctx context.Context, p Principal, t memory.Thresholds) error {
	if err := requireAdmin(p); err != nil {
		return err
	}
	if !t.Valid() {
		return memory.InvalidError("maxPerSession and testFixEdits must be 0 to 1000, and iterativeEdits and recurringError 1 to 1000")
	}
	return s.Store.Write(ctx, func(tx *store.Tx) error { return tx.SetOrgThresholds(ctx, p.OrgID, t) })
}
