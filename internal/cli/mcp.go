package cli

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/tacit/tacit/internal/agent/registry"
	"github.com/tacit/tacit/internal/mcp"
	"github.com/tacit/tacit/internal/project"
)

func newMCPCommand(a *env) *cobra.Command {
	command := &cobra.Command{
		Use:   "mcp",
		Short: "Offer the memories to an agent, as an MCP server on stdin and stdout",
		Example: `  tacit mcp
  tacit mcp --dir ~/src/shop`,
		Args: needArgs(0, 0),
	}
	dir := command.Flags().String("dir", "", "the `folder` whose project is the current one (default: the one that the agent names, or the working directory)")
	command.RunE = func(command *cobra.Command, _ []string) error {
		if info, err := os.Stat(cmp.Or(*dir, ".")); err != nil || !info.IsDir() {
			return usagef("--dir %q is not a folder; give its full path, without ~ or variables", *dir)
		}
		return serveMCP(command.Context(), a, project.Resolve(cmp.Or(*dir, registry.ProjectDir(), ".")))
	}
	return command
}

func serveMCP(ctx context.Context, a *env, dir string) error {
	local, err := a.app(ctx)
	if err != nil {
		return err
	}
	place := project.Locate(dir)
	caller := local.LocalCaller(place)
	caller.Person, caller.InSession = false, true
	server := mcp.NewServer(mcp.Access{
		App: local, Place: place, Actor: "agent", Caller: caller,
		// The server outlives changes of the settings, so it asks at each call.
		Permit: func(_ context.Context, write bool) error { return local.Permit(place.Root, dir, write) },
	}, version())
	if err := server.Run(ctx, mcp.Stdio{}); err != nil && !errors.Is(err, io.EOF) && ctx.Err() == nil {
		return err
	}
	return nil
}
