package server_test

import (
	"strings"
	"testing"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/team/server"
)

// samples has at least one request for each route, aimed at the project that [plant] fills.
// For a GET or DELETE it is what follows the path, and otherwise the body. None holds the canary.
// $ID is the id of the project's memory and $TOKEN a token of its owner; {hash} in a path is filled in.
var samples = map[string][]string{
	"GET /api/health":          {""},
	"GET /api/health/detailed": {""},
	"POST /api/memories": {
		`{"content":"Grafts take best in March.","tags":["project:orchard"]}`,
		`{"content":"Mulch goes on after rain.","tags":["orchard"]}`,
		`{"content":"Wasps leave by October.","tags":["auto-captured","smart-ingest","learning","orchard"],"memory_type":"Learning"}`,
	},
	"GET /api/memories":           {"", "?tag=trees", "?memory_type=context"},
	"GET /api/memories/{hash}":    {""},
	"PUT /api/memories/{hash}":    {`{"tags":["trees","changed"]}`},
	"DELETE /api/memories/{hash}": {""},
	"POST /api/search":            {`{"query":"pruning"}`},
	"POST /api/search/by-tag":     {`{"tags":["trees"]}`},
	"POST /api/search/by-time":    {`{"query":"past week"}`, `{"query":"past week","semantic_query":"pruning"}`},

	"GET /api/brain/ping":            {""},
	"POST /api/brain/retain":         {`{"namespace":"orchard","content":"The handbook is out of date.","sourceKind":"doc","sourceRef":"handbook"}`},
	"POST /api/brain/recall":         {`{"namespace":"orchard","query":"pruning"}`},
	"POST /api/brain/search":         {`{"query":"pruning"}`, `{"query":"pruning","namespaces":["orchard","garden"]}`},
	"GET /api/brain/memory":          {"?namespace=orchard&id=$ID", "?namespace=garden&id=$ID"},
	"POST /api/brain/forget":         {`{"namespace":"orchard","id":"$ID"}`, `{"namespace":"garden","id":"$ID"}`},
	"GET /api/brain/namespaces":      {""},
	"GET /api/brain/export":          {"?namespace=orchard"},
	"GET /api/brain/secrets":         {"?namespace=orchard"},
	"POST /api/brain/secrets":        {`{"namespace":"orchard","name":"SHED","value":"another value"}`},
	"POST /api/brain/secrets/reveal": {`{"namespace":"orchard","name":"GATE"}`, `{"namespace":"garden","name":"GATE"}`},
	"POST /api/brain/secrets/delete": {`{"namespace":"orchard","name":"GATE"}`},
	"POST /api/brain/tokens":         {`{"agentId":"grower","isAdmin":true}`},
	"POST /api/brain/tokens/revoke":  {`{"token":"$TOKEN"}`, `{"token":"grower"}`},
	"POST /api/brain/grant":          {`{"agentId":"stranger","namespace":"orchard"}`},
	"POST /api/brain/grant/revoke":   {`{"agentId":"grower","namespace":"orchard"}`},

	"GET /api/v1/health": {""},
	"POST /api/v1/auto-capture": {
		`{"session_id":"s1","repo_id":"orchard","tool_name":"Edit","event_type":"edit","summary":"Edited rows.go (1→2 chars)"}`,
		`{"session_id":"s1","tool_name":"Edit","event_type":"edit","summary":"Edited rows.go (1→2 chars)"}`,
	},
	"POST /api/v1/sessions/turn-summary": {`{"session_id":"s1","repo_id":"orchard"}`, `{"session_id":"s1"}`},
	"POST /api/v1/sessions/finalize":     {`{"session_id":"s1","repo_id":"orchard"}`, `{"session_id":"s1"}`},
	"POST /api/v1/sense":                 {`{"query":"pruning"}`, `{"query":"pruning","repo_id":"orchard"}`, `{"query":"x","error_signature":"frost damage"}`},
	"POST /api/v1/deposit":               {`{"kind":"PITFALL","content":"Ladders sink in spring.","repo_id":"orchard"}`},
	"GET /api/v1/thresholds":             {""},
	"PUT /api/v1/thresholds":             {`{"iterativeEdits":9}`},

	"POST /api/v1/sync/pull": {
		`{"project":{"name":"orchard","named":true}}`,
		`{"project":{"name":"garden","aliases":["remote:example.com/farm/orchard"]}}`,
	},
	"POST /api/v1/sync/push": {
		`{"project":{"name":"orchard","named":true},"changes":[{"id":"5f0c1a52-7a3e-4b1d-9c44-2f6d8e9b0a11","kind":"stored","memory":{"content":"Bees arrive in April."}}]}`,
		`{"project":{"name":"garden","named":true},"changes":[{"id":"$ID","kind":"stored","memory":{"content":"Overwritten."}}]}`,
		`{"project":{"name":"garden","named":true},"changes":[{"id":"$ID","kind":"erased"},{"id":"$ID","kind":"withdrawn"}]}`,
		`{"project":{"name":"garden","aliases":["remote:example.com/farm/orchard"]},"erased_sessions":["s1"]}`,
	},

	"POST /mcp": {
		toolCall("recall", `{"query":"pruning"}`), toolCall("recall", `{"query":"pruning","project":"orchard"}`),
		toolCall("get", `{"id":"$ID"}`), toolCall("rate", `{"id":"$ID","helpful":true}`), toolCall("forget", `{"id":"$ID"}`),
		toolCall("remember", `{"content":"Nets go up in June.","project":"orchard"}`),
	},
	"GET /api/openapi.json": {""},
}

func toolCall(name, arguments string) string {
	return `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"` + name + `","arguments":` + arguments + `}}`
}

// canary is in every text of the planted project.
const (
	canary      = "marmalade"
	plantedText = "Pruning the " + canary + " trees waits until the frost is over."
)

// A planting is what samples need to know of the planted project.
type planting struct{ id, token string }

// plant fills the project "orchard" with one of everything.
func plant(r *rig) planting {
	grower := r.member("grower", writes("orchard"))
	id := grower.post("/api/v1/deposit", `{"kind":"CONTEXT","content":%q,"tags":["trees",%q],"error_signature":"frost damage"}`, plantedText, canary).text("insight_id")
	grower.post("/api/brain/retain", `{"namespace":"orchard","content":"Pruning: see the %s handbook.","sourceKind":"doc","sourceRef":"handbook"}`, canary).ok(`{}`)
	grower.post("/api/brain/secrets", `{"namespace":"orchard","name":"GATE","value":"gate-code-4711","kind":%q}`, canary).ok(`{}`)
	grower.post("/api/v1/sync/push", `{"project":{"name":"orchard","aliases":["remote:example.com/farm/orchard"]}}`).ok(`{"project":"orchard"}`)
	for _, file := range []string{"rows", canary, canary, canary} {
		grower.post("/api/v1/auto-capture", `{"session_id":"s1","tool_name":"Edit","event_type":"edit","summary":"Edited %s.go (1→2 chars)"}`, file).ok(`{}`)
	}
	grower.post("/api/v1/sync/push", `{"project":{"name":"orchard","aliases":["remote:example.com/farm/orchard"]}}`).ok(`{}`)
	return planting{id: id, token: grower.token}
}

// A probe is a sample that is ready to send.
type probe struct {
	route      server.Route
	path, body string
}

func (c client) send(p probe) reply {
	c.t.Helper()
	return c.do(p.route.Method, p.path, p.body)
}

// probes returns the samples in the order of the route table. A route without one fails the test.
func (p planting) probes(t testing.TB) []probe {
	t.Helper()
	fill := strings.NewReplacer("$ID", p.id, "$TOKEN", p.token, "{hash}", memory.ContentHash(plantedText))
	var probes []probe
	for _, route := range server.Routes() {
		if len(samples[pattern(route)]) == 0 {
			t.Errorf("%s has no sample: add one to samples_test.go", pattern(route))
		}
		for _, sample := range samples[pattern(route)] {
			if hasBody(route) {
				probes = append(probes, probe{route, fill.Replace(route.Path), fill.Replace(sample)})
			} else {
				probes = append(probes, probe{route, fill.Replace(route.Path + sample), ""})
			}
		}
	}
	return probes
}
