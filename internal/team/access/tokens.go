package access

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/privacy"
	"github.com/tacit/tacit/internal/store"
)

// TokenPrefix opens every token, so that scanners and the privacy step know one.
const TokenPrefix = "tacit_"

// hashToken needs no salt or stretching: a token is 192 random bits.
func hashToken(secret string) string {
	sum := sha256.Sum256([]byte(secret))
	return hex.EncodeToString(sum[:])
}

func randomHex(bytes int) string {
	random := make([]byte, bytes)
	_, _ = rand.Read(random) // documented never to fail
	return hex.EncodeToString(random)
}

// Authenticate returns the principal of a token, or [ErrUnauthenticated].
func (s *Service) Authenticate(ctx context.Context, secret string) (Principal, error) {
	hash := hashToken(secret)
	if s.SharedKey != "" && subtle.ConstantTimeCompare([]byte(hash), []byte(hashToken(s.SharedKey))) == 1 {
		return Principal{OrgID: memory.LocalOrg, Name: "api-key", Admin: true}, nil
	}
	if !strings.HasPrefix(secret, TokenPrefix) {
		return Principal{}, ErrUnauthenticated
	}
	token, grants, err := s.Store.TokenByHash(ctx, hash)
	if errors.Is(err, store.ErrNotFound) {
		err = ErrUnauthenticated
	}
	if token.Revoked() {
		err = RevokedError{}
	}
	if err != nil {
		return Principal{}, err
	}
	return Principal{OrgID: token.OrgID, Name: token.Name, TokenID: token.ID, Admin: token.Admin, Grants: grants}, nil
}

// A TokenRequest describes a token to create.
type TokenRequest struct {
	Name   string
	Label  string
	Admin  bool
	Grants []store.Grant // only their Project, Read and Write count
	// Once, if set, names the request: made again, it is [ErrRepeated].
	Once string
}

const idDigits = 12

func (r TokenRequest) tokenID() string {
	if r.Once == "" {
		return randomHex(idDigits / 2)
	}
	return hashToken(r.Once)[:idDigits]
}

// Created reports whether a request has made one of the name's tokens.
func (h Holder) Created(request TokenRequest) bool {
	id := request.tokenID()
	return slices.ContainsFunc(h.Tokens, func(t store.Token) bool { return t.ID == id })
}

// CreateToken makes a token in an admin's organisation. Its secret cannot be had again.
func (s *Service) CreateToken(ctx context.Context, p Principal, request TokenRequest) (token store.Token, secret string, err error) {
	if err := requireAdmin(p); err != nil {
		return token, "", err
	}
	err = s.Store.Write(ctx, func(tx *store.Tx) (err error) {
		token, secret, err = createToken(ctx, tx, p.OrgID, request)
		return err
	})
	return token, secret, err
}

func createToken(ctx context.Context, tx *store.Tx, orgID int64, request TokenRequest) (store.Token, string, error) {
	name, err := CheckName("token's name", request.Name)
	if err != nil {
		return store.Token{}, "", err
	}
	if err := tx.Lock(ctx, tokensLock); err != nil {
		return store.Token{}, "", err
	}
	h, err := holder(ctx, tx.Reader, orgID, name)
	if err != nil {
		return store.Token{}, "", err
	}
	if h.Created(request) {
		return store.Token{}, "", ErrRepeated
	}
	if err := settleLeftOver(ctx, tx, orgID, h, request); err != nil {
		return store.Token{}, "", err
	}
	for _, grant := range request.Grants {
		grant.Name = name
		if _, err := putGrant(ctx, tx, orgID, grant); err != nil {
			return store.Token{}, "", err
		}
	}
	token := store.Token{
		ID: request.tokenID(), OrgID: orgID, Name: name, Label: privacy.Mask(request.Label), Admin: request.Admin,
		CreatedAt: time.Now().UTC().Truncate(time.Microsecond),
	}
	secret := TokenPrefix + randomHex(24)
	return token, secret, tx.AddToken(ctx, token, hashToken(secret))
}

// tokensLock orders the creating and revoking of tokens, each of which depends on a name's other tokens.
const tokensLock = "tokens"

// settleLeftOver removes the grants that outlived a name's last token, if the next one is given grants of its own.
// One that is given none replaces the last, and gets them anew.
func settleLeftOver(ctx context.Context, tx *store.Tx, orgID int64, h Holder, request TokenRequest) error {
	if request.Admin {
		return nil
	}
	for _, grant := range h.leftOver() {
		err := tx.DeleteGrant(ctx, orgID, h.Name, grant.ProjectID)
		if err == nil && len(request.Grants) == 0 {
			err = tx.PutGrant(ctx, orgID, grant)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// FirstToken creates an admin token for the first organisation if it has never had one, and
// otherwise returns "". Of replicas that start together, one gets it.
func (s *Service) FirstToken(ctx context.Context) (secret string, err error) {
	err = s.Store.Write(ctx, func(tx *store.Tx) error {
		secret = ""
		if err := tx.Lock(ctx, tokensLock); err != nil {
			return err
		}
		tokens, err := tx.Tokens(ctx, memory.LocalOrg)
		if err != nil || slices.ContainsFunc(tokens, func(t store.Token) bool { return t.Admin }) {
			return err
		}
		_, secret, err = createToken(ctx, tx, memory.LocalOrg, TokenRequest{Name: "admin", Label: "first start", Admin: true})
		return err
	})
	return secret, err
}

// A TokenInfo is a token with the grants of its name.
type TokenInfo struct {
	store.Token
	Grants []store.Grant `json:"grants"`
}

// Tokens lists the tokens of an admin's organisation, the revoked ones included.
func (s *Service) Tokens(ctx context.Context, p Principal) ([]TokenInfo, error) {
	grants, err := s.Grants(ctx, p)
	if err != nil {
		return nil, err
	}
	byName := map[string][]store.Grant{}
	for _, grant := range grants {
		byName[grant.Name] = append(byName[grant.Name], grant)
	}
	tokens, err := s.Store.Tokens(ctx, p.OrgID)
	infos := make([]TokenInfo, len(tokens))
	for i, token := range tokens {
		infos[i] = TokenInfo{Token: token, Grants: []store.Grant{}}
		if !token.Revoked() {
			infos[i].Grants = append(infos[i].Grants, byName[token.Name]...)
		}
	}
	return infos, err
}

// RevokeToken withdraws the token with this id or secret. Given a name instead, it withdraws
// all tokens of that name and its grants, which a later holder of the name must not inherit.
func (s *Service) RevokeToken(ctx context.Context, p Principal, which string) (revoked []store.Token, err error) {
	if err := requireAdmin(p); err != nil {
		return nil, err
	}
	err = s.Store.Write(ctx, func(tx *store.Tx) error {
		id := which
		if token, _, err := tx.TokenByHash(ctx, hashToken(which)); err == nil {
			id = token.ID
		} else if !errors.Is(err, store.ErrNotFound) {
			return err
		}
		tokens, err := tx.Tokens(ctx, p.OrgID)
		if err != nil {
			return err
		}
		revoked = slices.DeleteFunc(tokens, func(t store.Token) bool { return t.ID != id && t.Name != which })
		if len(revoked) == 0 {
			return fmt.Errorf("token: %w", store.ErrNotFound)
		}
		for _, token := range revoked {
			if err := tx.RevokeToken(ctx, token.ID, time.Now()); err != nil {
				return err
			}
		}
		return tx.DeleteGrants(ctx, p.OrgID, which)
	})
	return revoked, err
}

// RevokeWithGrants revokes the token with this id. If it was the last of its name that had a use for grants, those go too, and it returns them.
func (s *Service) RevokeWithGrants(ctx context.Context, p Principal, id string) (dropped []store.Grant, err error) {
	if err := requireAdmin(p); err != nil {
		return nil, err
	}
	err = s.Store.Write(ctx, func(tx *store.Tx) error {
		dropped = nil
		if err := tx.Lock(ctx, tokensLock); err != nil {
			return err
		}
		tokens, err := tx.Tokens(ctx, p.OrgID)
		if err != nil {
			return err
		}
		i := slices.IndexFunc(tokens, func(t store.Token) bool { return t.ID == id })
		if i < 0 {
			return fmt.Errorf("token: %w", store.ErrNotFound)
		}
		if err := tx.RevokeToken(ctx, id, time.Now()); err != nil {
			return err
		}
		h, err := holder(ctx, tx.Reader, p.OrgID, tokens[i].Name)
		if err != nil || len(h.Members()) > 0 {
			return err
		}
		dropped = h.Grants
		return tx.DeleteGrants(ctx, p.OrgID, h.Name)
	})
	return dropped, err
}
