package web_test

import (
	"context"
	"html"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/tacit/tacit/internal/agent/claudecode/scripted"
	"github.com/tacit/tacit/internal/app"
	"github.com/tacit/tacit/internal/capture"
	"github.com/tacit/tacit/internal/config"
	"github.com/tacit/tacit/internal/doctor"
	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/privacy"
	"github.com/tacit/tacit/internal/retain"
	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/internal/store/storetest"
	"github.com/tacit/tacit/internal/team/access"
	"github.com/tacit/tacit/internal/web"
)

func TestMain(m *testing.M) { os.Exit(storetest.Main(m)) }

const origin = "http://127.0.0.1:7070"

// A site is one store behind both kinds of dashboard.
type site struct {
	testing.TB
	store         *store.Store
	access        *access.Service
	vault         *access.Vault
	local, shared *web.Dashboard
	dir           string // holds a folder for each project
	settings      config.Config
	start         time.Time // of the sessions that are played
}

func newSite(t testing.TB, db *store.Store) *site {
	s := &site{TB: t, store: db, access: &access.Service{Store: db}, dir: t.TempDir(), settings: config.Default(), start: time.Now().Add(-time.Hour)}
	s.vault = access.OpenVault(t.Context(), db, filepath.Join(s.dir, access.KeyFile))
	options := web.Options{
		Workspace: func(p memory.Project) web.Workspace {
			return web.Workspace{Root: filepath.Join(s.dir, p.Name), Settings: s.settings}
		},
		Health: func(context.Context) doctor.Report {
			return doctor.Report{Findings: []doctor.Finding{{Check: "database", Status: doctor.Fault, Message: "the disk is full", Remedy: "free some space"}}}
		},
	}
	s.local, s.shared = web.NewLocal(db, options), web.NewShared(s.access, s.vault, options)
	t.Cleanup(func() { _, _ = s.local.Close(), s.shared.Close() })
	return s
}

func onBoth(t *testing.T, test func(*testing.T, *site)) {
	storetest.Both(t, func(t *testing.T, db *store.Store) { test(t, newSite(t, db)) })
}

func (s *site) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

// put stores memories as they are, without the write decision, and returns their ids.
func (s *site) put(project string, memories ...memory.Memory) (ids []string) {
	s.Helper()
	projectID := storetest.Project(s, s.store, project).ID
	storetest.Write(s, s.store, func(tx *store.Tx) error {
		for _, m := range memories {
			m.ProjectID = projectID
			clean, err := retain.Prepare(m, time.Now())
			s.must(err)
			s.must(tx.PutMemory(s.Context(), clean))
			ids = append(ids, clean.Value().ID)
		}
		return nil
	})
	return ids
}

// drafts stores a draft of each title, in the order of the review queue.
func (s *site) drafts(project string, titles ...string) []string {
	drafts := make([]memory.Memory, len(titles))
	for i, title := range titles {
		drafts[i] = memory.Memory{
			Title: title, Content: title + " was fixed.", Type: memory.TypeSolution, Status: memory.StatusDraft,
			CreatedAt: time.Now().Add(-time.Duration(i) * time.Minute),
		}
	}
	return s.put(project, drafts...)
}

func (s *site) memory(id string) memory.Memory {
	s.Helper()
	m, err := s.store.Memory(s.Context(), id)
	s.must(err)
	return m
}

func (s *site) wantStatuses(ids []string, want string) {
	s.Helper()
	var got []string
	for _, id := range ids {
		got = append(got, string(s.memory(id).Status))
	}
	if strings.Join(got, " ") != want {
		s.Fatalf("the memories are %v, want %s", got, want)
	}
}

// play imports a scripted session, and returns its id.
func (s *site) play(project, name string, tell func(*scripted.Session)) string {
	s.Helper()
	session := scripted.New(project+name, filepath.Join(s.dir, project), s.dir, s.start)
	session.Tick = time.Second
	tell(session)
	s.must(os.MkdirAll(session.Dir, 0o700))
	s.must(os.WriteFile(session.Transcript, session.Lines(), 0o600))
	service := app.Local(s.store, config.Paths{DataDir: s.dir}).Capture()
	found, err := service.Find(session.Transcript)
	s.must(err)
	_, err = service.Import(s.Context(), found, capture.ImportOptions{Progress: func(_, _ int64) {}, Warn: s.must})
	s.must(err)
	return session.ID
}

// A stock names one of each thing that a project holds.
type stock struct{ project, memory, pinned, replaced, draft, approved, step, session, turn, event, secret, tokenID string }

// fill gives a project one of everything, with text in every field that a user or an agent can write.
func (s *site) fill(project, text string) stock {
	s.Helper()
	k, ctx, owner := stock{project: project, secret: "deploy"}, s.Context(), access.Owner(memory.LocalOrg)
	for _, name := range []string{"first", "second"} {
		k.session = s.play(project, name, func(session *scripted.Session) {
			session.Branch = text
			session.Prompt("Mend the total. "+text).
				Fail("go test ./cart/...", "--- FAIL: TestTotal (0.00s)\n    cart_test.go:31: "+text+"\nFAIL").
				Edit("cart/"+text+".go", "float64", "int64").Run("go test ./cart/...", "ok  \texample.com/cart\t0.005s").
				Reply("We chose integer cents, because floats drift. " + text)
		})
	}
	events, err := s.store.Occurrences(ctx, k.session)
	s.must(err)
	k.turn, k.event = events[1].TurnID, events[1].EventID
	m := memory.Memory{
		Title: "Ledger " + text, Gist: "Ledger " + text, Content: "Ledger\n\n" + text, Tags: []string{text}, Files: []string{text},
		Branch: text, Author: text, Reason: text, SourceKind: text, SourceRef: text, Importance: 0.9,
	}
	k.memory = s.put(project, m)[0]
	k.pinned = s.put(project, memory.Memory{Content: "Pinned " + text, Pinned: true})[0]
	m.Status, m.SupersededBy = memory.StatusSuperseded, k.memory
	k.replaced = s.put(project, m)[0]
	drafts := s.drafts(project, "One "+text, "Two "+text)
	k.draft, k.approved = drafts[0], drafts[1]
	service := retain.Service{Store: s.store, Actor: text}
	k.step = memory.NewID()
	_, err = retain.Service{Store: s.store, Actor: text, Step: k.step}.Approve(ctx, k.approved)
	s.must(err)
	_, err = service.Edit(ctx, k.memory, retain.Change{Importance: new(0.95)})
	s.must(err)
	p := storetest.Project(s, s.store, project)
	storetest.Write(s, s.store, func(tx *store.Tx) error {
		return tx.AddInjections(ctx, store.Injection{ProjectID: p.ID, SessionID: k.session, ItemID: k.memory, Kind: store.InjectedPrompt, Chars: 1234, At: time.Now()})
	})
	s.must(s.vault.Put(ctx, owner, p, privacy.Secret{Name: k.secret, Value: text}))
	token, _, err := s.access.CreateToken(ctx, owner, access.TokenRequest{
		Name: project + "-agent", Label: text[:min(len(text), 60)], Grants: []store.Grant{{Project: project, Read: true}},
	})
	s.must(err)
	k.tokenID = token.ID
	return k
}

func (s *site) token(orgID int64, request access.TokenRequest) string {
	s.Helper()
	_, secret, err := s.access.CreateToken(s.Context(), access.Owner(orgID), request)
	s.must(err)
	return secret
}

// A visitor calls a dashboard as a browser without script would, and keeps its cookies.
type visitor struct {
	testing.TB
	handler http.Handler
	cookies map[string]*http.Cookie
}

func (s *site) stranger(handler http.Handler) *visitor {
	return &visitor{s.TB, handler, map[string]*http.Cookie{}}
}

func (s *site) owner() *visitor {
	v := s.stranger(s.local)
	v.get(s.local.Link("")).is(http.StatusSeeOther)
	return v
}

func (s *site) holder(token string) *visitor {
	v := s.stranger(s.shared)
	v.post("/login", "token", token).is(http.StatusSeeOther)
	return v
}

func (s *site) admin() *visitor {
	return s.holder(s.token(memory.LocalOrg, access.TokenRequest{Name: "admin", Admin: true}))
}

func (s *site) member(name string, grants ...store.Grant) *visitor {
	return s.holder(s.token(memory.LocalOrg, access.TokenRequest{Name: name, Grants: grants}))
}

// request takes the form as names and values in turn.
func request(method, path string, fields ...string) *http.Request {
	form := url.Values{}
	for i := 0; i < len(fields); i += 2 {
		form.Add(fields[i], fields[i+1])
	}
	path, _, _ = strings.Cut(path, "#")
	r := httptest.NewRequest(method, origin+path, strings.NewReader(form.Encode()))
	r.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	return r
}

func (v *visitor) send(r *http.Request) answer {
	for _, cookie := range v.cookies {
		r.AddCookie(cookie)
	}
	a := answer{httptest.NewRecorder(), v, r.Method + " " + r.URL.RequestURI()}
	v.handler.ServeHTTP(a.ResponseRecorder, r)
	for _, line := range a.Header().Values("Set-Cookie") {
		cookie, err := http.ParseSetCookie(line)
		if err != nil {
			v.Fatal(err)
		}
		if v.cookies[cookie.Name] = cookie; cookie.MaxAge < 0 {
			delete(v.cookies, cookie.Name)
		}
	}
	return a
}

func (v *visitor) get(path string) answer { return v.send(request(http.MethodGet, path)) }

func (v *visitor) post(path string, fields ...string) answer {
	return v.send(request(http.MethodPost, path, fields...))
}

type answer struct {
	*httptest.ResponseRecorder
	v  *visitor
	to string
}

func (a answer) is(status int) answer {
	a.v.Helper()
	if a.Code != status {
		a.v.Fatalf("%s: status %d, want %d\n%s", a.to, a.Code, status, a.text())
	}
	return a
}

func (a answer) location() string { return a.Header().Get("Location") }

func (a answer) follow() answer {
	a.v.Helper()
	return a.v.get(a.is(http.StatusSeeOther).location()).is(http.StatusOK)
}

var (
	inlineTags = regexp.MustCompile(`</?(mark|code)>`)
	otherTags  = regexp.MustCompile(`(?s)<head>.*</head>|<dialog id="legend".*|<[^>]*>`)
)

// text is what the page reads as, on one line.
func (a answer) text() string {
	bare := otherTags.ReplaceAllString(inlineTags.ReplaceAllString(a.Body.String(), ""), " ")
	return strings.Join(strings.Fields(html.UnescapeString(bare)), " ")
}

func (a answer) shows(phrases ...string) answer {
	a.v.Helper()
	for _, phrase := range phrases {
		if !strings.Contains(a.text(), phrase) {
			a.v.Errorf("%s lacks %q:\n%s", a.to, phrase, a.text())
		}
	}
	return a
}

// hides looks in the markup too.
func (a answer) hides(phrases ...string) answer {
	a.v.Helper()
	for _, phrase := range phrases {
		if strings.Contains(a.Body.String()+a.text(), phrase) {
			a.v.Errorf("%s has %q:\n%s", a.to, phrase, a.text())
		}
	}
	return a
}

// find returns the pattern's first group in the markup.
func (a answer) find(pattern string) string {
	a.v.Helper()
	match := regexp.MustCompile(pattern).FindStringSubmatch(a.Body.String())
	if match == nil {
		a.v.Fatalf("%s has no %s:\n%s", a.to, pattern, a.text())
	}
	return html.UnescapeString(match[1])
}
