package cli

import (
	"slices"

	"github.com/spf13/cobra"

	"github.com/tacit/tacit/internal/agent"
	"github.com/tacit/tacit/internal/agent/registry"
	"github.com/tacit/tacit/internal/setup"
)

func newInstallCommand(a *env) *cobra.Command {
	command := &cobra.Command{
		Use:   "install",
		Short: "Register Tacit with your agents, and import your history",
		Long: `Puts the binary in a stable place, registers the hooks and the MCP server with the agents on this
machine, and imports your earlier sessions. Their files are backed up, and keep everything else
that is in them. Run it again after an upgrade; otherwise a second run changes nothing.`,
		Example: `  tacit install
  tacit install --scope local --no-import
  tacit install --dry-run`,
		Args: needArgs(0, 0),
	}
	parseOptions := setupFlags(command, "register with this agent, even if it is not found (default: those found)",
		agent.ScopeUser, "where to register: user (everywhere), local (you, in this repository) or project (everybody in it)")
	noImport := command.Flags().Bool("no-import", false, "do not import earlier sessions")
	command.Flags().Bool(allowFlag, false, "let the agent search and read memories without asking each time (default: ask now)")
	command.RunE = func(command *cobra.Command, _ []string) error {
		options, err := parseOptions()
		if err != nil {
			return err
		}
		s, err := newSetup(a, printChange(a.printf, options.DryRun))
		if err != nil {
			return err
		}
		result, err := s.Install(command.Context(), options)
		printRemarks(a, result)
		switch {
		case err != nil:
			printAdvice(a, result) // of the agents that it did register with
			return err
		case !result.Changed:
			a.printf("Tacit is already installed; nothing changed.")
		case options.DryRun:
			a.printf("This was a dry run; nothing changed.")
		}
		if err := offerAllowing(command, a, s, options, result); err != nil || options.DryRun {
			return err
		}
		if !*noImport {
			if err := importHistory(command.Context(), a, result.Agents); err != nil {
				a.warnf("the hooks are in place, but your history is not all imported: %v; `tacit import` carries on", err)
			}
		}
		a.printf("")
		printAdvice(a, result)
		return offerDistilling(command.Context(), a)
	}
	return command
}

// setupFlags adds the flags that install and uninstall share, and returns the function that reads them.
func setupFlags(command *cobra.Command, agentUsage string, defaultScope agent.Scope, scopeUsage string) func() (setup.Options, error) {
	agents := command.Flags().StringSlice("agent", nil, agentUsage)
	scopeName := command.Flags().String("scope", string(defaultScope), scopeUsage)
	dryRun := command.Flags().Bool("dry-run", false, "say what would change, and change nothing")
	_ = command.RegisterFlagCompletionFunc("scope", cobra.FixedCompletions([]string{"user", "local", "project"}, cobra.ShellCompDirectiveNoFileComp))
	return func() (setup.Options, error) {
		scope := agent.Scope(*scopeName)
		if scope != defaultScope && !slices.Contains(agent.Scopes(), scope) {
			return setup.Options{}, usagef("unknown scope %q; choose user, local or project", scope)
		}
		return setup.Options{Agents: *agents, Scope: scope, DryRun: *dryRun}, nil
	}
}

func newSetup(a *env, onChange func(setup.Change)) (*setup.Setup, error) {
	paths, err := a.paths()
	if err != nil {
		return nil, err
	}
	root := a.place().Root
	return &setup.Setup{
		Paths: paths, ProjectDir: root, Version: version(), Installers: registry.Installers(paths, root), OnChange: onChange,
	}, nil
}

func printChange(printf func(format string, args ...any), dryRun bool) func(setup.Change) {
	return func(change setup.Change) {
		var did, would, object string
		switch change.Action {
		case setup.InstalledBinary:
			did, would, object = "Installed", "Would install", change.What+" as"
		case setup.Registered:
			did, would, object = "Registered", "Would register", "the "+change.What+" in"
		case setup.Removed:
			did, would, object = "Removed", "Would remove", "the "+change.What+" from"
		}
		if dryRun {
			did = would
		}
		printf("%s %s %s", did, object, inert(change.Path))
		if change.Backup != "" {
			printf("  backup: %s", inert(change.Backup))
		}
	}
}

func printRemarks(a *env, result setup.Result) {
	for _, note := range result.Notes {
		a.printf("%s", inert(note))
	}
	for _, warning := range result.Warnings {
		a.warnf("%s", warning)
	}
}

func printAdvice(a *env, result setup.Result) {
	for _, advice := range result.Advice {
		a.printf("%s", inert(advice))
	}
}
