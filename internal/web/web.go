// Package web is the dashboard: pages on which people see and correct what Tacit remembers.
//
// [NewLocal] serves a personal store to whoever opens its [Dashboard.Link], and [NewShared]
// a server's store to the holders of its tokens. Both show the same pages, rendered on
// the server from embedded templates. Script adds live search and shortcuts, and no page needs it.
//
// # Hostile text
//
// Stored text is escaped by html/template or by package markdown. Behind that stands a
// policy that lets a page load nothing but this package's own files.
//
// # Access
//
// Each request has a principal, and every query its scope. What lies outside is not found.
package web

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"net/http"
	"net/netip"
	"net/url"
	"strings"

	"github.com/tacit/tacit/internal/agent"
	"github.com/tacit/tacit/internal/app"
	"github.com/tacit/tacit/internal/config"
	"github.com/tacit/tacit/internal/doctor"
	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/recall"
	"github.com/tacit/tacit/internal/retain"
	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/internal/team/access"
)

const maxFormBytes = 4 << 20

const contentSecurityPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"form-action 'self'; base-uri 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types 'none'"

// Options are what a dashboard is told of its surroundings. The zero value has the default settings and nothing else.
type Options struct {
	// Workspace describes a project as a hook would meet it. It is called for many requests at once.
	Workspace func(memory.Project) Workspace
	// Health runs the doctor's checks. It may be slow.
	Health func(context.Context) doctor.Report
	Log    *slog.Logger
	// DataDir is the user's data folder, for a personal store.
	DataDir string
	// Agents are those of this machine. A brief leaves out what their own instruction files say.
	Agents []agent.Agent
}

// A Workspace is a project's worktree on this machine, if it has one, and the settings in force there.
type Workspace struct {
	Root, Branch string
	Settings     config.Config
}

// A Dashboard is an [http.Handler]. It must be closed.
type Dashboard struct {
	options Options
	store   *store.Store
	access  *access.Service // nil for a personal store, as is vault
	vault   *access.Vault
	door    door
	links   *linkDoor // nil on a server
	monitor *monitor
	mux     *http.ServeMux
	origins http.CrossOriginProtection
}

// NewLocal returns the dashboard of a personal store. It answers only to loopback names.
func NewLocal(s *store.Store, options Options) *Dashboard {
	links := &linkDoor{}
	d := (&Dashboard{store: s, door: links, links: links}).start(options)
	if d.monitor != nil {
		d.monitor.refresh(reportLife) // the checks run while the browser starts
	}
	return d
}

// NewShared returns the dashboard of a server, which has to check the Host itself.
func NewShared(service *access.Service, vault *access.Vault, options Options) *Dashboard {
	return (&Dashboard{store: service.Store, access: service, vault: vault, door: tokenDoor{service}}).start(options)
}

func (d *Dashboard) start(options Options) *Dashboard {
	options.Log = cmp.Or(options.Log, slog.New(slog.DiscardHandler))
	if options.Workspace == nil {
		options.Workspace = func(memory.Project) Workspace { return Workspace{Settings: config.Default()} }
	}
	d.options = options
	if options.Health != nil {
		d.monitor = newMonitor(options.Health)
	}
	d.mux = http.NewServeMux()
	d.mux.HandleFunc("GET /static/{name}", serveAsset)
	d.mux.Handle("GET /login", d.handler(d.showSignIn))
	d.mux.Handle("POST /login", d.handler(d.signIn))
	d.mux.Handle("POST /logout", d.handler(d.signOut))
	d.mux.Handle("POST /theme", d.handler(d.nextTheme))
	d.mux.Handle("/", d.handler(d.signedIn(func(*visit) error { return store.ErrNotFound })))
	for pattern, page := range d.routes() {
		d.mux.Handle(pattern, d.handler(d.signedIn(page)))
	}
	return d
}

// routes are the pages and the changes, all of which need a sign-in.
func (d *Dashboard) routes() map[string]func(*visit) error {
	routes := map[string]func(*visit) error{
		"GET /{$}":                    d.overview,
		"GET /memories":               d.memories,
		"GET /memories/new":           d.showNewMemory,
		"POST /memories/new":          d.addMemory,
		"POST /memories/selected":     d.changeSelected,
		"GET /memories/{id}":          d.withMemory(access.Read, d.showMemory),
		"GET /memories/{id}/edit":     d.withMemory(access.Write, d.showEditor),
		"POST /memories/{id}/edit":    d.withEdited(d.edit),
		"POST /memories/{id}/state":   d.withMemory(access.Write, d.changeState),
		"GET /memories/{id}/forget":   d.withMemory(access.Write, d.confirmForget),
		"POST /memories/{id}/forget":  d.withMemory(access.Write, d.forget),
		"GET /brief":                  d.brief,
		"POST /brief/handover":        d.correctHandover,
		"POST /brief/{id}":            d.withMemory(access.Write, d.correctLine),
		"GET /review":                 d.review,
		"POST /review/approve":        d.approve,
		"POST /review/reject":         d.reject,
		"POST /review/undo":           d.undo,
		"POST /review/edit/{id}":      d.withEdited(d.editDraft),
		"GET /sessions":               d.sessions,
		"GET /sessions/{id}":          d.session,
		"POST /sessions/{id}/promote": d.promote,
		"GET /try":                    d.try,
		"POST /try":                   d.try,
	}
	if d.access == nil {
		routes["POST /memories/{id}/move"] = d.withMemory(access.Write, d.move)
	} else {
		routes["GET /admin"] = d.tokens
		routes["POST /admin/tokens"] = d.createToken
		routes["POST /admin/tokens/revoke"] = d.revokeToken
		routes["POST /admin/grants"] = d.grant
		routes["POST /admin/grants/revoke"] = d.revokeGrant
		routes["POST /admin/projects/remove"] = d.removeProject
		routes["GET /admin/thresholds"] = d.thresholds
		routes["POST /admin/thresholds"] = d.setThresholds
		routes["GET /admin/vault"] = d.secrets
		routes["POST /admin/vault"] = d.putSecret
		routes["POST /admin/vault/reveal"] = d.revealSecret
		routes["POST /admin/vault/delete"] = d.deleteSecret
	}
	return routes
}

// Link returns a path that signs one browser in to a local dashboard, and opens the named project.
func (d *Dashboard) Link(project string) string {
	return withQuery("/login", url.Values{}, []any{"code", d.links.codes.add(linkLife), "project", project})
}

// Close ends the work in the background.
func (d *Dashboard) Close() error {
	if d.monitor != nil {
		d.monitor.close()
	}
	return nil
}

func (d *Dashboard) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	header := w.Header()
	header.Set("Content-Security-Policy", contentSecurityPolicy)
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("X-DNS-Prefetch-Control", "off")
	header.Set("Referrer-Policy", "same-origin")
	header.Set("Cross-Origin-Opener-Policy", "same-origin")
	header.Set("Cross-Origin-Resource-Policy", "same-origin")
	header.Set("Cache-Control", "no-store")
	switch {
	case d.access == nil && !IsLoopback(r.Host):
		http.Error(w, "The dashboard answers only to localhost and loopback addresses.", http.StatusForbidden)
	case d.origins.Check(r) != nil:
		http.Error(w, "A change must come from the dashboard's own pages.", http.StatusForbidden)
	default:
		d.mux.ServeHTTP(w, r)
	}
}

// IsLoopback reports whether a host, with or without a port, can only be this machine.
func IsLoopback(hostPort string) bool {
	host := (&url.URL{Host: hostPort}).Hostname()
	address, _ := netip.ParseAddr(host) // a name gives the zero address
	return address.IsLoopback() || strings.EqualFold(host, "localhost")
}

func (d *Dashboard) handler(page func(*visit) error) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		v := &visit{w: w, r: r, ctx: r.Context(), Server: d.access != nil}
		v.Section, _, _ = strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), "/")
		r.Body = http.MaxBytesReader(w, r.Body, maxFormBytes)
		err := readForm(r)
		if err == nil {
			err = page(v)
		}
		if err != nil {
			d.fail(v, err)
		}
	})
}

// readForm refuses what PostgreSQL could not even compare.
func readForm(r *http.Request) error {
	const malformed = memory.InvalidError("the address or the form is not valid text")
	if err := r.ParseForm(); err != nil {
		return fmt.Errorf("%w: %w", malformed, err)
	}
	valid := func(text string) bool {
		return strings.ToValidUTF8(text, "") == text && !strings.Contains(text, "\x00")
	}
	for _, values := range r.Form {
		if !valid(strings.Join(values, " ")) {
			return malformed
		}
	}
	if !valid(r.URL.Path) {
		return malformed
	}
	return nil
}

func (d *Dashboard) signedIn(page func(*visit) error) func(*visit) error {
	return func(v *visit) (err error) {
		if v.Who, err = d.door.identify(v.ctx, cookieValue(v.r, cookieName(v.r, "session"))); err != nil {
			return err
		}
		if v.Projects, err = d.store.Projects(v.ctx, v.Who.Scope()); err != nil {
			return err
		}
		v.countDrafts = func() (int, error) { return d.retain(v).CountWaiting(v.ctx, v.scope(), 100) }
		if err := v.chooseProject(); err != nil {
			return err
		}
		return page(v)
	}
}

func (d *Dashboard) retain(v *visit) retain.Service {
	if v.Server {
		return retain.Service{Store: d.store, Actor: v.Who.Name}
	}
	return retain.Service{Store: d.store}
}

// app has the use cases as they run in a workspace.
func (d *Dashboard) app(workspace Workspace) app.App {
	return app.App{Store: d.store, DataDir: d.options.DataDir, Agents: d.options.Agents, Settings: func(string) config.Config {
		return workspace.Settings
	}}
}

func (d *Dashboard) recall() recall.Service { return recall.Service{Store: d.store} }
