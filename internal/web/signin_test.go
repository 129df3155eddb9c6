package web_test

import (
	"html"
	"maps"
	"net/http"
	"regexp"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/internal/store/storetest"
	"github.com/tacit/tacit/internal/team/access"
	"github.com/tacit/tacit/internal/web"
)

const sessionCookie = "tacit_session_7070"

func TestALinkSignsOneBrowserIn(t *testing.T) {
	s := newSite(t, storetest.SQLite(t))
	s.put("shop", memory.Memory{Content: "We deploy on Tuesdays."})
	v, link := s.stranger(s.local), s.local.Link("shop")
	v.get("/memories").follow().shows("Sign in from your terminal").hides("shop")
	v.get("/login?code=guess").is(http.StatusUnauthorized)
	v.send(request(http.MethodHead, link)) // a link preview must not spend it
	if to := v.get(link).location(); to != "/?project=shop" {
		t.Errorf("the link led to %q", to)
	}
	if cookie := v.cookies[sessionCookie]; !cookie.HttpOnly || cookie.SameSite != http.SameSiteLaxMode || strings.Contains(link, cookie.Value) {
		t.Errorf("the cookie is %v", cookie)
	}
	v.get(link).follow().shows("Drafts waiting")
	s.stranger(s.local).get(link).is(http.StatusUnauthorized).shows("That link no longer works")
	v.get("/admin").is(http.StatusNotFound)

	copied := &visitor{t, s.local, maps.Clone(v.cookies)}
	v.post("/logout").follow().shows("Sign in")
	copied.get("/").is(http.StatusSeeOther)
}

func TestLinksAndSignInsExpire(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newSite(t, storetest.SQLite(t))
		visitors, link := []*visitor{s.owner(), s.admin()}, s.local.Link("")
		time.Sleep(5*time.Minute + time.Second)
		s.stranger(s.local).get(link).is(http.StatusUnauthorized)
		for _, want := range []int{http.StatusOK, http.StatusSeeOther} {
			for _, v := range visitors {
				v.get("/memories").is(want)
			}
			time.Sleep(7 * 24 * time.Hour)
		}
	})
}

func TestATokenSignsInUntilItIsRevoked(t *testing.T) {
	onBoth(t, func(t *testing.T, s *site) {
		owner := access.Owner(memory.LocalOrg)
		id := s.put("shop", memory.Memory{Content: "We deploy on Tuesdays."})[0]
		token := s.token(memory.LocalOrg, access.TokenRequest{Name: "member", Grants: []store.Grant{{Project: "shop", Read: true}}})
		v := s.stranger(s.shared)
		next := v.get("/memories/" + id).follow().find(`name="next" value="([^"]*)"`)
		v.post("/login", "token", "").is(http.StatusUnauthorized)
		v.post("/login", "token", token+"x").is(http.StatusUnauthorized).shows("That token is unknown").hides(token)
		v.get("/login?code=" + token + "&token=" + token).is(http.StatusOK).hides(token)
		v.post("/login", "token", " "+token+"\r\n", "next", next).follow().shows("Tuesdays")
		cookie := v.cookies[sessionCookie]
		if _, err := s.access.Authenticate(t.Context(), cookie.Value); err == nil || !cookie.HttpOnly || cookie.SameSite != http.SameSiteLaxMode || cookie.Secure {
			t.Errorf("the cookie is %v", cookie)
		}
		replica := &visitor{t, web.NewShared(&access.Service{Store: s.store}, s.vault, web.Options{}), v.cookies}
		replica.get(next).shows("Tuesdays")

		left := s.holder(token)
		copied := &visitor{t, s.shared, maps.Clone(left.cookies)}
		left.post("/logout").is(http.StatusSeeOther)
		copied.get("/").is(http.StatusSeeOther)

		s.must(s.access.RevokeGrant(t.Context(), owner, "member", "shop"))
		v.get(next).is(http.StatusNotFound)
		v.get("/").shows("Ask an admin")
		_, err := s.access.RevokeToken(t.Context(), owner, "member")
		s.must(err)
		v.get("/").follow().shows("Your token").hides("Overview")
	})
}

// form returns the fields of the page's last form, as names and values in turn.
func (a answer) form() (fields []string) {
	body := a.Body.String()
	pattern := regexp.MustCompile(`<input type="hidden" name="(\w+)" value="([^"]*)"|<textarea name="(\w+)"[^>]*>\n([^<]*)`)
	for _, m := range pattern.FindAllStringSubmatch(body[strings.LastIndex(body, "<form"):], -1) {
		fields = append(fields, m[1]+m[3], html.UnescapeString(m[2]+m[4]))
	}
	return fields
}

func TestWhatWasTypedOutlivesTheSignIn(t *testing.T) {
	s := newSite(t, storetest.SQLite(t))
	id := s.put("shop", memory.Memory{Content: "We deploy on Tuesdays."})[0]
	path := "/memories/" + id + "/edit"
	sendLate := func(v *visitor, text string) answer {
		form := v.editing(id, "content", text)
		v.post("/logout")
		return v.post(path, form...).is(http.StatusUnauthorized).shows("Sign in again", text)
	}

	v := s.owner()
	page := sendLate(v, "We deploy on Mondays.")
	v.get(s.local.Link(""))
	v.post(page.find(`method="post" action="([^"]*)"`), page.form()...).follow().shows("Saved.", "Mondays")

	token := s.token(memory.LocalOrg, access.TokenRequest{Name: "admin", Admin: true})
	v = s.holder(token)
	page = sendLate(v, "We deploy on Fridays.")
	page = v.post("/login", append(page.form(), "token", "mistyped")...).shows("That token is unknown", "Fridays")
	form := append(page.form(), "token", token)
	v.post(v.post("/login", form...).is(http.StatusTemporaryRedirect).location(), form...).follow().shows("Saved.", "Fridays")

	// A link to the sign-in page cannot make it send anything, and a secret is not shown back.
	v = s.stranger(s.shared)
	v.post("/admin/vault?project=shop", "name", "smtp", "value", "correct horse").follow().hides("correct horse")
	page = v.get("/login?next=/memories/" + id + "/forget&content=x")
	v.post("/login", append(page.form(), "token", token)...).is(http.StatusSeeOther)
}

func TestTheCookieIsSecureBehindTLS(t *testing.T) {
	s := newSite(t, storetest.SQLite(t))
	v, r := s.stranger(s.shared), request(http.MethodPost, "/login", "token", s.token(memory.LocalOrg, access.TokenRequest{Name: "member"}))
	r.Header.Set("Origin", "https://127.0.0.1:7070")
	if v.send(r).is(http.StatusSeeOther); !v.cookies[sessionCookie].Secure {
		t.Error("it is not")
	}
}

func TestRedirectsStayOnTheSite(t *testing.T) {
	s := newSite(t, storetest.SQLite(t))
	token := s.token(memory.LocalOrg, access.TokenRequest{Name: "member"})
	for _, next := range []string{"http://127.0.0.1:7071", "//127.0.0.1:7071", `/\127.0.0.1:7071`, "/\t/127.0.0.1:7071", "javascript:x", "/\r\nX: y"} {
		for _, path := range []string{"/login", "/theme"} {
			if to := s.stranger(s.shared).post(path, "token", token, "next", next).location(); to != "/" {
				t.Errorf("%s with %q led to %q", path, next, to)
			}
		}
	}
}

func TestAForeignHostIsRefused(t *testing.T) {
	s := newSite(t, storetest.SQLite(t))
	v := s.owner()
	for host, want := range map[string]int{
		"localhost:7070": http.StatusOK, "LOCALHOST:7070": http.StatusOK, "[::1]:7070": http.StatusOK,
		"rebound.invalid:7070": http.StatusForbidden, "localhost.invalid:7070": http.StatusForbidden,
		"127.0.0.1.invalid:7070": http.StatusForbidden, "": http.StatusForbidden,
	} {
		for _, path := range []string{"/", "/login", "/static/app.js"} {
			r := request(http.MethodGet, path)
			r.Host = host
			v.send(r).is(want)
		}
	}
}

func TestPagesCountAgainstTheirTokensRateLimit(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newSite(t, storetest.SQLite(t))
		busy, other := s.admin(), s.member("other")
		s.access.RateLimit = 1
		busy.get("/memories").is(http.StatusOK)
		busy.get("/memories").is(http.StatusOK)
		busy.get("/memories").is(http.StatusTooManyRequests).shows("over its limit of 1 requests a second")
		if wait := busy.get("/memories").Header().Get("Retry-After"); wait != "1" {
			t.Errorf("Retry-After is %q", wait)
		}
		other.get("/memories").is(http.StatusOK)
		time.Sleep(time.Second)
		busy.get("/memories").is(http.StatusOK)
	})
}
