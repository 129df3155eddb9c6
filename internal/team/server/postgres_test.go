package server_test

import (
	"fmt"
	"net/url"
	"strings"
	"sync"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/internal/store/postgres"
	"github.com/tacit/tacit/internal/store/storetest"
)

func TestBehindPgBouncer(t *testing.T) {
	t.Parallel()
	r := newRig(t, storetest.Open(t, storetest.BehindPgBouncer(t)))
	const clients, each = 12, 5
	var sending sync.WaitGroup
	for i := range clients {
		sending.Go(func() {
			project := fmt.Sprint("shop", i%3)
			for n := range each {
				ticket := memory.ShortID(memory.DeriveID(fmt.Sprint(i, "-", n)))
				id := r.post("/api/brain/retain", `{"namespace":%q,"content":"Größe%s"}`, project, ticket).ok(`{"decision":"add"}`).text("id")
				r.post("/api/brain/recall", `{"namespace":%q,"query":"Größe%s","limit":1}`, project, ticket).ok(`{"results":[{"id":%q}]}`, id)
				r.post("/api/v1/auto-capture", `{"repo_id":%q,"session_id":"s","tool_name":"Edit","event_type":"edit","summary":%q}`, project, ticket).ok(`{}`)
			}
		})
	}
	sending.Wait()
	r.get("/api/memories").ok(`{"total":%d}`, clients*each)
	r.post("/api/brain/secrets", `{"namespace":"shop0","name":"KEY","value":"falcon77"}`).ok(`{}`)
	r.post("/api/brain/secrets/reveal", `{"namespace":"shop0","name":"KEY"}`).ok(`{"value":"falcon77"}`)
}

func TestADatabaseThatIsNotUTF8IsRefused(t *testing.T) {
	t.Parallel()
	address := must(url.Parse(storetest.PostgresURL(t)))(t)
	conn := must(pgx.Connect(t.Context(), address.String()))(t)
	defer conn.Close(t.Context())
	for _, encoding := range []string{"LATIN1", "SQL_ASCII"} {
		address.Path = strings.ToLower(encoding)
		must(conn.Exec(t.Context(), "CREATE DATABASE "+address.Path+" TEMPLATE template0 ENCODING "+encoding))(t)
		if _, err := postgres.Open(t.Context(), address.String(), store.Options{}); err == nil || !strings.Contains(err.Error(), "encoding is "+encoding) {
			t.Errorf("%s: %v", encoding, err)
		}
	}
}
