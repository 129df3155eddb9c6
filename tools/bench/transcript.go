package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/tacit/tacit/internal/agent/claudecode/scripted"
	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/tools/internal/table"
)

// grow writes turns until a session's transcript has a size. As in real ones, most of it is files that tools read.
func (h *home) grow(s *scripted.Session, size int64) (turns int, err error) {
	const averageTurn = 250_000
	listing := h.details(int(min(size, averageTurn)) / 7 / 75)
	for written := int64(0); written < size && err == nil; turns++ {
		s.Now = time.Now()
		s.Prompt(h.details(1))
		for range 6 {
			s.Call("", "Read", scripted.Fields{"file_path": h.file()}, scripted.Fields{"content": listing})
		}
		if turns%4 == 0 {
			s.Fail("go test ./cart", failingTest(turns/4))
		}
		s.Say("Now the change.").Edit(h.file(), h.details(1), h.details(2)).Run("go test ./cart", passingTest)
		s.Reply(h.pick(h.conclusion(), "Done.", "Done.") + " " + h.details(4))
		lines := s.Lines()
		s.Steps, written = nil, written+int64(len(lines))
		err = appendTo(s.Transcript, lines)
	}
	return turns, err
}

// longTranscript times each hook in a session with a long transcript, and in one with a short one.
func (b *bench) longTranscript(ctx context.Context) error {
	h, err := b.newHome("transcript", b.memories)
	if err != nil {
		return err
	}
	long := h.session("long")
	turns, err := h.grow(long, 500e6)
	if err := errors.Join(err, settle(long.Transcript), h.command("import").run()); err != nil {
		return err
	}
	onShort, onLong := h.newRace(), h.newRace()
	err = onLong.rounds(func(n int) error {
		onShort.weighing = onLong.weighing
		short := h.session(fmt.Sprint("short ", n))
		_, err := h.grow(short, 50e3)
		return errors.Join(err, h.command("import", short.Transcript).run(), onShort.resume(short), onLong.resume(long), h.awaitFinalized(ctx, long), os.Remove(short.Transcript))
	})
	if err != nil {
		return err
	}
	t := table.New("Hook", "50 KB", "500 MB", "Ratio", "CPU ratio", "Peak memory")
	for _, name := range onLong.rows[1:] {
		short, long := onShort.row(name), onLong.row(name)
		t.Add(name, millis(short.times.median()), millis(long.times.median()), long.times.over(short.times), long.cpu.over(short.cpu), megabytes(long.peak))
	}
	t.Print(os.Stdout)
	fmt.Printf("The long session began with %d turns.\n", turns)
	return os.RemoveAll(h.dir)
}

// awaitFinalized waits for the background job that ends a long session, which must not share the cores with the next timed hook.
func (h *home) awaitFinalized(ctx context.Context, s *scripted.Session) error {
	db, err := store.Open(ctx, filepath.Join(h.data, "tacit.db"), store.Options{})
	if err != nil {
		return err
	}
	defer db.Close()
	for giveUp := time.Now().Add(time.Minute); time.Now().Before(giveUp); time.Sleep(20 * time.Millisecond) {
		if record, err := db.SessionRecord(ctx, s.ID); err != nil || record.State == store.SessionFinalized {
			return err
		}
	}
	return errors.New("the long session was not finalized within a minute of its end")
}

func (r *race) resume(s *scripted.Session) error {
	s.Now = time.Now()
	s.Start("resume").Prompt(r.prompt("")).Edit(r.file(), "a", "b").Run("go test ./cart", passingTest).Reply(r.conclusion()).Hook("PreCompact", nil).End()
	return r.play(s, func(step scripted.Step, p *process) error { return r.measure(step.Event, p) })
}

// limits finds the peak memory of capturing the largest inputs that Tacit accepts, and of refusing larger ones.
func (b *bench) limits(context.Context) error {
	const noise = "compiling another module of the shop\n"
	failure := func(s *scripted.Session, size int) *scripted.Session {
		return s.Prompt("Build.").Fail("go build ./...", "./main.go:10:19: undefined: cart.Total\n"+strings.Repeat(noise, size/(len(noise)+1)))
	}
	t := table.New("Input", "Time", "Peak memory", "Events")
	for _, input := range []struct {
		name    string
		prepare func(*home, *scripted.Session) (*process, error)
	}{
		{"Import of a 1 GB transcript", func(h *home, s *scripted.Session) (*process, error) {
			_, err := h.grow(s, 1e9)
			return h.command("import"), err
		}},
		{"Stop after a 20 MB line", func(h *home, s *scripted.Session) (*process, error) {
			return h.lastHook(failure(s, 10e6).Reply("It failed.")) // the line has the output twice
		}},
		{"A 20 MB payload", func(h *home, s *scripted.Session) (*process, error) { return h.lastHook(failure(s, 20e6)) }},
		{"A 70 MB payload, refused", func(h *home, s *scripted.Session) (*process, error) { return h.lastHook(failure(s, 70e6)) }},
	} {
		h, err := b.newHome("limits", 0)
		if err != nil {
			return err
		}
		s := h.session("large")
		s.Now = s.Now.Add(time.Second)
		var run series
		p, err := input.prepare(h, s)
		if err := errors.Join(err, run.weigh(b.peak, p)); err != nil {
			return err
		}
		var captured struct{ Events []memory.Event }
		if shown := h.command("session", s.ID, "--json"); shown.run() == nil { // a refused payload leaves no session
			err = json.Unmarshal(shown.stdout, &captured)
		}
		if err := errors.Join(err, os.RemoveAll(h.dir)); err != nil {
			return err
		}
		t.Add(input.name, fmt.Sprintf("%.2f s", p.took.Seconds()), megabytes(run.peak), len(captured.Events))
	}
	t.Print(os.Stdout)
	return nil
}

// lastHook writes the transcript as it is when a session's last hook runs, and returns that hook.
func (h *home) lastHook(s *scripted.Session) (*process, error) {
	last := len(s.Steps) - 1
	for s.Steps[last].File != "" {
		last--
	}
	hook := h.hook(s.Steps[last])
	s.Steps = s.Steps[:last]
	return hook, h.play(s, unheard)
}
