package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/url"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tacit/tacit/internal/config"
	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/retain"
	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/internal/team/outbox"
	"github.com/tacit/tacit/internal/team/remote"
)

type remoteAddFlags struct {
	kind, key, keyEnv, as       string
	projects                    []string
	all, approvedOnly, sessions bool

	given func(flag string) bool
}

func newRemoteAddCommand(a *env) *cobra.Command {
	command := &cobra.Command{
		Use:   "add NAME URL",
		Short: "Share this project with a server",
		Long: `Shares what this project's sessions yield from now on; 'tacit remote send' sends what came before.
With a Tacit server, your teammates' memories come back. Run it again with the same name and URL
to share another project, to change the key or an option, or to get back the team's memories
that you erased only here. It fails, and saves nothing, if a Tacit server refuses the key.`,
		Example: `  tacit remote add team https://memory.example.com --key -
  tacit remote add team https://memory.example.com --project api --approved-only
  tacit remote add old http://127.0.0.1:8000 --kind mcp-memory --key-env MCP_API_KEY --all`,
		Args: needArgs(2, 2),
	}
	flags := command.Flags()
	f := remoteAddFlags{given: flags.Changed}
	flags.StringVar(&f.kind, "kind", string(config.RemoteTacit), "the server's `protocol`: tacit, mcp-memory or zekra")
	flags.StringVar(&f.key, "key", "", "the `token` or API key, which is kept in config.json; - reads it from stdin")
	flags.StringVar(&f.keyEnv, "key-env", "", "the environment `variable` to read the key from at each sync")
	flags.StringSliceVar(&f.projects, "project", nil, "share this project instead, by its `name`")
	flags.BoolVar(&f.all, "all", false, "share every project, also those yet to come, but not your personal memories")
	flags.StringVar(&f.as, "as", "", "the project's `name` on the server, or its Zekra namespace, if not its own")
	flags.BoolVar(&f.approvedOnly, "approved-only", false, "share only what you wrote, edited or approved")
	flags.BoolVar(&f.sessions, "sessions", false, "also send the sessions' events (kind tacit)")
	command.MarkFlagsMutuallyExclusive("key", "key-env")
	command.MarkFlagsMutuallyExclusive("all", "project")
	command.MarkFlagsMutuallyExclusive("all", "as")
	_ = command.RegisterFlagCompletionFunc("kind", cobra.FixedCompletions([]string{"tacit", "mcp-memory", "zekra"}, cobra.ShellCompDirectiveNoFileComp))
	command.RunE = func(command *cobra.Command, args []string) error {
		return addRemote(command.Context(), a, args[0], strings.TrimRight(args[1], "/"), f)
	}
	return command
}

func addRemote(ctx context.Context, a *env, name, address string, f remoteAddFlags) error {
	if err := config.CheckRemoteName(name); err != nil {
		return usageError{err}
	}
	if f.key == "-" {
		const longestKey = 16 << 10
		key, err := a.readSecret("Key:", longestKey)
		if err != nil {
			return err
		}
		if f.key = strings.TrimSpace(strings.TrimPrefix(string(key), "\uFEFF")); f.key == "" {
			return usagef("no key came on stdin")
		}
	}
	s, err := openSharing(ctx, a, remote.Lock)
	if err != nil {
		return err
	}
	entry, err := f.applyTo(a.loaded.Remotes[name], address)
	if err != nil {
		return usageError{err}
	}
	if _, err := s.find(name); err != nil { // one of this name may have been deleted from the file by hand
		if err := s.db.Write(ctx, func(tx *store.Tx) error { return tx.DeleteRemote(ctx, name) }); err != nil {
			return err
		}
	}
	if err := checkKey(ctx, name, entry); err != nil {
		return err
	}
	shared, err := f.choose(ctx, s, name, &entry)
	if err != nil {
		return err
	}
	if err := s.save(ctx, name, &entry); err != nil {
		return err
	}
	a.printf("Sharing %s with %s (%s at %s).", oneLine(shared), name, entry.Kind, oneLine(entry.URL))
	a.printf("Earlier and imported memories stay here until you run `tacit remote send %s%s`.", name, inert(f.selection()))
	if parsed, _ := url.Parse(entry.URL); parsed.Scheme == "http" && parsed.Hostname() != "localhost" && !net.ParseIP(parsed.Hostname()).IsLoopback() {
		a.warnf("the key and the memories will cross the network in the clear; use https:// if you can")
	}
	if entry.Kind != config.RemoteTacit {
		return nil
	}
	if err := f.refetchDropped(ctx, s, name); err != nil {
		return err
	}
	results, err := s.sync(ctx, remote.Syncer{}, name)
	printSynced(a, results)
	return err
}

// selection returns the flags that choose the same projects for another command.
func (f remoteAddFlags) selection() string {
	if f.all {
		return " --all"
	}
	var flags strings.Builder
	for _, name := range f.projects {
		fmt.Fprintf(&flags, " --project %q", name)
	}
	return flags.String()
}

// checkKey fails if a Tacit server refuses the key. One that is away is no reason to fail: the remote then syncs later.
func checkKey(ctx context.Context, name string, entry config.Remote) error {
	d := outbox.Destinations(config.Config{Remotes: map[string]config.Remote{name: entry}}, os.Getenv)[0]
	if d.Kind != config.RemoteTacit || d.Key == "" || !remote.RefusesKey(ctx, d) {
		return nil
	}
	return errors.New("the server refuses this token, which is unknown or revoked, so nothing was saved; check it, or ask the server's admin for a new one")
}

// refetchDropped has the team's memories come back that were erased only here, in the projects that are being shared.
func (f remoteAddFlags) refetchDropped(ctx context.Context, s *sharing, name string) error {
	links, err := s.db.RemoteLinks(ctx, name)
	if err != nil {
		return err
	}
	if !f.all {
		projects, err := s.projects(ctx, f.projects)
		if err != nil {
			return err
		}
		links = slices.DeleteFunc(links, func(l store.Link) bool {
			return !slices.ContainsFunc(projects, func(p memory.Project) bool { return p.ID == l.ProjectID })
		})
	}
	return s.db.Write(ctx, func(tx *store.Tx) error {
		for _, link := range links {
			link.Refetch = true
			if err := tx.PutLink(ctx, link); err != nil {
				return err
			}
		}
		return nil
	})
}

// applyTo lays the flags that were given over a remote. A key is never carried over to another address.
func (f remoteAddFlags) applyTo(r config.Remote, address string) (config.Remote, error) {
	switch {
	case f.given("key") || f.given("key-env"):
		r.Key, r.KeyEnv = strings.TrimSpace(f.key), f.keyEnv
	case r.Key+r.KeyEnv != "" && strings.TrimRight(r.URL, "/") != address:
		return r, fmt.Errorf("this remote's key is for %s; give --key or --key-env for the new URL", r.URL)
	}
	if r.URL = address; f.given("kind") || r.Kind == "" {
		r.Kind = config.RemoteKind(f.kind)
	}
	if f.given("approved-only") {
		r.ApprovedOnly = f.approvedOnly
	}
	if f.given("sessions") {
		r.Sessions = f.sessions
	}
	return r, r.Check()
}

// choose adds the projects to a remote's, and says which they are.
func (f remoteAddFlags) choose(ctx context.Context, s *sharing, name string, r *config.Remote) (string, error) {
	add := func(entry string) {
		if !slices.Contains(r.Projects, entry) {
			r.Projects = append(r.Projects, entry)
		}
	}
	if f.all {
		add(config.AllProjects)
		return "every project", nil
	}
	if f.as != "" && len(f.projects) > 1 {
		return "", usagef("--as names one project")
	}
	projects, err := s.projects(ctx, f.projects)
	if err != nil {
		return "", err
	}
	var names []string
	for _, p := range projects {
		link, _ := s.db.Link(ctx, name, p.ID) // there is one if it is shared already, perhaps under an earlier name
		entry := cmp.Or(link.ChosenAs, p.Name)
		add(entry)
		if names = append(names, p.Name); f.as == "" {
			continue
		}
		if r.Names == nil {
			r.Names = map[string]string{}
		}
		if r.Names[entry], err = retain.ProjectName(f.as); err != nil {
			return "", err
		}
	}
	return strings.Join(names, ", "), nil
}
