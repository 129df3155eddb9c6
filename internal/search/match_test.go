package search

import (
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tacit/tacit/internal/memory"
)

// score matches a text to a query in a store where each term is in one memory.
func score(query, text string, memories int) (Match, float64) {
	q := Parse(query)
	q.Weigh(memories, int64(200*memories), func(string) float64 { return 1 })
	match := q.Match(q.Count(Index(memory.Memory{Content: text})))
	return match, q.Confidence(match)
}

func TestWhatCountsForMore(t *testing.T) {
	padding := strings.Repeat(" padding", 8)
	for _, c := range []struct{ why, query, better, worse string }{
		{"a rare word", "test kafka", "kafka", "test"},
		{"the word itself", "folder", "folder", "directory"},
		{"a related word", "folder", "directory", "kafka"},
		{"a German word", "Verzeichnis", "directory", "kafka"},
		{"a phrase", "token bucket", "token bucket" + padding, "token" + padding + " bucket"},
		{"the whole name", "parseURL", "parse_url", "url parse"},
		{"a short memory", "kafka", "kafka", "kafka" + padding},
		{"two words over one repeated", "kafka zebra", "kafka zebra", "kafka kafka kafka"},
	} {
		better, betterOdds := score(c.query, c.better, 100)
		worse, worseOdds := score(c.query, c.worse, 100)
		if better.Evidence <= worse.Evidence || betterOdds <= worseOdds {
			t.Errorf("%s: evidence %.2f and %.2f, confidence %.2f and %.2f", c.why, better.Evidence, worse.Evidence, betterOdds, worseOdds)
		}
	}
}

func TestARelatedWordMakesNoFullMatch(t *testing.T) {
	if match, _ := score("kafka folder", "kafka directory", 10); match.Full || match.Concepts[0].Evidence == 0 || match.Concepts[1].Evidence == 0 {
		t.Errorf("got %+v", match)
	}
}

func TestConfidenceHoldsAtAnySize(t *testing.T) {
	const text = "The Kafka consumer rebalances whenever a commit of the test data is slow."
	for _, memories := range []int{1, 10, 1000, 100_000, 1_000_000} {
		for query, want := range map[string]bool{
			"why does the Kafka consumer rebalance?": true, "commit the test": false, "commit the spreadsheet importer": false,
		} {
			if _, odds := score(query, text, memories); odds > 0 != want {
				t.Errorf("%q among %d: confidence %.2f", query, memories, odds)
			}
		}
	}
}

func TestAgeLowersRankMoreSlowlyForDecisionsAndConstraints(t *testing.T) {
	now := time.Now()
	old := now.AddDate(0, -6, 0)
	fresh, faded := memory.Memory{Importance: 0.5, CreatedAt: now}, memory.Memory{Importance: 0.5, CreatedAt: old}
	for _, lasting := range []memory.Memory{{Type: memory.TypeDecision}, {Trigger: memory.TriggerImportant}} {
		lasting.Importance, lasting.CreatedAt = 0.5, old
		for _, measure := range []func(memory.Memory, time.Time) float64{Priority, Boost} {
			if a, b, c := measure(fresh, now), measure(lasting, now), measure(faded, now); a <= b || b <= c {
				t.Errorf("fresh %.2f, lasting %.2f, faded %.2f", a, b, c)
			}
		}
	}
	if future := (memory.Memory{Importance: 0.5, CreatedAt: now.AddDate(1, 0, 0)}); Priority(future, now) != Priority(fresh, now) {
		t.Error("a wrong clock raises a memory's standing")
	}
}

func TestEveryLineOfTheLexiconCanBeFound(t *testing.T) {
	for line := range strings.Lines(lexicon) {
		fields := strings.Split(strings.TrimSuffix(line, "\n"), "\t")
		if want := (usage{perThousand(fields[1]), perThousand(fields[2]), fields[3]}); usageOf(fields[0]) != want {
			t.Errorf("%q reads as %+v", line, usageOf(fields[0]))
		}
	}
}

func FuzzMatch(f *testing.F) {
	f.Add("parseURL fails. 数据库? 3 May 2025", "parse the URL")
	f.Add(strings.Repeat("kafka zebra.\n", 400), "")
	f.Fuzz(func(t *testing.T, query, text string) {
		match, odds := score(query, text, 10)
		if math.IsNaN(odds) || math.IsInf(odds, 0) || slices.ContainsFunc(match.Concepts, func(m ConceptMatch) bool { return m.Evidence < 0 }) {
			t.Errorf("confidence %v for %+v", odds, match)
		}
	})
}
