package web

import (
	"net/http"

	"github.com/tacit/tacit/internal/privacy"
	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/internal/team/access"
)

const shownReveals = 20

type vaultPage struct {
	Sealed   bool
	Secrets  []access.SecretInfo
	Reveals  []store.Reveal
	Revealed privacy.Secret

	Typed   privacy.Secret // what the form held, if it was refused
	Problem string
}

func (d *Dashboard) secrets(v *visit) error {
	if v.Project.ID == 0 && len(v.Projects) == 1 {
		v.Project = v.Projects[0]
	}
	return d.showVault(v, http.StatusOK, vaultPage{})
}

func (d *Dashboard) showVault(v *visit, status int, page vaultPage) (err error) {
	page.Sealed = d.vault.Check(v.ctx) != nil
	if v.Project.ID != 0 {
		page.Secrets, err = d.vault.List(v.ctx, v.Who, v.Project)
	}
	if err == nil && v.CanWrite(v.Project.ID) {
		page.Reveals, err = d.vault.Reveals(v.ctx, v.Who, v.Project, shownReveals)
	}
	if err != nil {
		return err
	}
	return v.render(status, "vault", "Vault", page)
}

func (d *Dashboard) revealSecret(v *visit) error {
	value, err := d.vault.Reveal(v.ctx, v.Who, v.Project, v.Field("name"))
	if err != nil {
		return err
	}
	return d.showVault(v, http.StatusOK, vaultPage{Revealed: privacy.Secret{Name: v.Field("name"), Value: value}})
}

func (d *Dashboard) putSecret(v *visit) error {
	secret := privacy.Secret{Name: v.Field("name"), Value: v.text("value")}
	err := d.vault.Put(v.ctx, v.Who, v.Project, secret)
	if statusOf(err) == http.StatusBadRequest {
		return d.showVault(v, http.StatusBadRequest, vaultPage{Typed: secret, Problem: err.Error()})
	}
	if err != nil {
		return err
	}
	return v.done("The secret is stored.", v.Link("/admin/vault"))
}

func (d *Dashboard) deleteSecret(v *visit) error {
	if err := d.vault.Delete(v.ctx, v.Who, v.Project, v.Field("name")); err != nil {
		return err
	}
	return v.done("The secret is deleted.", v.Link("/admin/vault"))
}
