package store

import (
	"context"
	"reflect"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/privacy"
)

// MetaScrubbed says which version of the privacy rules the stored rows have been rewritten with, and how far.
const MetaScrubbed = "scrubbed"

// AsStored returns a Reader that does not scrub what it reads. It is for finding the rows that need rewriting.
func (r Reader) AsStored() Reader {
	r.asStored = true
	return r
}

// rescrub applies today's privacy rules to a row that may have been stored under older ones.
// Every row that is read passes here, so nothing that is shown, injected or sent has to remember to.
// A struct of a query's own is searched for the types that hold users' text.
func rescrub(row any) {
	var scrubber privacy.Scrubber
	switch row := row.(type) {
	case *memory.Memory:
		if row.Content != "" || row.Gist != "" { // a search's candidates have no text
			*row = scrubber.Memory(*row).Value()
		}
	case *memory.Turn:
		*row = scrubber.Turn(*row).Value()
	case *memory.Occurrence:
		*row = scrubber.Occurrence(*row).Value()
	case *memory.Fix:
		*row = scrubber.Fix(*row).Value()
	case *memory.Event:
		row.Summary = privacy.Mask(row.Summary)
	case *memory.Session:
		row.Summary = privacy.Mask(row.Summary)
	default:
		v := reflect.ValueOf(row).Elem()
		if v.Kind() != reflect.Struct {
			return
		}
		for i := range v.NumField() {
			if field := v.Field(i); field.Kind() == reflect.Struct && field.CanSet() {
				rescrub(field.Addr().Interface())
			}
		}
	}
}

// MemoriesAfter returns up to limit of the memories in scope, of any status, whose ids sort after id.
func (r Reader) MemoriesAfter(ctx context.Context, scope Scope, id string, limit int) ([]memory.Memory, error) {
	where := scope.conditions("m.project_id + 0") // "+ 0" keeps the planner on the index of ids
	where.add("m.id > ?", id)
	return all(ctx, r, memoryFields, selectMemories+where.String()+" ORDER BY m.id"+r.dialect.page(limit, 0), where.args...)
}

// SessionIDsAfter is [Reader.MemoriesAfter] for the ids of sessions, also of those that are off.
func (r Reader) SessionIDsAfter(ctx context.Context, scope Scope, id string, limit int) ([]string, error) {
	where := scope.conditions("project_id + 0")
	where.add("id > ?", id)
	return all(ctx, r, column[string], "SELECT id FROM sessions WHERE "+where.String()+" ORDER BY id"+r.dialect.page(limit, 0), where.args...)
}
