package compat_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/tacit/tacit/internal/testenv"
)

// join starts a server in the home host, and has each member share the project shop with it.
func join(host *testenv.Home, members ...*testenv.Home) *testenv.Server {
	var tokens []string
	for i := range members {
		tokens = append(tokens, strings.TrimSpace(host.Tacit(".", "token", "create", fmt.Sprint("member-", i), "--write", "*")))
	}
	server := host.Serve()
	for i, member := range members {
		member.Tacit("shop", "remote", "add", "team", server.URL, "--key", tokens[i], "--sessions")
	}
	return server
}

// A shared memory is what every copy must agree on.
type shared struct {
	ID, Content, Status string
	Pinned              bool
}

// syncAll syncs until each member has every other's changes, and returns their memories, which must be the same.
func syncAll(t *testing.T, members ...*testenv.Home) []shared {
	t.Helper()
	for _, member := range slices.Concat(members, members) {
		member.Tacit("shop", "sync")
	}
	copies := make([][]shared, len(members))
	for i, member := range members {
		member.JSON(&copies[i], "shop", "list", "--status", "all")
		if !slices.Equal(copies[i], copies[0]) {
			t.Fatalf("the members differ:\n%+v\n%+v", copies[0], copies[i])
		}
	}
	return copies[0]
}

func TestATeamUpgradesOneMachineAtATime(t *testing.T) {
	t.Parallel()
	for _, order := range [][]string{{"server", "laptop", "desktop"}, {"laptop", "server", "desktop"}} {
		t.Run(order[0]+" first", func(t *testing.T) {
			t.Parallel()
			host, laptop, desktop := releaseHome(t), releaseHome(t), releaseHome(t)
			laptop.Repo("shop")
			desktop.Repo("shop")
			server := join(host, laptop, desktop)

			// In each round both members add, and each edits or erases what the other added.
			var want []string
			round := func(name string) {
				for i, pair := range [][2]*testenv.Home{{laptop, desktop}, {desktop, laptop}} {
					author, other := pair[0], pair[1]
					topic := fmt.Sprint(name, i)
					edited, erased := remember(author, "The owner of "+topic+" is unknown."), remember(author, "Ask "+topic+"x about printers.")
					syncAll(t, author, other)
					want = append(want, "Billing owns "+topic+".")
					other.Tacit("shop", "edit", edited, "--pin", "--content", want[len(want)-1])
					other.Tacit("shop", "forget", erased)
				}
				var got []string
				for _, m := range slices.Backward(syncAll(t, laptop, desktop)) {
					if m.Pinned && m.Status == "active" {
						got = append(got, m.Content)
					} else {
						t.Errorf("after upgrading the %s, a change is lost: %+v", name, m)
					}
				}
				if !slices.Equal(got, want) {
					t.Fatalf("after upgrading the %s, the team has %q, want %q", name, got, want)
				}
			}
			round("none")
			for _, machine := range order {
				map[string]*testenv.Home{"server": host, "laptop": laptop, "desktop": desktop}[machine].Binary = ""
				if machine == "server" {
					server.Stop(os.Interrupt)
					server = host.Serve("--addr", strings.TrimPrefix(server.URL, "http://"))
				}
				round(machine)
			}
		})
	}
}
