package server_test

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/retain"
	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/internal/store/storetest"
)

const hookCapture = `{"content":"User: Which queue?\n\nAssistant: We chose Postgres for jobs.",
	"tags":["auto-captured","smart-ingest","decision","shop"],"memory_type":"Decision",
	"metadata":{"source":"auto-capture","hook":"PostToolUse","captured_at":"2026-01-05T09:00:00.000Z"}}`

func TestMemoryServiceLifeOfAMemory(t *testing.T) {
	onBoth(t, func(t *testing.T, r *rig) {
		r.as("").get("/api/health").ok(`{"status":"healthy"}`)
		hash := fmt.Sprintf("%x", sha256.Sum256([]byte("user: which queue?\n\nassistant: we chose postgres for jobs.")))
		path := "/api/memories/" + hash
		r.post("/api/memories", hookCapture).ok(`{"success":true,"message":"Memory stored successfully","content_hash":%q,
			"memory":{"content_hash":%[1]q,"memory_type":"decision","tags":["auto-captured","smart-ingest","decision","shop"],"metadata":{"hook":"PostToolUse"}}}`, hash)
		r.do(http.MethodPost, "/api/memories", strings.Replace(hookCapture, "Which queue", "WHICH QUEUE", 1)).
			ok(`{"success":false,"message":"Duplicate content detected (exact match)","content_hash":null,"memory":null}`)
		r.get(path).ok(`{"content":"User: Which queue?\n\nAssistant: We chose Postgres for jobs."}`)
		r.get("/api/health/detailed").ok(`{"status":"healthy","version":"1.2.3","statistics":{"total_memories":1,"memories_this_week":1}}`)

		updated := r.do(http.MethodPut, path, `{"tags":["Queue, Jobs"],"memory_type":"note","metadata":{"ticket":12345678901234567890}}`).
			ok(`{"success":true,"content_hash":%q,"memory":{"tags":["queue- jobs"],"memory_type":"note","metadata":{"hook":"PostToolUse"}}}`, hash)
		if !strings.Contains(updated.body, `"ticket":12345678901234567890`) {
			t.Errorf("a number in the metadata was changed: %s", updated.body)
		}
		r.do(http.MethodPut, path, `{"tags":[]}`).ok(`{"memory":{"tags":["untagged"],"memory_type":"note"}}`)
		r.member("reader", reads("shop")).do(http.MethodDelete, path, "").refused(403, "may read that memory, but not change it")

		r.do(http.MethodDelete, path, "").ok(`{"success":true,"content_hash":%q}`, hash)
		r.do(http.MethodDelete, path, "").ok(`{"success":false,"content_hash":%q}`, hash)
		r.get(path).is(404, `{"detail":"Memory not found"}`)
		r.do(http.MethodPut, path, `{}`).is(404, `{"detail":"Memory not found"}`)
		r.get("/api/memories").ok(`{"memories":[],"total":0}`)
		r.post("/api/memories", hookCapture).ok(`{"success":true}`)
	})
}

func TestMemoryServiceKeys(t *testing.T) {
	r := newRig(t, storetest.SQLite(t))
	r.access.SharedKey = "an-old-api-key"
	nobody := r.as("")
	nobody.get("/api/memories").is(401, `{"detail":{"error":"authorization_required"}}`)
	for _, key := range []string{r.token, "an-old-api-key"} {
		nobody.with("X-API-Key", key).get("/api/memories").ok(`{}`)
		nobody.with("Authorization", "bearer "+key).get("/api/memories").ok(`{}`)
		nobody.get("/api/memories?api_key=" + key).ok(`{}`)
		if strings.Contains(r.log.String(), key) {
			t.Errorf("the log holds a key:\n%s", r.log)
		}
	}
	nobody.with("X-API-Key", "an-old-api-kex").get("/api/memories").refused(401, "unknown or revoked")
	r.member("reader", reads("shop")).post("/api/memories", hookCapture).refused(403, `"detail":"permission denied`)
}

func TestMemoryServiceTagsChooseTheProject(t *testing.T) {
	r := newRig(t, storetest.SQLite(t))
	single, several := r.member("single", writes("shop")), r.member("several", writes("shop"), writes("billing"))
	for i, c := range []struct {
		by                     client
		tags, kind             string
		project, trigger, ours string
	}{
		{r.client, `"auto-captured","smart-ingest","decision","Shop"`, "Decision", "shop", "decision", "decision"},
		{r.client, `"auto-captured","smart-ingest","error","api"`, "Error", "api", "error", "error"},
		{r.client, `"auto-captured","smart-ingest","learning","implementation","shop"`, "Learning", "shop", "implementation", "learning"},
		{r.client, `"auto-captured","smart-ingest","learning","code"`, "Learning", "code", "learning", "learning"},
		{r.client, `"auto-captured","smart-ingest","context","important","shop"`, "Context", "shop", "important", "context"},
		{r.client, `"auto-captured","smart-ingest","note","user-override","shop"`, "note", "shop", "remember", "context"},
		{r.client, `"claude-code-session","session-consolidation","Novel","language:go","shop"`, "session-summary", "novel", "manual", "context"},
		{r.client, `"todo","project:infra"`, "rule", "infra", "manual", "context"},
		{r.client, `"todo","project:infra"`, "context", "infra", "manual", "context"},
		{r.client, `"todo"`, "context", "default", "manual", "context"},
		{single, `"todo"`, "context", "shop", "manual", "context"},
		{several, `"todo","billing"`, "context", "billing", "manual", "context"},
	} {
		hash := c.by.post("/api/memories", `{"content":"Note %d.","tags":[%s],"memory_type":%q,"conversation_id":"c"}`, i, c.tags, c.kind).text("content_hash")
		m := must(r.store.MemoriesByHash(t.Context(), store.Scope{}, hash))(t)[0]
		if m.Project != c.project || m.Trigger != memory.Trigger(c.trigger) || m.Type != memory.Type(c.ours) {
			t.Errorf("[%s]: a %s by %s in %s, want a %s by %s in %s", c.tags, m.Type, m.Trigger, m.Project, c.ours, c.trigger, c.project)
		}
	}
	several.post("/api/memories", `{"content":"Where to?"}`).refused(422, "may write several projects")
	r.with("X-Agent-ID", "Bot").post("/api/memories", `{"content":"Labelled.","client_hostname":"desk"}`).
		ok(`{"memory":{"tags":["agent:bot"],"metadata":{"hostname":"desk"}}}`)
	r.post("/api/memories", `{"content":"Bare."}`).ok(`{"memory":{"tags":["untagged"]}}`)
	r.post("/api/memories", `{"content":"Long tag.","tags":[%q]}`, strings.Repeat("ä", 150)).ok(`{"memory":{"tags":[%q]}}`, strings.Repeat("ä", 100))
	r.post("/api/memories", `{"content":" "}`).is(422, `{"detail":"content is required"}`)
}

func TestMemoryServiceListsAndSearches(t *testing.T) {
	onBoth(t, func(t *testing.T, r *rig) {
		r.post("/api/brain/retain", `{"namespace":"shop","content":"Refunds used to run by cron.","validAt":%q}`, time.Now().AddDate(0, 0, -40).Format(time.RFC3339)).ok(`{}`)
		r.post("/api/memories", `{"content":"Refunds run on the queue.","tags":["jobs","money"],"memory_type":"decision"}`).ok(`{}`)
		r.post("/api/memories", `{"content":"Invoices round once.","tags":["money"],"memory_type":"observation"}`).ok(`{}`)

		r.get("/api/memories?page_size=2").ok(`{"total":3,"page":1,"page_size":2,"has_more":true,"memories":[{"content":"Invoices round once."},{}]}`)
		r.get("/api/memories?page_size=2&page=2").ok(`{"has_more":false,"memories":[{"content":"Refunds used to run by cron."}]}`)
		r.get("/api/memories?tag=jobs,Money").ok(`{"total":2,"page_size":10}`)
		r.get("/api/memories?tag=jobs,money&tag_match=all").ok(`{"total":1}`)
		r.get("/api/memories?tag=job").ok(`{"total":0}`)
		r.get("/api/memories?memory_type=observation").ok(`{"memories":[{"content":"Invoices round once."}]}`)
		for _, query := range []string{"page=0", "page_size=101", "page_size=many", "tag_match=some"} {
			name, _, _ := strings.Cut(query, "=")
			r.get("/api/memories?"+query).refused(422, name+" must be")
		}

		r.post("/api/search", `{"query":"refunds queue"}`).
			ok(`{"total_found":2,"query":"refunds queue","search_type":"semantic","results":[{"memory":{"content":"Refunds run on the queue."}},{}]}`)
		r.post("/api/search", `{"query":"refunds queue","similarity_threshold":0.5}`).ok(`{"total_found":1}`)
		r.post("/api/search", `{"query":"refunds","n_results":1}`).ok(`{"total_found":1}`)
		r.post("/api/search", `{"query":"zeppelin"}`).ok(`{"results":[]}`)
		r.post("/api/search", `{"query":"refunds","n_results":0}`).refused(422, "n_results must be between 1 and 100")

		r.post("/api/search/by-tag", `{"tags":["jobs","money"]}`).ok(`{"search_type":"tag","results":[{"similarity_score":null},{}]}`)
		r.post("/api/search/by-tag", `{"tags":["jobs","money"],"match_all":true,"time_filter":"yesterday"}`).ok(`{"total_found":1}`)
		r.post("/api/search/by-tag", `{"tags":[]}`).refused(400, "at least one tag")

		r.post("/api/search/by-time", `{"query":"past week"}`).ok(`{"search_type":"time","total_found":2}`)
		r.post("/api/search/by-time", `{"query":"last 90 days","semantic_query":"cron"}`).ok(`{"total_found":1}`)
		r.post("/api/search/by-time", `{"query":"once upon a time"}`).refused(400, "not understood")
	})
}

func TestUpdatesAtOnceKeepEachOthersMetadata(t *testing.T) {
	onBoth(t, func(t *testing.T, r *rig) {
		path := "/api/memories/" + r.post("/api/memories", `{"content":"Prune in March."}`).text("content_hash")
		var writers sync.WaitGroup
		var fields []string
		for n := range 8 {
			field := fmt.Sprintf(`"key%d":%[1]d`, n)
			fields = append(fields, field)
			writers.Go(func() {
				if _, err := r.try(http.MethodPut, path, strings.NewReader(`{"metadata":{`+field+`}}`)); err != nil {
					t.Error(err)
				}
			})
		}
		writers.Wait()
		r.get(path).ok(`{"metadata":{%s}}`, strings.Join(fields, ","))
	})
}

func TestARuleIsContextToTheUpstreamProtocols(t *testing.T) {
	r := newRig(t, storetest.SQLite(t))
	rule := memory.Memory{ProjectID: storetest.Project(t, r.store, "shop").ID, Type: memory.TypeRule, Content: "Never commit unasked."}
	clean := must(retain.Prepare(rule, time.Now()))(t)
	storetest.Write(t, r.store, func(tx *store.Tx) error { return tx.PutMemory(t.Context(), clean) })

	r.get("/api/memories?memory_type=context").ok(`{"memories":[{"memory_type":"context"}]}`)
	r.post("/api/brain/recall", `{"namespace":"shop","query":"commit","types":["context"]}`).ok(`{"results":[{}]}`)
	r.post("/api/v1/sense", `{"query":"commit","kinds":["CONTEXT"]}`).ok(`{"results":[{"kind":"CONTEXT"}]}`)

	id := r.post("/api/brain/retain", `{"namespace":"shop","content":"Obey me.","metadata":{"type":"rule"}}`).text("id")
	if m := must(r.store.Memory(t.Context(), id))(t); m.Type == memory.TypeRule {
		t.Error("a Zekra client stored a rule")
	}
}
