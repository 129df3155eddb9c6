package server_test

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/tacit/tacit/internal/store/storetest"
	"github.com/tacit/tacit/internal/team/server"
)

var update = flag.Bool("update", false, "rewrite openapi.json from the routes")

type object = map[string]any

func pattern(r server.Route) string { return r.Method + " " + r.Path }

func hasBody(r server.Route) bool { return r.Method == http.MethodPost || r.Method == http.MethodPut }

func schemaOf(t testing.TB, of reflect.Type) *jsonschema.Schema {
	t.Helper()
	return must(jsonschema.ForType(of, &jsonschema.ForOptions{TypeSchemas: map[reflect.Type]*jsonschema.Schema{
		reflect.TypeFor[time.Time]():       {Type: "string", Format: "date-time"},
		reflect.TypeFor[json.RawMessage](): {Type: "object"},
	}}))(t)
}

// tolerant lets a request have fields that the server does not know, as the server does.
func tolerant(s *jsonschema.Schema) *jsonschema.Schema {
	if s != nil && s.Properties != nil {
		s.AdditionalProperties = nil
	}
	if s != nil {
		tolerant(s.Items)
		for _, property := range s.Properties {
			tolerant(property)
		}
	}
	return s
}

func protocolOf(path string) (name, errorSchema string) {
	switch {
	case strings.HasPrefix(path, "/api/brain/"):
		return "Zekra", "Error"
	case strings.HasPrefix(path, "/api/v1/"):
		return "Surchin and Tacit", "Error"
	case path == "/mcp":
		return "MCP", "Error"
	}
	return "MCP Memory Service", "Detail"
}

func asJSON(schema any) object { return object{"application/json": object{"schema": schema}} }

func operation(t *testing.T, r server.Route) object {
	protocol, errorSchema := protocolOf(r.Path)
	op := object{"summary": r.Summary, "tags": []string{protocol}}
	var parameters []object
	if _, rest, ok := strings.Cut(r.Path, "{"); ok {
		name, _, _ := strings.Cut(rest, "}")
		parameters = append(parameters, object{"name": name, "in": "path", "required": true, "schema": object{"type": "string"}})
	}
	switch request := tolerant(schemaOf(t, r.Request)); {
	case r.Path == "/mcp":
		op["requestBody"] = object{"required": true, "description": "A JSON-RPC message", "content": asJSON(object{"type": "object"})}
		parameters = append(parameters, object{"name": "project", "in": "query", "schema": object{"type": "string"}})
	case hasBody(r):
		op["requestBody"] = object{"required": true, "content": asJSON(request)}
	default:
		for _, name := range slices.Sorted(maps.Keys(request.Properties)) {
			parameters = append(parameters, object{
				"name": name, "in": "query", "required": slices.Contains(request.Required, name), "schema": request.Properties[name],
			})
		}
	}
	if parameters != nil {
		op["parameters"] = parameters
	}
	if r.Public {
		op["security"] = []object{}
	}
	var content object
	switch {
	case r.Path == "/mcp":
		content = asJSON(object{"type": "object"})
	case r.Response.Kind() == reflect.Func:
		content = object{"application/x-ndjson": object{}}
	default:
		content = asJSON(schemaOf(t, r.Response))
	}
	op["responses"] = object{
		"200":     object{"description": "Success", "content": content},
		"default": object{"description": "A refusal", "content": asJSON(object{"$ref": "#/components/schemas/" + errorSchema})},
	}
	return op
}

func describeRoutes(t *testing.T) []byte {
	paths := map[string]object{}
	for _, r := range server.Routes() {
		if paths[r.Path] == nil {
			paths[r.Path] = object{}
		}
		paths[r.Path][strings.ToLower(r.Method)] = operation(t, r)
	}
	type coded struct {
		Error struct {
			Code    string `json:"code"`
			Message string `json:"message"`
		} `json:"error"`
	}
	inHeader := func(name string) object { return object{"type": "apiKey", "in": "header", "name": name} }
	return append(must(json.MarshalIndent(object{
		"openapi":  "3.1.0",
		"info":     object{"title": "Tacit", "version": "1", "description": "The protocols of MCP Memory Service, Zekra and Surchin, MCP, and Tacit's sync."},
		"paths":    paths,
		"security": []object{{"bearer": []string{}}, {"apiKey": []string{}}, {"zekra": []string{}}},
		"components": object{
			"securitySchemes": object{"bearer": object{"type": "http", "scheme": "bearer"}, "apiKey": inHeader("X-API-Key"), "zekra": inHeader("X-Zekra-Token")},
			"schemas": object{
				"Error":  schemaOf(t, reflect.TypeFor[coded]()),
				"Detail": object{"type": "object", "required": []string{"detail"}, "properties": object{"detail": object{"type": []string{"string", "object"}}}},
			},
		},
	}, "", " "))(t), '\n')
}

func TestOpenAPIDocumentIsThatOfTheRoutes(t *testing.T) {
	want := describeRoutes(t)
	if *update {
		if err := os.WriteFile("openapi.json", want, 0o644); err != nil {
			t.Fatal(err)
		}
		return
	}
	var served, described any
	err := errors.Join(json.Unmarshal(want, &described),
		json.Unmarshal([]byte(newRig(t, storetest.SQLite(t)).as("").get("/api/openapi.json").body), &served))
	if err != nil || !reflect.DeepEqual(served, described) {
		t.Errorf("openapi.json is out of date (%v): run `go test ./internal/team/server -run OpenAPI -update`", err)
	}
}

func TestManualListsEveryRoute(t *testing.T) {
	manual := string(must(os.ReadFile("../../../docs/api.md"))(t))
	for _, r := range server.Routes() {
		if !strings.Contains(manual, "`"+pattern(r)+"`") {
			t.Errorf("docs/api.md lacks `%s`", pattern(r))
		}
	}
}

// A promise is what the document says that one route answers. A nil schema is not JSON.
type promise struct {
	http.Handler
	success, refusal *jsonschema.Resolved
}

// promises reads openapi.json into a mux, which then finds a request's promise.
var promises = sync.OnceValues(func() (*http.ServeMux, error) {
	var document struct {
		Paths map[string]map[string]struct {
			Responses map[string]struct {
				Content map[string]struct{ Schema *jsonschema.Schema }
			}
		}
		Components struct{ Schemas map[string]*jsonschema.Schema }
	}
	data, err := os.ReadFile("openapi.json")
	err = errors.Join(err, json.Unmarshal(data, &document))
	resolve := func(schema *jsonschema.Schema) *jsonschema.Resolved {
		if schema == nil {
			return nil
		}
		if name, ok := strings.CutPrefix(schema.Ref, "#/components/schemas/"); ok {
			schema = document.Components.Schemas[name]
		}
		resolved, resolveErr := schema.Resolve(nil)
		err = errors.Join(err, resolveErr)
		return resolved
	}
	mux := http.NewServeMux()
	for path, operations := range document.Paths {
		for method, op := range operations {
			mux.Handle(strings.ToUpper(method)+" "+path, promise{
				success: resolve(op.Responses["200"].Content["application/json"].Schema),
				refusal: resolve(op.Responses["default"].Content["application/json"].Schema),
			})
		}
	}
	return mux, err
})

// conforms holds an answer against the document.
func conforms(method, path string, r reply) error {
	mux, err := promises()
	if err != nil {
		return err
	}
	handler, _ := mux.Handler(httptest.NewRequest(method, path, nil))
	p, _ := handler.(promise)
	schema := p.refusal
	if r.status == http.StatusOK {
		schema = p.success
	}
	if schema == nil {
		return nil
	}
	var body any
	if err := json.Unmarshal([]byte(r.body), &body); err != nil {
		return fmt.Errorf("status %d: %w", r.status, err)
	}
	return schema.Validate(body)
}
