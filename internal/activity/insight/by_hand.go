package insight

import (
	"slices"

	"github.com/tacit/tacit/internal/memory"
)

// PromoteOne drafts a memory from any one thing that happened, whatever the thresholds, or reports false if there
// is no such thing. The id is that of a tool call, or of an event, which stands for the last of its calls.
// What a heuristic could promote gets the id that the heuristic would give it.
func PromoteOne(h History, id string) (memory.Memory, bool) {
	for i, o := range slices.Backward(h.Occurrences) {
		if o.EventID != "" && (o.CallID == id || o.EventID == id) {
			m := indexSession(h).byHand(&h.Occurrences[i])
			m.Reason = "promoted by hand from the event: " + o.Summary
			return m, true
		}
	}
	return memory.Memory{}, false
}

func (s *session) byHand(o *memory.Occurrence) memory.Memory {
	for _, r := range slices.Backward(s.allRepairs) {
		switch {
		case r.pass == o && r.primary == r:
			return s.solution(r)
		case !slices.Contains(r.sightings, o):
		case r.primary.withMessage == r.failure:
			return s.solution(r.primary)
		default:
			return s.solution(r)
		}
	}
	switch {
	case o.Outcome == memory.OutcomeFail && !o.Incidental:
		return s.pitfall(s.occurrencesWhere(func(other *memory.Occurrence) bool { return errorOf(other) == errorOf(o) }))
	case (o.Type == memory.EventEdit || o.Type == memory.EventWrite) && len(o.Files) > 0:
		return s.pattern(s.occurrencesWhere(func(other *memory.Occurrence) bool {
			return (other.Type == memory.EventEdit || other.Type == memory.EventWrite) && slices.Equal(other.Files, o.Files)
		}))
	}
	return s.note(o)
}
