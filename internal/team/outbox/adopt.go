package outbox

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tacit/tacit/internal/config"
	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/privacy"
	"github.com/tacit/tacit/internal/store"
)

// Adopt brings the store's links in line with the destinations; a project that is newly chosen is shared from now.
// It usually writes nothing. A remote that is missing keeps its backlog: the settings may only be broken.
func Adopt(ctx context.Context, db *store.Store, destinations []Destination, now time.Time) error {
	return db.Write(ctx, func(tx *store.Tx) error {
		projects, err := tx.Projects(ctx, store.Scope{})
		if err != nil {
			return err
		}
		for _, d := range destinations {
			state, err := d.adoptState(ctx, tx, now)
			if err == nil && !d.Routed {
				err = d.adoptLinks(ctx, tx, projects, cmp.Or(state.AllSince, now), now)
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
}

func (d Destination) adoptState(ctx context.Context, tx *store.Tx, now time.Time) (store.RemoteState, error) {
	stored, err := tx.RemoteState(ctx, d.Name)
	if err == nil && stored.Kind != "" && stored.Kind != string(d.Kind) {
		stored, err = store.RemoteState{}, tx.DeleteRemote(ctx, d.Name)
	}
	state := stored
	if state.URL != d.URL || state.Kind == "" {
		state = store.RemoteState{Name: d.Name, Kind: string(d.Kind), URL: d.URL, AllSince: state.AllSince}
	}
	if !d.TakesAll() {
		state.AllSince = time.Time{}
	} else if state.AllSince.IsZero() {
		state.AllSince = now
	}
	if err != nil || state == stored {
		return state, err
	}
	return state, tx.PutRemoteState(ctx, state)
}

func (d Destination) adoptLinks(ctx context.Context, tx *store.Tx, projects []memory.Project, since, now time.Time) error {
	links, err := tx.RemoteLinks(ctx, d.Name)
	for _, p := range projects {
		if err != nil {
			break
		}
		link := store.Link{Remote: d.Name, ProjectID: p.ID, Since: since}
		i := slices.IndexFunc(links, func(l store.Link) bool { return l.ProjectID == p.ID })
		if i >= 0 {
			link = links[i]
		}
		// An entry stays with the project that it first chose, whatever is renamed afterwards.
		chosenAs := d.chosenAs(link.ChosenAs)
		if entry := d.chosenAs(p.Name); chosenAs == "" && !slices.ContainsFunc(links, func(l store.Link) bool { return l.ChosenAs == entry }) {
			chosenAs = entry
		}
		switch wanted := chosenAs != "" || d.TakesAll() && p.Name != memory.PersonalProject; {
		case !wanted && i >= 0:
			err = tx.DeleteLink(ctx, link)
		case wanted && (i < 0 || link.ChosenAs != chosenAs || link.ApprovedOnly != d.ApprovedOnly):
			link.ChosenAs, link.ApprovedOnly, link.Settled = chosenAs, d.ApprovedOnly, 0
			if i < 0 {
				link.Since, err = linkStart(ctx, tx, p.ID, since, now)
			}
			if err == nil && i < 0 && d.Kind == config.RemoteTacit {
				err = forgetEarlierLink(ctx, tx, link)
			}
			if err == nil {
				err = tx.PutLink(ctx, link)
			}
		}
	}
	return err
}

// forgetEarlierLink makes sure that nothing which was erased or changed while a project was not shared follows it now.
func forgetEarlierLink(ctx context.Context, tx *store.Tx, link store.Link) error {
	if err := tx.WithholdSessions(ctx, link, link.Since); err != nil {
		return err
	}
	return tx.ForgetCopies(ctx, link)
}

// linkStart returns the time that parts a project's memories from before it was chosen from
// those after. That is when it was chosen, unless the clock has been set back since either.
func linkStart(ctx context.Context, tx *store.Tx, projectID int64, chosen, now time.Time) (time.Time, error) {
	stored, err := tx.StoredBetween(ctx, projectID)
	switch {
	case chosen.After(now): // every project was chosen, and this one has come since
		return cmp.Or(stored.First, now), err
	case chosen.Equal(now) && stored.Last.After(time.Now()):
		return stored.Last.Add(time.Microsecond), err
	}
	return chosen, err
}

// A Turn is one that a hook has just recorded.
type Turn struct {
	ProjectID     int64
	SessionID, ID string
	Dir           string // the working directory
}

// RouteTurn notes a turn for the destinations that go by turns: those that get
// sessions, and the Zekra of the environment, which may be another one next time.
func RouteTurn(ctx context.Context, db *store.Store, destinations []Destination, turn Turn) error {
	destinations = slices.DeleteFunc(slices.Clone(destinations), func(d Destination) bool { return !d.Sessions && !d.Routed || d.URL == "" })
	if len(destinations) == 0 {
		return nil
	}
	return db.Write(ctx, func(tx *store.Tx) error {
		for _, d := range destinations {
			if err := d.route(ctx, tx, turn); err != nil {
				return err
			}
		}
		return nil
	})
}

func (d Destination) route(ctx context.Context, tx *store.Tx, turn Turn) error {
	link, err := tx.Link(ctx, d.Name, turn.ProjectID)
	unlinked := errors.Is(err, store.ErrNotFound)
	if unlinked && !d.Routed {
		return nil
	}
	if err != nil && !unlinked {
		return err
	}
	namespace := ""
	if d.Routed {
		namespace = cmp.Or(d.Namespace, strings.ToLower(strings.Trim(filepath.Base(turn.Dir), `/\`)), "default")
	}
	if d.Routed && link.KeyDigest != d.KeyDigest() {
		link.Remote, link.ProjectID, link.KeyDigest = d.Name, turn.ProjectID, d.KeyDigest()
		if err := tx.PutLink(ctx, link); err != nil {
			return err
		}
	}
	scrubber := new(privacy.Scrubber)
	return tx.RouteTurn(ctx, d.Name, turn.SessionID, turn.ID, scrubber.Text(namespace), scrubber.Text(d.AgentID))
}

// Request has memories sent that would not leave by themselves: those with these ids, or with
// none all the project's own that are in use. It returns how many that adds to the backlog.
func Request(ctx context.Context, db *store.Store, d Destination, projectID int64, ids ...string) (added int, err error) {
	if len(ids) == 0 {
		ids = []string{""}
	}
	err = db.Write(ctx, func(tx *store.Tx) error {
		link, err := tx.Link(ctx, d.Name, projectID)
		if err != nil {
			return err
		}
		before, err := tx.Unsent(ctx, link, d.Offer())
		if err != nil {
			return err
		}
		for _, id := range ids {
			if err := tx.RequestCopies(ctx, link, id); err != nil {
				return err
			}
		}
		link.Settled = 0
		after, err := tx.Unsent(ctx, link, d.Offer())
		added = len(after) - len(before)
		link.Withheld = max(0, link.Withheld-added)
		return cmp.Or(err, tx.PutLink(ctx, link))
	})
	return added, err
}
