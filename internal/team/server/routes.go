package server

import (
	"context"
	"net/http"
	"reflect"
	"strings"

	"github.com/tacit/tacit/internal/team/replica"
)

// A Route is one method and path of the API.
type Route struct {
	Method, Path string
	Summary      string
	Public       bool // it needs no token

	// Request is the type of a POST's or PUT's body, and otherwise of the query; Response is that of the answer.
	Request, Response reflect.Type

	handle func(*Server, context.Context, *call) (any, error)
}

// Routes returns the API's routes. After changing one, run `go test ./internal/team/server -run OpenAPI -update`.
func Routes() []Route {
	return []Route{
		public(route("GET /api/health", "Whether the server and its database answer", (*Server).memoryHealth)),
		route("GET /api/health/detailed", "The version, and counts of what the token may read", (*Server).memoryDetailedHealth),
		route("POST /api/memories", "Store a memory in the project that its tags name", (*Server).memoryCreate),
		route("GET /api/memories", "List memories, newest first", (*Server).memoryList),
		route("GET /api/memories/{hash}", "Get a memory by its content hash", (*Server).memoryGet),
		route("PUT /api/memories/{hash}", "Change a memory's tags, type or metadata", (*Server).memoryUpdate),
		route("DELETE /api/memories/{hash}", "Retire a memory", (*Server).memoryDelete),
		route("POST /api/search", "Search memories by their words", (*Server).memorySearch),
		route("POST /api/search/by-tag", "Find memories by their tags", (*Server).memorySearchByTag),
		route("POST /api/search/by-time", "Find memories by a phrase such as \"last week\"", (*Server).memorySearchByTime),

		public(route("GET /api/brain/ping", "Whether the server answers, and wants a token", (*Server).zekraPing)),
		route("POST /api/brain/retain", "Make the write decision for a memory", (*Server).zekraRetain),
		route("POST /api/brain/recall", "Search one project", (*Server).zekraRecall),
		route("POST /api/brain/search", "Search several projects", (*Server).zekraSearch),
		route("GET /api/brain/memory", "Get a memory by its id", (*Server).zekraGet),
		route("POST /api/brain/forget", "Retire a memory", (*Server).zekraForget),
		route("GET /api/brain/namespaces", "List the projects that hold memories", (*Server).zekraNamespaces),
		route("GET /api/brain/export", "Export a project's memories, one a line", (*Server).zekraExport),
		route("GET /api/brain/secrets", "List a project's secrets, without their values", (*Server).zekraSecrets),
		route("POST /api/brain/secrets", "Store a secret", (*Server).zekraPutSecret),
		route("POST /api/brain/secrets/reveal", "Reveal a secret; this is logged", (*Server).zekraRevealSecret),
		route("POST /api/brain/secrets/delete", "Delete a secret", (*Server).zekraDeleteSecret),
		route("POST /api/brain/tokens", "Create a token (admin)", (*Server).zekraCreateToken),
		route("POST /api/brain/tokens/revoke", "Revoke a token (admin)", (*Server).zekraRevokeToken),
		route("POST /api/brain/grant", "Grant a name a project (admin)", (*Server).zekraGrant),
		route("POST /api/brain/grant/revoke", "Withdraw a grant (admin)", (*Server).zekraRevokeGrant),

		public(route("GET /api/v1/health", "Whether the server and its database answer", (*Server).surchinHealth)),
		route("POST /api/v1/auto-capture", "Record an event; a duplicate gets the id it already has", (*Server).surchinCapture),
		route("POST /api/v1/sessions/turn-summary", "End a turn, and sum up its events", (*Server).surchinTurnSummary),
		route("POST /api/v1/sessions/finalize", "End a session, and promote its drafts", (*Server).surchinFinalize),
		route("POST /api/v1/sense", "Find insights for a task", (*Server).surchinSense),
		route("POST /api/v1/deposit", "Store an insight", (*Server).surchinDeposit),
		route("GET /api/v1/thresholds", "The organisation's promotion thresholds", (*Server).thresholds),
		route("PUT /api/v1/thresholds", "Set the organisation's promotion thresholds (admin)", (*Server).setThresholds),

		route("POST /mcp", "The Model Context Protocol over streamable HTTP; ?project=NAME sets the default project", (*Server).mcp),

		route("POST "+replica.PullPath, "A project's changes since a number, for tacit sync", (*Server).syncPull),
		route("POST "+replica.PushPath, "Merge a client's changes into a project", (*Server).syncPush),

		public(route("GET /api/openapi.json", "This document", (*Server).openAPI)),
	}
}

// none is the request of a route that takes nothing, or whose handler reads the body itself.
type none struct{}

// route binds a handler to a pattern. Its result is sent as JSON, unless it is an [http.Handler].
func route[In, Out any](pattern, summary string, handler func(*Server, context.Context, *call, In) (Out, error)) Route {
	method, path, _ := strings.Cut(pattern, " ")
	return Route{
		Method: method, Path: path, Summary: summary, Request: reflect.TypeFor[In](), Response: reflect.TypeFor[Out](),
		handle: func(s *Server, ctx context.Context, c *call) (any, error) {
			var in In
			if err := decode(c.request, &in); err != nil {
				return nil, err
			}
			return handler(s, ctx, c, in)
		},
	}
}

func public(r Route) Route {
	r.Public = true
	return r
}

func (s *Server) newMux() *http.ServeMux {
	mux := http.NewServeMux()
	methods := map[string][]string{}
	for _, r := range Routes() {
		mux.Handle(r.Method+" "+r.Path, s.endpoint(r))
		methods[r.Path] = append(methods[r.Path], r.Method)
	}
	for path, allowed := range methods {
		mux.HandleFunc(path, func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Allow", strings.Join(allowed, ", "))
			s.refuse(w, r, refusal{http.StatusMethodNotAllowed, "this route takes " + strings.Join(allowed, " or ")})
		})
	}
	var unknown http.Handler = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.refuse(w, r, refusal{http.StatusNotFound, "no such route; /api/openapi.json lists them"})
	})
	mux.Handle("/api/", unknown)
	if s.options.Dashboard != nil {
		mux.Handle("/", s.options.Dashboard)
	} else {
		mux.Handle("/", unknown)
	}
	return mux
}
