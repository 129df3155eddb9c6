package outbox

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tacit/tacit/internal/config"
	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/internal/text"
)

// A Status says how a destination stands. It holds no key.
type Status struct {
	Name         string            `json:"name"`
	Kind         config.RemoteKind `json:"kind"`
	URL          string            `json:"url"`
	Origin       string            `json:"origin"` // empty for a Zekra that this environment does not name
	AllProjects  bool              `json:"all_projects"`
	ApprovedOnly bool              `json:"approved_only"`
	Sessions     bool              `json:"sessions"`
	Projects     []ProjectStatus   `json:"projects"`
	Unknown      []string          `json:"unknown_projects,omitempty"` // chosen in the settings, and not in the store

	Backlog   int       `json:"backlog"`
	Refused   []Refusal `json:"refused"`            // a part of the backlog
	Withheld  int       `json:"withheld,omitempty"` // by syncs in the background, since the last one by hand
	SyncedAt  time.Time `json:"synced_at,omitzero"`
	RetryAt   time.Time `json:"retry_at,omitzero"`
	LastError string    `json:"last_error,omitempty"`
	// KeyRefused is set while a Tacit server refuses the token.
	KeyRefused   bool   `json:"key_refused,omitempty"`
	NewKeyAdvice string `json:"-"`
}

// SharedProjects says in words which projects go to the destination, and how.
func (s Status) SharedProjects() string {
	var names []string
	for _, p := range s.Projects {
		names = append(names, p.Name)
	}
	words := strings.Join(append(names, s.Unknown...), ", ")
	if s.AllProjects {
		words = "all"
	} else if words == "" {
		words = "none"
	}
	if s.ApprovedOnly {
		words += " (approved only)"
	}
	if s.Sessions {
		words += " (with sessions)"
	}
	return words
}

// LastSync says in words when the last sync was, or why it failed.
func (s Status) LastSync() string {
	if s.LastError != "" {
		return "failed: " + s.LastError
	}
	var failed []string
	for _, p := range s.Projects {
		if p.LastError != "" {
			failed = append(failed, "for "+p.Name+": "+p.LastError)
		}
	}
	if len(failed) > 0 {
		return "failed " + strings.Join(failed, "; ")
	}
	if s.SyncedAt.IsZero() {
		return "never"
	}
	return s.SyncedAt.UTC().Format(time.RFC3339)
}

// WithheldNotice tells of the memories whose changes were kept back from a remote.
func WithheldNotice(remote string, memories int) string {
	return fmt.Sprintf("What you did to %s while you could not write to %s stays here; `tacit remote send %[2]s [ID…]` shares new and changed ones.",
		text.Count(memories, "memory", "memories"), remote)
}

// A ProjectStatus is one project's part of a [Status].
type ProjectStatus struct {
	Name       string             `json:"name"`
	NameThere  string             `json:"name_on_server,omitempty"`
	Backlog    int                `json:"backlog"`
	ReadOnly   bool               `json:"read_only,omitempty"`
	Thresholds *memory.Thresholds `json:"thresholds,omitempty"`
	LastError  string             `json:"last_error,omitempty"`
}

// A Refusal is a memory that the server did not take.
type Refusal struct {
	ID     string `json:"id"`
	Reason string `json:"reason"`
}

// Statuses reports on the destinations, and on each Zekra of another environment that turns were captured for. It uses no network.
func Statuses(ctx context.Context, db *store.Store, destinations []Destination) ([]Status, error) {
	states, err := db.RemoteStates(ctx)
	if err != nil {
		return nil, err
	}
	for _, state := range states {
		if strings.HasPrefix(state.Name, routedPrefix) && !slices.ContainsFunc(destinations, func(d Destination) bool { return d.Name == state.Name }) {
			destinations = append(slices.Clip(destinations), Destination{Name: state.Name, Remote: config.Remote{Kind: config.RemoteZekra, URL: state.URL}})
		}
	}
	statuses := make([]Status, len(destinations))
	for i, d := range destinations {
		if statuses[i], err = d.status(ctx, db); err != nil {
			return nil, err
		}
	}
	return statuses, nil
}

func (d Destination) status(ctx context.Context, db *store.Store) (Status, error) {
	state, err := db.RemoteState(ctx, d.Name)
	if err != nil {
		return Status{}, err
	}
	status := Status{
		Name: d.Name, Kind: d.Kind, URL: d.URL, Origin: d.Origin, AllProjects: d.TakesAll(), ApprovedOnly: d.ApprovedOnly, Sessions: d.Sessions,
		Projects: []ProjectStatus{}, Refused: []Refusal{},
		SyncedAt: state.SyncedAt, RetryAt: nextTry(state), LastError: cmp.Or(d.Fault, state.LastError),
		KeyRefused: !state.KeyRefusedAt.IsZero(), NewKeyAdvice: d.NewKeyAdvice(),
	}
	links, err := db.RemoteLinks(ctx, d.Name)
	if err != nil {
		return status, err
	}
	status.Unknown = slices.DeleteFunc(slices.Clone(d.Projects), func(entry string) bool {
		return entry == config.AllProjects || slices.ContainsFunc(links, func(l store.Link) bool { return l.ChosenAs == entry })
	})
	for _, link := range links {
		project, err := db.Project(ctx, link.ProjectID)
		if err != nil {
			return status, err
		}
		unsent, err := db.Unsent(ctx, link, d.Offer())
		if err != nil {
			return status, err
		}
		for _, u := range unsent {
			if u.Reason != "" {
				status.Refused = append(status.Refused, Refusal{ID: u.ID, Reason: u.Reason})
			}
		}
		status.Backlog += len(unsent)
		status.Withheld += link.Withheld
		status.Projects = append(status.Projects, ProjectStatus{
			Name: project.Name, NameThere: link.RemoteProject, Backlog: len(unsent),
			ReadOnly: link.ReadOnly, Thresholds: link.Thresholds, LastError: link.LastError,
		})
	}
	return status, nil
}

// Due reports whether a patient sync would try any of the destinations now.
func Due(ctx context.Context, db *store.Store, destinations []Destination, now time.Time) (bool, error) {
	for _, d := range destinations {
		state, err := db.RemoteState(ctx, d.Name)
		if err != nil || d.Fault == "" && (d.Routed || len(d.Projects) > 0) && !Waiting(now, state.RetryAt) && AskedWait(now, state) == 0 {
			return err == nil, err
		}
	}
	return false, nil
}
