package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"sync"
	"time"
)

// A process is one run of a program. Its streams are files, so that no copying is timed with it.
type process struct {
	dir       string
	argv, env []string
	stdin     []byte

	streams        []*os.File
	stdout, stderr []byte
	took, cpu      time.Duration
}

func (p *process) run() error {
	_, err := runTogether(p)
	return err
}

// runTogether starts processes at once, and returns the time until the last has ended.
func runTogether(processes ...*process) (time.Duration, error) {
	for _, p := range processes {
		if err := p.open(); err != nil {
			return 0, err
		}
	}
	errs := make([]error, len(processes))
	var running sync.WaitGroup
	began := time.Now()
	for i, p := range processes[1:] {
		running.Go(func() { errs[i+1] = p.execute() })
	}
	errs[0] = processes[0].execute()
	running.Wait()
	took := time.Since(began)
	for i, p := range processes {
		if err := p.close(); err != nil || errs[i] != nil {
			return 0, fmt.Errorf("%v: %w\n%s%s", p.argv, errors.Join(errs[i], err), p.stdout, p.stderr)
		}
	}
	return took, nil
}

func (p *process) open() error {
	for range 3 {
		file, err := os.CreateTemp("", "tacit-bench")
		if err != nil {
			return err
		}
		p.streams = append(p.streams, file)
		if os.Remove(file.Name()) != nil {
			return errors.New("the benchmarks need Linux or macOS")
		}
	}
	_, err := p.streams[0].WriteAt(p.stdin, 0)
	return err
}

func (p *process) execute() error {
	began := time.Now()
	child, err := os.StartProcess(p.argv[0], p.argv, &os.ProcAttr{Dir: p.dir, Env: p.env, Files: p.streams})
	if err != nil {
		return err
	}
	state, err := child.Wait()
	if err != nil {
		return err
	}
	p.took, p.cpu = time.Since(began), state.UserTime()+state.SystemTime()
	if !state.Success() {
		return errors.New(state.String())
	}
	return nil
}

func (p *process) close() (err error) {
	for i, into := range []*[]byte{new([]byte), &p.stdout, &p.stderr} {
		var readErr error
		if i > 0 {
			*into, readErr = io.ReadAll(io.NewSectionReader(p.streams[i], 0, 1<<30))
		}
		err = errors.Join(err, readErr, p.streams[i].Close())
	}
	return err
}

// A series is the runs of one kind of work.
type series struct {
	times    durations
	cpu      durations // which a busy machine distorts far less
	peak     int64
	answered int // runs that printed something
}

func (s *series) time(processes ...*process) error {
	took, err := runTogether(processes...)
	s.times, s.cpu = append(s.times, took), append(s.cpu, processes[0].cpu)
	if len(processes[0].stdout) > 0 {
		s.answered++
	}
	return err
}

// weigh runs a process under the program that reports its peak memory.
func (s *series) weigh(peakProgram string, p *process) error {
	p.argv = slices.Insert(p.argv, 0, peakProgram)
	if err := p.run(); err != nil {
		return err
	}
	peak, err := strconv.ParseInt(string(p.stderr), 10, 64)
	s.peak = max(s.peak, peak)
	return err
}

type durations []time.Duration

func (d durations) quantile(q float64) time.Duration {
	return slices.Sorted(slices.Values(d))[int(q*float64(len(d)-1)+0.5)]
}

func (d durations) median() time.Duration { return d.quantile(0.5) }

func (d durations) over(other durations) string {
	return fmt.Sprintf("%.2f×", float64(d.median())/float64(other.median()))
}

func millis(d time.Duration) string { return fmt.Sprintf("%.2f ms", d.Seconds()*1000) }

func megabytes(bytes int64) string {
	if bytes == 0 {
		return ""
	}
	return fmt.Sprintf("%.1f MB", float64(bytes)/1e6)
}
