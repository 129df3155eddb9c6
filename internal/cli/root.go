// Package cli is the tacit command: a file per command, and the wiring of the services behind them.
//
// [Main] is the only way in. Each command is built by a newXxxCommand function that
// takes the [env], which has the standard streams, the settings and the store.
// Results go to stdout; notes, prompts and errors go to stderr.
package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/tacit/tacit/internal/hook"
)

// Main runs the command line and returns its exit status.
func Main() int {
	// A hook skips the command-line machinery: it must be quick, and exit 0 whatever its flags.
	if len(os.Args) > 1 && os.Args[1] == "hook" && !asksForHelp(os.Args[2:]) {
		hook.Run(os.Args[2:], os.Stdin, os.Stdout)
		return 0
	}
	a := &env{stdin: os.Stdin, stdout: os.Stdout, stderr: os.Stderr}

	// The first interrupt asks the command to finish; a second one ends the process.
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop)

	defer a.close()
	command, err := newRootCommand(a).ExecuteContextC(ctx)
	switch {
	case err == nil:
		return 0
	case errors.Is(err, errReported):
	case errors.Is(err, context.Canceled):
		a.notef("tacit: interrupted")
	default:
		a.notef("tacit: %s", inert(err.Error()))
		if !a.running || errors.As(err, new(usageError)) {
			a.notef("Run '%s --help' for usage and examples.", command.CommandPath())
		}
	}
	return 1
}

func newRootCommand(a *env) *cobra.Command {
	root := &cobra.Command{
		Use:   "tacit",
		Short: "Automatic memory for coding agents",
		Long: `Tacit is automatic memory for coding agents. It keeps the decisions, fixes and learnings
of your sessions, keeps secrets out, and hands the right memory back when it bears on the work.`,
		Example: `  tacit install
  tacit search "why postgres"`,
		Version:          version(),
		SilenceErrors:    true,
		SilenceUsage:     true,
		PersistentPreRun: func(*cobra.Command, []string) { a.running = true },
	}
	root.SetIn(a.stdin)
	root.SetOut(a.stdout)
	root.SetErr(a.stderr)
	root.SetVersionTemplate("tacit {{.Version}}\n")
	cobra.EnableCommandSorting = false

	addGroup(root, "Set up",
		newDemoCommand(a),
		newInstallCommand(a),
		newUninstallCommand(a),
		newPauseCommand(a),
		newResumeCommand(a),
		newDoctorCommand(a),
		newConfigCommand(a),
	)

	addGroup(root, "Memories",
		newSearchCommand(a),
		newListCommand(a),
		newShowCommand(a),
		newRememberCommand(a),
		newEditCommand(a),
		newForgetCommand(a),
		newReviewCommand(a),
		newExplainCommand(a),
	)

	addGroup(root, "Sessions and data",
		newImportCommand(a),
		newDistillCommand(a),
		newRecapCommand(a),
		newSessionsCommand(a),
		newSessionCommand(a),
		newProjectCommand(a),
		newExportCommand(a),
		newScrubCommand(a),
		newBackupCommand(a),
		newRestoreCommand(a),
	)

	addGroup(root, "Serve and share",
		newMCPCommand(a),
		newServeCommand(a),
		newUICommand(a),
		newRemoteCommand(a),
		newSyncCommand(a),
		newTokenCommand(a),
		newVaultCommand(a),
	)

	root.AddCommand(newHookCommand(a), newUpkeepCommand(a), newVersionCommand(a), newCompletionCommand(a))
	root.SetHelpCommand(newHelpCommand(root))
	return root
}

// newHelpCommand stands in for cobra's, which answers a mistyped name with the whole usage and exit status 0.
func newHelpCommand(root *cobra.Command) *cobra.Command {
	return &cobra.Command{
		Use:     "help [COMMAND]",
		Short:   "Show a command's help",
		Example: "  tacit help remote add",
		RunE: func(_ *cobra.Command, args []string) error {
			command, _, err := root.Find(args)
			if err != nil {
				return err
			}
			command.InitDefaultHelpFlag()
			return command.Help()
		},
	}
}

func addGroup(root *cobra.Command, title string, commands ...*cobra.Command) {
	root.AddGroup(&cobra.Group{ID: title, Title: title + ":"})
	for _, command := range commands {
		command.GroupID = title
		root.AddCommand(command)
	}
}

// errReported makes a command exit 1 without another word, after it has said what is wrong.
var errReported = errors.New("already reported")

// A usageError is a mistake in the command line, so it is followed by a pointer to the help.
type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// needArgs accepts from least to most arguments (most < 0: any number), and otherwise shows the command's form.
func needArgs(least, most int) cobra.PositionalArgs {
	return func(command *cobra.Command, args []string) error {
		switch {
		case len(args) < least:
			return usagef("missing argument; the form is: %s", command.UseLine())
		case most >= 0 && len(args) > most:
			return usagef("unexpected argument %q; the form is: %s", args[most], command.UseLine())
		}
		return nil
	}
}
