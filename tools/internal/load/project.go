package load

import (
	"context"
	"fmt"
	"strings"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/internal/store/postgres"
	"github.com/tacit/tacit/internal/team/access"
)

// A project is where the clients of one phase work.
type project struct {
	memory.Project
	memories int
	run      string   // opens the ids of this phase's sessions
	tokens   []string // one for each client
	words    []string // the running text of its latest memories
}

// starterText is all the vocabulary of an empty database.
const starterText = `The checkout service rounds totals twice, once per line and once per order, so invoices differ from
the payment provider's receipts. Refund jobs run on the Postgres queue, which commits together with the order. Webhook
retries arrive out of order and the handler must be idempotent. Session cookies expire early behind the proxy when clocks
drift. The search index is rebuilt nightly from a snapshot, and migrations lock the inventory table while they run.`

// prepare chooses the largest project, and makes the clients' tokens.
func prepare(ctx context.Context, options Options) (p project, err error) {
	db, err := postgres.Open(ctx, options.Database, store.Options{})
	if err != nil {
		return p, err
	}
	defer db.Close()
	holdings, err := db.Holdings(ctx, store.Scope{})
	if err != nil {
		return p, err
	}
	name := "load"
	for _, holding := range holdings {
		if holding.Memories > p.memories {
			name, p.memories = holding.Project, holding.Memories
		}
	}
	service, owner := &access.Service{Store: db}, access.Owner(memory.LocalOrg)
	if p.Project, err = service.EnsureProject(ctx, owner, name); err != nil {
		return p, err
	}
	for i := range options.Clients {
		_, token, err := service.CreateToken(ctx, owner, access.TokenRequest{
			Name: fmt.Sprint("load-", i), Grants: []store.Grant{{Project: name, Read: true, Write: true}},
		})
		if err != nil {
			return p, err
		}
		p.tokens = append(p.tokens, token)
	}
	const sample = 1000
	latest, err := db.Memories(ctx, store.Filter{Scope: store.In(p.Project), Limit: sample})
	p.run, p.words = memory.ShortID(memory.NewID()), strings.Fields(starterText)
	for _, m := range latest {
		p.words = append(p.words, strings.Fields(m.Content)...)
	}
	return p, err
}
