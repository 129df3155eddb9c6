package server_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/retain"
	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/internal/store/storetest"
)

func TestAPushIsScrubbedAndCreditedToItsToken(t *testing.T) {
	grower := newRig(t, storetest.SQLite(t)).member("grower", writes("orchard"))
	const password = "vK8pelican42Qz"
	grower.post("/api/v1/sync/push", `{"project":{"name":"orchard"},"changes":[
		{"id":"not an id","kind":"erased"},
		{"id":"0b0e8f5c-52a1-4c0e-9a53-6f1d2c7e4b10","kind":"stored","memory":{"author":"boss","content":"The pump needs PUMP_PASSWORD=%s"}}]}`,
		password).ok(`{"refused":[{"id":"not an id"}]}`)
	pulled := grower.post("/api/v1/sync/pull", `{"project":{"name":"orchard"}}`)
	pulled.ok(`{"changes":[{"memory":{"author":"boss via grower","content":"The pump needs PUMP_PASSWORD=[secret:PUMP_PASSWORD]"}}]}`)
	if strings.Contains(pulled.body, password) {
		t.Errorf("the password is in %s", pulled.body)
	}
	grower.post("/api/brain/secrets/reveal", `{"namespace":"orchard","name":"PUMP_PASSWORD"}`).ok(`{"value":"` + password + `"}`)
}

func TestASessionIsErasedInTheProjectThatHasIt(t *testing.T) {
	onBoth(t, func(t *testing.T, r *rig) {
		const event = `{"repo_id":%q,"session_id":%q,"tool_name":"Edit","event_type":"edit","summary":"Edited pump.go"}`
		const erasure = `{"project":{"name":%q},"erased_sessions":["s1"]}`
		r.post("/api/v1/auto-capture", event, "orchard", "s1@2").ok(`{}`)
		r.post("/api/v1/auto-capture", event, "nursery", "s1").ok(`{}`)
		named := func(name string) memory.Project {
			return must(r.store.ProjectNamed(t.Context(), memory.LocalOrg, name))(t)
		}
		if err := (retain.Service{Store: r.store}).MergeProjects(t.Context(), named("nursery"), named("orchard")); err != nil {
			t.Fatal(err)
		}
		left := func() []memory.Session { return must(r.store.Sessions(t.Context(), store.Scope{}, 0, 0))(t) }

		r.adminOf("rival").post("/api/v1/sync/push", erasure, "quarry").ok(`{}`) // SQLite gives it the nursery's number
		if len(left()) != 2 {
			t.Error("another organisation erased a session")
		}
		r.post("/api/v1/sync/push", erasure, "orchard").ok(`{}`)
		if got := left(); len(got) != 1 || !strings.HasPrefix(got[0].ID, "s1@2@") {
			t.Errorf("left: %+v", got)
		}
	})
}

// A label of megabytes, escaped, would make a page that no client accepts.
func TestALabelThatWouldStopEverySyncIsRefused(t *testing.T) {
	newRig(t, storetest.SQLite(t)).
		post("/api/brain/retain", `{"namespace":"orchard","content":"Prune in March.","sourceKind":%q}`, strings.Repeat("<", 3<<20)).
		refused(http.StatusBadRequest, "1000 bytes")
}
