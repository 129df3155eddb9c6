package web

import (
	"crypto/rand"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/internal/team/access"
	"github.com/tacit/tacit/internal/text"
)

type tokensPage struct {
	Holders []access.Holder
	Unused  []memory.Project
	Once    string // tells one sending of the form for a new token from the next

	Created  string // the secret of the token just made
	Repeated bool   // the form that made one has been sent again
	Question *question

	NewToken, Grant grantForm
}

// A grantForm is one of the page's two forms, as it was typed.
type grantForm struct{ Name, Label, Project, Rights, Problem string }

// A question holds a request back until the admin has read what else it would do.
type question struct {
	Warnings []string
	Button   string
	Answer   string // sent along as "confirmed"; it stands for these very warnings
	Fields   []hiddenField
}

type hiddenField struct{ Name, Value string }

// ask returns the question about some warnings, or nil if there are none or the admin has confirmed them.
func (v *visit) ask(warnings []string, button string) *question {
	q := question{Warnings: warnings, Button: button, Answer: memory.DeriveID(warnings...)}
	if len(warnings) == 0 || v.Field("confirmed") == q.Answer {
		return nil
	}
	for _, name := range slices.Sorted(maps.Keys(v.r.PostForm)) {
		if name != "confirmed" {
			q.Fields = append(q.Fields, hiddenField{name, v.r.PostForm.Get(name)})
		}
	}
	return &q
}

func (d *Dashboard) tokens(v *visit) error {
	if !v.Who.Admin {
		return v.redirect(v.Link("/admin/vault"))
	}
	return d.showTokens(v, http.StatusOK, tokensPage{})
}

func (d *Dashboard) showTokens(v *visit, status int, page tokensPage) (err error) {
	page.Holders, err = d.access.Holders(v.ctx, v.Who)
	if err != nil {
		return err
	}
	page.Unused, err = d.store.UnusedProjects(v.ctx, v.Who.OrgID)
	if err != nil {
		return err
	}
	page.Once = rand.Text()
	for _, form := range []*grantForm{&page.NewToken, &page.Grant} {
		if *form == (grantForm{}) {
			form.Project = v.Project.Name
		}
	}
	return v.render(status, "tokens", "Tokens", page)
}

func (v *visit) grantForm() grantForm {
	return grantForm{Name: v.Field("name"), Label: v.Field("label"), Project: strings.TrimSpace(v.Field("on")), Rights: v.Field("rights")}
}

// grant returns the form's grant, and a warning if it would create its project.
func (f grantForm) grant(v *visit) (grant store.Grant, warnings []string, err error) {
	grant = store.Grant{Name: f.Name, Project: f.Project, Read: f.Rights == "read" || f.Rights == "both", Write: f.Rights == "write" || f.Rights == "both"}
	if !grant.Read && !grant.Write {
		return grant, nil, memory.InvalidError("choose what access to give")
	}
	if grant.Project == store.EveryProject {
		return grant, nil, nil
	}
	grant.Project, err = access.ProjectName(grant.Project)
	if err == nil && !slices.ContainsFunc(v.Projects, func(p memory.Project) bool { return p.Name == grant.Project }) {
		warnings = []string{fmt.Sprintf("There is no project %q. Going on creates it, empty.", grant.Project)}
	}
	return grant, warnings, err
}

// createToken answers with the page itself: a redirect would have to carry the secret.
func (d *Dashboard) createToken(v *visit) error {
	page := tokensPage{NewToken: v.grantForm()}
	request, warnings, err := d.tokenRequest(v, page.NewToken)
	page.Question = v.ask(warnings, "Create the token")
	if err == nil && page.Question != nil {
		return d.showTokens(v, http.StatusConflict, page)
	}
	var secret string
	if err == nil {
		_, secret, err = d.access.CreateToken(v.ctx, v.Who, request)
	}
	switch {
	case errors.Is(err, access.ErrRepeated):
		return d.showTokens(v, http.StatusOK, tokensPage{Repeated: true})
	case statusOf(err) == http.StatusBadRequest:
		page.NewToken.Problem, page.Question = err.Error(), nil
		return d.showTokens(v, http.StatusBadRequest, page)
	case err != nil:
		return err
	}
	return d.showTokens(v, http.StatusOK, tokensPage{Created: secret})
}

// tokenRequest reads the form, and warns of what the request would do that the form does not say.
func (d *Dashboard) tokenRequest(v *visit, form grantForm) (request access.TokenRequest, warnings []string, err error) {
	holder, err := d.access.Holder(v.ctx, v.Who, form.Name)
	if err != nil {
		return request, nil, err
	}
	request = access.TokenRequest{
		Name: holder.Name, Label: form.Label, Admin: form.Rights == "admin",
		Once: memory.DeriveID(cookieValue(v.r, cookieName(v.r, "session")), v.Field("once"), fmt.Sprintf("%q", form)),
	}
	if holder.Created(request) {
		return request, nil, access.ErrRepeated
	}
	if form.Project != "" && !request.Admin {
		request.Grants = make([]store.Grant, 1)
		request.Grants[0], warnings, err = form.grant(v)
	}
	effects := holder.SideEffects(request)
	if len(effects.Changed) > 0 {
		warnings = append(warnings, fmt.Sprintf("%s already has %s, and tokens of one name share their grants. All of them would get %s.",
			holder.Name, text.Count(len(holder.Members()), "token", "tokens"), grantsInWords(effects.Changed)))
	}
	if len(effects.Inherited) > 0 {
		warnings = append(warnings, fmt.Sprintf("The new token would also get what the name %s has: %s. Another name starts with nothing.",
			holder.Name, grantsInWords(effects.Inherited)))
	}
	return request, warnings, err
}

func grantsInWords(grants []store.Grant) string {
	parts := make([]string, len(grants))
	for i, g := range grants {
		rights := map[[2]bool]string{{true, true}: "read and write", {true, false}: "only read", {false, true}: "only write", {}: "nothing"}
		parts[i] = rights[[2]bool{g.Read, g.Write}] + " on " + g.Project
		if g.Project == store.EveryProject {
			parts[i] = strings.TrimSuffix(parts[i], g.Project) + "all projects"
		}
	}
	return strings.Join(parts, "; ")
}

func (d *Dashboard) revokeToken(v *visit) error {
	id := v.Field("id")
	last, err := d.access.LocksOut(v.ctx, v.Who, id)
	if err != nil {
		return err
	}
	var warnings []string
	if last {
		warnings = []string{"This is the last admin token. Without it nobody can manage tokens here, until somebody runs " +
			"“tacit token create NAME --admin” on the server. Create another admin token first."}
	}
	if q := v.ask(warnings, "Revoke it anyway"); q != nil {
		return d.showTokens(v, http.StatusConflict, tokensPage{Question: q})
	}
	dropped, err := d.access.RevokeWithGrants(v.ctx, v.Who, id)
	if err != nil {
		return err
	}
	notice := "Revoked. It stops working now, on every replica."
	if len(dropped) > 0 {
		notice += " It was the last token of its name, whose grants are removed too."
	}
	return v.done(notice, v.Link("/admin"))
}

func (d *Dashboard) grant(v *visit) error {
	page := tokensPage{Grant: v.grantForm()}
	grant, warnings, err := d.grantRequest(v, page.Grant)
	page.Question = v.ask(warnings, "Create it and grant")
	if err == nil && page.Question != nil {
		return d.showTokens(v, http.StatusConflict, page)
	}
	if err == nil {
		_, err = d.access.Grant(v.ctx, v.Who, grant)
	}
	switch {
	case statusOf(err) == http.StatusBadRequest:
		page.Grant.Problem, page.Question = err.Error(), nil
		return d.showTokens(v, http.StatusBadRequest, page)
	case err != nil:
		return err
	}
	return v.done("Granted.", v.Link("/admin"))
}

func (d *Dashboard) grantRequest(v *visit, form grantForm) (store.Grant, []string, error) {
	holder, err := d.access.Holder(v.ctx, v.Who, form.Name)
	switch {
	case err != nil:
	case len(holder.Live()) == 0:
		err = memory.InvalidError(fmt.Sprintf("no token is named %q, so nothing was granted; check the name, or create its token first", holder.Name))
	case len(holder.Members()) == 0:
		err = memory.InvalidError(fmt.Sprintf("the tokens of %q are an admin's, which need no grant", holder.Name))
	default:
		return form.grant(v)
	}
	return store.Grant{}, nil, err
}

func (d *Dashboard) revokeGrant(v *visit) error {
	if err := d.access.RevokeGrant(v.ctx, v.Who, v.Field("name"), v.Field("on")); err != nil {
		return err
	}
	return v.done("The grant is removed.", v.Link("/admin"))
}

func (d *Dashboard) removeProject(v *visit) error {
	if err := d.access.RemoveUnusedProject(v.ctx, v.Who, v.Field("on")); err != nil {
		return err
	}
	return v.done("The project is removed, with its grants.", "/admin")
}
