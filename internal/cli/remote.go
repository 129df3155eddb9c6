package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/tacit/tacit/internal/config"
	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/internal/team/outbox"
	"github.com/tacit/tacit/internal/team/remote"
)

func newRemoteCommand(a *env) *cobra.Command {
	command := newRemoteListCommand(a)
	command.Use, command.Aliases, command.Short = "remote", []string{"remotes"}, "Choose servers to share projects with"
	command.Example = `  tacit remote add team https://memory.example.com --key -
  tacit remote
  tacit remote send team`
	command.AddCommand(newRemoteAddCommand(a), newRemoteListCommand(a), newRemoteSendCommand(a), newRemoteRemoveCommand(a))
	return command
}

func newRemoteListCommand(a *env) *cobra.Command {
	command := &cobra.Command{
		Use: "list", Short: "List the remotes, with what each has still to get", Example: "  tacit remote list --json", Args: needArgs(0, 0),
	}
	asJSON := jsonFlag(command)
	command.RunE = func(command *cobra.Command, _ []string) error {
		settings, err := a.settings()
		if err != nil {
			return err
		}
		db, err := a.openStore(command.Context())
		if err != nil {
			return err
		}
		statuses, err := outbox.Statuses(command.Context(), db, outbox.Destinations(settings, os.Getenv))
		switch {
		case err != nil:
			return err
		case *asJSON:
			return a.printJSON(statuses)
		case len(statuses) == 0:
			a.notef("No remotes, so nothing is shared. `tacit remote add NAME URL` shares this project.")
			return nil
		}
		var rows [][]string
		for _, s := range statuses {
			rows = append(rows, []string{s.Name, string(s.Kind), s.URL, s.SharedProjects(), strconv.Itoa(s.Backlog), s.LastSync()})
		}
		a.printTable([]string{"REMOTE", "KIND", "URL", "PROJECTS", "UNSENT", "LAST SYNC"}, rows)
		for _, s := range statuses {
			if s.Withheld > 0 {
				a.notef("%s", outbox.WithheldNotice(oneLine(s.Name), s.Withheld))
			}
		}
		return nil
	}
	return command
}

func newRemoteSendCommand(a *env) *cobra.Command {
	command := &cobra.Command{
		Use:   "send NAME [ID...]",
		Short: "Send earlier and imported memories",
		Long: `What was stored before a project was shared, and what was imported, leaves only when you ask.
So does what you wrote or changed while you were not connected, or could only read.
This sends the memories with the given ids, or else all of your own in this project that are in use.`,
		Example: `  tacit remote send team
  tacit remote send team --all
  tacit remote send team 3f2a9c1b`,
		Args: needArgs(1, -1),
	}
	names := command.Flags().StringSlice("project", nil, "send this project's, by its `name`")
	all := command.Flags().Bool("all", false, "send those of every project that is shared with the remote")
	command.MarkFlagsMutuallyExclusive("project", "all")
	command.RunE = func(command *cobra.Command, args []string) error {
		ctx := command.Context()
		if len(args) > 1 && (*all || len(*names) > 0) {
			return usagef("give either ids or projects, not both")
		}
		s, err := openSharing(ctx, a, remote.Lock)
		if err != nil {
			return err
		}
		d, err := s.find(args[0])
		if err != nil {
			return err
		}
		wanted, err := s.wanted(ctx, d, args[1:], *names, *all)
		if err != nil {
			return err
		}
		if err := s.checkWritable(ctx, d, wanted); err != nil {
			return err
		}
		added := 0
		for projectID, ids := range wanted {
			n, err := outbox.Request(ctx, s.db, d, projectID, ids...)
			if added += n; err != nil {
				return err
			}
		}
		a.printf("Added %s to what %s is to get.", count(added, "memory", "memories"), oneLine(d.Name))
		results, err := s.sync(ctx, remote.Syncer{}, d.Name)
		printSynced(a, results)
		return err
	}
	return command
}

// checkWritable refuses to ask for what the key may not write. It syncs first if that may have changed.
func (s *sharing) checkWritable(ctx context.Context, d outbox.Destination, wanted map[int64][]string) error {
	readOnly := func() (bool, error) {
		links, err := s.db.RemoteLinks(ctx, d.Name)
		return slices.ContainsFunc(links, func(l store.Link) bool {
			_, isWanted := wanted[l.ProjectID]
			return isWanted && l.ReadOnly
		}), err
	}
	refused, err := readOnly()
	if err != nil || !refused {
		return err
	}
	if _, err := s.sync(ctx, remote.Syncer{}, d.Name); err != nil {
		return err
	}
	refused, err = readOnly()
	if err == nil && refused {
		err = fmt.Errorf("your key may not write the project on %s; ask the server's admin for a grant, and run this again", d.Name)
	}
	return err
}

// wanted returns the ids that were asked for by their project's id; a project with none is wanted whole.
func (s *sharing) wanted(ctx context.Context, d outbox.Destination, prefixes, names []string, all bool) (map[int64][]string, error) {
	links, err := s.db.RemoteLinks(ctx, d.Name)
	if err != nil {
		return nil, err
	}
	wanted := map[int64][]string{}
	want := func(p memory.Project, ids ...string) error {
		if !slices.ContainsFunc(links, func(l store.Link) bool { return l.ProjectID == p.ID }) {
			return fmt.Errorf("the project %s is not shared with %s; `tacit remote add` shares it", p.Name, d.Name)
		}
		wanted[p.ID] = append(wanted[p.ID], ids...)
		return nil
	}
	var projects []memory.Project
	switch {
	case all:
		for _, link := range links {
			wanted[link.ProjectID] = nil
		}
	case len(prefixes) == 0:
		projects, err = s.projects(ctx, names)
	}
	for _, p := range projects {
		err = errors.Join(err, want(p))
	}
	for _, prefix := range prefixes {
		m, _, findErr := s.env.findMemory(ctx, prefix)
		if findErr != nil {
			return nil, findErr
		}
		err = errors.Join(err, want(memory.Project{ID: m.ProjectID, Name: m.Project}, m.ID))
	}
	return wanted, err
}

// projects returns those of these names, or with none that of the working directory, which it creates if need be, as it does the personal one.
func (s *sharing) projects(ctx context.Context, names []string) ([]memory.Project, error) {
	if len(names) == 0 {
		here, err := s.ensureProject(ctx, s.env.place())
		return []memory.Project{here}, err
	}
	projects := make([]memory.Project, len(names))
	for i, name := range names {
		var err error
		if name == memory.PersonalProject {
			projects[i], err = s.ensureProject(ctx, memory.PersonalPlace())
		} else {
			projects[i], err = s.env.findProject(ctx, name)
		}
		if err != nil {
			return nil, err
		}
	}
	return projects, nil
}

func (s *sharing) ensureProject(ctx context.Context, place memory.Place) (p memory.Project, err error) {
	err = s.db.Write(ctx, func(tx *store.Tx) (err error) {
		p, err = tx.EnsureProject(ctx, memory.LocalOrg, place)
		return err
	})
	return p, err
}

// save writes a remote to the settings, or with nil removes it, and puts the result in force.
func (s *sharing) save(ctx context.Context, name string, entry *config.Remote) error {
	paths, err := s.env.paths()
	if err != nil {
		return err
	}
	if err := config.SaveRemote(paths, name, entry); err != nil {
		return err
	}
	return s.load(ctx)
}
