package remote_test

import (
	"database/sql"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/tacit/tacit/internal/config"
	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/retain"
	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/internal/store/storetest"
	"github.com/tacit/tacit/internal/team/access"
	"github.com/tacit/tacit/internal/team/outbox"
	"github.com/tacit/tacit/internal/team/replica"
)

func TestChangesReachEveryCopy(t *testing.T) {
	storetest.Both(t, func(t *testing.T, db *store.Store) {
		tm := newTeam(t, db)
		one, two := tm.join("one"), tm.join("two")
		note := one.keep("Jobs go through Redis.", func(m *memory.Memory) { m.Files = []string{"jobs/queue.go", "/home/one/notes.md"} })
		fix := one.keep("Round before summing.", draft)
		syncAll(one, two)
		if got := two.get(note); got.Author != "one" || !slices.Equal(got.Files, []string{"jobs/queue.go"}) {
			t.Errorf("the teammate has author %q and files %q", got.Author, got.Files)
		}

		two.edit(note, "Jobs go through Postgres.")
		must(two.Approve(t.Context(), fix))
		syncAll(two, one)
		if got := one.get(note); got.Content != "Jobs go through Postgres." || got.Author != "" || len(got.Files) != 2 {
			t.Errorf("after the teammate's edit: %+v", got)
		}
		if got := one.get(fix); got.Status != memory.StatusActive || !got.Vouched {
			t.Errorf("after the teammate's approval: %+v", got)
		}
		if got := must(db.Memory(t.Context(), note)); got.Author != "one" {
			t.Errorf("an edit made %q the author", got.Author)
		}

		check(t, two.Forget(t.Context(), note))
		one.edit(note, "An edit does not bring it back.")
		syncAll(one, two)
		for _, copies := range []*store.Store{one.Store, two.Store, db} {
			holds(t, copies, "Round before summing.")
		}
		if result := one.sync(); result.Sent+result.Received+one.status().Backlog != 0 {
			t.Errorf("with nothing new: %+v", result)
		}
	})
}

func TestConflictsSettleTheSameWayInEitherOrder(t *testing.T) {
	for _, laterFirst := range []bool{false, true} {
		tm := newTeam(t, storetest.SQLite(t))
		one, two := tm.join("one"), tm.join("two")
		id := one.keep("The first wording.")
		syncAll(one, two)
		one.edit(id, "The earlier edit.")
		must(one.Pin(t.Context(), id, true))
		two.Now = func() time.Time { return time.Now().Add(time.Minute) }
		two.edit(id, "The later edit.")
		if laterFirst {
			two.sync()
		}
		syncAll(one, two)
		for _, db := range []*store.Store{one.Store, two.Store, tm.db} {
			if got := must(db.Memory(t.Context(), id)); got.Content != "The later edit." || !got.Pinned {
				t.Errorf("later first %v: %q, pinned %v", laterFirst, got.Content, got.Pinned)
			}
		}
		lost := func(r store.Revision) bool { return r.Previous.Content == "The earlier edit." }
		if !slices.ContainsFunc(must(one.History(t.Context(), id)), lost) {
			t.Error("the edit that lost is not in its author's history")
		}
	}
}

func TestACommitThatLandsLateIsNotSkipped(t *testing.T) {
	url := storetest.PostgresURL(t)
	db := storetest.Open(t, url)
	tm := newTeam(t, db)
	reader, shop := tm.join("reader"), storetest.Project(t, db, "shop")

	var writers sync.WaitGroup
	write := func(content string, beforeCommit func()) {
		writers.Go(func() {
			err := db.Write(t.Context(), func(tx *store.Tx) error {
				defer beforeCommit()
				return put(t.Context(), tx, memory.Memory{ProjectID: shop.ID, Content: content})
			})
			if err != nil {
				t.Error(err)
			}
		})
	}
	begun, commit := make(chan struct{}), make(chan struct{})
	write("Begun first.", func() { close(begun); <-commit })
	<-begun
	write("Begun second.", func() {})
	// The second writer has had its chance to overtake once it has either committed or is seen waiting.
	watcher := must(sql.Open("pgx", url))
	defer watcher.Close()
	for tried := false; !tried; {
		check(t, watcher.QueryRowContext(t.Context(), `SELECT EXISTS (SELECT 1 FROM memories) OR EXISTS
			(SELECT 1 FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock')`).Scan(&tried))
	}
	reader.try()
	close(commit)
	writers.Wait()
	reader.sync()
	holds(t, reader.Store, "Begun first.", "Begun second.")
}

func TestMembersWhoSyncAtOnceMissNothing(t *testing.T) {
	tm := newTeam(t, storetest.Open(t, storetest.PostgresURL(t)))
	members := []*member{tm.join("one"), tm.join("two"), tm.join("three")}
	var want []string
	var working sync.WaitGroup
	for i, m := range members {
		var notes []string
		for n := range 10 {
			notes = append(notes, fmt.Sprintf("Note %d of member %d.", n, i))
		}
		want = append(want, notes...)
		working.Go(func() {
			for _, note := range notes {
				m.keep(note)
				m.try()
			}
		})
	}
	working.Wait()
	syncAll(members...)
	for _, m := range members {
		holds(t, m.Store, want...)
	}
}

func TestOneRefusedMemoryDoesNotBlockTheRest(t *testing.T) {
	tm := newTeam(t, storetest.SQLite(t))
	tm.setGate(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if r.ContentLength > 200_000 {
			http.Error(w, "<html>too large</html>", http.StatusRequestEntityTooLarge)
		} else {
			next.ServeHTTP(w, r)
		}
	})
	one, two := tm.join("one"), tm.join("two")
	taken := keepIn(t, tm.db, storetest.Project(t, tm.db, "payroll"), "Another project's.")
	one.keep("It has another project's id.", func(m *memory.Memory) { m.ID = taken })
	large := one.keep(strings.Repeat("A long story. ", 20_000))
	var want []string
	for n := range replica.BatchChanges + 5 {
		want = append(want, fmt.Sprintf("Note %d.", n))
		one.keep(want[n])
	}
	if result := one.try(); result.Sent != len(want) || result.Refused != 2 {
		t.Fatalf("%+v", result)
	}
	two.sync()
	holds(t, two.Store, want...)
	if status := one.status(); status.Backlog != 2 || len(status.Refused) != 2 || !strings.Contains(status.Refused[1].Reason, "413") {
		t.Errorf("%+v", status)
	}
	if got := must(tm.db.Memory(t.Context(), taken)); got.Content != "Another project's." {
		t.Errorf("the other project now has %q", got.Content)
	}

	one.edit(large, "A short story.")
	check(t, one.Forget(t.Context(), taken))
	one.sync()
	two.sync()
	holds(t, two.Store, append(want, "A short story.")...)
}

func TestAnErasureFollowsAMemoryWhoseAnswerWasLost(t *testing.T) {
	tm := newTeam(t, storetest.SQLite(t))
	one := tm.join("one")
	id := one.keep("It arrives unacknowledged.")
	tm.setGate(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if r.URL.Path == replica.PushPath {
			next.ServeHTTP(httptest.NewRecorder(), r)
			panic(http.ErrAbortHandler)
		}
		next.ServeHTTP(w, r)
	})
	if one.try().Error == "" {
		t.Fatal("the sync did not fail")
	}
	holds(t, tm.db, "It arrives unacknowledged.")
	tm.setGate(nil)
	check(t, one.Forget(t.Context(), id))
	one.sync()
	holds(t, tm.db)
}

func backUp(t *testing.T, db *store.Store) string {
	path := filepath.Join(t.TempDir(), "backup.db")
	raw := must(sql.Open("sqlite", db.Path()))
	defer raw.Close()
	must(raw.ExecContext(t.Context(), "VACUUM INTO ?", path))
	return path
}

func TestARestoredServerGetsBackWhatItLost(t *testing.T) {
	tm := newTeam(t, storetest.SQLite(t))
	one, two, three := tm.join("one"), tm.join("two"), tm.join("three")
	erased, edited := one.keep("Erased after the backup."), one.keep("Edited after the backup.")
	syncAll(one, two, three)
	backup := backUp(t, tm.db)
	check(t, one.Forget(t.Context(), erased))
	one.edit(edited, "As edited.")
	late := one.keep("Kept after the backup.")
	syncAll(one, two)

	tm.serve(storetest.Open(t, backup))
	want := []string{"As edited.", "Kept after the backup."}
	for n := range 5 { // the restored server numbers past where the others have been
		want = append(want, fmt.Sprintf("Kept after the restore, %d.", n))
		three.keep(want[len(want)-1])
	}
	syncAll(three, two, one)
	for _, db := range []*store.Store{one.Store, two.Store, three.Store, tm.db} {
		holds(t, db, want...)
	}
	if got := three.get(late).Author; got != "one via two" {
		t.Errorf("author %q", got)
	}
}

func TestAnotherServerGetsNoneOfTheFirstOnesMemories(t *testing.T) {
	first, second := newTeam(t, storetest.SQLite(t)), newTeam(t, storetest.SQLite(t))
	one, two := first.join("one"), first.join("two")
	one.keep("My own.")
	two.keep("A teammate's.")
	syncAll(one, two)
	one.shares(config.RemoteTacit, second.url, second.token("one", readWrite("shop"))).sync()
	holds(t, second.db, "My own.")
}

func TestEarlierAndImportedMemoriesLeaveOnlyOnRequest(t *testing.T) {
	tm := newTeam(t, storetest.SQLite(t))
	one := newMember(t, memory.Place{Name: "shop"})
	earlier := one.keep("From before.")
	one.shares(config.RemoteTacit, tm.url, tm.token("one", readWrite(store.EveryProject)))
	one.keep("Imported.", func(m *memory.Memory) { m.Origin = memory.OriginImport })
	one.keep("New.")
	one.edit(earlier, "From before, edited since.")
	keepIn(t, one.Store, storetest.Project(t, one.Store, "diary"), "Of a project that was not chosen.")
	one.change(func(*config.Remote) {}).sync()
	holds(t, tm.db, "New.")

	if added := must(outbox.Request(t.Context(), one.Store, one.destinations()[0], one.project.ID, earlier)); added != 1 {
		t.Errorf("added %d", added)
	}
	one.sync()
	holds(t, tm.db, "New.", "From before, edited since.")
	must(outbox.Request(t.Context(), one.Store, one.destinations()[0], one.project.ID))
	one.sync()
	holds(t, tm.db, "New.", "From before, edited since.", "Imported.")
}

func TestApprovedOnly(t *testing.T) {
	tm := newTeam(t, storetest.SQLite(t))
	one := tm.join("one").change(func(r *config.Remote) { r.ApprovedOnly = true })
	fix := one.keep("A draft.", draft)
	one.keep("Captured, and seen by nobody.")
	one.sync()
	holds(t, tm.db)
	must(one.Approve(t.Context(), fix))
	one.sync()
	holds(t, tm.db, "A draft.")
	one.change(func(r *config.Remote) { r.ApprovedOnly = false }).sync()
	holds(t, tm.db, "A draft.", "Captured, and seen by nobody.")
}

func TestAMemoryGivesWayOnlyTogetherWithItsSuccessor(t *testing.T) {
	tm := newTeam(t, storetest.SQLite(t))
	one := tm.join("one").change(func(r *config.Remote) { r.ApprovedOnly = true })
	old := one.keep("The old way.", func(m *memory.Memory) { m.Vouched = true })
	one.sync()
	successor := one.keep("The new way.")
	pair := [2]memory.Memory{one.get(old), one.get(successor)}
	storetest.Write(t, one.Store, func(tx *store.Tx) error {
		_, err := retain.Supersede(t.Context(), tx, pair[0], pair[1])
		return err
	})
	one.sync()
	if got := must(tm.db.Memory(t.Context(), old)); got.Status != memory.StatusActive {
		t.Errorf("the team's copy is %s, with nothing in its place", got.Status)
	}
	must(one.Approve(t.Context(), successor))
	one.sync()
	if got := must(tm.db.Memory(t.Context(), old)); got.SupersededBy != successor {
		t.Errorf("the team's copy is %s", got.Status)
	}
}

func TestSyncStaysWithinGrants(t *testing.T) {
	tm := newTeam(t, storetest.SQLite(t))
	one := tm.join("one")
	id := one.keep("The team's.")
	one.sync()
	with := func(name string, grant store.Grant) *member {
		m := newMember(t, memory.Place{Name: "shop"}).shares(config.RemoteTacit, tm.url, tm.token(name, grant))
		m.keep("By " + name + ".")
		return m
	}

	reader := with("reader", store.Grant{Project: "shop", Read: true})
	reader.sync()
	holds(t, reader.Store, "The team's.", "By reader.")
	check(t, reader.Forget(t.Context(), id))
	if reader.sync(); !reader.status().Projects[0].ReadOnly || reader.status().Backlog != 2 {
		t.Errorf("%+v", reader.status())
	}
	writer := with("writer", store.Grant{Project: "shop", Write: true})
	writer.sync()
	holds(t, writer.Store, "By writer.")
	outsider := with("outsider", readWrite("blog"))
	if outsider.try(); !strings.Contains(outsider.status().Projects[0].LastError, "403") {
		t.Errorf("%+v", outsider.status())
	}
	holds(t, outsider.Store, "By outsider.")
	holds(t, tm.db, "The team's.", "By writer.")

	org := must(tm.access().EnsureOrg(t.Context(), "other"))
	_, key, err := tm.access().CreateToken(t.Context(), access.Owner(org.ID), access.TokenRequest{Name: "boss", Admin: true})
	check(t, err)
	stranger := newMember(t, memory.Place{Name: "shop"}).shares(config.RemoteTacit, tm.url, key)
	stranger.sync()
	holds(t, stranger.Store)
}

func TestProjectsMatchByTheirGitRemote(t *testing.T) {
	tm := newTeam(t, storetest.SQLite(t))
	key := tm.token("all", readWrite(store.EveryProject))
	clone := func(folder string, aliases ...string) *member {
		return newMember(t, memory.Place{Name: folder, Aliases: aliases}).shares(config.RemoteTacit, tm.url, key)
	}
	one := clone("api", "remote:example.com/shop/api", "path:/home/one/api")
	two := clone("backend", "remote:example.com/shop/api", "path:/home/two/backend")
	namesake := clone("api", "remote:example.com/blog/api")
	fork := clone("fork", "remote:example.com/fork/api").change(func(r *config.Remote) { r.Names = map[string]string{"fork": "api"} })
	one.keep("The shop's.")
	namesake.keep("The blog's.")
	syncAll(one, two, namesake, fork)
	holds(t, two.Store, "The shop's.")
	holds(t, fork.Store, "The shop's.")
	holds(t, namesake.Store, "The blog's.")
	if projects := fmt.Sprint(must(tm.db.Projects(t.Context(), store.Scope{}))); strings.Contains(projects, "/home") {
		t.Errorf("the server knows folders: %s", projects)
	}

	must(two.RenameProject(t.Context(), two.project, "renamed"))
	two.change(func(*config.Remote) {}).keep("After a rename.")
	syncAll(two, one)
	holds(t, one.Store, "The shop's.", "After a rename.")
}
