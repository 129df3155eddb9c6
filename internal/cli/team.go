package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tacit/tacit/internal/setup/backup"
	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/internal/store/postgres"
	"github.com/tacit/tacit/internal/team/access"
)

// teamFlags say which server's data a command works on. It works on the database itself, so no server need run.
type teamFlags struct {
	db, org, keyFile string
}

func (f *teamFlags) addDB(command *cobra.Command) {
	command.PersistentFlags().StringVar(&f.db, "db", "", "a postgres:// `URL` or a SQLite file (default: $TACIT_DB, or your own store)")
}

func (f *teamFlags) addOrg(command *cobra.Command) {
	command.PersistentFlags().StringVar(&f.org, "org", access.DefaultOrg, "the organisation's `name`")
}

func (f *teamFlags) addKeyFile(command *cobra.Command) {
	command.PersistentFlags().StringVar(&f.keyFile, "vault-key-file", "",
		"the `file` with the vault's key, unless $TACIT_VAULT_KEY is set (default: "+access.KeyFile+" in the data folder)")
}

func (f *teamFlags) location() string { return cmp.Or(f.db, os.Getenv("TACIT_DB")) }

func (f *teamFlags) openStore(ctx context.Context, a *env) (*store.Store, error) {
	location := f.location()
	if location == "" {
		return a.openStore(ctx)
	}
	name := location
	if postgres.IsURL(location) {
		name = "the PostgreSQL database" // its URL may hold a password
	} else if strings.Contains(location, "://") || strings.Contains(location, "password=") {
		return nil, usagef("--db takes a postgres:// URL or the path of a SQLite file")
	}
	db, err := postgres.Open(ctx, location, store.Options{Durable: true})
	if err != nil {
		return nil, fmt.Errorf("open %s: %w", name, err)
	}
	a.onExit(db.Close)
	return db, nil
}

// open returns the access service and the owner of an organisation that exists.
func (f *teamFlags) open(ctx context.Context, a *env) (*access.Service, access.Principal, error) {
	db, err := f.openStore(ctx, a)
	if err != nil {
		return nil, access.Principal{}, err
	}
	org, err := db.OrgNamed(ctx, strings.ToLower(strings.TrimSpace(f.org)))
	if errors.Is(err, store.ErrNotFound) {
		err = fmt.Errorf("%w; `tacit token create NAME --org ORG` starts one", err)
	}
	return &access.Service{Store: db}, access.Owner(org.ID), err
}

func (f *teamFlags) openVault(ctx context.Context, a *env, db *store.Store) (*access.Vault, error) {
	paths, err := a.paths()
	if err != nil {
		return nil, err
	}
	return access.OpenVault(ctx, db, cmp.Or(f.keyFile, filepath.Join(paths.DataDir, access.KeyFile))), nil
}

func (f *teamFlags) backupFiles(a *env) (backup.Files, error) {
	if location := f.location(); strings.Contains(location, "://") || strings.Contains(location, "password=") {
		return backup.Files{}, errors.New("this works on a SQLite file; for PostgreSQL use pg_dump and pg_restore, and keep a copy of the vault's key")
	}
	paths, err := a.paths()
	return backup.Files{
		Database: cmp.Or(f.location(), paths.Database), Settings: paths.ConfigFile,
		PrivateKey: filepath.Join(paths.DataDir, "private.key"), VaultKey: cmp.Or(f.keyFile, filepath.Join(paths.DataDir, access.KeyFile)),
	}, err
}
