package server

import (
	"cmp"
	"context"
	"errors"
	"slices"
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
	Warning   string    `json:"warning,omitempty" jsonschema:"names the grants that the token inherits"`
}

func (s *Server) zekraCreateToken(ctx context.Context, c *call, in tokenRequest) (tokenResponse, error) {
	request := access.TokenRequest{Name: in.AgentID, Label: in.Label, Admin: in.IsAdmin}
	holder, err := s.access.Holder(ctx, c.Principal, request.Name)
	if err != nil {
		return tokenResponse{}, err
	}
	token, secret, err := s.access.CreateToken(ctx, c.Principal, request)
	return tokenResponse{
		Token: secret, ID: token.ID, AgentID: token.Name, Label: token.Label, IsAdmin: token.Admin, CreatedAt: token.CreatedAt,
		Warning: grantsWarning("the token has the grants that its name had already", holder.SideEffects(request).Inherited),
	}, err
}

// grantsWarning tells of grants that a request did not name. They outlive a name's tokens, as in Zekra, so that a script can replace one.
func grantsWarning(what string, grants []store.Grant) string {
	if len(grants) == 0 {
		return ""
	}
	return what + ": " + access.Describe(false, grants) + "; /api/brain/grant/revoke removes one"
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
	revoked, err := s.access.RevokeToken(ctx, c.Principal, in.Token)
	if errors.Is(err, store.ErrNotFound) {
		err = cmp.Or(required("token", in.Token), err)
	}
	if err != nil {
		return out, err
	}
	holder, err := s.access.Holder(ctx, c.Principal, revoked[0].Name)
	if err != nil {
		return out, err
	}
	if len(holder.Members()) == 0 {
		out.Warning = grantsWarning("the name's next token gets the grants that it still has", holder.Grants)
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

type grantResponse struct {
	zekraGrant
	Warning string `json:"warning,omitempty" jsonschema:"names the other grants, if the name has had a token revoked"`
}

func (s *Server) zekraGrant(ctx context.Context, c *call, in zekraGrant) (grantResponse, error) {
	grant, err := s.access.Grant(ctx, c.Principal, store.Grant{
		Name: in.AgentID, Project: in.Namespace, Read: in.CanRead == nil || *in.CanRead, Write: in.CanWrite != nil && *in.CanWrite,
	})
	if err != nil {
		return grantResponse{}, err
	}
	out := grantResponse{zekraGrant: zekraGrant{revokeGrantRequest{AgentID: grant.Name, Namespace: grant.Project}, &grant.Read, &grant.Write}}
	holder, err := s.access.Holder(ctx, c.Principal, grant.Name)
	if slices.ContainsFunc(holder.Tokens, store.Token.Revoked) {
		others := slices.DeleteFunc(holder.Grants, func(g store.Grant) bool { return g.ProjectID == grant.ProjectID })
		out.Warning = grantsWarning("the name also has these grants, perhaps from a token that was revoked", others)
	}
	return out, err
}

func (s *Server) zekraRevokeGrant(ctx context.Context, c *call, in revokeGrantRequest) (revokedResponse, error) {
	return revokedResponse{Revoked: true}, s.access.RevokeGrant(ctx, c.Principal, in.AgentID, in.Namespace)
}
