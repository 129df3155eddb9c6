package web

import (
	"html/template"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/tacit/tacit/internal/evidence"
	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/recall"
	"github.com/tacit/tacit/internal/store"
)

// A list has so many pages of so many items. Filters reach what lies beyond.
const (
	pageSize = 25
	lastPage = 40
)

type memoriesPage struct {
	Query       string
	Filtered    bool
	Rows        []memoryRow
	First, Last int
	Total       int  // 0 if it is not known
	Cut         bool // there is more than the last page
	Pager       pager
}

type memoryRow struct {
	memory.Memory
	Heading, Excerpt template.HTML
}

func (d *Dashboard) memories(v *visit) error {
	filter, err := filterOf(v)
	if err != nil {
		return err
	}
	number, err := v.pageNumber(lastPage)
	if err != nil {
		return err
	}
	filter.Limit, filter.Offset = pageSize+1, (number-1)*pageSize
	page := memoriesPage{Query: strings.TrimSpace(v.Field("q")), First: filter.Offset + 1}
	page.Filtered = slices.ContainsFunc([]string{"type", "status", "tag", "pinned", "from", "to", "page"},
		func(name string) bool { return v.Field(name) != "" })
	if page.Query == "" {
		page.Rows, err = d.browse(v, filter)
	} else {
		page.Rows, err = d.search(v, filter)
	}
	if err != nil {
		return err
	}
	more := len(page.Rows) > pageSize
	page.Rows = page.Rows[:min(len(page.Rows), pageSize)]
	page.Last, page.Cut, page.Pager = filter.Offset+len(page.Rows), more && number == lastPage, v.pager(number, more && number < lastPage)
	switch {
	case !more:
		page.Total = page.Last
	case page.Query == "" && len(filter.Tags) == 0:
		if page.Total, err = d.store.CountUpTo(v.ctx, filter, 0); err != nil {
			return err
		}
	}
	return v.render(http.StatusOK, "memories", "Memories", page)
}

func filterOf(v *visit) (filter store.Filter, err error) {
	filter = store.Filter{Scope: v.scope(), Pinned: v.Field("pinned") != "", Tags: list(v.Field("tag"), ",")}
	if name := v.Field("type"); name != "" {
		filter.Types = make([]memory.Type, 1)
		if filter.Types[0], err = memory.ParseType(name); err != nil {
			return filter, err
		}
	}
	if name := v.Field("status"); name == "any" {
		filter.Statuses = memory.Statuses()
	} else if name != "" {
		filter.Statuses = make([]memory.Status, 1)
		if filter.Statuses[0], err = memory.ParseStatus(name); err != nil {
			return filter, err
		}
	}
	if filter.Since, err = dayStart(v.Field("from"), 0); err != nil {
		return filter, err
	}
	filter.Until, err = dayStart(v.Field("to"), 1)
	return filter, err
}

// dayStart is the start of the day so many after a date, or the zero time for no date.
func dayStart(date string, daysLater int) (time.Time, error) {
	if date == "" {
		return time.Time{}, nil
	}
	day, err := time.ParseInLocation(time.DateOnly, date, time.Local)
	if err != nil {
		return day, memory.InvalidError("a date must have the form 2026-01-31")
	}
	return day.AddDate(0, 0, daysLater), nil
}

// list splits a field into its items, without the blank ones.
func list(field, separator string) []string {
	var items []string
	for item := range strings.SplitSeq(field, separator) {
		if item = strings.TrimSpace(item); item != "" {
			items = append(items, item)
		}
	}
	return items
}

func (d *Dashboard) browse(v *visit, filter store.Filter) ([]memoryRow, error) {
	found, err := d.store.Browse(v.ctx, filter)
	rows, root := make([]memoryRow, len(found)), d.root(v)
	for i, m := range found {
		m.Stale = evidence.Stale(root, m)
		rows[i] = memoryRow{m, inline(m.Title), inline(afterTitle(m))}
	}
	return rows, err
}

// root is the worktree to check a list against. A list of several projects has none.
func (d *Dashboard) root(v *visit) string {
	if v.Project.ID == 0 {
		return ""
	}
	return d.options.Workspace(v.Project).Root
}

func (d *Dashboard) search(v *visit, filter store.Filter) ([]memoryRow, error) {
	hits, err := d.recall().Search(v.ctx, recall.Query{Text: v.Field("q"), Filter: filter, Root: d.root(v), Prefix: true})
	rows := make([]memoryRow, len(hits))
	for i, hit := range hits {
		// The snippet knows what an unfinished or mistyped word was taken for.
		words := v.Field("q")
		for _, span := range hit.Snippet {
			if span.Match && !hasMatch(recall.Highlight(span.Text, words)) {
				words += " " + span.Text
			}
		}
		heading, excerpt := recall.Highlight(hit.Memory.Title, words), recall.Highlight(afterTitle(hit.Memory), words)
		rows[i] = memoryRow{hit.Memory, marked(heading, true), marked(excerpt, true)}
		if !hasMatch(heading) && !hasMatch(excerpt) && hasMatch(hit.Snippet) {
			rows[i].Excerpt = marked(hit.Snippet, false)
		}
	}
	return rows, err
}

func hasMatch(spans []recall.Span) bool {
	return slices.ContainsFunc(spans, func(s recall.Span) bool { return s.Match })
}

// afterTitle is the gist without the words that the title already has.
func afterTitle(m memory.Memory) string {
	rest, opens := strings.CutPrefix(m.Gist, strings.TrimRight(m.Title, ".…"))
	switch {
	case !opens:
	case rest == "" || rest == "." || strings.HasPrefix(rest, ". "):
		return strings.TrimLeft(rest, ". ")
	case strings.HasPrefix(strings.TrimLeft(rest, ",;:"), " ") && strings.Count(rest, "`")%2 == 0:
		return "…" + strings.TrimLeft(rest, ",;: ")
	}
	return m.Gist
}
