package web_test

import (
	"net/http"
	"net/url"
	"strings"
	"testing"
)

// hostile is short enough for every field, and would break out of text, an attribute or a text area.
const hostile = `"'></textarea><evil onx=x>`

func TestHostileTextStaysTextOnEveryPage(t *testing.T) {
	onBoth(t, func(t *testing.T, s *site) {
		const controls = "\x1b[2J\u009b\u202e\a"
		k, v := s.fill("shop", hostile), s.admin()
		s.drafts("shop", "Controls "+controls+" [a](javascript:x) ![b](/static/icon.svg?b)")
		samples, reflected := s.samples(k), url.QueryEscape(hostile+controls)
		for _, name := range []string{"q", "tag", "type", "undo", "next", "turn", "edit", "back", "agent", "in"} {
			for _, path := range []string{"/memories", "/review", "/login", "/brief", "/memories/new", "/memories/" + k.memory, "/sessions", "/sessions/" + k.session} {
				samples = append(samples, sample{route: "GET", path: path + "?" + name + "=" + reflected})
			}
		}
		samples = append(samples, sample{route: "POST", path: "/try", form: []string{"prompt", hostile, "asked", hostile, "reply", "We chose " + hostile + ", because it is fast."}})
		for _, x := range samples {
			if x.changes() && x.route != "POST /admin/vault/reveal" {
				continue
			}
			a := v.send(x.request("?project=shop")).hides("\x1b", "\u009b", "\u202e", "\a", `href="javascript`, `src="/static/icon.svg?b`)
			if body := a.Body.String(); a.Code >= http.StatusInternalServerError || strings.Contains(body, "<evil") || strings.Contains(body, `"'>`) {
				t.Errorf("%s: status %d, or markup got through", a.to, a.Code)
			}
			if x.showsStoredText() || x.route == "POST /admin/vault/reveal" {
				a.shows("<evil onx=x>")
			}
			if policy := a.Header().Get("Content-Security-Policy"); !strings.HasPrefix(policy, "default-src 'none'") || strings.Contains(policy, "unsafe") {
				t.Errorf("%s has the policy %q", a.to, policy)
			}
		}
	})
}
