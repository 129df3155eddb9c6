package retain_test

import (
	"testing"
	"time"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/retain"
	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/internal/store/storetest"
)

func TestKeptClaimsFollowTheirMemories(t *testing.T) {
	s := storetest.SQLite(t)
	p := storetest.Project(t, s, "shop")
	var claims retain.Claims
	say := func(id, content string, status memory.Status, want retain.Decision) {
		t.Helper()
		clean, err := retain.Prepare(memory.Memory{ID: id, ProjectID: p.ID, Content: content, Status: status}, time.Now())
		if err != nil {
			t.Fatal(err)
		}
		storetest.Write(t, s, func(tx *store.Tx) error {
			if want == "" { // another process's change
				return tx.PutMemory(t.Context(), clean)
			}
			claims.ReadAhead(clean.Value())
			result, err := claims.Retain(t.Context(), tx, clean)
			if result.Decision != want {
				t.Errorf("%s: %s, want %s", content, result.Decision, want)
			}
			return err
		})
	}
	say("queue", "We chose Kafka for the jobs queue.", memory.StatusActive, retain.Add)
	say("queue", "We chose Redis for the jobs queue.", memory.StatusActive, "")
	say("", "We moved from Redis to Postgres for the jobs queue.", memory.StatusActive, retain.Update)

	say("cache", "We chose Varnish for the page cache.", memory.StatusActive, retain.Add)
	say("cache", "We chose Varnish for the page cache.", memory.StatusSuperseded, "")
	say("", "We chose Varnish for the page cache!", memory.StatusActive, retain.Add)
}
