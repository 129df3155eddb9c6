// Package demo holds made-up sessions in an imaginary web shop, which show what Tacit does without Claude Code.
package demo

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/tacit/tacit/internal/agent/claudecode/scripted"
)

// Project is the name of the shop's project.
const Project = "shop"

// What a later session might meet, to show what Tacit would hand back.
const (
	Prompt         = "Add a retry with backoff to the jobs queue worker"
	FailingCommand = "go test ./cart/..."
	FailingOutput  = "--- FAIL: TestTotal (0.00s)\n    cart_test.go:31: total = 5996, want 5997\nFAIL\nFAIL\texample.com/shop/cart\t0.004s"
)

// A Session is one of the examples, with how it opened.
type Session struct {
	ID, Transcript, Branch, Prompt string
	Start                          time.Time
}

// Write creates the shop's folder and its sessions' transcripts under dir, dated over the weeks before now, oldest first.
// The few that fit a terminal are always there; wholeMonth adds the work between them, to fill a dashboard.
func Write(dir string, now time.Time, wholeMonth bool) ([]Session, error) {
	shop, told := filepath.Join(dir, Project), stories()
	for _, file := range sourceFiles() {
		path := filepath.Join(shop, file)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			return nil, err
		}
		if err := os.WriteFile(path, nil, 0o600); err != nil {
			return nil, err
		}
	}
	// A repository of its own, or the shop would belong to one that dir lies in.
	if err := os.Mkdir(filepath.Join(shop, ".git"), 0o700); err != nil {
		return nil, err
	}
	if wholeMonth {
		told = append(told, restOfMonth()...)
	}
	var sessions []Session
	for i, story := range told {
		start := now.AddDate(0, 0, -story.daysAgo).Add(-3*time.Hour + time.Duration(i*7)*time.Minute)
		s := scripted.New(story.name, shop, dir, start)
		s.Tick = 40 * time.Second
		story.tell(s)
		var opening struct{ Prompt string }
		if err := errors.Join(json.Unmarshal(s.Steps[0].Payload, &opening), os.WriteFile(s.Transcript, s.Lines(), 0o600)); err != nil {
			return nil, err
		}
		sessions = append(sessions, Session{ID: s.ID, Transcript: s.Transcript, Branch: s.Branch, Prompt: opening.Prompt, Start: start})
	}
	slices.SortFunc(sessions, func(a, b Session) int { return a.Start.Compare(b.Start) })
	return sessions, nil
}

func sourceFiles() []string {
	return []string{
		"cart/cart.go", "cart/discount.go", "jobs/queue.go", "jobs/worker.go", "api/webhook.go", "api/orders.go",
		"search/index.go", "db/migrations/014_jobs.sql", "db/queries.sql", "deploy/staging.env", "web/checkout.ts",
		"api/refunds.go", "api/limits.go", "stock/reserve.go", "invoice/number.go", "web/images.ts", "web/basket.ts", "mail/send.go",
	}
}
