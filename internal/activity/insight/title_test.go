package insight_test

import (
	"testing"

	"github.com/tacit/tacit/internal/activity/insight"
	"github.com/tacit/tacit/internal/memory"
)

func TestTitle(t *testing.T) {
	for want, turns := range map[string][]memory.Turn{
		"Add retries to the upload client":    {{Request: "Hey Claude, can you please add retries to the upload client? It times out."}},
		"Why does the nightly export fail?":   {{Request: "why does the nightly export fail?"}},
		"The lock file pinned an old parser":  {{Request: "please fix these", Gist: "The lock file pinned an old parser."}},
		"Rename the billing tables":           {{Request: "hello"}, {Request: "rename the billing tables"}},
		"The proxy rejects large request ids": {{Request: "$ curl -v localhost:8080/orders/new", Gist: "The proxy rejects large request ids."}},
		"parseConfig drops trailing comments": {{Request: "`parseConfig` drops trailing comments"}},
		"Die Rechnungen nach Monat sortieren": {{Request: "Kannst du bitte die Rechnungen nach Monat sortieren"}},
		"Thanks":                              {{Request: "thanks!"}},
		"":                                    {{}},
	} {
		if got := insight.Title(turns); got != want {
			t.Errorf("Title(%+v) = %q, want %q", turns, got, want)
		}
	}
}

func TestSummariesLeaveOutPlansAndScratchFiles(t *testing.T) {
	var occurrences []memory.Occurrence
	for _, file := range []string{"/private/tmp/claude-501/probe/main.go", "/home/dev/.claude/plans/wolf.md", "cart.go", ".claude/settings.json"} {
		occurrences = append(occurrences, memory.Occurrence{Type: memory.EventWrite, Detail: memory.Detail{Files: []string{file}}})
	}
	if got := insight.SummarizeTurn(occurrences).Summary; got != "Modified 2 files (cart.go, .claude/settings.json)." {
		t.Errorf("got %q", got)
	}
}
