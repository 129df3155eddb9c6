// Package insight summarises what a session's tools did, and finds what is worth keeping in it.
//
// [Promote] drafts memories by three heuristics: a failing test that edits made pass, an error
// that recurred, and a file edited again and again. [Fixes] records how each error was fixed.
// All functions are pure, take occurrences in the order they happened, and are linear in their number.
package insight

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tacit/tacit/internal/memory"
)

// History is all that is known of one session.
type History struct {
	SessionID   string
	Turns       []memory.Turn
	Occurrences []memory.Occurrence
}

// Promote returns a session's drafts: solutions, then pitfalls, then patterns, each kind best first.
// A draft's id derives from the session, its heuristic and its subject, so promoting a longer
// history again gives the same ids. The caller sets the project and the source kind.
func Promote(h History, t memory.Thresholds) []memory.Memory {
	s := indexSession(h)
	drafts := slices.Concat(
		bestFirst(s.solutions(t.TestFixEdits)),
		bestFirst(s.pitfalls(t.RecurringError)),
		bestFirst(s.patterns(t.IterativeEdits)),
	)
	return first(drafts, max(t.MaxPerSession, 0))
}

// Fixes returns one fix for each error signature that a change really fixed.
func Fixes(h History) []memory.Fix {
	s := indexSession(h)
	var fixes []memory.Fix
	for _, r := range s.repairs {
		// That a conflict goes away when it is resolved is no news.
		if r.failure.Signature == "" || strings.HasPrefix(r.failure.Diagnostic, "CONFLICT (") {
			continue
		}
		fixes = append(fixes, memory.Fix{
			ID:        memory.DeriveID(h.SessionID, "fix", r.subject),
			SessionID: h.SessionID,
			TurnID:    r.pass.TurnID,
			MemoryID:  s.id(memory.TriggerTestFix, r.primary.subject),
			Signature: r.failure.Signature,
			Problem:   problem(r.failure, maxGist),
			Remedy:    s.fixSummary(r),
			Files:     append([]string{}, first(r.files, maxFiles)...),
			At:        r.pass.At,
		})
	}
	return fixes
}

// PromoteOne drafts a memory from any event, whatever the thresholds, or reports false if the session has no such event.
// An event that a heuristic could promote gets the id that the heuristic would give it.
func PromoteOne(h History, eventID string) (memory.Memory, bool) {
	var o *memory.Occurrence
	for i := range h.Occurrences {
		if eventID != "" && h.Occurrences[i].EventID == eventID {
			o = &h.Occurrences[i]
		}
	}
	if o == nil {
		return memory.Memory{}, false
	}
	m := indexSession(h).byHand(o)
	m.Reason = "promoted by hand from the event: " + o.Summary
	return m, true
}

func (s *session) byHand(o *memory.Occurrence) memory.Memory {
	for _, r := range slices.Backward(s.repairs) {
		if r.failure.EventID == o.EventID && r.failure.Signature == o.Signature || r.pass.EventID == o.EventID && r.primary == r {
			return s.solution(r.primary)
		}
	}
	switch {
	case o.Outcome == memory.OutcomeFail && !o.Incidental:
		return s.pitfall(s.occurrencesWhere(func(other *memory.Occurrence) bool {
			return other.Signature == o.Signature && (o.Signature != "" || other.EventID == o.EventID)
		}))
	case (o.Type == memory.EventEdit || o.Type == memory.EventWrite) && len(o.Files) > 0:
		return s.pattern(s.occurrencesWhere(func(other *memory.Occurrence) bool {
			return (other.Type == memory.EventEdit || other.Type == memory.EventWrite) && slices.Equal(other.Files, o.Files)
		}))
	}
	return s.note(o)
}

func bestFirst(drafts []memory.Memory) []memory.Memory {
	slices.SortStableFunc(drafts, func(a, b memory.Memory) int { return cmp.Compare(b.Importance, a.Importance) })
	return drafts
}
