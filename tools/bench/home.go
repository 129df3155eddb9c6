package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/tacit/tacit/internal/agent/claudecode/scripted"
	"github.com/tacit/tacit/internal/faultlog"
	"github.com/tacit/tacit/internal/memory"
)

// A home is a throwaway user with one repository.
type home struct {
	*bench
	dir, repo, data string
	*writer
}

// newHome replaces the home of this name with one whose store has some memories, all in the one project.
func (b *bench) newHome(name string, memories int) (*home, error) {
	dir := filepath.Join(b.work, name)
	h := &home{bench: b, dir: dir, repo: filepath.Join(b.work, "shop"), data: filepath.Join(dir, "tacit"), writer: newWriter(1 << 40)}
	if err := errors.Join(os.RemoveAll(dir), os.MkdirAll(h.data, 0o700), h.writeRepository()); err != nil || memories == 0 {
		return h, errors.Join(err, h.command("import").run())
	}
	master := filepath.Join(b.work, fmt.Sprintf("store-%d-%s", memories, b.storeFormat))
	if _, err := os.Stat(master); err != nil {
		if err := h.importMemories(memories); err != nil {
			return nil, err
		}
		if err := os.Rename(h.data, master); err != nil {
			return nil, err
		}
	}
	if err := os.CopyFS(h.data, os.DirFS(master)); err != nil {
		return nil, err
	}
	return h, settle(filepath.Join(h.data, "tacit.db"))
}

// settle writes a new file to disk, which the first checkpoint would otherwise be timed doing.
func settle(path string) error {
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	return errors.Join(file.Sync(), file.Close())
}

func (h *home) writeRepository() error {
	if _, err := os.Stat(h.repo); err == nil {
		return nil
	}
	err := errors.Join(
		appendTo(filepath.Join(h.repo, ".git", "HEAD"), []byte("ref: refs/heads/main\n")),
		appendTo(filepath.Join(h.repo, ".git", "config"), []byte("[remote \"origin\"]\n\turl = https://example.com/shop.git\n")))
	w := newWriter(1 << 41)                     // not the home's own, or two homes would go on to write different sessions
	for n := 0; n < 10_000 && err == nil; n++ { // nearly every name that a writer has
		err = appendTo(filepath.Join(h.repo, w.file()), []byte("// "+w.details(5)+"\n"))
	}
	return err
}

func appendTo(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	return errors.Join(err, file.Close())
}

// importMemories has the home's own binary fill the store, since a baseline's format may be another.
func (h *home) importMemories(memories int) error {
	progressf("Importing %d memories…", memories)
	path := filepath.Join(h.dir, "memories.jsonl")
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	defer os.Remove(path)
	rows := json.NewEncoder(file)
	for n := 0; n < memories && err == nil; n++ {
		err = rows.Encode(numberedMemory(n, memory.Project{Name: "shop"}, timeOf(n, memories)))
	}
	if err := errors.Join(err, file.Close()); err != nil {
		return err
	}
	return h.command("import", path).run()
}

// timeOf spreads a number of memories over the last two years.
func timeOf(n, memories int) time.Time {
	const span = 2 * 365 * 24 * time.Hour
	return time.Now().Add(-span / time.Duration(memories) * time.Duration(memories-n))
}

func (h *home) session(name string) *scripted.Session {
	return scripted.New(name, h.repo, filepath.Join(h.dir, "claude", "projects", "shop"), time.Now())
}

func (h *home) process(program string, args ...string) *process {
	return &process{dir: h.repo, argv: append([]string{program}, args...), env: []string{
		"HOME=" + h.dir, "TACIT_HOME=" + h.data, "CLAUDE_CONFIG_DIR=" + filepath.Join(h.dir, "claude"), "CLAUDE_PROJECT_DIR=" + h.repo,
	}}
}

func (h *home) command(args ...string) *process { return h.process(h.tacit, args...) }

func (h *home) hook(step scripted.Step) *process {
	p := h.command("hook")
	p.stdin = step.Payload
	return p
}

// play acts out a session's steps. Each hook is given to run, which may time it.
func (h *home) play(s *scripted.Session, run func(scripted.Step, *process) error) (err error) {
	for _, step := range s.Steps {
		if step.File != "" {
			err = appendTo(step.File, step.Line)
		} else {
			err = run(step, h.hook(step))
		}
		if err != nil {
			return err
		}
	}
	s.Steps, s.Now = nil, time.Now()
	return nil
}

func untimed(_ scripted.Step, p *process) error { return p.run() }

func unheard(scripted.Step, *process) error { return nil }

// checkNoFaults makes sure that no hook was quick because it gave up.
func (h *home) checkNoFaults() error {
	faults, err := faultlog.Read(filepath.Join(h.data, "tacit.log"), faultlog.Fault, time.Time{})
	if len(faults) > 0 {
		return fmt.Errorf("%d hooks failed, the first at %s: %s", len(faults), faults[0].Event, faults[0].Message)
	}
	return err
}
