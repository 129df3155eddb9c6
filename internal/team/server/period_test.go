package server

import (
	"testing"
	"time"
)

func TestParsePeriod(t *testing.T) {
	now := time.Date(2026, time.March, 31, 15, 30, 0, 0, time.UTC) // a Tuesday
	const open, layout = "0001-01-01 00:00", "2006-01-02 15:04"
	for phrase, want := range map[string][2]string{
		"today":                             {"2026-03-31 00:00", "2026-04-01 00:00"},
		" Yesterday ":                       {"2026-03-30 00:00", "2026-03-31 00:00"},
		"this week":                         {"2026-03-30 00:00", "2026-04-06 00:00"},
		"last week":                         {"2026-03-23 00:00", "2026-03-30 00:00"},
		"last-month":                        {"2026-02-01 00:00", "2026-03-01 00:00"},
		"in the last 3 days":                {"2026-03-28 15:30", open},
		"last hour":                         {"2026-03-31 14:30", open},
		"past week":                         {"2026-03-24 15:30", open},
		"2 months ago":                      {"2026-01-01 00:00", "2026-02-01 00:00"},
		"a year ago":                        {"2025-01-01 00:00", "2026-01-01 00:00"},
		"last tuesday":                      {"2026-03-24 00:00", "2026-03-25 00:00"},
		"in december":                       {"2025-12-01 00:00", "2026-01-01 00:00"},
		"last march":                        {"2025-03-01 00:00", "2025-04-01 00:00"},
		"since 2026-01-05":                  {"2026-01-05 00:00", open},
		"between 2026-01-05 and 2026-01-06": {"2026-01-05 00:00", "2026-01-07 00:00"},
	} {
		since, until, err := parsePeriod(phrase, now)
		if got := [2]string{since.Format(layout), until.Format(layout)}; got != want || err != nil {
			t.Errorf("%q = %v, %v; want %v", phrase, got, err, want)
		}
	}
	for _, phrase := range []string{"", "last", "last 0 days", "3 fortnights ago", "between monday and", "2026-02-30"} {
		if _, _, err := parsePeriod(phrase, now); err == nil {
			t.Errorf("%q was understood", phrase)
		}
	}
}
