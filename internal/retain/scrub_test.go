package retain_test

import (
	"database/sql"
	"fmt"
	"strings"
	"testing"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/privacy"
	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/internal/store/storetest"
)

func TestOldRowsAreRewrittenInStepsWhenTheRulesChange(t *testing.T) {
	const password, memories = "vK8pelican42Qz", 3
	d, ctx := newDesk(t, storetest.SQLite(t), "shop"), t.Context()
	for _, subject := range [memories]string{"Deploys need", "The backup job reads", "Grafana signs in with"} {
		d.keep(memory.Memory{ProjectID: d.project.ID, Content: subject + " PLACEHOLDER"})
	}
	d.said(store.SessionFinalized, request("Log in with PLACEHOLDER"))
	raw := must(sql.Open("sqlite", d.Store.Path()))
	defer raw.Close()
	must(raw.ExecContext(ctx, "UPDATE memories SET content = replace(content, 'PLACEHOLDER', ?)", "senha="+password))
	must(raw.ExecContext(ctx, "UPDATE turns SET detail = replace(detail, 'PLACEHOLDER', ?)", "senha="+password))
	left := func() int {
		found := must(d.Scrub(ctx, store.Scope{}, true))
		return len(found.Memories) + found.Turns
	}
	finishedWith := func(version int) {
		position := fmt.Sprintf(`{"rules":%d,"done":true}`, version)
		storetest.Write(t, d.Store, func(tx *store.Tx) error { return tx.SetMeta(ctx, store.MetaScrubbed, position) })
	}

	for _, version := range []int{privacy.RulesVersion, privacy.RulesVersion + 1} {
		finishedWith(version)
		if !must(d.RescrubStep(ctx, 0)) || left() != memories+1 {
			t.Fatalf("it ran again after version %d", version)
		}
	}
	finishedWith(privacy.RulesVersion - 1)
	for want := memories; want >= 0; want-- {
		if done := must(d.RescrubStep(ctx, 0)); done || left() != want {
			t.Fatalf("done %v with %d rows left, want %d", done, left(), want)
		}
	}
	if !must(d.RescrubStep(ctx, 0)) {
		t.Error("it does not finish")
	}
	for _, m := range must(d.Store.AsStored().Memories(ctx, store.Filter{})) {
		if strings.Contains(m.Content, password) || m.UpdatedAt.Sub(m.CreatedAt).Seconds() > 1 {
			t.Errorf("stored %+v", m)
		}
	}
}

func TestRescrubWalksBothDatabases(t *testing.T) {
	onBoth(t, func(t *testing.T, d desk) {
		d.keep(d.turn(1, chose))
		d.said(store.SessionFinalized, request(chose))
		if err := d.Rescrub(t.Context()); err != nil || !strings.Contains(must(d.Store.Meta(t.Context(), store.MetaScrubbed)), `"done":true`) {
			t.Errorf("not finished: %v", err)
		}
	})
}
