package store

import (
	"context"
	"crypto/rand"
	"errors"
	"strconv"
	"strings"
)

// ChangeKind says what last became of a memory.
type ChangeKind string

// The kinds of change.
const (
	ChangeStored    ChangeKind = "stored"
	ChangeErased    ChangeKind = "erased"
	ChangeWithdrawn ChangeKind = "withdrawn"
)

// A Change is the last thing that happened to a memory. A project numbers its changes in the order they become visible.
type Change struct {
	ID        string
	ProjectID int64
	Seq       int64
	Kind      ChangeKind
	Local     bool // an erasure that is meant for this store alone
}

// removals has a row for each memory that is gone.
const removals = `SELECT id, project_id, seq, 'erased' AS kind, kept_local FROM tombstones
	UNION ALL SELECT id, project_id, seq, 'withdrawn', FALSE FROM withdrawals w
		WHERE NOT EXISTS (SELECT 1 FROM memories WHERE id = w.id) AND NOT EXISTS (SELECT 1 FROM tombstones WHERE id = w.id)`

const selectChanges = "SELECT id, project_id, seq, kind, kept_local FROM (" + removals +
	" UNION ALL SELECT id, project_id, seq, 'stored', FALSE FROM memories) changes WHERE "

func changeFields(c *Change) []any { return []any{&c.ID, &c.ProjectID, &c.Seq, &c.Kind, &c.Local} }

// Changes returns up to limit of a project's changes with a number above after, in order.
func (r Reader) Changes(ctx context.Context, projectID, after int64, limit int) ([]Change, error) {
	return all(ctx, r, changeFields, selectChanges+"project_id = ? AND seq > ? ORDER BY seq"+r.dialect.page(limit, 0), projectID, after)
}

// ChangeOf returns what last happened to an id, in whatever project. The kind is empty if nothing ever did.
func (r Reader) ChangeOf(ctx context.Context, id string) (Change, error) {
	change, err := one(ctx, r, changeFields, selectChanges+"id = ?", id)
	if errors.Is(err, ErrNotFound) {
		return Change{ID: id}, nil
	}
	return change, err
}

// LastChange returns the number of a project's latest change.
func (r Reader) LastChange(ctx context.Context, projectID int64) (int64, error) {
	if err := r.writeHeld(ctx); err != nil {
		return 0, err
	}
	return one(ctx, r, column[int64], "SELECT seq FROM projects WHERE id = ?", projectID)
}

// PutWithdrawal numbers the taking back of a memory as a change, so that its copies go too.
func (tx *Tx) PutWithdrawal(ctx context.Context, projectID int64, id string) error {
	seq, err := tx.nextChange(ctx, projectID)
	if err != nil {
		return err
	}
	return tx.run(ctx, `INSERT INTO withdrawals (id, project_id, seq) VALUES (?, ?, ?)
		ON CONFLICT (id) DO UPDATE SET project_id = excluded.project_id, seq = excluded.seq`, id, projectID, seq)
}

const selectNonce = "SELECT nonce FROM checkpoints WHERE project_id = ? AND seq = ?"

// Checkpoint returns a name for the project's history so far. A database restored from
// before this moment never knows the name, however many changes it goes on to number.
func (s *Store) Checkpoint(ctx context.Context, projectID int64) (string, error) {
	seq, err := s.LastChange(ctx, projectID)
	if err != nil {
		return "", err
	}
	nonce, err := one(ctx, s.Reader, column[string], selectNonce, projectID, seq)
	if errors.Is(err, ErrNotFound) {
		err = s.Write(ctx, func(tx *Tx) (err error) {
			nonce, err = one(ctx, tx.Reader, column[string], `INSERT INTO checkpoints (project_id, seq, nonce) VALUES (?, ?, ?)
				ON CONFLICT (project_id, seq) DO UPDATE SET nonce = checkpoints.nonce RETURNING nonce`, projectID, seq, rand.Text())
			return err
		})
	}
	return strconv.FormatInt(seq, 10) + "." + nonce, err
}

// PassedCheckpoint reports whether the project's history includes a checkpoint.
func (r Reader) PassedCheckpoint(ctx context.Context, projectID int64, checkpoint string) (bool, error) {
	_, given, _ := strings.Cut(checkpoint, ".")
	nonce, err := one(ctx, r, column[string], selectNonce, projectID, CheckpointSeq(checkpoint))
	if errors.Is(err, ErrNotFound) {
		return false, nil
	}
	return err == nil && nonce == given, err
}

// CheckpointSeq returns the number of the last change before a checkpoint, or 0 for what is no checkpoint.
func CheckpointSeq(checkpoint string) int64 {
	number, _, _ := strings.Cut(checkpoint, ".")
	seq, _ := strconv.ParseInt(number, 10, 64)
	return seq
}
