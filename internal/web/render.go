package web

import (
	"crypto/sha256"
	"embed"
	"encoding/hex"
	"errors"
	"html/template"
	"io"
	"io/fs"
	"net/http"
	"path"
	"strings"
	"sync"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/internal/team/access"
)

//go:embed templates static
var files embed.FS

// templates are parsed when the first page is shown, and never in a hook.
var templates = sync.OnceValue(func() map[string]*template.Template {
	frame := template.Must(template.New("").Funcs(templateFunctions()).ParseFS(files, "templates/frame/*.html"))
	names, _ := fs.Glob(files, "templates/*.html") // the pattern is valid
	pages := map[string]*template.Template{}
	for _, name := range names {
		pages[strings.TrimSuffix(path.Base(name), ".html")] = template.Must(template.Must(frame.Clone()).ParseFS(files, name))
	}
	return pages
})

// render answers with a whole page, or with nothing if it fails.
func (v *visit) render(status int, name, title string, page any) (err error) {
	v.Title, v.Page = title, page
	frame := "door"
	if v.countDrafts != nil {
		frame, v.Notice = "shell", v.takeCookie("notice")
		if v.Drafts, err = v.countDrafts(); err != nil && status == http.StatusOK {
			return err
		}
	}
	var html strings.Builder
	if err := templates()[name].ExecuteTemplate(&html, frame, v); err != nil {
		return err
	}
	v.w.Header().Set("Content-Type", "text/html; charset=utf-8")
	v.w.WriteHeader(status)
	_, _ = io.WriteString(v.w, visible(html.String())) // a browser that has gone needs no answer
	return nil
}

// visible replaces the characters that would reorder text on the page, or act in a terminal it is pasted into.
func visible(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\n', r == '\t', r == '\r':
		case r < ' ':
			return '␀' + r
		case 0x7f <= r && r <= 0x9f, 0x202a <= r && r <= 0x202e, 0x2066 <= r && r <= 0x2069:
			return '\uFFFD'
		}
		return r
	}, text)
}

// assetVersion changes with the static files, so that browsers may keep them for good.
var assetVersion = sync.OnceValue(func() string {
	sum := sha256.New()
	names, _ := fs.Glob(files, "static/*") // the pattern is valid
	for _, name := range names {
		content, _ := files.ReadFile(name) // it was just listed
		sum.Write(content)
	}
	return hex.EncodeToString(sum.Sum(nil)[:4])
})

func serveAsset(w http.ResponseWriter, r *http.Request) {
	name := r.PathValue("name")
	// The system's own table of types is wrong on some machines, and nosniff makes that fatal.
	kind, known := map[string]string{".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}[path.Ext(name)]
	content, err := files.ReadFile("static/" + name)
	if err != nil || !known {
		http.NotFound(w, r)
		return
	}
	if r.URL.RawQuery == assetVersion() {
		w.Header().Set("Cache-Control", "max-age=31536000, immutable")
	}
	w.Header().Set("Content-Type", kind+"; charset=utf-8")
	_, _ = w.Write(content)
}

func statusOf(err error) int {
	switch {
	case errors.Is(err, access.ErrUnauthenticated):
		return http.StatusUnauthorized
	case errors.Is(err, access.ErrDenied):
		return http.StatusForbidden
	case errors.As(err, new(access.RateError)):
		return http.StatusTooManyRequests
	case errors.Is(err, store.ErrNotFound):
		return http.StatusNotFound
	case errors.Is(err, store.ErrConflict):
		return http.StatusConflict
	case errors.As(err, new(*http.MaxBytesError)):
		return http.StatusRequestEntityTooLarge
	case errors.As(err, new(memory.InvalidError)), errors.Is(err, store.ErrAmbiguous):
		return http.StatusBadRequest
	case errors.Is(err, store.ErrLocked), errors.Is(err, store.ErrUnavailable), errors.Is(err, access.ErrSealed):
		return http.StatusServiceUnavailable
	}
	return http.StatusInternalServerError
}

// fail answers with a page that says what went wrong and what to do.
func (d *Dashboard) fail(v *visit, err error) {
	status := statusOf(err)
	title, detail := "That did not work", sentence(err.Error())
	switch {
	case status == http.StatusUnauthorized:
		if err := v.askToSignIn(err); err != nil {
			http.Error(v.w, "Sign in again.", status)
		}
		return
	case status == http.StatusTooManyRequests:
		v.w.Header().Set("Retry-After", "1") // the limit is by the second
	case status == http.StatusNotFound:
		title, detail = "Nothing here", "It does not exist, or it has been forgotten."
		if v.Server {
			detail = "It does not exist, it has been forgotten, or your token has no grant for it."
		}
	case status == http.StatusRequestEntityTooLarge:
		detail = "The form is over the limit of 4 MiB. Go back and shorten it."
	case status >= http.StatusInternalServerError && v.ctx.Err() == nil:
		d.options.Log.ErrorContext(v.ctx, "dashboard", "route", v.r.Pattern, "error", err)
		detail += " `tacit doctor` may know more."
		switch sealed := errors.Is(err, access.ErrSealed); {
		case sealed && !v.runsServer(): // the cause names the server's files
			detail = "The vault is unavailable. Tell whoever runs the server; its log has the cause."
		case v.Server && !sealed:
			detail = "The server could not answer. Try again; its log has the cause."
		}
	}
	if err := v.render(status, "problem", title, detail); err != nil {
		http.Error(v.w, title, status)
	}
}
