package server_test

import (
	"encoding/json"
	"net/http"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/tacit/tacit/internal/store/storetest"
	"github.com/tacit/tacit/internal/team/server"
)

// A bearer is a transport that sends a token.
type bearer string

func (b bearer) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	r.Header.Set("Authorization", "Bearer "+string(b))
	return http.DefaultTransport.RoundTrip(r)
}

func connect(t *testing.T, c client, query string) (*sdk.ClientSession, error) {
	transport := &sdk.StreamableClientTransport{Endpoint: c.url + "/mcp" + query, HTTPClient: &http.Client{Transport: bearer(c.token)}}
	session, err := sdk.NewClient(&sdk.Implementation{Name: "test"}, nil).Connect(t.Context(), transport, nil)
	if err == nil {
		t.Cleanup(func() { _ = session.Close() })
	}
	return session, err
}

func TestMCPOverHTTP(t *testing.T) {
	onBoth(t, func(t *testing.T, r *rig) {
		writer := must(connect(t, r.member("writer", writes("shop"), writes("billing")), "?project=shop"))(t)
		reader := must(connect(t, r.member("reader", reads("shop")), ""))(t)
		call := func(session *sdk.ClientSession, tool string, arguments object, fails bool, want string) {
			t.Helper()
			result := must(session.CallTool(t.Context(), &sdk.CallToolParams{Name: tool, Arguments: arguments}))(t)
			if text := result.Content[0].(*sdk.TextContent).Text; result.IsError != fails || !strings.Contains(text, want) {
				t.Errorf("%s = %q (error: %v), want %q", tool, text, result.IsError, want)
			}
		}
		if tools := must(reader.ListTools(t.Context(), nil))(t).Tools; len(tools) != 5 {
			t.Errorf("%d tools, want 5", len(tools))
		}
		call(writer, "remember", object{"content": "Refunds run on the Postgres queue."}, false, "Remembered as")
		call(reader, "recall", object{"query": "refunds"}, false, "in shop, by writer")
		call(reader, "remember", object{"content": "Refunds are manual.", "project": "shop"}, true, "shop")
		call(writer, "recall", object{"query": "refunds", "project": "billing"}, false, "No memory matches")

		r.post("/api/brain/tokens/revoke", `{"token":"reader"}`).ok(`{}`)
		if _, err := reader.CallTool(t.Context(), &sdk.CallToolParams{Name: "recall", Arguments: object{"query": "refunds"}}); err == nil {
			t.Error("a revoked token kept its session")
		}
	})
}

func TestMCPCreatesOnlyProjectsThatOtherRoutesCanName(t *testing.T) {
	r := newRig(t, storetest.SQLite(t))
	for _, name := range []string{"*", leakedKey} {
		r.post("/mcp", toolCall("remember", `{"content":"Somewhere odd.","project":%q}`), name).ok(`{"result":{"isError":true}}`)
	}
	assertNotStored(t, r, leakedKey)
}

func TestMCPBehindAProxy(t *testing.T) {
	r := newRig(t, storetest.SQLite(t), func(o *server.Options) { o.Hosts = []string{"memory.example.com"} })
	r.with("Host", "memory.example.com").do(http.MethodPost, "/mcp", toolCall("recall", `{"query":"refunds"}`)).ok(`{"result":{"content":[{"text":"No memory matches."}]}}`)
}

func TestMemoryServiceHooksRetrieveOverMCP(t *testing.T) {
	r := newRig(t, storetest.SQLite(t))
	const content = "Refunds don't retry if `strict` is True, and None is returned."
	r.post("/api/memories", `{"content":%q,"tags":["project:shop"]}`, content).ok(`{"success":true}`)
	r.post("/api/memories", `{"content":"Refunds are billed monthly.","tags":["project:billing"]}`).ok(`{"success":true}`)

	hook := r.member("hook", reads("shop")).with("Accept", "")
	var answer struct {
		Result struct{ Content []struct{ Text string } }
	}
	body := hook.do(http.MethodPost, "/mcp", toolCall("retrieve_memory", `{"query":"shop refunds","n_results":5}`)).ok(`{}`).body
	if err := json.Unmarshal([]byte(body), &answer); err != nil || len(answer.Result.Content) != 1 {
		t.Fatalf("%s: %v", body, err)
	}
	var found struct{ Results []struct{ Content string } }
	asTheHookReads := strings.NewReplacer("'", `"`, "True", "true", "False", "false", "None", "null").Replace(answer.Result.Content[0].Text)
	if err := json.Unmarshal([]byte(asTheHookReads), &found); err != nil || len(found.Results) != 1 || found.Results[0].Content != content {
		t.Errorf("%s: %v", asTheHookReads, err)
	}
	hook.do(http.MethodPost, "/mcp", toolCall("retrieve_memory", `{"query":7}`)).ok(`{"result":{"isError":true}}`)
}
