// Package demo holds made-up sessions in an imaginary web shop, which show what Tacit does without Claude Code.
package demo

import (
	"os"
	"path/filepath"
	"time"

	"github.com/tacit/tacit/internal/claudecode/scripted"
)

// Project is the name of the shop's project.
const Project = "shop"

// What a later session might meet, to show what Tacit would hand back.
const (
	Prompt         = "Add a retry with backoff to the jobs queue worker"
	FailingCommand = "go test ./cart/..."
	FailingOutput  = "--- FAIL: TestTotal (0.00s)\n    cart_test.go:31: total = 5996, want 5997\nFAIL\nFAIL\texample.com/shop/cart\t0.004s"
)

// Write creates the shop's folder and its sessions' transcripts under dir, dated over the weeks before now.
func Write(dir string, now time.Time) (shop string, transcripts []string, err error) {
	shop = filepath.Join(dir, Project)
	for _, file := range sourceFiles() {
		path := filepath.Join(shop, file)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			return "", nil, err
		}
		if err := os.WriteFile(path, nil, 0o600); err != nil {
			return "", nil, err
		}
	}
	for _, story := range stories() {
		s := scripted.New(story.name, shop, dir, now.Add(-time.Duration(story.daysAgo*24+3)*time.Hour))
		s.Tick = 40 * time.Second
		story.tell(s)
		if err := os.WriteFile(s.Transcript, s.Lines(), 0o600); err != nil {
			return "", nil, err
		}
		transcripts = append(transcripts, s.Transcript)
	}
	return shop, transcripts, nil
}

func sourceFiles() []string {
	return []string{
		"cart/cart.go", "cart/discount.go", "jobs/queue.go", "jobs/worker.go", "api/webhook.go", "api/orders.go",
		"search/index.go", "db/migrations/014_jobs.sql", "db/queries.sql", "deploy/staging.env", "web/checkout.ts",
	}
}
