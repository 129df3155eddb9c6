// Package load measures a Tacit server under many clients at once.
//
// [Run] has three phases: events, recall and retain. In each, a fresh `tacit serve` with its default
// settings listens on loopback, and every client sends its next request as soon as it has an answer.
// The server is then killed. In the end the database is searched for each write that was acknowledged.
package load

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/internal/store/postgres"
)

// DefaultClients is how many clients the speed targets are stated for.
const DefaultClients = 32

// Options say what to measure.
type Options struct {
	Binary      string // the tacit to run: this build, or an earlier release
	WorkDir     string // the absolute path of an existing folder, for the server's home and log
	Database    string // a postgres:// URL, or the path of a SQLite file
	DatabasePID int    // of PostgreSQL's main process, so that its CPU time counts too
	Text        string // of the project's latest memories; the clients write and ask in its words
	// Ready, if set, is the message in the server's log to wait for before the clients begin.
	Ready    string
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
	CPU         time.Duration // for each request, the server's and the database's together; 0 except on Linux
	Failed      int           // refused, or not answered
	Lost        int           // acknowledged, and not in the database afterwards
	FirstError  error         // of those that failed
}

// A workload is what the clients of one phase do.
type workload interface {
	// request returns a client's next request.
	request(c *client) (path string, body any)
	// lost counts the answers that the database does not bear out.
	lost(ctx context.Context, db *store.Store, answers []answer) (int, error)
}

// Run measures the three phases in turn. It leaves the database in this build's format.
func Run(ctx context.Context, options Options) (report Report, err error) {
	tokens := make([]string, cmp.Or(options.Clients, DefaultClients))
	for i := range tokens {
		if tokens[i], err = options.createToken(ctx, fmt.Sprint("load-", i)); err != nil {
			return report, err
		}
	}
	phases := []struct {
		name    string
		work    workload
		figures *Figures
	}{{"events", events{}, &report.Events}, {"recall", recalls{}, &report.Recall}, {"retain", retains{}, &report.Retain}}
	answers := make([][]answer, len(phases))
	for i, phase := range phases {
		if *phase.figures, answers[i], err = measure(ctx, options, tokens, phase.work); err != nil {
			return report, fmt.Errorf("measure %s: %w", phase.name, err)
		}
	}
	// Opening the database migrates it, after which an earlier release could not.
	db, err := postgres.Open(ctx, options.Database, store.Options{})
	if err != nil {
		return report, err
	}
	defer db.Close()
	for i, phase := range phases {
		if phase.figures.Lost, err = phase.work.lost(ctx, db, answers[i]); err != nil {
			return report, err
		}
	}
	return report, nil
}

func measure(ctx context.Context, options Options, tokens []string, work workload) (Figures, []answer, error) {
	server, err := start(ctx, options)
	if err != nil {
		return Figures{}, nil, err
	}
	before := cpuTime(server.process.Process.Pid, options.DatabasePID)
	words := strings.Fields(starterText + " " + options.Text)
	clients := make([]*client, len(tokens))
	var running sync.WaitGroup
	began := time.Now()
	for i, token := range tokens {
		c := &client{name: fmt.Sprint("load-", i), url: server.url, token: token, words: words, random: rand.New(rand.NewPCG(0, uint64(i)))}
		clients[i] = c
		running.Go(func() { c.run(ctx, work, began.Add(options.Duration)) })
	}
	running.Wait()
	elapsed, cpu := time.Since(began), cpuTime(server.process.Process.Pid, options.DatabasePID)-before
	server.kill()
	figures, answers := summarize(clients, elapsed, cpu)
	return figures, answers, nil
}

func summarize(clients []*client, elapsed, cpu time.Duration) (f Figures, answers []answer) {
	for _, c := range clients {
		answers = append(answers, c.answers...)
		f.Failed, f.FirstError = f.Failed+c.sent-len(c.answers), cmp.Or(f.FirstError, c.firstError)
	}
	f.Requests = len(answers)
	if f.Requests > 0 {
		slices.SortFunc(answers, func(a, b answer) int { return cmp.Compare(a.took, b.took) })
		f.PerSecond, f.CPU = float64(f.Requests)/elapsed.Seconds(), cpu/time.Duration(f.Requests)
		f.Median, f.P99 = answers[f.Requests/2].took, answers[f.Requests*99/100].took
	}
	return f, answers
}
