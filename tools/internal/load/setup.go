package load

import (
	"context"
	"fmt"
	"net/http"
	"strings"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/internal/team/replica"
)

// Project is the one in which the clients work.
const Project = "shop"

// starterText is all the vocabulary of an empty database.
const starterText = `The checkout service rounds totals twice, once per line and once per order, so invoices differ from
the payment provider's receipts. Refund jobs run on the Postgres queue, which commits together with the order. Webhook
retries arrive out of order and the handler must be idempotent. Session cookies expire early behind the proxy when clocks
drift. The search index is rebuilt nightly from a snapshot, and migrations lock the inventory table while they run.`

// createToken returns a new token that may write the project.
func (o Options) createToken(ctx context.Context, name string) (string, error) {
	var complaint strings.Builder
	command := o.command(ctx, "token", "create", name, "--read", "*", "--write", "*")
	command.Stderr = &complaint
	token, err := command.Output()
	if err != nil {
		return "", fmt.Errorf("create a token: %w: %s", err, &complaint)
	}
	return strings.TrimSpace(string(token)), nil
}

// Stock fills the project with count memories. It pushes them to a server, so
// that the database is in that binary's own format.
func Stock(ctx context.Context, options Options, count int, numbered func(n int) memory.Memory) error {
	token, err := options.createToken(ctx, "stock")
	if err != nil {
		return err
	}
	server, err := start(ctx, options)
	if err != nil {
		return err
	}
	defer server.stop()
	c := &client{url: server.url, token: token}
	for from := 0; from < count; from += replica.BatchChanges {
		push := replica.PushRequest{Project: replica.ProjectRef{Name: Project, Named: true}}
		for n := from; n < min(from+replica.BatchChanges, count); n++ {
			m := numbered(n)
			push.Changes = append(push.Changes, replica.Change{ID: m.ID, Kind: store.ChangeStored, Memory: &m})
		}
		a, err := c.post(ctx, http.DefaultClient, replica.PushPath, push)
		if err != nil {
			return err
		}
		if len(a.Refused) > 0 {
			return fmt.Errorf("the server refused a memory: %s", a.Refused[0].Reason)
		}
	}
	return nil
}
