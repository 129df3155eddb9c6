package search

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tacit/tacit/internal/text"
)

// dateKeys are the terms of the year, month and day on which a memory was made. No text gives them.
func dateKeys(t time.Time) []string {
	year, month, day := t.UTC().Date()
	return []string{yearKey(year), monthKey(month), dayKey(month, day)}
}

func yearKey(year int) string                 { return "-y" + strconv.Itoa(year) }
func monthKey(month time.Month) string        { return "-m" + strconv.Itoa(int(month)) }
func dayKey(month time.Month, day int) string { return monthKey(month) + "-" + strconv.Itoa(day) }

// A date is a word of a date in a text, and the term of the memories that were made then.
type date struct{ word, key string }

// datesIn returns the words by which s names a date, as in "in March", "3 June 2025" or "June 3rd".
func datesIn(s string) []date {
	words := strings.FieldsFunc(s, func(r rune) bool { return !text.IsWordRune(r) })
	word := func(i int) string {
		if i < 0 || i >= len(words) {
			return ""
		}
		return words[i]
	}
	var dates []date
	for i := range words {
		month := monthNamed(words[i])
		if month == 0 {
			continue
		}
		before := len(dates)
		for _, near := range [...]int{i - 1, i + 1, i + 2} {
			switch n, _ := strconv.Atoi(strings.TrimRight(word(near), "stndrh")); {
			case n >= 2000 && n < 2100 && near > i:
				dates = append(dates, date{word(near), yearKey(n)})
			case n >= 1 && n <= 31 && near <= i+1:
				dates = append(dates, date{word(near), dayKey(month, n)})
			}
		}
		if len(dates) > before || slices.Contains([]string{"in", "im", "of", "last", "early", "late"}, text.Fold(word(i-1))) {
			dates = append(dates, date{words[i], monthKey(month)})
		}
	}
	return dates
}

func monthNamed(word string) time.Month {
	german := [...]string{"januar", "februar", "märz", "april", "mai", "juni", "juli", "august", "september", "oktober", "november", "dezember"}
	for i, name := range german {
		if month := time.Month(i + 1); strings.EqualFold(word, name) || strings.EqualFold(word, month.String()) {
			return month
		}
	}
	return 0
}
