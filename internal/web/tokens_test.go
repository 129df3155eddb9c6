package web_test

import (
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/privacy"
	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/internal/store/storetest"
	"github.com/tacit/tacit/internal/team/access"
	"github.com/tacit/tacit/internal/web"
)

const shownToken = `class="secret">([^<]*)`

func writes(project string) store.Grant {
	return store.Grant{Project: project, Read: true, Write: true}
}

func (s *site) principal(token string) access.Principal {
	s.Helper()
	p, err := s.access.Authenticate(s.Context(), token)
	s.must(err)
	return p
}

func (s *site) tokensOf(name string) []store.Token {
	holder, err := s.access.Holder(s.Context(), access.Owner(memory.LocalOrg), name)
	s.must(err)
	return holder.Live()
}

// confirm sends a form, expects a question with these words, and answers yes.
func (v *visitor) confirm(path, asked string, fields ...string) answer {
	v.Helper()
	yes := v.post(path, fields...).is(http.StatusConflict).shows(asked).find(`name="confirmed" value="([^"]*)`)
	return v.post(path, append(fields, "confirmed", yes)...)
}

func TestNoGrantOutlivesItsTokensUnseen(t *testing.T) {
	onBoth(t, func(t *testing.T, s *site) {
		admin, payroll := s.admin(), storetest.Project(t, s.store, "payroll")
		storetest.Project(t, s.store, "shop")
		formerly := func(name string) string {
			return s.principal(s.token(memory.LocalOrg, access.TokenRequest{Name: name, Grants: []store.Grant{writes("payroll")}})).TokenID
		}
		admin.post("/admin/tokens/revoke", "id", formerly("ann")).follow().shows("grants are removed too").hides("payroll: read")
		// The API keeps a name's grants, as Zekra does, for the token that replaces the revoked one.
		_, err := s.access.RevokeToken(t.Context(), access.Owner(memory.LocalOrg), formerly("bob"))
		s.must(err)
		admin.get("/admin").shows("no token yet", "payroll: read, write")
		for _, name := range []string{"ann", "bob"} {
			token := admin.post("/admin/tokens", "name", name, "on", "shop", "rights", "read").find(shownToken)
			if p := s.principal(token); p.CanRead(payroll) || len(p.Grants) != 1 {
				t.Errorf("the new token of %s has %+v", name, p.Grants)
			}
		}
	})
}

func TestANewTokenChangesNoOtherUnasked(t *testing.T) {
	onBoth(t, func(t *testing.T, s *site) {
		admin := s.admin()
		first := s.token(memory.LocalOrg, access.TokenRequest{Name: "ann", Grants: []store.Grant{{Project: "shop", Read: true}}})
		shop := storetest.Project(t, s.store, "shop")
		admin.post("/admin/tokens", "name", "ann", "on", "Shop", "rights", "read").is(http.StatusOK).find(shownToken)

		wider := []string{"name", "ann", "on", "shop", "rights", "both"}
		admin.post("/admin/tokens", wider...).is(http.StatusConflict).hides("tacit_")
		if s.principal(first).CanWrite(shop) || len(s.tokensOf("ann")) != 2 {
			t.Fatal("the question changed something")
		}
		admin.confirm("/admin/tokens", "All of them would get read and write on shop", wider...).find(shownToken)
		if !s.principal(first).CanWrite(shop) {
			t.Error("the confirmed grant is missing")
		}
		storetest.Project(t, s.store, "blog")
		admin.post("/admin/tokens", "name", "ann", "on", "blog", "rights", "read").shows("would also get what the name ann has: read and write on shop")
	})
}

func TestReloadingMakesNoSecondToken(t *testing.T) {
	onBoth(t, func(t *testing.T, s *site) {
		admin := s.admin()
		form := func() []string {
			return []string{"name", "ann", "on", "*", "rights", "read", "once", admin.get("/admin").find(`name="once" value="([^"]*)`)}
		}
		sent := form()
		token := admin.post("/admin/tokens", sent...).find(shownToken)
		admin.post("/admin/tokens", sent...).is(http.StatusOK).shows("already made its token").hides(token)
		admin.post("/admin/tokens", form()...).find(shownToken)
		if n := len(s.tokensOf("ann")); n != 2 {
			t.Errorf("two forms made %d tokens", n)
		}
	})
}

func TestTheLastAdminIsWarned(t *testing.T) {
	s := newSite(t, storetest.SQLite(t))
	admin := s.admin()
	spare := s.principal(s.token(memory.LocalOrg, access.TokenRequest{Name: "spare", Admin: true}))
	admin.post("/admin/tokens/revoke", "id", spare.TokenID).follow().shows("Revoked.")
	admin.confirm("/admin/tokens/revoke", "This is the last admin token", "id", s.tokensOf("admin")[0].ID).is(http.StatusSeeOther)
	admin.get("/admin").follow().shows("Your token has been revoked", "Ask an admin")
}

func TestMistypedInputStaysInItsForm(t *testing.T) {
	onBoth(t, func(t *testing.T, s *site) {
		admin := s.admin()
		s.put("shop", memory.Memory{Content: "We deploy on Tuesdays."})
		s.member("ann")
		before := s.state("shop")
		admin.post("/admin/grants", "name", "anm", "on", "shop", "rights", "read").is(http.StatusBadRequest).
			shows(`No token is named "anm"`).find(`(?s)value="(anm)" list="names".*value="read" selected`)
		admin.post("/admin/tokens", "name", " ", "label", "laptop", "rights", "admin").is(http.StatusBadRequest).
			shows("name is empty").find(`name="label" value="(laptop)"`)
		admin.post("/admin/thresholds", thresholds("1001")...).is(http.StatusBadRequest).shows("0 to 1000").find(`value="(1001)"`)
		admin.post("/admin/vault?project=shop", "name", " ", "value", "typed value").is(http.StatusBadRequest).shows("name is empty", "typed value")
		admin.post("/admin/projects/remove", "on", "shop").is(http.StatusBadRequest)
		if s.state("shop") != before {
			t.Error("something changed")
		}

		for _, undo := range []string{"/admin/projects/remove", "/admin/grants/revoke"} {
			admin.confirm("/admin/grants", `There is no project "shpo"`, "name", "ann", "on", "shpo", "rights", "read").follow().shows("shpo: read")
			admin.post(undo, "name", "ann", "on", "shpo").follow().hides("shpo")
		}
	})
}

func TestAnEditOverwritesNoSecret(t *testing.T) {
	onBoth(t, func(t *testing.T, s *site) {
		id := s.put("shop", memory.Memory{Content: "The database wants [secret:DB_PASSWORD]."})[0]
		ann, bob := s.member("ann", writes("shop")), s.member("bob", writes("shop"))
		reveal := func(name string) string {
			return ann.post("/admin/vault/reveal?project=shop", "name", name).find(`(?s)<pre class="secret">\n(.*?)</pre>`)
		}
		ann.post("/admin/vault?project=shop", "name", "DB_PASSWORD", "value", "vK8pelican42Qz").follow().shows("by ann")
		bob.post("/memories/"+id+"/edit", bob.editing(id, "content", s.memory(id).Content+" Staging has DB_PASSWORD=hT7vq2Lx9RmZ")...).follow()
		_, added, _ := strings.Cut(s.memory(id).Content, "The database wants [secret:DB_PASSWORD]. Staging has DB_PASSWORD=[secret:")
		if reveal("DB_PASSWORD") != "vK8pelican42Qz" || reveal(strings.TrimSuffix(added, "]")) != "hT7vq2Lx9RmZ" {
			t.Errorf("the vault does not hold both; the memory says %q", s.memory(id).Content)
		}

		bob.post("/admin/vault?project=shop", "name", "DB_PASSWORD", "value", "\r\nsecond line").follow().hides("by ann")
		if got := reveal("DB_PASSWORD"); got != "\nsecond line" {
			t.Errorf("a browser would show %q", got)
		}
	})
}

func TestOnlyAdminsSeeTheServersPaths(t *testing.T) {
	s := newSite(t, storetest.SQLite(t))
	s.must(s.vault.Put(t.Context(), access.Owner(memory.LocalOrg), storetest.Project(t, s.store, "shop"), privacy.Secret{Name: "smtp", Value: "value"}))
	s.shared = web.NewShared(s.access, access.OpenVault(t.Context(), s.store, filepath.Join(s.dir, "lost.key")), web.Options{})
	s.admin().post("/admin/vault/reveal?project=shop", "name", "smtp").is(http.StatusServiceUnavailable).shows("lost.key")
	s.member("ann", writes("shop")).post("/admin/vault/reveal?project=shop", "name", "smtp").
		is(http.StatusServiceUnavailable).shows("The vault is unavailable").hides("lost.key")
}

func TestForgettingSaysWhoLosesWhat(t *testing.T) {
	s := newSite(t, storetest.SQLite(t))
	ids := s.put("shop", memory.Memory{Content: "One.", Author: "ann"}, memory.Memory{Content: "Two.", Author: "ann via bob"})
	link := store.Link{Remote: "team", ProjectID: storetest.Project(t, s.store, "shop").ID}
	ask := func() answer {
		storetest.Write(t, s.store, func(tx *store.Tx) error {
			for _, id := range ids {
				s.must(tx.PutCopy(t.Context(), store.Copy{Remote: "team", MemoryID: id, Shared: true}))
			}
			return tx.PutLink(t.Context(), link)
		})
		return s.owner().post("/memories/selected", "do", "ask", "id", ids[0], "id", ids[1])
	}
	ask().shows("for everybody", "2 by ann")
	link.ReadOnly = true
	ask().shows("Only your copy").hides("everybody", "every copy")
}
