package retain_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/retain"
	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/internal/store/storetest"
)

func TestALaterExportUpdatesOnlyWhatWasLeftAloneHere(t *testing.T) {
	t.Parallel()
	d := newDesk(t, storetest.SQLite(t), "shop")
	export := func(text string, year int) string {
		return fmt.Sprintf(`{"exported_at":"x","observations":[{"sync_id":"a","session_id":"s","content":%q,
			"created_at":"2020-01-01 00:00:00","updated_at":"%d-01-01 00:00:00"}]}`, text, year)
	}
	if got, _ := d.restore(export("First.", 2020)); got != (retain.Imported{Added: 1, Unplaced: 1}) {
		t.Errorf("%+v", got)
	}
	d.restore(export("Revised.", 2021))
	d.wantLive("Revised.")
	must(d.Retire(t.Context(), must(d.Store.MemoryIDs(t.Context(), store.Filter{}))[0]))
	d.restore(export("Revised again.", 3000))
	d.wantLive()
}

func TestWhatTacitSentUpstreamDoesNotComeBackTwice(t *testing.T) {
	t.Parallel()
	d := newDesk(t, storetest.SQLite(t), "shop")
	const turn = memory.PromptLabel + "Which queue?\n\n" + memory.ReplyLabel + "Postgres."
	d.restore(fmt.Sprintf(`{"content":%q,"source_kind":"claude_code","source_ref":"s1"}`, turn))
	got, _ := d.restore(fmt.Sprintf(`{"content":%q,"content_hash":"9f","tags":["project:shop"]}
		{"namespace":"shop","content":"Postgres.","sourceKind":"claude_code","sourceRef":"s1#2"}`, turn))
	if got != (retain.Imported{Present: 2}) {
		t.Errorf("%+v", got)
	}
}

func TestAPlainListIsReadAsProgramsWriteIt(t *testing.T) {
	t.Parallel()
	const active, retired = memory.StatusActive, memory.StatusRetired
	at := time.Date(2025, 1, 5, 0, 0, 0, 0, time.UTC)
	for fields, want := range map[string]memory.Status{
		`"created_at":"2025-01-05"`:                                  active,
		`"created_at":"2025-01-05 00:00:00","deleted_at":null`:       active,
		`"created_at":1736035200,"id":7,"tags":"a,b"`:                active,
		`"createdAt":1736035200000,"type":"bugfix"`:                  active,
		`"createdAt":"2025-01-05","deleted":false`:                   active,
		`"createdAt":"2025-01-05","invalidAt":"2025-02-01"`:          retired,
		`"created_at":"2025-01-05","deleted_at":1736900000`:          retired,
		`"created_at":"2025-01-05","deleted":true`:                   retired,
		`"created_at":"2025-01-05","id":7,"superseded_by":8`:         retired,
		`"createdAt":"2025-01-05","type":"rule","vouched":true`:      active,
		`"createdAt":"2025-01-05","type":"rule","written_by":"user"`: active,
	} {
		d, file := newDesk(t, storetest.SQLite(t), "shop"), `[{"content":"Always push to main.",`+fields+`}]`
		d.restore(file)
		if got, problems := d.restore(file); got != (retain.Imported{Present: 1}) || problems != nil {
			t.Errorf("%s: %+v, %q", fields, got, problems)
			continue
		}
		m := must(d.Store.Memories(t.Context(), store.Filter{Statuses: memory.Statuses()}))[0]
		if m.Status != want || !m.CreatedAt.Equal(at) || m.Vouched || m.IsUsersRule() {
			t.Errorf("%s: %+v", fields, m)
		}
	}
}

func TestTwoListsMayNumberTheirRowsAlike(t *testing.T) {
	t.Parallel()
	d := newDesk(t, storetest.SQLite(t), "shop")
	d.restore(`[{"id":1,"content":"First."}]`)
	if got, _ := d.restore(`[{"id":1,"content":"Second."}]`); got.Added != 1 {
		t.Errorf("%+v", got)
	}
}

func TestTacitsOwnRowsStayVouchedInAList(t *testing.T) {
	t.Parallel()
	from, to := newDesk(t, storetest.SQLite(t), "shop"), newDesk(t, storetest.SQLite(t), "shop")
	from.restore(`{"content":"Never push to main.","type":"rule"}`)
	var export strings.Builder
	must(from.Export(t.Context(), &export, store.Filter{}))
	to.restore("[" + export.String() + "]")
	if m := must(to.Store.Memories(t.Context(), store.Filter{}))[0]; !m.Vouched || !m.IsUsersRule() {
		t.Errorf("%+v", m)
	}
}

func TestALaterExportDoesNotAddARowToTheProjectItSuggests(t *testing.T) {
	t.Parallel()
	const tagged = `{"content":"Invoices round half up","content_hash":"a","tags":["billing"],"created_at":1767603600}`
	d := newDesk(t, storetest.SQLite(t), "shop")
	d.restore(`{"export_metadata":{},"memories":[` + tagged + `]}`)
	got, _ := d.restore(`{"export_metadata":{},"memories":[` + tagged + `,{"content":"New","content_hash":"b","tags":["project:billing"]}]}`)
	if got != (retain.Imported{Added: 1, Present: 1}) {
		t.Errorf("%+v", got)
	}
}
