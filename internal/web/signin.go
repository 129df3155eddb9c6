package web

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/team/access"
)

// How long a link and a sign-in last.
const (
	linkLife   = 5 * time.Minute
	signInLife = 7 * 24 * time.Hour
)

// A door trades a credential for a cookie's value, and that for a principal.
// What it does not know is [access.ErrUnauthenticated].
type door interface {
	enter(ctx context.Context, credential string) (cookie string, err error)
	identify(ctx context.Context, cookie string) (access.Principal, error)
	leave(ctx context.Context, cookie string) error
}

// linkDoor lets the store's owner in by one-time codes. All it knows ends with the process.
type linkDoor struct{ codes, cookies expiring }

// expiring is a set of secrets. It holds their hashes, so that the time of a look-up says nothing of them.
type expiring struct{ ends sync.Map }

func (e *expiring) add(life time.Duration) string {
	secret := rand.Text()
	e.ends.Store(sha256.Sum256([]byte(secret)), time.Now().Add(life))
	return secret
}

func (e *expiring) has(secret string) bool {
	return stillValid(e.ends.Load(sha256.Sum256([]byte(secret))))
}

func (e *expiring) take(secret string) bool {
	return stillValid(e.ends.LoadAndDelete(sha256.Sum256([]byte(secret))))
}

func stillValid(end any, found bool) bool { return found && time.Now().Before(end.(time.Time)) }

func (d *linkDoor) enter(_ context.Context, code string) (string, error) {
	if !d.codes.take(code) {
		return "", access.ErrUnauthenticated
	}
	return d.cookies.add(signInLife), nil
}

func (d *linkDoor) identify(_ context.Context, cookie string) (access.Principal, error) {
	if !d.cookies.has(cookie) {
		return access.Principal{}, access.ErrUnauthenticated
	}
	return access.Owner(memory.LocalOrg), nil
}

func (d *linkDoor) leave(_ context.Context, cookie string) error {
	d.cookies.take(cookie)
	return nil
}

// cookieName differs by port, because a browser gives all ports of a host the same cookies.
func cookieName(r *http.Request, purpose string) string {
	name := "tacit_" + purpose
	if _, port, found := strings.Cut(r.Host[strings.LastIndex(r.Host, "]")+1:], ":"); found {
		name += "_" + port
	}
	return name
}

func cookieValue(r *http.Request, name string) string {
	cookie, err := r.Cookie(name)
	if err != nil {
		return ""
	}
	return cookie.Value
}

// setCookie removes the cookie when value is empty.
func (v *visit) setCookie(name, value string, life time.Duration) {
	cookie := &http.Cookie{
		Name: name, Value: value, Path: "/", MaxAge: int(life.Seconds()), HttpOnly: true,
		SameSite: http.SameSiteLaxMode, // a link to a memory, sent by a teammate, must open signed in
		// Only POSTs sign in to a server, and their Origin tells of TLS even where a proxy ended it.
		Secure: v.r.TLS != nil || strings.HasPrefix(v.r.Header.Get("Origin"), "https://"),
	}
	if value == "" {
		cookie.MaxAge = -1
	}
	http.SetCookie(v.w, cookie)
}

type signInPage struct {
	Refused bool
	Revoked bool // the token with which the visitor had signed in
	Ended   bool // the visitor had been signed in
	Next    string
	Unsent  []formField // of a form that was sent to Next too late
}

type formField struct{ Name, Value string }

// Typed reports whether the field holds text that would be a loss.
func (f formField) Typed() bool {
	return f.Value != "" && slices.Contains([]string{"content", "title", "gist", "line", "prompt", "reply", "asked"}, f.Name)
}

// unsentForm returns the posted fields if any of them was typed. The forms of the admin pages, which hold secrets, have no such field.
func (v *visit) unsentForm() []formField {
	var fields []formField
	for _, name := range slices.Sorted(maps.Keys(v.r.PostForm)) {
		if name != "token" && name != "next" {
			fields = append(fields, formField{name, v.r.PostForm.Get(name)})
		}
	}
	if !slices.ContainsFunc(fields, formField.Typed) {
		return nil
	}
	return fields
}

// askToSignIn answers a visitor who is not signed in, so that they can go on where they were.
func (v *visit) askToSignIn(cause error) error {
	here := v.r.URL.RequestURI()
	if unsent := v.unsentForm(); unsent != nil {
		return v.render(http.StatusUnauthorized, "signin", "Sign in", signInPage{
			Ended: true, Revoked: errors.As(cause, new(access.RevokedError)), Next: here, Unsent: unsent,
		})
	}
	if v.Posted() {
		here = ""
		if from, err := url.Parse(v.r.Referer()); err == nil && from.Host == v.r.Host {
			here = from.RequestURI()
		}
	}
	query := url.Values{}
	if here != "" && here != "/" {
		query.Set("next", here)
	}
	if cookieValue(v.r, cookieName(v.r, "session")) != "" || v.r.Header.Get("Sec-Fetch-Site") == "same-origin" {
		query.Set("ended", "1")
	}
	return v.redirect(withQuery("/login", query, nil))
}

func (d *Dashboard) showSignIn(v *visit) error {
	if code := v.Field("code"); code != "" && d.links != nil && v.r.Method == http.MethodGet {
		return d.admit(v, code)
	}
	page := signInPage{Next: v.Field("next"), Ended: v.Field("ended") != ""}
	_, err := d.door.identify(v.ctx, cookieValue(v.r, cookieName(v.r, "session")))
	page.Revoked = errors.As(err, new(access.RevokedError))
	if d.links != nil && page.Ended { // the link from the terminal cannot know where the visitor was
		v.setCookie(cookieName(v.r, "next"), url.QueryEscape(page.Next), linkLife)
	}
	return v.render(http.StatusOK, "signin", "Sign in", page)
}

func (d *Dashboard) signIn(v *visit) error {
	return d.admit(v, strings.TrimSpace(v.r.PostFormValue("token")))
}

func (d *Dashboard) admit(v *visit, credential string) error {
	next, name := v.Field("next"), cookieName(v.r, "session")
	if project := v.Field("project"); project != "" {
		next = v.Link("/", "project", project)
	}
	cookie, err := d.door.enter(v.ctx, credential)
	if err == nil {
		v.setCookie(name, cookie, signInLife)
		if v.unsentForm() != nil && isOwnAddress(next) {
			http.Redirect(v.w, v.r, next, http.StatusTemporaryRedirect) // the browser sends the form on
			return nil
		}
		return v.redirect(cmp.Or(v.takeCookie("next"), next))
	}
	if statusOf(err) != http.StatusUnauthorized {
		return err
	}
	if _, err := d.door.identify(v.ctx, cookieValue(v.r, name)); err == nil && d.links != nil {
		return v.redirect(next) // the link was opened again in the browser that used it
	}
	return v.render(http.StatusUnauthorized, "signin", "Sign in", signInPage{Refused: true, Next: next, Unsent: v.unsentForm()})
}

func (d *Dashboard) signOut(v *visit) error {
	name := cookieName(v.r, "session")
	if err := d.door.leave(v.ctx, cookieValue(v.r, name)); err != nil {
		return err
	}
	v.setCookie(name, "", 0)
	return v.redirect("/login")
}
