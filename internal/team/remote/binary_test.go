package remote_test

import (
	"fmt"
	"net"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tacit/tacit/internal/agent/claudecode/scripted"
	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/internal/store/storetest"
	"github.com/tacit/tacit/internal/team/access"
	"github.com/tacit/tacit/internal/team/outbox"
	"github.com/tacit/tacit/internal/testenv"
)

// newHome is a home whose background syncs have ended before its folder is removed.
func newHome(t *testing.T) *testenv.Home {
	home := testenv.NewHome(t)
	t.Cleanup(func() {
		// A sync that was started a moment ago may not have reached the lock yet, so the folder is also tried again.
		eventually(t, "the home's syncs end", func() bool { return os.RemoveAll(home.Dir) == nil })
	})
	return home
}

func eventually(t *testing.T, what string, done func() bool) {
	t.Helper()
	for giveUp := time.Now().Add(time.Minute); !done(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(giveUp) {
			t.Fatalf("waited in vain until %s", what)
		}
	}
}

func contains(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is not in:\n%s", part, text)
		}
	}
}

const failure = "--- FAIL: TestTotal (0.00s)\n    cart_test.go:12: Total() = 5996, want 5997\nFAIL\nFAIL\texample.com/shop/cart\t0.004s"

func fixRounding(s *scripted.Session) *scripted.Session {
	return s.Prompt("The cart total test is failing. Find out why and fix it.").
		Fail("go test ./cart", failure).
		Edit("cart/cart.go", "int(total * 100)", "toCents(total)").Edit("cart/cart.go", "var total float64", "var cents int64").
		Run("go test ./cart", "ok  \texample.com/shop/cart\t0.005s").
		Reply("The root cause was that `Total` summed prices as floats and then truncated, so 59.97 became 5996 cents. " +
			"I decided to round each price to integer cents before summing, because rounding only the total still drifts on large carts.")
}

func decide(s *scripted.Session, subject string) *scripted.Session {
	return s.Prompt("#remember a question about the " + subject).Reply("We chose " + subject + ", because the shop already runs it.")
}

func listed(home *testenv.Home, dir string) (memories []memory.Memory) {
	home.JSON(&memories, dir, "list")
	return memories
}

func statusIn(home *testenv.Home) outbox.Status {
	var statuses []outbox.Status
	home.JSON(&statuses, ".", "remote", "list")
	return statuses[0]
}

func TestAFixCrossesTheTeamAndIsErasedEverywhere(t *testing.T) {
	t.Parallel()
	database, host, first, second := storetest.PostgresURL(t), testenv.NewHome(t), newHome(t), newHome(t)
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	addr := listener.Addr().String()
	check(t, listener.Close())
	origin := host.Repo("origin")
	join := func(home *testenv.Home, name, folder string) {
		home.Git(".", "clone", "-q", origin, folder)
		home.Git(folder, "remote", "set-url", "origin", "git@example.com:acme/shop.git")
		token := host.Tacit(".", "token", "create", name, "--read", "shop", "--write", "shop", "--db", database)
		if result := home.Run(folder, token, "remote", "add", "team", "http://"+addr, "--key", "-"); result.ExitCode != 0 {
			t.Fatalf("%+v", result)
		}
	}
	join(first, "first", "shop")
	join(second, "second", "my-clone")

	first.Play(fixRounding(first.NewSession("fix", "shop").Start("startup")).End())
	kept := listed(first, "shop")
	if len(kept) != 2 {
		t.Fatalf("kept %+v", kept)
	}
	contains(t, first.Run("shop", "", "doctor").Stdout, "team (tacit at http://"+addr, "2 unsent", "last error: dial tcp")

	// From here on only the hooks' own syncs run.
	host.Serve("--addr", addr, "--db", database)
	server := storetest.Open(t, database)
	first.Play(first.NewSession("next", "shop").Start("startup"))
	eventually(t, "the server has the fix", func() bool { return len(everything(t, server)) == 2 })
	session := second.NewSession("teammate", "my-clone").Start("startup")
	second.Play(session)
	eventually(t, "the teammate has the fix", func() bool { return len(listed(second, "my-clone")) == 2 })
	answers := second.Play(session.Prompt("Run the tests.").Fail("go test ./cart", failure))
	contains(t, fmt.Sprint(answers), "Fixed by editing cart/cart.go", "by first")

	first.Tacit("shop", "forget", "--yes", kept[0].ID, kept[1].ID)
	first.Play(first.NewSession("last", "shop").Start("startup"))
	eventually(t, "the server has erased it", func() bool { return len(everything(t, server)) == 0 })
	second.Play(session.Reply("One test fails."))
	eventually(t, "the teammate has erased it", func() bool { return len(listed(second, "my-clone")) == 0 })
	for _, home := range []*testenv.Home{first, second} {
		home.Tacit(".", "sync") // it waits for the one in the background
		if files := home.FilesHolding("integer cents"); len(files) > 0 {
			t.Errorf("the text is still in %q", files)
		}
	}
}

func TestSessionsAndThresholds(t *testing.T) {
	t.Parallel()
	tm, home := newTeam(t, storetest.SQLite(t)), newHome(t)
	home.Repo("shop")
	thresholds := memory.DefaultThresholds()
	thresholds.IterativeEdits = 2
	check(t, tm.access().SetThresholds(t.Context(), access.Owner(memory.LocalOrg), thresholds))
	home.Tacit("shop", "remote", "add", "team", tm.url, "--key", tm.token("one", readWrite("shop")), "--sessions")
	events := func() (summaries []string) {
		home.Tacit(".", "sync")
		for _, session := range must(tm.db.Sessions(t.Context(), store.Scope{}, 0, 0)) {
			for _, event := range must(tm.db.Events(t.Context(), session.ID)) {
				summaries = append(summaries, fmt.Sprint(event.Count, " ", event.Type))
			}
		}
		return summaries
	}

	session := home.NewSession("work", "shop").Start("startup").Prompt("Tidy the guide.").Edit("web/app.ts", "a", "bb").Edit("web/app.ts", "cc", "d")
	if home.Play(session); len(events()) > 0 {
		t.Fatal("an open turn's events have left")
	}
	session.Reply("Done.").Prompt("#skip Try something.").Edit("hidden.go", "a", "b").Reply("Tried.")
	home.Play(fixRounding(session).End())
	if got, want := events(), []string{"1 edit", "1 edit", "1 test", "1 edit", "1 edit", "1 test"}; !slices.Equal(got, want) {
		t.Errorf("the server has the events %q", got)
	}
	if there := must(tm.db.Sessions(t.Context(), store.Scope{}, 0, 0)); len(there) != 1 || there[0].EndedAt == nil || there[0].Summary == "" {
		t.Errorf("the server has the sessions %+v", there)
	}
	ids := func(memories []memory.Memory) (ids []string) {
		for _, m := range memories {
			ids = append(ids, string(m.Trigger)+" "+m.ID)
		}
		return slices.Sorted(slices.Values(ids))
	}
	here, there := ids(listed(home, "shop")), ids(everything(t, tm.db))
	contains(t, fmt.Sprint(here), "iterative_edits", "test_fix") // two edits make a draft only by the organisation's threshold
	if !slices.Equal(here, there) {
		t.Errorf("here are %q, and there %q", here, there)
	}

	home.Tacit("shop", "forget", "--yes", "--session", session.ID)
	if got := events(); len(got)+len(everything(t, tm.db)) > 0 {
		t.Errorf("a forgotten session is still on the server: %q", got)
	}
}

func TestASkipThatComesLateReachesTheServer(t *testing.T) {
	t.Parallel()
	tm, home := newTeam(t, storetest.SQLite(t)), newHome(t)
	home.Repo("shop")
	home.Tacit("shop", "remote", "add", "team", tm.url, "--key", tm.token("one", readWrite("shop")), "--sessions")
	onServer := func() [2]int {
		home.Tacit(".", "sync")
		return [2]int{len(everything(t, tm.db)), len(must(tm.db.Sessions(t.Context(), store.Scope{}, 0, 0)))}
	}
	// Another hook may block the Stop, and the turn then goes on.
	session := home.NewSession("work", "shop").Start("startup").Prompt("#remember the queue").Edit("jobs.go", "a", "b").
		Hook("Stop", scripted.Fields{"last_assistant_message": "We chose Postgres."})
	if home.Play(session); onServer() != [2]int{1, 1} {
		t.Fatalf("memories and sessions: %v", onServer())
	}
	if home.Play(session.Interject("#skip").Reply("As you wish.")); onServer() != [2]int{} {
		t.Errorf("memories and sessions: %v", onServer())
	}
}

func TestNothingLeavesBeforeItsTurnHasClosed(t *testing.T) {
	t.Parallel()
	u, home := newUpstream(t, nil), newHome(t)
	home.Repo("shop")
	home.Tacit("shop", "remote", "add", "old", u.url, "--kind", "mcp-memory")
	session := home.NewSession("work", "shop").Start("startup").Prompt("Find out why the totals are off.").
		Hook("SubagentStop", scripted.Fields{"agent_id": "a1", "agent_type": "general-purpose", "last_assistant_message": "The root cause was that " +
			"`Total` in cart/cart.go summed prices as floats and then truncated, so 59.97 became 5996 cents. It turns out that every caller " +
			"depends on this, because the totals are never rounded anywhere else. The fix is to round each price to integer cents before summing."})
	home.Play(session)
	if home.Tacit(".", "sync"); len(listed(home, "shop")) != 1 || len(u.take()) > 0 {
		t.Fatalf("kept %+v, and something was sent", listed(home, "shop"))
	}
	home.Play(session.Interject("#skip").Reply("As you wish."))
	home.Play(decide(session, "Postgres"))
	var seen []request
	eventually(t, "the hook's sync has sent the turn", func() bool { seen = append(seen, u.take()...); return len(seen) > 0 })
	if home.Tacit(".", "sync"); len(append(seen, u.take()...)) != 1 || !strings.Contains(seen[0].Content, "We chose Postgres") {
		t.Errorf("%+v", seen)
	}
}

func TestAHookDoesNotWaitForTheNetwork(t *testing.T) {
	t.Parallel()
	tm, home := newTeam(t, storetest.SQLite(t)), newHome(t)
	home.Repo("shop")
	home.Tacit("shop", "remote", "add", "team", tm.url, "--key", tm.token("one", readWrite("shop")))
	asked, answer := make(chan struct{}, 100), make(chan struct{})
	tm.setGate(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		asked <- struct{}{}
		select {
		case <-answer:
			next.ServeHTTP(w, r)
		case <-t.Context().Done():
		}
	})
	session := home.NewSession("work", "shop").Start("startup")
	home.Play(session)
	<-asked
	home.Play(decide(session, "Postgres").Prompt("Thanks.").Reply("Welcome."))
	if len(asked) > 0 {
		t.Error("a second sync ran beside the first")
	}
	close(answer)
	eventually(t, "the turn has arrived", func() bool { return len(everything(t, tm.db)) == 1 })
	home.Tacit(".", "sync")
}

func TestWithoutARemoteNoSyncStarts(t *testing.T) {
	t.Parallel()
	u, home := newUpstream(t, nil), newHome(t)
	home.Env = append(home.Env, "ZEKRA_API_URL="+u.url, "ZEKRA_TOKEN=dummy")
	home.Repo("shop")
	home.WriteFile("shop/.tacit.json", fmt.Sprintf(`{"remotes": {"theirs": {"url": %q, "kind": "zekra", "projects": ["*"]}}}`, u.url))
	home.Play(decide(home.NewSession("work", "shop").Start("startup"), "Postgres").End())
	if _, err := os.Stat(home.Path(".tacit/sync-queue.lock")); err == nil {
		t.Error("a sync was started")
	}
	contains(t, home.Run("shop", "", "sync").Stderr, "No remotes")
	contains(t, home.Run("shop", "", "doctor").Stdout, "nothing is shared")
	if seen := u.take(); len(seen) > 0 {
		t.Errorf("%+v", seen)
	}
}

func TestAFirstSetUpIsToldWhatToDoNext(t *testing.T) {
	t.Parallel()
	host, home := testenv.NewHome(t), newHome(t)
	token := host.Tacit(".", "token", "create", "laptop", "--write", "shop")
	url := host.Serve().URL
	home.Repo("shop")
	add := func(key string, args ...string) string {
		return home.Run("shop", key, append([]string{"remote", "add", "team"}, args...)...).Stderr
	}
	home.Tacit("shop", "remember", "The till runs on Debian.")
	contains(t, add("", url), "needs a key", "tacit remote add team "+url+" --key -")
	contains(t, add(token, url+"/api", "--key", "-"), "check the remote's URL and --kind")
	add(token, url, "--key", "-")
	if result := home.Run("shop", "", "forget", listed(home, "shop")[0].ID); result.Stderr != "" {
		t.Errorf("of a memory that never left: %+v", result)
	}

	home.Tacit("shop", "remember", "The shop deploys on Tuesdays.")
	home.Tacit("shop", "sync")
	contains(t, home.Run("shop", "", "forget", listed(home, "shop")[0].ID).Stderr, "shared with team (1 memory) is erased there too")
}

func TestTheRemoteCommand(t *testing.T) {
	t.Parallel()
	u, other, home := newUpstream(t, nil), newUpstream(t, nil), newHome(t)
	home.Repo("shop")
	home.Repo("blog")
	home.WriteFile(".tacit/config.json", "{\n  // mine\n}\n")
	home.Tacit("shop", "remote", "add", "old", u.url+"/", "--kind", "zekra", "--key", "dummy-key", "--as", "Brain")
	home.Tacit("blog", "remote", "add", "old", u.url, "--approved-only")
	contains(t, home.Tacit(".", "remote"), "zekra", "shop, blog (approved only)", "never")
	for _, args := range [][]string{{"remote", "--json"}, {"config"}, {"doctor"}} {
		if result := home.Run(".", "", args...); strings.Contains(result.Stdout+result.Stderr, "dummy-key") {
			t.Errorf("%s shows the key", args[0])
		}
	}
	for want, args := range map[string][]string{
		"give --key or --key-env for the new URL": {"remote", "add", "old", other.url},
		"must start with http":                    {"remote", "add", "new", "memory.example.com"},
		"must not hold a password":                {"remote", "add", "new", "http://me:hunter2@127.0.0.1:1"},
		"tacit, mcp-memory or zekra":              {"remote", "add", "new", u.url, "--kind", "surchin"},
		"only a remote of the kind tacit":         {"remote", "add", "old", u.url, "--sessions"},
		"a remote's name may have":                {"remote", "add", "zekra@x", u.url},
		"`tacit project` lists them":              {"remote", "add", "new", u.url, "--project", "missing"},
		`there is no remote "new"`:                {"sync", "new"},
	} {
		if result := home.Run("shop", "", args...); result.ExitCode != 1 || !strings.Contains(result.Stderr, want) {
			t.Errorf("%q: %+v", args, result)
		}
	}

	contains(t, home.Run(".", "n\n", "forget", "--project", "blog").Stderr, "Erase all of blog: 0 memories")
	home.Tacit(".", "remote", "remove", "old", "--project", "blog")
	contains(t, home.Run("blog", "", "remote", "send", "old").Stderr, "blog is not shared with old")
	home.Tacit("blog", "remember", "The blog is built with Hugo.")
	home.Tacit("shop", "remember", "The shop deploys on Tuesdays.")
	contains(t, home.Tacit(".", "sync"), "old: sent 1")
	if seen := u.take(); len(seen) != 1 || seen[0].Namespace != "brain" || seen[0].Header.Get("X-Zekra-Token") != "dummy-key" {
		t.Errorf("%+v", seen)
	}

	home.Tacit("shop", "remote", "add", "old", u.url, "--key-env", "OLD_KEY")
	if result := home.Run(".", "", "sync"); result.ExitCode != 1 || !strings.Contains(statusIn(home).LastError, "$OLD_KEY") {
		t.Errorf("%+v", result)
	}
	home.Tacit(".", "remote", "remove", "old")
	if got := home.ReadFile(".tacit/config.json"); got != "{\n  // mine\n}\n" {
		t.Errorf("the settings are now %q", got)
	}
}

func TestTheBriefCreditsWhoeverRewordedAMemory(t *testing.T) {
	t.Parallel()
	tm, home := newTeam(t, storetest.SQLite(t)), newHome(t)
	ann, bob := tm.join("ann"), tm.join("bob")
	reworded, pinned := ann.keep(limit30), ann.keep("Deploys run from main.")
	syncAll(ann, bob)
	bob.edit(reworded, limit99)
	bob.pin(pinned)
	bob.sync()
	home.Repo("shop")
	home.Tacit("shop", "remote", "add", "team", tm.url, "--key", tm.token("cy", readWrite("shop")))
	brief := home.Play(home.NewSession("one", "shop").Start("startup"))[0].Context
	contains(t, brief, "reworded by bob: "+limit99, "by ann: Deploys")
	home.Tacit("shop", "edit", pinned, "--content", "Deploys run from a tag.")
	contains(t, home.Tacit("shop", "search", "deploys"), "reworded here")
}
