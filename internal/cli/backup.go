package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tacit/tacit/internal/setup/backup"
	"github.com/tacit/tacit/internal/store"
)

func newBackupCommand(a *env) *cobra.Command {
	command := &cobra.Command{
		Use:   "backup FILE",
		Short: "Write the store, its keys and your settings to one file",
		Long: `Write the store as it is at one moment, with its keys and your settings, to a zip archive that only you can read.
Hooks and servers may keep running. An earlier backup in FILE is replaced; any other file is not.
The archive is not encrypted, and what you forget later stays in it.`,
		Example: "  tacit backup ~/backups/tacit.zip",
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
		manifest, err := backup.Write(command.Context(), files, args[0])
		if errors.Is(err, store.ErrCorrupt) {
			return fmt.Errorf("%w; `tacit doctor --fix` salvages it", err)
		}
		if err != nil {
			return err
		}
		if manifest.LacksVaultKey() {
			a.warnf("the vault's key is not in a file, so it is not in the backup: keep a copy of it")
		}
		if *asJSON {
			return a.printJSON(manifest)
		}
		with := ""
		if len(manifest.Includes) > 0 {
			with = ", with " + strings.Join(manifest.Includes, ", ")
		}
		a.printf("Wrote %s to %s%s.", totalsInWords(manifest.Totals), oneLine(args[0]), with)
		return nil
	}
	return command
}

func totalsInWords(t store.Totals) string {
	return count(t.Memories, "memory", "memories") + " and " + count(t.Sessions, "session", "sessions")
}

// noteSetAside tells whoever has erased text of the copies that erasing does not reach.
func (a *env) noteSetAside(db *store.Store) {
	if db.Path() == "" {
		return
	}
	for _, path := range backup.SetAside(db.Path()) {
		a.notef("%s was set aside earlier and may still hold the text; delete it when you no longer need it.", oneLine(path))
	}
}
