package server_test

import (
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/internal/store/storetest"
)

func TestZekraRetainsAndForgets(t *testing.T) {
	onBoth(t, func(t *testing.T, r *rig) {
		r.as("").get("/api/brain/ping").ok(`{"plugin":"brain","status":"ok","authRequired":true}`)
		const capture = `{"namespace":"Shop","content":%q,"sourceKind":"claude_code","sourceRef":"s1"}`
		const first = "We chose Postgres because jobs and orders commit together."
		hook := r.as("").with("X-Zekra-Token", r.token).with("X-Agent-Id", "claude-code")
		id := hook.post("/api/brain/retain", capture, first).ok(`{"decision":"add"}`).text("id")
		hook.post("/api/brain/retain", capture, "Invoices are rendered by the reporting worker.").ok(`{"decision":"add"}`)
		hook.post("/api/brain/retain", capture, strings.ToUpper(first)).ok(`{"decision":"noop","id":%q}`, id)
		r.get("/api/brain/namespaces").ok(`{"brains":[{"namespace":"shop","memories":2}]}`)
		r.get("/api/brain/memory?namespace=shop&id="+id).ok(`{"id":%q,"namespace":"shop","content":%q,"visibility":"private","network":"experience",
			"memoryType":"episodic","sourceKind":"claude_code","accessCount":1,"invalidAt":null,"supersededBy":null,"metadata":{}}`, id, first)

		at := r.post("/api/brain/forget", `{"namespace":"shop","id":%q,"reason":"moved on"}`, id).ok(`{"id":%q}`, id).text("invalidAt")
		r.get("/api/brain/memory?namespace=shop&id="+id).ok(`{"invalidAt":%q}`, at)
		r.post("/api/brain/recall", `{"namespace":"shop","query":"postgres"}`).ok(`{"results":[]}`)
		export := r.get("/api/brain/export?namespace=shop")
		if export.header.Get("Content-Type") != "application/x-ndjson" || strings.Count(export.body, "\n") != 2 || !strings.Contains(export.body, id) {
			t.Errorf("export = %s", export.body)
		}

		r.get("/api/brain/memory?namespace=shop&id=7d1e").is(404, `{"error":{"code":"not_found"}}`)
		r.post("/api/brain/retain", `{"content":"x"}`).is(400, `{"error":{"code":"invalid_argument","message":"namespace is required"}}`)
		r.post("/api/brain/retain", `{"namespace":"shop","content":"x","visibility":"world"}`).refused(400, "private, team or global")
		r.post("/api/brain/retain", capture, "<private>all of it</private>").refused(400, "no text to keep")
	})
}

func TestTheWriteDecisionInEachProtocolsWords(t *testing.T) {
	onBoth(t, func(t *testing.T, r *rig) {
		const note = `{"namespace":"shop","content":%q}`
		redis := r.post("/api/brain/retain", note, "We chose Redis for the jobs queue.").text("id")
		r.post("/api/brain/retain", note, "We moved from Redis to Postgres for the jobs queue.").ok(`{"decision":"update","supersededId":%q}`, redis)
		varnish := r.post("/api/brain/retain", note, "We chose Varnish for the page cache.").text("id")
		r.post("/api/brain/retain", note, "Correction: we never used Varnish for the page cache.").ok(`{"decision":"invalidate","supersededId":%q}`, varnish)

		const said, again = "Invoices are rendered by the reporting worker, because the API times out.", "Invoices are rendered by the reporting worker because the API times out!"
		hash := r.post("/api/memories", `{"content":%q}`, said).text("content_hash")
		r.post("/api/memories", `{"content":%q}`, again).ok(`{"success":false,"message":"Duplicate content detected (semantically similar to %s)"}`, hash)
		r.post("/api/memories", `{"content":%q,"conversation_id":"c1"}`, again).ok(`{"success":true}`)
	})
}

func TestZekraReplacesADocumentBySource(t *testing.T) {
	onBoth(t, func(t *testing.T, r *rig) {
		const page = `{"Namespace":"shop","content":%q,"source_kind":"wiki","SOURCE_REF":"deploys","importance_hint":0.9,"visibility":"team","metadata":{"type":"procedural"}}`
		old := r.post("/api/brain/retain", page, "Deploy on Fridays.").ok(`{"decision":"add","importance":0.9}`).text("id")
		id := r.post("/api/brain/retain", page, "Releases go out whenever CI is green.").ok(`{"decision":"update","supersededId":%q}`, old).text("id")
		r.get("/api/brain/memory?namespace=shop&id="+old).ok(`{"supersededBy":%q,"visibility":"team","memoryType":"procedural"}`, id)
	})
}

func TestZekraRecallFilters(t *testing.T) {
	onBoth(t, func(t *testing.T, r *rig) {
		const note = `{"namespace":%q,"content":%q,"sourceKind":%q,"sourceRef":%q,"validAt":%q,"importanceHint":%v,"memoryType":%q}`
		r.post("/api/brain/retain", note, "shop", "Cache one", "wiki", "a", "2024-01-01T00:00:00Z", 0.3, "semantic").ok(`{}`)
		r.post("/api/brain/retain", note, "shop", "Cache two", "mail", "b", "2024-06-01T00:00:00Z", 0.8, "episodic").ok(`{}`)
		r.post("/api/brain/retain", note, "shop", "Cache three", "wiki", "a", "2025-01-01T00:00:00Z", 0.3, "semantic").ok(`{"decision":"update"}`)
		r.post("/api/brain/retain", note, "billing", "Cache four", "wiki", "a", "2025-01-01T00:00:00Z", 0.3, "semantic").ok(`{"decision":"add"}`)
		const one, two, three = `{"content":"Cache one"}`, `{"content":"Cache two"}`, `{"content":"Cache three"}`
		for options, want := range map[string]string{
			`"orderBy":"recent"`:                               three + "," + two,
			`"orderBy":"oldest","limit":1`:                     two,
			`"minImportance":0.5`:                              two,
			`"types":["semantic"]`:                             three,
			`"excludeSourceKinds":["wiki"]`:                    two,
			`"since":"2024-12-01T00:00:00Z"`:                   three,
			`"until":"2024-06-01T00:00:00Z"`:                   two,
			`"asOf":"2024-07-01T00:00:00Z","orderBy":"oldest"`: one + "," + two,
		} {
			r.post("/api/brain/recall", `{"namespace":"shop","query":"cache",%s}`, options).ok(`{"results":[%s]}`, want)
		}
		r.post("/api/brain/recall", `{"namespace":"new","query":"cache"}`).ok(`{"results":[]}`)
		r.post("/api/brain/search", `{"query":"cache"}`).ok(`{"results":[{},{},{}]}`)
		r.post("/api/brain/search", `{"query":"cache","namespaces":["billing","new"]}`).ok(`{"results":[{"namespace":"billing","sourceRef":"a"}]}`)
	})
}

func TestZekraTokensAndGrants(t *testing.T) {
	onBoth(t, func(t *testing.T, r *rig) {
		token := r.post("/api/brain/tokens", `{"agentId":"ci","label":"builds"}`).ok(`{"agentId":"ci","label":"builds","isAdmin":false,"revoked":false}`).text("token")
		ci := r.as("").with("X-Cabrain-Token", token)
		const recall, retain = `{"namespace":"shop","query":"cache"}`, `{"namespace":"shop","content":"Caches are warm."}`
		ci.post("/api/brain/recall", recall).is(403, `{"error":{"code":"permission_denied"}}`)

		r.post("/api/brain/grant", `{"agentId":"ci","namespace":"shop"}`).ok(`{"agentId":"ci","namespace":"shop","canRead":true,"canWrite":false}`)
		ci.post("/api/brain/recall", recall).ok(`{}`)
		ci.post("/api/brain/retain", retain).refused(403, "may not write")
		ci.post("/api/brain/grant", `{"agentId":"ci","namespace":"shop","canWrite":true}`).refused(403, "admin")
		r.post("/api/brain/grant", `{"agentId":"ci","namespace":"shop","canWrite":true}`).ok(`{"canWrite":true}`)
		ci.post("/api/brain/retain", retain).ok(`{}`)

		r.post("/api/brain/grant/revoke", `{"agentId":"ci","namespace":"shop"}`).ok(`{"revoked":true}`)
		ci.post("/api/brain/recall", recall).refused(403, "may not read")
		r.post("/api/brain/tokens/revoke", `{"token":%q}`, token).ok(`{"revoked":true}`)
		ci.post("/api/brain/recall", recall).is(401, `{"error":{"code":"unauthenticated"}}`)
		assertNotStored(t, r, strings.TrimPrefix(token, "tacit_"))
	})
}

func TestAGrantOnEveryProjectCoversNewOnes(t *testing.T) {
	r := newRig(t, storetest.SQLite(t))
	writer, reader := r.member("writer", writes("*")), r.member("reader", reads("*"))
	writer.post("/api/brain/retain", `{"namespace":"new","content":"Made on first use."}`).ok(`{}`)
	reader.get("/api/brain/namespaces").ok(`{"brains":[{"namespace":"new"}]}`)
	reader.post("/api/brain/retain", `{"namespace":"newer","content":"x"}`).refused(403, "may not write")
	writer.post("/api/brain/tokens", `{"agentId":"x"}`).refused(403, "admin")
	writer.post("/api/brain/retain", `{"namespace":"*","content":"x"}`).refused(400, "name one")
}

func TestZekraAnswersNameTheGrantsThatOutliveAToken(t *testing.T) {
	onBoth(t, func(t *testing.T, r *rig) {
		first := r.member("bob", writes("billing"))
		for _, step := range [][2]string{
			{"tokens/revoke", `{"token":"` + first.token + `"}`},
			{"tokens", `{"agentId":"bob"}`},
			{"grant", `{"agentId":"bob","namespace":"shop"}`},
		} {
			if warning := r.post("/api/brain/"+step[0], "%s", step[1]).ok(`{}`).text("warning"); !strings.Contains(warning, ": write billing;") {
				t.Errorf("%s warns %q", step[0], warning)
			}
		}
	})
}

func TestRetainsAtOnceAreDatedInTheOrderOfStoring(t *testing.T) {
	onBoth(t, func(t *testing.T, r *rig) {
		const clients, note = 48, `{"namespace":"shop","content":"Worker %d renders the invoices."}`
		r.post("/api/brain/retain", `{"namespace":"shop","content":"Deploy on Fridays.","validAt":"2020-01-02T00:00:00Z"}`).ok(`{}`)
		var sending sync.WaitGroup
		for i := range clients {
			sending.Go(func() { r.post("/api/brain/retain", note, i).ok(`{}`) })
		}
		sending.Wait()
		var dates []time.Time
		err := r.store.EachMemory(t.Context(), store.Filter{Statuses: memory.Statuses()}, func(m memory.Memory) error {
			dates = append(dates, m.CreatedAt)
			return nil
		})
		if err != nil || len(dates) != 1+clients || dates[0].Year() != 2020 || !slices.IsSortedFunc(dates, time.Time.Compare) {
			t.Errorf("stored with the dates %v, %v", dates, err)
		}
	})
}
