package server_test

import (
	"encoding/json"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/internal/store/storetest"
)

// holdings returns all that is stored of the planted project and its organisation.
func holdings(r *rig) string {
	t, ctx, s := r.t, r.t.Context(), r.store
	orchard := must(s.ProjectNamed(ctx, memory.LocalOrg, "orchard"))(t)
	all := []any{
		must(s.Projects(ctx, store.In(orchard)))(t), must(s.Memories(ctx, store.Filter{Scope: store.In(orchard), Statuses: memory.Statuses()}))(t),
		must(s.Secrets(ctx, orchard.ID))(t), must(s.Reveals(ctx, orchard.ID, 0))(t),
		must(s.Tokens(ctx, memory.LocalOrg))(t), must(s.Grants(ctx, memory.LocalOrg))(t), must(s.Org(ctx, memory.LocalOrg))(t),
	}
	for _, session := range must(s.Sessions(ctx, store.In(orchard), 0, 0))(t) {
		all = append(all, session, must(s.Turns(ctx, session.ID))(t), must(s.Events(ctx, session.ID))(t))
	}
	return string(must(json.Marshal(all))(t))
}

// volatile matches what differs between any two servers: ids, hashes and clocks. Scores keep four places.
var volatile = regexp.MustCompile(`[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}|\[[0-9a-f]{8}\]|[0-9a-f]{12,}|\d{4}-\d\d-\d\dT[\d:.]+Z|` +
	`(_ms|_seconds|_at)":[\d.e-]+|"checkpoint":"[^"]*"|(0\.\d{4})\d+`)

func steady(r reply) string {
	return http.StatusText(r.status) + " " + volatile.ReplaceAllString(r.body, "$3")
}

// An outsider must get the same answers from a server with the planted project as from one without.
// That covers counts, scores and errors as well as text.
func TestNoRouteTellsOfOrChangesAnotherProject(t *testing.T) {
	outsiders := map[string]func(*rig) client{
		"a member with another project":    func(r *rig) client { return r.member("neighbour", writes("garden")) },
		"a member with no project":         func(r *rig) client { return r.member("newcomer") },
		"another organisation's admin":     func(r *rig) client { return r.adminOf("acme") },
		"somebody who claims another name": func(r *rig) client { return r.member("liar", writes("garden")).with("X-Agent-Id", "grower") },
	}
	onBoth(t, func(t *testing.T, full *rig) {
		bare := storetest.SQLite
		if full.store.Path() == "" {
			bare = func(t testing.TB) *store.Store { return storetest.Open(t, storetest.PostgresURL(t)) }
		}
		empty, planted := newRig(t, bare(t)), plant(full)
		probes := planted.probes(t)
		for name, join := range outsiders {
			here, there := join(full), join(empty)
			for _, c := range []client{here, there} {
				c.post("/api/brain/retain", `{"namespace":"garden","content":"Pruning roses is for February."}`)
			}
			before := holdings(full)
			for _, p := range probes {
				got := here.send(p)
				want := got
				// Ids are unique on a server, so whoever has one from elsewhere and pushes it is told that it is taken.
				if p.path != "/api/v1/sync/push" || !strings.Contains(p.body, planted.id) {
					want = there.send(p)
				}
				if steady(got) != steady(want) || strings.Contains(got.body, canary) {
					t.Errorf("%s: %s %s\n   with the project: %.600s\nwithout the project: %.600s", name, got.request, p.body, steady(got), steady(want))
				}
				if after := holdings(full); after != before {
					t.Fatalf("%s changed the project with %s %s", name, got.request, p.body)
				}
			}
		}
	})
}

// This is the control of the test above: the samples are valid, and they do reach the project.
func TestEveryRouteAnswersAnAdmin(t *testing.T) {
	onBoth(t, func(t *testing.T, r *rig) {
		probes := plant(r).probes(t)
		answered, shown := map[string]bool{}, 0
		// Deleting comes last, so that the others find the memory.
		slices.SortStableFunc(probes, func(a, b probe) int {
			return strings.Count(a.route.Method, "DELETE") - strings.Count(b.route.Method, "DELETE")
		})
		for _, p := range probes {
			if p.route.Method == http.MethodDelete {
				r.post("/api/v1/deposit", `{"kind":"CONTEXT","content":%q,"repo_id":"orchard"}`, plantedText).ok(`{}`)
			}
			got := r.send(p)
			answered[pattern(p.route)] = answered[pattern(p.route)] || got.status == http.StatusOK
			if strings.Contains(got.body, canary) {
				shown++
			}
		}
		for route, ok := range answered {
			if !ok {
				t.Errorf("no sample of %s succeeds", route)
			}
		}
		if shown < 15 {
			t.Errorf("only %d answers showed the planted text", shown)
		}
		for _, private := range []string{canary, "runing", "gate-code", "another value", "tacit_", memory.ContentHash(plantedText)} {
			if strings.Contains(r.log.String(), private) {
				t.Errorf("the log holds %q:\n%s", private, r.log)
			}
		}
	})
}

func TestNoRouteAnswersWithoutAValidToken(t *testing.T) {
	onBoth(t, func(t *testing.T, r *rig) {
		probes, revoked := plant(r).probes(t), r.member("former", writes("orchard"))
		r.post("/api/brain/tokens/revoke", `{"token":%q}`, revoked.token).ok(`{"revoked":true}`)
		var public []string
		for _, p := range probes {
			if p.route.Public {
				public = append(public, p.route.Path)
				r.as("").send(p).ok(`{}`)
				continue
			}
			for _, c := range []client{r.as(""), r.as("").with("X-Agent-Id", "grower"), r.as("tacit_" + strings.Repeat("0", 48)), revoked} {
				c.send(p).refused(http.StatusUnauthorized, "token")
			}
		}
		if want := []string{"/api/health", "/api/brain/ping", "/api/v1/health", "/api/openapi.json"}; !slices.Equal(public, want) {
			t.Errorf("public routes = %v, want %v", public, want)
		}
	})
}

func TestReadingAndWritingDoNotImplyEachOther(t *testing.T) {
	onBoth(t, func(t *testing.T, r *rig) {
		probes := plant(r).probes(t)
		reader, writer := r.member("reader", reads("orchard")), r.member("writer", store.Grant{Project: "orchard", Write: true})
		before := holdings(r)
		for _, p := range probes {
			if got := reader.send(p); holdings(r) != before || strings.Contains(got.body, "gate-code") {
				t.Fatalf("a reader changed the project, or saw a secret, with %s %s", got.request, p.body)
			}
		}
		writer.post("/api/v1/deposit", `{"kind":"CONTEXT","content":%q}`, plantedText).ok(`{"decision":"noop","tags":[],"content":""}`)
		for _, p := range probes {
			if got := writer.send(p); strings.Contains(got.body, canary) {
				t.Errorf("a token that may only write read %s with %s %s", got.body, got.request, p.body)
			}
		}
	})
}
