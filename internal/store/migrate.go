package store

import (
	"context"
	"embed"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/tacit/tacit/internal/memory"
	sqlitefile "github.com/tacit/tacit/internal/store/sqlite"
)

// Version is the format that this build writes: the number of files in migrations/.
const Version = 3

//go:embed migrations/*.sql
var migrations embed.FS

// migrate brings the database to [Version]. The version is read again under the
// write lock, so of processes that race, one migrates and the others find it done.
func (s *Store) migrate(ctx context.Context) error {
	found, err := s.usableVersion(ctx)
	// A copy that was put in place by hand may not be in WAL mode. Commands switch it; hooks spare themselves the check.
	if err == nil && s.dialect == sqlite && (found != Version || s.options.Durable) {
		err = s.run(ctx, "PRAGMA journal_mode = WAL")
	}
	if err != nil || found == Version {
		return err
	}
	sqlTx, err := s.db.BeginTx(ctx, nil)
	if err != nil {
		return s.mapError(err)
	}
	defer sqlTx.Rollback() //nolint:errcheck // a no-op after the commit
	tx := s.newTx(sqlTx)
	if err := tx.Lock(ctx, "migrate"); err != nil {
		return err
	}
	found, err = tx.usableVersion(ctx)
	if err != nil || found == Version {
		return err
	}
	if err := s.backUp(ctx, found); err != nil {
		return fmt.Errorf("back up before migrating: %w", err)
	}
	if err := tx.applyMigrations(ctx, found); err != nil {
		return err
	}
	if err := sqlTx.Commit(); err != nil || s.dialect != sqlite {
		return s.mapError(err)
	}
	return s.mapError(sqlitefile.MarkCreated(s.path))
}

func (r Reader) usableVersion(ctx context.Context) (int, error) {
	found, err := r.version(ctx)
	if err == nil && found > Version {
		err = fmt.Errorf("%w (format %d; this one reads up to %d): upgrade Tacit", ErrNewer, found, Version)
	}
	return found, err
}

func (r Reader) version(ctx context.Context) (int, error) {
	if r.dialect == sqlite {
		return one(ctx, r, column[int], "PRAGMA user_version")
	}
	created, err := r.exists(ctx, "SELECT 1 FROM pg_tables WHERE schemaname = current_schema() AND tablename = 'meta'")
	if err != nil || !created {
		return 0, err
	}
	return one(ctx, r, column[int], "SELECT CAST(value AS INTEGER) FROM meta WHERE name = 'version'")
}

func (tx *Tx) runMigrations(ctx context.Context, from, to int) error {
	names, err := fs.Glob(migrations, "migrations/*.sql")
	if err != nil {
		return err
	}
	for _, name := range names[from:to] {
		script, err := migrations.ReadFile(name)
		if err != nil {
			return err
		}
		if _, err := tx.conn.ExecContext(ctx, tx.dialect.schema(string(script))); err != nil {
			return fmt.Errorf("apply %s: %w", name, tx.mapError(err))
		}
	}
	return nil
}

func (tx *Tx) applyMigrations(ctx context.Context, from int) error {
	if err := tx.runMigrations(ctx, from, Version); err != nil {
		return err
	}
	if from == 0 {
		if err := tx.SetMeta(ctx, metaStoreID, memory.NewID()); err != nil {
			return err
		}
		if err := tx.SetMetaTime(ctx, MetaInstalledAt, time.Now()); err != nil {
			return err
		}
	}
	if tx.dialect == sqlite {
		return tx.run(ctx, "PRAGMA user_version = "+strconv.Itoa(Version))
	}
	return tx.SetMeta(ctx, "version", strconv.Itoa(Version))
}

const backupSuffix = ".bak"

// backUp copies a SQLite file that holds data. It reads through a second
// connection while the migration's transaction keeps writers out.
func (s *Store) backUp(ctx context.Context, version int) error {
	if s.dialect != sqlite || version == 0 {
		return nil
	}
	return s.Snapshot(ctx, fmt.Sprintf("%s.v%d%s", s.path, version, backupSuffix))
}

// removeBackups deletes the copies made before migrations, since they hold whatever is erased later.
func (s *Store) removeBackups() error {
	dir, name := filepath.Split(s.path)
	entries, err := os.ReadDir(filepath.Clean(dir))
	if err != nil {
		return err
	}
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), name+".v") && strings.HasSuffix(entry.Name(), backupSuffix) {
			if err := os.Remove(dir + entry.Name()); err != nil {
				return err
			}
		}
	}
	return nil
}
