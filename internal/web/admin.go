package web

import (
	"net/http"
	"strconv"
	"strings"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/internal/team/access"
)

type tokensPage struct {
	Tokens  []access.TokenInfo
	Created string // the secret of the token just made
}

func (d *Dashboard) tokens(v *visit) error {
	if !v.Who.Admin {
		return v.redirect(v.Link("/admin/vault"))
	}
	return d.showTokens(v, "")
}

func (d *Dashboard) showTokens(v *visit, created string) error {
	tokens, err := d.access.Tokens(v.ctx, v.Who)
	if err != nil {
		return err
	}
	return v.render(http.StatusOK, "tokens", "Tokens", tokensPage{tokens, created})
}

func grantOf(v *visit) store.Grant {
	rights := v.Field("rights")
	return store.Grant{
		Name: v.Field("name"), Project: strings.TrimSpace(v.Field("on")),
		Read: rights == "read" || rights == "both", Write: rights == "write" || rights == "both",
	}
}

// createToken answers with the page itself: a redirect would have to carry the secret.
func (d *Dashboard) createToken(v *visit) error {
	request := access.TokenRequest{Name: v.Field("name"), Label: v.Field("label"), Admin: v.Field("rights") == "admin"}
	if grant := grantOf(v); grant.Project != "" && !request.Admin {
		request.Grants = []store.Grant{grant}
	}
	_, secret, err := d.access.CreateToken(v.ctx, v.Who, request)
	if err != nil {
		return err
	}
	return d.showTokens(v, secret)
}

func (d *Dashboard) revokeToken(v *visit) error {
	if _, err := d.access.RevokeToken(v.ctx, v.Who, v.Field("id")); err != nil {
		return err
	}
	return v.done("Revoked. It stops working now, on every replica.", v.Link("/admin"))
}

func (d *Dashboard) grant(v *visit) error {
	if _, err := d.access.Grant(v.ctx, v.Who, grantOf(v)); err != nil {
		return err
	}
	return v.done("Granted.", v.Link("/admin"))
}

func (d *Dashboard) revokeGrant(v *visit) error {
	if err := d.access.RevokeGrant(v.ctx, v.Who, v.Field("name"), v.Field("on")); err != nil {
		return err
	}
	return v.done("The grant is removed.", v.Link("/admin"))
}

func (d *Dashboard) thresholds(v *visit) error {
	thresholds, err := d.access.Thresholds(v.ctx, v.Who)
	if err != nil {
		return err
	}
	return v.render(http.StatusOK, "thresholds", "Promotion thresholds", thresholds)
}

func (d *Dashboard) setThresholds(v *visit) (err error) {
	var t memory.Thresholds
	for name, value := range map[string]*int{
		"maxPerSession": &t.MaxPerSession, "iterativeEdits": &t.IterativeEdits,
		"recurringError": &t.RecurringError, "testFixEdits": &t.TestFixEdits,
	} {
		if *value, err = strconv.Atoi(strings.TrimSpace(v.Field(name))); err != nil {
			return memory.InvalidError("the threshold " + name + " must be a whole number")
		}
	}
	if err := d.access.SetThresholds(v.ctx, v.Who, t); err != nil {
		return err
	}
	return v.done("Saved. Members get the new thresholds when they next sync.", v.Link("/admin/thresholds"))
}
