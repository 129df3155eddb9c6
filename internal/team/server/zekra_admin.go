package server

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/internal/team/access"
)

type tokenRequest struct {
	AgentID string `json:"agentId" jsonschema:"the token's name, to which grants belong"`
	Label   string `json:"label,omitempty"`
	IsAdmin bool   `json:"isAdmin,omitempty"`
}

type tokenResponse struct {
	Token     string    `json:"token" jsonschema:"shown only here"`
	ID        string    `json:"id"`
	AgentID   string    `json:"agentId"`
	Label     string    `json:"label"`
	IsAdmin   bool      `json:"isAdmin"`
	CreatedAt time.Time `json:"createdAt"`
	Revoked   bool      `json:"revoked"`
}

func (s *Server) zekraCreateToken(ctx context.Context, c *call, in tokenRequest) (tokenResponse, error) {
	token, secret, err := s.access.CreateToken(ctx, c.Principal, access.TokenRequest{Name: in.AgentID, Label: in.Label, Admin: in.IsAdmin})
	return tokenResponse{
		Token: secret, ID: token.ID, AgentID: token.Name, Label: token.Label, IsAdmin: token.Admin, CreatedAt: token.CreatedAt,
	}, err
}

type revokeTokenRequest struct {
	Token string `json:"token" jsonschema:"the token itself or its id; a name revokes all its tokens and grants"`
}

type revokedResponse struct {
	Revoked bool   `json:"revoked"`
	Warning string `json:"warning,omitempty"`
}

func (s *Server) zekraRevokeToken(ctx context.Context, c *call, in revokeTokenRequest) (revokedResponse, error) {
	out := revokedResponse{Revoked: true}
	_, err := s.access.RevokeToken(ctx, c.Principal, in.Token)
	if errors.Is(err, store.ErrNotFound) {
		err = cmp.Or(required("token", in.Token), err)
	}
	if err != nil {
		return out, err
	}
	lockedOut, err := s.access.LocksOut(ctx, c.Principal, "")
	if lockedOut {
		out.Warning = "no admin token is left; `tacit token create NAME --admin` on the server makes one"
	}
	return out, err
}

type revokeGrantRequest struct {
	AgentID   string `json:"agentId"`
	Namespace string `json:"namespace" jsonschema:"a project's name, or * for all"`
}

type zekraGrant struct {
	revokeGrantRequest
	CanRead  *bool `json:"canRead,omitempty" jsonschema:"true by default"`
	CanWrite *bool `json:"canWrite,omitempty"`
}

func (s *Server) zekraGrant(ctx context.Context, c *call, in zekraGrant) (zekraGrant, error) {
	grant, err := s.access.Grant(ctx, c.Principal, store.Grant{
		Name: in.AgentID, Project: in.Namespace, Read: in.CanRead == nil || *in.CanRead, Write: in.CanWrite != nil && *in.CanWrite,
	})
	return zekraGrant{revokeGrantRequest{AgentID: grant.Name, Namespace: grant.Project}, &grant.Read, &grant.Write}, err
}

func (s *Server) zekraRevokeGrant(ctx context.Context, c *call, in revokeGrantRequest) (revokedResponse, error) {
	return revokedResponse{Revoked: true}, s.access.RevokeGrant(ctx, c.Principal, in.AgentID, in.Namespace)
}
