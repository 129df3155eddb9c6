package server_test

import (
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
