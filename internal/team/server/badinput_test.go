package server_test

import (
	"encoding/json"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/store/storetest"
)

// leakedKey is put together here so that no scanner takes this file for a leak.
var leakedKey = "ghp_" + "Zq8Lw3Rt7Yx1Vb5Nm9Kd2Hf6Js4Pc0Ga8Ue3"

// Changes to a part of a value: to one field of an object, and to the first item of a list.
type (
	nested struct {
		field string
		value any
	}
	only struct{ item any }
)

// changed returns a value with a change made, so that the rest of it stays valid.
func changed(old, change any) any {
	switch change := change.(type) {
	case nested:
		fields, _ := old.(object)
		if fields == nil {
			fields = object{}
		}
		fields[change.field] = changed(fields[change.field], change.value)
		return fields
	case only:
		items, _ := old.([]any)
		return []any{changed(append(items, nil)[0], change.item)}
	}
	return change
}

// awkward returns values of a field's type that a database, a query or an encoder might choke on.
func awkward(schema *jsonschema.Schema) []any {
	types := append([]string{schema.Type}, schema.Types...)
	switch {
	case schema.Format == "date-time":
		return []any{"9999-12-31T23:59:59-23:00", "0000-01-01T00:00:00+23:00", "1970-01-01T00:00:00Z", "soon"}
	case slices.Contains(types, "string"):
		var long strings.Builder // too random for PostgreSQL to compress into an index
		for id := ""; long.Len() < 4000; long.WriteString(id[:7] + " ") {
			id = memory.DeriveID(id)
		}
		return []any{"a\x00b'\"%_\\*(", long.String(), "key " + leakedKey, 7}
	case slices.Contains(types, "array"):
		values := []any{[]any{nil}}
		for _, item := range awkward(schema.Items) {
			values = append(values, only{item})
		}
		return values
	case schema.Properties != nil:
		values := []any{"text"}
		for _, field := range slices.Sorted(maps.Keys(schema.Properties)) {
			for _, value := range awkward(schema.Properties[field]) {
				values = append(values, nested{field, value})
			}
		}
		return values
	case slices.Contains(types, "object"):
		return []any{object{"a\x00": "b\x00", "key": leakedKey, "zekra": 1, "type": 1}, "text"}
	}
	return []any{-1, json.Number("9223372036854775807"), json.Number("1e400")}
}

// variants returns a probe with each field in turn set to each awkward value.
func variants(t *testing.T, p probe) []probe {
	var all []probe
	schema := schemaOf(t, p.route.Request)
	for _, field := range slices.Sorted(maps.Keys(schema.Properties)) {
		for _, value := range awkward(schema.Properties[field]) {
			bad, fields := p, object{}
			if hasBody(p.route) {
				_ = json.Unmarshal([]byte(p.body), &fields)
				bad.body = string(must(json.Marshal(changed(fields, nested{field, value})))(t))
			} else {
				target := must(url.Parse(p.path))(t)
				query, text := target.Query(), string(must(json.Marshal(value))(t))
				_ = json.Unmarshal([]byte(text), &text)
				query.Set(field, text)
				bad.path = target.Path + "?" + query.Encode()
			}
			all = append(all, bad)
		}
	}
	return all
}

func TestBadFieldsNeverFailTheServerOrStoreAKey(t *testing.T) {
	onBoth(t, func(t *testing.T, r *rig) {
		probes := plant(r).probes(t)
		for _, p := range slices.CompactFunc(slices.Clone(probes), func(a, b probe) bool { return pattern(a.route) == pattern(b.route) }) {
			for _, bad := range variants(t, p) {
				if got := r.send(bad); got.status >= http.StatusInternalServerError {
					t.Errorf("%s %.200s: %d", got.request, bad.body, got.status)
				}
			}
		}
		for _, p := range probes { // and nothing that was stored spoils a later answer
			if got := r.send(p); got.status >= http.StatusInternalServerError || strings.Contains(got.body, leakedKey) {
				t.Errorf("afterwards, %s: %d %.300s", got.request, got.status, got.body)
			}
		}
		if log := r.log.String(); strings.Contains(log, `"ERROR"`) || strings.Contains(log, leakedKey) {
			for line := range strings.Lines(log) {
				if !strings.Contains(line, `"INFO"`) || strings.Contains(line, leakedKey) {
					t.Error(line)
				}
			}
		}
		assertNotStored(t, r, leakedKey)
	})
}

func TestBadBodiesAreRefusedInEachProtocolsWay(t *testing.T) {
	t.Parallel()
	r := newRig(t, storetest.SQLite(t))
	for _, p := range plant(r).probes(t) {
		if !hasBody(p.route) || p.route.Path == "/mcp" {
			continue
		}
		status := http.StatusBadRequest
		if _, shape := protocolOf(p.route.Path); shape == "Detail" {
			status = http.StatusUnprocessableEntity
		}
		r.do(p.route.Method, p.path, "").refused(status, "not valid JSON")
		r.do(p.route.Method, p.path, p.body[:len(p.body)-1]).refused(status, "not valid JSON")
		r.do(p.route.Method, p.path, "[]").refused(status, "must be a JSON object")
	}
	r.post("/api/search", "\uFEFF{\r\n\"query\": \"pruning\"\r\n}\r\n").ok(`{"total_found":2}`)
	r.post("/api/search", `{"query":"pruning","n_results":"3"}`).is(422, `{"detail":"n_results must be a whole number"}`)
	r.post("/api/brain/recall", `{"namespace":"orchard","query":"x","since":"May"}`).refused(400, "RFC 3339")
	r.get("/api/nothing").is(404, `{"detail":"no such route; /api/openapi.json lists them"}`)
	r.get("/api/brain/retain").is(405, `{"error":{"code":"method_not_allowed","message":"this route takes POST"}}`)
}
