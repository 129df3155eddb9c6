package retain_test

import (
	"fmt"
	"testing"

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
