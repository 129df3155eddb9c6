package load

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/tacit/tacit/internal/capture"
	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/store"
)

// events are sessions of edits and of test runs, which the server classifies from their output.
// Every fourth is a test run, and those repeat, so some events are duplicates.
type events struct{}

const (
	eventsPerTurn    = 12
	eventsPerSession = 240
)

const failedRun = `--- FAIL: TestTotal%d (0.00s)
    total_test.go:31: total = 1999, want 2000
FAIL
FAIL	example.com/shop/cart	0.012s
FAIL`

func (events) request(c *client) (string, any) {
	report := capture.EventReport{CallID: fmt.Sprint("call-", c.sent)}
	report.RepoID, report.Branch = Project, "main"
	report.SessionID, report.TurnID = fmt.Sprint(c.name, "-", c.sent/eventsPerSession), fmt.Sprint(c.sent/eventsPerTurn)
	switch c.sent % 8 {
	case 3:
		report.Tool, report.Command, report.Outcome = "Bash", "go test ./cart/...", memory.OutcomeFail
		report.Output = fmt.Sprintf(failedRun, c.random.IntN(20))
	case 7:
		report.Tool, report.Command, report.Output = "Bash", "go test ./cart/...", "ok  \texample.com/shop/cart\t0.012s"
	default:
		file := fmt.Sprintf("cart/part%d.go", c.random.IntN(30))
		report.Tool, report.Type, report.Files = "Edit", memory.EventEdit, []string{file}
		report.Summary = fmt.Sprintf("Edited %s (%d→%d chars)", file, c.random.IntN(900), c.random.IntN(900))
	}
	return "/api/v1/auto-capture", report
}

// lost holds the number of times that each event was acknowledged against the number that it is stored.
func (events) lost(ctx context.Context, db *store.Store, answers []answer) (int, error) {
	sessions, err := db.Sessions(ctx, store.Scope{}, 0, 0)
	if err != nil {
		return 0, err
	}
	stored := map[string]int{}
	for _, session := range sessions {
		recorded, err := db.Events(ctx, session.ID)
		if err != nil {
			return 0, err
		}
		for _, event := range recorded {
			stored[event.ID] = event.Count
		}
	}
	lost := 0
	for _, a := range answers {
		stored[a.EventID]--
		if stored[a.EventID] < 0 {
			lost++
		}
	}
	return lost, nil
}

// phrase returns n words that follow each other somewhere in the project's memories.
func (c *client) phrase(n int) string {
	first := c.random.IntN(len(c.words) - n)
	return strings.Join(c.words[first:first+n], " ")
}

// retains are new memories of about 60 words, in the project's own vocabulary. Each gets the write decision.
type retains struct{}

func (retains) request(c *client) (string, any) {
	content := fmt.Sprintf("In case %s-%d we chose %s over %s, because %s.", c.name, c.sent, c.phrase(3), c.phrase(3), c.phrase(6))
	for range 4 {
		content += fmt.Sprintf(" Also %s %s.", c.phrase(5), c.phrase(4))
	}
	return "/api/brain/retain", map[string]string{
		"namespace": Project, "content": content, "sourceKind": memory.SourceClaudeCode, "sourceRef": c.name,
	}
}

func (retains) lost(ctx context.Context, db *store.Store, answers []answer) (lost int, err error) {
	for _, a := range answers {
		if _, err := db.Memory(ctx, a.MemoryID); errors.Is(err, store.ErrNotFound) {
			lost++
		} else if err != nil {
			return lost, err
		}
	}
	return lost, nil
}

// recalls are searches for six words in a row from the project's memories.
type recalls struct{}

func (recalls) request(c *client) (string, any) {
	return "/api/brain/recall", map[string]string{"namespace": Project, "query": c.phrase(6)}
}

// lost is 0 because a search writes nothing.
func (recalls) lost(context.Context, *store.Store, []answer) (int, error) { return 0, nil }
