package web_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/tacit/tacit/internal/store/storetest"
	"github.com/tacit/tacit/internal/testenv"
)

// startChromium starts a browser that has a throwaway home and can reach nothing but 127.0.0.1.
func startChromium(t *testing.T) context.Context {
	path, err := exec.LookPath("chromium")
	if err != nil {
		if path, err = exec.LookPath("google-chrome"); err != nil {
			testenv.Missing(t, "neither chromium nor google-chrome is on the PATH")
		}
	}
	home := testenv.NewHome(t)
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(path), chromedp.DisableGPU, chromedp.WindowSize(1280, 900),
		chromedp.NoInheritEnv, chromedp.Env(append(home.Env, "TMPDIR="+os.TempDir())...), // a socket's path must be short
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"), chromedp.Flag("no-sandbox", os.Geteuid() == 0))
	allocator, stopAllocator := chromedp.NewExecAllocator(context.Background(), options...)
	browser, stop := chromedp.NewContext(allocator)
	t.Cleanup(func() { _ = chromedp.Cancel(browser); stop(); stopAllocator() })
	if err := chromedp.Do(browser); err != nil {
		t.Fatal(err)
	}
	return browser
}

// A tab is a browser's view of a site of its own.
type tab struct {
	*site
	ctx    context.Context
	origin string
}

func newTab(t *testing.T, browser context.Context) *tab {
	ctx, closeTab := chromedp.NewContext(browser)
	ctx, cancel := context.WithTimeout(ctx, 2*time.Minute)
	t.Cleanup(func() { closeTab(); cancel() })
	b := &tab{site: newSite(t, storetest.SQLite(t)), ctx: ctx}
	b.signIn(b.local)
	return b
}

func (b *tab) serve(handler http.Handler) string {
	server := httptest.NewServer(handler)
	b.Cleanup(server.Close)
	return server.URL
}

// signIn serves the local dashboard through handler, and follows its link.
func (b *tab) signIn(handler http.Handler) {
	b.origin = b.serve(handler)
	b.open(b.local.Link(""))
}

func (b *tab) do(actions ...chromedp.Action[chromedp.Void]) {
	b.Helper()
	b.must(chromedp.Do(b.ctx, actions...))
}

func (b *tab) open(path string) { b.Helper(); b.do(chromedp.Navigate(b.origin + path)) }

func (b *tab) press(keys string, options ...chromedp.KeyOption) {
	b.Helper()
	b.do(chromedp.KeyEvent(keys, options...))
}

func (b *tab) click(selector string) { b.Helper(); b.do(chromedp.Click(chromedp.CSS(selector))) }

// until waits for an expression to be true of a page that has finished loading.
func (b *tab) until(expression string) {
	b.Helper()
	for deadline := time.Now().Add(20 * time.Second); time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
		// It fails while one page gives way to the next.
		if holds, _ := chromedp.Run(b.ctx, chromedp.Evaluate[bool](`document.readyState === "complete" && Boolean(`+expression+`)`)); holds {
			return
		}
	}
	page, err := chromedp.Run(b.ctx, chromedp.Evaluate[string](`location.href + "\n" + document.body.innerText`))
	b.Fatalf("never true: %s\n%s %v", expression, page, err)
}

func (b *tab) reads(selector, text string) {
	b.Helper()
	b.until(fmt.Sprintf(`document.querySelector(%q)?.textContent.includes(%q)`, selector, text))
}

// load presses keys that lead to another page, and waits for it.
func (b *tab) load(keys string, options ...chromedp.KeyOption) {
	b.Helper()
	b.until(`window.left = true`)
	b.press(keys, options...)
	b.until(`!window.left && (!document.querySelector("[autofocus]") || document.activeElement.autofocus)`)
}
