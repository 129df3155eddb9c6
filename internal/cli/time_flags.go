package cli

import (
	"strconv"
	"strings"
	"time"
)

const timeForms = "36h, 7d, 2w, 2026-01-31 or RFC 3339"

// parseTime reads a flag's time, its date in the local zone, or its span before now.
func parseTime(flag, text string) (time.Time, error) {
	if text == "" {
		return time.Time{}, nil
	}
	for _, layout := range []string{time.RFC3339, time.DateOnly} {
		if at, err := time.ParseInLocation(layout, text, time.Local); err == nil {
			return at, nil
		}
	}
	if days, rest, ok := parseSpan(text); ok {
		return time.Now().AddDate(0, 0, -days).Add(-rest), nil
	}
	return time.Time{}, usagef("%s %q: give a span such as 36h, 7d or 2w, a date such as 2026-01-31, or an RFC 3339 time", flag, text)
}

// parseBefore refuses a bare number of minutes: to someone who means months, it would select nearly everything for erasing.
func parseBefore(text string) (time.Time, error) {
	number, cut := strings.CutSuffix(text, "m")
	if n, err := strconv.ParseFloat(number, 64); cut && err == nil && n >= 0 {
		return time.Time{}, usagef("--before %s could be months or minutes: type %.0fd for months, or 0h%[1]s for minutes", text, 30*n)
	}
	return parseTime("--before", text)
}

// parseSpan reads a length of time. It gives days apart, since not all have 24 hours.
func parseSpan(text string) (days int, rest time.Duration, ok bool) {
	number, weeks := strings.CutSuffix(text, "w")
	if n, err := strconv.ParseUint(number, 10, 16); weeks && err == nil {
		return 7 * int(n), 0, true
	}
	if n, err := strconv.ParseUint(strings.TrimSuffix(text, "d"), 10, 16); strings.HasSuffix(text, "d") && err == nil {
		return int(n), 0, true
	}
	rest, err := time.ParseDuration(text)
	return 0, rest, err == nil && rest >= 0
}
