package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/privacy"
	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/internal/team/access"
)

// A vaultCommand is one project's vault, as the holder of the database sees it.
type vaultCommand struct {
	*env
	team        teamFlags
	projectName string
	asJSON      bool

	vault   *access.Vault
	owner   access.Principal
	project memory.Project
}

func newVaultCommand(a *env) *cobra.Command {
	v := &vaultCommand{env: a}
	command := &cobra.Command{
		Use:   "vault",
		Short: "List, add, reveal and delete the secrets that a server keeps",
		Long: `A server moves the credentials it finds in a memory to the project's vault, and leaves
[secret:name] in their place. These commands work on the server's database.`,
		Example: `  tacit vault list --project shop
  tacit vault reveal DB_PASSWORD --project shop`,
		Args: needArgs(0, 0),
		RunE: func(command *cobra.Command, _ []string) error { return command.Help() },
	}
	v.team.addDB(command)
	v.team.addOrg(command)
	v.team.addKeyFile(command)
	command.PersistentFlags().StringVar(&v.projectName, "project", "", "the project's `name` (default: that of this folder)")

	add := func(use, short, example string, run func(context.Context, []string) error) *cobra.Command {
		args := strings.Count(use, " ")
		sub := &cobra.Command{Use: use, Short: short, Example: "  " + example + " --project shop", Args: needArgs(args, args)}
		sub.RunE = func(sub *cobra.Command, args []string) error {
			if err := v.open(sub.Context(), sub.Name() == "put"); err != nil {
				return err
			}
			err := run(sub.Context(), args)
			if errors.Is(err, store.ErrNotFound) {
				return fmt.Errorf("%w; `tacit vault list` shows the names", err)
			}
			return err
		}
		command.AddCommand(sub)
		return sub
	}
	list := add("list", "List a project's secrets, without their values", "tacit vault list", v.list)
	add("put NAME", "Store the secret on stdin", "tacit vault put DB_PASSWORD < password.txt", v.put)
	add("reveal NAME", "Print a secret's value; this is logged", "tacit vault reveal DB_PASSWORD", v.reveal)
	add("delete NAME", "Delete a secret", "tacit vault delete DB_PASSWORD", v.delete)
	log := add("log", "Show who revealed which secret, newest first", "tacit vault log", v.log)
	for _, sub := range []*cobra.Command{list, log} {
		sub.Flags().BoolVar(&v.asJSON, "json", false, "print one JSON value")
	}
	return command
}

func (v *vaultCommand) open(ctx context.Context, create bool) error {
	service, owner, err := v.team.open(ctx, v.env)
	if err != nil {
		return err
	}
	v.owner = owner
	switch {
	case v.projectName == "":
		v.project, err = service.Store.FindProject(ctx, owner.OrgID, v.place())
		if errors.Is(err, store.ErrNotFound) {
			return usagef("this folder is none of the server's projects: name one with --project")
		}
	case create:
		v.project, err = service.EnsureProject(ctx, owner, v.projectName)
	default:
		v.project, err = service.Project(ctx, owner, access.Read, v.projectName)
	}
	if err == nil {
		v.vault, err = v.team.openVault(ctx, v.env, service.Store)
	}
	return err
}

func (v *vaultCommand) list(ctx context.Context, _ []string) error {
	secrets, err := v.vault.List(ctx, v.owner, v.project)
	if err != nil {
		return err
	}
	if err := v.vault.Check(ctx); err != nil {
		v.warnf("%v", err)
	}
	if v.asJSON {
		return v.printJSON(secrets)
	}
	rows := make([][]string, len(secrets))
	for i, secret := range secrets {
		rows[i] = []string{secret.Name, secret.Kind, secret.Hint, secret.UpdatedAt.Format(time.DateOnly), secret.UpdatedBy}
	}
	v.printTable([]string{"NAME", "KIND", "HINT", "UPDATED", "BY"}, rows)
	return nil
}

func (v *vaultCommand) put(ctx context.Context, args []string) error {
	value, err := v.readSecret("Value:", 2*access.MaxSecretBytes)
	if err != nil {
		return fmt.Errorf("read the secret: %w", err)
	}
	secret := privacy.Secret{Name: args[0], Value: strings.TrimRight(strings.TrimPrefix(string(value), "\uFEFF"), "\r\n")}
	if err := v.vault.Put(ctx, v.owner, v.project, secret); err != nil {
		return err
	}
	v.printf("Stored [secret:%s] in %s.", inert(secret.Name), inert(v.project.Name))
	return nil
}

func (v *vaultCommand) reveal(ctx context.Context, args []string) error {
	value, err := v.vault.Reveal(ctx, v.owner, v.project, args[0])
	if err != nil {
		return err
	}
	if isTerminal(v.stdout) {
		value = inert(value)
	}
	v.printf("%s", value)
	return nil
}

func (v *vaultCommand) delete(ctx context.Context, args []string) error {
	if err := v.vault.Delete(ctx, v.owner, v.project, args[0]); err != nil {
		return err
	}
	v.printf("Deleted %s from %s.", inert(args[0]), inert(v.project.Name))
	return nil
}

func (v *vaultCommand) log(ctx context.Context, _ []string) error {
	reveals, err := v.vault.Reveals(ctx, v.owner, v.project, 0)
	if err != nil {
		return err
	}
	if v.asJSON {
		return v.printJSON(reveals)
	}
	rows := make([][]string, len(reveals))
	for i, reveal := range reveals {
		rows[i] = []string{reveal.At.Format(time.RFC3339), reveal.Name, reveal.Actor, reveal.TokenID}
	}
	v.printTable([]string{"WHEN", "SECRET", "BY", "TOKEN"}, rows)
	return nil
}
