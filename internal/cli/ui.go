package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"os"
	"os/exec"
	"runtime"
	"time"

	"github.com/spf13/cobra"

	"github.com/tacit/tacit/internal/agent/registry"
	"github.com/tacit/tacit/internal/config"
	"github.com/tacit/tacit/internal/doctor"
	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/project"
	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/internal/team/access"
	"github.com/tacit/tacit/internal/web"
)

func newUICommand(a *env) *cobra.Command {
	command := &cobra.Command{
		Use:   "ui",
		Short: "Open the dashboard, to see and correct what is remembered",
		Long: `Serves the dashboard on this machine, prints a link that signs one browser in, and opens it.
Press Enter for another link, and Ctrl-C to stop. For a team, use "tacit serve".`,
		Example: `  tacit ui
  tacit ui --no-open --addr 127.0.0.1:7070`,
		Args: needArgs(0, 0),
	}
	var flags uiFlags
	flags.add(command)
	command.RunE = func(command *cobra.Command, _ []string) error {
		ctx := command.Context()
		db, err := a.openStore(ctx)
		if err != nil {
			return err
		}
		current, err := a.currentProject(ctx)
		if err != nil && !errors.Is(err, store.ErrNotFound) {
			return err
		}
		paths, err := a.paths()
		if err != nil {
			return err
		}
		checks, err := healthChecks(a)
		if err != nil {
			return err
		}
		return flags.serve(ctx, a, db, current.Name, web.Options{
			DataDir:   paths.DataDir,
			Agents:    registry.Agents(paths),
			Workspace: workspaces(paths, current, a.place().Root),
			Health:    func(ctx context.Context) doctor.Report { return doctor.Run(ctx, checks, false) },
		})
	}
	return command
}

// sharedDashboard is the dashboard of `tacit serve`. It has no worktrees: a project's paths are those of other machines.
func sharedDashboard(a *env, service *access.Service, vault *access.Vault, settings config.Config, log *slog.Logger) http.Handler {
	checks := []doctor.Check{
		doctor.Probe("database", "it takes writes", service.Store.CheckWritable),
		doctor.Probe("vault", "its key opens the secrets", vault.Check),
	}
	dashboard := web.NewShared(service, vault, web.Options{
		Workspace: func(memory.Project) web.Workspace { return web.Workspace{Settings: settings} },
		Health:    func(ctx context.Context) doctor.Report { return doctor.Run(ctx, checks, false) },
		Log:       log,
	})
	a.onExit(dashboard.Close)
	return dashboard
}

// workspaces finds a project's worktree: the one at hand for the current project, and else the first that still exists.
func workspaces(paths config.Paths, current memory.Project, currentRoot string) func(memory.Project) web.Workspace {
	return func(p memory.Project) web.Workspace {
		var w web.Workspace
		if p.ID == current.ID && p.ID != 0 {
			w.Root = currentRoot
		}
		if folders := project.Folders(p); w.Root == "" && len(folders) > 0 {
			w.Root = folders[0]
		}
		if w.Root != "" {
			w.Branch = project.Branch(w.Root)
		}
		w.Settings, _ = config.Load(paths, w.Root) // the overview shows the problems, as doctor finds them
		return w
	}
}

// uiFlags are those of the commands that serve a local dashboard.
type uiFlags struct {
	addr   string
	noOpen bool
}

func (f *uiFlags) add(command *cobra.Command) {
	command.Flags().StringVar(&f.addr, "addr", "127.0.0.1:0", "the dashboard's loopback `HOST:PORT`; port 0 takes a free one")
	command.Flags().BoolVar(&f.noOpen, "no-open", false, "print the dashboard's link without opening a browser")
}

// serve shows a store, starting at the named project, until ctx ends.
func (f *uiFlags) serve(ctx context.Context, a *env, db *store.Store, projectName string, options web.Options) error {
	if !web.IsLoopback(f.addr) {
		return usagef("--addr must be a loopback address such as 127.0.0.1:7070; `tacit serve` shares the dashboard with others")
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", f.addr)
	if err != nil {
		return fmt.Errorf("%w; choose another --addr", err)
	}
	options.Log = slog.New(slog.NewTextHandler(a.stderr, nil))
	dashboard := web.NewLocal(db, options)
	defer dashboard.Close()
	server := &http.Server{Handler: dashboard, ReadHeaderTimeout: 10 * time.Second}
	defer server.Close()
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()

	printLink := func() string {
		link := "http://" + listener.Addr().String() + dashboard.Link(projectName)
		a.printf("%s", link)
		return link
	}
	link := printLink()
	a.notef("The link signs one browser in, within five minutes. Press Enter for another, and Ctrl-C to stop.")
	if !f.noOpen && openBrowser(link) != nil {
		a.notef("No browser could be started: open the link yourself.")
	}
	entered := make(chan struct{})
	go func() { // reading cannot be interrupted, so this ends with the process
		for lines := bufio.NewScanner(a.stdin); lines.Scan(); {
			entered <- struct{}{}
		}
	}()
	for {
		select {
		case <-entered:
			printLink()
		case err := <-failed:
			return err
		case <-ctx.Done():
			grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Second)
			defer cancel()
			_ = server.Shutdown(grace) // a browser's spare connections may outlast it
			return nil
		}
	}
}

func openBrowser(link string) error {
	var command *exec.Cmd
	switch {
	case runtime.GOOS == "darwin":
		command = exec.Command("open", link)
	case runtime.GOOS == "windows":
		command = exec.Command("rundll32", "url.dll,FileProtocolHandler", link)
	case os.Getenv("DISPLAY")+os.Getenv("WAYLAND_DISPLAY")+os.Getenv("BROWSER") == "":
		return errors.New("no display") // xdg-open would spend the link on a text browser
	default:
		command = exec.Command("xdg-open", link)
	}
	if err := command.Start(); err != nil {
		return err
	}
	go command.Wait() //nolint:errcheck // the link is printed, whatever becomes of the browser
	return nil
}
