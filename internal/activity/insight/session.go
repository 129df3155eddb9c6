package insight

import (
	"path"
	"slices"
	"strings"

	"github.com/tacit/tacit/internal/memory"
)

// A session is a history, indexed for drafting.
type session struct {
	History
	ignored       []bool   // by occurrence: incidental, or under a stash
	nextCommit    []string // by occurrence: the first commit at or after it
	turnIndex     map[string]int
	allRepairs    []*repair
	repairs       []*repair // the last of each failure
	repairOf      map[string]*repair
	repairsInTurn map[string]int // by turn: how many repairs end in it, any of which its stated cause may be about
}

func indexSession(h History) *session {
	s := &session{
		History:       h,
		ignored:       underStash(h.Occurrences),
		nextCommit:    make([]string, len(h.Occurrences)),
		turnIndex:     make(map[string]int, len(h.Turns)),
		repairOf:      map[string]*repair{},
		repairsInTurn: map[string]int{},
	}
	commit := ""
	for i, o := range slices.Backward(h.Occurrences) {
		s.ignored[i] = s.ignored[i] || o.Incidental
		if o.Commit != "" {
			commit = shortCommit(o.Commit)
		}
		s.nextCommit[i] = commit
	}
	for i, t := range h.Turns {
		s.turnIndex[t.ID] = i
	}
	s.allRepairs, s.repairs = findRepairs(h.Occurrences, s.ignored)
	for _, r := range s.repairs {
		s.repairOf[r.subject] = r
		if r.primary == r {
			s.repairsInTurn[r.pass.TurnID]++
		}
	}
	return s
}

func (s *session) id(heuristic memory.Trigger, subject string) string {
	return memory.DeriveID(s.SessionID, string(heuristic), subject)
}

func (s *session) turn(id string) memory.Turn {
	if i, ok := s.turnIndex[id]; ok {
		return s.Turns[i]
	}
	return memory.Turn{}
}

func (s *session) occurrencesWhere(keep func(*memory.Occurrence) bool) []*memory.Occurrence {
	var kept []*memory.Occurrence
	for i := range s.Occurrences {
		if keep(&s.Occurrences[i]) {
			kept = append(kept, &s.Occurrences[i])
		}
	}
	return kept
}

// cause returns what the assistant said lay behind a repaired failure, in the turn that
// confirmed the repair, made it or met the failure. A turn has one stated cause, so where it could be
// that of another failure, or the failure is a compile error, the sentence must name something of this one.
func (s *session) cause(r *repair) string {
	for _, id := range []string{r.pass.TurnID, s.Occurrences[r.lastChangeAt].TurnID, r.failure.TurnID} {
		cause := s.turn(id).Cause
		if cause == "" {
			continue
		}
		inSource := r.check.Activity == memory.ActivityBuild && len(r.failure.Mentions) > 0
		alone := s.repairsInTurn[id] <= 1 && r.check.Purpose != memory.PurposeLint && (!inSource || mentionsBuilding(cause))
		namesOther, otherTest := s.otherFailures(id, r.failure, cause)
		if mentions(cause, r.failure) || !namesOther && (alone || len(r.failure.Failing) > 0 && !otherTest) {
			return cause
		}
	}
	return ""
}

// otherFailures reports whether a cause names another failure of a turn, and whether other tests failed in it.
func (s *session) otherFailures(turnID string, own *memory.Occurrence, cause string) (named, tests bool) {
	for i := range s.Occurrences {
		o := &s.Occurrences[i]
		sameTest := slices.ContainsFunc(o.Failing, func(name string) bool { return slices.Contains(own.Failing, name) })
		if o.TurnID == turnID && o.Signature != "" && o.Signature != own.Signature && !sameTest && !o.Incidental {
			named, tests = named || mentions(cause, o), tests || len(o.Failing) > 0
		}
	}
	return named, tests
}

func mentionsBuilding(sentence string) bool {
	sentence = strings.ToLower(sentence)
	return slices.ContainsFunc([]string{"build", "compil", "kompil", "typ", "import", "generat"}, func(stem string) bool {
		return strings.Contains(" "+sentence, " "+stem)
	})
}

// mentions reports whether a sentence names an identifier or file of a failure.
func mentions(sentence string, failure *memory.Occurrence) bool {
	text := strings.Join(append([]string{failure.Diagnostic}, failure.Failing...), " ")
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return strings.ContainsRune(" :,;()[]{}'\"`=", r) }) {
		word = strings.TrimPrefix(path.Base(strings.Trim(word, ".")), "Test")
		distinctive := len(word) >= 4 && (strings.ContainsAny(word, "._") || word[1:] != strings.ToLower(word[1:]))
		if distinctive && strings.Contains(sentence, word) {
			return true
		}
	}
	return false
}
