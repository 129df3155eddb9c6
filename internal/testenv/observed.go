package testenv

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tacit/tacit/internal/agent"
)

// ReadOn reads a transcript from a bookmark to its end.
func ReadOn(t testing.TB, from agent.Transcripts, path, bookmark string, finished bool) (observed []agent.Observation, last agent.Batch) {
	t.Helper()
	reader, err := from.Open(path, bookmark, finished)
	if err != nil {
		t.Fatal(err)
	}
	defer reader.Close()
	for !last.Last {
		if last, err = reader.Next(); err != nil {
			t.Fatal(err)
		}
		observed = append(observed, last.Observations...)
	}
	return observed, last
}

// WantObserved compares observations with a short line for each, such as "turn: prompted Fix it" or "failed go test".
// It passes over what only says that a turn goes on or ends, and a line that repeats the one before.
func WantObserved(t testing.TB, observed []agent.Observation, want ...string) {
	t.Helper()
	kinds := map[agent.Kind]string{
		agent.Prompted: "prompted", agent.Relayed: "relayed", agent.Garbled: "garbled", agent.Notified: "notified", agent.Said: "said",
		agent.Answered: "answered", agent.Planned: "planned", agent.Briefed: "briefed", agent.Reported: "reported",
		agent.Rewound: "rewound", agent.Compacted: "compacted",
	}
	endings := []string{"succeeded", "failed", "backgrounded", "refused", "interrupted", "invalid"}
	var got []string
	for _, o := range observed {
		line := strings.TrimSpace(kinds[o.Kind] + " " + o.Text)
		switch {
		case o.Kind == agent.Called:
			line = fmt.Sprint(endings[o.Call.Ending], " ", cmp.Or(o.Call.Command, o.Call.Path, o.Call.Tool))
		case o.Interrupted:
			line = "interrupted"
		case kinds[o.Kind] == "":
			continue
		case o.TurnKey != "":
			line = "turn: " + line
		}
		got = append(got, line)
	}
	if got = slices.Compact(got); !slices.Equal(got, want) {
		t.Errorf("observed:\n%s\n\nwant:\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}
