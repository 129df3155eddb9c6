package web

import (
	"context"
	"sync"
	"time"

	"github.com/tacit/tacit/internal/doctor"
)

// How long a report is shown before it is made again, and how long a page waits for one.
const (
	reportLife  = time.Minute
	reportWait  = 20 * time.Millisecond
	recheckWait = 10 * time.Second
)

// A monitor runs the checks in the background, so that a slow one holds up no page.
type monitor struct {
	check func(context.Context) doctor.Report
	ctx   context.Context
	stop  context.CancelFunc
	work  sync.WaitGroup

	mu      sync.Mutex
	last    report
	running chan struct{} // closed when the run in progress ends; nil if there is none
}

// A report is the checks as of a time, which is zero while the first run lasts.
type report struct {
	Findings []doctor.Finding
	At       time.Time
}

// Troubles counts the findings that need attention.
func (r report) Troubles() (n int) {
	for _, finding := range r.Findings {
		if finding.Status != doctor.OK {
			n++
		}
	}
	return n
}

func newMonitor(check func(context.Context) doctor.Report) *monitor {
	ctx, stop := context.WithCancel(context.Background())
	return &monitor{check: check, ctx: ctx, stop: stop}
}

// report returns the latest report, and starts the next if that is old. Asked for a fresh one, it waits for it.
func (m *monitor) report(fresh bool) report {
	life, wait := reportLife, reportWait
	if fresh {
		life, wait = 0, recheckWait
	}
	if done := m.refresh(life); done != nil {
		select {
		case <-done:
		case <-time.After(wait):
		}
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.last
}

// refresh starts a run if the last report is older than life, and returns the channel that the run's end closes.
func (m *monitor) refresh(life time.Duration) <-chan struct{} {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.running != nil || time.Since(m.last.At) < life {
		return m.running
	}
	m.running = make(chan struct{})
	m.work.Go(func() {
		findings := m.check(m.ctx).Findings
		m.mu.Lock()
		defer m.mu.Unlock()
		close(m.running)
		m.last, m.running = report{findings, time.Now()}, nil
	})
	return m.running
}

func (m *monitor) close() {
	m.stop()
	m.work.Wait()
}
