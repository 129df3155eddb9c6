package server

import (
	"cmp"
	"context"
	"time"

	"github.com/tacit/tacit/internal/privacy"
	"github.com/tacit/tacit/internal/team/access"
)

type secretName struct {
	Namespace string `json:"namespace"`
	Name      string `json:"name"`
}

type zekraSecret struct {
	secretName
	Hint      string    `json:"hint"`
	Kind      string    `json:"kind"`
	SourceRef string    `json:"sourceRef"`
	CreatedBy string    `json:"createdBy"`
	CreatedAt time.Time `json:"createdAt"`
	UpdatedBy string    `json:"updatedBy"`
	UpdatedAt time.Time `json:"updatedAt"`
}

type secretsResponse struct {
	Secrets []zekraSecret `json:"secrets"`
}

func (s *Server) zekraSecrets(ctx context.Context, c *call, in namespaceRequest) (secretsResponse, error) {
	out := secretsResponse{Secrets: []zekraSecret{}}
	project, err := s.namespace(ctx, c, access.Read, in.Namespace)
	if err != nil {
		return out, exceptNotFound(err)
	}
	secrets, err := s.vault.List(ctx, c.Principal, project)
	for _, secret := range secrets {
		out.Secrets = append(out.Secrets, zekraSecret{
			secretName: secretName{project.Name, secret.Name}, Hint: secret.Hint, Kind: secret.Kind, SourceRef: secret.SourceRef,
			CreatedBy: secret.CreatedBy, CreatedAt: secret.CreatedAt, UpdatedBy: secret.UpdatedBy, UpdatedAt: secret.UpdatedAt,
		})
	}
	return out, err
}

type putSecretRequest struct {
	secretName
	Value string `json:"value"`
	Kind  string `json:"kind,omitempty"`
}

type putSecretResponse struct {
	secretName
	Stored bool `json:"stored"`
}

func (s *Server) zekraPutSecret(ctx context.Context, c *call, in putSecretRequest) (putSecretResponse, error) {
	if err := cmp.Or(required("namespace", in.Namespace), required("name", in.Name)); err != nil {
		return putSecretResponse{}, err
	}
	project, err := s.projectToWrite(ctx, c, in.Namespace)
	if err == nil {
		err = s.vault.Put(ctx, c.Principal, project, privacy.Secret{Name: in.Name, Kind: in.Kind, Value: in.Value})
	}
	return putSecretResponse{in.secretName, true}, err
}

type revealResponse struct {
	secretName
	Value string `json:"value"`
}

func (s *Server) zekraRevealSecret(ctx context.Context, c *call, in secretName) (revealResponse, error) {
	project, err := s.namespace(ctx, c, access.Write, in.Namespace)
	if err != nil {
		return revealResponse{}, err
	}
	value, err := s.vault.Reveal(ctx, c.Principal, project, in.Name)
	if err == nil {
		s.log.Info("revealed a secret", "org", c.OrgID, "caller", c.Name, "token", c.TokenID, "project", project.Name, "name", in.Name)
	}
	return revealResponse{in, value}, err
}

type deleteSecretResponse struct {
	secretName
	Deleted bool `json:"deleted" jsonschema:"false if there was no such secret"`
}

func (s *Server) zekraDeleteSecret(ctx context.Context, c *call, in secretName) (deleteSecretResponse, error) {
	project, err := s.namespace(ctx, c, access.Write, in.Namespace)
	if err == nil {
		err = s.vault.Delete(ctx, c.Principal, project, in.Name)
	}
	return deleteSecretResponse{in, err == nil}, exceptNotFound(err)
}
