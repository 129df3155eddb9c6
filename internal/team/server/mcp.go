package server

import (
	"bytes"
	"context"
	"io"
	"net/http"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/tacit/tacit/internal/app"
	"github.com/tacit/tacit/internal/mcp"
	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/team/access"
)

// mcp answers one MCP message with the caller's rights. It keeps no session, so any replica can take the next.
func (s *Server) mcp(ctx context.Context, c *call, _ none) (http.HandlerFunc, error) {
	message, err := readBody(c.request) // here, so that it is refused as on any other route
	if err != nil {
		return nil, err
	}
	c.request.Body = io.NopCloser(bytes.NewReader(message))
	// The answer is always JSON, but the SDK wants to hear of both kinds. MCP Memory Service's hooks name neither.
	c.request.Header.Set("Accept", "application/json, text/event-stream")
	rights := mcp.Access{
		App: s.app, Read: c.Scope(), Write: c.ScopeOf(access.Write), Actor: c.Name, Caller: app.Caller{Author: c.Name},
		MoveSecrets: func(ctx context.Context, project memory.Project, m memory.Memory) memory.Memory {
			return s.moveSecrets(ctx, c, project, m)
		},
		Fault: func(err error) { s.log.Error("an MCP tool failed", "caller", c.Name, "error", loggable(err)) },
	}
	if name := c.request.URL.Query().Get("project"); name != "" {
		name, err := access.ProjectName(name)
		if err != nil {
			return nil, err
		}
		rights.Place = memory.Place{Name: name, Named: true}
	}
	tools := mcp.NewServer(rights, s.options.Version)
	tools.AddReceivingMiddleware(s.memoryServiceTool(c))
	// The SDK does not hand a request's deadline on to its tools.
	tools.AddReceivingMiddleware(func(next sdk.MethodHandler) sdk.MethodHandler {
		return func(toolCtx context.Context, method string, request sdk.Request) (sdk.Result, error) {
			toolCtx, cancel := context.WithCancel(toolCtx)
			defer cancel()
			defer context.AfterFunc(ctx, cancel)()
			return next(toolCtx, method, request)
		}
	})
	return sdk.NewStreamableHTTPHandler(func(*http.Request) *sdk.Server { return tools }, &sdk.StreamableHTTPOptions{
		Stateless: true, JSONResponse: true,
		DisableLocalhostProtection: true, // admit has checked the Host, and knows a proxy's names
	}).ServeHTTP, nil
}
