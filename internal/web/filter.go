package web

import (
	"slices"
	"strings"
	"time"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/store"
)

// filterOf reads the filter of a list of memories from the address.
func filterOf(v *visit) (filter store.Filter, err error) {
	filter = store.Filter{
		Scope: v.scope(), Pinned: v.Field("pinned") != "", Agent: v.Field("agent"),
		Tags: list(v.Field("tag"), ","), AnyTagCase: true, EditCounts: store.WithoutEditCounts,
	}
	if v.Field("edits") != "" {
		filter.EditCounts = store.OnlyEditCounts
	}
	if name := v.Field("form"); name != "" {
		if filter.Form, err = memory.ParseForm(name); err != nil {
			return filter, err
		}
	}
	if name := v.Field("written_by"); name != "" {
		if filter.WrittenBy, err = memory.ParseWriter(name); err != nil {
			return filter, err
		}
	}
	if name := v.Field("type"); name != "" {
		filter.Types = make([]memory.Type, 1)
		if filter.Types[0], err = memory.ParseType(name); err != nil {
			return filter, err
		}
	}
	if name := v.Field("status"); name == "any" {
		filter.Statuses = memory.Statuses()
	} else if name != "" {
		filter.Statuses = make([]memory.Status, 1)
		if filter.Statuses[0], err = memory.ParseStatus(name); err != nil {
			return filter, err
		}
	}
	filter.Since, filter.Until, err = v.days()
	return filter, err
}

// filtered reports whether the address narrows a list, other than by its search.
func (v *visit) filtered() bool {
	return slices.ContainsFunc([]string{"form", "type", "status", "written_by", "agent", "tag", "pinned", "edits", "from", "to", "with"},
		func(name string) bool { return v.Field(name) != "" })
}

// days returns the start of the day "from" and the end of the day "to". Either may be zero.
func (v *visit) days() (since, until time.Time, err error) {
	if since, err = dayStart(v.Field("from"), 0); err != nil {
		return since, until, err
	}
	until, err = dayStart(v.Field("to"), 1)
	return since, until, err
}

// dayStart is the start of the day so many after a date, or the zero time for no date.
func dayStart(date string, daysLater int) (time.Time, error) {
	if date == "" {
		return time.Time{}, nil
	}
	day, err := time.ParseInLocation(time.DateOnly, date, time.Local)
	if err != nil {
		return day, memory.InvalidError("a date must have the form 2026-01-31")
	}
	return day.AddDate(0, 0, daysLater), nil
}

// list splits a field into its items, without the blank ones.
func list(field, separator string) []string {
	var items []string
	for item := range strings.SplitSeq(field, separator) {
		if item = strings.TrimSpace(item); item != "" {
			items = append(items, item)
		}
	}
	return items
}
