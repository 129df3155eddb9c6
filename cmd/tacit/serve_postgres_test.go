package main_test

import (
	"fmt"
	"net/http"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/internal/store/storetest"
	"github.com/tacit/tacit/internal/testenv"
)

// An acknowledgement is what a server says of an event or a memory that it took.
type acknowledgement struct {
	ID, Decision string
	EventID      string `json:"event_id"`
	Deduplicated bool
}

// A teamClient writes to the project "shop".
type teamClient struct {
	t     *testing.T
	web   *http.Client
	token string
}

func (c teamClient) post(url string, body map[string]string) (a acknowledgement, status int) {
	body["repo_id"], body["namespace"] = "shop", "shop"
	status = postJSON(c.t, c.web, url, c.token, body, &a)
	return a, status
}

func (c teamClient) edit(server *testenv.Server, session string, n int) (acknowledgement, int) {
	return c.post(server.URL+"/api/v1/auto-capture", map[string]string{
		"session_id": session, "tool_name": "Edit", "event_type": "edit", "summary": fmt.Sprintf("Edited total.go (%d→9 chars)", n),
	})
}

func (c teamClient) retain(server *testenv.Server, name string) (acknowledgement, int) {
	return c.post(server.URL+"/api/brain/retain", map[string]string{"content": "Ticket " + memory.DeriveID(name)})
}

func TestServeOnPostgreSQL(t *testing.T) {
	t.Parallel()
	cluster := storetest.NewCluster(t)
	url := cluster.NewDatabase(t)
	var replicas [2]*testenv.Server
	var homes [2]*testenv.Home
	for i := range replicas {
		homes[i] = testenv.NewHome(t)
		homes[i].Env = append(homes[i].Env, "TACIT_VAULT_KEY="+strings.Repeat("5a", 32))
		replicas[i] = homes[i].Serve("--db", url)
	}
	c := teamClient{web: &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 32}}}
	defer c.web.CloseIdleConnections()
	c.token = strings.TrimSpace(homes[0].Tacit(".", "token", "create", "team", "--write", "*", "--db", url))

	t.Run("replicas agree on duplicates", func(t *testing.T) {
		c.t = t
		testDuplicates(c, replicas, storetest.Open(t, url))
	})
	t.Run("a restart loses nothing", func(t *testing.T) {
		c.t = t
		testRestart(c, replicas, cluster, url)
	})

	if first, second := replicas[0].Stop(os.Kill), replicas[1].Stop(os.Kill); first.Stdout == "" || second.Stdout != "" {
		t.Errorf("the replicas printed the tokens %q and %q; want one", first.Stdout, second.Stdout)
	}
	for _, home := range homes {
		if files, _ := os.ReadDir(home.TacitDir); len(files) > 0 {
			t.Errorf("a replica keeps state: %v", files)
		}
	}
}

// testDuplicates has every client send the same events and memories at once, to a project that is yet to be created.
func testDuplicates(c teamClient, replicas [2]*testenv.Server, db *store.Store) {
	const clients, distinct, sessions = 12, 12, 4
	t := c.t
	var firsts atomic.Int64
	var ids sync.Map
	var sending sync.WaitGroup
	for i := range clients {
		sending.Go(func() {
			for n := range distinct {
				event, eventStatus := c.edit(replicas[i%2], fmt.Sprint("same-", n%sessions), n)
				kept, keptStatus := c.retain(replicas[i%2], fmt.Sprint(n))
				if first, _ := ids.LoadOrStore(n, event.EventID+kept.ID); first != event.EventID+kept.ID || eventStatus != http.StatusOK || keptStatus != http.StatusOK {
					t.Errorf("write %d: %d %+v, %d %+v; another client got %s", n, eventStatus, event, keptStatus, kept, first)
				}
				for _, isFirst := range []bool{!event.Deduplicated, kept.Decision == "add"} {
					if isFirst {
						firsts.Add(1)
					}
				}
			}
			if _, status := c.post(replicas[i%2].URL+"/api/v1/sessions/finalize", map[string]string{"session_id": "same-0"}); status != http.StatusOK {
				t.Errorf("finalize: %d", status)
			}
		})
	}
	sending.Wait()
	events := storedEvents(t, db)
	for id, count := range events {
		if count != clients {
			t.Errorf("event %s occurred %d times, want %d", id, count, clients)
		}
	}
	memories, err := db.CountMemories(t.Context(), store.Filter{})
	if firsts.Load() != 2*distinct || len(events) != distinct || memories != distinct+1 || err != nil {
		t.Errorf("%d writes were first; %d events; %d memories with the one draft; %v", firsts.Load(), len(events), memories, err)
	}
}

func storedEvents(t *testing.T, db *store.Store) map[string]int {
	t.Helper()
	sessions, err := db.Sessions(t.Context(), store.Scope{}, 0, 0)
	if err != nil {
		t.Fatal(err)
	}
	counts := map[string]int{}
	for _, session := range sessions {
		events, err := db.Events(t.Context(), session.ID)
		if err != nil {
			t.Fatal(err)
		}
		for _, event := range events {
			counts[event.ID] = event.Count
		}
	}
	return counts
}

// testRestart crashes the database under load, and starts it again.
func testRestart(c teamClient, replicas [2]*testenv.Server, cluster *storetest.Cluster, url string) {
	const clients = 8
	t := c.t
	var taken [clients][]acknowledgement
	var succeeded [clients]atomic.Int64
	var refused atomic.Int64
	var done atomic.Bool
	var sending sync.WaitGroup
	for i := range clients {
		sending.Go(func() {
			for n := 0; !done.Load(); n++ {
				var a acknowledgement
				var status int
				if n%3 == 0 {
					a, status = c.retain(replicas[i%2], fmt.Sprint(i, "-", n))
				} else {
					a, status = c.edit(replicas[i%2], fmt.Sprint("load-", i), n)
				}
				if status == http.StatusOK {
					taken[i] = append(taken[i], a)
					succeeded[i].Add(1)
					continue
				}
				if refused.Add(1); status != http.StatusServiceUnavailable {
					t.Errorf("status %d, want 200 or 503", status)
				}
				time.Sleep(20 * time.Millisecond)
			}
		})
	}
	awaitProgress := func() {
		giveUp := time.Now().Add(time.Minute)
		for i := range succeeded {
			for goal := succeeded[i].Load() + 10; succeeded[i].Load() < goal && time.Now().Before(giveUp); {
				time.Sleep(5 * time.Millisecond)
			}
		}
		if time.Now().After(giveUp) {
			t.Error("the replicas take no writes")
		}
	}
	awaitProgress()
	for _, step := range []func() error{cluster.Crash, cluster.Start} {
		if err := step(); err != nil {
			t.Error(err)
		}
	}
	awaitProgress()
	done.Store(true)
	sending.Wait()

	db := storetest.Open(t, url)
	events := storedEvents(t, db)
	for _, own := range taken {
		for _, a := range own {
			if _, err := db.Memory(t.Context(), a.ID); err != nil && events[a.EventID] == 0 {
				t.Errorf("lost %+v", a)
			}
		}
	}
	if refused.Load() == 0 {
		t.Error("no request met the outage")
	}
}
