package web

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tacit/tacit/internal/activity/insight"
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
	Page       int
	Continued  bool // it began on an earlier page
	Events     []*event
	Memories   []memory.Memory
	EditCounts []memory.Memory // folded into a line
	Injected   int             // characters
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
	insight.Repair
	Failure *event // its first sighting
}

// Name says what went wrong, if the output showed it.
func (e *event) Name() string { return insight.FailureName(&e.Occurrence) }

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
	insight.History
	memories   []memory.Memory
	injections []store.Injection
}

// timeline arranges a session by turn. What belongs to no turn comes last, in a step without a number.
func (h history) timeline() []step {
	steps, position := make([]step, len(h.Turns)+1), map[string]int{}
	for i, turn := range h.Turns {
		steps[i].Turn, position[turn.ID] = turn, i
	}
	stepOf := func(turnID string) *step {
		if i, found := position[turnID]; found {
			return &steps[i]
		}
		return &steps[len(h.Turns)]
	}
	for _, e := range h.events() {
		// A quiet success is shown only where it ends a failure.
		if s := stepOf(e.TurnID); e.Type != "" || len(e.Repairs) > 0 || e.Mending {
			s.Events = append(s.Events, e)
		}
	}
	for _, m := range h.memories {
		s := stepOf(m.TurnID)
		if m.IsEditCount() {
			s.EditCounts = append(s.EditCounts, m)
		} else {
			s.Memories = append(s.Memories, m)
		}
	}
	for _, injection := range h.injections {
		// A prompt's hook runs a moment before the transcript dates its turn.
		next, _ := slices.BinarySearchFunc(h.Turns, injection.At.Add(time.Second), func(t memory.Turn, at time.Time) int { return t.StartedAt.Compare(at) })
		steps[max(next-1, 0)].Injected += injection.Chars
	}
	if rest := steps[len(h.Turns)]; len(rest.Events)+len(rest.Memories)+len(rest.EditCounts) == 0 {
		steps = steps[:len(h.Turns)]
	}
	return paginate(steps)
}

// events ties each failure to the changes and the run that ended it.
func (h history) events() []*event {
	events, ofCall := make([]*event, len(h.Occurrences)), map[string]*event{}
	for i, o := range h.Occurrences {
		events[i] = &event{Occurrence: o, Anchor: "event-" + strconv.Itoa(i+1)}
		ofCall[o.CallID] = events[i]
	}
	for _, r := range insight.Repairs(h.History) {
		pass := ofCall[r.Pass]
		pass.Repairs = append(pass.Repairs, repair{r, ofCall[r.Failures[0]]})
		for _, call := range r.Failures {
			ofCall[call].FixedAt = pass
		}
		for _, call := range r.Changes {
			ofCall[call].Mending = true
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
				piece.Memories, piece.EditCounts, piece.Verdict, piece.Dropped = nil, nil, "", "" // its outcome follows its last event
			}
			pieces = append(pieces, piece)
			if len(events) == 0 {
				break
			}
		}
	}
	return pieces
}
