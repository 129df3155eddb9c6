package server_test

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"sync"
	"testing"

	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/internal/store/storetest"
	"github.com/tacit/tacit/internal/team/access"
	"github.com/tacit/tacit/internal/team/server"
)

func TestMain(m *testing.M) {
	_, _ = os.Unsetenv("TACIT_VAULT_KEY"), os.Unsetenv("ZEKRA_SECRETS_KEY")
	os.Exit(storetest.Main(m))
}

// A rig is a server on loopback. As a client it is the first organisation's admin.
type rig struct {
	client
	store  *store.Store
	access *access.Service
	server *server.Server
	log    *logBuffer
}

func newRig(t testing.TB, s *store.Store, tune ...func(*server.Options)) *rig {
	t.Helper()
	r := &rig{store: s, access: &access.Service{Store: s}, log: &logBuffer{}}
	options := server.Options{
		Access: r.access, Vault: access.OpenVault(t.Context(), s, filepath.Join(t.TempDir(), access.KeyFile)),
		Version: "1.2.3", Log: slog.New(slog.NewJSONHandler(r.log, nil)),
	}
	for _, change := range tune {
		change(&options)
	}
	r.server = must(server.New(t.Context(), options))(t)
	web := httptest.NewServer(r.server)
	t.Cleanup(web.Close)
	r.client = client{t: t, url: web.URL}
	r.client = r.adminOf(access.DefaultOrg)
	return r
}

// onBoth runs a test against a server on each of the two databases.
func onBoth(t *testing.T, test func(*testing.T, *rig)) {
	t.Helper()
	t.Parallel()
	storetest.Both(t, func(t *testing.T, s *store.Store) { test(t, newRig(t, s)) })
}

func must[T any](value T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func (r *rig) holder(org string, request access.TokenRequest) client {
	r.t.Helper()
	owner := access.Owner(must(r.access.EnsureOrg(r.t.Context(), org))(r.t).ID)
	_, token, err := r.access.CreateToken(r.t.Context(), owner, request)
	return r.as(must(token, err)(r.t))
}

func (r *rig) adminOf(org string) client {
	return r.holder(org, access.TokenRequest{Name: "root", Admin: true})
}

// member returns a client of the first organisation with these grants.
func (r *rig) member(name string, grants ...store.Grant) client {
	return r.holder(access.DefaultOrg, access.TokenRequest{Name: name, Grants: grants})
}

func reads(project string) store.Grant { return store.Grant{Project: project, Read: true} }
func writes(project string) store.Grant {
	return store.Grant{Project: project, Read: true, Write: true}
}

type logBuffer struct {
	mu    sync.Mutex
	lines bytes.Buffer
}

func (l *logBuffer) Write(line []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.lines.Write(line)
}

func (l *logBuffer) String() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.lines.String()
}

// A client sends requests, and holds every answer against the OpenAPI document.
type client struct {
	t          testing.TB
	url, token string
	headers    [][2]string
}

func (c client) as(token string) client {
	c.token = token
	return c
}

func (c client) with(header, value string) client {
	c.headers = append(c.headers[:len(c.headers):len(c.headers)], [2]string{header, value})
	return c
}

func (c client) get(path string) reply {
	c.t.Helper()
	return c.do(http.MethodGet, path, "")
}

func (c client) post(path, body string, args ...any) reply {
	c.t.Helper()
	return c.do(http.MethodPost, path, fmt.Sprintf(body, args...))
}

func (c client) do(method, path, body string) reply {
	c.t.Helper()
	r, err := c.try(method, path, strings.NewReader(body))
	if err != nil {
		c.t.Fatal(err)
	}
	if err := conforms(method, path, r); err != nil {
		c.t.Errorf("%s: the answer is not what openapi.json says: %v\n%.500s", r.request, err, r.body)
	}
	return r
}

func (c client) try(method, path string, body io.Reader) (reply, error) {
	request, err := http.NewRequestWithContext(c.t.Context(), method, c.url+path, body)
	if err != nil {
		return reply{}, err
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Accept", "application/json, text/event-stream")
	if c.token != "" {
		request.Header.Set("Authorization", "Bearer "+c.token)
	}
	for _, header := range c.headers {
		request.Header.Set(header[0], header[1])
	}
	request.Host = cmp.Or(request.Header.Get("Host"), request.Host)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return reply{}, err
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	return reply{t: c.t, request: fmt.Sprintf("%s %.80s", method, path), status: response.StatusCode, header: response.Header, body: string(answer)}, err
}

type reply struct {
	t       testing.TB
	request string
	status  int
	header  http.Header
	body    string
}

// is checks the status, and that the body has all of a JSON value. Lists must have the same length.
func (r reply) is(status int, want string, args ...any) reply {
	r.t.Helper()
	var got, wanted any
	if want = fmt.Sprintf(want, args...); json.Unmarshal([]byte(want), &wanted) != nil {
		r.t.Fatalf("not JSON: %s", want)
	}
	if r.status != status || json.Unmarshal([]byte(r.body), &got) != nil || !includes(got, wanted) {
		r.t.Errorf("%s:\n got %d %.1500s\nwant %d %s", r.request, r.status, strings.TrimSpace(r.body), status, want)
	}
	return r
}

func (r reply) ok(want string, args ...any) reply {
	r.t.Helper()
	return r.is(http.StatusOK, want, args...)
}

// refused checks the status, and that the error says this.
func (r reply) refused(status int, says string) {
	r.t.Helper()
	if r.status != status || !strings.Contains(r.body, says) {
		r.t.Errorf("%s:\n got %d %.500s\nwant %d saying %q", r.request, r.status, strings.TrimSpace(r.body), status, says)
	}
}

// text returns a string field of the body.
func (r reply) text(field string) string {
	r.t.Helper()
	var fields map[string]any
	_ = json.Unmarshal([]byte(r.body), &fields)
	text, ok := fields[field].(string)
	if !ok {
		r.t.Fatalf("%s: no %s in %d %s", r.request, field, r.status, r.body)
	}
	return text
}

func includes(got, want any) bool {
	switch want := want.(type) {
	case map[string]any:
		object, ok := got.(map[string]any)
		for name, value := range want {
			field, present := object[name]
			ok = ok && present && includes(field, value)
		}
		return ok
	case []any:
		list, ok := got.([]any)
		ok = ok && len(list) == len(want)
		for i := range want {
			ok = ok && includes(list[i], want[i])
		}
		return ok
	}
	return reflect.DeepEqual(got, want)
}
