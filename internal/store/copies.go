package store

import (
	"context"
	"errors"
	"time"

	"github.com/tacit/tacit/internal/memory"
)

// A Copy is what a store knows of one memory on one remote. It holds none of the memory's text.
type Copy struct {
	Remote   string
	MemoryID string
	Seq      int64  // the memory's change that the remote has; any other is still to be sent
	Shared   bool   // the remote may hold it, so every later change must follow
	Base     string // the version that the remote was last known to hold
	Ref      string // the remote's own id for it

	// Allowed are the versions that may be sent although they were made before the link's start:
	// those that the remote has had, and those that were asked for.
	Allowed memory.Versions

	// It is the Ordinal-th memory of Source on a remote that keeps one memory for each source.
	Source  string
	Ordinal int

	Refusals int // in a row
	RetryAt  time.Time
	Reason   string
}

// BaseErased is the base of a copy that the remote is known to have erased.
const BaseErased = "erased"

// Delivered returns the copy with the remote known to have a change.
func (c Copy) Delivered(seq int64) Copy {
	c.Seq, c.Refusals, c.RetryAt, c.Reason = seq, 0, time.Time{}, ""
	return c
}

const copyColumns = "remote, memory_id, seq, shared, base, ref, source, ordinal, refusals, retry_at, reason, allowed"

func copyFields(c *Copy) []any {
	return []any{
		&c.Remote, &c.MemoryID, &c.Seq, &c.Shared, &c.Base, &c.Ref, &c.Source, &c.Ordinal,
		&c.Refusals, timeField{&c.RetryAt}, &c.Reason, asJSON(&c.Allowed),
	}
}

// Copy returns what is known of a memory on a remote, which may be nothing.
func (r Reader) Copy(ctx context.Context, remote, id string) (Copy, error) {
	c, err := one(ctx, r, copyFields, "SELECT "+copyColumns+" FROM copies WHERE remote = ? AND memory_id = ?", remote, id)
	if errors.Is(err, ErrNotFound) {
		return Copy{Remote: remote, MemoryID: id}, nil
	}
	return c, err
}

// HasCopy reports whether anything is known of a memory on a remote.
func (r Reader) HasCopy(ctx context.Context, remote, id string) (bool, error) {
	return r.exists(ctx, "SELECT 1 FROM copies WHERE remote = ? AND memory_id = ?", remote, id)
}

// OtherCopy returns the copy of another memory that has this base on the same remote, or [ErrNotFound].
func (r Reader) OtherCopy(ctx context.Context, c Copy, base string) (Copy, error) {
	return one(ctx, r, copyFields, "SELECT "+copyColumns+" FROM copies WHERE remote = ? AND base = ? AND base <> '' AND memory_id <> ? LIMIT 1",
		c.Remote, base, c.MemoryID)
}

// PutCopy stores what is known of a memory on a remote.
func (tx *Tx) PutCopy(ctx context.Context, c Copy) error {
	return tx.run(ctx, "INSERT INTO copies ("+copyColumns+") VALUES ("+placeholders(12)+`) ON CONFLICT (remote, memory_id) DO UPDATE
		SET seq = excluded.seq, shared = excluded.shared, base = excluded.base, ref = excluded.ref, source = excluded.source,
		ordinal = excluded.ordinal, refusals = excluded.refusals, retry_at = excluded.retry_at, reason = excluded.reason, allowed = excluded.allowed`,
		c.Remote, c.MemoryID, c.Seq, c.Shared, c.Base, c.Ref, c.Source, c.Ordinal, c.Refusals, micros(c.RetryAt), c.Reason, versionsJSON(c.Allowed))
}

// DeleteCopy drops what is known of a memory on a remote.
func (tx *Tx) DeleteCopy(ctx context.Context, c Copy) error {
	return tx.run(ctx, "DELETE FROM copies WHERE remote = ? AND memory_id = ?", c.Remote, c.MemoryID)
}

// NextOrdinal returns the first number that no memory of a source has had on a remote.
func (r Reader) NextOrdinal(ctx context.Context, remote, source string) (int, error) {
	return one(ctx, r, column[int], "SELECT COALESCE(MAX(ordinal), 0) + 1 FROM copies WHERE remote = ? AND source = ? AND source <> ''", remote, source)
}

// RequestCopies asks for memories to be sent that would not leave by themselves: the one with this
// id, or with none all of the project's that are in use and did not come from a remote.
// Of those that the remote has, it asks for the changes that were withheld.
func (tx *Tx) RequestCopies(ctx context.Context, l Link, id string) error {
	where := &conditions{}
	where.add("project_id = ?", l.ProjectID)
	where.add("(status IN ('active', 'draft') OR EXISTS (SELECT 1 FROM copies WHERE remote = ? AND memory_id = id AND shared))", l.Remote)
	if id == "" {
		where.add("origin <> ?", memory.OriginSync)
	} else {
		where.add("id = ?", id)
	}
	return tx.run(ctx, "INSERT INTO copies (remote, memory_id, allowed) SELECT ?, id, versions FROM memories WHERE "+where.String()+`
		ON CONFLICT (remote, memory_id) DO UPDATE SET allowed = excluded.allowed, seq = 0 WHERE copies.allowed <> excluded.allowed AND ?`,
		append(append([]any{l.Remote}, where.args...), l.Protocol != 0)...) // only a link with a protocol withholds
}

// An Offer says which of a link's memories go out for the first time. The zero value offers
// those in use that were captured or written here since the link began, or that were requested.
type Offer struct {
	OneWay     bool // the remote knows of no drafts and no successors
	RoutedOnly bool // in place of the time: only what was said in the turns routed to the remote
}

// conditions selects what is offered from the memories under an alias.
func (o Offer) conditions(l Link, m string) *conditions {
	offered, unasked := &conditions{}, &conditions{}
	switch {
	case l.ApprovedOnly:
		offered.add(m + ".status = 'active' AND " + m + ".vouched")
	case o.OneWay:
		offered.add(m + ".status = 'active'")
	default:
		offered.add(m + ".status IN ('active', 'draft')")
	}
	unasked.add(m+".origin = ?", memory.OriginLive)
	if o.RoutedOnly {
		unasked.add(m+".turn_id IN (SELECT turn_id FROM routed_turns WHERE remote = ?)", l.Remote)
		unasked.add(m+".trigger_name NOT IN (?, ?, ?)", memory.TriggerTestFix, memory.TriggerRecurringError, memory.TriggerIterativeEdits)
	} else {
		unasked.add(m+".stored_at >= ?", micros(l.Since))
	}
	offered.add("("+unasked.String()+" OR EXISTS (SELECT 1 FROM copies WHERE remote = ? AND memory_id = "+m+".id))", append(unasked.args, l.Remote)...)
	return offered
}

// ForgetCopies drops what is known of a link's memories on its remote, so that it owes the remote none of their changes.
func (tx *Tx) ForgetCopies(ctx context.Context, l Link) error {
	return tx.run(ctx, "DELETE FROM copies WHERE remote = ? AND "+ofProject, l.Remote, l.ProjectID)
}

const ofProject = "memory_id IN (SELECT id FROM (" + selectChanges + "project_id = ?) own)"

// An Unsent is a change that a remote does not have yet.
type Unsent struct {
	Change
	Shared bool // the remote may hold the memory
	Held   bool // its turn is open, or it is superseded by a memory that has not been shared

	Refusals int
	RetryAt  time.Time
	Reason   string
}

// Unsent returns what a link has to send, in order.
func (r Reader) Unsent(ctx context.Context, l Link, offer Offer) ([]Unsent, error) {
	offered := offer.conditions(l, "m")
	awaitsSuccessor := `EXISTS (SELECT 1 FROM memories s WHERE s.id = m.superseded_by AND s.status IN ('active', 'draft')
		AND NOT EXISTS (SELECT 1 FROM copies WHERE remote = c.remote AND memory_id = s.id AND shared))`
	if offer.OneWay {
		awaitsSuccessor = "FALSE"
		// Such a remote gets nothing personal, and no note whose words it gets with their turn.
		turn := offer.conditions(l, "k")
		offered.add("NOT EXISTS (SELECT 1 FROM memories k WHERE k.id = m.kept_turn_id AND "+turn.String()+")", turn.args...)
		offered.add("m.project_id NOT IN (SELECT id FROM projects WHERE name = ?)", memory.PersonalProject)
	}
	link := []any{l.Remote, l.ProjectID, l.Settled}
	return all(ctx, r, func(u *Unsent) []any {
		return append(changeFields(&u.Change), &u.Shared, &u.Held, &u.Refusals, timeField{&u.RetryAt}, &u.Reason)
	},
		`SELECT g.id, g.project_id, g.seq, g.kind, FALSE, TRUE, FALSE, c.refusals, c.retry_at, c.reason FROM (`+removals+`) g
			JOIN copies c ON c.remote = ? AND c.memory_id = g.id WHERE g.project_id = ? AND g.seq > ? AND c.shared AND c.seq <> g.seq
			AND NOT g.kept_local
		UNION ALL SELECT m.id, m.project_id, m.seq, 'stored', FALSE, COALESCE(c.shared, FALSE),
			EXISTS (SELECT 1 FROM turns WHERE id = m.turn_id AND stage = 'open') OR `+awaitsSuccessor+`,
			COALESCE(c.refusals, 0), c.retry_at, COALESCE(c.reason, '')
			FROM memories m LEFT JOIN copies c ON c.remote = ? AND c.memory_id = m.id
			WHERE m.project_id = ? AND m.seq > ? AND m.seq <> COALESCE(c.seq, 0)
			AND (c.shared OR `+offered.String()+`)
		ORDER BY 3`, append(append(link, link...), offered.args...)...)
}
