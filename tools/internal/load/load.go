// Package load measures a Tacit server under many clients at once.
//
// [Run] has three phases: events, retain and recall. In each, a fresh `tacit serve` with its default
// settings listens on loopback, and every client sends its next request as soon as it has an answer.
// The server is then killed, and the database is searched for each write that it acknowledged.
package load

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/internal/store/postgres"
)

// DefaultClients is how many clients the speed targets are stated for.
const DefaultClients = 32

// Options say what to measure.
type Options struct {
	Binary  string // the tacit to run
	WorkDir string // an existing folder, for the server's home and log
	// Database is a postgres:// URL, or a TACIT_HOME with or without a tacit.db.
	// The run uses its largest project, and adds events, memories and tokens to it.
	Database string
	Clients  int
	Duration time.Duration // of each phase
}

// A Report has the figures of each phase.
type Report struct {
	Events, Retain, Recall Figures
}

// Figures describe one phase. The rate and the times count only requests that succeeded.
type Figures struct {
	Requests    int
	PerSecond   float64
	Median, P99 time.Duration
	ServerCPU   time.Duration // for each request; PostgreSQL's own is not included
	Failed      int           // refused, or not answered
	Lost        int           // acknowledged, and not in the database afterwards
	FirstError  error         // of those that failed
}

// A workload is what the clients of one phase do.
type workload interface {
	// request returns a client's next request.
	request(c *client) (path string, body any)
	// lost counts the answers that the database does not bear out.
	lost(ctx context.Context, db *store.Store, p project, answers []answer) (int, error)
}

// Run measures the three phases in turn.
func Run(ctx context.Context, options Options) (report Report, err error) {
	options.Clients = cmp.Or(options.Clients, DefaultClients)
	if !postgres.IsURL(options.Database) {
		if options.Database, err = filepath.Abs(filepath.Join(options.Database, "tacit.db")); err != nil {
			return report, err
		}
	}
	for _, phase := range []struct {
		name    string
		work    workload
		figures *Figures
	}{{"events", events{}, &report.Events}, {"retain", retains{}, &report.Retain}, {"recall", recalls{}, &report.Recall}} {
		if *phase.figures, err = measure(ctx, options, phase.work); err != nil {
			return report, fmt.Errorf("measure %s: %w", phase.name, err)
		}
	}
	return report, nil
}

func measure(ctx context.Context, options Options, work workload) (Figures, error) {
	p, err := prepare(ctx, options)
	if err != nil {
		return Figures{}, err
	}
	server, err := start(ctx, options)
	if err != nil {
		return Figures{}, err
	}
	clients := make([]*client, options.Clients)
	var running sync.WaitGroup
	began := time.Now()
	for i := range clients {
		c := &client{project: p, name: fmt.Sprintf("%s-%d", p.run, i), url: server.url, token: p.tokens[i]}
		c.random = rand.New(rand.NewPCG(uint64(p.memories), uint64(i)))
		clients[i] = c
		running.Go(func() { c.run(ctx, work, began.Add(options.Duration)) })
	}
	running.Wait()
	elapsed, cpu := time.Since(began), server.kill()

	figures, answers := summarize(clients, elapsed, cpu)
	db, err := postgres.Open(ctx, options.Database, store.Options{})
	if err != nil {
		return figures, err
	}
	defer db.Close()
	figures.Lost, err = work.lost(ctx, db, p, answers)
	return figures, err
}

func summarize(clients []*client, elapsed, cpu time.Duration) (f Figures, answers []answer) {
	for _, c := range clients {
		answers = append(answers, c.answers...)
		f.Failed, f.FirstError = f.Failed+c.sent-len(c.answers), cmp.Or(f.FirstError, c.firstError)
	}
	if f.Requests = len(answers); f.Requests > 0 {
		slices.SortFunc(answers, func(a, b answer) int { return cmp.Compare(a.took, b.took) })
		f.PerSecond, f.ServerCPU = float64(f.Requests)/elapsed.Seconds(), cpu/time.Duration(f.Requests)
		f.Median, f.P99 = answers[f.Requests/2].took, answers[f.Requests*99/100].took
	}
	return f, answers
}
