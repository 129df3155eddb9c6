package backup_test

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/setup/backup"
	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/internal/store/storetest"
	"github.com/tacit/tacit/internal/testenv"
)

const database = ".tacit/tacit.db"

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func wantText(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is not in:\n%s", part, text)
		}
	}
}

// decide plays a session that keeps one memory, which names the subject.
func decide(home *testenv.Home, dir, subject string) (sessionID string) {
	session := home.NewSession(subject, dir).Start("startup").Prompt("#remember which library do we take?").
		Reply("We chose " + subject + " for the ledger, because it rounds to whole cents.").End()
	home.Play(session)
	return session.ID
}

func remember(home *testenv.Home, dir, text string) string {
	var result memory.Memory
	home.JSON(&result, dir, "remember", text)
	return result.ID
}

func exported(home *testenv.Home) []string {
	return slices.Sorted(strings.Lines(home.Tacit(".", "export", "--all")))
}

func TestABackupMovesEverythingToAnotherMachine(t *testing.T) {
	t.Parallel()
	old, fresh := testenv.NewHome(t), testenv.NewHome(t)
	old.Repo("shop")
	old.WriteFile(".tacit/config.json", `{"privacy": {"exclude": ["~/secret"]}}`)
	old.Play(old.NewSession("private", "shop").Start("startup").Prompt("<private>The client is Xq7vTzk9Lm.</private> Go on.").Reply("Done.").End())
	decide(old, "shop", "decimal")
	if result := old.Run("shop", "hunter2-hunter2", "vault", "put", "deploy", "--project", "shop"); result.ExitCode != 0 {
		t.Fatalf("%+v", result)
	}
	file := old.Path("backups/tacit.zip")
	wantText(t, old.Tacit(".", "backup", file), "Wrote 1 memory and 2 sessions", "private.key, vault.key, config.json")
	if mode := must(os.Stat(file)).Mode().Perm(); mode != 0o600 && runtime.GOOS != "windows" {
		t.Errorf("the backup's mode is %v", mode)
	}

	wantText(t, fresh.Tacit(".", "restore", file), "Restored 1 memory and 2 sessions")
	if got, want := exported(fresh), exported(old); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	for _, name := range []string{".tacit/private.key", ".tacit/config.json"} {
		if fresh.ReadFile(name) != old.ReadFile(name) {
			t.Errorf("%s differs", name)
		}
	}
	wantText(t, fresh.Tacit(".", "vault", "reveal", "deploy", "--project", "shop"), "hunter2-hunter2")
	wantText(t, fresh.Tacit(".", "search", "--all", "ledger"), "decimal")
	if aside := backup.SetAside(fresh.Path(database)); aside != nil {
		t.Errorf("left %q", aside)
	}
}

func TestABackupIsWholeWhileOthersWrite(t *testing.T) {
	t.Parallel()
	home := testenv.NewHome(t)
	home.Repo("shop")
	decide(home, "shop", "decimal")
	db, stop := storetest.Open(t, home.Path(database)), make(chan struct{})
	var writing sync.WaitGroup
	writing.Go(func() {
		for n := 0; ; n++ {
			select {
			case <-stop:
				return
			default:
			}
			// Each transaction adds two projects, so a backup from the middle of one would have an even number in all.
			err := db.WriteSteps(t.Context(), func(tx *store.Tx) (bool, error) {
				_, first := tx.EnsureProject(t.Context(), memory.LocalOrg, memory.Place{Name: fmt.Sprint("a", n)})
				_, second := tx.EnsureProject(t.Context(), memory.LocalOrg, memory.Place{Name: fmt.Sprint("b", n)})
				return false, errors.Join(first, second)
			})
			if err != nil {
				t.Error(err)
				return
			}
		}
	})
	var manifest backup.Manifest
	for range 3 {
		home.JSON(&manifest, ".", "backup", "tacit.zip")
		if manifest.Projects%2 != 1 || manifest.Memories != 1 {
			t.Errorf("the backup has %+v", manifest.Totals)
		}
	}
	close(stop)
	writing.Wait()
	wantText(t, testenv.NewHome(t).Tacit(".", "restore", home.Path("tacit.zip")), "Restored 1 memory")
}

func TestRestoreKeepsWhatWasForgottenOut(t *testing.T) {
	t.Parallel()
	for _, state := range []string{"sound", "damaged"} {
		t.Run(state, func(t *testing.T) {
			t.Parallel()
			home := testenv.NewHome(t)
			home.Repo("shop")
			home.Repo("blog")
			remember(home, "shop", "Deploys run from main.")
			note := remember(home, "shop", "The zqxjkv proxy caps uploads.")
			session := decide(home, "shop", "vwqzjx")
			decide(home, "blog", "kqzvwx")
			home.Tacit(".", "token", "create", "contractor", "--read", "shop")
			home.Tacit(".", "backup", "tacit.zip")

			home.Tacit("shop", "forget", note)
			home.Tacit("shop", "forget", "--yes", "--session", session)
			home.Tacit("shop", "forget", "--yes", "--session", decide(home, "shop", "jxqwkz"))
			home.Tacit("shop", "forget", "--yes", "--project", "blog")
			home.Tacit(".", "token", "revoke", "contractor")
			remember(home, "shop", "Written after the backup.")
			if state == "damaged" {
				overwrite(home, 0, 100)
			}

			wantText(t, home.Tacit(".", "restore", "tacit.zip"), "Restored 1 memory and 0 sessions", "Left out 3 memories", "replaced is in")
			home.Tacit(".", "import")
			if all := exported(home); len(all) != 1 || !strings.Contains(all[0], "Deploys run") {
				t.Errorf("the store holds %q", all)
			}
			for _, canary := range []string{"zqxjkv", "vwqzjx", "kqzvwx", "jxqwkz"} {
				if holding := home.FilesHolding(canary); holding != nil {
					t.Errorf("%s is in %q", canary, holding)
				}
			}
			if tokens := must(storetest.Open(t, home.Path(database)).Tokens(t.Context(), memory.LocalOrg)); !tokens[0].Revoked() {
				t.Error("the token works again")
			}
		})
	}
}

func TestRestoreCanBeUndoneAndIsSeenByAProcessThatHasTheStoreOpen(t *testing.T) {
	t.Parallel()
	home := testenv.NewHome(t)
	home.Repo("shop")
	home.WriteFile(".tacit/private.key", "the first key")
	remember(home, "shop", "Deploys run from main.")
	home.Tacit(".", "backup", "tacit.zip")
	home.WriteFile(".tacit/private.key", "the second key")
	home.WriteFile(".tacit/config.json", "{}")
	later := remember(home, "shop", "Written after the backup.")
	server := storetest.Open(t, home.Path(database))
	must(server.Memory(t.Context(), later))

	var restored backup.Restored
	home.JSON(&restored, ".", "restore", "tacit.zip")
	storetest.Project(t, server, "by-the-server")
	if n := must(server.CountMemories(t.Context(), store.Filter{})); n != 1 || home.ReadFile(".tacit/private.key") != "the first key" {
		t.Errorf("the server sees %d memories, or the key was not restored", n)
	}
	wantText(t, home.Tacit(".", "project"), "by-the-server")

	home.Tacit(".", "restore", restored.SetAside)
	if len(exported(home)) != 2 || home.ReadFile(".tacit/private.key") != "the second key" {
		t.Error("the restore was not undone")
	}
	wantText(t, home.Run("shop", "", "forget", later).Stderr, restored.SetAside+" was set aside earlier")
	wantText(t, home.Run(".", "", "doctor").Stdout, "is sound", "set aside: "+restored.SetAside)
}

func TestRestoreTakesAPlainCopyOfAnOlderFormat(t *testing.T) {
	t.Parallel()
	home := testenv.NewHome(t)
	packed := must(os.ReadFile("../../store/testdata/v1.db.gz"))
	home.WriteFile("copy.db", string(must(io.ReadAll(must(gzip.NewReader(bytes.NewReader(packed)))))))
	home.Tacit(".", "restore", "copy.db")
	wantText(t, home.Tacit(".", "search", "--all", "deploying tuesday"), "Tuesdays")
}

// repack returns a backup with one entry changed, or left out if change returns nil.
func repack(archive, entry string, change func([]byte) []byte) string {
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	for _, file := range must(zip.NewReader(strings.NewReader(archive), int64(len(archive)))).File {
		content := must(io.ReadAll(must(file.Open())))
		if file.Name == entry {
			content = change(content)
		}
		if content != nil {
			must(must(w.Create(file.Name)).Write(content))
		}
	}
	must(0, w.Close())
	return out.String()
}

func TestABadBackupIsRefusedAndChangesNothing(t *testing.T) {
	t.Parallel()
	home := testenv.NewHome(t)
	home.Repo("shop")
	home.WriteFile(".tacit/private.key", "a key")
	remember(home, "shop", "Deploys run from main.")
	home.Tacit(".", "backup", "tacit.zip")
	remember(home, "shop", "Written after the backup.")
	good, before := home.ReadFile("tacit.zip"), exported(home)
	other := must(sql.Open("sqlite", home.Path("other.db")))
	must(other.Exec("CREATE TABLE notes (text)"))
	must(0, other.Close())

	for name, c := range map[string]struct{ content, message string }{
		"cut short":     {good[:len(good)-40], "is damaged"},
		"a flipped bit": {good[:2000] + string([]byte{good[2000] ^ 1}) + good[2001:], "is damaged"},
		"empty":         {"", "not a Tacit backup"},
		"an export":     {before[0], "use `tacit import`"},
		"another's":     {home.ReadFile("other.db"), "holds no Tacit store"},
		"without a key": {repack(good, "private.key", func([]byte) []byte { return nil }), "is damaged"},
		"newer":         {repack(good, "tacit-backup.json", func([]byte) []byte { return []byte(`{"format": 999}`) }), "newer Tacit"},
		"a newer store": {repack(good, "tacit.db", func(db []byte) []byte { db[62] = 9; return db }), "newer Tacit"},
		"a bad store":   {repack(good, "tacit.db", func(db []byte) []byte { return db[:len(db)-4096] }), "is corrupt"},
	} {
		result := home.Run(".", "", "restore", home.WriteFile("bad.zip", c.content))
		if result.ExitCode != 1 || !strings.Contains(result.Stderr, c.message) || !strings.Contains(result.Stderr, "nothing was changed") {
			t.Errorf("%s: %+v", name, result)
		}
	}
	if !slices.Equal(exported(home), before) || backup.SetAside(home.Path(database)) != nil {
		t.Error("something was changed")
	}
}

func TestBackupOverwritesNothingOfValue(t *testing.T) {
	t.Parallel()
	home := testenv.NewHome(t)
	home.Repo("shop")
	wantText(t, home.Run(".", "", "backup", "tacit.zip").Stderr, "no store to back up")
	remember(home, "shop", "Deploys run from main.")
	for _, path := range []string{"shop", filepath.Join("shop", "README.md"), database} {
		wantText(t, home.Run(".", "", "backup", path).Stderr, "is not a Tacit backup")
	}
	wantText(t, home.Run(".", "", "backup", "tacit.zip", "--db", "postgres://127.0.0.1:1/tacit").Stderr, "pg_dump")

	home.Tacit(".", "backup", "tacit.zip")
	good := home.ReadFile("tacit.zip")
	overwrite(home, pageOf(home, "Deploys run from main."), pageSize)
	if result := home.Run(".", "", "backup", "tacit.zip"); !strings.Contains(result.Stderr, "doctor --fix") || home.ReadFile("tacit.zip") != good {
		t.Errorf("a damaged store: %+v", result)
	}
}
