package web_test

import (
	"encoding/json"
	"errors"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/internal/store/storetest"
	"github.com/tacit/tacit/internal/team/access"
)

// A need is what a route asks of a token.
type need int

const (
	needsToken need = iota
	needsRead
	needsWrite
	needsAdmin
)

// A sample is a request that works, for someone who is allowed it.
type sample struct {
	route string
	needs need
	path  string
	form  []string
}

func (x sample) method() string { return strings.Fields(x.route)[0] }

// changes reports whether it leaves a mark in the store.
func (x sample) changes() bool { return x.method() == http.MethodPost && x.needs > needsRead }

func (x sample) showsStoredText() bool {
	return !x.changes() && x.needs != needsToken && x.route != "GET /memories/new"
}

func (x sample) request(query string) *http.Request {
	if strings.Contains(x.path, "?") {
		query = strings.Replace(query, "?", "&", 1)
	}
	return request(x.method(), x.path+query, x.form...)
}

// samples can be sent in this order.
func (s *site) samples(k stock) []sample {
	one, session := "/memories/"+k.memory, "/sessions/"+k.session
	edit := func(id string) []string { return s.owner().editing(id, "importance", "0.31") }
	return []sample{
		{"GET /{$}", needsRead, "/", nil},
		{"GET /memories", needsRead, "/memories?status=any", nil},
		{"GET /memories", needsRead, "/memories?q=ledger", nil},
		{"GET /memories/{id}", needsRead, one, nil},
		{"GET /memories/{id}", needsRead, "/memories/" + memory.ShortID(k.replaced), nil},
		{"GET /memories/{id}/edit", needsWrite, one + "/edit", nil},
		{"GET /memories/{id}/forget", needsWrite, one + "/forget", nil},
		{"GET /memories/new", needsWrite, "/memories/new", nil},
		{"GET /brief", needsRead, "/brief?in=" + k.project, nil},
		{"GET /review", needsRead, "/review", nil},
		{"GET /review", needsRead, "/review?edit=" + k.draft, nil},
		{"GET /sessions", needsRead, "/sessions", nil},
		{"GET /sessions/{id}", needsRead, session, nil},
		{"GET /try", needsRead, "/try?in=" + k.project, nil},
		{"POST /try", needsRead, "/try", []string{"in", k.project, "prompt", "Why does the ledger use integer cents and no floats?"}},
		{"GET /admin", needsAdmin, "/admin", nil},
		{"GET /admin/thresholds", needsToken, "/admin/thresholds", nil},
		{"GET /admin/vault", needsToken, "/admin/vault", nil},
		{"POST /admin/vault/reveal", needsWrite, "/admin/vault/reveal", []string{"name", k.secret}},
		{"POST /admin/vault", needsWrite, "/admin/vault", []string{"name", "another", "value", "a value"}},
		{"POST /admin/vault/delete", needsWrite, "/admin/vault/delete", []string{"name", k.secret}},
		{"POST /memories/new", needsWrite, "/memories/new", []string{"in", k.project, "content", "Salaries are paid on the 25th."}},
		{"POST /brief/{id}", needsWrite, "/brief/" + k.pinned, append(edit(k.pinned), "line", "Payslips go out by mail.")},
		{"POST /brief/handover", needsWrite, "/brief/handover", []string{"turn", k.turn, "line", "The total is mended."}},
		{"POST /memories/selected", needsWrite, "/memories/selected", []string{"id", k.pinned, "do", "retire"}},
		{"POST /memories/{id}/edit", needsWrite, one + "/edit", edit(k.memory)},
		{"POST /memories/{id}/state", needsWrite, one + "/state", []string{"do", "retire"}},
		{"POST /memories/{id}/forget", needsWrite, one + "/forget", nil},
		{"POST /review/edit/{id}", needsWrite, "/review/edit/" + k.draft, edit(k.draft)},
		{"POST /review/approve", needsWrite, "/review/approve", []string{"id", k.draft}},
		{"POST /review/undo", needsWrite, "/review/undo?undo=" + k.step, nil},
		{"POST /review/reject", needsWrite, "/review/reject", []string{"id", k.approved}},
		{"POST /sessions/{id}/promote", needsWrite, session + "/promote", []string{"event", k.event}},
		{"POST /admin/tokens", needsAdmin, "/admin/tokens", []string{"name", "newcomer", "rights", "admin"}},
		{"POST /admin/grants", needsAdmin, "/admin/grants", []string{"name", k.project + "-agent", "on", k.project, "rights", "both"}},
		{"POST /admin/grants/revoke", needsAdmin, "/admin/grants/revoke", []string{"name", k.project + "-agent", "on", k.project}},
		{"POST /admin/tokens/revoke", needsAdmin, "/admin/tokens/revoke", []string{"id", k.tokenID}},
		{"POST /admin/projects/remove", needsAdmin, "/admin/projects/remove", []string{"on", storetest.Project(s, s.store, "mistyped").Name}},
		{"POST /admin/thresholds", needsAdmin, "/admin/thresholds", thresholds("9")},
	}
}

func thresholds(maxPerSession string) []string {
	return []string{"maxPerSession", maxPerSession, "iterativeEdits", "4", "recurringError", "3", "testFixEdits", "2"}
}

// state is all that the dashboard can change in the first organisation.
func (s *site) state(project string) string {
	s.Helper()
	ctx, owner, p := s.Context(), access.Owner(memory.LocalOrg), storetest.Project(s, s.store, project)
	var parts [7]any
	var errs [7]error
	parts[0], errs[0] = s.store.Memories(ctx, store.Filter{Statuses: memory.Statuses()})
	parts[1], errs[1] = s.access.Tokens(ctx, owner)
	parts[2], errs[2] = s.access.Thresholds(ctx, owner)
	parts[3], errs[3] = s.vault.List(ctx, owner, p)
	parts[4], errs[4] = s.vault.Reveals(ctx, owner, p, 0)
	parts[5], errs[5] = s.store.LastTurns(ctx, p.ID, "", 1)
	parts[6], errs[6] = s.store.Projects(ctx, store.Scope{})
	encoded, err := json.Marshal(parts)
	s.must(errors.Join(append(errs[:], err)...))
	return string(encoded)
}

// This is what gives the refusals below their meaning: the same requests work, and show what those must hide.
func TestEveryRouteHasASampleThatWorks(t *testing.T) {
	onBoth(t, func(t *testing.T, s *site) {
		samples := s.samples(s.fill("payroll", "xylophone"))
		for _, route := range s.shared.Routes() {
			if !slices.ContainsFunc(samples, func(x sample) bool { return x.route == route }) {
				t.Errorf("%s has no sample", route)
			}
		}
		admin, writer := s.admin(), s.member("writer", store.Grant{Project: "payroll", Read: true, Write: true})
		for _, x := range samples {
			v, before := writer, s.state("payroll")
			if x.needs == needsAdmin {
				v = admin
			}
			a := v.send(x.request("?project=payroll"))
			if changed := s.state("payroll") != before; a.Code >= 400 || changed != x.changes() {
				t.Errorf("%s: status %d, changed %v\n%s", a.to, a.Code, changed, a.text())
			}
			if x.showsStoredText() {
				a.shows("xylophone")
			}
		}
	})
}

func TestNothingOutsideATokensGrantsIsShownOrChanged(t *testing.T) {
	onBoth(t, func(t *testing.T, s *site) {
		k := s.fill("payroll", "xylophone")
		// What a client stores in its own project may point into another.
		pointer := s.put("shop", memory.Memory{Content: "Ledger of the shop", SourceRef: k.session, SupersededBy: k.memory, Status: memory.StatusSuperseded})[0]
		s.put("payroll", memory.Memory{Content: "Ledger xylophone, old", SupersededBy: pointer, Status: memory.StatusSuperseded})
		rival, err := s.access.EnsureOrg(t.Context(), "rival")
		s.must(err)
		_, err = s.access.EnsureProject(t.Context(), access.Owner(rival.ID), "payroll")
		s.must(err)
		outsiders := map[string]*visitor{
			"not signed in":        s.stranger(s.shared),
			"no grants":            s.member("bare"),
			"another project":      s.member("neighbour", store.Grant{Project: "shop", Read: true, Write: true}),
			"write only":           s.member("depositor", store.Grant{Project: "payroll", Write: true}),
			"another organisation": s.holder(s.token(rival.ID, access.TokenRequest{Name: "admin", Admin: true})),
		}
		samples, before := append(s.samples(k), sample{route: "GET", path: "/memories/" + pointer}), s.state("payroll")
		for name, v := range outsiders {
			for _, x := range samples {
				for _, query := range []string{"", "?project=payroll", "?project=shop"} {
					a := v.send(x.request(query)).hides("TestTotal", "1,234", "disk is full")
					if echoed := a.Code == http.StatusUnauthorized && strings.Contains(strings.Join(x.form, " "), "xylophone"); !echoed {
						a.hides("xylophone")
					}
					if a.Code >= 500 {
						t.Errorf("%s: status %d", a.to, a.Code)
					}
					if name != "another organisation" {
						a.hides(">payroll<")
					}
				}
			}
			if s.state("payroll") != before {
				t.Fatalf("%s changed something", name)
			}
		}
		// A project that is withheld cannot be told from one that does not exist.
		v := outsiders["another project"]
		v.get("/memories/"+pointer).is(http.StatusOK).hides("/sessions/"+k.session, k.memory)
		if v.get("/?project=payroll").is(http.StatusNotFound).text() != v.get("/?project=absent").text() {
			t.Error("the two refusals differ")
		}
	})
}

func TestAReaderSeesButChangesNothing(t *testing.T) {
	onBoth(t, func(t *testing.T, s *site) {
		k := s.fill("payroll", "xylophone")
		samples := s.samples(k)
		v := s.member("reader", store.Grant{Project: "payroll", Read: true}, store.Grant{Project: "shop", Read: true, Write: true})
		s.put("shop", memory.Memory{Content: "We deploy on Tuesdays."})
		before := s.state("payroll")
		for _, x := range samples {
			switch a := v.send(x.request("?project=payroll")); {
			case x.needs <= needsRead:
				a.is(http.StatusOK).hides("/forget", "/review/approve", "/review/edit", "data-select ", ">Promote<", ">Reveal<", ">Save", "disk is full")
			case x.route == "GET /memories/new":
				a.is(http.StatusOK).hides(`<option value="payroll"`)
			case x.route == "POST /review/undo":
				a.follow().shows("cannot be undone")
			case x.route == "GET /admin":
				a.follow().shows("Vault").hides("payroll-agent")
			default:
				a.is(http.StatusForbidden)
			}
		}
		own := s.drafts("shop", "Own")
		v.post("/review/approve", "id", own[0], "id", k.draft).is(http.StatusForbidden)
		s.wantStatuses(own, "draft")
		v.post("/memories/" + own[0] + "/forget").is(http.StatusSeeOther)
		if s.state("payroll") != before {
			t.Error("something changed")
		}
	})
}

func TestChangesFromAnotherSiteAreRefused(t *testing.T) {
	onBoth(t, func(t *testing.T, s *site) {
		samples := append(s.samples(s.fill("payroll", "xylophone")),
			sample{route: "POST", path: "/login"}, sample{route: "POST", path: "/logout"}, sample{route: "POST", path: "/theme"})
		visitors := []*visitor{s.owner(), s.admin()}
		before := s.state("payroll")
		for _, v := range visitors {
			for _, x := range samples {
				if x.method() != http.MethodPost {
					continue
				}
				for _, header := range [][2]string{
					{"Sec-Fetch-Site", "cross-site"}, {"Sec-Fetch-Site", "same-site"}, {"Origin", "http://127.0.0.1:7071"}, {"Origin", "null"},
				} {
					r := x.request("?project=payroll")
					r.Header.Set(header[0], header[1])
					v.send(r).is(http.StatusForbidden)
				}
				asLink := x.request("?project=payroll")
				s.must(asLink.ParseForm())
				v.get(asLink.URL.Path + "?" + asLink.Form.Encode())
			}
			v.get("/").is(http.StatusOK)
		}
		if s.state("payroll") != before {
			t.Error("something changed")
		}
	})
}
