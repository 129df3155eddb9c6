package distill

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/tacit/tacit/internal/text"
)

// This file reads numbers, so that "10k" and "ten thousand" meet, and "25 MB" and "25 GB" do not.

// A quantity is a number or a version in digits, with its unit if that is one of size or time.
type quantity struct{ number, unit string }

// A mention is a quantity in a text.
type mention struct {
	quantity
	unscaled string // the 10 of 10k
	spelled  bool
	version  bool
}

// quantities has each number that a text may be said to hold, with the units that it has there. "" stands for none.
type quantities map[string][]string

func readingsOf(s string) quantities {
	all := quantities{}
	for _, m := range mentionsIn(s) {
		all[m.number] = append(all[m.number], m.unit)
		if m.unscaled != "" && !m.spelled { // 25M may be megabytes
			all[m.unscaled] = append(all[m.unscaled], "")
		}
		for i, r := range m.number {
			if r == '.' && m.version { // Node 18.2.0 is Node 18
				all[m.number[:i]] = append(all[m.number[:i]], "version")
			}
		}
	}
	return all
}

// hold reports whether a mention is among the quantities. A model may count a few things itself, and add a unit where there was none.
func (all quantities) hold(m mention) bool {
	const few = 12
	if n, err := strconv.Atoi(m.number); m.spelled && err == nil && (n <= 1 || n <= few && m.unit == "") {
		return true
	}
	units := all[m.number]
	return len(units) > 0 && (m.unit == "" || slices.Contains(units, m.unit) || slices.Contains(units, ""))
}

func mentionsIn(s string) []mention {
	var found []mention
	pieces := piecesOf(s)
	for i := 0; i < len(pieces); {
		m, used := readNumber(pieces[i:])
		if used == 0 {
			i++
			continue
		}
		named := i > 0 && (pieces[i-1] == "v" || unicode.IsUpper([]rune(pieces[i-1])[0]))
		i += used
		if i < len(pieces) {
			m.unit = unitOf(pieces[i])
		}
		m.version = m.unit == "" && (named || strings.Count(m.number, ".") == 2)
		found = append(found, m)
	}
	return found
}

// readNumber reads the number that opens some pieces, and says how many of them it takes.
func readNumber(pieces []string) (m mention, used int) {
	value, spelled := valueOf(pieces[0])
	switch {
	case spelled && value >= 20 && len(pieces) > 1:
		used = 1
		if ones, ok := valueOf(pieces[1]); ok && ones < 10 {
			value, used = value+ones, 2
		}
	case spelled || isDigit(rune(pieces[0][0])):
		used = 1
	case scaleOf(pieces[0]) > 0 && len(pieces[0]) > 1: // "a thousand"
		value, spelled = 1, true
	default:
		return m, 0
	}
	m.number, m.spelled = pieces[0], spelled
	if spelled {
		m.number = strconv.Itoa(value)
	}
	for ; used < len(pieces) && scaleOf(pieces[used]) > 0; used++ {
		amount, err := strconv.ParseFloat(m.number, 64)
		if err != nil {
			break
		}
		m.unscaled, m.number = cmp.Or(m.unscaled, m.number), strconv.FormatFloat(math.Round(amount*scaleOf(pieces[used])), 'f', -1, 64)
	}
	return m, used
}

func valueOf(word string) (int, bool) {
	const (
		small = " zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen "
		tens  = " twenty thirty forty fifty sixty seventy eighty ninety "
	)
	word = " " + strings.ToLower(word) + " "
	if before, _, ok := strings.Cut(small, word); ok {
		return strings.Count(before, " "), true
	}
	before, _, ok := strings.Cut(tens, word)
	return 20 + 10*strings.Count(before, " "), ok
}

func scaleOf(word string) float64 {
	switch word {
	case "hundred":
		return 1e2
	case "k", "K", "thousand":
		return 1e3
	case "M", "million":
		return 1e6
	case "billion":
		return 1e9
	}
	return 0
}

// unitOf returns one name for all spellings of a unit, or "".
func unitOf(word string) string {
	for _, spellings := range [...]string{
		"bytes byte", "KB kb kib kilobyte kilobytes", "MB mb mib megabyte megabytes", "GB gb gib gigabyte gigabytes", "TB tb tib terabyte terabytes",
		"ms millisecond milliseconds", "seconds second s sec secs", "minutes minute min mins", "hours hour h hr hrs", "days day", "weeks week",
	} {
		if text.OneOf(strings.ToLower(word), spellings) {
			return spellings[:strings.IndexByte(spellings, ' ')]
		}
	}
	return ""
}

// piecesOf splits a text into numbers, runs of letters and other marks. Spaces and hyphens go, as in "30-second".
func piecesOf(s string) []string {
	var pieces []string
	for s != "" {
		end := len(s) - len(strings.TrimLeftFunc(s, unicode.IsLetter))
		switch {
		case isDigit(rune(s[0])):
			run := strings.TrimRight(s[:len(s)-len(strings.TrimLeft(s, "0123456789.,_"))], ".,_")
			pieces, end = append(pieces, ungrouped(run)...), len(run)
		case end > 0:
			pieces = append(pieces, s[:end])
		default:
			end = 1
			if s[0] != ' ' && s[0] != '-' {
				pieces = append(pieces, ".")
			}
		}
		s = s[end:]
	}
	return pieces
}

// ungrouped returns 10,000 and 10_000 as one number, and 1,2 as two.
func ungrouped(run string) []string {
	groups := strings.FieldsFunc(run, func(r rune) bool { return r == ',' || r == '_' })
	if slices.ContainsFunc(groups[1:], func(group string) bool { return len(group) != 3 }) {
		return groups
	}
	return []string{strings.Join(groups, "")}
}

func isDigit(r rune) bool { return '0' <= r && r <= '9' }
