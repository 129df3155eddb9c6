package extract_test

import (
	"strings"
	"testing"

	"github.com/tacit/tacit/internal/extract"
	"github.com/tacit/tacit/internal/memory"
)

// Replies of the sorts that an agent writes. Apostrophes in pairs stand for backticks.
var (
	fixReport = code(`Perfect! Here's a summary of what I did:

## Root cause

''Cart.Total'' rounded each line to cents before summing, so carts with many discounted items were off by a few cents.

## Changes

- **''cart/total.go''**: ''Total'' now sums in ''big.Rat'' and rounds once, at the end
- **''cart/total_test.go''**: added ''TestTotalRoundsOnce'', which failed before the fix

All 42 tests pass. Let me know if you want anything else!`)

	buildReport = code(`Done! All tests pass.

The exporter now streams rows through ''csv.Writer'' in pages of 500 instead of loading the whole table, so memory stays flat on large tenants.

- Added ''Exporter.Stream'' in ''export/stream.go'', which takes an ''io.Writer'' and a cursor
- Implemented ''pageAfter'', which uses the primary key as the cursor
- Wired ''GET /export'' to ''Stream'', and it now sets ''Transfer-Encoding: chunked''

Want me to commit this?`)

	germanReport = code(`Erledigt, alle Tests sind grün.

Der Export schreibt die Zeilen jetzt seitenweise über ''csv.Writer'', statt die ganze Tabelle zu laden, sodass der Speicher auch bei großen Mandanten konstant bleibt.

- ''Exporter.Stream'' in ''export/stream.go'' hinzugefügt
- ''GET /export'' ruft ''Stream'' auf und liefert die Antwort in Blöcken`)

	advice = `There are a few ways you could approach this, and it depends on what you want.

In general, small teams do well with a single repository, while larger ones often prefer several. You might try one for a month and see how it feels. I'd lean towards the simplest thing, honestly, but each has its pros and cons.

Would you like me to sketch either option? Which matters more to you, speed or isolation?`

	chores = `Done! Everything is committed and pushed.

- ✅ Rebased on main
- ✅ Fixed the formatting that the linter flagged
- ✅ All 118 tests pass
- ✅ Opened the pull request

The working tree is clean, and the branch is up to date. Let me know if you need anything else!`
)

func code(text string) string { return strings.ReplaceAll(text, "''", "`") }

// padded adds words that match no rule, up to exactly size characters.
func padded(text string, size int) string {
	return string([]rune(text + strings.Repeat(" lorem", size))[:size-1]) + "x"
}

// auto judges a turn. One that is stored only as its notes is described by the first of them.
func auto(x memory.Exchange) extract.Verdict {
	v := extract.Judge(x, memory.DefaultCaptureRules())
	if !v.Keep && len(v.Notes) > 0 {
		n := v.Notes[0]
		v.Keep, v.Type, v.Trigger, v.Title, v.Gist, v.Content, v.Importance = true, n.Type, n.Trigger, n.Title, n.Text, n.Text, n.Importance
	}
	return v
}

func inMode(mode memory.Mode) memory.CaptureRules {
	rules := memory.DefaultCaptureRules()
	rules.Mode = mode
	return rules
}

func eachMode(t *testing.T, test func(t *testing.T, rules memory.CaptureRules)) {
	t.Helper()
	for _, mode := range []memory.Mode{memory.ModeAuto, memory.ModePatterns, memory.ModeMarkers} {
		t.Run(string(mode), func(t *testing.T) { test(t, inMode(mode)) })
	}
}

// wantTrigger checks what a turn was kept as. An empty trigger means that it was dropped.
func wantTrigger(t *testing.T, text string, v extract.Verdict, want memory.Trigger) {
	t.Helper()
	if v.Keep != (want != "") || v.Trigger != want {
		t.Errorf("%.90q: kept as %q because %s; want %q", text, v.Trigger, v.Reason, want)
	}
}

func wantText(t *testing.T, what, got string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if absent, ok := strings.CutPrefix(part, "!"); strings.Contains(got, absent) == ok {
			t.Errorf("%s is %q; want %q", what, got, part)
		}
	}
}
