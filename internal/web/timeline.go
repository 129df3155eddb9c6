package web

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/store"
)

// rowsPerPage bounds a page of the timeline. A turn weighs as much as several events.
const (
	rowsPerPage = 200
	turnWeight  = 4
)

// A step is a turn, or as much of one as fits on a page.
type step struct {
	memory.Turn
	Page      int
	Continued bool // it began on an earlier page
	Events    []*event
	Memories  []memory.Memory
	Injected  int // characters
}

// An event is an occurrence with its part in the story of a failure.
type event struct {
	memory.Occurrence
	Anchor string
	Page   int

	FixedAt *event   // for a failure, the run that showed it gone
	Mending bool     // it is a change that the fix consisted of
	Repairs []repair // for a run, the failures that it showed gone
}

type repair struct {
	memory.Fix
	Failure *event // its first sighting
}

// Failed reports whether the event is a failure, and not a refusal or an interruption.
func (e *event) Failed() bool { return e.Outcome == memory.OutcomeFail && !e.Incidental }

// Label says what happened. A quiet success has no summary, and is known by what it ran.
func (e *event) Label() string {
	var commands []string
	for _, remedy := range e.Remedies {
		commands = append(commands, remedy.Command)
	}
	return cmp.Or(e.Summary, e.Command, strings.Join(commands, "; "), e.Tool)
}

// A history is all that is stored of a session.
type history struct {
	turns       []memory.Turn
	occurrences []memory.Occurrence
	fixes       []memory.Fix
	memories    []memory.Memory
	injections  []store.Injection
}

// timeline arranges a session by turn. What belongs to no turn comes last, in a step without a number.
func (h history) timeline() []step {
	steps, position := make([]step, len(h.turns)+1), map[string]int{}
	for i, turn := range h.turns {
		steps[i].Turn, position[turn.ID] = turn, i
	}
	stepOf := func(turnID string) *step {
		if i, found := position[turnID]; found {
			return &steps[i]
		}
		return &steps[len(h.turns)]
	}
	for _, e := range h.events() {
		// A quiet success is shown only where it ends a failure.
		if s := stepOf(e.TurnID); e.Type != "" || len(e.Repairs) > 0 || e.Mending {
			s.Events = append(s.Events, e)
		}
	}
	for _, m := range h.memories {
		s := stepOf(m.TurnID)
		s.Memories = append(s.Memories, m)
	}
	for _, injection := range h.injections {
		// A prompt's hook runs a moment before the transcript dates its turn.
		next, _ := slices.BinarySearchFunc(h.turns, injection.At.Add(time.Second), func(t memory.Turn, at time.Time) int { return t.StartedAt.Compare(at) })
		steps[max(next-1, 0)].Injected += injection.Chars
	}
	if rest := steps[len(h.turns)]; len(rest.Events)+len(rest.Memories) == 0 {
		steps = steps[:len(h.turns)]
	}
	return paginate(steps)
}

// events ties each failure to the changes and the run that ended it.
func (h history) events() []*event {
	events := make([]*event, len(h.occurrences))
	fixesAt := map[int64][]memory.Fix{}
	for _, fix := range h.fixes {
		fixesAt[fix.At.UnixMicro()] = append(fixesAt[fix.At.UnixMicro()], fix)
	}
	open := map[string][]int{} // where each error was seen
	for i, o := range h.occurrences {
		e := &event{Occurrence: o, Anchor: "event-" + strconv.Itoa(i+1)}
		events[i] = e
		for _, fix := range fixesAt[o.At.UnixMicro()] {
			sightings := open[fix.Signature]
			if len(sightings) == 0 || len(o.Checks) == 0 || o.Signature == fix.Signature {
				continue
			}
			delete(open, fix.Signature)
			e.Repairs = append(e.Repairs, repair{fix, events[sightings[0]]})
			for _, at := range sightings {
				events[at].FixedAt = e
			}
			for _, between := range events[sightings[0]+1 : i] {
				between.Mending = between.Mending || len(between.Remedies) > 0 ||
					slices.ContainsFunc(between.Files, func(file string) bool { return slices.Contains(fix.Files, file) })
			}
		}
		if o.Signature != "" {
			open[o.Signature] = append(open[o.Signature], i)
		}
	}
	return events
}

// paginate gives each step and event its page. It cuts only a turn that no page could hold.
func paginate(steps []step) []step {
	var pieces []step
	page, used := 1, 0
	for _, s := range steps {
		for events := s.Events; ; s.Continued = true {
			piece := s
			piece.Events, events = events[:min(len(events), rowsPerPage)], events[min(len(events), rowsPerPage):]
			weight := turnWeight + len(piece.Events)
			if used > 0 && used+weight > rowsPerPage {
				page, used = page+1, 0
			}
			piece.Page, used = page, used+weight
			for _, e := range piece.Events {
				e.Page = page
			}
			if len(events) > 0 {
				piece.Memories, piece.Verdict, piece.Dropped = nil, "", "" // its outcome follows its last event
			}
			if pieces = append(pieces, piece); len(events) == 0 {
				break
			}
		}
	}
	return pieces
}
