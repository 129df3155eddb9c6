package store

import (
	"context"
	"slices"
	"strconv"
	"time"

	"github.com/tacit/tacit/internal/memory"
)

// NotesOf returns the notes that were taken from the kept turn with this id, whatever their status.
func (r Reader) NotesOf(ctx context.Context, keptTurnID string) ([]memory.Memory, error) {
	return all(ctx, r, memoryFields, selectMemories+"m.kept_turn_id = ? AND m.kept_turn_id <> '' ORDER BY m.num", keptTurnID)
}

// RetiredNotesOf returns the retired notes of the kept turns with these ids, but for those that only made way for a model's.
func (r Reader) RetiredNotesOf(ctx context.Context, keptTurnIDs []string) ([]memory.Memory, error) {
	var found []memory.Memory
	for ids := range slices.Chunk(keptTurnIDs, 500) {
		where := &conditions{}
		where.add("m.status || '' = 'retired' AND m.kept_turn_id <> ''") // "|| ''" keeps the planner on the turns
		where.add("NOT EXISTS (SELECT 1 FROM revisions WHERE memory_id = m.id AND actor = ?)", ActorDistiller)
		oneOf(where, "m.kept_turn_id", ids)
		notes, err := all(ctx, r, memoryFields, selectMemories+where.String(), where.args...)
		if err != nil {
			return nil, err
		}
		found = append(found, notes...)
	}
	return found, nil
}

// CandidatesOfTurns returns the notes in use that were taken from the kept turns with these ids.
func (r Reader) CandidatesOfTurns(ctx context.Context, scope Scope, keptTurnIDs []string) ([]Candidate, error) {
	if len(keptTurnIDs) == 0 {
		return nil, nil
	}
	where := scope.conditions("m.project_id + 0") // "+ 0" keeps the planner on the turns
	where.add("m.status || '' = 'active' AND m.kept_turn_id <> ''")
	oneOf(where, "m.kept_turn_id", keptTurnIDs)
	return all(ctx, r, candidateFields, "SELECT "+candidateColumns+", m.terms FROM memories m WHERE "+where.String(), where.args...)
}

// SessionNotes returns the last of a session's notes that are in use, oldest first.
func (r Reader) SessionNotes(ctx context.Context, sessionID string, last int) ([]memory.Memory, error) {
	notes, err := all(ctx, r, memoryFields, selectMemories+"m.source_ref = ? AND m.status = 'active' AND m.form = 'note' AND m.origin <> 'sync'"+
		" ORDER BY m.num DESC LIMIT ?", sessionID, last)
	slices.Reverse(notes)
	return notes, err
}

// Rules returns the most important of the rules that are in use in some projects.
func (r Reader) Rules(ctx context.Context, projectIDs []int64, most int) ([]Candidate, error) {
	where := Scope{ProjectIDs: projectIDs}.conditions("m.project_id")
	where.add("m.status = 'active' AND m.type = 'rule' AND m.type <> ''") // as the index memories_by_kind has it
	return all(ctx, r, candidateFields, "SELECT "+candidateColumns+", m.terms FROM memories m WHERE "+where.String()+
		" ORDER BY m.importance + 0 DESC, m.created_at DESC LIMIT "+strconv.Itoa(most), where.args...)
}

// TopNotes returns, without their terms, what a brief chooses from besides the rules: a project's pinned and most important
// notes and its newest, count of each. Kept turns that no notes were looked for in count as notes.
func (r Reader) TopNotes(ctx context.Context, projectID int64, count int) ([]Candidate, error) {
	// The condition is that of the indexes notes_by_worth and notes_by_time.
	const told = "SELECT num FROM memories WHERE project_id = ? AND (status = 'active' AND (form <> 'turn' OR vouched) OR status IN ('active', 'draft') AND pinned)"
	limit := " DESC LIMIT " + strconv.Itoa(count)
	return all(ctx, r, candidateFields, "SELECT "+candidateColumns+", '' FROM memories m WHERE m.num IN ("+
		"SELECT num FROM ("+told+" ORDER BY pinned DESC, importance DESC, created_at"+limit+") important UNION ALL "+
		"SELECT num FROM ("+told+" ORDER BY created_at"+limit+") newest)", projectID, projectID)
}

// UnnotedTurns returns some of the kept turns after an id that no notes were looked for in, other than teammates'.
func (r Reader) UnnotedTurns(ctx context.Context, afterID string, most int) ([]memory.Memory, error) {
	return all(ctx, r, memoryFields, selectMemories+"m.id > ? AND m.form = 'unnoted' AND NOT "+isNote+" AND m.origin <> 'sync' ORDER BY m.id LIMIT ?", afterID, most)
}

// A ProjectTurn is one of a project's last turns.
type ProjectTurn struct {
	memory.Turn
	TurnMarks
	Unattended bool
}

type sessionMark struct {
	Unattended *bool `json:"unattended"`
}

// LastTurns returns a project's last substantive turns, newest first: those on a branch, or with "" on any.
func (r Reader) LastTurns(ctx context.Context, projectID int64, branch string, most int) ([]ProjectTurn, error) {
	where := &conditions{}
	// A turn that a wrong clock has dated would stay the last.
	where.add("project_id = ? AND started_at < ? AND gist <> '' AND stage <> 'skipped'", projectID, micros(memory.Future(time.Now())))
	if branch != "" {
		where.add("branch = ?", branch)
	}
	fields := func(t *ProjectTurn) []any {
		return []any{asJSON(&t.Turn), &t.Gist, asJSON(&t.TurnMarks), asJSON(&sessionMark{&t.Unattended})}
	}
	return all(ctx, r, fields,
		"SELECT detail, gist, marks, COALESCE((SELECT marks FROM sessions WHERE id = turns.session_id), '') FROM turns WHERE "+where.String()+
			" ORDER BY started_at DESC LIMIT "+strconv.Itoa(most), where.args...)
}
