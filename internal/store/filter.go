package store

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/text"
)

// A Scope says which projects a query may see. The zero value is all of the local organisation.
type Scope struct {
	OrgID      int64
	ProjectIDs []int64 // nil: all of the organisation's; empty: none
}

// In returns the scope of one project.
func In(project memory.Project) Scope {
	return Scope{OrgID: project.OrgID, ProjectIDs: []int64{project.ID}}
}

// Org returns the scope's organisation.
func (s Scope) Org() int64 { return max(s.OrgID, memory.LocalOrg) }

// Includes reports whether the scope has a project of its organisation.
func (s Scope) Includes(projectID int64) bool {
	return s.ProjectIDs == nil || slices.Contains(s.ProjectIDs, projectID)
}

// A Filter selects memories. Each empty field selects all, but for Statuses.
type Filter struct {
	Scope
	Types     []memory.Type
	Statuses  []memory.Status // empty: active and draft
	Tags      []string        // every one of them
	AnyTags   []string        // at least one of them
	Pinned    bool            // only those pinned
	Form      memory.Form
	WrittenBy memory.Writer
	Agent     string
	SourceRef string
	Since     time.Time
	Until     time.Time
	Limit     int // 0: no limit
	Offset    int

	AnyTagCase bool // Tags match in either letter case, as people expect and the upstream protocols do not
	EditCounts EditCounts
}

// Narrows reports whether the filter asks for more than a scope's live memories.
func (f Filter) Narrows() bool {
	return len(f.Types)+len(f.Statuses)+len(f.Tags)+len(f.AnyTags) > 0 || f.Pinned ||
		f.EditCounts == OnlyEditCounts || f.Form != "" || f.WrittenBy != "" || f.Agent != "" || f.SourceRef != "" || !f.Since.IsZero() || !f.Until.IsZero()
}

// conditions builds a WHERE clause and its arguments.
type conditions struct {
	clauses []string
	args    []any
}

func (c *conditions) add(clause string, args ...any) {
	c.clauses = append(c.clauses, clause)
	c.args = append(c.args, args...)
}

func (c *conditions) String() string { return strings.Join(c.clauses, " AND ") }

// oneOf requires column to have one of the values, if there are any.
func oneOf[T ~string | ~int64](c *conditions, column string, values []T) {
	if len(values) == 0 {
		return
	}
	args := make([]any, len(values))
	for i, value := range values {
		args[i] = value
	}
	c.add(column+" IN ("+placeholders(len(args))+")", args...)
}

// conditions confines a column of project ids to the scope. Listed projects are
// taken on trust to be the organisation's: whoever lists them looked them up in it.
func (s Scope) conditions(column string) *conditions {
	c := &conditions{}
	switch {
	case s.ProjectIDs == nil:
		c.add(column+" IN (SELECT id FROM projects WHERE org_id = ?)", s.Org())
	case len(s.ProjectIDs) == 0:
		c.add("1 = 0")
	default:
		oneOf(c, column, s.ProjectIDs)
	}
	return c
}

// conditions selects from "memories m".
func (f Filter) conditions(d dialect) *conditions { return f.conditionsOn(d, "m.project_id") }

func (f Filter) conditionsOn(d dialect, projectColumn string) *conditions {
	c := f.Scope.conditions(projectColumn)
	oneOf(c, "m.type", f.Types)
	if len(f.Statuses) == 0 {
		c.add("m.status IN ('active', 'draft')")
	}
	oneOf(c, "m.status", f.Statuses)
	for _, tag := range f.Tags {
		if f.AnyTagCase {
			c.addTagInAnyCase(d, tag)
		} else {
			c.addTag(d, tag)
		}
	}
	f.EditCounts.addTo(c)
	if len(f.AnyTags) > 0 {
		var anyTag conditions
		for _, tag := range f.AnyTags {
			anyTag.addTag(d, tag)
		}
		c.add("("+strings.Join(anyTag.clauses, " OR ")+")", anyTag.args...)
	}
	if f.Pinned {
		c.add("m.pinned")
	}
	switch f.Form {
	case memory.FormNote:
		c.add(isNote)
	case memory.FormTurn:
		c.add("NOT " + isNote)
	}
	if f.WrittenBy != "" {
		c.add("m.written_by = ?", f.WrittenBy)
	}
	if f.Agent != "" {
		c.add("m.agent = ?", f.Agent)
	}
	if f.SourceRef != "" {
		c.add("m.source_ref = ?", f.SourceRef)
	}
	if !f.Since.IsZero() {
		c.add("m.created_at >= ?", micros(f.Since))
	}
	if !f.Until.IsZero() {
		c.add("m.created_at < ?", micros(f.Until))
	}
	return c
}

// hasLowerTag is the condition that a memory has the tag in the next argument, which is JSON, if both are lowered.
// In PostgreSQL it is the expression of the index memories_by_tag. SQLite has the tags in memories_by_kind.
func (d dialect) hasLowerTag() string {
	return d.pick("instr(lower(m.tags), lower(?)) > 0", "CAST(lower(m.tags) AS jsonb) @> CAST('[' || lower(?) || ']' AS jsonb)")
}

func (c *conditions) addTag(d dialect, tag string) {
	if d == postgres {
		c.add("("+d.hasLowerTag()+" AND "+d.contains("m.tags")+")", toJSON(tag), toJSON(tag))
	} else {
		c.add(d.contains("m.tags"), toJSON(tag))
	}
}

// addTagInAnyCase tries a tag's usual spellings too, because SQLite lowers only ASCII letters.
func (c *conditions) addTagInAnyCase(d dialect, tag string) {
	lower := strings.ToLower(tag)
	first := text.Head(lower, 1)
	spellings := []string{tag, lower, strings.ToUpper(tag), strings.ToUpper(first) + lower[len(first):]}
	if len(tag) == text.Length(tag) {
		spellings = spellings[:1]
	}
	var anySpelling conditions
	for _, spelling := range spellings {
		anySpelling.add(d.hasLowerTag(), toJSON(spelling))
	}
	c.add("("+strings.Join(anySpelling.clauses, " OR ")+")", anySpelling.args...)
}

// page is the LIMIT and OFFSET of a query; a limit of 0 is none.
func (d dialect) page(limit, offset int) string {
	count := d.pick("-1", "ALL")
	if limit > 0 {
		count = strconv.Itoa(limit)
	}
	return " LIMIT " + count + " OFFSET " + strconv.Itoa(max(offset, 0))
}
