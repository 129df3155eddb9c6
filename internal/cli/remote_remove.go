package cli

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/tacit/tacit/internal/config"
	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/internal/team/outbox"
	"github.com/tacit/tacit/internal/team/remote"
)

func newRemoteRemoveCommand(a *env) *cobra.Command {
	command := &cobra.Command{
		Use:     "remove NAME",
		Aliases: []string{"rm"},
		Short:   "Stop sharing with a remote",
		Long: `Removes a remote with its key and its backlog. It first sends your unsent erasures and edits of
what the remote has, and lists those that it could not. No other memory is erased, here or there.
What you erase or change afterwards stays on this machine, also if you add the remote again.`,
		Example: `  tacit remote remove team
  tacit remote remove team --project shop`,
		Args: needArgs(1, 1),
	}
	names := command.Flags().StringSlice("project", nil, "stop sharing only this project, by its `name`")
	command.RunE = func(command *cobra.Command, args []string) error {
		s, err := openSharing(command.Context(), a, remote.Lock)
		if err != nil {
			return err
		}
		if len(*names) > 0 {
			return s.unshare(command.Context(), args[0], *names)
		}
		return s.remove(command.Context(), args[0])
	}
	return command
}

func (s *sharing) remove(ctx context.Context, name string) error {
	d, unknown := s.find(name)
	state, err := s.db.RemoteState(ctx, name)
	if err != nil {
		return err
	}
	if unknown != nil && state.Kind == "" {
		return unknown
	}
	if d.CarriedOver && d.Kind == config.RemoteZekra {
		return errors.New("this remote comes from the environment; unset ZEKRA_CAPTURE and CABRAIN_CAPTURE, also in your agent's settings")
	}
	if unknown == nil {
		if err := s.sendOwed(ctx, d); err != nil {
			return err
		}
	}
	if err := s.save(ctx, name, nil); err != nil {
		return err
	}
	// The other system's file is not ours to edit, so an entry with no projects stands in its way.
	if carried, err := s.find(name); err == nil && carried.Fault == "" {
		if err := s.save(ctx, name, &config.Remote{Kind: carried.Kind, URL: carried.URL, Projects: []string{}}); err != nil {
			return err
		}
	}
	if err := s.db.Write(ctx, func(tx *store.Tx) error { return tx.DeleteRemote(ctx, name) }); err != nil {
		return err
	}
	s.env.printf("Nothing more goes to %s. What it has, and what came from it, stays.", oneLine(name))
	return nil
}

func (s *sharing) unshare(ctx context.Context, name string, names []string) error {
	d, err := s.find(name)
	if err != nil {
		return err
	}
	if d.TakesAll() || d.CarriedOver {
		return fmt.Errorf("%s does not go by project; remove it, and add it again for those that it is to get", name)
	}
	entry := s.env.loaded.Remotes[name]
	entry.Projects, entry.Names = slices.Clone(entry.Projects), maps.Clone(entry.Names)
	var projectIDs []int64
	for _, project := range names {
		chosenAs := project
		if p, err := s.env.findProject(ctx, project); err == nil {
			link, _ := s.db.Link(ctx, name, p.ID) // without one, no entry matches
			chosenAs, projectIDs = link.ChosenAs, append(projectIDs, p.ID)
		}
		i := slices.Index(entry.Projects, chosenAs)
		if i < 0 {
			return fmt.Errorf("the project %s is not shared with %s; `tacit remote` lists what is", project, name)
		}
		entry.Projects = slices.Delete(entry.Projects, i, i+1)
		delete(entry.Names, chosenAs)
	}
	if len(projectIDs) > 0 {
		if err := s.sendOwed(ctx, d, projectIDs...); err != nil {
			return err
		}
	}
	if err := s.save(ctx, name, &entry); err != nil {
		return err
	}
	s.env.printf("No longer sharing %s with %s.", oneLine(strings.Join(names, ", ")), oneLine(name))
	return nil
}

// lastSyncLimit keeps a server that is away from holding up its removal.
const lastSyncLimit = 15 * time.Second

// sendOwed sends the erasures and edits that some projects, or with none all, still owe a remote, and tells of those that it could not.
// New memories stay here, since the remote may be the wrong one.
func (s *sharing) sendOwed(ctx context.Context, d outbox.Destination, projectIDs ...int64) error {
	owed, err := d.Owed(ctx, s.db.Reader, projectIDs...)
	if err != nil || owed.String() == "" {
		return err
	}
	limited, cancel := context.WithTimeout(ctx, lastSyncLimit)
	defer cancel()
	results, err := s.sync(limited, remote.Syncer{OwedOnly: true, Projects: projectIDs}, d.Name)
	if err != nil && !errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	left, err := d.Owed(ctx, s.db.Reader, projectIDs...)
	switch {
	case err != nil:
		return err
	case left.String() != "":
		for _, result := range results {
			for _, problem := range result.Problems {
				s.env.warnf("%s: %s.", d.Name, oneLine(problem))
			}
		}
		s.env.warnf("%s did not get %s, and keeps what it had; to change that, add it again and repeat them", d.Name, left)
	case len(results) > 0 && results[0].Sent > 0:
		s.env.notef("Sent %s to %s first.", count(results[0].Sent, "change", "changes"), oneLine(d.Name))
	}
	return nil
}
