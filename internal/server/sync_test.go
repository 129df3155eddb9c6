package server_test

import (
	"strings"
	"testing"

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
