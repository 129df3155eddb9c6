package store

import (
	"context"
	"database/sql"
	"fmt"
	"slices"
)

// A heldProject is the row of a project that a transaction has locked. Its counters change with every
// memory, and nobody else can change them meanwhile, so they are read once and written once.
type heldProject struct {
	indexedProject
	linked   bool // it is shared with a remote
	outdated bool // see [Corpus]
}

// LockProject makes other writers of the project's memories wait until this transaction ends.
func (tx *Tx) LockProject(ctx context.Context, projectID int64) error {
	if tx.dialect == sqlite || slices.Contains(tx.locked, projectID) {
		return nil
	}
	tx.locked = append(tx.locked, projectID)
	return tx.run(ctx, "SELECT 1 FROM projects WHERE id = ? FOR UPDATE", projectID)
}

// hold locks a project and returns its row, for the caller to change at once.
func (tx *Tx) hold(ctx context.Context, projectID int64) (*heldProject, error) {
	if p := tx.held(projectID); p != nil {
		return p, nil
	}
	// A statement that had to wait for the lock would not see all that its holder wrote.
	if err := tx.LockProject(ctx, projectID); err != nil {
		return nil, err
	}
	var version sql.NullString
	p, err := one(ctx, tx.Reader, func(p *heldProject) []any { return append(p.fields(), &version, &p.linked) },
		"SELECT "+indexedProjectColumns+", EXISTS (SELECT 1 FROM links WHERE project_id = ?) FROM projects WHERE id = ?", projectID, projectID)
	if err != nil {
		return nil, fmt.Errorf("project %d: %w", projectID, err)
	}
	p.outdated = outdatedBelow(version.String) > 0
	tx.unwritten.projects = append(tx.unwritten.projects, &p)
	return &p, nil
}

// held returns a project's row if the transaction holds it, and otherwise nil.
func (r Reader) held(projectID int64) *heldProject {
	if r.unwritten == nil {
		return nil
	}
	if i := slices.IndexFunc(r.unwritten.projects, func(p *heldProject) bool { return p.id == projectID }); i >= 0 {
		return r.unwritten.projects[i]
	}
	return nil
}

// writeHeld writes the held rows and lets go of them. It must come before the commit, and
// before any statement that reads a project's counters or changes what a [heldProject] says.
func (r Reader) writeHeld(ctx context.Context) error {
	if r.unwritten == nil {
		return nil
	}
	projects := r.unwritten.projects
	r.unwritten.projects = nil
	for _, p := range projects {
		err := r.run(ctx, "UPDATE projects SET (seq, indexed_count, indexed_bytes, indexed_num_sum, indexed_last) = (?, ?, ?, ?, ?) WHERE id = ?",
			p.seq, p.count, p.bytes, p.numSum, p.last, p.id)
		if err != nil {
			return err
		}
	}
	return nil
}

// nextChange numbers a change to a project's memories. The row stays locked until
// the commit, so changes become visible in the order of their numbers.
func (tx *Tx) nextChange(ctx context.Context, projectID int64) (int64, error) {
	tx.own.noteChange(projectID)
	before, err := tx.reserveChanges(ctx, projectID, 1)
	return before + 1, err
}

// reserveChanges numbers n changes of a project, and returns the number before the first of them.
func (tx *Tx) reserveChanges(ctx context.Context, projectID int64, n int) (int64, error) {
	p, err := tx.hold(ctx, projectID)
	if err != nil {
		return 0, err
	}
	before := p.seq
	p.seq += int64(n)
	return before, nil
}
