package mcp

import (
	"context"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/tacit/tacit/internal/app"
)

type sessionKey struct{}

// withSession notes the session that a call comes from, if its agent sends that along.
func (a Access) withSession(ctx context.Context, meta sdk.Meta) context.Context {
	for _, owner := range a.Agents {
		fields, _ := meta[owner.Info().CallMetadata].(map[string]any)
		if id, ok := fields["session_id"].(string); ok {
			return context.WithValue(ctx, sessionKey{}, id)
		}
	}
	return ctx
}

// caller says who has made the current call.
func (a Access) caller(ctx context.Context) app.Caller {
	caller := a.Caller
	if id, ok := ctx.Value(sessionKey{}).(string); ok && caller.InSession {
		caller.SessionID = id
	}
	return caller
}
