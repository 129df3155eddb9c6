package cli

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/tacit/tacit/internal/agent/claudecode"
	"github.com/tacit/tacit/internal/atomicfile"
	"github.com/tacit/tacit/internal/config"
	"github.com/tacit/tacit/internal/store"
)

func newInstallCommand(a *env) *cobra.Command {
	command := &cobra.Command{
		Use:   "install",
		Short: "Register Tacit with Claude Code, and import your history",
		Long: `Puts the binary in a stable place, registers the hooks and the MCP server with Claude Code,
and imports your earlier sessions. Claude Code's files are backed up, and keep everything else
that is in them. Run it again after an upgrade; otherwise a second run changes nothing.`,
		Example: `  tacit install
  tacit install --scope local --no-import
  tacit install --dry-run`,
		Args: needArgs(0, 0),
	}
	scopeName := scopeFlag(command, "user", "where to register: user (everywhere), local (you, in this repository) or project (everybody in it)")
	noImport := command.Flags().Bool("no-import", false, "do not import earlier sessions")
	dryRun := command.Flags().Bool("dry-run", false, "say what would change, and change nothing")
	command.RunE = func(command *cobra.Command, _ []string) error {
		scope, err := parseScope(*scopeName)
		if err != nil {
			return err
		}
		in, err := newInstaller(a, a.printf)
		if err != nil {
			return err
		}
		in.dryRun, in.noImport = *dryRun, *noImport
		return in.run(command.Context(), scope)
	}
	return command
}

func scopeFlag(command *cobra.Command, fallback, usage string) *string {
	name := command.Flags().String("scope", fallback, usage)
	_ = command.RegisterFlagCompletionFunc("scope", cobra.FixedCompletions([]string{"user", "local", "project"}, cobra.ShellCompDirectiveNoFileComp))
	return name
}

func parseScope(name string) (claudecode.Scope, error) {
	if scope := claudecode.Scope(name); slices.Contains(claudecode.Scopes(), scope) {
		return scope, nil
	}
	return "", usagef("unknown scope %q; choose user, local or project", name)
}

// An installer changes Claude Code's settings and says what it changed.
type installer struct {
	env      *env
	paths    config.Paths
	settings claudecode.Settings
	binary   stableBinary
	say      func(format string, args ...any)
	dryRun   bool
	noImport bool
	changed  bool
}

func newInstaller(a *env, say func(format string, args ...any)) (*installer, error) {
	paths, err := a.paths()
	if err != nil {
		return nil, err
	}
	binary, err := locateBinary(paths)
	if err != nil {
		return nil, err
	}
	settings := claudecode.Settings{ConfigDir: paths.ClaudeDir, ProjectDir: a.place().Root}
	return &installer{env: a, paths: paths, settings: settings, binary: binary, say: say}, nil
}

func (in *installer) run(ctx context.Context, scope claudecode.Scope) error {
	if err := in.register(ctx, scope); err != nil {
		return err
	}
	if err := in.carryOver(ctx); err != nil {
		return err
	}
	switch {
	case !in.changed:
		in.say("Tacit is already installed; nothing changed.")
	case in.dryRun:
		in.say("This was a dry run; nothing changed.")
	}
	if in.dryRun {
		return nil
	}
	if !in.noImport {
		if err := importHistory(ctx, in.env); err != nil {
			in.env.warnf("the hooks are in place, but your history is not all imported: %v; `tacit import` carries on", err)
		}
	}
	in.advise(scope)
	return nil
}

// register does the install proper. All that can refuse comes before the first change to Claude Code's files.
func (in *installer) register(ctx context.Context, scope claudecode.Scope) error {
	server := in.binary.path
	if scope == claudecode.ScopeProject {
		server = in.binary.portablePath()
	}
	edits, err := in.settings.Register(scope, in.binary.path, server)
	if err != nil {
		return fmt.Errorf("%w; nothing was changed, so mend the file and run this again", err)
	}
	if !in.dryRun {
		if err := in.markInstalled(ctx); err != nil {
			return err
		}
	}
	if err := in.placeBinary(scope); err != nil {
		return err
	}
	return in.apply(edits, scope, "Registered", "Would register", "in")
}

// markInstalled creates the store and, unless this is an upgrade, tells it that capture begins now.
func (in *installer) markInstalled(ctx context.Context) error {
	db, err := in.env.openStore(ctx)
	if err != nil || in.settings.Registered() {
		return err
	}
	return db.Write(ctx, func(tx *store.Tx) error { return tx.MarkInstalled(ctx, time.Now()) })
}

func (in *installer) placeBinary(scope claudecode.Scope) error {
	if in.binary.isCurrent() {
		return nil
	}
	registration, _ := in.settings.Inspect(scope)
	if in.binary.isForeign() && !slices.Contains(registration.Binaries, in.binary.path) {
		return fmt.Errorf("%s is another program; move it away, or set TACIT_HOME to install elsewhere", in.binary.path)
	}
	if !in.dryRun {
		if err := in.binary.replace(); err != nil {
			return fmt.Errorf("install the binary: %w", err)
		}
	}
	in.report("Installed", "Would install", "tacit %s as %s", version(), in.binary.path)
	return nil
}

// apply backs up and saves each file that has changed.
func (in *installer) apply(edits []claudecode.Edit, scope claudecode.Scope, did, would, preposition string) error {
	for _, edit := range edits {
		if !edit.File.Changed() {
			continue
		}
		backup := ""
		if !in.dryRun {
			var err error
			if backup, err = in.backUp(edit, scope); err != nil {
				return fmt.Errorf("back up %s: %w; it was not changed", edit.File.Path, err)
			}
			if err := edit.File.Save(0o600); err != nil {
				return err
			}
		}
		in.report(did, would, "the %s %s %s", edit.What, preposition, edit.File.Path)
		if backup != "" {
			in.say("  backup: %s", inert(backup))
		}
	}
	return nil
}

// backUp copies the file as it was, and returns where to. A repository gets no stray files: its backups go with the data.
func (in *installer) backUp(edit claudecode.Edit, scope claudecode.Scope) (string, error) {
	if edit.File.Original == nil {
		return "", nil
	}
	base := edit.File.Path
	if scope != claudecode.ScopeUser {
		base = filepath.Join(in.paths.DataDir, "settings-backups", filepath.Base(base))
	}
	path := base + ".tacit-" + time.Now().UTC().Format("20060102-150405.000") + ".bak"
	return path, atomicfile.Write(path, edit.File.Original, 0o600)
}

func (in *installer) report(did, would, format string, args ...any) {
	in.changed = true
	if in.dryRun {
		did = would
	}
	in.say("%s %s", did, inert(fmt.Sprintf(format, args...)))
}

// advise says what is left for the user to know or do.
func (in *installer) advise(scope claudecode.Scope) {
	in.say("\n%s", inert(in.binary.pathAdvice()))
	if os.Getenv("TACIT_HOME") != "" {
		in.say("TACIT_HOME is set: start Claude Code with it set too, or its hooks will use another store.")
	}
	switch scope {
	case claudecode.ScopeProject:
		in.say("Commit both files to share this set-up. The hooks do nothing for those who have not installed Tacit.")
	case claudecode.ScopeLocal:
		in.say("The settings file names your own folders: keep it out of git.")
	}
	if scope != claudecode.ScopeUser {
		in.say("The hooks run when Claude Code is started in %s itself, not in a folder below it.", inert(in.settings.ProjectDir))
	}
	if registration, err := in.settings.Inspect(scope); err == nil {
		for _, obstacle := range obstacles(registration) {
			in.env.warnf("%s. %s", obstacle.Message, obstacle.Remedy)
		}
	}
	in.say("Start a new Claude Code session and work as usual. `tacit list` shows what was kept; `tacit doctor` checks the set-up.")
}
