package web

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/internal/team/access"
)

// A visit is one request, with who makes it. Its exported fields and methods are what every template may use.
type visit struct {
	w   http.ResponseWriter
	r   *http.Request
	ctx context.Context

	Server   bool
	Who      access.Principal
	Projects []memory.Project // all that Who may read
	Project  memory.Project   // the chosen one; zero for all of them

	Section string // the first part of the path
	Title   string
	Notice  string
	Drafts  int // exact up to 99
	Page    any // the page's own data

	countDrafts func() (int, error) // nil until the visitor is known
}

// chooseProject reads the project that the URL names. One that may not be read does not exist.
func (v *visit) chooseProject() error {
	name := strings.ToLower(v.r.URL.Query().Get("project"))
	if name == "" {
		return nil
	}
	i := slices.IndexFunc(v.Projects, func(p memory.Project) bool { return p.Name == name })
	if i < 0 {
		return fmt.Errorf("project: %w", store.ErrNotFound)
	}
	v.Project = v.Projects[i]
	return nil
}

// scope is the chosen project, or else all that may be read.
func (v *visit) scope() store.Scope {
	if v.Project.ID != 0 {
		return store.In(v.Project)
	}
	return v.Who.Scope()
}

// project returns a readable project, or else the zero one, on which nobody has a right.
func (v *visit) project(id int64) memory.Project {
	if i := slices.IndexFunc(v.Projects, func(p memory.Project) bool { return p.ID == id }); i >= 0 {
		return v.Projects[i]
	}
	return memory.Project{}
}

// oneProject is the project of a page that needs a single one: the chosen one, the one that its form names, or else the first.
func (v *visit) oneProject() memory.Project {
	choices := v.Workplaces()
	if v.Project.ID != 0 || len(choices) == 0 {
		return v.Project
	}
	return choices[max(0, slices.IndexFunc(choices, func(p memory.Project) bool { return p.Name == v.Field("in") }))]
}

// Workplaces are the projects in which sessions take place.
func (v *visit) Workplaces() []memory.Project {
	return slices.DeleteFunc(slices.Clone(v.Projects), func(p memory.Project) bool { return p.Name == memory.PersonalProject })
}

// CanAdd reports whether there is a project that the visitor may add a memory to.
func (v *visit) CanAdd() bool { return !v.Server || slices.ContainsFunc(v.Projects, v.Who.CanWrite) }

// runsServer reports whether the visitor may know of the whole installation, which other organisations share.
func (v *visit) runsServer() bool { return v.Who.Admin && v.Who.OrgID == memory.LocalOrg }

// CanWrite reports whether the visitor may change a project that they can see.
func (v *visit) CanWrite(projectID int64) bool { return v.Who.CanWrite(v.project(projectID)) }

func (v *visit) mustWrite(projectID int64) error {
	if !v.CanWrite(projectID) {
		return fmt.Errorf("%w: this token may only read that project; ask an admin for a grant", access.ErrDenied)
	}
	return nil
}

// Mixed reports whether a list may hold several projects, so that its items must name theirs.
func (v *visit) Mixed() bool { return v.Project.ID == 0 && len(v.Projects) > 1 }

// Link is a path of the dashboard within the chosen project, with more names and values for its query.
func (v *visit) Link(path string, pairs ...any) string {
	return withQuery(path, url.Values{}, append([]any{"project", v.Project.Name}, pairs...))
}

// Here is this page's address, with some of its query replaced. An empty value removes its name.
func (v *visit) Here(pairs ...any) string {
	if v.r.Method == http.MethodPost {
		return v.Link("/"+v.Section, pairs...)
	}
	return withQuery(v.r.URL.EscapedPath(), v.r.URL.Query(), pairs)
}

// From is [visit.Link] for a page that is to lead back to this one, filters and all.
func (v *visit) From(path string) string {
	if v.Here() == v.Link("/"+v.Section) && strings.HasPrefix(path, "/"+v.Section) {
		return v.Link(path)
	}
	return v.Link(path, "back", v.Here())
}

// Onward is [visit.Link] for a page that is to lead back to where this one does.
func (v *visit) Onward(path string) string { return v.Link(path, "back", v.Field("back")) }

// Back is the list that the visitor came from.
func (v *visit) Back() string {
	if back := v.Field("back"); isOwnAddress(back) {
		return back
	}
	return v.Link("/" + v.Section)
}

// Switch is the address of this section in another project.
func (v *visit) Switch(project string) string {
	if v.r.URL.Path == "/"+v.Section {
		return v.Here("project", project, "page", "", "undo", "", "at", "", "edit", "", "open", "")
	}
	return v.Link("/"+v.Section, "project", project)
}

// Field is the value of a field of the query or the form.
func (v *visit) Field(name string) string { return v.r.FormValue(name) }

// Theme is "light", "dark", or empty to follow the system.
func (v *visit) Theme() string {
	if theme := cookieValue(v.r, themeCookie); theme == "light" || theme == "dark" {
		return theme
	}
	return ""
}

// Posted reports whether the page answers a POST, and so cannot be loaded again.
func (v *visit) Posted() bool { return v.r.Method == http.MethodPost }

const themeCookie = "tacit_theme"

func (d *Dashboard) nextTheme(v *visit) error {
	next := map[string]string{"": "dark", "dark": "light"}[v.Theme()]
	v.setCookie(themeCookie, next, 365*24*time.Hour)
	return v.redirect(v.r.PostFormValue("next"))
}

func withQuery(path string, query url.Values, pairs []any) string {
	for pair := range slices.Chunk(pairs, 2) {
		if name, value := fmt.Sprint(pair[0]), fmt.Sprint(pair[1]); value == "" || name == "page" && value == "1" {
			query.Del(name)
		} else {
			query.Set(name, value)
		}
	}
	if len(query) == 0 {
		return path
	}
	return path + "?" + query.Encode()
}

func isOwnAddress(address string) bool {
	_, err := url.Parse(address)
	return err == nil && strings.HasPrefix(address, "/") && !strings.HasPrefix(address, "//") && !strings.Contains(address, `\`)
}

// redirect sends the browser to a page of the dashboard, or to its front for any other address.
func (v *visit) redirect(to string) error {
	if !isOwnAddress(to) {
		to = "/"
	}
	v.w.Header().Set("Location", to)
	v.w.WriteHeader(http.StatusSeeOther)
	return nil
}

// done redirects after a change, and leaves a notice for the next page.
func (v *visit) done(notice, to string) error {
	v.setCookie(cookieName(v.r, "notice"), url.QueryEscape(notice), time.Minute)
	return v.redirect(to)
}

// takeCookie returns the text that an earlier page left, and removes it.
func (v *visit) takeCookie(purpose string) string {
	name := cookieName(v.r, purpose)
	text, err := url.QueryUnescape(cookieValue(v.r, name))
	if err != nil || text == "" {
		return ""
	}
	v.setCookie(name, "", 0)
	return text
}

// text is a field as it was typed: browsers send each new line as CRLF.
func (v *visit) text(name string) string {
	return strings.ReplaceAll(v.r.FormValue(name), "\r\n", "\n")
}

// A pager is a place in a list.
type pager struct {
	Number         int
	Previous, Next string // addresses; empty at the ends
}

// pageNumber is the page that the URL asks for, from 1 to last.
func (v *visit) pageNumber(last int) (int, error) {
	field := v.r.FormValue("page")
	if field == "" {
		return 1, nil
	}
	number, err := strconv.Atoi(field)
	if err != nil || number < 1 || number > last {
		return 0, memory.InvalidError(fmt.Sprintf("the page must be a number from 1 to %d", last))
	}
	return number, nil
}

func (v *visit) pager(number int, more bool) pager {
	p := pager{Number: number}
	if number > 1 {
		p.Previous = v.Here("page", number-1, "turn", "", "call", "", "at", "", "edit", "", "open", "")
	}
	if more {
		p.Next = v.Here("page", number+1, "turn", "", "call", "", "at", "", "edit", "", "open", "")
	}
	return p
}
