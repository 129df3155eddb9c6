package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/tacit/tacit/internal/agent/claudecode"
	"github.com/tacit/tacit/internal/store"
)

func newUninstallCommand(a *env) *cobra.Command {
	command := &cobra.Command{
		Use:   "uninstall",
		Short: "Take Tacit out of Claude Code's settings, keeping the memories",
		Example: `  tacit uninstall
  tacit uninstall --scope project`,
		Args: needArgs(0, 0),
	}
	scopeName := scopeFlag(command, "", "only this scope: user, local or project (default: all three)")
	dryRun := command.Flags().Bool("dry-run", false, "say what would change, and change nothing")
	command.RunE = func(command *cobra.Command, _ []string) error {
		scopes := claudecode.Scopes()
		if *scopeName != "" {
			scope, err := parseScope(*scopeName)
			if err != nil {
				return err
			}
			scopes = []claudecode.Scope{scope}
		}
		in, err := newInstaller(a, a.printf)
		if err != nil {
			return err
		}
		in.dryRun = *dryRun
		return in.uninstall(command.Context(), scopes)
	}
	return command
}

// uninstall goes on past a scope that it cannot change, and reports it at the end.
func (in *installer) uninstall(ctx context.Context, scopes []claudecode.Scope) error {
	var failures []error
	for _, scope := range scopes {
		if in.settings.SharesUserFile(scope) {
			continue
		}
		edits, err := in.settings.Unregister(scope)
		if err == nil {
			err = in.apply(edits, scope, "Removed", "Would remove", "from")
		}
		if err != nil {
			failures = append(failures, fmt.Errorf("%s scope: %w; mend the file and run this again", scope, err))
		}
		if registration, _ := in.settings.Inspect(scope); registration.Plugin {
			in.say("The plugin is still enabled; remove it with `claude plugin uninstall tacit`.")
		}
	}
	if in.changed && !in.dryRun && !in.settings.Registered() {
		if err := in.markUninstalled(ctx); err != nil {
			in.env.warnf("could not note the uninstall in the store: %v", err)
		}
	}
	switch {
	case len(failures) > 0:
		return errors.Join(failures...)
	case !in.changed:
		in.say("Tacit is not in these settings; nothing changed.")
	case !in.dryRun:
		in.say("Your memories stay in %s, and the binary at %s. Delete them to remove Tacit altogether.", inert(in.paths.DataDir), inert(in.binary.path))
	}
	return nil
}

// markUninstalled keeps doctor from undoing the uninstall, or catching up with what follows it.
func (in *installer) markUninstalled(ctx context.Context) error {
	if _, err := os.Stat(in.paths.Database); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	db, err := in.env.openStore(ctx)
	if err != nil {
		return err
	}
	return db.Write(ctx, func(tx *store.Tx) error { return tx.SetMetaTime(ctx, store.MetaUninstalledAt, time.Now()) })
}
