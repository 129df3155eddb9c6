package web_test

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/internal/team/access"
)

func TestInChromium(t *testing.T) {
	browser := startChromium(t)
	for name, test := range map[string]func(*tab){
		"search": searchAsYouType, "edit and forget": editAndForget, "review": reviewByKeyboard, "try it": tryAsYouType,
		"hostile text": hostileTextDoesNothing, "policy": policyAloneStopsHostileText, "forged form": forgedFormDoesNothing,
		"theme": themeIsKept, "typed text": tryKeepsBothHalves, "sign in again": searchAfterTheSignInEnded, "select": selectByKeyboard,
		"shortcuts": shortcutsWorkOnAMemory, "double click": aDoubleClickApprovesOneDraft, "phone": everyPageFitsAPhone,
	} {
		t.Run(name, func(t *testing.T) { test(newTab(t, browser)) })
	}
}

func searchAsYouType(b *tab) {
	b.put("shop",
		memory.Memory{Content: "The provider resends a webhook after five seconds.", Type: memory.TypeLearning},
		memory.Memory{Content: "We chose to sign each webhook.", Type: memory.TypeDecision},
		memory.Memory{Content: "We deploy on Tuesdays."})
	b.load("/")
	b.until(`document.activeElement.id === "q" && (window.stayed = true)`)
	b.press("webho")
	b.until(`location.search === "?q=webho"`)
	b.reads("#results", "2 memories")
	b.reads("#results mark", "webhook")
	b.press(kb.Tab + "l") // the type: learning
	b.reads("#results", "1 memory")
	b.until(`window.stayed && location.search === "?q=webho&type=learning"`)
	b.until(`document.querySelector(".switcher li:last-child a").search === "?project=shop&q=webho&type=learning"`)

	b.do(chromedp.Reload())
	b.reads("#results", "1 memory")
	b.press("j")
	b.load(kb.Enter)
	b.reads("h1", "The provider resends")
}

func editAndForget(b *tab) {
	id := b.put("shop", memory.Memory{Content: "We deploy on Tuesdays."})[0]
	b.open("/memories/" + id)
	b.load("e")
	b.until(`(document.querySelector("[name=content]").focus(), document.activeElement.select(), true)`)
	b.press("We deploy on **Mondays**.")
	b.load(kb.Enter, chromedp.KeyModifiers(kb.ModifierCtrl))
	b.reads(".prose strong", "Mondays")
	b.load("p")
	if m := b.memory(id); m.Content != "We deploy on **Mondays**." || !m.Pinned {
		b.Errorf("the memory is %+v", m)
	}

	b.load("#")
	b.load(kb.Enter) // a stray key cancels
	b.reads(".prose", "Mondays")
	b.load("#")
	b.click("button.danger")
	b.reads(".notice", "Forgotten")
	if _, err := b.store.Memory(b.Context(), id); !errors.Is(err, store.ErrNotFound) {
		b.Errorf("after forgetting: %v", err)
	}
}

func reviewByKeyboard(b *tab) {
	ids := b.drafts("shop", "One", "Two", "Three", "Four", "Five")
	b.load("gr")
	b.load("a")
	b.press("j")
	b.load("r")
	b.wantStatuses(ids, "active draft rejected draft draft")
	b.reads("details[name][open]", "Four")
	b.load("u")
	b.wantStatuses(ids, "active draft draft draft draft")
	b.reads("details[name][open]", "Three")

	b.load("e")
	b.press(kb.End + " carts") // its letters are shortcuts, outside a field
	b.load(kb.Enter, chromedp.KeyModifiers(kb.ModifierCtrl))
	b.wantStatuses(ids, "active draft active draft draft")
	if title := b.memory(ids[2]).Title; title != "Three carts" {
		b.Errorf("the title is %q", title)
	}

	b.press("xjx")
	b.reads("[data-selected]", "2 selected")
	b.load("R")
	b.wantStatuses(ids, "active draft active rejected rejected")
	b.load("u")
	b.press("X")
	b.load("A")
	b.wantStatuses(ids, "active active active active active")
	b.reads("main", "Nothing to review")
	for range 3 {
		b.load("u")
	}
	b.wantStatuses(ids, "draft draft draft draft draft")
}

func tryAsYouType(b *tab) {
	b.put("shop", memory.Memory{Content: "We chose Redis for the jobs queue, because the shop already runs it."})
	b.load("gt")
	b.click("[name=prompt]")
	b.press("Redis jobs queue")
	b.reads("#injection", "The brief has already given")
	b.click("[name=reply]")
	b.press("You're welcome!")
	b.reads("#verdict", "Not kept")
}

// trap returns text that calls a server of the test's own if any of it acts, and that server's count of calls.
func (b *tab) trap() (text string, calls *atomic.Int32) {
	calls = new(atomic.Int32)
	remote := b.serve(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { calls.Add(1) }))
	return strings.ReplaceAll(`"'></textarea></title><img src=x onerror=window.ran=1><script>window.ran=1</script> `+
		`<img src="URL/a"><script src="URL/b"></script><link rel=stylesheet href="URL/c"><iframe src="URL/d"></iframe> `+
		`<b style="background:url(URL/e)">b</b> ![picture](URL/f) [press](javascript:window.ran=1) <a href="javascript:void(window.ran=1)">press</a>`, "URL", remote), calls
}

// withoutPolicy leaves escaping as the only defence.
type withoutPolicy struct{ http.ResponseWriter }

func (w withoutPolicy) WriteHeader(status int) {
	w.Header().Del("Content-Security-Policy")
	w.ResponseWriter.WriteHeader(status)
}

func hostileTextDoesNothing(b *tab) {
	text, calls := b.trap()
	k := b.fill("shop", text)
	b.signIn(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { b.local.ServeHTTP(withoutPolicy{w}, r) }))
	const inert = `!window.ran && document.querySelector("main").textContent.includes("<img src=x") &&
		!document.querySelector("main :is(img, script, iframe, link, [style], [onerror], [href^=javascript])")`
	for _, x := range b.samples(k) {
		if x.showsStoredText() && x.method() == http.MethodGet && !strings.HasPrefix(x.path, "/admin") {
			b.open(x.path)
			b.until(inert)
		}
	}
	b.open("/memories")
	b.press("/ledger") // the script puts these results in the page
	b.reads("#results mark", "Ledger")
	b.until(inert)
	if n := calls.Load(); n > 0 {
		b.Errorf("the text made %d requests", n)
	}
}

// The same text as raw HTML: it acts without the dashboard's policy, and not with it.
func policyAloneStopsHostileText(b *tab) {
	text, calls := b.trap()
	page := httptest.NewRecorder()
	b.local.ServeHTTP(page, request(http.MethodGet, "/login"))
	b.origin = b.serve(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/guarded" {
			w.Header().Set("Content-Security-Policy", page.Header().Get("Content-Security-Policy"))
		}
		_, _ = io.WriteString(w, "<html><body>"+text)
	}))
	b.open("/guarded")
	b.click("a")
	b.until(`!window.ran`)
	guarded := calls.Load()
	b.open("/bare")
	b.until(`window.ran`)
	if bare := calls.Load(); guarded > 0 || bare == 0 {
		b.Errorf("the text made %d requests with the policy, and %d without", guarded, bare)
	}
}

// Another port of the same host is the hardest case: the browser sends the cookie along.
func forgedFormDoesNothing(b *tab) {
	ids, dashboard := b.drafts("shop", "One"), b.origin
	b.origin = b.serve(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, `<html><form method="post" action="%s/review/reject"><button name="id" value="%s">Go</button></form>`, dashboard, ids[0])
	}))
	b.open("/")
	b.click("button")
	b.reads("body", "must come from the dashboard's own pages")
	b.wantStatuses(ids, "draft")
}

func themeIsKept(b *tab) {
	const background = `getComputedStyle(document.body).backgroundColor.match(/\d+/)[0]`
	b.open("/memories/new")
	b.click("[name=tags]")
	b.press("release")
	b.click(`[action="/theme"] button`)
	b.reads(".tools", "Theme: dark")
	b.until(background + ` < 50 && document.querySelector("[name=tags]").value === "release"`)
	b.load("gs")
	b.until(background + " < 50")
	b.click(`[action="/theme"] button`)
	b.reads(".tools", "Theme: light")
	b.until(background + ` > 200 && location.pathname === "/sessions"`)
}

func everyPageFitsAPhone(b *tab) {
	k := b.fill("shop", strings.Repeat("unbroken", 20))
	b.origin = b.serve(b.shared)
	b.do(chromedp.EmulateViewport(360, 740))
	b.open("/login")
	b.click("[name=token]")
	b.load(b.token(memory.LocalOrg, access.TokenRequest{Name: "admin", Admin: true}) + kb.Enter)
	for _, x := range b.samples(k) {
		if x.method() == http.MethodGet {
			b.open(x.request("?project=shop").URL.RequestURI())
			b.until(`document.querySelector(".shell") && document.documentElement.scrollWidth <= innerWidth`)
			b.until(`[...document.querySelectorAll("main *:not(.unseen)")].every((e) => getComputedStyle(e).textOverflow !== "ellipsis" || e.scrollWidth <= e.clientWidth)`)
		}
	}
}

func tryKeepsBothHalves(b *tab) {
	b.put("shop", memory.Memory{Content: "We deploy on Tuesdays."})
	b.open("/try")
	b.click("[name=reply]")
	b.press("Thanks")
	b.click("[name=prompt]")
	b.press("deploy")
	b.load(kb.Enter, chromedp.KeyModifiers(kb.ModifierCtrl))
	b.until(`document.querySelector("[name=reply]").value === "Thanks" && document.querySelector("[name=prompt]").value === "deploy"`)
}

func searchAfterTheSignInEnded(b *tab) {
	b.put("shop", memory.Memory{Content: "We deploy on Tuesdays."})
	b.load("/")
	b.until(`(window.out ??= fetch("/logout", {method: "POST"}).then(() => (window.isOut = true)), window.isOut)`)
	b.press("d")
	b.reads("h1", "Sign in again")
	b.open(b.local.Link("shop"))
	b.until(`location.pathname === "/memories" && document.querySelector("#q").value === "d"`)
}

func selectByKeyboard(b *tab) {
	ids := b.drafts("shop", "One", "Two", "Three")
	b.open("/memories?type=solution")
	b.press("jxjjx")
	b.reads("[data-selected]", "2 selected")
	b.load("R")
	b.wantStatuses(ids, "retired draft retired")
	b.press("X")
	b.load("#")
	b.click("button.danger")
	b.reads(".notice", "Forgotten: 1 memory")
	b.until(`location.search === "?type=solution"`)
}

func shortcutsWorkOnAMemory(b *tab) {
	b.open("/memories/" + b.put("shop", memory.Memory{Content: "We deploy on Tuesdays."})[0])
	b.press("?")
	b.until(`document.activeElement.closest("dialog[open]")`)
	b.press(kb.Escape)
	b.until(`!document.querySelector("dialog[open]")`)
	b.load("/")
	b.until(`document.activeElement.id === "q"`)
}

func aDoubleClickApprovesOneDraft(b *tab) {
	const approve = `details[open] [data-key="a"]`
	ids := b.drafts("shop", "One", "Two", "Three")
	// The page's clock stands still, so that a slow machine does not stretch the double click.
	at := func(ms int) { b.until(fmt.Sprintf(`(Date.now = () => %d, true)`, ms)) }
	b.open("/review")
	at(10_000)
	b.click(approve)
	b.reads("details[open]", "Two")
	at(10_700)
	b.until(`!document.addEventListener("click", (event) => (window.ignored = event.defaultPrevented))`)
	b.click(approve)
	b.until(`window.ignored`)
	b.wantStatuses(ids, "active draft draft")
	at(12_000)
	b.click(approve)
	b.reads("details[open]", "Three")
}
