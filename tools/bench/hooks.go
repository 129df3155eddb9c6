package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/tacit/tacit/internal/agent/claudecode/scripted"
	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/tools/internal/table"
)

// weighedRounds come before the timed ones. They find peak memory, and warm the caches.
const weighedRounds = 10

// A race times kinds of work, each run straight after a run of the empty program.
type race struct {
	*home
	rows     []string
	series   map[string]*series
	weighing bool
}

const emptyRow = "Empty Go program"

func (h *home) newRace() *race { return &race{home: h, series: map[string]*series{}} }

func (r *race) row(name string) *series {
	if r.series[name] == nil {
		r.rows, r.series[name] = append(r.rows, name), &series{}
	}
	return r.series[name]
}

func (r *race) measure(name string, p *process) error {
	yardstick, work := r.row(emptyRow), r.row(name)
	if r.weighing {
		return errors.Join(yardstick.weigh(r.peak, r.process(r.empty)), work.weigh(r.peak, p))
	}
	return errors.Join(yardstick.time(r.process(r.empty)), work.time(p))
}

// timing plays a session's steps, and measures the hooks of one event.
func (r *race) timing(name, event string, s *scripted.Session) error {
	return r.play(s, func(step scripted.Step, p *process) error {
		if step.Event == event {
			return r.measure(name, p)
		}
		return p.run()
	})
}

func (r *race) rounds(round func(n int) error) error {
	for n := range weighedRounds + r.runs {
		r.weighing = n < weighedRounds
		if err := round(n); err != nil {
			return err
		}
	}
	return r.checkNoFaults()
}

func (r *race) print() {
	t, empty := table.New("Work", "Median", "p99", "Ratio", "CPU time", "CPU ratio", "Peak memory", "Answered"), r.series[emptyRow]
	for _, name := range r.rows {
		s, answered := r.series[name], ""
		if s.answered > 0 {
			answered = fmt.Sprintf("%d of %d", s.answered, len(s.times))
		}
		t.Add(name, millis(s.times.median()), millis(s.times.quantile(0.99)), s.times.over(empty.times),
			millis(s.cpu.median()), s.cpu.over(empty.cpu), megabytes(s.peak), answered)
	}
	t.Print(os.Stdout)
}

// compare prints each hook's medians against a baseline's.
func (r *race) compare(baseline *race) {
	t := table.New("Work", "Baseline", "Against it", "Baseline's CPU time", "Against it", "Baseline answered")
	for _, name := range baseline.rows {
		ours, theirs := r.series[name], baseline.series[name]
		t.Add(name, millis(theirs.times.median()), ours.times.over(theirs.times), millis(theirs.cpu.median()), ours.cpu.over(theirs.cpu), theirs.answered)
	}
	t.Print(os.Stdout)
}

// baselineRace returns nil without -baseline.
func (b *bench) baselineRace() (*race, error) {
	if b.baseline == "" {
		return nil, nil
	}
	other, err := b.forBaseline()
	if err != nil {
		return nil, err
	}
	h, err := other.newHome("baseline", b.memories)
	return h.newRace(), err
}

func failingTest(n int) string {
	return fmt.Sprintf("--- FAIL: TestCase%c (0.00s)\n    case_test.go:31: total = 5996, want 5997\nFAIL\nFAIL\tshop/cart\t0.004s", 'A'+n%20)
}

const passingTest = "ok  \tshop/cart\t0.004s"

// A round is a whole session with every kind of hook, so that each meets the store as the others leave it.
func (r *race) round(n, memories int, all bool) error {
	s := r.session(fmt.Sprint("round ", n))
	subject := numberedMemory(r.random.IntN(memories), memory.Project{}, time.Time{})
	edited := r.file()
	steps := []struct {
		name, event string
		recalls     bool
		script      func() *scripted.Session
	}{
		{"Session brief", "SessionStart", true, func() *scripted.Session { return s.Start("startup") }},
		{"Recall for a 40-word prompt", "UserPromptSubmit", true, func() *scripted.Session { return s.Prompt(r.prompt("Look at this again: " + subject.Gist)) }},
		{"Nothing to do: a read", "PostToolUse", false, func() *scripted.Session {
			return s.Call("PostToolUse", "Read", scripted.Fields{"file_path": edited}, scripted.Fields{"content": r.details(40)})
		}},
		{"Nothing to do: `ls`", "PostToolUse", false, func() *scripted.Session { return s.Run("ls -la", r.details(5)) }},
		{"Recall on a failure", "PostToolUseFailure", true, func() *scripted.Session { return s.Fail("go test ./cart", failingTest(n)) }},
		{"Recall before an edit", "PreToolUse", true, func() *scripted.Session {
			return s.Hook("PreToolUse", scripted.Fields{"tool_name": "Edit", "tool_input": scripted.Fields{"file_path": filepath.Join(r.repo, edited)}})
		}},
		{"Record an edit", "PostToolUse", false, func() *scripted.Session { return s.Edit(edited, r.details(3), r.details(4)) }},
		{"Record a test run", "PostToolUse", false, func() *scripted.Session { return s.Run("go test ./cart", passingTest) }},
		{"Stop, also learning a fix", "Stop", false, func() *scripted.Session { return s.Reply(r.conclusion() + " " + r.details(8)) }},
		{"Stop: judge and store", "Stop", false, func() *scripted.Session {
			return s.Prompt(r.details(1)).Edit(r.file(), r.details(1), r.details(2)).Reply(r.conclusion() + " " + r.details(8))
		}},
		{"Session end, with a draft", "SessionEnd", false, s.End},
	}
	for _, step := range steps {
		if !all && !step.recalls {
			step.event = ""
		}
		if err := r.timing(step.name, step.event, step.script()); err != nil {
			return err
		}
	}
	return nil
}

func (b *bench) hooks(ctx context.Context) error {
	h, err := b.newHome("hooks", b.memories)
	if err != nil {
		return err
	}
	baseline, err := b.baselineRace()
	if err != nil {
		return err
	}
	r, began := h.newRace(), time.Now()
	interpreters := h.interpreters(ctx)
	err = r.rounds(func(n int) error {
		for _, argv := range interpreters {
			if n%5 == 0 {
				if err := r.measure(fmt.Sprintf("`%s %s ''`", argv[0], argv[2]), h.process(argv[1], argv[2], "")); err != nil {
					return err
				}
			}
		}
		if baseline == nil {
			return r.round(n, b.memories, true)
		}
		baseline.weighing = r.weighing
		return errors.Join(r.round(n, b.memories, true), baseline.round(n, b.memories, true), baseline.checkNoFaults())
	})
	if err != nil {
		return err
	}
	r.print()
	if baseline != nil {
		r.compare(baseline)
	}
	listing := h.command("list", "--json", "--limit", "0", "--tag", "smart-ingest", "--since", began.UTC().Format(time.RFC3339))
	var kept []memory.Memory
	if err := errors.Join(listing.run(), json.Unmarshal(listing.stdout, &kept)); err != nil {
		return err
	}
	fmt.Printf("%d memories were stored before, and Stop added %d from %d turns.\n", b.memories, len(kept), 2*(weighedRounds+b.runs))
	return h.crowd()
}

// interpreters returns the name, program and flag of each that is installed, without any version manager's shim.
func (h *home) interpreters(ctx context.Context) (found [][3]string) {
	for _, ask := range [][3]string{{"node", "-e", "console.log(process.execPath)"}, {"python3", "-c", "import sys; print(sys.executable)"}} {
		if path, err := exec.CommandContext(ctx, ask[0], ask[1], ask[2]).Output(); err == nil {
			found = append(found, [3]string{ask[0], strings.TrimSpace(string(path)), ask[1]})
		}
	}
	return found
}

// crowd times sixteen hooks that each record an event, against sixteen empty programs.
func (h *home) crowd() error {
	const size = 16
	var empty, hooks series
	s := h.session("crowd").Start("startup")
	for range max(1, h.runs/4) {
		if err := h.play(s.Prompt(h.details(1)), untimed); err != nil {
			return err
		}
		var idle, busy []*process
		for range size {
			idle = append(idle, h.process(h.empty))
			s.Edit(h.file(), h.details(1), h.details(2))
		}
		err := h.play(s, func(_ scripted.Step, p *process) error { busy = append(busy, p); return nil })
		if err := errors.Join(err, empty.time(idle...), hooks.time(busy...), h.play(s.Reply("Done."), untimed)); err != nil {
			return err
		}
	}
	fmt.Printf("\n%d hooks at once take %s (p99 %s): %s %d empty programs.\n", size, millis(hooks.times.median()), millis(hooks.times.quantile(0.99)), hooks.times.over(empty.times), size)
	return h.checkNoFaults()
}

func (b *bench) million(context.Context) error {
	h, err := b.newHome("million", 10*b.memories)
	if err != nil {
		return err
	}
	r := h.newRace()
	if err := r.rounds(func(n int) error { return r.round(n, 10*b.memories, false) }); err != nil {
		return err
	}
	r.print()
	fmt.Printf("%d memories were stored.\n", 10*b.memories)
	return os.RemoveAll(h.dir)
}
