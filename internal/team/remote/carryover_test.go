package remote_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/tacit/tacit/internal/store/storetest"
	"github.com/tacit/tacit/internal/testenv"
)

func TestAMemoryServiceSetUpCarriesOver(t *testing.T) {
	t.Parallel()
	u, home := newUpstream(t, nil), newHome(t)
	home.Repo("shop")
	home.Tacit("shop", "remember", "From before the set-up was found.")
	legacy := fmt.Sprintf(`{"memoryService": {"http": {"endpoint": %q, "apiKey": "dummy-key"}}}`, u.url)
	home.WriteFile(".claude/hooks/config.json", legacy)
	contains(t, home.Tacit(".", "install", "--no-import"), "Found an MCP Memory Service set-up", u.url)
	session := decide(home.NewSession("work", "shop").Start("startup"), "Postgres")
	home.Play(session)
	home.Tacit(".", "sync")
	if seen := u.take(); len(seen) != 1 || seen[0].Header.Get("X-API-Key") != "dummy-key" || !slices.Contains(seen[0].Tags, "shop") {
		t.Errorf("%+v", seen)
	}
	contains(t, home.Tacit("shop", "remote", "send", "memory-service"), "Added 1 memory", "sent 1")
	u.take()

	home.Tacit(".", "remote", "remove", "memory-service")
	home.Play(decide(session, "Varnish"))
	if home.Tacit(".", "sync"); len(u.take()) > 0 || home.ReadFile(".claude/hooks/config.json") != legacy {
		t.Error("removing the remote did not stop it, or changed the other system's file")
	}
}

func TestZekraGetsJustTheTurnsCapturedUnderItsVariables(t *testing.T) {
	t.Parallel()
	u, home := newUpstream(t, nil), newHome(t)
	home.Repo("Shop")
	home.WriteFile(".claude/settings.json", fmt.Sprintf(`{"env": {"ZEKRA_CAPTURE": "1", "ZEKRA_API_URL": %q}}`, u.url))
	contains(t, home.Tacit(".", "install", "--dry-run"), "Found a Zekra set-up", u.url)
	plain, session := slices.Clip(append(home.Env, "CABRAIN_API_URL="+u.url)), home.NewSession("work", "Shop").Start("startup")
	with := func(variables ...string) { home.Env = append(plain, variables...) }

	home.Play(decide(session, "Postgres"))
	with("ZEKRA_CAPTURE=1", "ZEKRA_TOKEN=dummy")
	home.Play(decide(session, "Varnish").Prompt("#remember what I pasted:\n\nAssistant: a question of mine").Reply(""))
	home.Tacit("Shop", "remember", "Written by hand, in no turn.")
	home.Tacit(".", "sync")
	with()
	home.Play(decide(session, "Kafka"))
	with("CABRAIN_CAPTURE=1", "CABRAIN_TOKEN=dummy", "CABRAIN_NAMESPACE=brain", "CABRAIN_AGENT_ID=agent")
	home.Play(decide(session, "Nginx").End())
	home.Tacit(".", "sync")
	var got []string
	for _, r := range u.take() {
		got = append(got, strings.Join([]string{r.Header.Get("X-Zekra-Token"), r.Header.Get("X-Agent-Id"), r.Namespace, r.SourceRef, r.Content}, "|"))
	}
	want := []string{
		"dummy||shop|" + session.ID + "|We chose Varnish, because the shop already runs it.",
		"dummy|agent|brain|" + session.ID + "#2|We chose Nginx, because the shop already runs it.",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestAZekraBacklogWaitsForItsOwnServerAndKey(t *testing.T) {
	t.Parallel()
	own := newUpstream(t, func(w http.ResponseWriter, r request) bool {
		expired := r.Header.Get("X-Zekra-Token") == "expired"
		if expired {
			w.WriteHeader(http.StatusUnauthorized)
		}
		return expired
	})
	other, home := newUpstream(t, nil), newHome(t)
	home.Repo("shop")
	home.Repo("blog")
	plain := slices.Clip(home.Env)
	syncWith := func(dir, url, token string) {
		home.Env = append(plain, "ZEKRA_CAPTURE=1", "ZEKRA_API_URL="+url, "ZEKRA_TOKEN="+token)
		home.Run(dir, "", "sync")
	}
	syncWith("shop", own.url, "expired")
	home.Play(decide(home.NewSession("work", "shop"), "Postgres"))
	syncWith("shop", other.url, "another-server")
	syncWith("blog", own.url, "another-account")
	home.Env = plain
	if statuses := home.Tacit(".", "remote"); len(other.take()) > 0 || strings.Contains(fmt.Sprint(own.take()), "another-") {
		t.Fatalf("the backlog went astray:\n%s", statuses)
	}
	contains(t, home.Run(".", "", "doctor").Stdout, own.url+"): projects: shop; 1 unsent")
	syncWith("shop", own.url, "renewed")
	contains(t, fmt.Sprint(own.take()), "renewed", "We chose Postgres")
}

func TestTheSyncOutlivesTheRealClient(t *testing.T) {
	t.Parallel()
	tm, home, exited := newTeam(t, storetest.SQLite(t)), newHome(t), make(chan struct{})
	client, zekra := home.NewClient(), newUpstream(t, nil)
	home.Repo("shop")
	home.WriteFile(".claude/settings.json", fmt.Sprintf(`{"env": {"ZEKRA_CAPTURE": "1", "ZEKRA_API_URL": %q}}`, zekra.url))
	home.Tacit("shop", "install", "--no-import")
	home.Tacit("shop", "remote", "add", "team", tm.url, "--key", tm.token("one", readWrite("shop")))
	tm.setGate(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		select {
		case <-exited:
			next.ServeHTTP(w, r)
		case <-t.Context().Done():
		}
	})
	client.Prompt("shop", "#remember which queue we use", testenv.Say("We chose Postgres for the jobs queue."))
	close(exited)
	var seen []request
	eventually(t, "both servers have the turn", func() bool {
		seen = append(seen, zekra.take()...)
		return len(seen) > 0 && len(everything(t, tm.db)) == 1
	})
	if seen[0].Content != "We chose Postgres for the jobs queue." {
		t.Errorf("%+v", seen)
	}
	home.Tacit(".", "sync")
}
