package access

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/store"
)

// A Holder is a name with its tokens and the grants that they share.
type Holder struct {
	Name   string
	Tokens []store.Token // oldest first, the revoked ones included
	Grants []store.Grant
}

// Live returns the tokens that have not been revoked.
func (h Holder) Live() []store.Token {
	return slices.DeleteFunc(slices.Clone(h.Tokens), store.Token.Revoked)
}

// Members returns the live tokens to which the grants matter: those that are not an admin's.
func (h Holder) Members() []store.Token {
	return slices.DeleteFunc(h.Live(), func(t store.Token) bool { return t.Admin })
}

// Holders lists the names in an admin's organisation that have a token or a grant.
func (s *Service) Holders(ctx context.Context, p Principal) ([]Holder, error) {
	if err := requireAdmin(p); err != nil {
		return nil, err
	}
	byName, err := holders(ctx, s.Store.Reader, p.OrgID)
	return slices.SortedFunc(maps.Values(byName), func(a, b Holder) int { return cmp.Compare(a.Name, b.Name) }), err
}

// Holder returns what a name has in an admin's organisation, which may be nothing.
func (s *Service) Holder(ctx context.Context, p Principal, name string) (Holder, error) {
	if err := requireAdmin(p); err != nil {
		return Holder{}, err
	}
	name, err := CheckName("token's name", name)
	if err != nil {
		return Holder{}, err
	}
	return holder(ctx, s.Store.Reader, p.OrgID, name)
}

func holder(ctx context.Context, r store.Reader, orgID int64, name string) (Holder, error) {
	byName, err := holders(ctx, r, orgID)
	h := byName[name]
	h.Name = name
	return h, err
}

func holders(ctx context.Context, r store.Reader, orgID int64) (map[string]Holder, error) {
	tokens, err := r.Tokens(ctx, orgID)
	if err != nil {
		return nil, err
	}
	grants, err := r.Grants(ctx, orgID)
	byName := map[string]Holder{}
	for _, token := range tokens {
		byName[token.Name] = Holder{Name: token.Name, Tokens: append(byName[token.Name].Tokens, token)}
	}
	for _, grant := range grants {
		h := byName[grant.Name]
		h.Name, h.Grants = grant.Name, append(h.Grants, grant)
		byName[grant.Name] = h
	}
	return byName, err
}

// leftOver returns the grants that outlived the name's last token.
func (h Holder) leftOver() []store.Grant {
	if len(h.Members()) > 0 {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(h.Grants), func(g store.Grant) bool {
		return !slices.ContainsFunc(h.Tokens, func(t store.Token) bool { return t.Revoked() && !t.RevokedAt.Before(g.WriteSince) })
	})
}

// SideEffects are what creating a token would do beyond what its request says.
type SideEffects struct {
	Changed   []store.Grant // what the name's other tokens would get in place of what they have
	Inherited []store.Grant // what the token would get that was not asked for
	Dropped   []store.Grant // what outlived the name's last token, and goes because other grants were asked for
}

// SideEffects says what follows for a request from tokens of one name sharing their grants.
func (h Holder) SideEffects(request TokenRequest) SideEffects {
	var effects SideEffects
	asked := map[string]store.Grant{}
	for _, grant := range request.Grants {
		if name, err := ProjectName(grant.Project); err == nil {
			grant.Project = name
		}
		asked[grant.Project] = grant
	}
	for _, project := range slices.Sorted(maps.Keys(asked)) {
		grant := asked[project]
		same := func(g store.Grant) bool {
			return g.Project == project && g.Read == grant.Read && g.Write == grant.Write
		}
		if len(h.Members()) > 0 && !slices.ContainsFunc(h.Grants, same) {
			effects.Changed = append(effects.Changed, grant)
		}
	}
	for _, grant := range h.Grants {
		_, replaced := asked[grant.Project]
		switch {
		case request.Admin || replaced:
		case len(asked) > 0 && slices.Contains(h.leftOver(), grant):
			effects.Dropped = append(effects.Dropped, grant)
		default:
			effects.Inherited = append(effects.Inherited, grant)
		}
	}
	return effects
}

// LocksOut reports whether nobody could administer an admin's organisation once the token with this id was revoked.
// With no id it reports whether that is so already.
func (s *Service) LocksOut(ctx context.Context, p Principal, id string) (bool, error) {
	if err := requireAdmin(p); err != nil {
		return false, err
	}
	if s.SharedKey != "" && p.OrgID == memory.LocalOrg {
		return false, nil
	}
	tokens, err := s.Store.Tokens(ctx, p.OrgID)
	admins := slices.DeleteFunc(tokens, func(t store.Token) bool { return !t.Admin || t.Revoked() })
	return len(admins) == 0 && id == "" || len(admins) == 1 && admins[0].ID == id, err
}
