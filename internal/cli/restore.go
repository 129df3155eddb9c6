package cli

import (
	"github.com/spf13/cobra"

	"github.com/tacit/tacit/internal/setup/backup"
)

func newRestoreCommand(a *env) *cobra.Command {
	command := &cobra.Command{
		Use:   "restore FILE",
		Short: "Put a backup in the store's place, and set the present store aside",
		Long: `Replace the store and its keys with those of a file from tacit backup, or with a plain copy of tacit.db.
The present store is set aside first. What it knows to be forgotten stays forgotten, and revoked tokens
stay revoked. The backup's settings are used only if you have none. Hooks and servers may keep running.`,
		Example: "  tacit restore ~/backups/tacit.zip",
		Args:    needArgs(1, 1),
	}
	asJSON := jsonFlag(command)
	var team teamFlags
	team.addDB(command)
	team.addKeyFile(command)
	command.RunE = func(command *cobra.Command, args []string) error {
		files, err := team.backupFiles(a)
		if err != nil {
			return err
		}
		restored, err := backup.Restore(command.Context(), files, args[0])
		if err != nil {
			return err
		}
		if *asJSON {
			return a.printJSON(restored)
		}
		printRestored(a, restored)
		return nil
	}
	return command
}

func printRestored(a *env, r backup.Restored) {
	a.printf("Restored %s, as of %s.", totalsInWords(r.Totals), localTime(r.CreatedAt))
	if r.Forgotten > 0 {
		a.printf("Left out %s forgotten since.", count(r.Forgotten, "memory", "memories"))
	}
	if r.SetAside != "" {
		a.printf("The store that it replaced is in %s.", oneLine(r.SetAside))
	}
	if r.KeptSettings {
		a.printf("Your settings stay as they are; the backup's are its config.json.")
	}
	a.notef("`tacit import` adds the sessions since then, as far as their transcripts are still there.")
}
