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

// A Repair is one time that a failure was got rid of. It names occurrences by the ids of their calls.
type Repair struct {
	Failures        []string // from the first sighting on
	Changes         []string
	Pass            string // the run that showed it gone
	Problem, Remedy string
}

// Repairs returns all of a session's repairs, in order. Unlike [Fixes] it has each one
// of a failure that came back, and those of failing tests that showed no error line.
func Repairs(h History) []Repair {
	s := indexSession(h)
	repairs := make([]Repair, len(s.allRepairs))
	for i, r := range s.allRepairs {
		repairs[i] = Repair{
			Failures: callIDs(r.sightings), Changes: callIDs(r.changes), Pass: r.pass.CallID,
			Problem: problem(r.failure, maxGist), Remedy: s.fixSummary(r),
		}
	}
	return repairs
}

func callIDs(occurrences []*memory.Occurrence) []string {
	ids := make([]string, len(occurrences))
	for i, o := range occurrences {
		ids[i] = o.CallID
	}
	return ids
}

func bestFirst(drafts []memory.Memory) []memory.Memory {
	slices.SortStableFunc(drafts, func(a, b memory.Memory) int { return cmp.Compare(b.Importance, a.Importance) })
	return drafts
}
