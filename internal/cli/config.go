package cli

import (
	"bytes"
	"encoding/json"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tacit/tacit/internal/config"
)

func newConfigCommand(a *env) *cobra.Command {
	command := &cobra.Command{
		Use:   "config",
		Short: "Show the effective settings and where each came from",
		Example: `  tacit config
  tacit config set privacy.onSecret redact`,
		Args: needArgs(0, 0),
	}
	asJSON := jsonFlag(command)
	command.RunE = func(*cobra.Command, []string) error { return showConfig(a, *asJSON) }
	command.AddCommand(&cobra.Command{
		Use:               "get KEY",
		Short:             "Print the value of one setting",
		Example:           "  tacit config get privacy.exclude",
		Args:              needArgs(1, 1),
		ValidArgsFunction: completeSetting,
		RunE:              func(_ *cobra.Command, args []string) error { return showSetting(a, args[0]) },
	}, &cobra.Command{
		Use:   "set KEY VALUE",
		Short: "Change a setting in config.json, keeping its comments; a list is replaced whole",
		Example: `  tacit config set autoCapture.mode markers
  tacit config set privacy.exclude "~/clients/acme,~/private"`,
		Args:              needArgs(2, 2),
		ValidArgsFunction: completeSetting,
		RunE: func(_ *cobra.Command, args []string) error {
			return changeSetting(a, args[0], func(paths config.Paths) error { return config.Set(paths, args[0], args[1]) })
		},
	}, &cobra.Command{
		Use:               "unset KEY",
		Short:             "Remove a setting from config.json",
		Example:           "  tacit config unset autoCapture.mode",
		Args:              needArgs(1, 1),
		ValidArgsFunction: completeSetting,
		RunE: func(_ *cobra.Command, args []string) error {
			return changeSetting(a, args[0], func(paths config.Paths) error { return config.Unset(paths, args[0]) })
		},
	}, &cobra.Command{
		Use:     "path",
		Short:   "Print where config.json is",
		Example: `  $EDITOR "$(tacit config path)"`,
		Args:    needArgs(0, 0),
		RunE: func(*cobra.Command, []string) error {
			paths, err := a.paths()
			if err == nil {
				a.printf("%s", paths.ConfigFile)
			}
			return err
		},
	})
	return command
}

func showConfig(a *env, asJSON bool) error {
	paths, err := a.paths()
	if err != nil {
		return err
	}
	settings, problems := config.Load(paths, a.place().Root)
	if asJSON {
		return a.printJSON(struct {
			Settings []config.Entry   `json:"settings"`
			Paths    config.Paths     `json:"paths"`
			Problems []config.Problem `json:"problems"`
		}{settings.Entries(), paths, append([]config.Problem{}, problems...)})
	}
	var rows [][]string
	for _, entry := range settings.Entries() {
		rows = append(rows, []string{entry.Key, tilde(paths, entry.Origin), showValue(entry.Value)})
	}
	a.printTable([]string{"SETTING", "FROM", "VALUE"}, rows)
	a.printf("\nSettings: %s\nData:     %s", tilde(paths, paths.ConfigFile), tilde(paths, paths.DataDir))
	for _, problem := range problems {
		a.warnf("%s", problem)
	}
	if settings.CaptureBlocked != "" {
		a.warnf("nothing is captured until this is mended")
	}
	return nil
}

func showSetting(a *env, key string) error {
	settings, err := a.settings()
	if err != nil {
		return err
	}
	entry, err := settings.Entry(key)
	if err == nil {
		a.printf("%s", inert(showValue(entry.Value)))
	}
	return err
}

// changeSetting makes a change and prints the value now in force, which another file may decide.
func changeSetting(a *env, key string, change func(config.Paths) error) error {
	paths, err := a.paths()
	if err != nil {
		return err
	}
	before, _ := config.Load(paths, a.place().Root)
	if err := change(paths); err != nil {
		return err
	}
	settings, err := a.settings()
	if entry, err := settings.Entry(key); err == nil {
		a.printf("%s = %s (%s)", key, inert(showValue(entry.Value)), inert(tilde(paths, entry.Origin)))
	}
	for _, folder := range before.Privacy.Exclude {
		if !settings.Excludes(folder) {
			a.warnf("%s is no longer excluded; privacy.exclude takes all its folders at once, with commas between", tilde(paths, folder))
		}
	}
	return err
}

func showValue(value json.RawMessage) string {
	var text string
	if json.Unmarshal(value, &text) == nil {
		return text
	}
	return string(bytes.ReplaceAll(value, []byte(`","`), []byte(`", "`)))
}

func completeSetting(_ *cobra.Command, args []string, _ string) ([]cobra.Completion, cobra.ShellCompDirective) {
	var keys []cobra.Completion
	if len(args) == 0 {
		for _, entry := range config.Default().Entries() {
			keys = append(keys, cobra.CompletionWithDesc(entry.Key, entry.Doc))
		}
	}
	return keys, cobra.ShellCompDirectiveNoFileComp
}

// tilde shortens a path in the home folder, for people to read.
func tilde(paths config.Paths, path string) string {
	if rest, ok := strings.CutPrefix(path, paths.Home+"/"); ok && paths.Home != "" {
		return "~/" + rest
	}
	return path
}
