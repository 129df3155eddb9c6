package store

import (
	"context"
	"errors"
	"fmt"
	"time"
)

// A Secret is an entry of a project's vault. Its value is here only in sealed form.
type Secret struct {
	ProjectID int64     `json:"-"`
	Name      string    `json:"name"`
	Kind      string    `json:"kind"`
	SourceRef string    `json:"source_ref"`
	CreatedBy string    `json:"created_by"`
	CreatedAt time.Time `json:"created_at"`
	UpdatedBy string    `json:"updated_by"` // who stored the value that it has now; empty if that is not known
	UpdatedAt time.Time `json:"updated_at"`
	KeyID     string    `json:"-"`
	Sealed    []byte    `json:"-"`
}

const secretColumns = "project_id, name, kind, source_ref, created_by, created_at, updated_at, key_id, sealed, updated_by"

func secretFields(s *Secret) []any {
	return []any{
		&s.ProjectID, &s.Name, &s.Kind, &s.SourceRef, &s.CreatedBy, timeField{&s.CreatedAt}, timeField{&s.UpdatedAt}, &s.KeyID, &s.Sealed, &s.UpdatedBy,
	}
}

// Secrets returns a project's secrets by name.
func (r Reader) Secrets(ctx context.Context, projectID int64) ([]Secret, error) {
	return all(ctx, r, secretFields, "SELECT "+secretColumns+" FROM secrets WHERE project_id = ? ORDER BY name", projectID)
}

// Secret returns one of a project's secrets.
func (r Reader) Secret(ctx context.Context, projectID int64, name string) (Secret, error) {
	s, err := one(ctx, r, secretFields, "SELECT "+secretColumns+" FROM secrets WHERE project_id = ? AND name = ?", projectID, name)
	if err != nil {
		return s, fmt.Errorf("secret: %w", err)
	}
	return s, nil
}

// VaultKeyID names the key that the stored secrets are sealed with, or is "" when there are none.
func (r Reader) VaultKeyID(ctx context.Context) (string, error) {
	id, err := one(ctx, r, column[string], "SELECT key_id FROM secrets LIMIT 1")
	if errors.Is(err, ErrNotFound) {
		return "", nil
	}
	return id, err
}

// PutSecret stores a secret. One that replaces another of its name keeps that one's creator and time of creation.
func (tx *Tx) PutSecret(ctx context.Context, s Secret) error {
	return tx.run(ctx, "INSERT INTO secrets ("+secretColumns+`) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
		ON CONFLICT (project_id, name) DO UPDATE SET kind = excluded.kind, source_ref = excluded.source_ref,
		updated_at = excluded.updated_at, key_id = excluded.key_id, sealed = excluded.sealed, updated_by = excluded.updated_by`,
		s.ProjectID, s.Name, s.Kind, s.SourceRef, s.CreatedBy, micros(s.CreatedAt), micros(s.UpdatedAt), s.KeyID, s.Sealed, s.UpdatedBy)
}

// DeleteSecret removes a secret, or returns [ErrNotFound].
func (tx *Tx) DeleteSecret(ctx context.Context, projectID int64, name string) error {
	deleted, err := tx.exec(ctx, "DELETE FROM secrets WHERE project_id = ? AND name = ?", projectID, name)
	if err == nil && deleted == 0 {
		return fmt.Errorf("secret: %w", ErrNotFound)
	}
	tx.PurgeEverywhere()
	return err
}

// A Reveal records that somebody read a secret's value.
type Reveal struct {
	Name    string    `json:"name"`
	Actor   string    `json:"actor"`
	TokenID string    `json:"token_id"`
	At      time.Time `json:"at"`
}

// Reveals returns a project's reveals, newest first. A limit of 0 is none.
func (r Reader) Reveals(ctx context.Context, projectID int64, limit int) ([]Reveal, error) {
	return all(ctx, r, func(v *Reveal) []any { return []any{&v.Name, &v.Actor, &v.TokenID, timeField{&v.At}} },
		"SELECT name, actor, token_id, at FROM reveals WHERE project_id = ? ORDER BY num DESC"+r.dialect.page(limit, 0), projectID)
}

// AddReveal records a reveal.
func (tx *Tx) AddReveal(ctx context.Context, projectID int64, v Reveal) error {
	return tx.run(ctx, "INSERT INTO reveals (project_id, name, actor, token_id, at) VALUES (?, ?, ?, ?, ?)",
		projectID, v.Name, v.Actor, v.TokenID, micros(v.At))
}
