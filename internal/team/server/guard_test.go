package server_test

import (
	"context"
	"io"
	"net"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/internal/store/storetest"
	"github.com/tacit/tacit/internal/team/server"
)

func TestHostAndOrigin(t *testing.T) {
	r := newRig(t, storetest.SQLite(t), func(o *server.Options) {
		o.Hosts = []string{"Memory.example.com"}
		o.Dashboard = http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, `{"page":true}`) })
	})
	r.get("/memories").ok(`{"page":true}`)
	for _, path := range []string{"/api/health", "/api/brain/namespaces", "/memories"} {
		for _, host := range []string{"localhost:8000", "[::1]:8000", "192.0.2.7", "memory.example.com:443", "MEMORY.example.com."} {
			r.with("Host", host).get(path).ok(`{}`)
		}
		for _, host := range []string{"rebound.example", "localhost.rebound.example", "memory.example.com.rebound.example"} {
			r.with("Host", host).get(path).refused(403, "--allow-host")
		}
		r.with("Origin", r.url).get(path).ok(`{}`)
		r.with("Origin", "null").with("Sec-Fetch-Site", "same-origin").get(path).ok(`{}`)
		for _, origin := range []string{"https://other.example", "null", "http://127.0.0.1:1"} {
			r.with("Origin", origin).get(path).refused(403, "another Origin")
		}
	}
}

func TestAnonymousIsForThisMachineOnly(t *testing.T) {
	r := newRig(t, storetest.SQLite(t), func(o *server.Options) { o.Anonymous = true })
	nobody := r.as("")
	nobody.get("/api/brain/ping").ok(`{"authRequired":false}`)
	nobody.post("/api/memories", hookCapture).ok(`{"success":true}`)
	nobody.get("/api/memories").ok(`{"total":1}`)
	nobody.post("/api/brain/tokens", `{"agentId":"me","isAdmin":true}`).refused(403, "admin")
	r.as("wrong").get("/api/memories").refused(401, "unknown or revoked")
	for _, header := range [][2]string{{"X-Forwarded-For", "192.0.2.7"}, {"Forwarded", "for=192.0.2.7"}, {"Host", "192.0.2.7"}} {
		nobody.with(header[0], header[1]).get("/api/memories").refused(401, "needs a token")
	}
}

func TestSizeLimits(t *testing.T) {
	r := newRig(t, storetest.SQLite(t))
	padded := func(size int) string {
		const body = `{"namespace":"shop","content":"Padded."}`
		return body + strings.Repeat(" ", size-len(body))
	}
	r.do(http.MethodPost, "/api/brain/retain", padded(server.MaxBodyBytes)).ok(`{}`)
	for _, path := range []string{"/api/brain/retain", "/api/memories", "/mcp"} {
		// A reader of unknown length is sent in chunks, with no Content-Length to go by.
		must(r.try(http.MethodPost, path, io.MultiReader(strings.NewReader(padded(server.MaxBodyBytes+1)))))(t).refused(413, "4 MiB")
	}
	must(r.with("Expect", "100-continue").try(http.MethodPost, "/api/memories", strings.NewReader(padded(server.MaxBodyBytes+1))))(t).refused(413, "4 MiB")
	r.post("/api/brain/retain", `{"namespace":"shop","content":%q}`, strings.Repeat("a ", 1<<19+1)).refused(413, "1 MiB")
}

func TestEachTokenHasItsOwnRateLimit(t *testing.T) {
	r := newRig(t, storetest.SQLite(t), func(o *server.Options) { o.Access.RateLimit = 1 })
	got, passed := r.get("/api/brain/namespaces"), 0
	for ; got.status == http.StatusOK && passed < 100; passed++ {
		got = r.get("/api/brain/namespaces")
	}
	got.is(429, `{"error":{"code":"rate_limited"}}`)
	if passed < 2 || got.header.Get("Retry-After") != "1" {
		t.Errorf("refused after %d requests, with Retry-After %q", passed, got.header.Get("Retry-After"))
	}
	r.member("other").get("/api/brain/namespaces").ok(`{}`)
	r.get("/api/health").ok(`{}`)
}

// serve runs the rig's server as the command does. stop returns what Serve did.
func (r *rig) serve() (c client, stop func() error) {
	listener := must(net.Listen("tcp", "127.0.0.1:0"))(r.t)
	ctx, cancel := context.WithCancel(r.t.Context())
	done := make(chan error, 1)
	go func() { done <- r.server.Serve(ctx, listener, nil) }()
	c = r.client
	c.url = "http://" + listener.Addr().String()
	return c, func() error {
		cancel()
		return <-done
	}
}

func TestTimeouts(t *testing.T) {
	t.Parallel()
	r := newRig(t, storetest.SQLite(t), func(o *server.Options) { o.Timeout = 500 * time.Millisecond })
	c, stop := r.serve()
	defer stop() //nolint:errcheck // the next test checks it

	stalled, rest := io.Pipe()
	defer rest.Close()
	must(c.try(http.MethodPost, "/api/brain/retain", io.MultiReader(strings.NewReader("{"), stalled)))(t).refused(408, "did not arrive in time")

	storetest.Write(t, r.store, func(*store.Tx) error { // keeps the one writer's place
		c.post("/api/brain/retain", `{"namespace":"shop","content":"Too late."}`).is(503, `{"error":{"code":"unavailable","message":"the request ran out of time; try again"}}`)
		return nil
	})
}

func TestShutdownFinishesRequestsInProgress(t *testing.T) {
	r := newRig(t, storetest.SQLite(t))
	c, stop := r.serve()
	body, sender := io.Pipe()
	stopped := make(chan error, 1)
	go func() {
		defer sender.Close()
		// With "Expect", the client reads this only once the handler asks for the body.
		_, _ = io.WriteString(sender, `{"namespace":"shop",`)
		go func() { stopped <- stop() }()
		for { // until the listener is closed
			probe, err := net.Dial("tcp", strings.TrimPrefix(c.url, "http://"))
			if err != nil {
				break
			}
			_ = probe.Close()
		}
		_, _ = io.WriteString(sender, `"content":"Sent during the shutdown."}`)
	}()
	must(c.with("Expect", "100-continue").try(http.MethodPost, "/api/brain/retain", body))(t).ok(`{"decision":"add"}`)
	if err := <-stopped; err != nil {
		t.Errorf("Serve = %v", err)
	}
}
