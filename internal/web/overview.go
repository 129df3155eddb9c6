package web

import (
	"cmp"
	"maps"
	"net/http"
	"slices"
	"time"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/retain"
	"github.com/tacit/tacit/internal/store"
)

// Errors, edits and injections are counted over the latest sessions of the period:
// an index to count them all would cost every hook a write.
const (
	recentSessions = 50
	recentCalls    = 2000
)

const (
	rankedErrors = 5
	rankedFiles  = 8
)

type overviewPage struct {
	Period        string
	Periods       []period
	ProjectCounts []store.ProjectCount
	Memories      int
	Drafts        int
	EditCounts    int // drafts that neither figure includes
	Chart         chart
	Repeated      []retain.RepeatedRule

	AllSessions int // in the period
	Sessions    int // how many of the latest the figures below cover
	Errors      []recurringError
	Files       []editedFile
	Injected    []injectedShare
	Chars       int
	Health      *report
}

type period struct {
	Name, Label string
	days        int // 0: since the first memory
}

type recurringError struct {
	memory.Occurrence // the latest
	Project           string
	Times, Sessions   int
	Fix               string
}

type editedFile struct {
	Project, Path string
	Edits         int
	Share         float64 // of the most edited
}

type injectedShare struct {
	store.InjectionTotal
	Share float64
}

// PerSession is the mean number of characters that a session was handed.
func (p overviewPage) PerSession() int { return p.Chars / max(p.Sessions, 1) }

func (d *Dashboard) overview(v *visit) (err error) {
	page := overviewPage{Periods: []period{{"30", "30 days", 30}, {"90", "90 days", 90}, {"365", "Year", 365}, {"all", "All time", 0}}}
	if page.ProjectCounts, err = d.store.ProjectCounts(v.ctx, v.scope()); err != nil {
		return err
	}
	if page.Drafts, err = d.retain(v).CountWaiting(v.ctx, v.scope(), 0); err != nil {
		return err
	}
	if page.Repeated, err = d.repeatedRules(v); err != nil {
		return err
	}
	now := time.Now()
	since, err := page.choosePeriod(v.Field("period"), now)
	if err != nil {
		return err
	}
	calendar := newCalendar(since, now)
	counts, err := d.store.CountOverTime(v.ctx, v.scope(), calendar.edges)
	if err != nil {
		return err
	}
	page.Chart = newChart(calendar, counts)
	since = calendar.edges[0]
	if page.Period == "all" {
		since = time.Time{}
	}
	if err := d.addActivity(v, &page, since); err != nil {
		return err
	}
	if d.monitor != nil && v.runsServer() {
		page.Health = new(d.monitor.report(v.Field("recheck") != ""))
	}
	return v.render(http.StatusOK, "overview", "Overview", page)
}

// choosePeriod returns when the named period starts. Unasked it is the last 30 days, or all time if they are empty.
func (p *overviewPage) choosePeriod(name string, now time.Time) (time.Time, error) {
	month := now.AddDate(0, 0, -29)
	first, quiet := month, true
	for _, c := range p.ProjectCounts {
		p.Memories += c.Telling()
		p.EditCounts += c.EditCounts
		quiet = quiet && c.Last.Before(month)
		if c.Memories > 0 && c.First.Before(first) {
			first = c.First
		}
	}
	p.Period = cmp.Or(name, "30")
	if name == "" && quiet {
		p.Period = "all"
	}
	i := slices.IndexFunc(p.Periods, func(period period) bool { return period.Name == p.Period })
	switch {
	case i < 0:
		return first, memory.InvalidError("the period must be 30, 90, 365 or all")
	case p.Periods[i].days == 0:
		return first, nil
	}
	return now.AddDate(0, 0, 1-p.Periods[i].days), nil
}

func (d *Dashboard) addActivity(v *visit, page *overviewPage, since time.Time) error {
	sessions, err := d.store.Sessions(v.ctx, v.scope(), recentSessions, 0)
	if err != nil {
		return err
	}
	if page.AllSessions, err = d.store.CountSessions(v.ctx, v.scope(), since); err != nil {
		return err
	}
	var ids []string
	for _, session := range sessions {
		if session.EndedAt == nil || !session.EndedAt.Before(since) {
			ids = append(ids, session.ID)
		}
	}
	calls, err := d.store.EditsAndFailures(v.ctx, ids, recentCalls)
	if err != nil {
		return err
	}
	if len(calls) == recentCalls {
		ids = ids[:slices.Index(ids, calls[recentCalls-1].SessionID)+1]
	}
	page.Sessions, page.Files = len(ids), mostEdited(v, calls)
	if page.Errors, err = d.recurringErrors(v, calls); err != nil {
		return err
	}
	totals, err := d.store.InjectedInto(v.ctx, ids)
	for _, total := range totals {
		page.Chars += total.Chars
		page.Injected = append(page.Injected, injectedShare{total, float64(total.Chars) / float64(max(totals[0].Chars, 1))})
	}
	return err
}

// A subject is a file or an error signature, which means something only within its project.
type subject struct {
	projectID int64
	name      string
}

func mostEdited(v *visit, calls []store.EditOrFailure) []editedFile {
	edits := map[subject]int{}
	for _, call := range calls {
		if call.File != "" {
			edits[subject{call.ProjectID, call.File}]++
		}
	}
	ranked := slices.SortedFunc(maps.Keys(edits), func(a, b subject) int {
		return cmp.Or(edits[b]-edits[a], cmp.Compare(a.name, b.name), cmp.Compare(a.projectID, b.projectID))
	})
	var files []editedFile
	for _, file := range ranked[:min(len(ranked), rankedFiles)] {
		files = append(files, editedFile{v.project(file.projectID).Name, file.name, edits[file], float64(edits[file]) / float64(edits[ranked[0]])})
	}
	return files
}

// recurringErrors ranks the errors that more than one session met. Each session's calls come together.
func (d *Dashboard) recurringErrors(v *visit, calls []store.EditOrFailure) ([]recurringError, error) {
	type tally struct {
		latest          store.EditOrFailure
		session         string
		times, sessions int
	}
	tallies := map[subject]tally{}
	for _, call := range calls {
		if call.Signature == "" {
			continue
		}
		key := subject{call.ProjectID, call.Signature}
		t := tallies[key]
		t.times++
		if t.session != call.SessionID {
			t.session, t.sessions = call.SessionID, t.sessions+1
		}
		if !call.At.Before(t.latest.At) {
			t.latest = call
		}
		tallies[key] = t
	}
	maps.DeleteFunc(tallies, func(_ subject, t tally) bool { return t.sessions < 2 })
	ranked := slices.SortedFunc(maps.Values(tallies), func(a, b tally) int {
		return cmp.Or(b.sessions-a.sessions, b.times-a.times, b.latest.At.Compare(a.latest.At))
	})
	var found []recurringError
	for _, t := range ranked[:min(len(ranked), rankedErrors)] {
		latest, err := d.store.Occurrence(v.ctx, t.latest.SessionID, t.latest.CallID)
		if err != nil {
			return nil, err
		}
		fixes, err := d.store.FixesFor(v.ctx, t.latest.ProjectID, t.latest.Signature, 1)
		if err != nil {
			return nil, err
		}
		e := recurringError{Occurrence: latest, Project: v.project(t.latest.ProjectID).Name, Times: t.times, Sessions: t.sessions}
		if len(fixes) > 0 {
			e.Fix = fixes[0].Remedy
		}
		found = append(found, e)
	}
	return found, nil
}
