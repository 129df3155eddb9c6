package app

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/tacit/tacit/internal/activity/insight"
	"github.com/tacit/tacit/internal/extract/claim"
	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/store"
)

// A Day is what happened on one day, in the local zone.
type Day struct {
	Date    string      `json:"date"`
	Worked  []RecapLine `json:"worked"`
	Decided []RecapLine `json:"decided"`
	Fixed   []RecapLine `json:"fixed"`
	Open    []RecapLine `json:"open"`
}

// A RecapLine is one thing that happened. It leads to a memory, or else to a session.
type RecapLine struct {
	Project   string `json:"project"`
	SessionID string `json:"session_id,omitempty"`
	MemoryID  string `json:"memory_id,omitempty"`
	Text      string `json:"text"`
	Branch    string `json:"branch,omitempty"`
	Summary   string `json:"summary,omitempty"` // of what the tools did
}

// Recap tells what was worked on, decided, fixed and left open since a time, the latest day first.
func (a App) Recap(ctx context.Context, scope store.Scope, since time.Time) ([]Day, error) {
	r := recap{since: since, days: map[string]*Day{}, fixedIn: map[string]bool{}, turnsIn: map[string][]memory.Turn{}}
	memories, err := a.Store.Memories(ctx, store.Filter{
		Scope: scope, Since: since, Statuses: []memory.Status{memory.StatusActive},
		Types: []memory.Type{memory.TypeDecision, memory.TypeRule, memory.TypeError},
	})
	if err != nil {
		return nil, err
	}
	for _, m := range slices.Backward(memories) {
		r.addMemory(m)
	}
	sessions, err := a.Store.SessionDigests(ctx, store.SessionFilter{Scope: scope, Since: since})
	if err != nil {
		return nil, err
	}
	turnsOf := map[string][]memory.Turn{}
	for _, session := range sessions {
		if turnsOf[session.ID], err = a.Store.Turns(ctx, session.ID); err != nil {
			return nil, err
		}
		r.turnsIn[session.Project] = append(r.turnsIn[session.Project], turnsOf[session.ID]...)
	}
	for _, session := range slices.Backward(sessions) {
		turns := turnsOf[session.ID]
		fixes, err := a.fixesOf(ctx, session.ID, turns)
		if err != nil {
			return nil, err
		}
		r.addWork(session.Session, turns)
		r.addFixes(session.Session, fixes)
	}
	days := make([]Day, 0, len(r.days))
	for _, date := range slices.Backward(slices.Sorted(maps.Keys(r.days))) {
		days = append(days, *r.days[date])
	}
	return days, nil
}

// fixesOf adds to a session's stored fixes those of tests that failed with no error line, which have no signature to be stored by.
func (a App) fixesOf(ctx context.Context, sessionID string, turns []memory.Turn) ([]memory.Fix, error) {
	fixes, err := a.Store.SessionFixes(ctx, sessionID)
	if err != nil || !slices.ContainsFunc(turns, func(t memory.Turn) bool { return t.TestsFailed > 0 }) {
		return fixes, err
	}
	occurrences, err := a.Store.Occurrences(ctx, sessionID)
	ofCall := map[string]memory.Occurrence{}
	for _, o := range occurrences {
		ofCall[o.CallID] = o
	}
	for _, repair := range insight.Repairs(insight.History{SessionID: sessionID, Turns: turns, Occurrences: occurrences}) {
		if pass := ofCall[repair.Pass]; ofCall[repair.Failures[0]].Signature == "" {
			fixes = append(fixes, memory.Fix{TurnID: pass.TurnID, Problem: repair.Problem, At: pass.At})
		}
	}
	slices.SortStableFunc(fixes, func(a, b memory.Fix) int { return a.At.Compare(b.At) })
	return fixes, err
}

type recap struct {
	since   time.Time
	days    map[string]*Day
	fixedIn map[string]bool          // the turns whose fix a note tells of
	turnsIn map[string][]memory.Turn // by project
}

func (r recap) day(at time.Time) *Day {
	date := at.Local().Format(time.DateOnly)
	if r.days[date] == nil {
		r.days[date] = &Day{Date: date, Worked: []RecapLine{}, Decided: []RecapLine{}, Fixed: []RecapLine{}, Open: []RecapLine{}}
	}
	return r.days[date]
}

func (r recap) addMemory(m memory.Memory) {
	if m.Form != memory.FormNote && !m.Unnoted { // its notes speak for it
		return
	}
	const weak = 0.6
	if m.KeptTurnID != "" && m.WrittenBy == memory.ByReply && m.Importance < weak && !m.Vouched { // such a sentence seldom stands alone
		return
	}
	day, line := r.day(m.CreatedAt), RecapLine{Project: m.Project, MemoryID: m.ID, Text: cmp.Or(m.Gist, m.Title)}
	if m.Type == memory.TypeError {
		day.Fixed, r.fixedIn[m.TurnID] = append(day.Fixed, line), true
	} else {
		day.Decided = append(day.Decided, line)
	}
}

// addWork gives a session a line on each day that it had turns, and says on its last how it stood.
func (r recap) addWork(session memory.Session, turns []memory.Turn) {
	byDay := map[*Day][]memory.Turn{}
	for _, t := range turns {
		if !t.StartedAt.Before(r.since) {
			day := r.day(t.StartedAt)
			byDay[day] = append(byDay[day], t)
		}
	}
	for day, ofDay := range byDay {
		last := ofDay[len(ofDay)-1]
		line := RecapLine{Project: session.Project, SessionID: session.ID}
		worked := line
		worked.Text, worked.Branch, worked.Summary = cmp.Or(insight.Title(ofDay), session.Title), last.Branch, insight.SummarizeSession(ofDay)
		day.Worked = append(day.Worked, worked)
		line.Text = leftOpen(turns, r.turnsIn[session.Project])
		if line.Text != "" && last.ID == turns[len(turns)-1].ID {
			day.Open = append(day.Open, line)
		}
	}
}

func (r recap) addFixes(session memory.Session, fixes []memory.Fix) {
	told := map[string]bool{}
	for _, fix := range fixes {
		if fix.At.Before(r.since) || r.fixedIn[fix.TurnID] || told[fix.Problem] {
			continue
		}
		day := r.day(fix.At)
		day.Fixed, told[fix.Problem] = append(day.Fixed, RecapLine{Project: session.Project, SessionID: session.ID, Text: fix.Problem}), true
	}
}

// leftOpen says what a session left to do, as far as its turns tell, and the project's later work on that branch has not done.
func leftOpen(turns, ofProject []memory.Turn) string {
	since := func(t memory.Turn, is func(memory.Turn) bool) bool {
		return slices.ContainsFunc(ofProject, func(later memory.Turn) bool {
			return later.Branch == t.Branch && later.StartedAt.After(t.StartedAt) && is(later)
		})
	}
	var open []string
	for _, t := range slices.Backward(turns) {
		if t.TestsPassed+t.TestsFailed == 0 {
			continue
		}
		if endedFailing(t) && !since(t, passedAllTests) {
			open = append(open, "The last test run failed.")
		}
		break
	}
	for _, t := range slices.Backward(turns) {
		if t.Handover.Open != "" && !since(t, func(later memory.Turn) bool { return did(later, t.Handover.Open) }) {
			open = append(open, t.Handover.Open)
		}
		if t.Handover.Open != "" || len(t.FilesModified) > 0 || t.Handover.Commit != "" { // later work may have done it
			break
		}
	}
	return strings.Join(open, " ")
}

func endedFailing(t memory.Turn) bool { return t.TestsPassed == 0 || t.LastTest == memory.OutcomeFail }

func passedAllTests(t memory.Turn) bool {
	return !endedFailing(t) && !t.TestLimits.Partial && !t.TestLimits.Unrepeated
}

// did reports whether a turn edited files for a to-do, and did not leave it to do again.
func did(t memory.Turn, toDo string) bool {
	return len(t.FilesModified) > 0 && claim.Mentions(t.Handover.Task+"\n\n"+t.Gist, toDo) && !claim.Mentions(t.Handover.Open, toDo)
}
