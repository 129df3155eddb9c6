package store

import (
	"context"
	"errors"
	"time"

	"github.com/tacit/tacit/internal/memory"
)

// A RemoteState is what a store remembers of a server that it sends to. It holds no key.
type RemoteState struct {
	Name string `json:"name"`
	Kind string `json:"kind"`
	URL  string `json:"url"`
	// AllSince is when it was set to take every project, or zero.
	AllSince time.Time `json:"all_since,omitzero"`

	SyncedAt  time.Time `json:"synced_at,omitzero"`
	Failures  int       `json:"failures,omitempty"` // in a row
	RetryAt   time.Time `json:"retry_at,omitzero"`
	NotBefore time.Time `json:"not_before,omitzero"` // as the server asked with Retry-After
	LastError string    `json:"last_error,omitempty"`
	// KeyRefusedAt is when a Tacit server began to refuse the key, or zero once it takes one.
	KeyRefusedAt time.Time `json:"key_refused_at,omitzero"`
}

func remoteStateFields(s *RemoteState) []any { return []any{asJSON(s)} }

// RemoteStates returns what is known of every remote, by name.
func (r Reader) RemoteStates(ctx context.Context) ([]RemoteState, error) {
	return all(ctx, r, remoteStateFields, "SELECT state FROM remotes ORDER BY name")
}

// RemoteState returns what is known of a remote, which may be nothing but its name.
func (r Reader) RemoteState(ctx context.Context, name string) (RemoteState, error) {
	state, err := one(ctx, r, remoteStateFields, "SELECT state FROM remotes WHERE name = ?", name)
	if errors.Is(err, ErrNotFound) {
		return RemoteState{Name: name}, nil
	}
	return state, err
}

// PutRemoteState stores a remote's state.
func (tx *Tx) PutRemoteState(ctx context.Context, s RemoteState) error {
	return tx.run(ctx, "INSERT INTO remotes (name, state) VALUES (?, ?) ON CONFLICT (name) DO UPDATE SET state = excluded.state",
		s.Name, toJSON(s))
}

// DeleteRemote drops all that is known of a remote. No memory is touched.
func (tx *Tx) DeleteRemote(ctx context.Context, name string) error {
	return tx.runAll(ctx, []string{
		"DELETE FROM remotes WHERE name = ?", "DELETE FROM links WHERE remote = ?",
		"DELETE FROM copies WHERE remote = ?", "DELETE FROM routed_turns WHERE remote = ?",
	}, name)
}

// A Link is the sharing of one project with one remote.
type Link struct {
	Remote    string `json:"-"`
	ProjectID int64  `json:"-"`
	// ChosenAs is the name that the settings have for the project, which may have been renamed since.
	ChosenAs string `json:"chosen_as,omitempty"`
	// Since is when sharing began, or the key was last granted write. What was stored or changed before leaves only on request.
	Since        time.Time `json:"since"`
	ApprovedOnly bool      `json:"approved_only,omitempty"`

	// KeyDigest tells which key the environment had for the project, where the key comes from there.
	KeyDigest string `json:"key_digest,omitempty"`

	Server     string `json:"server,omitempty"`  // as it identifies itself
	Settled    int64  `json:"settled,omitempty"` // no change up to this number is still to be sent
	Pulled     int64  `json:"pulled,omitempty"`  // the number of the server's last change that was received
	Checkpoint string `json:"checkpoint,omitempty"`
	Protocol   int    `json:"protocol,omitempty"` // the one in which those changes were received

	ReadOnly      bool      `json:"read_only,omitempty"`
	ReadOnlyAt    time.Time `json:"read_only_at,omitzero"`   // when the server last said so
	WritableSince time.Time `json:"writable_since,omitzero"` // by the server's clock
	// Withheld counts the memories whose changes were kept back, until the user has been told.
	Withheld int `json:"withheld,omitempty"`
	// Refetch has the next pull bring back what was erased only here.
	Refetch bool `json:"refetch,omitempty"`

	RemoteProject string             `json:"remote_project,omitempty"`
	Thresholds    *memory.Thresholds `json:"thresholds,omitempty"` // the organisation's, if it has set any
	LastError     string             `json:"last_error,omitempty"`
}

const selectLinks = "SELECT remote, project_id, state FROM links WHERE "

func linkFields(l *Link) []any { return []any{&l.Remote, &l.ProjectID, asJSON(l)} }

// Link returns a project's link with a remote, or [ErrNotFound].
func (r Reader) Link(ctx context.Context, remote string, projectID int64) (Link, error) {
	return one(ctx, r, linkFields, selectLinks+"project_id = ? AND remote = ?", projectID, remote)
}

// RemoteLinks returns a remote's links.
func (r Reader) RemoteLinks(ctx context.Context, remote string) ([]Link, error) {
	return all(ctx, r, linkFields, selectLinks+"remote = ? ORDER BY project_id", remote)
}

// ProjectLinks returns a project's links, by the remote's name.
func (r Reader) ProjectLinks(ctx context.Context, projectID int64) ([]Link, error) {
	return all(ctx, r, linkFields, selectLinks+"project_id = ? ORDER BY remote", projectID)
}

// PutLink stores a link, unless its project has been merged or forgotten since a running sync read it.
func (tx *Tx) PutLink(ctx context.Context, l Link) error {
	if err := tx.writeHeld(ctx); err != nil {
		return err
	}
	return tx.run(ctx, `INSERT INTO links (project_id, remote, state) SELECT id, ?, ? FROM projects WHERE id = ? AND org_id > 0
		ON CONFLICT (project_id, remote) DO UPDATE SET state = excluded.state`, l.Remote, toJSON(l), l.ProjectID)
}

// DeleteLink ends a link. Its copies stay known, so that a one-way remote is not sent them twice.
func (tx *Tx) DeleteLink(ctx context.Context, l Link) error {
	return tx.run(ctx, "DELETE FROM links WHERE project_id = ? AND remote = ?", l.ProjectID, l.Remote)
}

// ResendLink makes all that a link has shared due again, for a server that has lost some of it.
func (tx *Tx) ResendLink(ctx context.Context, l Link) error {
	return tx.runAll(ctx, []string{
		"UPDATE copies SET seq = 0, base = CASE base WHEN '" + BaseErased + `' THEN base ELSE '' END, refusals = 0, retry_at = 0, reason = ''
			WHERE remote = ? AND ` + ofProject,
		`UPDATE routed_turns SET sent = '` + PartlySent + `', finalized = FALSE
			WHERE remote = ? AND sent <> '' AND session_id IN (SELECT id FROM sessions WHERE project_id = ?)`,
	}, l.Remote, l.ProjectID)
}
