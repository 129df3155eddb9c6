package cli

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/tacit/tacit/internal/config"
	"github.com/tacit/tacit/internal/mcp"
	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/privacy"
	"github.com/tacit/tacit/internal/project"
	"github.com/tacit/tacit/internal/store"
)

func newMCPCommand(a *env) *cobra.Command {
	command := &cobra.Command{
		Use:   "mcp",
		Short: "Offer the memories to an agent, as an MCP server on stdin and stdout",
		Example: `  tacit mcp
  tacit mcp --dir ~/src/shop`,
		Args: needArgs(0, 0),
	}
	dir := command.Flags().String("dir", "", "the `folder` whose project is the current one (default: $CLAUDE_PROJECT_DIR, or the working directory)")
	command.RunE = func(command *cobra.Command, _ []string) error {
		if info, err := os.Stat(cmp.Or(*dir, ".")); err != nil || !info.IsDir() {
			return usagef("--dir %q is not a folder; give its full path, without ~ or variables", *dir)
		}
		return serveMCP(command.Context(), a, project.Resolve(cmp.Or(*dir, os.Getenv("CLAUDE_PROJECT_DIR"), ".")))
	}
	return command
}

func serveMCP(ctx context.Context, a *env, dir string) error {
	paths, err := a.paths()
	if err != nil {
		return err
	}
	db, err := a.openStore(ctx)
	if err != nil {
		return err
	}
	agent := localAgent{db: db, paths: paths, dir: dir, place: project.Locate(dir), sessionID: os.Getenv("CLAUDE_CODE_SESSION_ID")}
	server := mcp.NewServer(mcp.Access{Store: db, Place: agent.place, Actor: "agent", Permit: agent.permit, Admit: agent.admit}, version())
	if err := server.Run(ctx, mcp.Stdio{}); err != nil && !errors.Is(err, io.EOF) && ctx.Err() == nil {
		return err
	}
	return nil
}

// A localAgent is the client of `tacit mcp`. It outlives changes of settings and branch, so it reads both at each call.
type localAgent struct {
	db        *store.Store
	paths     config.Paths
	dir       string
	place     memory.Place
	sessionID string
}

func (l localAgent) permit(_ context.Context, write bool) error {
	settings, _ := config.Load(l.paths, l.place.Root)
	switch {
	case settings.Disabled:
		return errors.New("memory is off in this session (TACIT_DISABLE)")
	case settings.Excludes(l.dir):
		return errors.New("memory is off in this folder (privacy.exclude)")
	case write && settings.CaptureBlocked != "":
		return errors.New("nothing is kept until the settings are mended; `tacit doctor` says how")
	}
	return nil
}

// admit holds what the agent remembers to the rules of the session that it is in.
func (l localAgent) admit(ctx context.Context, p memory.Project, m *memory.Memory) error {
	if err := l.maskPrivate(ctx, p, m); err != nil {
		return err
	}
	if m.Branch != "" {
		m.Branch = project.Branch(l.dir)
	}
	// After /clear the server still has the id of the session before, which has ended by then.
	session, err := l.db.SessionRecord(ctx, l.sessionID)
	if errors.Is(err, store.ErrNotFound) || err == nil && session.State != store.SessionOpen {
		return nil
	}
	if err != nil {
		return err
	}
	m.SourceRef = session.ID
	turns, err := l.db.RecentTurns(ctx, session.ID, 1)
	if len(turns) > 0 && turns[0].Stage == store.TurnSkipped {
		return memory.InvalidError("not kept: the user asked for this turn to be skipped")
	}
	return err
}

// maskPrivate masks what the user has marked private in this project's sessions, which the agent may well repeat.
func (l localAgent) maskPrivate(ctx context.Context, p memory.Project, m *memory.Memory) error {
	known, err := l.db.PrivateTokens(ctx, p.ID, "")
	if err != nil {
		return err
	}
	if session, err := l.db.SessionRecord(ctx, l.sessionID); err == nil && session.ProjectID != p.ID {
		own, err := l.db.PrivateTokens(ctx, session.ProjectID, session.ID)
		if err != nil {
			return err
		}
		known = append(known, own...)
	}
	if len(known) == 0 {
		return nil
	}
	key, err := privateKey(filepath.Join(l.paths.DataDir, privateKeyFile))
	if err == nil {
		*m = privacy.NewScrubber(key, known).Memory(*m).Value()
	}
	return err
}
