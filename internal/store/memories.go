package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/privacy"
)

// memoryColumns are read by [memoryFields], from "memories m".
const memoryColumns = `m.id, m.project_id, (SELECT name FROM projects WHERE id = m.project_id), m.type, m.trigger_name,
	m.status, m.importance, m.pinned, m.vouched, m.reinforced, m.helpful, m.unhelpful, m.created_at, m.updated_at,
	m.superseded_by, m.source_kind, m.source_ref, m.turn_id, m.origin, m.author, m.branch, m.signature,
	m.tags, m.files, m.anchors, m.title, m.gist, m.reason, m.metadata, m.content,
	` + formColumns + `, m.written_by, m.agent, m.kept_turn_id, m.cues, CASE m.author WHEN '' THEN '' ELSE m.versions END`

// isNote holds for a note. What a person stands behind is one for as long as they do, whatever its stored form.
const isNote = "(m.form = 'note' OR m.vouched OR m.pinned)"

// formColumns are a memory's Form and Unnoted.
const formColumns = "CASE WHEN " + isNote + " THEN 'note' ELSE 'turn' END, (m.form = 'unnoted' AND NOT " + isNote + ")"

func storedForm(m memory.Memory) string {
	if m.Unnoted {
		return "unnoted"
	}
	return string(m.Form)
}

// projectField scans the name of a memory's project, from which its scope follows.
type projectField struct{ *memory.Memory }

func (f projectField) Scan(value any) error {
	var name sql.NullString
	err := name.Scan(value)
	f.Project, f.Scope = name.String, memory.ScopeOf(name.String)
	return err
}

// gistVersion picks one field out of a memory's versions.
type gistVersion struct {
	Gist *memory.Version `json:"gist"`
}

const selectMemories = "SELECT " + memoryColumns + " FROM memories m WHERE "

func memoryFields(m *memory.Memory) []any {
	return []any{
		&m.ID, &m.ProjectID, projectField{m}, &m.Type, &m.Trigger,
		&m.Status, &m.Importance, &m.Pinned, &m.Vouched, &m.Reinforced, &m.Helpful, &m.Unhelpful,
		timeField{&m.CreatedAt}, timeField{&m.UpdatedAt},
		&m.SupersededBy, &m.SourceKind, &m.SourceRef, &m.TurnID, &m.Origin, &m.Author, &m.Branch, &m.Signature,
		asJSON(&m.Tags), asJSON(&m.Files), asJSON(&m.Anchors), &m.Title, &m.Gist, &m.Reason, asJSON(&m.Metadata), &m.Content,
		&m.Form, &m.Unnoted, &m.WrittenBy, &m.Agent, &m.KeptTurnID, asJSON(&m.Cues), asJSON(&gistVersion{&m.Wording}),
	}
}

// Memory returns the memory with this whole id, in whatever project.
func (r Reader) Memory(ctx context.Context, id string) (memory.Memory, error) {
	return one(ctx, r, memoryFields, selectMemories+"m.id = ?", id)
}

// FindMemory returns the one memory in scope whose id starts with prefix.
func (r Reader) FindMemory(ctx context.Context, scope Scope, prefix string) (memory.Memory, error) {
	// The "+ 0" keeps the planner on the index of ids.
	where := scope.conditions("m.project_id + 0")
	clause, args := r.dialect.hasPrefix("m.id", strings.ToLower(prefix))
	where.add(clause, args...)
	found, err := all(ctx, r, memoryFields, selectMemories+where.String()+" LIMIT 2", where.args...)
	return only(found, err, "memory", prefix)
}

// only returns the single thing that a prefix names.
func only[T any](found []T, err error, what, prefix string) (T, error) {
	switch {
	case err != nil:
	case len(found) == 0 || prefix == "":
		err = fmt.Errorf("%s %q: %w", what, prefix, ErrNotFound)
	case len(found) > 1:
		err = fmt.Errorf("%s %q: %w; give more of it", what, prefix, ErrAmbiguous)
	default:
		return found[0], nil
	}
	var zero T
	return zero, err
}

// Memories returns what the filter selects, newest first.
func (r Reader) Memories(ctx context.Context, filter Filter) ([]memory.Memory, error) {
	where := filter.conditions(r.dialect)
	return all(ctx, r, memoryFields, selectMemories+where.String()+" ORDER BY m.created_at DESC, m.num DESC"+
		r.dialect.page(filter.Limit, filter.Offset), where.args...)
}

// CountMemories counts what the filter selects, whatever its limit and offset.
func (r Reader) CountMemories(ctx context.Context, filter Filter) (int, error) {
	where := filter.conditions(r.dialect)
	return one(ctx, r, column[int], "SELECT COUNT(*) FROM memories m WHERE "+where.String(), where.args...)
}

// EachMemory visits what the filter selects, in the order it was stored and in
// constant memory. No query is open during a visit, so visit may write.
func (r Reader) EachMemory(ctx context.Context, filter Filter, visit func(memory.Memory) error) error {
	type numbered struct {
		num int64
		memory.Memory
	}
	fields := func(n *numbered) []any { return append(memoryFields(&n.Memory), &n.num) }
	for after := int64(0); ; {
		where := filter.conditionsOn(r.dialect, "m.project_id + 0") // "+ 0": walk the table in order, and do not sort it
		where.add("m.num > ?", after)
		page, err := all(ctx, r, fields, "SELECT "+memoryColumns+", m.num FROM memories m WHERE "+where.String()+
			" ORDER BY m.num LIMIT 200", where.args...)
		if err != nil || len(page) == 0 {
			return err
		}
		for _, n := range page {
			if err := visit(n.Memory); err != nil {
				return err
			}
			after = n.num
		}
	}
}

// MemoriesByHash returns the memories in scope with this [memory.ContentHash], whatever their status, oldest first.
func (r Reader) MemoriesByHash(ctx context.Context, scope Scope, hash string) ([]memory.Memory, error) {
	where := scope.conditions("m.project_id + 0")
	where.add("m.content_hash = ?", hash)
	return all(ctx, r, memoryFields, selectMemories+where.String()+" ORDER BY m.created_at, m.num", where.args...)
}

// MemoriesOfTurn returns the memories that came from a turn, whatever their status.
func (r Reader) MemoriesOfTurn(ctx context.Context, sessionID, turnID string) ([]memory.Memory, error) {
	return all(ctx, r, memoryFields, selectMemories+"m.source_ref = ? AND m.turn_id = ? ORDER BY m.num", sessionID, turnID)
}

// SessionDrafts returns the unreviewed drafts that the heuristics promoted from a session.
func (r Reader) SessionDrafts(ctx context.Context, sessionID string) ([]memory.Memory, error) {
	return all(ctx, r, memoryFields, selectMemories+`m.source_ref = ? AND m.status = 'draft' AND m.origin <> 'sync'
		AND m.trigger_name IN ('test_fix', 'recurring_error', 'iterative_edits') ORDER BY m.num`, sessionID)
}

// SupersededBy returns the memories that this one replaced.
func (r Reader) SupersededBy(ctx context.Context, id string) ([]memory.Memory, error) {
	return all(ctx, r, memoryFields, selectMemories+"m.superseded_by = ? AND m.superseded_by <> '' ORDER BY m.created_at", id)
}

const writtenColumns = `project_id, seq, type, trigger_name, status, importance, pinned, vouched, reinforced, helpful,
	unhelpful, created_at, updated_at, superseded_by, source_kind, source_ref, turn_id, origin, author, branch, signature,
	content_hash, tags, files, anchors, title, gist, reason, metadata, terms, content, form, written_by, agent, kept_turn_id, cues`

// writtenValues are those of writtenColumns, and then the id.
func writtenValues(m memory.Memory, seq int64, terms string) []any {
	return []any{
		m.ProjectID, seq, m.Type, m.Trigger, m.Status, m.Importance, m.Pinned, m.Vouched, m.Reinforced, m.Helpful,
		m.Unhelpful, micros(m.CreatedAt), micros(m.UpdatedAt), m.SupersededBy, m.SourceKind, m.SourceRef, m.TurnID, m.Origin,
		m.Author, m.Branch, m.Signature, memory.ContentHash(m.Content), listJSON(m.Tags), listJSON(m.Files), anchorsJSON(m),
		m.Title, m.Gist, m.Reason, string(m.Metadata), terms, m.Content,
		storedForm(m), m.WrittenBy, m.Agent, m.KeptTurnID, optionalJSON(m.Cues), m.ID,
	}
}

// PutMemory stores a memory exactly as given, in place of any with its id, and
// numbers the change in its project. It makes no write decision and records no revision.
func (tx *Tx) PutMemory(ctx context.Context, clean privacy.Clean[memory.Memory]) error {
	m := clean.Value().Classified()
	if len(m.Content) > memory.MaxContentBytes {
		return memory.ErrTooLarge
	}
	if err := tx.LockProject(ctx, m.ProjectID); err != nil {
		return err
	}
	old, err := tx.indexEntry(ctx, m.ID)
	if errors.Is(err, ErrNotFound) {
		return tx.AddMemory(ctx, clean)
	}
	if err != nil {
		return err
	}
	seq, err := tx.nextChange(ctx, m.ProjectID)
	if err != nil {
		return err
	}
	if err := tx.advanceVersions(ctx, m); err != nil {
		return err
	}
	entry := entryOf(m)
	values := writtenValues(m, seq, entry.terms)
	err = tx.run(ctx, "UPDATE memories SET ("+writtenColumns+") = ("+placeholders(len(values)-1)+") WHERE id = ?", values...)
	if err != nil {
		return err
	}
	return tx.replaceEntry(ctx, old, entry)
}

// AddMemory is [Tx.PutMemory] for a memory whose id is known not to be stored.
func (tx *Tx) AddMemory(ctx context.Context, clean privacy.Clean[memory.Memory]) error {
	m := clean.Value().Classified()
	if len(m.Content) > memory.MaxContentBytes {
		return memory.ErrTooLarge
	}
	seq, err := tx.nextChange(ctx, m.ProjectID)
	if err != nil {
		return err
	}
	storedAt, err := tx.sharingTime(ctx, m)
	if err != nil {
		return err
	}
	var entry indexed
	if e := tx.unwritten.expectation(m); e != nil {
		entry = e.entry
	} else {
		entry = entryOf(m)
	}
	tx.unwritten.noteAdded(m)
	values := append(writtenValues(m, seq, entry.terms), micros(storedAt))
	entry.num, err = one(ctx, tx.Reader, column[int64],
		"INSERT INTO memories ("+writtenColumns+", id, stored_at) VALUES ("+placeholders(len(values))+") RETURNING num", values...)
	if err != nil {
		return err
	}
	return tx.indexNew(ctx, entry)
}

// anchorsJSON keeps only the anchors that the text still names, so that none outlives an edit or a scrub.
func anchorsJSON(m memory.Memory) string {
	return optionalJSON(slices.DeleteFunc(slices.Clone(m.Anchors), func(anchor string) bool { return !strings.Contains(m.Content, anchor) }))
}

func optionalJSON(list []string) string {
	if len(list) == 0 {
		return ""
	}
	return toJSON(list)
}

// DeleteMemory removes a memory with its index entry, revisions and injections. It leaves no tombstone.
func (tx *Tx) DeleteMemory(ctx context.Context, id string) error {
	entry, err := tx.indexEntry(ctx, id)
	if err != nil {
		return err
	}
	if err := tx.unindex(ctx, entry); err != nil {
		return err
	}
	tx.Purge()
	return tx.runAll(ctx, []string{
		"DELETE FROM memories WHERE id = ?",
		"DELETE FROM revisions WHERE memory_id = ?",
		"DELETE FROM injections WHERE memory_id = ?",
	}, id)
}

// ImportedFrom returns the ids of the imported memories whose source starts with prefix.
func (r Reader) ImportedFrom(ctx context.Context, prefix string) ([]string, error) {
	clause, args := r.dialect.hasPrefix("source_ref", prefix)
	return all(ctx, r, column[string], "SELECT id FROM memories WHERE origin = 'import' AND "+clause, args...)
}
