package remote_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/tacit/tacit/internal/config"
	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/store/storetest"
	"github.com/tacit/tacit/internal/team/outbox"
)

// A request has the fields of both upstream protocols.
type request struct {
	Route  string      `json:"-"`
	Header http.Header `json:"-"`
	Body   string      `json:"-"`

	Content, Namespace, SourceKind, SourceRef, ID string
	Tags                                          []string
	Type                                          string `json:"memory_type"`
	Metadata                                      map[string]string
}

// An upstream stands in for either upstream server, and notes what it is sent.
type upstream struct {
	url  string
	mu   sync.Mutex
	seen []request
}

// newUpstream accepts whatever object does not answer itself.
func newUpstream(t *testing.T, object func(http.ResponseWriter, request) bool) *upstream {
	u := &upstream{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		got := request{Route: r.Method + " " + r.URL.Path, Header: r.Header, Body: string(body)}
		_ = json.Unmarshal(body, &got) // a DELETE has none
		u.mu.Lock()
		u.seen = append(u.seen, got)
		n := len(u.seen)
		u.mu.Unlock()
		if object == nil || !object(w, got) {
			fmt.Fprintf(w, `{"success":true,"content_hash":%q,"id":"id-%d","decision":"add"}`, memory.ContentHash(got.Content), n)
		}
	}))
	t.Cleanup(server.Close)
	u.url = server.URL
	return u
}

// take returns the requests since it was last called.
func (u *upstream) take() []request {
	u.mu.Lock()
	defer u.mu.Unlock()
	seen := u.seen
	u.seen = nil
	return seen
}

func alone(t *testing.T, kind config.RemoteKind, url string) *member {
	return newMember(t, memory.Place{Name: "shop"}).shares(kind, url, "dummy-key")
}

func allKinds() []config.RemoteKind {
	return []config.RemoteKind{config.RemoteTacit, config.RemoteMCPMemory, config.RemoteZekra}
}

func inSession(id string) func(*memory.Memory) {
	return func(m *memory.Memory) { m.SourceKind, m.SourceRef = memory.SourceClaudeCode, id }
}

func TestMemoryServiceFormat(t *testing.T) {
	u := newUpstream(t, nil)
	one := alone(t, config.RemoteMCPMemory, u.url)
	const content = "User: Which queue?\n\nAssistant: We chose Postgres."
	id := one.keep(content, func(m *memory.Memory) {
		m.Type, m.Tags = memory.TypeDecision, []string{"auto-captured", "smart-ingest", "decision", "shop"}
	})
	one.keep("A draft waits for approval.", draft)
	one.sync()
	must(one.Pin(t.Context(), id, true))
	one.sync()
	seen := u.take()
	if len(seen) != 1 {
		t.Fatalf("%+v", seen)
	}
	if r := seen[0]; r.Route != "POST /api/memories" || r.Header.Get("X-API-Key") != "dummy-key" || r.Content != content ||
		r.Type != "decision" || strings.Join(r.Tags, " ") != "auto-captured smart-ingest decision shop" ||
		r.Metadata["source"] != "auto-capture" || r.Metadata["captured_at"] == "" {
		t.Errorf("%+v", r)
	}

	one.edit(id, "We chose Redis.")
	one.sync()
	check(t, one.Forget(t.Context(), id))
	one.sync()
	var routes []string
	for _, r := range u.take() {
		routes = append(routes, r.Route)
	}
	want := []string{
		"POST /api/memories", "DELETE /api/memories/" + memory.ContentHash(content), "DELETE /api/memories/" + memory.ContentHash("We chose Redis."),
	}
	if !slices.Equal(routes, want) {
		t.Errorf("an edit and an erasure made %q", routes)
	}
}

func TestADuplicateCountsAsSentAndIsNotOursToDelete(t *testing.T) {
	u := newUpstream(t, func(w http.ResponseWriter, _ request) bool {
		fmt.Fprint(w, `{"success":false,"message":"Duplicate content detected (exact match)","content_hash":null}`)
		return true
	})
	one := alone(t, config.RemoteMCPMemory, u.url)
	id := one.keep("Known there already.")
	one.sync()
	check(t, one.Forget(t.Context(), id))
	one.sync()
	if seen := u.take(); len(seen) != 1 || one.status().Backlog != 0 {
		t.Errorf("%+v", seen)
	}
}

func TestZekraFormat(t *testing.T) {
	u := newUpstream(t, nil)
	one := alone(t, config.RemoteZekra, u.url)
	first := one.keep("User: a question\n\nAssistant: First.", inSession("s1"))
	one.keep("User: a question, and no reply", inSession("s1"))
	one.keep("Second.", inSession("s1"))
	one.keep("Other.", inSession("s2"))
	one.sync()
	check(t, one.Forget(t.Context(), first))
	one.keep("Third.", inSession("s1"))
	one.sync()
	var got []string
	for _, r := range u.take() {
		if r.Header.Get("X-Zekra-Token") != "dummy-key" || r.Header.Get("X-Cabrain-Token") != "dummy-key" ||
			r.Namespace != "shop" || strings.Contains(r.Body, "question") {
			t.Errorf("%+v", r)
		}
		got = append(got, strings.Join(strings.Fields(strings.Join([]string{r.Route, r.SourceKind, r.SourceRef, r.Content, r.ID}, " ")), " "))
	}
	const retain = "POST /api/brain/retain claude_code "
	want := []string{retain + "s1 First.", retain + "s1#2 Second.", retain + "s2 Other.", "POST /api/brain/forget id-1", retain + "s1#3 Third."}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestTacitsServerTakesBothUpstreamFormats(t *testing.T) {
	for _, kind := range allKinds()[1:] {
		tm := newTeam(t, storetest.SQLite(t))
		one := newMember(t, memory.Place{Name: "shop"}).shares(kind, tm.url, tm.token("one", readWrite("shop")))
		id := one.keep("We chose Postgres for the jobs queue.", inSession("s1"))
		one.sync()
		holds(t, tm.db, "We chose Postgres for the jobs queue.")
		check(t, one.Forget(t.Context(), id))
		if one.sync(); everything(t, tm.db)[0].Live() {
			t.Errorf("%s: it is still in use there", kind)
		}
	}
}

func TestOneWayRefusalsBlockNothingAndQuoteNothing(t *testing.T) {
	const poison = "The server cannot stomach this particular memory."
	for _, status := range []int{http.StatusBadRequest, http.StatusUnprocessableEntity, http.StatusInternalServerError} {
		for _, kind := range allKinds()[1:] {
			u := newUpstream(t, func(w http.ResponseWriter, r request) bool {
				if r.Content == poison {
					w.WriteHeader(status)
					fmt.Fprintf(w, `{"detail":"bad input: %s"}`, r.Content)
				}
				return r.Content == poison
			})
			one := alone(t, kind, u.url)
			one.syncer.Patient, one.syncer.Now = true, func() time.Time { return time.Unix(1e9, 0) }
			id := one.keep(poison)
			one.keep("Fine.")
			if result := one.try(); result.Sent != 1 || result.Refused != 1 || result.Error != "" {
				t.Errorf("%s, %d: %+v", kind, status, result)
			}
			if refused := one.status().Refused; len(refused) != 1 || refused[0].ID != id || strings.Contains(refused[0].Reason, "stomach") {
				t.Errorf("%s, %d: %+v", kind, status, refused)
			}
			if one.try(); len(u.take()) != 2 {
				t.Errorf("%s, %d: it was tried again without a wait", kind, status)
			}
		}
	}
}

func TestKeysDoNotFollowRedirects(t *testing.T) {
	elsewhere := newUpstream(t, nil)
	for _, status := range []int{http.StatusFound, http.StatusTemporaryRedirect, http.StatusPermanentRedirect} {
		u := newUpstream(t, func(w http.ResponseWriter, _ request) bool {
			w.Header().Set("Location", elsewhere.url+"/moved")
			w.WriteHeader(status)
			return true
		})
		for _, kind := range allKinds() {
			one := alone(t, kind, u.url)
			one.keep("Stays here.")
			if result := one.try(); !strings.Contains(result.Error, "redirects") || one.status().Backlog != 1 {
				t.Errorf("%s, %d: %+v", kind, status, result)
			}
		}
	}
	if seen := elsewhere.take(); len(seen) > 0 {
		t.Errorf("the redirect was followed: %+v", seen)
	}
}

func TestEachRemoteGetsItsOwnKeyAndFailsAlone(t *testing.T) {
	up := newUpstream(t, nil)
	denying := newUpstream(t, func(w http.ResponseWriter, r request) bool {
		w.WriteHeader(http.StatusUnauthorized)
		fmt.Fprintf(w, `{"error":{"message":"%s is unknown"}}`, r.Header.Get("X-Zekra-Token"))
		return true
	})
	one := alone(t, config.RemoteMCPMemory, up.url)
	one.settings.Remotes["denying"] = config.Remote{Kind: config.RemoteZekra, URL: denying.url, Key: "other-dummy", Projects: []string{"shop"}}
	one.change(func(*config.Remote) {}).keep("For both.")
	results := must(one.syncer.Sync(t.Context(), one.destinations()))
	if results[0].Error != "401 Unauthorized: [redacted] is unknown" || results[1].Sent != 1 {
		t.Errorf("%+v", results)
	}
	if strings.Contains(fmt.Sprint(up.take()), "other-dummy") || strings.Contains(fmt.Sprint(denying.take()), "dummy-key") {
		t.Error("a key went to the other remote")
	}
}

func TestAnAnswerInAnotherProtocolDeliversNothing(t *testing.T) {
	u := newUpstream(t, func(w http.ResponseWriter, _ request) bool {
		fmt.Fprint(w, "<html>Sign in to the hotel's network</html>")
		return true
	})
	for _, kind := range allKinds() {
		one := alone(t, kind, u.url)
		one.keep("Still unsent.")
		if result := one.try(); !strings.Contains(result.Error, "check its URL and kind") || one.status().Backlog != 1 {
			t.Errorf("%s: %+v", kind, result)
		}
	}
}

func TestZekraMayTakeLongerThanItsHookWaits(t *testing.T) {
	t.Parallel()
	u := newUpstream(t, func(http.ResponseWriter, request) bool {
		time.Sleep(2100 * time.Millisecond)
		return false
	})
	one := alone(t, config.RemoteZekra, u.url)
	one.keep("Slow to embed.")
	if result := one.try(); result.Sent != 1 {
		t.Errorf("%+v", result)
	}
}

func TestWhatTimesOutGoesLast(t *testing.T) {
	for _, kind := range allKinds()[1:] {
		t.Run(string(kind), func(t *testing.T) {
			t.Parallel()
			u := newUpstream(t, func(_ http.ResponseWriter, r request) bool {
				if r.Content == "Slow." {
					<-t.Context().Done()
				}
				return false
			})
			one := alone(t, kind, u.url)
			one.syncer.Timeout = time.Second
			slow := one.keep("Slow.")
			one.keep("Quick.")
			if result := one.try(); result.Error != "no answer within 1s" {
				t.Errorf("%+v", result)
			}
			u.take()
			one.syncer.Timeout = 0
			one.edit(slow, "Slow no more.")
			one.keep("Newer.")
			one.sync()
			seen := slices.DeleteFunc(u.take(), func(r request) bool { return r.Content == "" })
			if len(seen) < 3 || seen[len(seen)-1].Content != "Slow no more." {
				t.Error("the memory that timed out did not go last")
			}
		})
	}
}

func TestFailuresBackOff(t *testing.T) {
	tm := newTeam(t, storetest.SQLite(t))
	tm.setGate(func(w http.ResponseWriter, _ *http.Request, _ http.Handler) {
		w.WriteHeader(http.StatusServiceUnavailable)
	})
	one, now := tm.join("one"), time.Now().UTC().Truncate(time.Second)
	one.syncer.Patient, one.syncer.Now = true, func() time.Time { return now }
	one.keep("Sent in the end.")
	var waits []time.Duration
	for range 12 {
		one.try()
		next := one.status().RetryAt
		waits, now = append(waits, next.Sub(now)), next.Add(-time.Millisecond)
		if one.try().Error != "" || must(outbox.Due(t.Context(), one.Store, one.destinations(), now)) {
			t.Fatal("it was tried before its wait was over")
		}
		now = next
	}
	if got := fmt.Sprint(waits); got != "[2s 4s 8s 16s 32s 1m4s 2m8s 4m16s 8m32s 17m4s 30m0s 30m0s]" {
		t.Errorf("waits %s", got)
	}
	if status := one.status(); status.Backlog != 1 || status.LastError != "503 Service Unavailable" {
		t.Errorf("%+v", status)
	}

	tm.setGate(nil)
	now, one.syncer.Probe = now.Add(-time.Minute), true
	one.sync()
	holds(t, tm.db, "Sent in the end.")
	if status := one.status(); status.Backlog != 0 || status.LastError != "" || !status.RetryAt.IsZero() {
		t.Errorf("%+v", status)
	}
}

func TestAnErasureFollowsAMemoryThatWentUnanswered(t *testing.T) {
	u := newUpstream(t, func(w http.ResponseWriter, r request) bool {
		if r.Content != "" {
			w.WriteHeader(http.StatusGatewayTimeout)
		}
		return r.Content != ""
	})
	one := alone(t, config.RemoteMCPMemory, u.url)
	const content = "Stored there, though the proxy gave up."
	id := one.keep(content)
	one.try()
	one.try()
	check(t, one.Forget(t.Context(), id))
	one.sync()
	var routes []string
	for _, r := range u.take() {
		routes = append(routes, r.Route)
	}
	if want := []string{"POST /api/memories", "POST /api/memories", "DELETE /api/memories/" + memory.ContentHash(content)}; !slices.Equal(routes, want) {
		t.Errorf("%q, want %q", routes, want)
	}
}

func TestUpstreamsGetANoteOnlyInPlaceOfItsTurn(t *testing.T) {
	noteOf := func(turn string, by memory.Writer) func(*memory.Memory) {
		return func(m *memory.Memory) { m.Form, m.KeptTurnID, m.WrittenBy = memory.FormNote, turn, by }
	}
	for kind, want := range map[config.RemoteKind][]string{
		config.RemoteMCPMemory: {"note Assistant: A turn.", "note A note with no kept turn.", "note Typed by the user.", "note Remembered."},
		config.RemoteZekra:     {"A turn.", "A note with no kept turn.", "Remembered."},
	} {
		u := newUpstream(t, nil)
		one := alone(t, kind, u.url).change(func(r *config.Remote) { r.Projects = []string{config.AllProjects} })
		rule := func(m *memory.Memory) { m.Type = memory.TypeRule }
		turn := one.keep("Assistant: A turn.", rule)
		one.keep("A note of that turn.", noteOf(turn, memory.ByReply), rule)
		one.keep("A note with no kept turn.", noteOf(memory.NewID(), memory.ByReply), rule)
		one.keep("Typed by the user.", noteOf(memory.NewID(), memory.ByUser), rule)
		one.keep("Remembered.", noteOf("", memory.ByUser), rule)
		keepIn(t, one.Store, storetest.Project(t, one.Store, memory.PersonalProject), "Personal.")
		one.change(func(*config.Remote) {}).sync()
		var got []string
		for _, r := range u.take() {
			got = append(got, strings.TrimSpace(r.Type+" "+r.Content))
		}
		if !slices.Equal(got, want) || one.status().Backlog != 0 {
			t.Errorf("%s got %q", kind, got)
		}
	}
}
