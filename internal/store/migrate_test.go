package store_test

import (
	"bytes"
	"compress/gzip"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/internal/store/postgres"
	"github.com/tacit/tacit/internal/store/storetest"
	"github.com/tacit/tacit/internal/testenv"
)

// homeWithFormat returns a home whose store is the fixture of a format. testdata/README.md says how one is made.
func homeWithFormat(t *testing.T, version int) *testenv.Home {
	t.Helper()
	packed, err := os.ReadFile(fmt.Sprintf("testdata/v%d.db.gz", version))
	if err != nil {
		t.Fatalf("each format needs a fixture: %v", err)
	}
	unpacker, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		t.Fatal(err)
	}
	content, err := io.ReadAll(unpacker)
	if err != nil {
		t.Fatal(err)
	}
	home := testenv.NewHome(t)
	home.WriteFile(".tacit/tacit.db", string(content))
	return home
}

func query[T any](t *testing.T, path, statement string) (value T) {
	t.Helper()
	db, err := sql.Open("sqlite", path)
	if err == nil {
		err = errors.Join(db.QueryRowContext(t.Context(), statement).Scan(&value), db.Close())
	}
	if err != nil {
		t.Fatal(err)
	}
	return value
}

// wantWithin checks that got has all that want has. A later release may add fields, but not lose or change one.
func wantWithin(t *testing.T, where string, got, want any) {
	t.Helper()
	switch want := want.(type) {
	case map[string]any:
		object, _ := got.(map[string]any)
		for name, value := range want {
			wantWithin(t, where+"."+name, object[name], value)
		}
	case []any:
		list, _ := got.([]any)
		if len(list) != len(want) {
			t.Fatalf("%s has %d items, want %d", where, len(list), len(want))
		}
		for i, value := range want {
			wantWithin(t, fmt.Sprint(where, "[", i, "]"), list[i], value)
		}
	default:
		if got != want {
			t.Errorf("%s is %v, want %v", where, got, want)
		}
	}
}

func TestEveryFormatOpensWhole(t *testing.T) {
	var want struct{ Memories, Sessions, Session any }
	if expected, err := os.ReadFile("testdata/contents.json"); err != nil || json.Unmarshal(expected, &want) != nil {
		t.Fatalf("read the fixtures' contents: %v", err)
	}
	const schema = "SELECT group_concat(sql, ';' ORDER BY name) FROM sqlite_schema"
	fresh := storetest.SQLite(t).Path()
	for version := 1; version < store.Version; version++ {
		t.Run(fmt.Sprint("format ", version), func(t *testing.T) {
			home := homeWithFormat(t, version)
			var memories, sessions, session any
			home.JSON(&memories, ".", "list", "--all", "--status", "active,draft,superseded,rejected,retired", "--limit", "0")
			home.JSON(&sessions, ".", "sessions", "--all")
			home.JSON(&session, ".", "session", "1f16")
			wantWithin(t, "memories", memories, want.Memories)
			wantWithin(t, "sessions", sessions, want.Sessions)
			wantWithin(t, "session", session, want.Session)

			// Editing a released migration would leave older stores with another schema than new ones.
			if got, want := query[string](t, home.Path(".tacit/tacit.db"), schema), query[string](t, fresh, schema); got != want {
				t.Errorf("the migrated schema is\n%s\nand a new one is\n%s", got, want)
			}
			var hits []memory.Memory
			if home.JSON(&hits, ".", "search", "--all", "deploying tuesday"); len(hits) == 0 || !strings.Contains(hits[0].Content, "Tuesdays") {
				t.Fatalf("search found %+v", hits)
			}
			home.Tacit(".", "forget", hits[0].ID)
			if files := home.FilesHolding("short-staffed"); len(files) > 0 {
				t.Errorf("forgotten text is still in %v", files)
			}
		})
	}
}

func TestRacingProcessesMigrateOnceAfterABackup(t *testing.T) {
	home := homeWithFormat(t, 1)
	path := home.Path(".tacit/tacit.db")
	const count = "SELECT COUNT(*) FROM memories"
	before := query[int](t, path, count)
	var racers sync.WaitGroup
	for range 8 {
		command := home.Command(".", "list", "--all")
		racers.Go(func() {
			if out, err := command.CombinedOutput(); err != nil {
				t.Errorf("%v: %s", err, out)
			}
		})
	}
	racers.Wait()
	backups, _ := filepath.Glob(path + ".*.bak")
	if !slices.Equal(backups, []string{path + ".v1.bak"}) {
		t.Fatalf("backups: %v", backups)
	}
	for file, version := range map[string]int{backups[0]: 1, path: store.Version} {
		if got, n := query[int](t, file, "PRAGMA user_version"), query[int](t, file, count); got != version || n != before {
			t.Errorf("%s has format %d and %d memories, want %d and %d", file, got, n, version, before)
		}
	}
}

func TestPostgresIsCreatedOnceAndANewerFormatIsRefused(t *testing.T) {
	url := storetest.PostgresURL(t)
	var racers sync.WaitGroup
	for range 4 {
		racers.Go(func() {
			db, err := postgres.Open(t.Context(), url, store.Options{})
			if err != nil || db.Close() != nil {
				t.Errorf("open: %v", err)
			}
		})
	}
	racers.Wait()
	storetest.Write(t, storetest.Open(t, url), func(tx *store.Tx) error { return tx.SetMeta(t.Context(), "version", fmt.Sprint(store.Version+1)) })
	if _, err := postgres.Open(t.Context(), url, store.Options{}); !errors.Is(err, store.ErrNewer) {
		t.Errorf("got %v", err)
	}
}
