package main_test

import (
	"bufio"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"os"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/tacit/tacit/internal/testenv"
)

type browser struct {
	*testing.T
	client http.Client
}

func newBrowser(t *testing.T) *browser {
	jar, _ := cookiejar.New(nil)
	return &browser{t, http.Client{Jar: jar}}
}

// A dashboard is a command that serves one, and a browser of it.
type dashboard struct {
	*browser
	stdin  io.Writer
	output *bufio.Scanner
	stop   func()
}

func startDashboard(t *testing.T, home *testenv.Home, dir string, args ...string) *dashboard {
	if runtime.GOOS == "windows" {
		t.Skip("Windows cannot send Ctrl-C to one process")
	}
	command := home.Command(dir, args...)
	stdin, _ := command.StdinPipe()
	stdout, _ := command.StdoutPipe()
	command.Stderr = command.Stdout
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}
	return &dashboard{newBrowser(t), stdin, bufio.NewScanner(stdout), func() {
		_ = command.Process.Signal(os.Interrupt)
		if err := command.Wait(); err != nil {
			t.Errorf("after Ctrl-C: %v", err)
		}
	}}
}

func (d *dashboard) nextLink() string {
	d.Helper()
	for address := regexp.MustCompile(`http://127[^" ]*`); d.output.Scan(); {
		if link := address.FindString(d.output.Text()); link != "" {
			return link
		}
	}
	d.Fatal("it printed no link")
	return ""
}

// answers sends a request, under another Host if one is given.
func (d *browser) answers(method, address, host string, form url.Values, phrase string) {
	d.Helper()
	r, err := http.NewRequestWithContext(d.Context(), method, address, strings.NewReader(form.Encode()))
	if err != nil {
		d.Fatal(err)
	}
	r.Host = host
	r.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	response, err := d.client.Do(r)
	if err != nil {
		d.Fatal(err)
	}
	defer response.Body.Close()
	if body, _ := io.ReadAll(response.Body); !strings.Contains(string(body), phrase) {
		d.Errorf("%s: %s, without %q:\n%s", address, response.Status, phrase, body)
	}
}

func (d *browser) shows(address, phrase string) {
	d.Helper()
	d.answers(http.MethodGet, address, "", nil, phrase)
}

func TestUIOpensTheCurrentProject(t *testing.T) {
	home := testenv.NewHome(t)
	home.Tacit(home.Repo("blog"), "remember", "Posts are Markdown.")
	home.Tacit(home.Repo("shop"), "remember", "We deploy on Tuesdays.")
	d := startDashboard(t, home, "shop", "ui", "--no-open")
	defer d.stop()
	link := d.nextLink()
	origin, _, _ := strings.Cut(link, "/login")
	d.shows(origin+"/memories", "Sign in from your terminal")
	d.shows(link, "<h1>shop</h1>")
	d.shows(origin+"/memories", "Tuesdays")
	d.answers(http.MethodPost, origin+"/logout", "", nil, "Sign in")
	d.shows(link, "no longer works")
	_, _ = io.WriteString(d.stdin, "\n")
	d.shows(d.nextLink(), `id="health"`)

	if refused := home.Run(".", "", "ui", "--addr", ":0"); refused.ExitCode == 0 || !strings.Contains(refused.Stderr, "loopback") {
		t.Errorf("on every interface: %+v", refused)
	}
}

func TestUIKnowsWhatTheAgentLoadsByItself(t *testing.T) {
	const rule = "Never edit the generated files under api by hand."
	home := testenv.NewHome(t)
	home.Tacit(home.Repo("shop"), "remember", rule)
	home.WriteFile("shop/CLAUDE.md", rule+"\n")
	var listed []struct{ ID string }
	home.JSON(&listed, "shop", "list")
	d := startDashboard(t, home, "shop", "ui", "--no-open")
	defer d.stop()
	link := d.nextLink()
	origin, _, _ := strings.Cut(link, "/login")
	d.shows(link, "<h1>shop</h1>")
	d.answers(http.MethodPost, origin+"/memories/"+listed[0].ID+"/state", "", url.Values{"do": {"pin"}}, "such as CLAUDE.md")
}

func TestDemoUILeavesNothingBehind(t *testing.T) {
	home := testenv.NewHome(t)
	d := startDashboard(t, home, ".", "demo", "--ui", "--no-open")
	link := d.nextLink()
	d.shows(link, "fix known")
	d.shows(link, "At session start")
	origin, _, _ := strings.Cut(link, "/login")
	d.shows(origin+"/brief", "own standing instructions")
	d.stop()
	for _, dir := range []string{home.TacitDir, home.Path(".tmp")} {
		if left, _ := os.ReadDir(dir); len(left) > 0 {
			t.Errorf("%s holds %v", dir, left)
		}
	}
}

func TestTheDemosLinkWorksWhereverItsFolderLies(t *testing.T) {
	home := testenv.NewHome(t)
	home.Env = append(home.Env, "TMPDIR="+home.Path(home.Repo("blog")), "TACIT_PROJECT=journal")
	d := startDashboard(t, home, ".", "demo", "--ui", "--no-open")
	defer d.stop()
	d.shows(d.nextLink(), "fix known")
}

func TestServeHasTheDashboard(t *testing.T) {
	home := testenv.NewHome(t)
	home.Tacit(home.Repo("blog"), "remember", "Posts are Markdown.")
	home.Tacit(home.Repo("shop"), "remember", "We deploy on Tuesdays.")
	token := strings.TrimSpace(home.Tacit(".", "token", "create", "member", "--read", "shop"))
	d, origin := newBrowser(t), home.Serve().URL
	d.shows(origin, "Your token")
	d.answers(http.MethodPost, origin+"/login", "", url.Values{"token": {token}, "next": {"/memories"}}, "Tuesdays")
	d.shows(origin+"/memories?q=posts", "No memory matches")
	d.answers(http.MethodGet, origin+"/login", "rebound.invalid", nil, "--allow-host")
}

func TestControlSequencesInAMemoryDoNotReachTheTerminal(t *testing.T) {
	home := testenv.NewHome(t)
	home.Tacit(home.Repo("shop"), "remember", "Ledger \x1b[2J\x1b]0;title\a\u009b1m\u202e\r entries")
	var listed []struct{ ID string }
	home.JSON(&listed, "shop", "list")
	for _, args := range [][]string{{"list"}, {"search", "ledger"}, {"show", listed[0].ID}} {
		if out := home.Tacit("shop", args...); !strings.Contains(out, "Ledger") || strings.ContainsAny(out, "\x1b\a\u009b\u202e\r") {
			t.Errorf("%s printed %q", args[0], out)
		}
	}
}
