package server

import (
	"net/http"
	"strconv"
	"strings"
	"time"
)

// parsePeriod reads a phrase such as "yesterday" or "last 3 days", in now's time zone. A zero until is no end.
// As in MCP Memory Service, "last week" is the calendar week before this one; "past week" is the last seven days.
func parsePeriod(phrase string, now time.Time) (since, until time.Time, err error) {
	phrase = strings.ToLower(strings.TrimSpace(phrase))
	if span, ok := strings.CutPrefix(phrase, "between "); ok {
		first, last, _ := strings.Cut(span, " and ")
		if since, _, ok = parseSpan(first, now); ok {
			if _, until, ok = parseSpan(last, now); ok {
				return since, until, nil
			}
		}
	} else if start, open := strings.CutPrefix(phrase, "since "); open {
		if since, _, ok = parseSpan(start, now); ok {
			return since, time.Time{}, nil
		}
	} else if since, until, ok = parseSpan(phrase, now); ok {
		return since, until, nil
	}
	return since, until, refusal{http.StatusBadRequest,
		`the time was not understood; try "yesterday", "last week", "last 3 days", "2 months ago" or "2026-01-05"`}
}

func parseSpan(phrase string, now time.Time) (since, until time.Time, ok bool) {
	if day, err := time.ParseInLocation(time.DateOnly, phrase, now.Location()); err == nil {
		return calendar("day", day, 0)
	}
	words := strings.FieldsFunc(phrase, func(r rune) bool { return r == ' ' || r == '-' })
	for len(words) > 1 && (words[0] == "in" || words[0] == "the" || words[0] == "from" || words[0] == "on") {
		words = words[1:]
	}
	switch phrase = strings.Join(words, " "); {
	case phrase == "today":
		return calendar("day", now, 0)
	case phrase == "yesterday":
		return calendar("day", now, -1)
	case phrase == "recent", phrase == "recently", phrase == "lately":
		return rolling("week", now, 1)
	case len(words) == 1:
		return named(phrase, now, 0)
	case len(words) == 2 && words[0] == "this":
		return calendar(words[1], now, 0)
	case len(words) == 2 && (words[0] == "past" || phrase == "last hour"):
		return rolling(words[1], now, 1)
	case len(words) == 2 && words[0] == "last":
		if since, until, ok = calendar(words[1], now, -1); ok {
			return since, until, true
		}
		return named(words[1], now, 1)
	case len(words) == 3 && (words[0] == "last" || words[0] == "past") && countOf(words[1]) > 0:
		return rolling(words[2], now, countOf(words[1]))
	case len(words) == 3 && words[2] == "ago" && countOf(words[0]) > 0:
		return calendar(words[1], now, -countOf(words[0]))
	}
	return since, until, false
}

// countOf returns 0 for what is no count.
func countOf(word string) int {
	if word == "a" || word == "an" {
		return 1
	}
	if n, err := strconv.ParseUint(word, 10, 16); err == nil {
		return int(n)
	}
	return 0
}

// shift moves a time by n units.
func shift(unit string, t time.Time, n int) (time.Time, bool) {
	switch strings.TrimSuffix(unit, "s") {
	case "minute":
		return t.Add(time.Duration(n) * time.Minute), true
	case "hour":
		return t.Add(time.Duration(n) * time.Hour), true
	case "day":
		return t.AddDate(0, 0, n), true
	case "week":
		return t.AddDate(0, 0, 7*n), true
	case "month":
		return t.AddDate(0, n, 0), true
	case "year":
		return t.AddDate(n, 0, 0), true
	}
	return t, false
}

// rolling is the n units up to now.
func rolling(unit string, now time.Time, n int) (since, until time.Time, ok bool) {
	since, ok = shift(unit, now, -n)
	return since, time.Time{}, ok
}

// calendar is the whole unit that lies offset units from the one that holds t. Weeks start on Monday.
func calendar(unit string, t time.Time, offset int) (since, until time.Time, ok bool) {
	year, month, day := t.Date()
	hour, minute := 0, 0
	switch strings.TrimSuffix(unit, "s") {
	case "minute":
		hour, minute = t.Hour(), t.Minute()
	case "hour":
		hour = t.Hour()
	case "week":
		day -= (int(t.Weekday()) + 6) % 7
	case "month":
		day = 1
	case "year":
		month, day = time.January, 1
	}
	since, ok = shift(unit, time.Date(year, month, day, hour, minute, 0, 0, t.Location()), offset)
	until, _ = shift(unit, since, 1)
	return since, until, ok
}

// named is the latest weekday or month of this name, at least skip days or months before t's.
func named(name string, t time.Time, skip int) (since, until time.Time, ok bool) {
	for back := skip; back < skip+12; back++ {
		if since, until, _ = calendar("day", t, -back); strings.EqualFold(since.Weekday().String(), name) {
			return since, until, true
		}
		if since, until, _ = calendar("month", t, -back); strings.EqualFold(since.Month().String(), name) {
			return since, until, true
		}
	}
	return since, until, false
}
