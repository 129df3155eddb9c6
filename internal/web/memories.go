package web

import (
	"errors"
	"html/template"
	"net/http"
	"slices"
	"strings"

	"github.com/tacit/tacit/internal/evidence"
	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/recall"
	"github.com/tacit/tacit/internal/retain"
	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/internal/team/access"
	"github.com/tacit/tacit/internal/text"
)

// A list has so many pages of so many items. Filters reach what lies beyond.
const (
	pageSize = 25
	lastPage = 40
)

type memoriesPage struct {
	Query       string
	Filtered    bool
	Agents      []string // to filter by
	Rows        []memoryRow
	First, Last int
	Total       int                   // 0 if it is not known
	Cut         bool                  // there is more than the last page
	EditCounts  int                   // that match too, and are folded into a line
	Unsearched  bool                  // those were too many to hold against the query
	Writable    bool                  // some of the rows are
	OutOfUse    bool                  // some of the rows are
	Repeated    []retain.RepeatedRule // above the rules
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
	page := memoriesPage{Query: strings.TrimSpace(v.Field("q")), Filtered: v.filtered(), First: filter.Offset + 1}
	if page.Query == "" {
		page.Rows, err = d.browse(v, filter)
	} else {
		page.Rows, err = d.search(v, filter)
	}
	if err != nil {
		return err
	}
	if len(page.Rows) == 0 && number > 1 { // its last memory has just gone
		return v.redirect(v.Here("page", number-1))
	}
	more := len(page.Rows) > pageSize
	page.Rows = page.Rows[:min(len(page.Rows), pageSize)]
	page.Last, page.Cut, page.Pager = filter.Offset+len(page.Rows), more && number == lastPage, v.pager(number, more && number < lastPage)
	page.Writable = slices.ContainsFunc(page.Rows, func(row memoryRow) bool { return v.CanWrite(row.ProjectID) })
	page.OutOfUse = slices.ContainsFunc(page.Rows, func(row memoryRow) bool { return !row.Live() })
	switch {
	case !more:
		page.Total = page.Last
	case page.Query == "" && len(filter.Tags) == 0:
		if page.Total, err = d.store.CountUpTo(v.ctx, filter, 0); err != nil {
			return err
		}
	}
	if page.EditCounts, page.Unsearched, err = d.countFolded(v, filter, page.Query); err != nil {
		return err
	}
	if page.Agents, err = d.agents(v, page.Rows); err != nil {
		return err
	}
	if slices.Contains(filter.Types, memory.TypeRule) {
		if page.Repeated, err = d.repeatedRules(v); err != nil {
			return err
		}
	}
	return v.render(http.StatusOK, "memories", "Memories", page)
}

// agents names those to filter by. A teammate's memories come without their sessions, so the rows may add some.
func (d *Dashboard) agents(v *visit, rows []memoryRow) ([]string, error) {
	names, err := d.store.SessionAgents(v.ctx, v.scope())
	names = append(names, v.Field("agent"))
	for _, row := range rows {
		names = append(names, row.Agent)
	}
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return name == "" }), err
}

// mostFoldedSearched is how many edit counts are searched just to be counted. More would take longer than the page's own search.
const mostFoldedSearched = 200

// countFolded counts the edit counts that a list leaves out, unless there are too many to search.
func (d *Dashboard) countFolded(v *visit, filter store.Filter, query string) (n int, unsearched bool, err error) {
	if filter.EditCounts == store.OnlyEditCounts {
		return 0, false, nil
	}
	n, err = d.store.CountEditCounts(v.ctx, filter)
	if err != nil || n == 0 || query == "" {
		return n, false, err
	}
	if n > mostFoldedSearched {
		return n, true, nil
	}
	filter.EditCounts, filter.Limit, filter.Offset = store.OnlyEditCounts, n, 0
	hits, err := d.recall().Search(v.ctx, recall.Query{Text: query, Filter: filter, Prefix: true, NoSnippets: true})
	return len(hits), false, err
}

func (d *Dashboard) browse(v *visit, filter store.Filter) ([]memoryRow, error) {
	found, err := d.store.Browse(v.ctx, filter)
	rows, root := make([]memoryRow, len(found)), d.root(v)
	for i, m := range found {
		m.Stale = evidence.Stale(root, m)
		rows[i] = rowOf(m)
	}
	return rows, err
}

func rowOf(m memory.Memory) memoryRow {
	heading, excerpt := headingOf(m)
	return memoryRow{m, inline(heading), inline(excerpt)}
}

// headingOf returns the two lines that a list shows. A note reads best whole, unless it has a title of its own.
func headingOf(m memory.Memory) (heading, excerpt string) {
	if m.Form != memory.FormNote || m.Gist != m.Content {
		return m.Title, afterTitle(m)
	}
	folded := strings.ToLower(m.Gist)
	for token := range text.Tokens(strings.ToLower(m.Title)) {
		if token.Kind != text.Symbol && !strings.Contains(folded, token.Text) {
			return m.Title, afterTitle(m)
		}
	}
	return m.Gist, ""
}

// withID returns the memory that a query is the id of, if any. Whoever has an id wants that one, whatever the filters say.
func (d *Dashboard) withID(v *visit, query string) ([]memoryRow, error) {
	const shortestID = 6
	id := strings.Trim(query, " []")
	if len(id) < shortestID || strings.Trim(strings.ToLower(id), "0123456789abcdef-") != "" {
		return nil, nil
	}
	m, err := d.findMemory(v, access.Read, id)
	if errors.Is(err, store.ErrNotFound) || errors.Is(err, store.ErrAmbiguous) {
		return nil, nil
	}
	return []memoryRow{rowOf(m)}, err
}

// root is the worktree to check a list against. A list of several projects has none.
func (d *Dashboard) root(v *visit) string {
	if v.Project.ID == 0 {
		return ""
	}
	return d.options.Workspace(v.Project).Root
}

func (d *Dashboard) search(v *visit, filter store.Filter) ([]memoryRow, error) {
	if rows, err := d.withID(v, v.Field("q")); err != nil || len(rows) > 0 && filter.Offset == 0 {
		return rows, err
	}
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
		first, second := headingOf(hit.Memory)
		heading, excerpt := recall.Highlight(first, words), recall.Highlight(second, words)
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
